/* For plain tests: three workers in a world without jitter. A test fails if any of its reads breaks the
 * promise. */
#ifndef TESTS_SIMULATION_FIXTURE_H
#define TESTS_SIMULATION_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "worker.h"

extern worker reader, writer, other; /* only the writer is on the first host */

int set_up_scene(void **state);
int set_up_stock_scene(void **state); /* all three servers are stock memcached */
int set_up_host_scene(void **state);  /* each host has a tier */
int tear_down_scene(void **state);
#define TEST(name) static void name(void **state __attribute__((unused)))
#define SCENE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up_scene, tear_down_scene)
#define HOST_TEST(name) cmocka_unit_test_setup_teardown(name, set_up_host_scene, tear_down_scene)
#define STOCK_TEST(name) cmocka_unit_test_setup_teardown(name, set_up_stock_scene, tear_down_scene)

#define ROW(number) ((statement){.verb = READ_ROW, .id = (number)})
#define ROW_OF_B(number) ((statement){.verb = READ_ROW, .table = 1, .id = (number)})
#define SET_ROW(number, value) ((statement){.verb = SET_QTY, .id = (number), .qty = (value)})
#define JUST(word) ((statement){.verb = (word)})

/* Each changes one of the worker's settings. */
void invalidate_tables(worker *self);
void cache_transactions(worker *self);
void use_servers(worker *self, const char *servers, const char *clock_servers);

/* Whether the read stays away from the database: in the present page, and in a new one. */
bool hits(worker *self, statement read);
bool hits_anew(worker *self, statement read);

/* Leaves the read in the worker's own memory. */
void warm(worker *self, statement read);

/* Starts the statement in a new page, and returns at once. */
void begin_running(worker *self, statement asked);

/* The writer's. Returns while it is on its way to the database. It commits after 100 ms, and hears of that a
 * second later. */
void begin_slow_write(statement write);

/* The other's, of row 0. Returns once it has its stamp but not its rows, and the reader has a later reading.
 */
void begin_slow_read_before_reading(void);

void expect_anew(worker *self, statement read, const char *rows);

uint64_t waits_of(const worker *self);

/* As the other workers of a busy host would. */
void overwrite_feed(const worker *self, sc_board_topic topic);

void take_reading(worker *self);

/* On a page of its own, so that its tick has arrived. */
void write_and_tick(statement write);

#endif
