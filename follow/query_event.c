#include "follow/query_event.h"

#include <mysql.h>

#include "follow/definition.h"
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
    FLAG_NO_FOREIGN_KEY_CHECKS = 1 << 26,
    LOAD_HEADER_SIZE = 13,
    LONGEST_KEPT_STATEMENT = 64 * 1024,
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

static void read_status(sc_text version, sc_text variables, follow_query *query)
{
    sc_reader status = {.rest = variables};
    uint64_t mode_bits = 0;
    const MARIADB_CHARSET_INFO *charset = NULL;
    const MARIADB_CHARSET_INFO *connection_charset = NULL;
    while (status.rest.length > 0 && !status.failed) {
        switch (sc_reader_fixed(&status, 1)) {
        case STATUS_FLAGS:
            query->checks_keys = !(sc_reader_fixed(&status, 4) & FLAG_NO_FOREIGN_KEY_CHECKS);
            break;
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
            connection_charset = mariadb_get_charset_by_nr((unsigned)sc_reader_fixed(&status, 2));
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
    dialect.converts_strings = true;
    if (charset != NULL && connection_charset != NULL) {
        sc_dialect_note_conversions(&dialect, sc_text_of(charset->csname),
                                    sc_text_of(connection_charset->csname), SC_TEXT(""));
    }
    sc_buffer_free(&modes);
    query->dialect = dialect;
}

bool follow_query_parse(sc_reader *body, bool is_load, sc_text version, follow_query *query)
{
    sc_reader_bytes(body, 8); /* the thread and the time it took */
    uint64_t schema_length = sc_reader_fixed(body, 1);
    sc_reader_bytes(body, 2); /* the error: a statement that failed is logged only if it changed something */
    uint64_t status_length = sc_reader_fixed(body, 2);
    sc_reader_bytes(body, is_load ? LOAD_HEADER_SIZE : 0);
    read_status(version, sc_reader_bytes(body, status_length), query);
    query->schema = sc_reader_bytes(body, schema_length);
    sc_reader_bytes(body, 1);
    query->sql = body->rest;
    return !body->failed;
}

follow_write follow_query_write(const follow_query *query, const sc_statement *statement)
{
    follow_write write = {.runs_code = statement->kind != SC_STATEMENT_TRUNCATE,
                          .uses_temporary = query->uses_temporary,
                          .schema = query->schema,
                          .dialect = query->dialect,
                          .statement = *statement};
    if (statement->kind == SC_STATEMENT_DDL) {
        write.statement.kind = SC_STATEMENT_READ;
    }
    return write;
}

/* A plain table has no trigger, whatever DDL follows. So if only such tables are written, any code runs
 * through the other names, which are added as a read of their own. False if it is not so. */
static bool split_off_code(const follow_query *query, const sc_statement *statement, const sc_map *plain,
                           follow_writes *writes)
{
    /* A key that outlived its parent may cascade from a new table, and some servers fire triggers for that.
     */
    unsigned cascading = sc_dialect_may_run_cascades(&query->dialect) ? SC_NAME_UPDATE | SC_NAME_DELETE : 0;
    sc_statement read = {.kind = SC_STATEMENT_READ,
                         .names = sc_allocate(statement->name_count * sizeof(sc_name))};
    bool splits = statement->kind == SC_STATEMENT_WRITE;
    for (size_t i = 0; splits && i < statement->name_count; i++) {
        const sc_name *name = &statement->names[i];
        bool is_call = name->flags & SC_NAME_FUNCTION;
        if (name->flags != SC_NAME_COLUMN &&
            (is_call || (name->flags & cascading) || !follow_definition_is_plain(query, name, plain))) {
            splits = !(name->flags & (SC_NAME_INSERT | SC_NAME_UPDATE | SC_NAME_DELETE));
            read.names[read.name_count++] = *name;
        }
    }
    if (splits && read.name_count > 0) {
        follow_write write = follow_query_write(query, &read);
        follow_writes_add(writes, &write, (sc_text){NULL, 0});
    }
    free(read.names);
    return splits;
}

static void add_statement(const follow_query *query, const sc_statement *statement, const sc_map *plain,
                          follow_writes *writes)
{
    follow_write write = follow_query_write(query, statement);
    write.runs_code &= !split_off_code(query, statement, plain, writes);
    sc_buffer details = {0};
    if (query->sql.length <= LONGEST_KEPT_STATEMENT) {
        sc_buffer_put_number(&details, query->insert_id);
        sc_buffer_put_field(&details, query->sql);
    }
    follow_writes_add(writes, &write, (sc_text){details.data, details.length});
    sc_buffer_free(&details);
}

bool follow_query_add(const follow_query *query, sc_statement *statement, sc_map *plain,
                      follow_writes *writes)
{
    sc_statement_classify(statement, &query->dialect, query->sql);
    if (statement->kind == SC_STATEMENT_UNKNOWN || statement->rest.length > 0) {
        writes->everything = writes->catalog = true;
    } else if (statement->kind == SC_STATEMENT_DDL && !statement->temporary) {
        follow_definition_add(query, statement, plain, writes);
    } else if (statement->writes_unknown) {
        writes->everything = true;
    } else if (statement->name_count > 0) {
        add_statement(query, statement, plain, writes);
    } else {
        return false;
    }
    return true;
}
