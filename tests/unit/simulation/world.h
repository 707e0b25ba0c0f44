/* Simulated time and chance, and actors that take turns in one thread. An actor runs until it waits; then the
 * earliest event happens. All that varies comes from the seed, so a seed replays exactly. The caller of
 * world_begin() is an actor too. */
#ifndef TESTS_SIMULATION_WORLD_H
#define TESTS_SIMULATION_WORLD_H

#include "lib/base/moment.h"
#include "lib/base/text.h"

#define MICROSECOND ((sc_moment)1000)

typedef struct actor actor;

/* Without `jitter`, every delay is its usual length and no worker stalls. */
void world_begin(uint64_t seed, bool jitter);
sc_moment world_now(void);

uint32_t world_below(uint32_t limit);
bool world_one_in(uint32_t odds);
bool world_rarely(uint32_t odds); /* never without jitter */

/* Mostly about `usual`, and now and then anything up to `longest`. */
sc_moment world_delay(sc_moment usual, sc_moment longest);

/* Events of the same moment keep their order. They must not wait. */
void world_at(sc_moment moment, void (*happen)(void *subject, size_t detail), void *subject, size_t detail);

void world_spawn(void (*live)(void *context), void *context);
void world_join(void); /* waits for all that were spawned */

actor *world_self(void);
void world_sleep(sc_moment duration);

/* An actor has one role at a time, or NULL. The watcher, which must be set before anyone waits, hears whose
 * code runs next. */
void world_play(void *role);
void *world_role(void);
void world_watch_roles(void (*watch)(void *role));

/* A sleep that world_wake() ends early. */
void world_doze(sc_moment duration);
void world_wake(actor *dozer);

extern bool world_traces;
#define TRACE(...) (world_traces ? world_trace(__VA_ARGS__) : (void)0)
void world_trace(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
