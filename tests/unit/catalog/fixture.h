/* Records written as text, and statements resolved against them. */
#ifndef TESTS_CATALOG_FIXTURE_H
#define TESTS_CATALOG_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/catalog/record_data.h"
#include "lib/catalog/resolve.h"

/* Set these before the first record is asked for. The account starts with all rights on MariaDB. */
extern const char *server_version;
extern unsigned account_rights;

extern sc_resolver resolver; /* its current schema is "shop" */

/* Adds a fact, whose fields are separated by "|", to a record. A `name` is "schema.name", or is in shop. A
 * record that has no facts says that the thing is missing, and none is at hand for a name that starts with
 * "unloaded". */
void add(sc_record_kind kind, const char *name, sc_fact_kind fact, const char *fields, ...)
    __attribute__((format(printf, 4, 5)));

/* InnoDB tables (id INT PRIMARY KEY, name TEXT), with spaces between. */
void add_tables(const char *names);
void add_view(const char *name, const char *text);
void add_trigger(const char *table, const char *name, const char *timing, const char *event,
                 const char *body);
void add_function(const char *name, const char *body);
void add_procedure(const char *name, const char *body);

/* A key from `child`.`column` to `parent`.id. `rules` are "ON UPDATE|ON DELETE". */
void add_key(const char *child, const char *column, const char *parent, const char *rules);

/* Valid until the next call, as are the two after it. */
const sc_footprint *resolve(const char *sql);
extern sc_buffer asked;     /* the records that it asked for, each once, as " table:item children:item" */
extern sc_tables consulted; /* their subjects */

/* Sorted, with spaces between. */
const char *list(const sc_tables *tables);

void assert_reads(const char *sql, const char *tables);
void assert_writes(const char *sql, const char *tables);
void assert_objection(const char *sql, bool writes_unknown, const char *reason);

int reset_fixture(void **state);

#define TEST(name) cmocka_unit_test_setup(name, reset_fixture)

#endif
