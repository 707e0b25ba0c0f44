#include "lib/link/probe.h"

#include <assert.h>

#include "lib/base/memory.h"
#include "lib/base/reader.h"
#include "lib/link/settings.h"

/* clang-format off */
#define PROBE SC_VARIABLES( \
    SC_VARIABLE("DATABASE()") \
    SC_VARIABLE(SC_EITHER(SC_ON_MARIADB("@@tx_isolation") SC_ON_MYSQL("50720", "@@transaction_isolation"))) \
    SC_NUMERIC_VARIABLE("@@sql_auto_is_null + 0") SC_NUMERIC_VARIABLE("@@sql_select_limit < 10000") \
    SC_VARIABLE("@@sql_mode") SC_VARIABLE("@@character_set_client") SC_VARIABLE("@@init_connect") \
    SC_VARIABLE("CURRENT_USER()") \
    SC_VARIABLE(SC_EITHER(SC_ON_MARIADB("CURRENT_ROLE()") SC_ON_MYSQL("80000", "CURRENT_ROLE()"))) \
    SC_VARIABLE("@@character_set_results") SC_VARIABLE("@@character_set_connection") \
    SC_DECIDING_VARIABLES("@@"))
/* clang-format on */

enum {
    VERSION,
    SCHEMA,
    ISOLATION,
    AUTO_IS_NULL,
    LIMITS_ROWS,
    SQL_MODE, /* this one and all that follow go into the digest */
    CHARSET,
    INIT_CONNECT,
    ACCOUNT,
    ROLES,
    RESULT_CHARSET,
    CONNECTION_CHARSET,
    OTHERS,
    ANSWERS = OTHERS + SC_DECIDING_VARIABLE_COUNT,
};

typedef struct {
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

/* Literal SETs do the same each time, and a plain INSERT into a log of logins does nothing to the session.
 * After a USE, the schema that was last named does not tell which is current. */
static bool may_vary(const sc_dialect *dialect, sc_text sql)
{
    sc_statement statement = {0};
    bool varies = false;
    for (sc_text rest = sc_text_trim(sql); rest.length > 0 && !varies; rest = statement.rest) {
        sc_statement_classify(&statement, dialect, rest);
        varies = statement.computed ||
                 (statement.kind != SC_STATEMENT_SET && statement.kind != SC_STATEMENT_WRITE);
        for (size_t i = 0; i < statement.name_count; i++) {
            varies |= (statement.names[i].flags & SC_NAME_FUNCTION) != 0;
        }
    }
    sc_statement_free(&statement);
    return varies;
}

static void encode(const sc_text *answers, bool is_reused, sc_buffer *bytes)
{
    sc_dialect dialect = sc_dialect_of(answers[VERSION], answers[SQL_MODE], answers[CHARSET]);
    sc_digest digest = sc_digest_of(NULL, answers + SQL_MODE, ANSWERS - SQL_MODE);
    if (is_reused && answers[INIT_CONNECT].length > 0) {
        /* A reset undoes most of what init_connect did, and does not run it again. */
        digest = sc_digest_of(&digest, &SC_TEXT("reused"), 1);
    }
    sc_buffer_assign(bytes, sc_digest_text(&digest));
    const size_t texts[] = {VERSION,        SQL_MODE,  CHARSET, CONNECTION_CHARSET,
                            RESULT_CHARSET, ISOLATION, SCHEMA};
    for (size_t i = 0; i < SC_COUNT(texts); i++) {
        sc_buffer_put_field(bytes, answers[texts[i]]);
    }
    sc_buffer_put_number(bytes, !is_zero(answers[AUTO_IS_NULL]));
    sc_buffer_put_number(bytes, !is_zero(answers[LIMITS_ROWS]));
    sc_buffer_put_number(bytes, may_vary(&dialect, answers[INIT_CONNECT]));
}

bool sc_profile_decode(sc_text bytes, sc_profile *profile)
{
    sc_reader reader = {.rest = bytes};
    sc_text digest = sc_reader_bytes(&reader, sizeof(profile->digest));
    sc_text version = sc_reader_field(&reader);
    sc_text sql_mode = sc_reader_field(&reader);
    sc_text client = sc_reader_field(&reader);
    sc_text connection = sc_reader_field(&reader);
    profile->dialect = sc_dialect_of(version, sql_mode, client);
    sc_dialect_note_conversions(&profile->dialect, client, connection, sc_reader_field(&reader));
    profile->isolation = sc_isolation_named(sc_reader_field(&reader));
    sc_text schema = sc_reader_field(&reader);
    profile->auto_is_null = sc_reader_number(&reader) != 0;
    profile->limits_rows = sc_reader_number(&reader) != 0;
    profile->init_varies = sc_reader_number(&reader) != 0;
    if (reader.failed || schema.length > sizeof(profile->schema)) {
        return false;
    }
    memcpy(&profile->digest, digest.data, digest.length);
    memcpy(profile->schema, schema.data, schema.length);
    profile->schema_length = schema.length;
    return true;
}

bool sc_probe(sc_link *link, sc_buffer *bytes)
{
    sc_buffer storage = {0};
    sc_buffer unwanted = {0};
    sc_text answers[ANSWERS];
    sc_profile profile = {0};
    bytes = bytes != NULL ? bytes : &unwanted;
    bool answered =
        sc_variables_read(&link->database, PROBE, &storage, answers, ANSWERS) == SC_VARIABLES_READ;
    if (answered) {
        encode(answers, link->is_reused, bytes);
        answered = sc_profile_decode(sc_buffer_text(bytes), &profile);
    }
    if (answered) {
        sc_link_set_profile(link, &profile, SC_PROFILE_PROBED);
    }
    sc_buffer_free(&storage);
    sc_buffer_free(&unwanted);
    return answered;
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

static void adopt(sc_link *link, const findings *found)
{
    sc_text listing = sc_buffer_text(&found->variables);
    sc_digest digest = sc_digest_of(NULL, &listing, 1);
    sc_buffer_clear(&link->variables);
    /* A role stands beside them, since it decides what the catalog shows. */
    sc_link_set(link, SC_TEXT("role"), sc_digest_text(&link->profile.digest));
    sc_link_set(link, SC_TEXT("as read"), sc_digest_text(&digest));
    if (link->profile.limits_rows) {
        link->lost = SC_UNSEEN_SETTINGS;
    } else if (link->unseen == SC_UNSEEN_TEMPORARIES &&
               (found->counters == 0 || found->idle_counters < found->counters)) {
        link->lost = SC_UNSEEN_TEMPORARIES;
    }
    link->unseen = SC_UNSEEN_NOTHING;
}

bool sc_probe_unseen(sc_link *link)
{
    assert(link->unseen != SC_UNSEEN_NOTHING);
    const sc_database *database = &link->database;
    findings found = {0};
    bool done = (link->knowledge == SC_PROFILE_PROBED || sc_probe(link, NULL)) &&
                database->query(link, SC_TEXT("SHOW SESSION VARIABLES"), take_variable, &found) &&
                (link->unseen != SC_UNSEEN_TEMPORARIES ||
                 database->query(link, counter_query(&link->profile.dialect), take_counter, &found));
    if (done) {
        adopt(link, &found);
    }
    sc_buffer_free(&found.variables);
    return done;
}
