/* PDO's way of naming a MySQL database: "mysql:host=db;port=3306;dbname=shop;charset=utf8mb4". */
#ifndef SC_MYSQL_DSN_H
#define SC_MYSQL_DSN_H

#include "lib/base/error.h"
#include "lib/base/text.h"

/* A part that the DSN leaves out or empty is NULL, but for `host` and `port`. */
typedef struct {
    const char
        *host; /* "localhost", the default, stands for a Unix socket; an IPv6 address has no brackets */
    uint16_t port;
    const char *socket; /* as in PDO, it counts only on localhost */
    const char *schema;
    const char *charset;
    const char *user;
    const char *password;
    char *storage;
} sc_dsn;

/* False, with the cause and nothing to free, if it is malformed or has a key that PDO does not know.
 * As in PDO, ";;" is a semicolon within a value. The cause never quotes a value, which may be a secret. */
bool sc_dsn_parse(sc_dsn *dsn, sc_text text, sc_error *error);
void sc_dsn_free(sc_dsn *dsn);

bool sc_dsn_is_local(const sc_dsn *dsn);

#endif
