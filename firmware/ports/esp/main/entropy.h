/* True randomness. The chip's generator is only a pseudo-random one unless noise feeds it, from
 * the radio or else from the ADC, and the two must never be on together. */
#ifndef ENTROPY_H
#define ENTROPY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Turns the ADC's noise on. Wi-Fi must be off. */
void entropy_start(void);

/* Turns it off. Call this before Wi-Fi starts. */
void entropy_yield_to_radio(void);

/* False while neither source is on. */
bool entropy_fill(void *context, uint8_t *out, size_t size);

#endif
