/* What is asked for each kind of record. Each query is given without its first word, SELECT. Most give
 * facts: a row is a fact's letter and its fields. */
#include <inttypes.h>
#include <stdio.h>

#include "lib/catalog/loader.h"

/* clang-format off */
#define FACT(letter) "_binary '" letter "'"
#define TEXT(expression) ", " SC_BYTES(expression)
#define NUMBER(expression) ", " SC_DIGITS(expression)
#define NAME(expression) TEXT("IF(^, LOWER(" expression "), " expression ")")
#define NONE ", NULL"
#define OF_TABLE(view) " FROM information_schema." view " WHERE TABLE_SCHEMA = $ AND TABLE_NAME = #"

/* With both names given, MariaDB opens just that table. It would not if these were joined. */
static const char TABLE[] =
    FACT("T") NAME("TABLE_SCHEMA") NAME("TABLE_NAME") TEXT("TABLE_TYPE") TEXT("ENGINE") TEXT("CREATE_OPTIONS")
    NONE NONE NONE NONE OF_TABLE("TABLES")
    " UNION ALL SELECT " FACT("C") TEXT("COLUMN_NAME") NUMBER("ORDINAL_POSITION") TEXT("DATA_TYPE")
    TEXT("COLLATION_NAME") NUMBER("CHARACTER_MAXIMUM_LENGTH") TEXT("LEFT(COLUMN_TYPE, 1024)") TEXT("IS_NULLABLE")
    TEXT("EXTRA")
    /* Only MariaDB allows a volatile formula. */
    TEXT("/*M! IF(EXTRA LIKE 'VIRTUAL%', CONCAT('SELECT ', GENERATION_EXPRESSION), */ NULL /*M! ) */")
    OF_TABLE("COLUMNS")
    " UNION ALL SELECT " FACT("I") TEXT("INDEX_NAME") NUMBER("NON_UNIQUE") NUMBER("SEQ_IN_INDEX") TEXT("COLUMN_NAME")
    NUMBER("SUB_PART") TEXT("INDEX_TYPE") TEXT("COLLATION") NONE NONE OF_TABLE("STATISTICS")
    " UNION ALL SELECT " FACT("F") TEXT("COLUMN_NAME") NONE NONE NONE NONE NONE NONE NONE NONE
    OF_TABLE("KEY_COLUMN_USAGE") " AND REFERENCED_TABLE_NAME IS NOT NULL"
    " UNION ALL SELECT " FACT("V") TEXT("VIEW_DEFINITION") NONE NONE NONE NONE NONE NONE NONE NONE OF_TABLE("VIEWS")
    " UNION ALL SELECT " FACT("G") TEXT("ACTION_STATEMENT") TEXT("SQL_MODE") TEXT("TRIGGER_NAME")
    TEXT("EVENT_MANIPULATION") TEXT("ACTION_TIMING") NONE NONE NONE NONE
    " FROM information_schema.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = $ AND EVENT_OBJECT_TABLE = #";

/* Its part of TABLE, after a number, so that the server looks for the table in the same way. */
static const char LISTING[] = TEXT("TABLE_TYPE") TEXT("ENGINE") OF_TABLE("TABLES");

#define ROUTINE(type) \
    SC_DIGITS("ROUTINE_DEFINITION IS NOT NULL") " FROM information_schema.ROUTINES" \
    " WHERE ROUTINE_SCHEMA = $ AND ROUTINE_NAME = # AND ROUTINE_TYPE = _ascii '" type "'"

/* These two give a part of a key with its rules. MySQL has an index for this condition. */
static const char MYSQL_CHILDREN[] =
    FACT("K") NAME("k.TABLE_SCHEMA") NAME("k.TABLE_NAME") TEXT("k.CONSTRAINT_NAME") TEXT("k.COLUMN_NAME")
    TEXT("$") TEXT("#") TEXT("k.REFERENCED_COLUMN_NAME") TEXT("r.UPDATE_RULE") TEXT("r.DELETE_RULE")
    " FROM information_schema.REFERENTIAL_CONSTRAINTS r STRAIGHT_JOIN information_schema.KEY_COLUMN_USAGE k"
    " ON k.TABLE_SCHEMA = r.CONSTRAINT_SCHEMA AND k.TABLE_NAME = r.TABLE_NAME"
    " AND k.CONSTRAINT_NAME = r.CONSTRAINT_NAME AND k.REFERENCED_COLUMN_NAME IS NOT NULL"
    " WHERE r.UNIQUE_CONSTRAINT_CATALOG = _ascii 'def' AND r.UNIQUE_CONSTRAINT_SCHEMA = $ AND r.REFERENCED_TABLE_NAME = #";

/* InnoDB's own list opens no table. It spells names as their files do: schema/table, with @@@ after one that
 * Windows has for a device, such as `aux`. It cuts them off at 193 characters, so a parent is found by its
 * beginning, and such a child is left unnamed. So is one whose key's name is cut off, and may be another's. */
#define FILE_NAME(name) "CONVERT(" SC_BYTES("CONVERT(" name " USING filename)") " USING utf8mb3)"
#define FOLDER_PART(index) "TRIM(TRAILING _utf8mb3 '@@@' FROM SUBSTRING_INDEX(f.FOR_NAME, '/', " index "))"
#define CHILD(index) \
    NAME("IF(CHAR_LENGTH(f.FOR_NAME) < 193 AND CHAR_LENGTH(f.ID) < 193, " \
         "CONVERT(CONVERT(" SC_BYTES(FOLDER_PART(index)) " USING filename) USING utf8mb4), NULL)")
#define RULE(cascades, clears) \
    TEXT("IF(f.TYPE & " cascades ", _ascii 'CASCADE', IF(f.TYPE & " clears ", _ascii 'SET NULL', _ascii 'RESTRICT'))")
static const char INNODB_CHILDREN[] =
    FACT("K") CHILD("1") CHILD("-1") TEXT("f.ID") TEXT("c.FOR_COL_NAME") TEXT("$") TEXT("#")
    TEXT("c.REF_COL_NAME") RULE("4", "8") RULE("1", "2")
    " FROM information_schema.INNODB_SYS_FOREIGN f"
    " JOIN information_schema.INNODB_SYS_FOREIGN_COLS c ON " SC_BYTES("c.ID") " = " SC_BYTES("f.ID")
    " WHERE LEFT(REPLACE(CONCAT(f.REF_NAME, _utf8mb3 '/'), _utf8mb3 '@@@/', _utf8mb3 '/'), 180)"
    " = LEFT(CONCAT(" FILE_NAME("$") ", _utf8mb3 '/', " FILE_NAME("#") ", _utf8mb3 '/'), 180)";

/* MariaDB opens every table that the account sees for each of the last two. */
#define USER_SCHEMA(column) column " NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')"
static const char SCHEMAS[] =
    FACT("S") TEXT("SCHEMA_NAME") " FROM information_schema.SCHEMATA WHERE " USER_SCHEMA("SCHEMA_NAME");
static const char ALL_KEY_PARTS[] =
    FACT("K") NAME("TABLE_SCHEMA") NAME("TABLE_NAME") TEXT("CONSTRAINT_NAME") TEXT("COLUMN_NAME")
    NAME("REFERENCED_TABLE_SCHEMA") NAME("REFERENCED_TABLE_NAME") TEXT("REFERENCED_COLUMN_NAME")
    " FROM information_schema.KEY_COLUMN_USAGE WHERE REFERENCED_TABLE_NAME IS NOT NULL AND " USER_SCHEMA("TABLE_SCHEMA");
static const char ALL_KEY_RULES[] =
    FACT("U") NAME("CONSTRAINT_SCHEMA") NAME("TABLE_NAME") TEXT("CONSTRAINT_NAME") TEXT("UPDATE_RULE")
    TEXT("DELETE_RULE") " FROM information_schema.REFERENTIAL_CONSTRAINTS WHERE " USER_SCHEMA("CONSTRAINT_SCHEMA");
/* clang-format on */

/* Columns of SHOW CREATE. */
enum {
    SHOWN_MODE = 1,
    SHOWN_TEXT,
    SHOWN_CHARSET,
};

enum {
    MOST_LISTED = 64, /* tables in one statement */
};

static void put_fact(void *out, const sc_text *columns, size_t count)
{
    if (count > 0 && columns[0].length == 1) {
        sc_fact_put(out, (sc_fact_kind)(unsigned char)columns[0].data[0], columns + 1, count - 1);
    }
}

static void put_part_and_rules(void *out, const sc_text *columns, size_t count)
{
    put_fact(out, columns, count);
    if (count > 9) {
        sc_fact_put(out, SC_FACT_KEY_RULES,
                    (sc_text[]){columns[1], columns[2], columns[3], columns[8], columns[9]}, 5);
    }
}

static void keep_grant(void *lines, const sc_text *columns, size_t count)
{
    if (count > 0 && columns[0].data != NULL) {
        sc_buffer_put_field(lines, columns[0]);
    }
}

/* They are part of the table's record, because only those that held while it was loaded tell what it lacks. A
 * server that runs with --skip-grant-tables refuses the statement; then no grant is counted on. */
static void load_rights(sc_loader *loader)
{
    sc_grants grants = {.schema = loader->key.schema,
                        .table = loader->key.name,
                        .mariadb = loader->client.mariadb,
                        .folds_names = loader->folds_names,
                        .partial_revokes = loader->partial_revokes};
    sc_load_batch *batch = loader->batch;
    if (!batch->has_grants) {
        batch->grants.length = 0;
        sc_loader_show(loader, SC_TEXT("SHOW GRANTS"), keep_grant, &batch->grants);
        batch->has_grants = loader->status == SC_LOAD_DONE;
    }
    for (sc_reader lines = {.rest = sc_buffer_text(&batch->grants)}; lines.rest.length > 0;) {
        sc_grants_read(&grants, sc_reader_field(&lines));
    }
    char rights[16];
    char hash[17];
    snprintf(rights, sizeof(rights), "%u", sc_grants_finish(&grants));
    snprintf(hash, sizeof(hash), "%016" PRIx64, grants.hash);
    sc_fact_put(loader->out, SC_FACT_RIGHTS, (sc_text[]){sc_text_of(rights), sc_text_of(hash)}, 2);
}

static void note_listed(void *is_listed, const sc_text *columns, size_t count)
{
    uint64_t index = 0;
    bool is_clear = count > 0 && sc_text_to_number(columns[0], &index) && index < MOST_LISTED;
    for (size_t i = 0; i < MOST_LISTED; i++) {
        ((bool *)is_listed)[i] |= !is_clear || i == index;
    }
}

/* Takes the next few from `keys`, and tells the batch which of them are missing. */
static void list_some_tables(sc_loader *loader, sc_reader *keys)
{
    sc_text asked[MOST_LISTED];
    bool is_listed[MOST_LISTED] = {0};
    size_t count = 0;
    sc_buffer sql = {0};
    while (keys->rest.length > 0 && count < MOST_LISTED) {
        sc_record_key key;
        asked[count] = sc_reader_field(keys);
        if (sc_record_key_read(asked[count], &key) && key.kind == SC_RECORD_TABLE) {
            sc_buffer_printf(&sql, "%s_binary '%zu'", count > 0 ? " UNION ALL SELECT " : "", count);
            sc_loader_expand(loader, LISTING, &key, &sql);
            count++;
        }
    }
    if (count > 1) {
        sc_loader_select_expanded(loader, sc_buffer_text(&sql), note_listed, is_listed);
        for (size_t i = 0; i < count && loader->status == SC_LOAD_DONE; i++) {
            if (!is_listed[i]) {
                sc_map_put(&loader->batch->missing, asked[i], loader->batch);
            }
        }
    }
    sc_buffer_free(&sql);
}

/* Where one table is missing, more are likely to be. A lock on one of those is no trouble for this record. */
static void load_table(sc_loader *loader)
{
    load_rights(loader);
    if (loader->is_missing) {
        return;
    }
    size_t before = loader->out->length;
    sc_loader_select(loader, TABLE, put_fact, loader->out);
    if (loader->status != SC_LOAD_DONE || loader->out->length > before || loader->batch->has_listed) {
        return;
    }
    loader->batch->has_listed = true;
    sc_reader keys = {.rest = loader->batch->later_keys};
    while (keys.rest.length > 0 && loader->status == SC_LOAD_DONE) {
        list_some_tables(loader, &keys);
    }
    loader->status = loader->status == SC_LOAD_NOT_NOW ? SC_LOAD_DONE : loader->status;
}

/* SHOW cannot be cast, so its text is converted, and a character that the results' set lacks becomes `?`. */
static void put_shown_program(void *context, const sc_text *columns, size_t count)
{
    sc_loader *loader = context;
    if (count <= SHOWN_CHARSET || !sc_text_contains_folded(columns[SHOWN_TEXT], "CREATE")) {
        return;
    }
    sc_text converted = sc_buffer_text(&loader->results_charset);
    if (converted.length == 0 || sc_text_contains_folded(converted, "utf8") ||
        !sc_text_contains_folded(columns[SHOWN_TEXT], "?")) {
        sc_text charset = converted.length > 0 ? converted : columns[SHOWN_CHARSET];
        sc_fact_put(loader->out, SC_FACT_PROGRAM,
                    (sc_text[]){columns[SHOWN_TEXT], columns[SHOWN_MODE], charset}, 3);
    }
}

/* Only this gives the parameters, and the body exactly as it was written. */
static void show_program(sc_loader *loader, const char *type)
{
    sc_buffer sql = {0};
    sc_buffer_printf(&sql, "SHOW CREATE %s ", type);
    sc_append_quoted_name(&sql, loader->key.schema, loader->key.name);
    if (loader->client.charset == SC_CHARSET_UTF8 || sc_text_is_ascii(sc_buffer_text(&sql))) {
        sc_loader_show(loader, sc_buffer_text(&sql), put_shown_program, loader);
    }
    sc_buffer_free(&sql);
}

typedef struct {
    bool exists;
    bool is_visible;
} routine_listing;

static void read_listing(void *listing, const sc_text *columns, size_t count)
{
    *(routine_listing *)listing =
        (routine_listing){.exists = true, .is_visible = count > 0 && sc_text_equal(columns[0], SC_TEXT("1"))};
}

static void load_routine(sc_loader *loader, const char *query, const char *type)
{
    routine_listing listing = {0};
    sc_loader_select(loader, query, read_listing, &listing);
    size_t before = loader->out->length;
    if (listing.is_visible) {
        show_program(loader, type);
    }
    if (listing.exists && loader->out->length == before) {
        sc_fact_put(loader->out, SC_FACT_PROGRAM, NULL, 0);
    }
}

static void load_all_keys(sc_loader *loader)
{
    sc_loader_select(loader, SCHEMAS, put_fact, loader->out);
    size_t before = loader->out->length;
    sc_loader_select(loader, ALL_KEY_PARTS, put_fact, loader->out);
    if (loader->out->length > before) {
        sc_loader_select(loader, ALL_KEY_RULES, put_fact, loader->out);
    }
}

bool sc_loader_add_shown_facts(sc_loader *loader)
{
    static const char *const types[SC_RECORD_KINDS] = {
        [SC_RECORD_FUNCTION] = "FUNCTION", [SC_RECORD_PROCEDURE] = "PROCEDURE"};
    size_t before = loader->out->length;
    if (types[loader->key.kind] != NULL) {
        show_program(loader, types[loader->key.kind]);
    }
    return loader->out->length > before;
}

void sc_loader_add_facts(sc_loader *loader)
{
    switch (loader->key.kind) {
    case SC_RECORD_TABLE:
        load_table(loader);
        break;
    case SC_RECORD_FUNCTION:
        load_routine(loader, ROUTINE("FUNCTION"), "FUNCTION");
        break;
    case SC_RECORD_PROCEDURE:
        load_routine(loader, ROUTINE("PROCEDURE"), "PROCEDURE");
        break;
    case SC_RECORD_TRIGGER:
        show_program(loader, "TRIGGER");
        break;
    case SC_RECORD_CHILDREN:
        sc_loader_select(loader, loader->client.mariadb ? INNODB_CHILDREN : MYSQL_CHILDREN,
                         put_part_and_rules, loader->out);
        break;
    default:
        load_all_keys(loader);
    }
}
