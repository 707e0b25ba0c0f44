/* Decodes records, each after its length, and resolves against them statements on the names that the seeds
 * use. */
#include <assert.h>

#include "lib/base/memory.h"
#include "lib/catalog/record_data.h"
#include "lib/catalog/resolve.h"

static const char *const STATEMENTS[] = {
    "SELECT f() FROM v JOIN p", "UPDATE v SET id = 1", "REPLACE INTO p VALUES (1)",
    "UPDATE p SET q = 1",       "CALL pr()",
};

typedef struct {
    sc_record *records[16];
    size_t count;
} shelf;

/* Failing the right one it gives any, as a damaged cache might. */
static const sc_record *find(void *context, sc_text bytes)
{
    const shelf *all = context;
    sc_record_key key;
    sc_record_key_read(bytes, &key);
    for (size_t i = 0; i < all->count; i++) {
        if (all->records[i]->key.kind == key.kind && sc_text_equal(all->records[i]->key.name, key.name)) {
            return all->records[i];
        }
    }
    return all->count > 0 ? all->records[0] : NULL;
}

static void check_table(const sc_table *table)
{
    for (size_t i = 0; table != NULL && i < table->column_count; i++) {
        assert(table->columns[i].name.data != NULL);
    }
    for (size_t i = 0; table != NULL && i < table->unique_key_count; i++) {
        const sc_unique_key *key = &table->unique_keys[i];
        assert(key->column_count > 0 || key->is_partial);
        for (size_t j = 0; j < key->column_count; j++) {
            assert(key->columns[j] < table->column_count);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    shelf all = {0};
    for (sc_reader reader = {.rest = {(const char *)data, size}};
         !reader.failed && all.count < SC_COUNT(all.records);) {
        all.records[all.count] = sc_record_decode(sc_reader_field(&reader));
        all.count += all.records[all.count] != NULL;
    }
    sc_dialect dialect = {0};
    sc_resolver resolver = {.records = {find, &all}, .schema = SC_TEXT("s"), .dialect = &dialect};
    sc_statement statement = {0};
    for (size_t i = 0; i < SC_COUNT(STATEMENTS); i++) {
        sc_footprint footprint = {0};
        sc_statement_classify(&statement, &dialect, sc_text_of(STATEMENTS[i]));
        sc_resolve(&resolver, &statement, &footprint);
        assert(footprint.uncacheable == (footprint.reason.message[0] != '\0'));
        assert(footprint.instant_writes.length <= footprint.writes.length);
        sc_footprint_free(&footprint);
    }
    check_table(sc_table_find(&resolver.records, SC_TEXT("s"), SC_TEXT("p")));
    sc_statement_free(&statement);
    for (size_t i = 0; i < all.count; i++) {
        sc_record_destroy(all.records[i]);
    }
    return 0;
}
