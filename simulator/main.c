/* The program behind `ballotmesh drop-test`. It prints one JSON object a line.
 *
 *     ballotmesh-simulator list
 *     ballotmesh-simulator run NAME FIRST_SEED COUNT [--loss PERCENT] [--lasting] [--trace]
 *     ballotmesh-simulator check
 *
 * The trace goes to standard error. `check` runs one seed of every scenario but the slow. */
#define _DEFAULT_SOURCE

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/time.h>

#include "run.h"

#define EXIT_USAGE 2
#define NAME_SIZE 64
/* Of processor time. It ends a loop that never returns to the virtual clock. */
#define MOST_SECONDS_A_RUN 300

typedef struct {
    char name[NAME_SIZE];
    sim_scenario scenario;
    sim_work work;
} entry;

/* Each scenario's transport run, and then each one's election. */
static bool entry_at(entry *out, size_t index) {
    for (sim_work work = SIM_TRANSPORT; work <= SIM_ELECTION; work++) {
        const sim_scenario *scenario = NULL;
        for (size_t i = 0; (scenario = sim_scenario_at(i)) != NULL; i++) {
            if ((scenario->work & work) && index-- == 0) {
                *out = (entry){.scenario = *scenario, .work = work};
                snprintf(out->name, sizeof out->name, "%s%s",
                         work == SIM_ELECTION ? "election-" : "", scenario->name);
                return true;
            }
        }
    }
    return false;
}

static bool find_entry(entry *out, const char *name) {
    for (size_t i = 0; entry_at(out, i); i++) {
        if (strcmp(out->name, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool parse_number(uint64_t *out, const char *text) {
    char *end = NULL;
    errno = 0;
    *out = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && *end == '\0' && errno == 0;
}

static const char *json_flag(bool value) {
    return value ? "true" : "false";
}

static int list(void) {
    entry each;
    for (size_t i = 0; entry_at(&each, i); i++) {
        printf("{\"name\": \"%s\", \"summary\": \"%s\", \"election\": %s, \"slow\": %s, "
               "\"sweep\": %" PRIu64 "}\n",
               each.name, each.scenario.summary, json_flag(each.work == SIM_ELECTION),
               json_flag(each.scenario.slow), sim_sweep_length(&each.scenario));
    }
    return EXIT_SUCCESS;
}

/* No name and no failure has a character that JSON would have to escape. */
static bool run_one(const entry *chosen, uint64_t seed, FILE *trace) {
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = MOST_SECONDS_A_RUN}, NULL);
    sim_result result = sim_run(&chosen->scenario, chosen->work, seed, trace);
    printf("{\"scenario\": \"%s\", \"seed\": %" PRIu64 ", \"why\": \"%s\", \"virtual_ms\": %u, "
           "\"datagrams\": %u, \"faults\": %u}\n",
           chosen->name, seed, result.failure, result.virtual_ms, result.datagrams, result.faults);
    fflush(stdout);
    return result.failure[0] == '\0';
}

static int check(void) {
    bool passed = true;
    entry each;
    for (size_t i = 0; entry_at(&each, i); i++) {
        passed &= each.scenario.slow || run_one(&each, 1, NULL);
    }
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int usage(void) {
    fputs("usage: ballotmesh-simulator list | check | "
          "run NAME FIRST_SEED COUNT [--loss PERCENT] [--lasting] [--trace]\n",
          stderr);
    return EXIT_USAGE;
}

static int run(int count, char **arguments) {
    entry chosen;
    uint64_t first_seed = 0;
    uint64_t runs = 0;
    FILE *trace = NULL;
    if (count < 3 || !find_entry(&chosen, arguments[0]) ||
        !parse_number(&first_seed, arguments[1]) || !parse_number(&runs, arguments[2])) {
        return usage();
    }
    for (int i = 3; i < count; i++) {
        uint64_t loss_percent = 0;
        if (strcmp(arguments[i], "--trace") == 0) {
            trace = stderr;
        } else if (strcmp(arguments[i], "--lasting") == 0) {
            chosen.scenario.faults.lasting = true;
        } else if (strcmp(arguments[i], "--loss") == 0 && ++i < count &&
                   parse_number(&loss_percent, arguments[i]) && loss_percent <= 100) {
            chosen.scenario.faults.rates.loss_percent = (uint32_t)loss_percent;
        } else {
            return usage();
        }
    }
    bool passed = true;
    for (uint64_t i = 0; i < runs; i++) {
        passed &= run_one(&chosen, first_seed + i, trace);
    }
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int count, char **arguments) {
    const char *command = count > 1 ? arguments[1] : "";
    if (strcmp(command, "run") == 0) {
        return run(count - 2, arguments + 2);
    }
    if (count == 2 && strcmp(command, "list") == 0) {
        return list();
    }
    return count == 2 && strcmp(command, "check") == 0 ? check() : usage();
}
