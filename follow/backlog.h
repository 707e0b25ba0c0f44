/* Writes that have been read and not yet ticked for. Most leave in the round in which they came. One whose
 * records are being loaded, or are locked, stays: after 15 ms its own table is ticked, and what else it
 * reaches follows with the records. After a second, a tick of everything covers all that are left. */
#ifndef FOLLOW_BACKLOG_H
#define FOLLOW_BACKLOG_H

#include "follow/effects.h"
#include "follow/records.h"

typedef struct follow_batch follow_batch;

/* Set the first three and zero the rest. */
typedef struct {
    follow_records *records;
    bool assume_no_hidden_effects;
    sc_text account; /* as GRANT spells it */

    follow_batch *batches; /* oldest first */
    size_t count;
    size_t capacity;
    sc_map reported; /* why everything was ticked: each reason is logged once */
} follow_backlog;

/* Takes over the single writes, and leaves the rest of `writes`. */
void follow_backlog_add(follow_backlog *backlog, follow_writes *writes, sc_moment now);

/* Adds to `changes` what can be ticked now. */
void follow_backlog_settle(follow_backlog *backlog, sc_moment now, sc_changes *changes);

/* Tells of the DDL in `writes`, which came after all that was added, and has this note. Earlier writes may
 * meet records from after it, or have met them. Then every table that it changed counts as written, so that
 * its cascades are followed from there, and `changes` gets what cannot be followed. */
void follow_backlog_overtake(follow_backlog *backlog, const follow_writes *writes, sc_text note,
                             sc_moment now, sc_changes *changes);

/* Whether nothing is left of what arrived up to `moment`. */
bool follow_backlog_is_past(const follow_backlog *backlog, sc_moment moment);

/* Makes `changes` cover all that is left, and frees the backlog. */
void follow_backlog_close(follow_backlog *backlog, sc_changes *changes);

#endif
