/* The catalog's records. A thread loads them on a connection of its own, so no tick waits for a load.
 *
 * A load shows the present, and the stream may be behind. So a write can meet a record from after a later
 * DDL, which lacks the cascade or trigger that the write set off. The backlog makes up for lost cascades.
 * Lost code is found out either way: by follow_records_hid_code() if the write is resolved first, and by a
 * loan's `overtaking` if the DDL is. */
#ifndef FOLLOW_RECORDS_H
#define FOLLOW_RECORDS_H

#include "follow/source.h"
#include "lib/base/moment.h"
#include "lib/catalog/record.h"

typedef struct follow_records follow_records;

/* Of the source's server. NULL if the system has no thread to give. */
follow_records *follow_records_open(const follow_source *source);
void follow_records_close(follow_records *records);

/* The records at hand, from begin to end. Set the middle three before each use; the loading
 * thread stands still in between, so do no I/O. */
typedef struct {
    follow_records *records;
    sc_moment now;
    sc_moment since;    /* a record whose load began from then on will do, whatever DDL has come */
    bool runs_code;     /* the write at hand may have run stored code, whose rows are not logged */
    sc_text overtaking; /* a note of the DDL read since: what it overlaps is withheld from such a write */
    bool is_loading;    /* set whenever a record is missing or expired */
} follow_loan;

/* Asking for a record that is missing or getting old has it loaded, after a pause if the database has just
 * refused it, because of a lock for example. An expired one is lent only while it is being loaded, as the
 * best guess. */
sc_records follow_records_begin(follow_records *records, sc_moment now, follow_loan *loan);
void follow_records_end(follow_loan *loan);

/* Whether a record may have been loaded after the DDL that ends at `position`. */
bool follow_records_were_ahead(follow_records *records, follow_position position);

/* Whether a record that may be ahead of the stream, and that this note overlaps, was lent for `runs_code`. */
bool follow_records_hid_code(follow_records *records, sc_text note);

/* Says that all DDL up to `position` has been dealt with. */
void follow_records_pass(follow_records *records, follow_position position);

/* Outdates the records that a note of the `catalog` clock overlaps, and any such that is being loaded. After
 * the empty note it also logs in again, because a global grant reaches only new connections. */
void follow_records_forget(follow_records *records, sc_text note);

#endif
