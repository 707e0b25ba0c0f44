/* Reads some of the server's variables with one statement that reads no table:
 *
 *     SC_VARIABLES(SC_VARIABLE("@@sql_mode") SC_NUMERIC_VARIABLE("@@port"))
 *
 * gives @@version, and then those two. Each is a row, and no expression may hold a comma, because ProxySQL
 * stops multiplexing a session after a statement with an @, unless each part between its commas begins with
 * @@version. The casts and the LIMIT make it immune to character_set_results and sql_select_limit. */
#ifndef SC_MYSQL_VARIABLES_H
#define SC_MYSQL_VARIABLES_H

#include "lib/base/buffer.h"
#include "lib/mysql/database.h"

#define SC_VARIABLES(others) SC_TEXT("SELECT @@version" others " LIMIT 100")
#define SC_VARIABLE(expression) " UNION ALL SELECT CAST(" expression " AS BINARY)"
#define SC_NUMERIC_VARIABLE(expression) SC_VARIABLE("CAST(" expression " AS CHAR CHARACTER SET ascii)")

/* For what only some servers have. Any other gives NULL. */
#define SC_ON_MARIADB(expression) " /*M! WHEN 1 THEN " expression " */"
#define SC_ON_MYSQL(since, expression) " /*!" since " WHEN 1 THEN " expression " */"
#define SC_EITHER(cases) "CASE" cases " WHEN 0 THEN NULL END"

typedef enum {
    SC_VARIABLES_READ,
    SC_VARIABLES_FAILED,
    SC_VARIABLES_NOT_UNDERSTOOD, /* as by no MySQL or MariaDB */
} sc_variables_status;

/* The `count` values point into `storage`, whose contents are replaced. NULL becomes an empty text. */
sc_variables_status sc_variables_read(const sc_database *database, sc_text sql, sc_buffer *storage,
                                      sc_text *values, size_t count);

#endif
