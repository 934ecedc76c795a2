/* ElectionGuard hashes text: a bar, then each argument followed by a bar. Only public values come
 * here, since the text's length depends on them. */
#include "electionguard_hash.h"

#include "scalar.h"
#include "workspace.h"

static void put_bar(bm_hash *hash) {
    bm_hash_bytes(hash, (const uint8_t *)"|", 1);
}

static void begin(bm_hash *hash) {
    bm_hash_begin_untagged(hash);
    put_bar(hash);
}

/* Upper-case hexadecimal without leading zero bytes; zero itself is "00". */
static void put_hex(bm_hash *hash, const uint8_t *bytes, size_t size) {
    static const uint8_t digits[] = "0123456789ABCDEF";
    size_t next = 0;
    while (next < size - 1 && bytes[next] == 0) {
        next++;
    }
    while (next < size) {
        uint8_t text[64];
        size_t length = 0;
        for (; next < size && length < sizeof text; next++) {
            text[length++] = digits[bytes[next] >> 4];
            text[length++] = digits[bytes[next] & 0xF];
        }
        bm_hash_bytes(hash, text, length);
    }
    put_bar(hash);
}

static void put_decimal(bm_hash *hash, uint32_t number) {
    uint8_t text[sizeof "4294967295"];
    size_t start = sizeof text;
    do {
        text[--start] = (uint8_t)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    bm_hash_bytes(hash, text + start, sizeof text - start);
    put_bar(hash);
}

static void end(bm_hash *hash, uint8_t *out) {
    bm_hash_end(hash, out);
    bm_scalar_reduce(out, out);
}

/* The format leaves the binding out of both challenges; the signed messages that carry the proofs
 * supply it. */
void bm_electionguard_coefficient_challenge(const bm_crypto *crypto, uint8_t *out,
                                            const uint8_t *commitment,
                                            const uint8_t *proof_commitment,
                                            const bm_binding *binding) {
    (void)binding;
    bm_hash hash;
    begin(&hash);
    put_hex(&hash, commitment, bm_element_size(crypto));
    put_hex(&hash, proof_commitment, bm_element_size(crypto));
    end(&hash, out);
}

void bm_electionguard_share_challenge(const bm_crypto *crypto, uint8_t *out,
                                      const bm_share_transcript *transcript,
                                      const bm_binding *binding) {
    (void)binding;
    const size_t size = bm_element_size(crypto);
    bm_hash hash;
    begin(&hash);
    put_hex(&hash, transcript->extended_hash, BM_SCALAR_SIZE);
    put_hex(&hash, crypto->pad, size);
    put_hex(&hash, crypto->data, size);
    put_hex(&hash, transcript->generator_commitment, size);
    put_hex(&hash, transcript->pad_commitment, size);
    put_hex(&hash, transcript->share, size);
    end(&hash, out);
}

/* The commitments are one argument, a list, and a list stands for its own hash: so two rounds. */
static bool commitment_hash(bm_crypto *crypto, uint8_t *out, uint32_t guardians, uint32_t quorum,
                            const bm_commitments *commitments) {
    bm_hash hash;
    bool read = true;
    begin(&hash);
    for (uint32_t i = 0; read && i < guardians * quorum; i++) {
        read = commitments->read(commitments->context, crypto->first, i / quorum + 1, i % quorum);
        put_hex(&hash, crypto->first, bm_element_size(crypto));
    }
    end(&hash, out);

    begin(&hash);
    put_hex(&hash, out, BM_SCALAR_SIZE);
    end(&hash, out);
    return read;
}

static void base_hash(bm_crypto *crypto, uint8_t *out, uint32_t guardians, uint32_t quorum,
                      const uint8_t *manifest_hash) {
    const bm_modp_group *group = crypto->suite->parameters;
    uint8_t *constant = crypto->first;
    bm_hash hash;
    begin(&hash);
    bm_words_to_bytes(constant, group->prime.words, group->words);
    put_hex(&hash, constant, bm_element_size(crypto));
    bm_scalar_order(constant);
    put_hex(&hash, constant, BM_SCALAR_SIZE);
    bm_words_to_bytes(constant, group->generator.words, group->words);
    put_hex(&hash, constant, bm_element_size(crypto));
    put_decimal(&hash, guardians);
    put_decimal(&hash, quorum);
    put_hex(&hash, manifest_hash, BM_SCALAR_SIZE);
    end(&hash, out);
}

bool bm_electionguard_extended_hash(bm_crypto *crypto, uint8_t *out, uint32_t guardians,
                                    uint32_t quorum, const uint8_t *manifest_hash,
                                    const bm_commitments *commitments) {
    uint8_t base[BM_SCALAR_SIZE];
    uint8_t committed[BM_SCALAR_SIZE];
    if (!commitment_hash(crypto, committed, guardians, quorum, commitments)) {
        return false;
    }
    base_hash(crypto, base, guardians, quorum, manifest_hash);

    bm_hash hash;
    begin(&hash);
    put_hex(&hash, base, sizeof base);
    put_hex(&hash, committed, sizeof committed);
    end(&hash, out);
    return true;
}
