/* A transport under test, with both of its ends. */
#ifndef BENCH_TRANSPORT_H
#define BENCH_TRANSPORT_H

#include "link.h"

#define LARGEST_MESSAGE 256000

typedef struct {
    const char *name;
    /* `variant` picks among the transport's settings. `window_bytes` bounds what is in flight. */
    void (*open)(const char *variant, uint32_t window_bytes);
    /* `message` stays valid until it has arrived. */
    void (*send)(const uint8_t *message, size_t size);
    /* Does all that is due at both ends. Returns how many bytes it delivered into `out`. */
    size_t (*pump)(uint8_t *out);
    /* Connected, and the sender knows that everything has arrived. */
    bool (*is_settled)(void);
    /* Sleeps until there may be work. NULL for a transport that runs in virtual time. */
    void (*wait)(void);
} transport;

extern const transport with_frag;
extern const transport with_enet;
extern const transport with_kcp;
extern const transport with_tcp;

/* Ends the program with a message unless `condition` holds. */
void require(bool condition, const char *what);

#endif
