/* The writers' side of the clocks, which the follower shares; readings.h is the readers'.
 *
 * A write announces what it may change, runs, and ticks what it did change. A clock server with journals is
 * told both as notes. Any other, and one that missed something, has the clock set to a random token, which
 * stands for a change to the whole table. */
#ifndef SC_CLOCKS_CLOCKS_H
#define SC_CLOCKS_CLOCKS_H

#include "lib/memcached/keys.h"
#include "lib/notes/changes.h"

/* Keys beside the clocks that mean something by being there: some table is in doubt; a follower is up to
 * date; hosts disagree on the clock servers; an operator has paused the cache. */
#define SC_SIGN_DOUBT SC_TEXT("doubt")
#define SC_SIGN_FOLLOWER SC_TEXT("follower")
#define SC_SIGN_CONFLICT SC_TEXT("conflict")
#define SC_SIGN_PAUSED SC_TEXT("paused")

typedef struct sc_clocks sc_clocks;

typedef struct {
    const char *servers;
    const char *clock_servers; /* NULL or empty: the first two of `servers` */
    const char *key_namespace;
    bool ignores_journals;
    sc_logger log;
} sc_clock_settings;

/* It has no server until it is configured. */
sc_clocks *sc_clocks_create(sc_pool *pool);
void sc_clocks_destroy(sc_clocks *clocks);

/* Copies the settings. What is owed to a server stays owed, whether or not they still name it. */
void sc_clocks_configure(sc_clocks *clocks, const sc_clock_settings *settings);

size_t sc_clocks_server_count(const sc_clocks *clocks);
sc_node *sc_clocks_server(const sc_clocks *clocks, size_t index);

/* Whether only this host is known to reach them. No I/O: a name is looked up at its first use. */
bool sc_clocks_are_local(const sc_clocks *clocks);

/* True until the server has shown that it keeps none, and again on each new connection. */
bool sc_clocks_has_journals(const sc_clocks *clocks, size_t server);

/* `kind` is SC_KEY_CLOCK or SC_KEY_DOUBT. */
void sc_clocks_key(const sc_clocks *clocks, const char *kind, sc_text name, sc_key *key);

/* The journal that belongs to a clock's key. */
sc_journal sc_clocks_journal(const sc_clocks *clocks, size_t server, const sc_key *key);

/* One write's announcement. A zeroed one has not been made. */
typedef struct {
    uint64_t id;
    bool is_heard_by[SC_CLOCK_SERVERS];
} sc_announcement;

typedef enum {
    SC_MESSAGE_TICK,
    SC_MESSAGE_ANNOUNCE,  /* again with the same announcement, it must cover what it did before */
    SC_MESSAGE_LAST_TICK, /* closes the announcement, all of whose clocks it must mention */
} sc_message_kind;

typedef struct {
    sc_message_kind kind;
    const sc_changes *changes;
    sc_announcement *announcement; /* NULL for a write that was made elsewhere */
    bool is_seen_by_all;           /* no reader can still get the old rows, so tables' notes need no repeat */
} sc_message;

/* Further requests for the clock servers, to share a wait with a message. `add` is called for each attempt,
 * and `take` for each server that is paid up and so may be believed. */
typedef struct {
    void (*add)(void *context, sc_batch *batch, size_t server);
    sc_reply_status (*take)(void *context, const sc_batch *batch, size_t server);
    void *context;
} sc_clock_errand;

/* Sends the message and runs the errand, either of which may be NULL, and waits; `company` is NULL or holds
 * other requests for that wait. A tick that a server did not confirm is owed to it, and goes ahead of
 * whatever is sent to it next. False if every server is owed something. */
bool sc_clocks_exchange(sc_clocks *clocks, const sc_message *message, const sc_clock_errand *errand,
                        sc_batch *company);

/* Ticks for a write that was made elsewhere, and waits. With no changes it only pays what is owed. */
bool sc_clocks_tick(sc_clocks *clocks, const sc_changes *changes);

bool sc_clocks_owe(const sc_clocks *clocks);

/* Announces without waiting if no server keeps journals, and otherwise does nothing and returns false. */
bool sc_clocks_announce_plainly(sc_clocks *clocks, const sc_changes *changes);

/* signs.c */

/* Forbids, for a minute, storing what depends on these clocks. Tick them next. */
void sc_clocks_doubt(sc_clocks *clocks, const sc_changes *changes);

/* Whether any of the clocks is in doubt, or no server can tell. It takes a wait. */
bool sc_clocks_are_in_doubt(sc_clocks *clocks, sc_text names);

/* Tells readers, for `seconds`, that a follower has ticked for all that the database has done. A server hears
 * it only if it has been paid, so tick first. */
void sc_clocks_vouch(sc_clocks *clocks, uint32_t seconds);

#endif
