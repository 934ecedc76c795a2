/* The chip's RSA unit, through ESP-IDF's driver. */
#ifndef BIG_NUMBER_UNIT_H
#define BIG_NUMBER_UNIT_H

#include "crypto/accelerator.h"

/* NULL on a chip whose unit is too narrow for 4096 bits. */
const bm_accelerator *big_number_unit(void);

#endif
