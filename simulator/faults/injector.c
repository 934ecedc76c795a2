#include "injector.h"

#include "repair.h"
#include "world/log.h"

static void inject(void *subject);

static void schedule_fault(sim_injector *injector) {
    sim_world *world = injector->world;
    uint64_t due_us = sim_some_time_in(world, 0, 2 * injector->fault_gap_ms);
    if (injector->faults.fault != NULL && due_us < injector->ends_us) {
        sim_schedule(&world->events, due_us, inject, injector);
    }
}

static void inject(void *subject) {
    sim_injector *injector = subject;
    injector->faults.fault(injector);
    if (!injector->faults.only_once) {
        schedule_fault(injector);
    }
}

static void end(void *subject) {
    sim_injector *injector = subject;
    sim_trace(injector->world, "the faults end");
    sim_fault_rates *rates = &injector->world->rates;
    *rates = (sim_fault_rates){.loss_percent = injector->faults.lasting ? rates->loss_percent : 0};
    sim_repair_everything(injector->world);
}

static uint32_t some_fifths_of(sim_random *random, uint32_t most) {
    return most * sim_between(random, 1, 5) / 5;
}

void sim_injector_begin(sim_injector *injector, sim_world *world, const sim_fault_plan *faults,
                        sim_injector_timing timing) {
    *injector = (sim_injector){.world = world,
                               .faults = *faults,
                               .fault_gap_ms = timing.fault_gap_ms,
                               .ends_us = sim_now_us(world) + sim_us(timing.duration_ms)};
    sim_fault_rates *rates = &world->rates;
    *rates = faults->rates;
    if (!faults->lasting) {
        rates->loss_percent = some_fifths_of(&world->random, rates->loss_percent);
        rates->burst_percent = some_fifths_of(&world->random, rates->burst_percent);
    }
    sim_trace(world, "the faults begin, with %u%% loss and %u%% in bursts", rates->loss_percent,
              rates->burst_percent);
    world->deadline_us = injector->ends_us + sim_us(timing.timeout_ms);
    sim_schedule(&world->events, injector->ends_us, end, injector);
    schedule_fault(injector);
}
