/*
 * Every counter of the server, declared once under the name that `stats` gives it.
 *
 * Each thread writes only its own sheet, so counting needs neither a lock nor a locked instruction. A sheet
 * has a row per size class; row 0 takes what belongs to no class. Readers add the sheets up.
 */
#ifndef SELECTCACHED_COUNTERS_H
#define SELECTCACHED_COUNTERS_H

#include <stdatomic.h>
#include <stdint.h>

#define COUNTER_ROWS 256

/* Levels go up and down, and survive `stats reset`. */
#define COUNTER_LEVELS(X) X(curr_items) X(bytes) X(logs) X(log_bytes) X(log_open)

/* clang-format off */
#define COUNTER_EVENTS(X) \
    X(total_items) X(total_connections) X(rejected_connections) X(shed_connections) X(idle_kicks) \
    X(conn_yields) X(listen_disabled_num) X(bytes_read) X(bytes_written) X(auth_cmds) X(auth_errors) \
    X(ssl_handshake_errors) \
    X(cmd_get) X(cmd_set) X(cmd_flush) X(cmd_touch) X(cmd_meta) \
    X(get_hits) X(get_misses) X(get_expired) X(get_flushed) X(delete_hits) X(delete_misses) \
    X(incr_hits) X(incr_misses) X(decr_hits) X(decr_misses) X(cas_hits) X(cas_misses) X(cas_badval) \
    X(touch_hits) X(touch_misses) X(store_too_large) X(store_no_memory) \
    X(evictions) X(evicted_nonzero) X(evicted_unfetched) X(expired_unfetched) X(reclaimed) X(tailrepairs) \
    X(crawler_reclaimed) X(crawler_items_checked) X(lrutail_reflocked) X(moves_to_warm) X(moves_within_lru) \
    X(slabs_moved) X(slab_reassign_rescues) X(slab_reassign_busy_items) \
    X(log_reads) X(log_announcements) X(log_ticks) X(log_repeats) X(log_expired) X(log_evictions) \
    X(log_no_memory)
/* clang-format on */

#define COUNTER_ENUMERATOR(name) COUNTER_##name,
enum counter {
    COUNTER_LEVELS(COUNTER_ENUMERATOR) COUNTER_EVENTS(COUNTER_ENUMERATOR) COUNTER_COUNT,
    COUNTER_FIRST_EVENT = COUNTER_total_items,
};

struct counter_sheet {
    _Atomic uint64_t rows[COUNTER_ROWS][COUNTER_COUNT];
};

/* Only the sheet's own thread may call this. Sums wrap, so one sheet may take away what another added. */
static inline void counter_add(struct counter_sheet *sheet, unsigned row, enum counter counter,
                               int64_t amount)
{
    _Atomic uint64_t *cell = &sheet->rows[row][counter];
    uint64_t sum = atomic_load_explicit(cell, memory_order_relaxed) + (uint64_t)amount;
    atomic_store_explicit(cell, sum, memory_order_relaxed);
}

#endif
