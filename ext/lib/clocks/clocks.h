/* The clock servers, as readers, writers and the follower see them. selectcached keeps a log of notes for
 * each namespace (log.h), and stock memcached a token for each clock (tokens.h); nothing here tells them
 * apart.
 *
 * A write announces what it may change, runs, and ticks what it did change. A reading asks both servers where
 * they stand, in one wait, and replaces the reading before it whole.
 *
 * A page never sees a newer state and then an older one, because whatever may show it something newer ends
 * the reuse of a reading: a statement that reaches the database, and an entry that arrives from a cache
 * server, whose rows may be newer than its stamp. */
#ifndef SC_CLOCKS_CLOCKS_H
#define SC_CLOCKS_CLOCKS_H

#include "lib/base/moment.h"
#include "lib/clocks/verdict.h"
#include "lib/memcached/batch.h"
#include "lib/notes/overlap.h"

typedef struct sc_clocks sc_clocks;

typedef struct {
    const char *servers;
    const char *clock_servers; /* NULL or empty: the first two of `servers` */
    const char *key_namespace;
    sc_logger log;
} sc_clock_settings;

/* It has no server until it is configured, which copies the settings and forgets the reading. */
sc_clocks *sc_clocks_create(sc_pool *pool);
void sc_clocks_configure(sc_clocks *clocks, const sc_clock_settings *settings);
void sc_clocks_destroy(sc_clocks *clocks);

size_t sc_clocks_server_count(const sc_clocks *clocks);
sc_node *sc_clocks_server(const sc_clocks *clocks, size_t index);

/* Whether only this host is known to reach them. No I/O: a name is looked up at its first use. */
bool sc_clocks_are_local(const sc_clocks *clocks);

/* Whether one of them has shown that it keeps no log. */
bool sc_clocks_use_tokens(const sc_clocks *clocks);

/* readings.c */

/* The oldest reading that a statement goes by if it waits for none. Its records must be about current, since
 * a view or a routine may have been made to write. And an older stamp, though as safe, would more likely
 * leave an entry outdated from the start. */
#define SC_OLDEST_READING SC_SECOND

/* For how long later statements may use a reading. */
void sc_clocks_set_reuse(sc_clocks *clocks, sc_moment reuse);

void sc_clocks_begin_request(sc_clocks *clocks);

/* Ends the reuse if its time is over. Within one statement a reading is always reused. */
void sc_clocks_begin_statement(sc_clocks *clocks, sc_moment now);

void sc_clocks_end_reuse(sc_clocks *clocks);

/* Takes a new reading, which is about to be used for the catalog's clock and for `names`. `company` is NULL
 * or holds other requests for that wait. False if no clock server answered. */
bool sc_clocks_read(sc_clocks *clocks, sc_text names, sc_batch *company);

/* Takes one only if the latest may not be reused. */
void sc_clocks_refresh(sc_clocks *clocks, sc_text names);

/* For a moment after which a hit may come, such as the end of a statement. If that is likely, it asks for a
 * reading and does not wait. Returns whether one from the last such moment would have served. */
bool sc_clocks_ask_ahead(sc_clocks *clocks, bool is_likely);

/* For rows that were read no later than `moment`: ends the reuse of any reading that was not asked for later.
 */
void sc_clocks_require_after(sc_clocks *clocks, sc_moment moment);

/* Never waits. It takes the newest reading that is at hand, and says whether that was asked for after
 * `moment` and can stamp an entry with these clocks. */
bool sc_clocks_read_freely(sc_clocks *clocks, sc_text names, sc_moment moment);

/* How long a reading takes. */
sc_moment sc_clocks_wait(const sc_clocks *clocks);

/* Whether a check would use the latest reading. */
bool sc_clocks_may_reuse(const sc_clocks *clocks);

/* When the latest reading was asked for; 0 before the first. */
sc_moment sc_clocks_read_at(const sc_clocks *clocks);

/* By the latest reading, however old. No I/O. Every server that answered must agree. */
sc_verdict sc_clocks_judge(sc_clocks *clocks, const sc_basis *basis, sc_rules rules);

/* By a reading that may be reused, or else a new one. It never says NEEDS_READING. */
sc_verdict sc_clocks_check(sc_clocks *clocks, const sc_basis *basis, sc_rules rules);

/* For a reader that accepts stale rows: whether the catalog's clock still allows even those. A grant, a DDL
 * on their tables and a pause end that, within a second. */
bool sc_clocks_allow_stale(sc_clocks *clocks, sc_basis basis);

/* By the latest reading, for what is about to be read. The first is all that the catalog's clock needs. The
 * second is false if no server answered. */
sc_stamp sc_clocks_stamp(const sc_clocks *clocks);
bool sc_clocks_stamp_basis(const sc_clocks *clocks, sc_owned_basis *basis);

/* Moves on a stamp that holds by the latest reading. */
void sc_clocks_renew(const sc_clocks *clocks, sc_stamp *stamp);

/* Moves it on towards a place up to which it is known to have held, but not past the latest reading. */
void sc_clocks_renew_to(const sc_clocks *clocks, sc_stamp *stamp, const sc_stamp *held);

/* Whether the latest reading shows the announcement of every write that was under way. */
bool sc_clocks_know_all_writes(const sc_clocks *clocks);

/* Whether it shows some trace of a recent write to these tables, where there are no announcements. */
bool sc_clocks_suspect_write(const sc_clocks *clocks, sc_text names);

/* announcements.c */

/* One write's. A zeroed one has not been made. */
typedef struct {
    sc_changes changes; /* for the writer to add to */
    uint64_t id;
    sc_moment asked;
    uint64_t heard_on[SC_CLOCK_SERVERS]; /* the number of the connection that confirmed it, or 0 */
    bool is_given_up;
} sc_announcement;

/* From now on no entry that overlaps its changes is served. The same wait takes a reading. Call it again
 * after adding to them. */
void sc_clocks_announce(sc_clocks *clocks, sc_announcement *announcement);

typedef struct {
    bool is_last;     /* so it closes and frees the announcement */
    sc_source source; /* that has answered the write */
    bool may_hurry;   /* the announcement's reading has shown that no DDL touches its records */
} sc_tick_terms;

/* Ticks what the write did change, and takes a reading in the same wait. If it hurries instead, which shows
 * that no DDL came in between, it returns false. */
bool sc_clocks_conclude(sc_clocks *clocks, sc_announcement *announcement, sc_changes *done,
                        sc_tick_terms terms);

/* For a write whose outcome is not known: the announcement stays open for a minute, and then counts as its
 * tick. */
void sc_clocks_give_up(sc_clocks *clocks, sc_announcement *announcement);

void sc_announcement_free(sc_announcement *announcement);

/* Ticks for a write that was made elsewhere, and waits. With no changes it only pays what is owed. False if
 * every server is owed something. */
bool sc_clocks_tick(sc_clocks *clocks, const sc_changes *changes);
bool sc_clocks_tick_whole(sc_clocks *clocks, sc_text names);

/* Waits for the reply to a tick that hurried. */
void sc_clocks_end_request(sc_clocks *clocks);

/* Whether some server has yet to confirm a tick of this host's. */
bool sc_clocks_owe(const sc_clocks *clocks);

/* flags.c */

typedef struct {
    bool answers, keeps_log;
    bool is_paused, has_conflict, has_follower;
} sc_clock_state;

/* By the latest reading: of one server, and of all together. */
sc_clock_state sc_clocks_server_state(const sc_clocks *clocks, size_t index);
sc_clock_state sc_clocks_state(const sc_clocks *clocks);

/* While it is paused nothing is served or stored, and resuming invalidates everything. False unless every
 * clock server confirmed. */
bool sc_clocks_pause(sc_clocks *clocks, bool paused);

/* Tells readers, for `seconds`, that a follower has ticked for all that the database has done. A server hears
 * it only if it has been paid, so tick first. */
void sc_clocks_vouch(sc_clocks *clocks, uint32_t seconds);

/* Adds the requests that stop the hosts for which `node` is a clock server, and invalidate everything. The
 * key of kind SC_KEY_CLOCK and name "conflict" then holds `cause`. */
void sc_clocks_add_conflict(const sc_clocks *clocks, sc_batch *batch, sc_node *node, sc_text cause);

#endif
