#include "node.h"

#include "bytes.h"
#include "ceremony/ceremony.h"
#include "ceremony/gossip.h"
#include "consent.h"
#include "dispatch.h"
#include "enrolment.h"
#include "loss_injection.h"
#include "node_state.h"
#include "status.h"

/* Messages are cheap beside a step of the ceremony, but a flood of them must not stall it. */
#define MESSAGES_FOR_EACH_STEP 8

static bool hook_random(void *context, uint8_t *out, size_t size) {
    const bm_node *node = context;
    return node->runtime.port->random(node->runtime.port_context, out, size);
}

static uint32_t hook_now_ms(void *context) {
    const bm_node *node = context;
    return bm_now_ms(&node->runtime);
}

/* A board that is computing is still a relay, and still acknowledges what it is sent. */
static void hook_yield(void *context) {
    bm_node *node = context;
    if (node->pumped_ms != bm_now_ms(&node->runtime)) {
        bm_node_pump(node);
    }
    if (node->runtime.port->yield != NULL) {
        node->runtime.port->yield(node->runtime.port_context);
    }
}

bool bm_node_start(bm_node *node, const bm_port *port, void *port_context) {
    bm_runtime *runtime = &node->runtime;
    memset(node, 0, sizeof *node);
    runtime->port = port;
    runtime->port_context = port_context;
    node->ceremony.runtime = runtime;
    node->started_ms = bm_now_ms(runtime);
    uint8_t boot_id[4];
    if (!port->random(port_context, boot_id, sizeof boot_id) ||
        !mesh_station_init(&runtime->station, &port->io, port_context, port->mtu,
                           bm_read_u32(boot_id))) {
        return false;
    }
    const bm_crypto_hooks hooks = {hook_random, hook_now_ms, hook_yield, node, port->accelerator};
    runtime->self_test = bm_crypto_start(&runtime->crypto, &hooks);
    bm_key_store_open(&runtime->store, port, port_context);
    bm_enrolment_resume(node);
    bm_ceremony_resume(&node->ceremony);
    node->light = bm_status_light(node);
    port->show(port_context, node->light);
    return true;
}

uint32_t bm_node_pump(bm_node *node) {
    bm_runtime *runtime = &node->runtime;
    node->pumped_ms = bm_now_ms(runtime);
    uint32_t idle_ms = mesh_station_pump(&runtime->station, node->pumped_ms);
    /* Whatever was lost is asked for again, so an outcome only means that there is room. */
    frag_outcome outcome;
    while (frag_next_outcome(mesh_station_endpoint(&runtime->station), &outcome)) {
        idle_ms = 0;
    }
    return idle_ms;
}

static bool message_waits(bm_node *node) {
    bm_runtime *runtime = &node->runtime;
    bm_inbox *inbox = &runtime->inbox;
    if (!inbox->full && !bm_job_is_running(&node->job, runtime)) {
        inbox->full =
            frag_receive(mesh_station_endpoint(&runtime->station), &inbox->origin, inbox->bytes);
    }
    return inbox->full;
}

static uint32_t ceremony_task(bm_node *node) {
    bm_key_store_load_newest(&node->runtime.store);
    uint32_t idle_ms = bm_ceremony_work(&node->ceremony);
    return bm_sooner(idle_ms, bm_gossip_work(&node->ceremony));
}

/* The ceremony has a turn after each job, so that counting one poll does not hold up the next. */
static uint32_t job_task(bm_node *node) {
    uint32_t idle_ms = bm_job_work(&node->job, &node->runtime);
    if (!bm_job_is_running(&node->job, &node->runtime)) {
        ceremony_task(node);
    }
    return idle_ms;
}

static uint32_t next_task(bm_node *node) {
    bm_runtime *runtime = &node->runtime;
    if (bm_job_is_running(&node->job, runtime)) {
        return job_task(node);
    }
    /* Before any message, since a new proposal voids a press that has not been read. */
    if (runtime->port->button_pressed(runtime->port_context)) {
        bm_consent_pressed(node);
    }
    for (unsigned i = 0; i < MESSAGES_FOR_EACH_STEP && message_waits(node); i++) {
        bm_dispatch(node);
        bm_yield(runtime);
    }
    if (bm_job_is_running(&node->job, runtime)) {
        return 0;
    }
    uint32_t idle_ms = ceremony_task(node);
    return bm_sooner(idle_ms, bm_loss_injection_work(node));
}

uint32_t bm_node_work(bm_node *node) {
    uint32_t idle_ms = next_task(node);
    bm_light light = bm_status_light(node);
    if (light != node->light) {
        node->light = light;
        node->runtime.port->show(node->runtime.port_context, light);
    }
    return idle_ms;
}

uint32_t bm_node_step(bm_node *node) {
    bm_node_pump(node);
    uint32_t idle_ms = bm_node_work(node);
    idle_ms = bm_sooner(idle_ms, bm_node_pump(node));
    return message_waits(node) ? 0 : idle_ms;
}
