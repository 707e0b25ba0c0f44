/* A profile is what the server says of a connection. A login does not tell it: the server picks the account
 * by the client's host, gives it a default role and its own defaults, and runs init_connect. */
#ifndef SC_LINK_PROFILE_H
#define SC_LINK_PROFILE_H

#include "lib/base/digest.h"
#include "lib/link/isolation.h"
#include "lib/mysql/variables.h"

/* Variables that decide results, besides those that a profile takes apart. `scope` is "@@" or "@@GLOBAL.". */
/* clang-format off */
#define SC_DECIDING_VARIABLES(scope) \
    SC_VARIABLE(scope "collation_connection") SC_VARIABLE(scope "time_zone") SC_VARIABLE(scope "lc_time_names") \
    SC_NUMERIC_VARIABLE(scope "div_precision_increment") SC_NUMERIC_VARIABLE(scope "group_concat_max_len") \
    SC_NUMERIC_VARIABLE(scope "default_week_format") SC_NUMERIC_VARIABLE(scope "max_sort_length") \
    SC_NUMERIC_VARIABLE(scope "sql_select_limit") \
    SC_VARIABLE(SC_EITHER(SC_ON_MARIADB(scope "default_regex_flags") SC_ON_MYSQL("50704", scope "block_encryption_mode")))
/* clang-format on */

enum {
    SC_DECIDING_VARIABLE_COUNT = 9,
    SC_LONGEST_SCHEMA = 64 * 4, /* bytes */
};

typedef struct {
    sc_digest digest; /* of the account, its roles, init_connect and the variables that decide results */
    sc_dialect dialect;
    sc_isolation isolation;
    bool auto_is_null;
    bool limits_rows; /* by sql_select_limit */
    bool init_varies; /* init_connect may do something else to each connection */
    size_t schema_length;
    char schema[SC_LONGEST_SCHEMA];
} sc_profile;

#endif
