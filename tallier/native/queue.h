/* Gathers multiplications until they fill a kernel's lanes. Not part of the library's interface.
 *
 * The results are those of doing each step at once, in order. After a failure every step does
 * nothing, so callers check only `queue_close`. */
#ifndef QUEUE_H
#define QUEUE_H

#include "multiplier.h"

typedef struct {
    const multiplier *kernel;
    const uint8_t *modulus;
    modulus_context *context;
    multiplication waiting[MULTIPLIER_MOST_LANES];
    size_t count;
    bool ok;
} queue;

queue queue_open(kernel which, const uint8_t *modulus);
/* Whether every step succeeded. */
bool queue_close(queue *work);

/* NULL after a failure. */
residue **queue_residues_new(queue *work, size_t count);
void queue_residues_free(queue *work, residue **residues, size_t count);

void queue_read(queue *work, residue *number, const uint8_t *bytes);
/* Into Montgomery form, by a division that costs several multiplications. */
void queue_read_times_radix(queue *work, residue *number, const uint8_t *bytes);
void queue_write(queue *work, uint8_t *bytes, const residue *number);
void queue_copy(queue *work, residue *number, const residue *original);
/* product = left * right / R. Lanes stay empty if it needs one of the last few products. */
void queue_multiply(queue *work, residue *product, const residue *left, const residue *right);
/* Leaves the product of each run of `length` residues in the first of that run. */
void queue_collapse(queue *work, residue **residues, size_t runs, size_t length);

extern const uint8_t POWERS_ONE[POWERS_ELEMENT_SIZE];

/* `width` bits of the exponent, from bit `low` up. Bits past its end are zero. */
size_t exponent_window(const uint8_t *exponent, size_t size, size_t low, unsigned width);

#endif
