/* The faults that happen by chance, each as a share of the datagrams, frames or writes. */
#ifndef SIM_FAULT_RATES_H
#define SIM_FAULT_RATES_H

#include <stdint.h>

/* All zeros means no faults. Radio faults are drawn afresh on every hop. */
typedef struct {
    uint32_t loss_percent;
    /* The share of the time in which a hop loses everything. */
    uint32_t burst_percent;
    uint32_t acknowledgement_loss_percent;
    uint32_t sixfold_percent;
    uint32_t reordering_percent;
    uint32_t corruption_percent;
    /* If not 0, how few datagrams a board's receive queue holds. */
    uint32_t receive_slots;

    uint32_t boot_text_percent;
    uint32_t dropped_bytes_percent;
    uint32_t flipped_bit_percent;

    uint32_t failed_write_percent;
} sim_fault_rates;

#endif
