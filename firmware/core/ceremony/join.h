/* Takes on a panel, or a charter, which begins a ceremony with a fresh key. */
#ifndef BM_JOIN_H
#define BM_JOIN_H

#include "protocol/envelope.h"
#include "protocol/outcome.h"

typedef struct bm_runtime bm_runtime;
typedef struct bm_ceremony bm_ceremony;

/* Whether the offer is signed and sound, and has this board on its roster. */
bm_outcome bm_offer_check(const bm_runtime *runtime, const bm_signed_message *offer);

/* `abandon` is the holder's word to give up, for a lone election, a key that is confirmed but not
 * live. A poll needs no word from the holder, who has approved its panel. */
bm_outcome bm_join_check(const bm_runtime *runtime, const pb_Charter *charter, bool abandon);

/* For a charter whose offer has passed its check. Makes bm_join_check itself. */
bm_outcome bm_join(bm_ceremony *ceremony, const pb_Charter *charter, bool abandon);

/* For a signed Panel that the holder has approved. A repeat changes nothing. */
bm_outcome bm_join_panel(bm_ceremony *ceremony, const bm_signed_message *offer);

#endif
