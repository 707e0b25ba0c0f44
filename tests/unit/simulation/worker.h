/* A PHP worker: the real engine behind a small door, with one connection. Each read is judged as it returns.
 */
#ifndef TESTS_SIMULATION_WORKER_H
#define TESTS_SIMULATION_WORKER_H

#include "database.h"
#include "lib/statement/engine.h"
#include "lib/statement/session.h"

typedef struct {
    process process;
    sc_settings settings;
    sc_engine *engine;
    sc_session *session;
    database_link link;
    page page;
    bool is_in_page, is_in_statement;
    sc_memos memos; /* that its code runs inside */
    const char *user;
    bool dies_in_next_write; /* as soon as it is sent */
    bool loses_next_write;   /* its connection breaks, and the write commits some time later */
} worker;

/* Of all workers, since scene_begin(). */
typedef struct {
    uint64_t reads, hits, transaction_hits, host_hits;
    uint64_t renewals; /* hits on a table that was written since the database last gave that result */
    uint64_t memos, memo_hits, revivals;
    uint64_t writes, empty_writes, lost_writes, definitions;
    uint64_t overtaken_writes, excused_writes; /* the second are those beyond their announcement */
    uint64_t kills, stops, long_waits, broken_connections;
    size_t read_at[READ_JOINED + 1][VIEW + 1][IDS][KINDS]; /* the version that each read last found */
    char violation[512];                                   /* the first; empty for none */
} tally;

extern tally scene;

/* A new world, with its network and database. All workers must be stopped before it ends. */
void scene_begin(uint64_t seed, bool jitter);
void scene_end(void);

/* All three servers, rows, and 50 ms of clock reuse. */
sc_settings usual_settings(void);

/* It must not move afterwards. Its first page has begun. */
void worker_start(worker *started, const char *name, unsigned host, const sc_settings *settings);
void worker_stop(worker *stopped);

void worker_configure(worker *self, const sc_settings *settings);

/* Ends its connection to the database, and makes another. The user "report" has another default precision. */
void worker_log_in(worker *self, const char *user);

void worker_end_page(worker *self);
void worker_next_page(worker *self);

/* It takes effect wherever the worker is, unless the promise would not cover that. */
void worker_kill(worker *victim);

/* door.c */

/* Runs any statement. The result is a read's. */
result worker_run(worker *self, statement asked);

/* Goes before any other call than a statement. */
void worker_begin_call(worker *self, const char *what);

/* judge.c: notes the first violation in `scene`. */
void worker_judge(worker *self, statement read, const result *given, const char *source);

#endif
