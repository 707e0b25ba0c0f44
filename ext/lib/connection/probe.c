#include "lib/connection/probe.h"

#include "lib/base/memory.h"

/* The casts and the LIMIT make it immune to character_set_results and sql_select_limit. Each server reads
 * at most one comment of a pair, so one that is too old gives NULL and no error. */
#define PROBE                                                                                                \
    "SELECT CAST(@@version AS BINARY), CAST(@@sql_mode AS BINARY), CAST(@@character_set_client AS BINARY), " \
    "CAST(DATABASE() AS BINARY), "                                                                           \
    "CAST(COALESCE(/*M! @@tx_isolation, */ /*!50720 @@transaction_isolation, */ NULL) AS BINARY), "          \
    "@@sql_auto_is_null + 0, @@sql_select_limit < 10000, "                                                   \
    "CAST(COALESCE(/*M! CURRENT_ROLE(), */ /*!80000 CURRENT_ROLE(), */ NULL) AS BINARY), "                   \
    "CAST(@@character_set_connection AS BINARY), CAST(@@character_set_results AS BINARY) LIMIT 1"

enum {
    VERSION,
    SQL_MODE,
    CHARSET,
    SCHEMA,
    ISOLATION,
    AUTO_IS_NULL,
    LIMITS_ROWS,
    ROLE,
    CONNECTION_CHARSET,
    RESULTS_CHARSET,
    PROBE_COLUMNS,
};

typedef struct {
    sc_state *state;
    bool answered;
    bool limits_rows;
    sc_buffer role;
    sc_buffer variables;
    size_t counters, idle_counters;
} findings;

/* Numbers arrive in the result character set, which may pad them with NULs. */
static bool is_zero(sc_text number)
{
    for (size_t i = 0; i < number.length; i++) {
        if (number.data[i] != '0' && number.data[i] != '\0') {
            return false;
        }
    }
    return number.length > 0;
}

/* The results' set is empty when it is NULL: each column then comes in its own. */
static bool departs_from_ascii(sc_text charset)
{
    return sc_text_contains_folded(charset, "utf16") || sc_text_contains_folded(charset, "utf32") ||
           sc_text_equal(charset, SC_TEXT("ucs2")) || sc_text_equal(charset, SC_TEXT("swe7"));
}

static void take_probe(void *context, const sc_text *columns, size_t count)
{
    findings *found = context;
    sc_state *state = found->state;
    if (count != PROBE_COLUMNS) {
        return;
    }
    state->dialect = sc_dialect_of(columns[VERSION], columns[SQL_MODE], columns[CHARSET]);
    state->dialect.converts_strings =
        !sc_text_equal(columns[CHARSET], columns[CONNECTION_CHARSET]) || departs_from_ascii(columns[CHARSET]);
    state->dialect.garbles_results = departs_from_ascii(columns[RESULTS_CHARSET]);
    if (state->schema_is_unsure || columns[SCHEMA].length == 0) {
        sc_state_use(state, columns[SCHEMA]);
    }
    sc_buffer_assign(&state->schema, columns[SCHEMA]);
    state->unfit = NULL;
    state->levels.session = sc_isolation_named(columns[ISOLATION]);
    if (sc_dialect_is_too_old(&state->dialect)) {
        state->unfit = "the database is older than MySQL 8.0 or MariaDB 10.3";
    } else if (state->levels.session == SC_ISOLATION_READ_UNCOMMITTED) {
        state->unfit = "the isolation level is READ UNCOMMITTED";
    } else if (!is_zero(columns[AUTO_IS_NULL])) {
        state->unfit = "sql_auto_is_null is on";
    }
    found->limits_rows = !is_zero(columns[LIMITS_ROWS]);
    sc_buffer_assign(&found->role, columns[ROLE]);
    found->answered = true;
}

static bool probe(findings *found, const sc_database *database)
{
    if (!database->query(database->link, SC_TEXT(PROBE), take_probe, found) || !found->answered) {
        return false;
    }
    found->state->probed = true;
    found->state->probe_is_due = false;
    return true;
}

bool sc_probe(sc_state *state, const sc_database *database)
{
    findings found = {.state = state};
    bool done = probe(&found, database);
    sc_buffer_free(&found.role);
    return done;
}

/* These change by themselves and decide no result that is cached. Missing one here would only cost hits. */
static bool is_passing(sc_text name)
{
    static const char *const words[] = {"gtid",         "insert_id",      "identity",      "pseudo_thread_id",
                                        "rand_seed",    "error_count",    "warning_count", "commit_timestamp",
                                        "statement_id", "in_transaction", "autocommit"};
    for (size_t i = 0; i < SC_COUNT(words); i++) {
        if (sc_text_contains_folded(name, words[i])) {
            return true;
        }
    }
    return sc_text_equal_folded(name, SC_TEXT("timestamp"));
}

static void take_variable(void *context, const sc_text *columns, size_t count)
{
    findings *found = context;
    if (count == 2 && !is_passing(columns[0])) {
        sc_buffer_put_field(&found->variables, columns[0]);
        sc_buffer_put_field(&found->variables, columns[1]);
    }
}

static void take_counter(void *context, const sc_text *columns, size_t count)
{
    findings *found = context;
    found->counters++;
    found->idle_counters += count == 2 && is_zero(columns[1]);
}

/* No server lists a connection's temporary tables to every account, but each counts the statements that make
 * them. */
static sc_text counter_query(const sc_dialect *dialect)
{
    return dialect->mariadb ? SC_TEXT("SHOW SESSION STATUS LIKE 'Com_create_temporary_table'")
                            : SC_TEXT("SHOW SESSION STATUS LIKE 'Com_create_table'");
}

static void adopt(sc_state *state, const findings *found)
{
    sc_text listing = sc_buffer_text(&found->variables);
    sc_digest digest = sc_digest_of(NULL, &listing, 1);
    sc_buffer_clear(&state->variables);
    sc_state_set(state, SC_TEXT("as read"), sc_digest_text(&digest));
    if (found->role.length > 0 && !sc_text_equal(sc_buffer_text(&found->role), SC_TEXT("NONE"))) {
        sc_state_set(state, SC_TEXT("role"), sc_buffer_text(&found->role));
    }
    state->opaque = false;
    if (found->limits_rows) {
        state->ruined = "the session's variables cannot be read back under sql_select_limit";
    } else if (state->may_have_unseen_temporaries &&
               (found->counters == 0 || found->idle_counters < found->counters)) {
        state->ruined = "this connection may have temporary tables that the cache did not see made";
    }
    state->may_have_unseen_temporaries = false;
}

bool sc_probe_thoroughly(sc_state *state, const sc_database *database)
{
    findings found = {.state = state};
    bool done = probe(&found, database) &&
                database->query(database->link, SC_TEXT("SHOW SESSION VARIABLES"), take_variable, &found) &&
                (!state->may_have_unseen_temporaries ||
                 database->query(database->link, counter_query(&state->dialect), take_counter, &found));
    if (done) {
        adopt(state, &found);
    }
    sc_buffer_free(&found.role);
    sc_buffer_free(&found.variables);
    return done;
}
