/* Catalogs written as text, and statements resolved against them. */
#ifndef TESTS_CATALOG_FIXTURE_H
#define TESTS_CATALOG_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/catalog/resolve.h"

/* `fields` are separated by "|". */
void put_record(sc_buffer *out, sc_record_kind kind, const char *fields);

/* Records are added to the schema that was begun last. It starts with all grants unless it is `restricted`.
 */
void begin_schema(const char *settings, bool restricted);
void add(sc_record_kind kind, const char *fields);
void add_tables(const char *names);

extern sc_resolver resolver; /* its current schema is "shop" */
extern unsigned catalog_requests;

/* Valid until the next call. */
const sc_footprint *resolve(const char *sql);

/* Sorted, with spaces between. */
const char *list(const sc_tables *tables);

int reset_fixture(void **state);

#endif
