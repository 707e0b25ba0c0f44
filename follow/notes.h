/* Makes notes from changed rows, with the catalog's names and types for their columns. */
#ifndef FOLLOW_NOTES_H
#define FOLLOW_NOTES_H

#include "lib/catalog/table.h"
#include "lib/sql/statement.h"

/* `rows` are from follow_rows_keep(). They may not have the table's layout, since the catalog shows the
 * present and the binlog may be behind. */

/* Replaces the contents of `note`, with the empty note if the layout differs. `event` is SC_NAME_INSERT,
 * _UPDATE or _DELETE. */
void follow_note_of_rows(const sc_table *table, unsigned event, sc_text rows, sc_buffer *note);

/* The columns that updates may have changed, for free(); NULL if the layout differs. */
sc_name *follow_changed_columns(const sc_table *table, sc_text rows, size_t *count);

#endif
