/* Clocks on stock memcached, which keeps no log. Each is a key, and a write sets it to a random *token*: a
 * counter, a time or a CAS value could come round again after an eviction, and revive an old entry. So every
 * write is one to the whole table, and its announcement is only an early tick. No I/O. */
#ifndef SC_CLOCKS_TOKENS_H
#define SC_CLOCKS_TOKENS_H

#include "lib/clocks/message.h"
#include "lib/clocks/verdict.h"

typedef struct sc_token_clock sc_token_clock;

/* What a worker has read of one server. A zeroed one knows nothing. */
typedef struct {
    unsigned flags;
    sc_map by_name;
    sc_token_clock **clocks; /* those that were named last come first */
    size_t count;
    uint64_t request; /* counts them */
} sc_token_copy;

void sc_tokens_add_message(sc_destination to, const sc_message *message);

/* Chooses the clocks of the next reading: the catalog's, `names`, and if it `reads_ahead` those that were
 * used lately, so that a warm page waits once. */
void sc_token_copy_want(sc_token_copy *copy, const char *key_namespace, sc_text names, bool reads_ahead);

void sc_tokens_add_reading(sc_destination to, const sc_token_copy *copy);

/* Takes in the replies to that, from `index` on. RESET also means that the reading must be added once more.
 */
sc_reply_status sc_token_copy_take(sc_token_copy *copy, const sc_batch *batch, size_t index);

/* 0 if the reading lacks the clock. */
uint64_t sc_token_copy_find(const sc_token_copy *copy, sc_text name);

/* Whether a write has set the clock in the last seconds. */
bool sc_token_copy_is_recent(const sc_token_copy *copy, sc_text name);

/* Worsens the verdict by what the copy holds. `server` is its index in the stamp. */
void sc_token_copy_judge(sc_token_copy *copy, sc_basis basis, size_t server, sc_verdict *verdict);

void sc_token_copy_free(sc_token_copy *copy);

#endif
