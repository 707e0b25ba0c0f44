#include "follow/query_event.h"

#include <mysql.h>

#include "lib/base/memory.h"

/* The status variables that servers write first, in this order. */
enum {
    STATUS_FLAGS = 0,
    STATUS_SQL_MODE = 1,
    STATUS_CATALOG = 6,
    STATUS_AUTO_INCREMENT = 3,
    STATUS_CHARSET = 4,
};

enum {
    LOAD_HEADER_SIZE = 13,
};

static void name_modes(uint64_t bits, sc_buffer *modes)
{
    static const struct {
        unsigned bit;
        const char *name;
    } MODES[] = {
        {2, "ANSI_QUOTES"}, {3, "IGNORE_SPACE"}, {9, "ORACLE"}, {10, "MSSQL"}, {20, "NO_BACKSLASH_ESCAPES"}};
    for (size_t i = 0; i < SC_COUNT(MODES); i++) {
        if (bits >> MODES[i].bit & 1) {
            sc_buffer_printf(modes, "%s%s", modes->length > 0 ? "," : "", MODES[i].name);
        }
    }
}

static sc_dialect read_dialect(sc_text version, sc_text variables)
{
    sc_reader status = {.rest = variables};
    uint64_t mode_bits = 0;
    const MARIADB_CHARSET_INFO *charset = NULL;
    while (status.rest.length > 0 && !status.failed) {
        switch (sc_reader_fixed(&status, 1)) {
        case STATUS_FLAGS:
        case STATUS_AUTO_INCREMENT:
            sc_reader_bytes(&status, 4);
            break;
        case STATUS_SQL_MODE:
            mode_bits = sc_reader_fixed(&status, 8);
            break;
        case STATUS_CATALOG:
            sc_reader_bytes(&status, sc_reader_fixed(&status, 1));
            break;
        case STATUS_CHARSET:
            charset = mariadb_get_charset_by_nr((unsigned)sc_reader_fixed(&status, 2));
            status.rest.length = 0;
            break;
        default:
            status.rest.length = 0;
        }
    }
    sc_buffer modes = {0};
    name_modes(mode_bits, &modes);
    /* A collation newer than the library is read as bytes, so only its ASCII names are trusted. */
    sc_dialect dialect = sc_dialect_of(version, sc_buffer_text(&modes),
                                       sc_text_of(charset != NULL ? charset->csname : "latin1"));
    sc_buffer_free(&modes);
    return dialect;
}

bool follow_query_parse(sc_reader *body, bool is_load, sc_text version, follow_query *query)
{
    sc_reader_bytes(body, 8); /* the thread and the time it took */
    uint64_t schema_length = sc_reader_fixed(body, 1);
    sc_reader_bytes(body, 2); /* the error: a statement that failed is logged only if it changed something */
    uint64_t status_length = sc_reader_fixed(body, 2);
    sc_reader_bytes(body, is_load ? LOAD_HEADER_SIZE : 0);
    query->dialect = read_dialect(version, sc_reader_bytes(body, status_length));
    query->schema = sc_reader_bytes(body, schema_length);
    sc_reader_bytes(body, 1);
    query->sql = body->rest;
    return !body->failed;
}

bool follow_query_add(const follow_query *query, sc_statement *statement, follow_changes *changes)
{
    sc_statement_classify(statement, &query->dialect, query->sql);
    bool is_ddl = statement->kind == SC_STATEMENT_DDL && !statement->temporary;
    if (is_ddl || statement->kind == SC_STATEMENT_UNKNOWN || statement->rest.length > 0) {
        changes->everything = true;
        changes->catalog = true;
    } else if (statement->writes_unknown) {
        changes->everything = true;
    } else if (statement->name_count > 0) {
        follow_changes_add_statement(changes, query->schema, &query->dialect, statement);
    } else {
        return false;
    }
    return true;
}
