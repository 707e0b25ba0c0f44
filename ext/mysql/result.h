/* Takes one result off a connection, after mysql_real_query() or mysql_next_result() has succeeded. */
#ifndef SC_MYSQL_RESULT_H
#define SC_MYSQL_RESULT_H

#include <mysql.h>

#include "lib/base/buffer.h"
#include "lib/mysql/database.h"

typedef enum {
    SC_RESULT_WHOLE,
    SC_RESULT_TOO_LARGE, /* it was read to its end, but not kept */
    SC_RESULT_NAMELESS,  /* likewise: the library has cut a column's name at a NUL byte, as in UTF-16 */
    SC_RESULT_FAILED,    /* the connection has the error */
} sc_result_status;

/* Writes it to `out` in the format of rows.h, with the types that PDO gives, unless that takes more than
 * `largest` bytes. Without `out` it only counts the rows. */
sc_result_status sc_result_record(MYSQL *mysql, sc_buffer *out, size_t largest, uint64_t *row_count);

/* Passes each row to `visit`, if there is one, as text. False on an error. */
bool sc_result_visit(MYSQL *mysql, sc_row_visitor visit, void *context);

#endif
