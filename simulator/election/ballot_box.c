#include "ballot_box.h"

#include "protocol/request.h"

static void hash_leaf(sim_box *box, uint32_t index) {
    bm_hash hash;
    bm_hash_begin(&hash, "leaf");
    bm_hash_number(&hash, index);
    bm_hash_bytes(&hash, box->ciphertexts[index].pad, box->element_size);
    bm_hash_bytes(&hash, box->ciphertexts[index].data, box->element_size);
    bm_hash_end(&hash, box->tree[0][index]);
}

/* Returns the root. The last of an odd row moves up as it is. */
static const uint8_t *hash_branches(sim_box *box, uint32_t width) {
    uint32_t row = 0;
    for (; width > 1; width = (width + 1) / 2, row++) {
        for (uint32_t left = 0; left < width; left += 2) {
            uint8_t *above = box->tree[row + 1][left / 2];
            if (left + 1 == width) {
                memcpy(above, box->tree[row][left], BM_DIGEST_SIZE);
                continue;
            }
            bm_hash hash;
            bm_hash_begin(&hash, "branch");
            bm_hash_bytes(&hash, box->tree[row][left], BM_DIGEST_SIZE);
            bm_hash_bytes(&hash, box->tree[row][left + 1], BM_DIGEST_SIZE);
            bm_hash_end(&hash, above);
        }
    }
    return box->tree[row][0];
}

void sim_box_fill(sim_box *box, const sim_group *group, const uint8_t *key,
                  const uint8_t charter_digest[BM_DIGEST_SIZE], uint32_t ciphertexts,
                  sim_random *random) {
    *box = (sim_box){.element_size = group->element_size,
                     .request = {.ciphertexts = ciphertexts, .cast = SIM_MOST_VOTES}};
    for (uint32_t index = 0; index < ciphertexts; index++) {
        box->votes[index] = sim_between(random, 0, SIM_MOST_VOTES);
        box->ciphertexts[index] = sim_encrypt(group, key, box->votes[index], random);
        hash_leaf(box, index);
    }
    memcpy(box->request.merkle_root, hash_branches(box, ciphertexts), BM_DIGEST_SIZE);
    bm_request_digest(box->digest, charter_digest, &box->request);
    box->lock.has_request = true;
    box->lock.request = box->request;
}

void sim_box_write_chunk(const sim_box *box, pb_Message *out, uint32_t index, uint32_t dealers) {
    pb_Decrypt *chunk = &out->body.decrypt;
    out->which_body = pb_Message_decrypt_tag;
    memcpy(chunk->request_digest, box->digest, sizeof chunk->request_digest);
    chunk->index = index;
    chunk->dealers = dealers;
    chunk->pad.size = chunk->data.size = (pb_size_t)box->element_size;
    memcpy(chunk->pad.bytes, box->ciphertexts[index].pad, box->element_size);
    memcpy(chunk->data.bytes, box->ciphertexts[index].data, box->element_size);
    uint32_t width = box->request.ciphertexts;
    for (uint32_t row = 0; width > 1; row++, width = (width + 1) / 2, index /= 2) {
        if ((index ^ 1) < width) {
            memcpy(chunk->merkle_path[chunk->merkle_path_count++], box->tree[row][index ^ 1],
                   BM_DIGEST_SIZE);
        }
    }
}

void sim_box_write_lock(const sim_box *box, pb_Message *out) {
    out->which_body = pb_Message_lock_tag;
    out->body.lock = box->lock;
}
