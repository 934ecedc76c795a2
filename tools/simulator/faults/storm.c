#include "storm.h"

#include "mishaps.h"

static void strike(void *subject);

static void book_mishap(sim_storm *storm) {
    sim_world *world = storm->world;
    uint64_t due_us = sim_some_time_in(world, 0, 2 * storm->mishap_gap_ms);
    if (storm->faults.mishap != NULL && due_us < storm->ends_us) {
        sim_book(&world->agenda, due_us, strike, storm);
    }
}

static void strike(void *subject) {
    sim_storm *storm = subject;
    storm->faults.mishap(storm);
    if (!storm->faults.only_once) {
        book_mishap(storm);
    }
}

static void end(void *subject) {
    sim_storm *storm = subject;
    sim_trace(storm->world, "the storm ends");
    if (!storm->faults.lasting) {
        storm->world->weather = (sim_weather){0};
    }
    sim_mend_everything(storm->world);
}

static uint32_t some_fifths_of(sim_random *random, uint32_t most) {
    return most * sim_between(random, 1, 5) / 5;
}

void sim_storm_begin(sim_storm *storm, sim_world *world, const sim_faults *faults,
                     sim_storm_timing timing) {
    *storm = (sim_storm){.world = world,
                         .faults = *faults,
                         .mishap_gap_ms = timing.mishap_gap_ms,
                         .ends_us = sim_now_us(world) + sim_us(timing.duration_ms)};
    sim_weather *weather = &world->weather;
    *weather = faults->weather;
    if (!faults->lasting) {
        weather->loss_percent = some_fifths_of(&world->random, weather->loss_percent);
        weather->burst_percent = some_fifths_of(&world->random, weather->burst_percent);
    }
    sim_trace(world, "the storm begins, with %u%% loss and %u%% in bursts", weather->loss_percent,
              weather->burst_percent);
    world->deadline_us = storm->ends_us + sim_us(timing.patience_ms);
    sim_book(&world->agenda, storm->ends_us, end, storm);
    book_mishap(storm);
}
