#include "tests/unit/catalog/fixture.h"

#include <stdlib.h>

static struct {
    sc_text name;
    sc_buffer bytes;
    sc_record *catalog;
} schemas[4];
static size_t schema_count;
static sc_statement statement;
static sc_footprint footprint;
static const sc_dialect UTF8;

sc_resolver resolver;
unsigned catalog_requests;

void put_record(sc_buffer *out, sc_record_kind kind, const char *fields)
{
    sc_text texts[SC_MOST_RECORD_FIELDS];
    size_t count = 0;
    for (const char *next = fields; next != NULL; count++) {
        const char *bar = strchr(next, '|');
        texts[count] = (sc_text){next, bar != NULL ? (size_t)(bar - next) : strlen(next)};
        next = bar != NULL ? bar + 1 : NULL;
    }
    sc_catalog_put(out, kind, texts, count);
}

void add(sc_record_kind kind, const char *fields)
{
    put_record(&schemas[schema_count - 1].bytes, kind, fields);
}

void begin_schema(const char *settings, bool restricted)
{
    schemas[schema_count++].name = (sc_text){settings, strcspn(settings, "|")};
    add(SC_RECORD_SCHEMA, settings);
    if (!restricted) {
        add(SC_RECORD_GRANT, "SELECT");
        add(SC_RECORD_GRANT, "TRIGGER");
    }
}

void add_tables(const char *names)
{
    for (sc_text rest = sc_text_of(names), name; sc_text_next_item(&rest, ' ', &name);) {
        sc_catalog_put(&schemas[schema_count - 1].bytes, SC_RECORD_TABLE,
                       (sc_text[]){name, SC_TEXT("BASE TABLE"), SC_TEXT("InnoDB")}, 3);
    }
}

static const sc_record *find_catalog(void *context, sc_text schema)
{
    (void)context;
    catalog_requests++;
    for (size_t i = 0; i < schema_count; i++) {
        if (!sc_text_equal(schemas[i].name, schema)) {
            continue;
        }
        if (schemas[i].catalog == NULL) {
            sc_catalog_put(&schemas[i].bytes, SC_RECORD_END, NULL, 0);
            schemas[i].catalog = sc_record_decode(sc_buffer_text(&schemas[i].bytes));
            assert_non_null(schemas[i].catalog);
        }
        return schemas[i].catalog;
    }
    return NULL;
}

const sc_footprint *resolve(const char *sql)
{
    sc_footprint_clear(&footprint);
    sc_statement_classify(&statement, resolver.dialect, sc_text_of(sql));
    sc_resolve(&resolver, &statement, &footprint);
    return &footprint;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

const char *list(const sc_tables *tables)
{
    static char text[1024];
    const char *names[32];
    size_t count = 0;
    for (sc_text rest = sc_buffer_text(tables), name; count < 32 && sc_tables_next(&rest, &name);) {
        names[count++] = name.data;
    }
    qsort(names, count, sizeof(names[0]), compare_names);
    text[0] = '\0';
    for (size_t i = 0, length = 0; i < count; i++) {
        length += (size_t)snprintf(text + length, sizeof(text) - length, "%s%s", i > 0 ? " " : "", names[i]);
    }
    return text;
}

int reset_fixture(void **state)
{
    (void)state;
    for (size_t i = 0; i < schema_count; i++) {
        sc_buffer_free(&schemas[i].bytes);
        sc_record_destroy(schemas[i].catalog);
        schemas[i].catalog = NULL;
    }
    schema_count = 0;
    catalog_requests = 0;
    resolver = (sc_resolver){.records = {find_catalog}, .schema = SC_TEXT("shop"), .dialect = &UTF8};
    return 0;
}
