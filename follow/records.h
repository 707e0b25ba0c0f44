/* The catalog's records. A thread loads them on a connection of its own, so no tick waits for a load.
 *
 * A load shows the present, and the stream may be behind. So a write can meet a record from after a later
 * DDL, which lacks the cascade or trigger that the write set off. That is found out either way: by
 * follow_records_were_ahead() if the write is resolved first, and by a loan's `overtaking` if the DDL is. */
#ifndef FOLLOW_RECORDS_H
#define FOLLOW_RECORDS_H

#include "follow/source.h"
#include "lib/base/moment.h"
#include "lib/catalog/record.h"

typedef struct follow_records follow_records;

/* NULL if the system has no thread to give. */
follow_records *follow_records_open(const sc_login *login);
void follow_records_close(follow_records *records);

/* The records at hand, from begin to end. Set `overtaking` before each use; the loading thread stands still
 * in between, so do no I/O. */
typedef struct {
    follow_records *records;
    sc_moment now;
    sc_text overtaking; /* a note of the DDL read since the write at hand: what it overlaps is withheld */
    bool is_loading;    /* set whenever a record is missing or expired, and a new one is on its way */
} follow_loan;

/* Asking for a record that is missing or getting old has it loaded, unless the database has just refused it,
 * because of a lock for example. An expired one is lent only while it is being loaded, as the best guess. */
sc_records follow_records_begin(follow_records *records, sc_moment now, follow_loan *loan);
void follow_records_end(follow_loan *loan);

/* Whether a record that this note overlaps may have been loaded after its DDL, which ends at `position`. */
bool follow_records_were_ahead(follow_records *records, sc_text note, follow_position position);

/* Says that all DDL up to `position` has been dealt with. */
void follow_records_pass(follow_records *records, follow_position position);

/* Drops the records that a note of the `catalog` clock overlaps, and any such that is being loaded. After the
 * empty note it also logs in again, because a global grant reaches only new connections. */
void follow_records_forget(follow_records *records, sc_text note);

#endif
