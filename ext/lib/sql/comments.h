/* For selectcache.ignore_comments: tracing agents put a comment before or after every statement. */
#ifndef SC_SQL_COMMENTS_H
#define SC_SQL_COMMENTS_H

#include "lib/sql/dialect.h"

/* The part of `sql` between the comments at its two ends. An end stays if it could change the result: if it
 * has an executable comment or a hint, or could become part of a column's name. */
sc_text sc_sql_between_comments(const sc_dialect *dialect, sc_text sql);

#endif
