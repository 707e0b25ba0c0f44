/* Ticks that must be made again. The database sends an event before it commits it, so a reader can refill an
 * entry with the old rows just after the first tick. The echo comes once the database says that the change is
 * visible. Where it cannot say, there are three, 10, 40 and 250 ms after the event, and the changes then
 * linger until the database has no commit under way. */
#ifndef FOLLOW_ECHOES_H
#define FOLLOW_ECHOES_H

#include "follow/source.h"
#include "lib/base/moment.h"
#include "lib/notes/changes.h"

enum {
    FOLLOW_MOST_ECHOES = 128,
};

typedef struct {
    sc_changes changes;
    follow_mark mark;
    sc_moment arrived;
    bool unconfirmed; /* the database has yet to call it visible */
    bool will_linger;
    size_t timed_left; /* how many of the timed echoes are still to come */
} follow_echo;

/* A zeroed one is empty. */
typedef struct {
    follow_echo queue[FOLLOW_MOST_ECHOES]; /* oldest first */
    size_t count;
    sc_changes lingering;
} follow_echoes;

/* For changes that are about to be ticked for the first time, with the visibility of the last of them.
 * `timed` asks for the timed echoes whatever that is. */
void follow_echoes_add(follow_echoes *echoes, const sc_changes *changes, const follow_mark *mark,
                       follow_visibility visibility, bool timed, sc_moment now);

typedef follow_visibility (*follow_visibility_probe)(void *context, const follow_mark *mark);

/* Adds to `due` what to tick now. */
void follow_echoes_collect(follow_echoes *echoes, follow_visibility_probe probe, void *context, sc_moment now,
                           sc_changes *due);

/* Adds the lingering changes to `due`. Call it when no commit is under way. */
void follow_echoes_settle(follow_echoes *echoes, sc_changes *due);

/* Whether no echo is left of what arrived up to `moment`. Lingering changes do not count, since a busy
 * database may never settle. */
bool follow_echoes_are_over(const follow_echoes *echoes, sc_moment moment);

/* Adds all that is left to `due`, and leaves it empty. */
void follow_echoes_drain(follow_echoes *echoes, sc_changes *due);

#endif
