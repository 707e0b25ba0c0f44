/* Builds the reports. Counters are named in store/counters.h; only what must be computed is listed here. */
#include "stats.h"

#include <event2/event.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "../store/inspect.h"

#define COUNTER_NAME(name) #name,
static const char *const counter_names[] = {COUNTER_LEVELS(COUNTER_NAME) COUNTER_EVENTS(COUNTER_NAME)};

struct report {
    const struct stats_sink *sink;
    struct service *service;
    struct store_client *client;
    struct store_summary store;
    char prefix[16];
};

__attribute__((format(printf, 3, 4))) static void add(const struct report *report, const char *name,
                                                      const char *format, ...)
{
    char full_name[64];
    char value[SETTINGS_ADDRESSES_SIZE];
    snprintf(full_name, sizeof full_name, "%s%s", report->prefix, name);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    report->sink->write(report->sink->session, report->sink->context, full_name, value);
}

static void add_number(const struct report *report, const char *name, uint64_t number)
{
    add(report, name, "%" PRIu64, number);
}

static void add_switch(const struct report *report, const char *name, bool enabled)
{
    add(report, name, "%s", enabled ? "yes" : "no");
}

static void add_counters(const struct report *report, const uint64_t *sums, const enum counter *which,
                         size_t count)
{
    for (size_t index = 0; index < count; index++)
        add_number(report, counter_names[which[index]], sums[which[index]]);
}

static void report_general(struct report *report)
{
    const struct settings *settings = report->service->settings;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    add_number(report, "pid", (uint64_t)getpid());
    add_number(report, "uptime", report->client->now - report->service->started_at);
    add_number(report, "time", (uint64_t)report->client->unix_time);
    add(report, "version", SERVICE_VERSION);
    add(report, "libevent", "%s", event_get_version());
    add_number(report, "pointer_size", sizeof(void *) * 8);
    add(report, "rusage_user", "%ld.%06ld", (long)usage.ru_utime.tv_sec, (long)usage.ru_utime.tv_usec);
    add(report, "rusage_system", "%ld.%06ld", (long)usage.ru_stime.tv_sec, (long)usage.ru_stime.tv_usec);
    add_number(report, "max_connections", settings->max_connections);
    add_number(report, "curr_connections", report->service->open_connections);
    add_number(report, "connection_structures", report->service->open_connections);
    add_number(report, "accepting_conns", report->service->open_connections < settings->max_connections);
    add_number(report, "limit_maxbytes", report->store.page_limit * STORE_PAGE_SIZE);
    add_number(report, "threads", settings->threads);
    add_number(report, "hash_power_level", 63U - (unsigned)__builtin_clzll(report->store.hash_buckets));
    add_number(report, "hash_bytes", report->store.hash_bytes);
    add_number(report, "slab_global_page_pool", report->store.pool_pages);

    uint64_t sums[COUNTER_COUNT] = {0};
    for (unsigned row = 0; row <= report->store.last_class; row++)
        store_add_counters(report->service->store, row, sums);
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
        add_number(report, counter_names[counter], sums[counter]);
}

static void report_settings(struct report *report)
{
    const struct settings *settings = report->service->settings;
    add_number(report, "maxbytes", report->store.page_limit * STORE_PAGE_SIZE);
    add_number(report, "maxconns", settings->max_connections);
    add_number(report, "tcpport", settings->socket_path ? 0 : settings->port);
    add_number(report, "udpport", 0);
    add(report, "inter", "%s", settings->socket_path ? "NULL" : settings->addresses);
    add_number(report, "verbosity", report->service->verbosity);
    add(report, "evictions", "%s", settings->store.evict ? "on" : "off");
    add(report, "domain_socket", "%s", settings->socket_path ? settings->socket_path : "NULL");
    add(report, "umask", "%o", settings->socket_mode);
    add_switch(report, "shutdown_command", false);
    add(report, "growth_factor", "%.2f", settings->store.growth_factor);
    add_number(report, "chunk_size", settings->store.smallest_payload);
    add_number(report, "num_threads", settings->threads);
    add_number(report, "reqs_per_event", settings->requests_per_turn);
    add_switch(report, "cas_enabled", true);
    add_number(report, "tcp_backlog", settings->backlog);
    add(report, "binding_protocol", "%s", report->service->credentials ? "ascii" : "auto-negotiate");
    add_switch(report, "auth_enabled_sasl", false);
    add_switch(report, "auth_enabled_ascii", report->service->credentials != NULL);
    add_number(report, "item_size_max", settings->store.item_size_max);
    add_switch(report, "maxconns_fast", true);
    add_switch(report, "slab_reassign", true);
    add_number(report, "slab_automove", report->store.automove);
    add_number(report, "slab_chunk_max", STORE_PAGE_SIZE);
    add_switch(report, "lru_crawler", true);
    add_switch(report, "lru_maintainer_thread", false);
    add_switch(report, "lru_segmented", true);
    add_number(report, "tail_repair_time", settings->tail_repair_time);
    add_switch(report, "flush_enabled", settings->flush_enabled);
    add_switch(report, "dump_enabled", true);
    add(report, "hash_algorithm", "xxh3");
    add_switch(report, "ssl_enabled", settings->tls.enabled);
    add_number(report, "ssl_verify_mode", settings->tls.verify_mode);
    add_number(report, "idle_timeout", settings->idle_timeout);
    add_number(report, "read_buf_mem_limit", settings->buffer_limit);
}

static void report_slab(const struct report *report, const struct store_class_summary *class,
                        const uint64_t *sums)
{
    static const enum counter counters[] = {COUNTER_get_hits,   COUNTER_cmd_set,   COUNTER_delete_hits,
                                            COUNTER_incr_hits,  COUNTER_decr_hits, COUNTER_cas_hits,
                                            COUNTER_cas_badval, COUNTER_touch_hits};
    size_t chunks = class->pages * class->chunks_per_page;
    size_t unused = class->freed_chunks + class->fresh_chunks;
    add_number(report, "chunk_size", class->chunk_size);
    add_number(report, "chunks_per_page", class->chunks_per_page);
    add_number(report, "total_pages", class->pages);
    add_number(report, "total_chunks", chunks);
    add_number(report, "used_chunks", chunks - unused);
    add_number(report, "free_chunks", unused);
    add_number(report, "free_chunks_end", class->fresh_chunks);
    add_counters(report, sums, counters, sizeof counters / sizeof counters[0]);
}

/* Probation is reported as memcached's cold segment, and the protected segment as its warm one. */
static void report_lru(const struct report *report, const struct store_class_summary *class,
                       const uint64_t *sums)
{
    static const enum counter counters[] = {
        COUNTER_evicted_nonzero,   COUNTER_tailrepairs,       COUNTER_reclaimed,
        COUNTER_expired_unfetched, COUNTER_evicted_unfetched, COUNTER_crawler_reclaimed,
        COUNTER_lrutail_reflocked, COUNTER_moves_to_warm,     COUNTER_moves_within_lru};
    add_number(report, "number", class->probation_items + class->protected_items);
    add_number(report, "number_hot", 0);
    add_number(report, "number_warm", class->protected_items);
    add_number(report, "number_cold", class->probation_items);
    add_number(report, "age_warm", class->protected_idle_seconds);
    add_number(report, "age",
               class->probation_items > 0 ? class->probation_idle_seconds : class->protected_idle_seconds);
    add_number(report, "mem_requested", sums[COUNTER_bytes]);
    add_number(report, "evicted", sums[COUNTER_evictions]);
    add_number(report, "evicted_time", class->evicted_idle_seconds);
    add_number(report, "outofmemory", sums[COUNTER_store_no_memory]);
    add_counters(report, sums, counters, sizeof counters / sizeof counters[0]);
}

static void report_classes(struct report *report, bool as_items)
{
    size_t active = 0;
    size_t pages = 0;
    for (unsigned id = 1; id <= report->store.last_class; id++) {
        struct store_class_summary class;
        store_summarize_class(report->client, id, &class);
        if (as_items ? class.probation_items + class.protected_items == 0 : class.pages == 0)
            continue;
        uint64_t sums[COUNTER_COUNT] = {0};
        store_add_counters(report->service->store, id, sums);
        snprintf(report->prefix, sizeof report->prefix, "%s%u:", as_items ? "items:" : "", (uint8_t)id);
        (as_items ? report_lru : report_slab)(report, &class, sums);
        active++;
        pages += class.pages;
    }
    report->prefix[0] = '\0';
    if (!as_items) {
        add_number(report, "active_slabs", active);
        add_number(report, "total_malloced", pages * STORE_PAGE_SIZE);
    }
}

bool stats_report(const struct stats_sink *sink, struct token group)
{
    struct report report = {.sink = sink, .service = sink->session->service, .client = sink->session->client};
    store_summarize(report.service->store, &report.store);
    if (group.length == 0)
        report_general(&report);
    else if (token_is(group, "settings"))
        report_settings(&report);
    else if (token_is(group, "slabs") || token_is(group, "items"))
        report_classes(&report, token_is(group, "items"));
    else if (token_is(group, "sizes"))
        add(&report, "sizes_status", "disabled");
    else if (token_is(group, "reset"))
        store_reset_counters(report.service->store);
    else
        return false;
    return true;
}
