/* The keys beside the clocks that mean something by being there. */
#include "lib/clocks/clocks_private.h"

enum {
    DOUBT_SECONDS = 61,
};

static size_t add_sign(sc_clocks *clocks, sc_request request, const char *kind, sc_text name)
{
    sc_key key;
    sc_clocks_key(clocks, kind, name, &key);
    request.key = sc_key_text(&key);
    request.value = request.operation == SC_OPERATION_SET ? SC_TEXT("1") : SC_TEXT("");
    return sc_batch_add(clocks->batch, &request);
}

/* Doubt has keys of its own, because the next tick of any other writer would wipe it out of a clock's token.
 */
void sc_clocks_doubt(sc_clocks *clocks, const sc_changes *changes)
{
    bool again = true;
    for (int attempt = 0; attempt < 2 && again; attempt++) {
        size_t last[SC_CLOCK_SERVERS] = {0};
        sc_batch_clear(clocks->batch);
        for (size_t i = 0; i < clocks->server_count; i++) {
            sc_request mark = {.operation = SC_OPERATION_SET,
                               .node = clocks->servers[i]->node,
                               .ttl = DOUBT_SECONDS,
                               .urgent = true};
            for (size_t j = 0; j < changes->count; j++) {
                add_sign(clocks, mark, SC_KEY_DOUBT, changes->items[j]->clock);
            }
            last[i] = add_sign(clocks, mark, SC_KEY_CLOCK, SC_SIGN_DOUBT);
        }
        sc_batch_wait(clocks->batch);
        again = false;
        for (size_t i = 0; i < clocks->server_count; i++) {
            again = again || sc_batch_reply(clocks->batch, last[i]).status == SC_REPLY_RESET;
        }
    }
}

bool sc_clocks_are_in_doubt(sc_clocks *clocks, sc_text names)
{
    size_t count = 0;
    sc_batch_clear(clocks->batch);
    for (sc_text name; sc_tables_next(&names, &name);) {
        for (size_t i = 0; i < clocks->server_count; i++, count++) {
            sc_request question = {.operation = SC_OPERATION_GET, .node = clocks->servers[i]->node};
            add_sign(clocks, question, SC_KEY_DOUBT, name);
        }
    }
    sc_batch_wait(clocks->batch);
    bool answered = false;
    for (size_t i = 0; i < count; i++) {
        sc_reply_status status = sc_batch_reply(clocks->batch, i).status;
        if (status == SC_REPLY_DONE) {
            return true;
        }
        answered = answered || status == SC_REPLY_NO;
    }
    return !answered;
}

void sc_clocks_vouch(sc_clocks *clocks, uint32_t seconds)
{
    sc_batch_clear(clocks->batch);
    for (size_t i = 0; i < clocks->server_count; i++) {
        if (clocks->servers[i]->debt.count == 0) {
            sc_request sign = {
                .operation = SC_OPERATION_SET, .node = clocks->servers[i]->node, .ttl = seconds};
            add_sign(clocks, sign, SC_KEY_CLOCK, SC_SIGN_FOLLOWER);
        }
    }
    sc_batch_wait(clocks->batch);
}
