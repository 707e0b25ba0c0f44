/* The readers' side of the clocks. A reading asks both clock servers for some clocks in one wait, and
 * replaces the reading before it whole. Where readings are reused, each takes in all the clocks that the
 * worker used lately, so that a warm page waits once.
 *
 * A page never sees a newer state and then an older one, because whatever may show it something newer ends
 * the reuse: a statement that reaches the database, and an entry that arrives from a cache server, whose rows
 * may be newer than its stamp. */
#ifndef SC_CLOCKS_READINGS_H
#define SC_CLOCKS_READINGS_H

#include "lib/clocks/clocks.h"
#include "lib/clocks/view.h"

#define SC_REASON_PAUSED "the cache is paused; selectcache resume ends that"

typedef struct sc_readings sc_readings;

typedef struct {
    sc_moment reuse; /* for how long later statements may use a reading */
    bool requires_follower;
} sc_reading_settings;

/* It borrows the clocks. Reset it whenever they are configured. */
sc_readings *sc_readings_create(sc_pool *pool, sc_clocks *clocks);
void sc_readings_destroy(sc_readings *readings);
void sc_readings_reset(sc_readings *readings);
void sc_readings_configure(sc_readings *readings, sc_reading_settings settings);

void sc_readings_begin_request(sc_readings *readings);

/* Ends the reuse if its time is over. Within one statement a reading is always reused. */
void sc_readings_begin_statement(sc_readings *readings, sc_moment now);

void sc_readings_end_reuse(sc_readings *readings);

typedef struct {
    sc_text clocks;            /* besides the catalog's, which every reading has */
    bool reads_ahead;          /* the recent clocks too, even if readings are not reused */
    const sc_message *message; /* to go ahead of it in the same wait, or NULL */
    sc_batch *company;         /* other requests for that wait, or NULL */
} sc_reading_order;

/* Takes a new reading. False if no clock server answered, or confirmed the message. */
bool sc_readings_take(sc_readings *readings, sc_reading_order order);

/* When the latest reading was asked for; 0 before the first. */
sc_moment sc_readings_time(const sc_readings *readings);

/* Why nothing may be served or stored, by the latest reading; or NULL. */
const char *sc_readings_obstacle(const sc_readings *readings);

/* Whether what depends on these clocks must not be stored, by the latest reading. It may take a wait. */
bool sc_readings_in_doubt(sc_readings *readings, sc_text clocks);

/* judging.c */

static inline bool sc_verdict_holds(sc_verdict verdict)
{
    return verdict.kind <= SC_VERDICT_RENEWED;
}

/* By the latest reading, however old. No I/O. Every server that answered must agree. */
sc_verdict sc_readings_judge(sc_readings *readings, sc_basis basis, sc_rules rules);

/* By a reading that may be reused, or else a new one. It never says NEEDS_READING. */
sc_verdict sc_readings_check(sc_readings *readings, sc_basis basis, sc_rules rules);

/* For a reader that accepts stale rows: whether the catalog's clock still allows even those. A grant, a DDL
 * on their tables and a pause end that, within a second. */
bool sc_readings_allow_stale(sc_readings *readings, sc_basis basis);

/* Writes what the latest reading has of each clock over `stamps`, which has room for them all. What a server
 * did not give is left as it is. False if for some clock neither did. */
bool sc_readings_stamp(const sc_readings *readings, sc_text clocks, sc_stamp *stamps);

/* The same for new stamps, in place of the basis's own. */
bool sc_readings_stamp_anew(const sc_readings *readings, sc_owned_basis *basis);

/* Replaces the clocks and stamps of `copy` with those of a reading that has `clocks` and all the recent ones.
 */
void sc_readings_copy(sc_readings *readings, sc_text clocks, sc_owned_basis *copy);

/* Whether, by the latest reading, every write to these tables that is under way has been announced. */
bool sc_readings_know_all_writes(const sc_readings *readings, sc_text clocks);

#endif
