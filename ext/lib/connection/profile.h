/* A profile is what the server says of a connection. A login does not tell it: the server picks the account
 * by the client's host, gives it a default role and its own defaults, and runs init_connect. */
#ifndef SC_CONNECTION_PROFILE_H
#define SC_CONNECTION_PROFILE_H

#include "lib/base/digest.h"
#include "lib/connection/isolation.h"

enum {
    SC_LONGEST_SCHEMA = 64 * 4, /* bytes */
};

typedef struct {
    sc_digest digest; /* of the account, its roles, init_connect and the commonest defaults */
    sc_dialect dialect;
    sc_isolation isolation;
    bool auto_is_null;
    bool limits_rows; /* by sql_select_limit */
    bool init_varies; /* init_connect may do something else to each connection */
    size_t schema_length;
    char schema[SC_LONGEST_SCHEMA];
} sc_profile;

#endif
