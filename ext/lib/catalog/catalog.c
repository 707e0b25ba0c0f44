#include "lib/catalog/catalog_data.h"

#include "lib/base/memory.h"
#include "lib/base/reader.h"

enum {
    LONGEST_NAME = 64 * 4,
    FIRST_MYSQL_WITH_CASCADE_TRIGGERS = 90600,
};

typedef struct {
    char bytes[LONGEST_NAME];
} folded_name;

/* No table has a longer name, so cutting one short can at worst find a table too many. */
static sc_text fold(folded_name *storage, sc_text name)
{
    size_t length = name.length < LONGEST_NAME ? name.length : LONGEST_NAME;
    for (size_t i = 0; i < length; i++) {
        storage->bytes[i] = sc_fold(name.data[i]);
    }
    return (sc_text){storage->bytes, length};
}

static void *find(const sc_map *map, sc_text name)
{
    folded_name storage;
    return sc_map_get(map, fold(&storage, name));
}

static void put(sc_map *map, sc_text name, void *value)
{
    folded_name storage;
    sc_map_put(map, fold(&storage, name), value);
}

const sc_catalog_table *sc_catalog_find_table(const sc_record *catalog, sc_text name)
{
    return find(&catalog->tables, name);
}

sc_code *sc_catalog_find_routine(const sc_record *catalog, const sc_name *name)
{
    return find(name->flags & SC_NAME_PROCEDURE ? &catalog->procedures : &catalog->functions, name->name);
}

bool sc_catalog_has_neighbour(const sc_record *catalog, sc_text schema)
{
    return find(&catalog->neighbours, schema) != NULL;
}

const sc_statement *sc_code_statement(sc_code *code)
{
    if (!code->classified) {
        sc_statement_classify_body(&code->statement, &code->dialect, code->text);
        code->classified = true;
    }
    return &code->statement;
}

static bool is_one_of(sc_text word, const char *list)
{
    for (sc_text rest = sc_text_of(list), item; sc_text_next_item(&rest, ',', &item);) {
        if (sc_text_equal_folded(word, item)) {
            return true;
        }
    }
    return false;
}

static void add_column(sc_columns *columns, sc_text name)
{
    columns->names = sc_grow(columns->names, &columns->capacity, columns->count + 1, sizeof(sc_name));
    columns->names[columns->count++] = (sc_name){.name = name, .flags = SC_NAME_COLUMN};
}

static sc_code *add_code(const sc_record *catalog, sc_code **list, const sc_text code[3])
{
    sc_code *added = sc_allocate(sizeof(*added));
    added->text = code[0];
    added->dialect = sc_dialect_of(catalog->version, code[1], code[2]);
    added->next = *list;
    *list = added;
    return added;
}

/* The server prints views and formulas from their parse trees, whatever mode they were written in. */
static void add_printed_code(const sc_record *catalog, sc_code **list, sc_text text)
{
    add_code(catalog, list, (sc_text[]){text, SC_TEXT(""), SC_TEXT("utf8mb4")})->dialect.printed = true;
}

static void read_schema(sc_record *catalog, const sc_text *fields)
{
    catalog->schema = fields[0];
    catalog->version = fields[1];
    catalog->folds_names = !sc_text_equal(fields[2], SC_TEXT("0"));
    sc_dialect server = sc_dialect_of(catalog->version, SC_TEXT(""), SC_TEXT("utf8mb4"));
    catalog->cascades_fire_triggers = !server.mariadb && server.version >= FIRST_MYSQL_WITH_CASCADE_TRIGGERS;
}

static void read_neighbour(sc_record *catalog, const sc_text *fields)
{
    put(&catalog->neighbours, fields[0], catalog);
}

static void read_engine(sc_catalog_table *table, sc_text engine)
{
    table->stores_rows = true;
    if (is_one_of(engine, "InnoDB,RocksDB,TokuDB,ndbcluster")) {
        return;
    }
    table->is_instant = true;
    if (!is_one_of(engine, "MyISAM,Aria,MEMORY,CSV,ARCHIVE,BLACKHOLE,S3")) {
        table->foreign_engine = engine.length > 0 ? engine : SC_TEXT("unknown");
    }
}

static void read_table(sc_record *catalog, const sc_text *fields)
{
    /* MariaDB lists those of the connection that happened to load the catalog. */
    if (sc_text_contains_folded(fields[1], "TEMPORARY")) {
        return;
    }
    sc_catalog_table *table = find(&catalog->tables, fields[0]);
    if (table != NULL) {
        table->has_twin = true;
    } else {
        table = sc_allocate(sizeof(*table));
        table->name = fields[0];
        put(&catalog->tables, fields[0], table);
    }
    catalog->has_wide_names |= !sc_text_is_ascii(fields[0]);
    table->is_versioned |= sc_text_equal(fields[1], SC_TEXT("SYSTEM VERSIONED"));
    table->is_sequence |= sc_text_equal(fields[1], SC_TEXT("SEQUENCE"));
    if (!sc_text_equal(fields[1], SC_TEXT("VIEW"))) {
        read_engine(table, fields[2]);
    }
}

static void read_view(sc_record *catalog, const sc_text *fields)
{
    sc_catalog_table *table = find(&catalog->tables, fields[0]);
    if (table != NULL) {
        add_printed_code(catalog, &table->views, fields[1]);
    }
}

static void read_trigger(sc_record *catalog, const sc_text *fields)
{
    sc_catalog_table *table = find(&catalog->tables, fields[3]);
    if (table == NULL) {
        return;
    }
    unsigned events = (sc_text_contains_folded(fields[4], "INSERT") ? SC_NAME_INSERT : 0) |
                      (sc_text_contains_folded(fields[4], "UPDATE") ? SC_NAME_UPDATE : 0) |
                      (sc_text_contains_folded(fields[4], "DELETE") ? SC_NAME_DELETE : 0);
    add_code(catalog, &table->triggers, fields)->events = events;
    table->rewrites_updates |= (events & SC_NAME_UPDATE) && !sc_text_equal(fields[5], SC_TEXT("AFTER"));
}

static void read_routine(sc_record *catalog, const sc_text *fields)
{
    sc_map *routines =
        sc_text_equal(fields[4], SC_TEXT("PROCEDURE")) ? &catalog->procedures : &catalog->functions;
    sc_code *list = find(routines, fields[3]);
    add_code(catalog, &list, fields);
    put(routines, fields[3], list);
}

/* The record's first three fields as they are stored, lengths between them. */
static sc_text key_identity(const sc_text *fields)
{
    return (sc_text){fields[0].data, (size_t)(fields[2].data + fields[2].length - fields[0].data)};
}

static void read_key(sc_record *catalog, const sc_text *fields)
{
    sc_catalog_table *parent = find(&catalog->tables, fields[4]);
    if (parent == NULL) {
        return;
    }
    sc_foreign_key *key = sc_map_get(&catalog->keys, key_identity(fields));
    if (key == NULL) {
        key = sc_allocate(sizeof(*key));
        /* MariaDB shows an account that may only read a table its keys, but not their rules. */
        *key = (sc_foreign_key){.next = parent->keys,
                                .child_schema = fields[0],
                                .child_table = fields[1],
                                .on_update = SC_NAME_UPDATE,
                                .on_delete = SC_NAME_UPDATE | SC_NAME_DELETE};
        parent->keys = key;
        sc_map_put(&catalog->keys, key_identity(fields), key);
    }
    add_column(&key->child_columns, fields[3]);
    add_column(&key->parent_columns, fields[5]);
}

static unsigned effect_of(sc_text rule, unsigned event)
{
    if (is_one_of(rule, "RESTRICT,NO ACTION")) {
        return 0;
    }
    return sc_text_equal(rule, SC_TEXT("CASCADE")) ? event : SC_NAME_UPDATE;
}

static void read_rules(sc_record *catalog, const sc_text *fields)
{
    sc_foreign_key *key = sc_map_get(&catalog->keys, key_identity(fields));
    if (key != NULL) {
        key->on_update = effect_of(fields[3], SC_NAME_UPDATE);
        key->on_delete = effect_of(fields[4], SC_NAME_DELETE);
    }
}

static void read_derived(sc_record *catalog, const sc_text *fields)
{
    sc_catalog_table *table = find(&catalog->tables, fields[0]);
    if (table == NULL) {
        return;
    }
    add_column(&table->derived_columns, fields[1]);
    if (fields[2].length > 0) {
        add_printed_code(catalog, &table->formulas, fields[2]);
    }
}

static void read_grant(sc_record *catalog, const sc_text *fields)
{
    bool is_trigger = sc_text_equal(fields[0], SC_TEXT("TRIGGER"));
    if (fields[1].length == 0) {
        catalog->shows_triggers |= is_trigger;
        catalog->shows_all_tables |= !is_trigger;
        return;
    }
    sc_catalog_table *table = find(&catalog->tables, fields[1]);
    if (is_trigger && table != NULL && !table->has_twin) {
        table->shows_triggers |= catalog->folds_names || sc_text_equal(table->name, fields[1]);
    }
}

static const struct {
    size_t field_count;
    void (*read)(sc_record *catalog, const sc_text *fields);
} RECORDS[SC_RECORD_KINDS] = {
    [SC_RECORD_SCHEMA] = {3, read_schema},   [SC_RECORD_NEIGHBOUR] = {1, read_neighbour},
    [SC_RECORD_TABLE] = {3, read_table},     [SC_RECORD_VIEW] = {2, read_view},
    [SC_RECORD_TRIGGER] = {6, read_trigger}, [SC_RECORD_ROUTINE] = {5, read_routine},
    [SC_RECORD_KEY] = {6, read_key},         [SC_RECORD_RULES] = {5, read_rules},
    [SC_RECORD_DERIVED] = {3, read_derived}, [SC_RECORD_GRANT] = {2, read_grant},
};

void sc_catalog_put(sc_buffer *out, sc_record_kind kind, const sc_text *fields, size_t count)
{
    sc_buffer_put_number(out, kind);
    for (size_t i = 0; i < RECORDS[kind].field_count; i++) {
        sc_buffer_put_field(out, i < count && fields[i].data != NULL ? fields[i] : SC_TEXT(""));
    }
}

static bool read_records(sc_record *catalog, sc_reader *reader)
{
    for (uint64_t kind; (kind = sc_reader_number(reader)) != SC_RECORD_END;) {
        if (kind >= SC_RECORD_KINDS) {
            return false;
        }
        sc_text fields[SC_MOST_RECORD_FIELDS];
        for (size_t i = 0; i < RECORDS[kind].field_count; i++) {
            fields[i] = sc_reader_field(reader);
        }
        if (reader->failed) {
            return false;
        }
        RECORDS[kind].read(catalog, fields);
    }
    return !reader->failed && reader->rest.length == 0;
}

sc_record *sc_record_decode(sc_text bytes)
{
    sc_record *catalog = sc_allocate(sizeof(*catalog));
    catalog->bytes = sc_text_copy(bytes);
    sc_reader reader = {.rest = {catalog->bytes, bytes.length}};
    if (!read_records(catalog, &reader) || catalog->version.length == 0) {
        sc_record_destroy(catalog);
        return NULL;
    }
    return catalog;
}

static void free_code(void *list)
{
    for (sc_code *code = list, *next; code != NULL; code = next) {
        next = code->next;
        sc_statement_free(&code->statement);
        free(code);
    }
}

static void free_table(void *value)
{
    sc_catalog_table *table = value;
    free_code(table->views);
    free_code(table->formulas);
    free_code(table->triggers);
    free(table->derived_columns.names);
    free(table);
}

static void free_key(void *value)
{
    sc_foreign_key *key = value;
    free(key->child_columns.names);
    free(key->parent_columns.names);
    free(key);
}

void sc_record_destroy(sc_record *catalog)
{
    if (catalog == NULL) {
        return;
    }
    sc_map_free(&catalog->neighbours, NULL);
    sc_map_free(&catalog->tables, free_table);
    sc_map_free(&catalog->functions, free_code);
    sc_map_free(&catalog->procedures, free_code);
    sc_map_free(&catalog->keys, free_key);
    free(catalog->bytes);
    free(catalog);
}
