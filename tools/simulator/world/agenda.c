#include "agenda.h"

#include <stdlib.h>
#include <string.h>

struct sim_event {
    uint64_t due_us;
    uint64_t order;
    sim_handler handle; /* NULL if the subject is an alarm */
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

static void push(sim_agenda *agenda, sim_event event) {
    if (agenda->count == agenda->capacity) {
        agenda->capacity = 2 * agenda->capacity + 256;
        agenda->heap = or_abort(realloc(agenda->heap, agenda->capacity * sizeof event));
    }
    event.order = agenda->booked++;
    size_t place = agenda->count++;
    for (; place > 0 && precedes(&event, &agenda->heap[(place - 1) / 2]); place = (place - 1) / 2) {
        agenda->heap[place] = agenda->heap[(place - 1) / 2];
    }
    agenda->heap[place] = event;
}

static sim_event pop(sim_agenda *agenda) {
    sim_event *heap = agenda->heap;
    sim_event first = heap[0];
    sim_event last = heap[--agenda->count];
    size_t place = 0;
    for (size_t child = 1; child < agenda->count; place = child, child = 2 * child + 1) {
        child += child + 1 < agenda->count && precedes(&heap[child + 1], &heap[child]);
        if (precedes(&last, &heap[child])) {
            break;
        }
        heap[place] = heap[child];
    }
    heap[place] = last;
    return first;
}

void sim_book(sim_agenda *agenda, uint64_t due_us, sim_handler handle, void *subject) {
    push(agenda, (sim_event){.due_us = due_us, .handle = handle, .subject = subject});
}

void sim_book_copy(sim_agenda *agenda, uint64_t due_us, sim_handler handle, const void *subject,
                   size_t size) {
    void *copy = memcpy(or_abort(malloc(size)), subject, size);
    push(agenda,
         (sim_event){.due_us = due_us, .handle = handle, .subject = copy, .owns_subject = true});
}

void sim_set_alarm(sim_agenda *agenda, sim_alarm *alarm, uint64_t due_us) {
    if (due_us != SIM_NEVER && due_us != alarm->due_us) {
        push(agenda, (sim_event){.due_us = due_us, .subject = alarm});
    }
    alarm->due_us = due_us;
}

static void ring(sim_alarm *alarm, uint64_t now_us) {
    if (alarm->due_us == now_us) {
        alarm->due_us = SIM_NEVER;
        alarm->handle(alarm->subject);
    }
}

void sim_agenda_step(sim_agenda *agenda, uint64_t limit_us) {
    if (agenda->count == 0 || agenda->heap[0].due_us > limit_us) {
        agenda->now_us = sim_later(agenda->now_us, limit_us);
        return;
    }
    sim_event event = pop(agenda);
    agenda->now_us = sim_later(agenda->now_us, event.due_us);
    if (event.handle == NULL) {
        ring(event.subject, event.due_us);
    } else {
        event.handle(event.subject);
    }
    if (event.owns_subject) {
        free(event.subject);
    }
}

void sim_agenda_clear(sim_agenda *agenda) {
    for (size_t i = 0; i < agenda->count; i++) {
        if (agenda->heap[i].owns_subject) {
            free(agenda->heap[i].subject);
        }
    }
    free(agenda->heap);
    *agenda = (sim_agenda){0};
}
