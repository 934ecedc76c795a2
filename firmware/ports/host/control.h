/* The board's surroundings, as lines on standard input:
 *
 *     parent PORT       its parent in the tree; 0 for none
 *     loss MILLIONTHS   the share of arriving datagrams that is lost
 *     press             one press of the button
 */
#ifndef HOST_CONTROL_H
#define HOST_CONTROL_H

#include "radio.h"

typedef struct {
    char line[32];
    size_t size;
    bool pressed;
    /* Standard input has ended, or has said something that is no command. */
    bool ended;
    bool bad_command;
} host_control;

/* Carries out the commands that wait. Never blocks. */
void host_control_poll(host_control *control, host_radio *radio);

/* True if all of `text` is a decimal number of at most `most`. */
bool host_parse_number(uint64_t *out, const char *text, uint64_t most);

#endif
