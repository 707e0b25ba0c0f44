/*
 * The store: items in a fixed amount of memory, and the one set of operations that all protocols share.
 *
 * Each thread works through its own store_client. No lock is held between calls. The store reads no clock:
 * callers pass the time in.
 */
#ifndef SELECTCACHED_STORE_H
#define SELECTCACHED_STORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "counters.h"

#define STORE_PAGE_SIZE ((size_t)1 << 20)
#define STORE_KEY_MAX 250
/* A value this long is lent to a reader in place; a shorter one is cheaper to copy. */
#define STORE_LEND_MIN 8192
#define STORE_NEVER_EXPIRES 0

struct store;
struct item;

struct store_config {
    size_t page_count;
    size_t item_size_max;
    size_t smallest_payload; /* room for key and value in the smallest class */
    double growth_factor;
    bool evict;
    unsigned client_count;
    uint64_t hash_seed; /* random, so that nobody can choose keys that collide */
    uint64_t cas_seed;  /* random, so that CAS values and epochs do not repeat after a restart */
};

/* What a client last saw of a log. Until a time, or a new version of the logs, it needs no lock to know it.
 */
struct last_log {
    uint64_t name[2];
    uint64_t epoch;
    uint64_t sequence;
    uint64_t version;
    uint64_t until_ms;
};

struct store_client {
    struct store *store;
    struct counter_sheet *counters;
    /*
     * Optional. Called, with no lock held, when only lent items stand in the way of a write. Returns whether
     * it gave any back.
     */
    bool (*recall_loans)(void *context);
    void *recall_context;

    uint32_t now;    /* seconds on the store's clock, which expiry times refer to */
    uint32_t ticks;  /* the same clock, finer, for the age of items */
    uint64_t now_ms; /* and finer still, for the timers of logs */
    int64_t unix_time;

    /* Private to the store. */
    uint64_t random;
    unsigned starved_class;   /* the class in which this operation found no chunk */
    unsigned pressed_class;   /* a class whose turn it is to ask for a page */
    struct shard *busy_shard; /* one whose lock kept this operation from evicting */
    struct last_log last_log;
    char copy[STORE_LEND_MIN];
};

enum store_status {
    STORE_OK,
    STORE_NOT_FOUND,
    STORE_NOT_STORED, /* the condition of add, replace, append or prepend failed */
    STORE_CAS_MISMATCH,
    STORE_NOT_NUMERIC,
    STORE_TOO_LARGE,
    STORE_NO_MEMORY,
};

struct store_key {
    const char *bytes;
    size_t length; /* 1 to STORE_KEY_MAX */
    bool binary;   /* arrived in base64, and is reported that way */
};

/* An item as an operation found it. */
struct store_view {
    const char *value; /* a copy, valid until the client's next call; NULL if lent or not asked for */
    struct item *loan; /* if set, read it with store_loan_piece(), and end it with store_loan_return() */
    size_t length;
    uint64_t cas;
    uint32_t flags;
    uint32_t expires;      /* before this operation changed it */
    uint32_t idle_seconds; /* before this operation */
    unsigned class_id;
    size_t size; /* with header and key */
    bool binary_key;
    bool fetched; /* before this operation */
    bool stale;
    bool created;     /* by this operation */
    bool won;         /* this caller should recompute the value */
    bool already_won; /* an earlier caller was told so */
};

struct store_get {
    bool want_value;
    bool peek;    /* do not count as a use of the item */
    bool inspect; /* nor as a hit or a miss */
    bool compete; /* take part in the contest to recompute a stale or missing item */
    bool touch;
    bool create;
    bool recache_after_touch;
    uint32_t touch_expires;
    uint32_t create_expires;
    uint32_t recache_before; /* win if the item expires before this time */
};

enum store_mode {
    STORE_SET,
    STORE_ADD,
    STORE_REPLACE,
    STORE_APPEND,
    STORE_PREPEND,
};

struct store_put {
    enum store_mode mode;
    const char *value;
    size_t length;
    uint32_t flags;
    uint32_t expires;
    bool compare;
    bool accept_older; /* with an older CAS value, store all the same and mark the item stale */
    uint64_t cas;
};

struct store_delete {
    bool compare;
    bool mark_stale; /* instead of removing the item */
    bool touch;      /* only with mark_stale */
    uint32_t touch_expires;
    uint64_t cas;
};

struct store_arithmetic {
    bool decrement;
    bool touch;
    bool create;
    uint32_t touch_expires;
    uint32_t create_expires;
    uint64_t delta;
    uint64_t initial;
    uint64_t cas; /* 0 matches any */
};

/* Returns NULL, with errno set, if the memory cannot be reserved. */
struct store *store_create(const struct store_config *config);
/* Every session must have ended. */
void store_destroy(struct store *store);
struct store_client *store_client(struct store *store, unsigned index);

/*
 * Call before each batch of operations. `elapsed_ms` never goes back, and
 * has the same origin in all threads. The first call is the store's start.
 */
void store_set_time(struct store_client *client, uint64_t elapsed_ms, int64_t unix_time);
/* From the protocol's expiry: 0 is never, a negative one is past, and one above 30 days is a Unix time. */
uint32_t store_expiry(const struct store_client *client, int64_t exptime);

enum store_status store_get(struct store_client *client, struct store_key key,
                            const struct store_get *request, struct store_view *view);
/* `cas` receives the new CAS value, or 0. A plain set that fails removes the old value, which is outdated. */
enum store_status store_put(struct store_client *client, struct store_key key,
                            const struct store_put *request, uint64_t *cas);
/* Decides from the length alone, before the value has arrived; a refusal has the effects of a failed put. */
enum store_status store_admit(struct store_client *client, struct store_key key,
                              const struct store_put *request);
enum store_status store_delete(struct store_client *client, struct store_key key,
                               const struct store_delete *request);
enum store_status store_arithmetic(struct store_client *client, struct store_key key,
                                   const struct store_arithmetic *request, uint64_t *number,
                                   struct store_view *view);
/* At that time (0 is now), everything stored so far becomes invalid. Replaces a flush that is still to come.
 */
void store_flush(struct store_client *client, uint32_t when);

/* The contiguous bytes of a lent value from `offset` on. They do not change while the loan lasts. */
const char *store_loan_piece(const struct store *store, struct item *loan, size_t offset, size_t *length);
void store_loan_return(struct store_client *client, struct item *loan);

/*
 * A few milliseconds of upkeep: frees expired items and returns spare pages to the pool. Returns whether more
 * is waiting. Only one thread may call it.
 */
bool store_maintain(struct store_client *client);
/* Moves one page between classes; `from` 0 takes any. Returns whether it could. */
bool store_move_page(struct store_client *client, unsigned from, unsigned to);
/*
 * Uses only so many of the configured pages from now on. store_maintain() gives the rest back to the system.
 * Returns false if that is more than were configured.
 */
bool store_limit_pages(struct store *store, size_t page_count);
/* Whether pages follow demand by themselves. A class with no memory at all gets a page either way. */
void store_set_automove(struct store *store, bool enabled);

#endif
