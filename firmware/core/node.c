#include "node.h"

#include "bytes.h"
#include "ceremony.h"
#include "consent.h"
#include "dispatch.h"
#include "enrolment.h"
#include "gossip.h"
#include "outbox.h"
#include "rehearsal.h"
#include "status.h"

/* Messages are cheap beside a step of the ceremony, but a flood of them must not stall it. */
#define MESSAGES_FOR_EACH_STEP 8

static bool hook_random(void *context, uint8_t *out, size_t size) {
    const bm_node *node = context;
    return node->port->random(node->port_context, out, size);
}

static uint32_t hook_now_ms(void *context) {
    return bm_now_ms(context);
}

/* A board that is computing is still a relay, and still acknowledges what it is sent. */
static void hook_breathe(void *context) {
    bm_node *node = context;
    if (node->pumped_ms != bm_now_ms(node)) {
        bm_node_pump(node);
    }
    if (node->port->breathe != NULL) {
        node->port->breathe(node->port_context);
    }
}

bool bm_node_start(bm_node *node, const bm_port *port, void *port_context) {
    memset(node, 0, sizeof *node);
    node->port = port;
    node->port_context = port_context;
    node->started_ms = bm_now_ms(node);
    uint8_t boot_id[4];
    if (!port->random(port_context, boot_id, sizeof boot_id) ||
        !mesh_station_init(&node->station, &port->io, port_context, port->mtu,
                           bm_read_u32(boot_id))) {
        return false;
    }
    const bm_crypto_hooks hooks = {hook_random, hook_now_ms, hook_breathe, node, port->accelerator};
    node->self_test = bm_crypto_start(&node->crypto, &hooks);
    bm_key_store_open(&node->store, port, port_context);
    bm_enrolment_resume(node);
    bm_ceremony_resume(node);
    node->light = bm_status_light(node);
    port->show(port_context, node->light);
    return true;
}

uint32_t bm_node_pump(bm_node *node) {
    node->pumped_ms = bm_now_ms(node);
    uint32_t rest_ms = mesh_station_pump(&node->station, node->pumped_ms);
    /* Whatever was lost is asked for again, so an outcome only means that there is room. */
    frag_outcome outcome;
    while (frag_next_outcome(mesh_station_endpoint(&node->station), &outcome)) {
        rest_ms = 0;
    }
    return rest_ms;
}

static bool is_answering(const bm_node *node) {
    return node->job.dealers != 0 || node->outbox.held_size != 0;
}

static bool message_waits(bm_node *node) {
    bm_inbox *inbox = &node->inbox;
    if (!inbox->full && !is_answering(node)) {
        inbox->full =
            frag_receive(mesh_station_endpoint(&node->station), &inbox->origin, inbox->bytes);
    }
    return inbox->full;
}

static uint32_t continue_answer(bm_node *node) {
    if (node->outbox.held_size == 0) {
        if (node->job.draft_next(node)) {
            bm_hold_signed(node, node->job.asker);
        } else {
            node->job.dealers = 0;
        }
    }
    return bm_outbox_flush(node) ? 0 : BM_REST_WHEN_FULL_MS;
}

static uint32_t next_task(bm_node *node) {
    if (is_answering(node)) {
        return continue_answer(node);
    }
    /* Before any message, since a new proposal voids a press that has not been read. */
    if (node->port->button_pressed(node->port_context)) {
        bm_consent_pressed(node);
    }
    for (unsigned i = 0; i < MESSAGES_FOR_EACH_STEP && message_waits(node); i++) {
        bm_dispatch(node);
        bm_breathe(node);
    }
    if (is_answering(node)) {
        return 0;
    }
    uint32_t rest_ms = bm_ceremony_work(node);
    rest_ms = bm_sooner(rest_ms, bm_gossip_work(node));
    return bm_sooner(rest_ms, bm_rehearsal_work(node));
}

uint32_t bm_node_work(bm_node *node) {
    uint32_t rest_ms = next_task(node);
    bm_light light = bm_status_light(node);
    if (light != node->light) {
        node->light = light;
        node->port->show(node->port_context, light);
    }
    return rest_ms;
}

uint32_t bm_node_step(bm_node *node) {
    bm_node_pump(node);
    uint32_t rest_ms = bm_node_work(node);
    rest_ms = bm_sooner(rest_ms, bm_node_pump(node));
    return message_waits(node) ? 0 : rest_ms;
}
