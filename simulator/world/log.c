#include "log.h"

#include <stdarg.h>

static void write_line(sim_world *world, const char *label, const char *format, va_list values) {
    if (world->trace != NULL) {
        fprintf(world->trace, "%11.6f %s", (double)sim_now_us(world) / 1e6, label);
        vfprintf(world->trace, format, values);
        fputc('\n', world->trace);
    }
}

void sim_trace(sim_world *world, const char *format, ...) {
    va_list values;
    va_start(values, format);
    write_line(world, "", format, values);
    va_end(values);
}

void sim_log_fault(sim_world *world, const char *format, ...) {
    va_list values;
    va_start(values, format);
    write_line(world, "fault: ", format, values);
    va_end(values);
    world->faults++;
}

void sim_fail(sim_world *world, const char *format, ...) {
    if (!sim_failed(world)) {
        va_list values;
        va_start(values, format);
        vsnprintf(world->failure, sizeof world->failure, format, values);
        va_end(values);
        sim_trace(world, "FAILED: %s", world->failure);
    }
}
