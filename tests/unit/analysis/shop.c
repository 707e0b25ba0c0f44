#include "tests/unit/analysis/shop.h"

#include "lib/base/memory.h"
#include "lib/catalog/projection.h"

/* clang-format off */
#define TEXT(literal) {literal, sizeof(literal) - 1}
#define COLUMN(column, type, ...) {.name = TEXT(column), .data_type = TEXT(type), __VA_ARGS__}
#define STRING(column, ...) \
    COLUMN(column, "varchar", .collation = TEXT("utf8mb4_general_ci"), .length = 20, __VA_ARGS__)
#define TABLE(table, ...) \
    {TEXT("shop"), TEXT(#table), .columns = table##_columns, .column_count = SC_COUNT(table##_columns), \
     .unique_keys = table##_keys, .unique_key_count = SC_COUNT(table##_keys), __VA_ARGS__}
/* clang-format on */
#define ALL_EVENTS (SC_NAME_INSERT | SC_NAME_UPDATE | SC_NAME_DELETE)

const sc_dialect shop_mysql = {.version = 80402};
const sc_dialect shop_mariadb = {.version = 101106, .mariadb = true};
const char shop_tables[] = "shop.shelf\0shop.part\0shop.page\0shop.tag\0shop.audit";
const size_t shop_tables_size = sizeof(shop_tables);

static const uint16_t indexes[] = {0, 1, 2, 3};

static const sc_column shelf_columns[] = {COLUMN("id", "int"), STRING("label")};
static const sc_unique_key shelf_keys[] = {{indexes, 1, .is_primary = true}};

static const sc_column part_columns[] = {
    COLUMN("id", "int", .auto_increments = true),
    STRING("sku", .is_nullable = true),
    COLUMN("shelf_id", "int", .is_nullable = true),
    COLUMN("qty", "int"),
    COLUMN("size", "enum", .collation = TEXT("utf8mb4_general_ci")),
    COLUMN("worth", "int", .is_generated = true),
    COLUMN("touched", "timestamp", .changes_on_update = true),
};
static const sc_unique_key part_keys[] = {{indexes, 1, .is_primary = true},
                                          {indexes + 1, 1, .is_primary = false}};

static const sc_column page_columns[] = {
    COLUMN("id", "bigint", .is_unsigned = true),
    COLUMN("hidden", "int", .is_invisible = true),
    COLUMN("space", "tinyint"),
    COLUMN("title", "varbinary", .length = 8),
    COLUMN("word", "varchar", .collation = TEXT("utf8mb4_roman_ci"), .length = 20),
};
static const sc_unique_key page_keys[] = {{indexes, 1, .is_primary = true},
                                          {indexes + 2, 2, .is_primary = false}};

static const sc_column tag_columns[] = {STRING("name"), COLUMN("qty", "int")};
static const sc_unique_key tag_keys[] = {{indexes, 1, .is_partial = true}};

static const sc_column audit_columns[] = {COLUMN("id", "int", .is_rewritten = true),
                                          COLUMN("qty", "int", .is_rewritten = true)};
static const sc_unique_key audit_keys[] = {{indexes, 1, .is_primary = true}};

static const sc_table tables[] = {
    TABLE(shelf),
    TABLE(part),
    TABLE(page),
    TABLE(tag),
    TABLE(audit, .trigger_events = ALL_EVENTS, .rewriting_events = ALL_EVENTS),
};

static const sc_table *find_table(const sc_records *records, sc_text schema, sc_text name)
{
    (void)records;
    for (size_t i = 0; i < SC_COUNT(tables); i++) {
        if (sc_text_equal(tables[i].schema, schema) && sc_text_equal(tables[i].name, name)) {
            return &tables[i];
        }
    }
    return NULL;
}

static const sc_projection *find_projection(const sc_records *records, sc_text schema, sc_text name)
{
    (void)records;
    (void)schema;
    (void)name;
    return NULL;
}

/* The analysis is compiled here with these tables in place of the catalog's. */
#define sc_table_find find_table
#define sc_projection_find find_projection
#include "lib/analysis/mentions.c"

sc_narrowing *shop_narrow(sc_narrow_input input, const char *indirect_table)
{
    sc_tables indirect = {(char *)indirect_table, indirect_table != NULL ? strlen(indirect_table) + 1 : 0, 0};
    sc_footprint footprint = {.indirect_reads = indirect, .indirect_writes = indirect};
    input.schema = SC_TEXT("shop");
    input.footprint = &footprint;
    return sc_narrow(&input);
}
