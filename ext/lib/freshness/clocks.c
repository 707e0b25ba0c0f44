/* A tick is a debt to each clock server from the moment it is wanted until that server confirms it. Every
 * exchange starts by paying, so first attempts, retries and late payments are one mechanism. Each attempt has
 * a new token: an old one sent again could land on top of another writer's and revive an entry. */
#include "lib/freshness/clocks.h"

#include <sodium.h>

#include "lib/base/memory.h"
#include "lib/base/moment.h"
#include "lib/memcached/keys.h"

enum {
    /* A ticked clock vanishes after 5 to 6 s and starts again with a new token. That second change covers a
     * writer that died right after its commit, a replica a little behind, and a binlog event ahead of its
     * change. */
    TICK_SECONDS = 6,
    DOUBT_SECONDS = 61,
    /* A longer debt is replaced by the two clocks that cover all others. */
    LONGEST_DEBT = 64,
};

/* A tick this young is sure to vanish about as late as a new one would, so it serves as an announcement. */
static const sc_moment YOUNG_TICK = 10 * SC_MILLISECOND;

typedef struct {
    sc_node *node;
    sc_tables debt;
    bool debt_is_logged;
    bool takes_part; /* in the attempt under way */
    size_t first_payment, payment_count;
} clock_server;

struct sc_clocks {
    clock_server servers[SC_CLOCK_SERVERS];
    size_t server_count;
    char *key_namespace;
    sc_logger log;
    sc_batch *batch;
    sc_tables ticked; /* by the latest tick, if every server confirmed it */
    sc_moment ticked_at;
};

sc_clocks *sc_clocks_create(sc_pool *pool, const sc_settings *settings)
{
    sc_text named = sc_text_of(settings->clock_servers != NULL ? settings->clock_servers : "");
    sc_text rest = named;
    sc_text item;
    sc_error error;
    sc_ring *ring =
        sc_ring_create(pool, sc_text_next_item(&rest, ',', &item) ? named : sc_text_of(settings->servers),
                       SC_DISTRIBUTION_MODULO, &error);
    if (ring == NULL) {
        return NULL;
    }
    sc_clocks *clocks = NULL;
    if (sc_ring_size(ring) > 0 && sodium_init() >= 0) {
        clocks = sc_allocate(sizeof(*clocks));
        for (size_t i = 0; i < SC_CLOCK_SERVERS && i < sc_ring_size(ring); i++) {
            clocks->servers[clocks->server_count++].node = sc_ring_node(ring, i);
        }
        clocks->key_namespace = sc_text_copy(sc_text_of(settings->key_namespace));
        clocks->log = settings->log;
        clocks->batch = sc_batch_create(pool);
    }
    sc_ring_destroy(ring);
    return clocks;
}

void sc_clocks_destroy(sc_clocks *clocks)
{
    if (clocks == NULL) {
        return;
    }
    for (size_t i = 0; i < clocks->server_count; i++) {
        sc_buffer_free(&clocks->servers[i].debt);
    }
    sc_buffer_free(&clocks->ticked);
    sc_batch_destroy(clocks->batch);
    free(clocks->key_namespace);
    free(clocks);
}

size_t sc_clocks_server_count(const sc_clocks *clocks)
{
    return clocks->server_count;
}

sc_node *sc_clocks_server(const sc_clocks *clocks, size_t index)
{
    return clocks->servers[index].node;
}

bool sc_clocks_owe(const sc_clocks *clocks)
{
    return clocks->servers[0].debt.length > 0 || clocks->servers[1].debt.length > 0;
}

static size_t add_set(const sc_clocks *clocks, sc_batch *batch, sc_request request, const char *kind,
                      sc_text name)
{
    sc_key key;
    sc_key_from_name(&key, clocks->key_namespace, kind, name);
    request.operation = SC_OPERATION_SET;
    request.key = sc_key_text(&key);
    return sc_batch_add(batch, &request);
}

static void add_ticks(const sc_clocks *clocks, sc_batch *batch, clock_server *server, sc_text names,
                      bool urgent)
{
    server->payment_count = 0;
    if (names.length == 0) {
        return;
    }
    char token[SC_TOKEN_SIZE];
    randombytes_buf(token, sizeof(token));
    sc_request tick = {
        .node = server->node, .value = {token, sizeof(token)}, .ttl = TICK_SECONDS, .urgent = urgent};
    for (sc_text name; sc_tables_next(&names, &name); server->payment_count++) {
        server->first_payment = add_set(clocks, batch, tick, SC_KEY_CLOCK, name) - server->payment_count;
    }
}

static void send_and_forget(sc_clocks *clocks)
{
    sc_batch_send(clocks->batch);
    sc_batch_clear(clocks->batch);
}

static bool were_just_ticked(const sc_clocks *clocks, sc_text names)
{
    return sc_now() - clocks->ticked_at < YOUNG_TICK && sc_text_equal(sc_buffer_text(&clocks->ticked), names);
}

void sc_clocks_announce(sc_clocks *clocks, sc_text names)
{
    if (were_just_ticked(clocks, names)) {
        return;
    }
    sc_batch_clear(clocks->batch);
    for (size_t i = 0; i < clocks->server_count; i++) {
        add_ticks(clocks, clocks->batch, &clocks->servers[i], names, true);
    }
    send_and_forget(clocks);
}

/* Doubt has keys of its own, because the next tick of any other writer would wipe it out of a clock's token.
 */
void sc_clocks_doubt(sc_clocks *clocks, sc_text names)
{
    bool again = true;
    for (int attempt = 0; attempt < 2 && again; attempt++) {
        size_t last[SC_CLOCK_SERVERS] = {0};
        sc_batch_clear(clocks->batch);
        for (size_t i = 0; i < clocks->server_count; i++) {
            sc_request mark = {
                .node = clocks->servers[i].node, .value = SC_TEXT("1"), .ttl = DOUBT_SECONDS, .urgent = true};
            for (sc_text rest = names, name; sc_tables_next(&rest, &name);) {
                add_set(clocks, clocks->batch, mark, SC_KEY_DOUBT, name);
            }
            last[i] = add_set(clocks, clocks->batch, mark, SC_KEY_CLOCK, SC_SIGN_DOUBT);
        }
        sc_batch_wait(clocks->batch);
        again = false;
        for (size_t i = 0; i < clocks->server_count; i++) {
            again = again || sc_batch_reply(clocks->batch, last[i]).status == SC_REPLY_RESET;
        }
    }
}

void sc_clocks_vouch(sc_clocks *clocks, uint32_t seconds)
{
    sc_batch_clear(clocks->batch);
    for (size_t i = 0; i < clocks->server_count; i++) {
        if (clocks->servers[i].debt.length == 0) {
            sc_request sign = {.node = clocks->servers[i].node, .value = SC_TEXT("1"), .ttl = seconds};
            add_set(clocks, clocks->batch, sign, SC_KEY_CLOCK, SC_SIGN_FOLLOWER);
        }
    }
    sc_batch_wait(clocks->batch);
}

static sc_reply_status settle(clock_server *server, const sc_batch *batch)
{
    for (size_t i = 0; i < server->payment_count; i++) {
        sc_reply_status status = sc_batch_reply(batch, server->first_payment + i).status;
        if (status != SC_REPLY_DONE) {
            return status;
        }
    }
    sc_buffer_clear(&server->debt);
    server->debt_is_logged = false;
    return SC_REPLY_DONE;
}

static void carry_debt(const sc_clocks *clocks, clock_server *server)
{
    if (!server->debt_is_logged && clocks->log != NULL) {
        sc_error error;
        SC_ERROR_SET(&error,
                     "clock server %s did not confirm an invalidation; it is sent again before that "
                     "server is trusted",
                     sc_node_name(server->node));
        clocks->log(error.message);
        server->debt_is_logged = true;
    }
    if (sc_tables_count(sc_buffer_text(&server->debt)) > LONGEST_DEBT) {
        sc_buffer_clear(&server->debt);
        sc_tables_add_name(&server->debt, SC_CLOCK_CATALOG);
        sc_tables_add_name(&server->debt, SC_CLOCK_EVERYTHING);
    }
}

/* Leaves `takes_part` set for the servers that deserve another attempt, and says whether there are any. */
static bool attempt(sc_clocks *clocks, sc_batch *batch, bool urgent, const sc_clock_errand *errand)
{
    for (size_t i = 0; i < clocks->server_count; i++) {
        clock_server *server = &clocks->servers[i];
        if (server->takes_part) {
            add_ticks(clocks, batch, server, sc_buffer_text(&server->debt), urgent);
            if (errand != NULL) {
                errand->add(errand->context, batch, i);
            }
        }
    }
    sc_batch_wait(batch);

    bool again = false;
    for (size_t i = 0; i < clocks->server_count; i++) {
        clock_server *server = &clocks->servers[i];
        if (server->takes_part) {
            sc_reply_status status = settle(server, batch);
            if (status == SC_REPLY_DONE && errand != NULL) {
                status = errand->take(errand->context, batch, i);
            }
            server->takes_part = status == SC_REPLY_RESET;
            again = again || server->takes_part;
        }
    }
    return again;
}

bool sc_clocks_exchange(sc_clocks *clocks, sc_batch *batch, sc_text names, const sc_clock_errand *errand)
{
    bool urgent = names.length > 0;
    if (urgent) {
        sc_buffer_assign(&clocks->ticked, names);
        clocks->ticked_at = sc_now();
    }
    for (size_t i = 0; i < clocks->server_count; i++) {
        clock_server *server = &clocks->servers[i];
        sc_tables_add_all(&server->debt, names);
        server->takes_part = urgent || !sc_node_is_backed_off(server->node);
    }
    if (attempt(clocks, batch, urgent, errand)) {
        sc_batch_clear(clocks->batch);
        attempt(clocks, clocks->batch, urgent, errand);
    }

    bool confirmed = false;
    for (size_t i = 0; i < clocks->server_count; i++) {
        if (clocks->servers[i].debt.length == 0) {
            confirmed = true;
        } else {
            carry_debt(clocks, &clocks->servers[i]);
            sc_buffer_clear(&clocks->ticked);
        }
    }
    return confirmed;
}

bool sc_clocks_tick(sc_clocks *clocks, sc_text names)
{
    sc_batch_clear(clocks->batch);
    return sc_clocks_exchange(clocks, clocks->batch, names, NULL);
}
