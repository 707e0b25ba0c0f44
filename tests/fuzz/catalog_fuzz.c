/* Decodes a catalog, and resolves against it statements on the names that the seeds use. */
#include <assert.h>

#include "lib/base/memory.h"
#include "lib/catalog/resolve.h"

static const char *const STATEMENTS[] = {
    "SELECT f() FROM v JOIN p", "UPDATE v SET id = 1", "REPLACE INTO p VALUES (1)",
    "UPDATE p SET q = 1",       "CALL pr()",
};

static const sc_record *same_catalog(void *catalog, sc_text schema)
{
    (void)schema;
    return catalog;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sc_record *catalog = sc_record_decode((sc_text){(const char *)data, size});
    sc_dialect dialect = {0};
    sc_resolver resolver = {.records = {same_catalog, catalog}, .schema = SC_TEXT("s"), .dialect = &dialect};
    sc_statement statement = {0};
    for (size_t i = 0; catalog != NULL && i < SC_COUNT(STATEMENTS); i++) {
        sc_footprint footprint = {0};
        sc_statement_classify(&statement, &dialect, sc_text_of(STATEMENTS[i]));
        sc_resolve(&resolver, &statement, &footprint);
        assert(footprint.uncacheable == (footprint.reason.message[0] != '\0'));
        assert(footprint.instant_writes.length <= footprint.writes.length);
        sc_footprint_free(&footprint);
    }
    sc_statement_free(&statement);
    sc_record_destroy(catalog);
    return 0;
}
