/* mbedTLS's own functions over this driver work out R^2 for every call and branch on their
 * operands, so this takes the unit as they do and then speaks to the layer beneath them. */
#include "big_number_unit.h"

#include <stddef.h>

#include "bignum_impl.h"
#include "hal/mpi_hal.h"
#include "sdkconfig.h"
#include "soc/soc_caps.h"

#include "crypto/primitives.h"
#include "crypto/words.h"

#define WORDS BM_ACCELERATOR_WORDS

#if SOC_RSA_MAX_BIT_LEN >= 32 * WORDS

/* The caller keeps the modulus alive until it releases the unit. */
static const uint32_t *held_modulus;

static void load(mpi_param_t block, const uint32_t *number) {
    mpi_hal_write_to_mem_block(block, 0, number, WORDS, WORDS);
}

static void clear(mpi_param_t block) {
    mpi_hal_write_to_mem_block(block, 0, NULL, 0, WORDS);
}

/* -1 / odd mod 2^32. An odd number is its own inverse mod 8, and each step doubles the bits. */
static uint32_t negated_inverse(uint32_t odd) {
    uint32_t inverse = odd;
    for (unsigned bits = 3; bits < 32; bits *= 2) {
        inverse *= 2 - odd * inverse;
    }
    return 0 - inverse;
}

#if CONFIG_IDF_TARGET_ESP32

/* The length is counted in blocks of 512 bits. */
#define LENGTH_SETTING (WORDS / 16 - 1)

/* Subtracts the modulus if it fits, in the same time either way. */
static void reduce_once(uint32_t *number) {
    uint32_t less[WORDS];
    uint32_t borrow = bm_words_subtract(less, number, held_modulus, WORDS, 0);
    bm_words_copy_if(number, less, WORDS, bm_mask(borrow ^ 1));
    bm_wipe(less, sizeof less);
}

/* One operation is one Montgomery step, Z = X * Z / R, which may not be fully reduced. */
static bool multiply(uint32_t *out, const uint32_t *a, const uint32_t *b) {
    load(MPI_PARAM_X, a);
    load(MPI_PARAM_Z, b);
    mpi_hal_start_op(MPI_MULT);
    mpi_hal_read_result_hw_op(out, WORDS, WORDS);
    reduce_once(out);
    return true;
}

#else

#define LENGTH_SETTING (WORDS - 1)

/* One operation is two Montgomery steps, Z = X * Y * Z / R^2. ESP-IDF puts R^2 in Z for a plain
 * product; with R there it is a Montgomery product. The modulus is odd and has its top bit set,
 * so R mod the modulus is its complement with the lowest bit set. */
static bool multiply(uint32_t *out, const uint32_t *a, const uint32_t *b) {
    load(MPI_PARAM_X, a);
    load(MPI_PARAM_Y, b);
    mpi_hal_write_at_offset(MPI_PARAM_Z, 0, ~held_modulus[0] | 1);
    for (int i = 1; i < WORDS; i++) {
        mpi_hal_write_at_offset(MPI_PARAM_Z, i * (int)sizeof(uint32_t), ~held_modulus[i]);
    }
    mpi_hal_start_op(MPI_MODMULT);
    mpi_hal_read_result_hw_op(out, WORDS, WORDS);
    return true;
}

#endif

static bool acquire(const uint32_t *modulus) {
    if ((modulus[0] & 1) == 0 || (modulus[WORDS - 1] >> 31) == 0) {
        return false;
    }
    esp_mpi_enable_hardware_hw_op();
    held_modulus = modulus;
    load(MPI_PARAM_M, modulus);
    mpi_hal_write_m_prime(negated_inverse(modulus[0]));
    mpi_hal_set_mode(LENGTH_SETTING);
    return true;
}

static void release(void) {
    clear(MPI_PARAM_X);
    clear(MPI_PARAM_Y);
    clear(MPI_PARAM_Z);
    held_modulus = NULL;
    esp_mpi_disable_hardware_hw_op();
}

const bm_accelerator *big_number_unit(void) {
    static const bm_accelerator unit = {
        .acquire = acquire, .multiply = multiply, .release = release};
    return &unit;
}

#else

const bm_accelerator *big_number_unit(void) {
    return NULL;
}

#endif
