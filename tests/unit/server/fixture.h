/* A store to test, with values that can be checked against their key and version. */
#ifndef SELECTCACHED_TEST_FIXTURE_H
#define SELECTCACHED_TEST_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "server/store/inspect.h"

#define FIXTURE_UNIX_TIME 1800000000
#define FIXTURE_THREADS_MAX 32

struct store_config fixture_config(size_t pages);
/* Returns the first client of a new store. */
struct store_client *fixture_open(struct store_config config);
/* The same, after each of `count` threads has run the job with a client of its own. */
struct store_client *fixture_run_threads(unsigned count, size_t pages, void *(*job)(void *client));
/* Checks that every chunk is accounted for, and destroys the store. */
void fixture_close(struct store_client *client);
void fixture_set_time(struct store_client *client, uint64_t elapsed_ms);

/* Valid until this thread's next call. */
struct store_key fixture_key(unsigned number);
enum store_status fixture_set(struct store_client *client, unsigned number, size_t length, int64_t exptime);
/* Whether it is a hit. Aborts if the value is not one that fixture_set() wrote for this key. */
bool fixture_get(struct store_client *client, unsigned number);
/* The two halves of fixture_get(), to keep a loan in between. */
bool fixture_borrow(struct store_client *client, unsigned number, struct store_view *view);
void fixture_return(struct store_client *client, unsigned number, const struct store_view *view);
/* As an application would: sets it after a miss. Returns whether it was a hit. */
bool fixture_read_through(struct store_client *client, unsigned number, size_t length);

uint64_t fixture_counter(struct store_client *client, enum counter counter);

#endif
