#include "event_queue.h"

#include <stdlib.h>
#include <string.h>

struct sim_event {
    uint64_t due_us;
    uint64_t order;
    sim_handler handle; /* NULL if the subject is a timer */
    void *subject;
    bool owns_subject;
};

static void *or_abort(void *memory) {
    if (memory == NULL) {
        abort();
    }
    return memory;
}

static bool precedes(const sim_event *a, const sim_event *b) {
    return a->due_us != b->due_us ? a->due_us < b->due_us : a->order < b->order;
}

static void push(sim_event_queue *events, sim_event event) {
    if (events->count == events->capacity) {
        events->capacity = 2 * events->capacity + 256;
        events->heap = or_abort(realloc(events->heap, events->capacity * sizeof event));
    }
    event.order = events->scheduled++;
    size_t place = events->count++;
    for (; place > 0 && precedes(&event, &events->heap[(place - 1) / 2]); place = (place - 1) / 2) {
        events->heap[place] = events->heap[(place - 1) / 2];
    }
    events->heap[place] = event;
}

static sim_event pop(sim_event_queue *events) {
    sim_event *heap = events->heap;
    sim_event first = heap[0];
    sim_event last = heap[--events->count];
    size_t place = 0;
    for (size_t child = 1; child < events->count; place = child, child = 2 * child + 1) {
        child += child + 1 < events->count && precedes(&heap[child + 1], &heap[child]);
        if (precedes(&last, &heap[child])) {
            break;
        }
        heap[place] = heap[child];
    }
    heap[place] = last;
    return first;
}

void sim_schedule(sim_event_queue *events, uint64_t due_us, sim_handler handle, void *subject) {
    push(events, (sim_event){.due_us = due_us, .handle = handle, .subject = subject});
}

void sim_schedule_copy(sim_event_queue *events, uint64_t due_us, sim_handler handle,
                       const void *subject, size_t size) {
    void *copy = memcpy(or_abort(malloc(size)), subject, size);
    push(events,
         (sim_event){.due_us = due_us, .handle = handle, .subject = copy, .owns_subject = true});
}

void sim_set_timer(sim_event_queue *events, sim_timer *timer, uint64_t due_us) {
    if (due_us != SIM_NEVER && due_us != timer->due_us) {
        push(events, (sim_event){.due_us = due_us, .subject = timer});
    }
    timer->due_us = due_us;
}

static void fire(sim_timer *timer, uint64_t now_us) {
    if (timer->due_us == now_us) {
        timer->due_us = SIM_NEVER;
        timer->handle(timer->subject);
    }
}

void sim_event_queue_step(sim_event_queue *events, uint64_t limit_us) {
    if (events->count == 0 || events->heap[0].due_us > limit_us) {
        events->now_us = sim_later(events->now_us, limit_us);
        return;
    }
    sim_event event = pop(events);
    events->now_us = sim_later(events->now_us, event.due_us);
    if (event.handle == NULL) {
        fire(event.subject, event.due_us);
    } else {
        event.handle(event.subject);
    }
    if (event.owns_subject) {
        free(event.subject);
    }
}

void sim_event_queue_clear(sim_event_queue *events) {
    for (size_t i = 0; i < events->count; i++) {
        if (events->heap[i].owns_subject) {
            free(events->heap[i].subject);
        }
    }
    free(events->heap);
    *events = (sim_event_queue){0};
}
