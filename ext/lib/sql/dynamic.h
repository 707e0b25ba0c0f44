/* Follows SQL's own PREPARE, so that an EXECUTE can be taken for the statement that it runs.
 *
 * A connection's *texts* are the string literals that it has prepared, and the one that it has just put in a
 * user variable. Whatever is not followed only makes an EXECUTE a statement that is not understood. */
#ifndef SC_SQL_DYNAMIC_H
#define SC_SQL_DYNAMIC_H

#include "lib/sql/statement.h"

/* A zeroed one is empty, and sc_buffer_clear() forgets them all. */
typedef sc_buffer sc_texts;

/* Takes in each classified statement in turn. If it is an EXECUTE of a known text, `statement` becomes what
 * that runs, and then points into `storage`. `schema` is the current one. */
void sc_texts_follow(sc_texts *texts, sc_text schema, const sc_dialect *dialect, sc_statement *statement,
                     sc_buffer *storage);

#endif
