/* The virtual clock, and what is due on it. Events due together run in the order scheduled. */
#ifndef SIM_EVENT_QUEUE_H
#define SIM_EVENT_QUEUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SIM_NEVER UINT64_MAX

typedef void (*sim_handler)(void *subject);

/* An event that can be moved: only its latest setting fires. */
typedef struct {
    uint64_t due_us;
    sim_handler handle;
    void *subject;
} sim_timer;

typedef struct sim_event sim_event;

/* Ready for use when zeroed. */
typedef struct {
    uint64_t now_us;
    uint64_t scheduled;
    sim_event *heap;
    size_t count;
    size_t capacity;
} sim_event_queue;

static inline uint64_t sim_us(uint32_t ms) {
    return (uint64_t)ms * 1000;
}

static inline uint64_t sim_later(uint64_t a_us, uint64_t b_us) {
    return a_us > b_us ? a_us : b_us;
}

void sim_schedule(sim_event_queue *events, uint64_t due_us, sim_handler handle, void *subject);

/* The same for a subject that is copied, and lasts until its handler returns. */
void sim_schedule_copy(sim_event_queue *events, uint64_t due_us, sim_handler handle,
                       const void *subject, size_t size);

/* SIM_NEVER turns it off. */
void sim_set_timer(sim_event_queue *events, sim_timer *timer, uint64_t due_us);

/* Moves the clock to the next event and handles it, or to `limit_us` if that comes first. */
void sim_event_queue_step(sim_event_queue *events, uint64_t limit_us);

void sim_event_queue_clear(sim_event_queue *events);

#endif
