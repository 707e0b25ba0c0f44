/* A *source* is the database server that took a write, or that gave some rows, where that is certain.
 *
 * Rows that are read soon after a write may lack it: they may come from a replica or from another node of a
 * cluster, and the follower may have ticked before the change was visible. So a clock server repeats each
 * note after 6 s, which ends what was cached meanwhile. But a server that has answered a write shows it to
 * every later read. Rows from that server whose stamp is after the tick have the write, and rows with an
 * earlier stamp meet the note itself. So A REPEAT SPARES A BASIS WHOSE SOURCE IS THAT OF ITS WRITE, and no
 * other.
 *
 *   A replica, or another primary, is another source, whether or not it looks like a replica.
 *   Behind a balancer or a proxy there is no source. Nothing that a server answers rules one out, since the
 *     next connection or statement may be led elsewhere. Only a server that itself listens at the address,
 *     on this host, leaves no room for one (link/instance.h).
 *   The follower's ticks, invalidate(), debts, and writes that failed or were given up have no source.
 *   Nor have the notes of `catalog`, on whose repeat the logins from just before a change count, and those of
 *     `everything`, whose write may have gone on to another server.
 *   A memo has a source only if all its reads have the same.
 *   Tokens know nothing of sources, and a repeat that its server had to widen loses its own. */
#ifndef SC_NOTES_SOURCE_H
#define SC_NOTES_SOURCE_H

#include <stdint.h>

typedef uint64_t sc_source;

enum {
    SC_SOURCE_UNKNOWN,
    SC_SOURCE_SOLE, /* of a write: the site promises that there is no other, so its notes need no repeat */
};

#endif
