/* The queries hold up under any session: every column is cast to bytes, so that no character set converts it;
 * the schema is a hexadecimal literal; and each has a LIMIT, which overrides sql_select_limit. None joins two
 * information_schema tables, because MariaDB would then open every table on the server. */
#include "lib/catalog/record.h"

#include <stdio.h>

#include "lib/base/reader.h"
#include "lib/catalog/catalog.h"
#include "lib/catalog/grants.h"
#include "lib/sql/dialect.h"

#define BYTES(expression) "CAST(" expression " AS BINARY)"
#define USER_SCHEMA(column) column " NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')"

/* In these, $ stands for the schema. */
/* clang-format off */
static const char SETTINGS[] =
    "SELECT " BYTES("IF(@@lower_case_table_names, LOWER($), $)") ", " BYTES("@@version") ", "
    BYTES("CONVERT(@@lower_case_table_names, CHAR CHARACTER SET ascii)") ", "
    BYTES("@@character_set_client") ", " BYTES("@@character_set_results") ", "
    BYTES("IF(0 /*!80016 OR @@partial_revokes */, _ascii 'on', NULL)") ", " BYTES("DATABASE()");
static const char NEIGHBOURS[] =
    "SELECT " BYTES("SCHEMA_NAME") " FROM information_schema.SCHEMATA";
static const char TABLES[] =
    "SELECT " BYTES("TABLE_NAME") ", " BYTES("TABLE_TYPE") ", " BYTES("ENGINE")
    " FROM information_schema.TABLES WHERE TABLE_SCHEMA = $";
static const char VIEWS[] =
    "SELECT " BYTES("TABLE_NAME") ", " BYTES("VIEW_DEFINITION")
    " FROM information_schema.VIEWS WHERE TABLE_SCHEMA = $";
static const char TRIGGERS[] =
    "SELECT " BYTES("ACTION_STATEMENT") ", " BYTES("SQL_MODE") ", " BYTES("CHARACTER_SET_CLIENT") ", "
    BYTES("EVENT_OBJECT_TABLE") ", " BYTES("EVENT_MANIPULATION") ", " BYTES("ACTION_TIMING") ", "
    BYTES("TRIGGER_NAME") ", " BYTES("_ascii 'TRIGGER'")
    " FROM information_schema.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = $";
static const char ROUTINES[] =
    "SELECT " BYTES("ROUTINE_DEFINITION") ", " BYTES("SQL_MODE") ", " BYTES("CHARACTER_SET_CLIENT") ", "
    BYTES("ROUTINE_NAME") ", " BYTES("ROUTINE_TYPE") ", NULL, " BYTES("ROUTINE_NAME") ", " BYTES("ROUTINE_TYPE")
    " FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = $ AND ROUTINE_TYPE IN ('FUNCTION', 'PROCEDURE')";
static const char KEYS[] =
    "SELECT " BYTES("TABLE_SCHEMA") ", " BYTES("TABLE_NAME") ", " BYTES("CONSTRAINT_NAME") ", "
    BYTES("COLUMN_NAME") ", " BYTES("REFERENCED_TABLE_NAME") ", " BYTES("REFERENCED_COLUMN_NAME")
    " FROM information_schema.KEY_COLUMN_USAGE WHERE REFERENCED_TABLE_SCHEMA = $ AND " USER_SCHEMA("TABLE_SCHEMA");
#define RULES \
    "SELECT " BYTES("CONSTRAINT_SCHEMA") ", " BYTES("TABLE_NAME") ", " BYTES("CONSTRAINT_NAME") ", " \
    BYTES("UPDATE_RULE") ", " BYTES("DELETE_RULE") \
    " FROM information_schema.REFERENTIAL_CONSTRAINTS WHERE UNIQUE_CONSTRAINT_SCHEMA = $ AND "
static const char ALL_RULES[] = RULES USER_SCHEMA("CONSTRAINT_SCHEMA");
static const char HOME_RULES[] = RULES "CONSTRAINT_SCHEMA = $";
static const char DERIVED_COLUMNS[] =
    "SELECT " BYTES("TABLE_NAME") ", " BYTES("COLUMN_NAME") ", "
    BYTES("IF(EXTRA LIKE 'VIRTUAL%' AND @@version LIKE '%MariaDB%', CONCAT('SELECT ', GENERATION_EXPRESSION), NULL)")
    " FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = $"
    " AND (EXTRA LIKE '% GENERATED%' OR EXTRA LIKE '%on update%')";
/* clang-format on */

enum {
    /* Columns of TRIGGERS and ROUTINES. The record's own fields come first. */
    CODE_TEXT,
    CODE_MODE,
    CODE_CHARSET,
    CODE_NAME = SC_MOST_RECORD_FIELDS,
    CODE_TYPE,
    CODE_COLUMNS,

    SHOWN_TEXT = 2, /* of SHOW CREATE */
    MOST_SHOW_CREATES = 2000,
};

typedef struct {
    const sc_database *database;
    sc_buffer *out;
    sc_buffer schema;
    sc_buffer results_charset; /* empty if results are not converted */
    sc_dialect client;
    bool is_current_schema;
    sc_grants grants;
    sc_record_kind kind; /* of the rows that are arriving */
    size_t row_count;
    bool has_views;
    bool has_distant_children;
    bool has_update_cascades;
    sc_buffer held_rows;
    size_t show_creates;
} catalog_loader;

static bool ask(catalog_loader *loader, const char *query, sc_row_visitor visit)
{
    sc_buffer sql = {0};
    for (; *query != '\0'; query++) {
        if (*query != '$') {
            sc_buffer_append_byte(&sql, *query);
            continue;
        }
        sc_buffer_append_text(&sql, SC_TEXT("_utf8mb4 X'"));
        for (size_t i = 0; i < loader->schema.length; i++) {
            sc_buffer_printf(&sql, "%02x", (unsigned char)loader->schema.data[i]);
        }
        sc_buffer_append_byte(&sql, '\'');
    }
    sc_buffer_append_text(&sql, SC_TEXT(" LIMIT 4000000000"));
    bool done = loader->database->query(loader->database->link, sc_buffer_text(&sql), visit, loader);
    sc_buffer_free(&sql);
    return done;
}

static void copy_row(void *context, const sc_text *columns, size_t count)
{
    catalog_loader *loader = context;
    sc_catalog_put(loader->out, loader->kind, columns, count);
    loader->row_count++;
    /* What the rows so far show spares later queries, which are slow on a large server. */
    if (loader->kind == SC_RECORD_TABLE && count > 1) {
        loader->has_views |= sc_text_equal(columns[1], SC_TEXT("VIEW"));
    } else if (loader->kind == SC_RECORD_KEY && count > 0) {
        loader->has_distant_children |= !sc_text_equal(columns[0], sc_buffer_text(&loader->schema));
    } else if (loader->kind == SC_RECORD_RULES && count > 3) {
        loader->has_update_cascades |= !sc_text_equal(columns[3], SC_TEXT("RESTRICT")) &&
                                       !sc_text_equal(columns[3], SC_TEXT("NO ACTION"));
    }
}

static bool copy_rows(catalog_loader *loader, sc_record_kind kind, const char *query)
{
    loader->kind = kind;
    loader->row_count = 0;
    return ask(loader, query, copy_row);
}

static void read_settings(void *context, const sc_text *columns, size_t count)
{
    catalog_loader *loader = context;
    if (count < 7) {
        return;
    }
    sc_catalog_put(loader->out, SC_RECORD_SCHEMA, columns, count);
    sc_buffer_assign(&loader->schema, columns[0]);
    loader->is_current_schema = sc_text_equal(columns[0], columns[6]);
    loader->client = sc_dialect_of(columns[1], SC_TEXT(""), columns[3]);
    if (columns[4].length > 0 && !sc_text_equal(columns[4], SC_TEXT("binary"))) {
        sc_buffer_assign(&loader->results_charset, columns[4]);
    }
    loader->grants = (sc_grants){.schema = sc_buffer_text(&loader->schema),
                                 .folds_names = !sc_text_equal(columns[2], SC_TEXT("0")),
                                 .partial_revokes = columns[5].length > 0,
                                 .out = loader->out};
}

static void hold_row(void *context, const sc_text *columns, size_t count)
{
    catalog_loader *loader = context;
    for (size_t i = 0; i < CODE_COLUMNS; i++) {
        sc_buffer_put_field(&loader->held_rows,
                            i < count && columns[i].data != NULL ? columns[i] : SC_TEXT(""));
    }
}

static void keep_shown_text(void *buffer, const sc_text *columns, size_t count)
{
    if (count > SHOWN_TEXT && columns[SHOWN_TEXT].data != NULL) {
        sc_buffer_assign(buffer, columns[SHOWN_TEXT]);
    }
}

/* information_schema shows a body with the escapes taken out of its strings, and on MySQL out of its quoted
 * names: 'it''s' becomes 'it's', and the code that follows would be read as a string. A body with one plain
 * quotation at most is safe from that. */
static bool may_be_garbled(sc_text body)
{
    size_t quotes = 0;
    bool has_backslash = false;
    for (size_t i = 0; i < body.length; i++) {
        quotes += body.data[i] == '\'' || body.data[i] == '"' || body.data[i] == '`';
        has_backslash |= body.data[i] == '\\';
    }
    return quotes > 2 || (quotes > 0 && has_backslash);
}

static void append_identifier(sc_buffer *sql, sc_text name)
{
    sc_buffer_append_byte(sql, '`');
    for (size_t i = 0; i < name.length; i++) {
        sc_buffer_append(sql, (char[]){name.data[i], '`'}, name.data[i] == '`' ? 2 : 1);
    }
    sc_buffer_append_byte(sql, '`');
}

/* Runs `verb` on the schema, or on one of its objects. False also if the connection cannot spell the name. */
static bool run_on(catalog_loader *loader, const char *verb, sc_text object, sc_buffer *shown)
{
    sc_buffer sql = {0};
    sc_buffer_printf(&sql, "%s ", verb);
    append_identifier(&sql, sc_buffer_text(&loader->schema));
    if (object.length > 0) {
        sc_buffer_append_byte(&sql, '.');
        append_identifier(&sql, object);
    }
    bool done = (loader->client.charset == SC_CHARSET_UTF8 || sc_text_is_ascii(sc_buffer_text(&sql))) &&
                loader->database->query(loader->database->link, sc_buffer_text(&sql), keep_shown_text, shown);
    sc_buffer_free(&sql);
    return done;
}

/* Leaves `shown` empty unless the statement arrives intact: SHOW cannot be cast, so it is converted. */
static void show_create(catalog_loader *loader, const sc_text *row, sc_buffer *shown)
{
    sc_text charset = sc_buffer_text(&loader->results_charset);
    if (charset.length > 0 && !sc_text_contains_folded(charset, "utf8") &&
        !sc_text_is_ascii(row[CODE_TEXT])) {
        return;
    }
    char verb[32];
    snprintf(verb, sizeof(verb), "SHOW CREATE %.*s", SC_TEXT_ARGUMENTS(row[CODE_TYPE]));
    if (loader->show_creates++ >= MOST_SHOW_CREATES || !run_on(loader, verb, row[CODE_NAME], shown) ||
        !sc_text_contains_folded(sc_buffer_text(shown), "CREATE")) {
        shown->length = 0;
    }
}

static void put_code(catalog_loader *loader, sc_record_kind kind, sc_text *row)
{
    sc_buffer shown = {0};
    if (may_be_garbled(row[CODE_TEXT])) {
        show_create(loader, row, &shown);
        if (loader->results_charset.length > 0) {
            row[CODE_CHARSET] = sc_buffer_text(&loader->results_charset);
        }
        row[CODE_TEXT] = sc_buffer_text(&shown);
    } else {
        row[CODE_CHARSET] = SC_TEXT("utf8mb4");
    }
    sc_catalog_put(loader->out, kind, row, CODE_COLUMNS);
    sc_buffer_free(&shown);
}

/* The rows are held back because no other statement can run while they arrive. */
static bool load_code(catalog_loader *loader, sc_record_kind kind, const char *query)
{
    sc_buffer_clear(&loader->held_rows);
    if (!ask(loader, query, hold_row)) {
        return false;
    }
    for (sc_reader reader = {.rest = sc_buffer_text(&loader->held_rows)}; reader.rest.length > 0;) {
        sc_text row[CODE_COLUMNS];
        for (size_t i = 0; i < CODE_COLUMNS; i++) {
            row[i] = sc_reader_field(&reader);
        }
        put_code(loader, kind, row);
    }
    return true;
}

static bool load_keys(catalog_loader *loader)
{
    if (!copy_rows(loader, SC_RECORD_KEY, KEYS)) {
        return false;
    }
    const char *rules = loader->has_distant_children ? ALL_RULES : HOME_RULES;
    if (loader->row_count > 0 && !copy_rows(loader, SC_RECORD_RULES, rules)) {
        return false;
    }
    /* MySQL allows no volatile formula, so its derived columns matter only to cascades. */
    return (!loader->has_update_cascades && !loader->client.mariadb) ||
           copy_rows(loader, SC_RECORD_DERIVED, DERIVED_COLUMNS);
}

static bool load_tables(catalog_loader *loader)
{
    if (!copy_rows(loader, SC_RECORD_TABLE, TABLES)) {
        return false;
    }
    return loader->row_count == 0 || ((!loader->has_views || copy_rows(loader, SC_RECORD_VIEW, VIEWS)) &&
                                      load_code(loader, SC_RECORD_TRIGGER, TRIGGERS) && load_keys(loader));
}

static void read_grant(void *grants, const sc_text *columns, size_t count)
{
    if (count > 0 && columns[0].data != NULL) {
        sc_grants_read(grants, columns[0]);
    }
}

/* A connection keeps the rights on its current schema that it had when it chose it, while SHOW GRANTS lists
 * today's. Choosing the schema again makes the two agree. */
static bool refresh_rights(catalog_loader *loader)
{
    return !loader->is_current_schema || run_on(loader, "USE", SC_TEXT(""), &loader->held_rows);
}

/* A server that runs with --skip-grant-tables refuses the statement; then no grant is counted on. */
static void load_grants(catalog_loader *loader)
{
    loader->database->query(loader->database->link, SC_TEXT("SHOW GRANTS"), read_grant, &loader->grants);
    sc_grants_finish(&loader->grants);
}

sc_load_status sc_record_load(const sc_database *database, sc_text schema, sc_load_occasion occasion,
                              sc_buffer *out)
{
    if (occasion != SC_LOAD_IN_AUTOCOMMIT) {
        return SC_LOAD_NOT_NOW;
    }
    catalog_loader loader = {.database = database, .out = out};
    sc_buffer_assign(&loader.schema, schema);
    bool done = ask(&loader, SETTINGS, read_settings) && loader.grants.out != NULL;
    bool has_listed_rights = done && refresh_rights(&loader);
    done = done && load_tables(&loader) && load_code(&loader, SC_RECORD_ROUTINE, ROUTINES);
    if (done) {
        if (has_listed_rights) {
            load_grants(&loader);
        }
        /* Last, so that a connection lost during a SHOW fails the load. */
        done = copy_rows(&loader, SC_RECORD_NEIGHBOUR, NEIGHBOURS);
        sc_catalog_put(out, SC_RECORD_END, NULL, 0);
    }
    sc_buffer_free(&loader.schema);
    sc_buffer_free(&loader.results_charset);
    sc_buffer_free(&loader.held_rows);
    return done ? SC_LOAD_DONE : SC_LOAD_FAILED;
}
