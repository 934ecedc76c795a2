/* Decides who may say what to a board, and hands each message to its handler. */
#ifndef BM_DISPATCH_H
#define BM_DISPATCH_H

typedef struct bm_node bm_node;

/* Handles the message in the inbox, answers it, and empties the inbox. */
void bm_dispatch(bm_node *node);

#endif
