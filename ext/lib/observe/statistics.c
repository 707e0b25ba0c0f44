#include "lib/observe/statistics.h"

#include <inttypes.h>
#include <sodium.h>
#include <unistd.h>

#include "lib/base/memory.h"
#include "lib/observe/tallies.h"

#define INTERVAL (2 * SC_SECOND)

enum {
    MOST_CAUSES = 256,
    MOST_PAGE_SUBJECTS = 16, /* visitors can make these up */
};

struct sc_statistics {
    const sc_cluster *cluster;
    sc_tallies tallies;
    uint64_t totals[SC_COUNTS];
    sc_map causes;      /* the start of an "outdated" line, and its count */
    sc_map page_causes; /* likewise of a "missed" or "refused" line */
    sc_buffer worker;

    pid_t owner; /* of the counts, which a forked child must not send again; 0 while there are none */
    sc_moment busy_since; /* the first count of this request that is not sent, or 0 */
    bool has_request;     /* it has counted something, sent or not */
    sc_moment sent_at;
    pid_t sender;
    unsigned slot;
};

sc_statistics *sc_statistics_create(const sc_cluster *cluster)
{
    sc_statistics *statistics = sc_allocate(sizeof(*statistics));
    statistics->cluster = cluster;
    return statistics;
}

void sc_statistics_destroy(sc_statistics *statistics)
{
    sc_statistics_send(statistics);
    sc_tallies_free(&statistics->tallies);
    sc_buffer_free(&statistics->worker);
    free(statistics);
}

void sc_statistics_introduce(sc_statistics *statistics, sc_text worker)
{
    sc_buffer_assign(&statistics->worker, worker);
}

/* Drops the counts that a forked child got from its parent, so that its own can be sent. */
static void notice_fork(sc_statistics *statistics)
{
    if (statistics->owner != 0 && statistics->owner != sc_pool_owner(statistics->cluster->pool)) {
        sc_statistics_send(statistics);
    }
}

void sc_statistics_meet(sc_statistics *statistics, uint64_t shape, const sc_dialect *dialect, sc_text sql)
{
    notice_fork(statistics);
    sc_tallies *tallies = &statistics->tallies;
    if (*sc_tallies_place(tallies, shape) == NULL && tallies->count < SC_MOST_TALLIES &&
        statistics->cluster->ring != NULL) {
        sc_tallies_add(tallies, shape, dialect, sql);
    }
}

/* False if the line is new, and there are `most` already. */
static bool count_line(sc_map *lines, const sc_buffer *line, size_t most)
{
    uint64_t *count = sc_map_get(lines, sc_buffer_text(line));
    if (count == NULL && lines->count < most) {
        count = sc_allocate(sizeof(*count));
        sc_map_put(lines, sc_buffer_text(line), count);
    }
    if (count != NULL) {
        ++*count;
    }
    return count != NULL;
}

static void count_cause(sc_statistics *statistics, uint64_t shape, const sc_cause *cause)
{
    sc_buffer line = {0};
    sc_buffer_printf(&line, "outdated\t%" PRIu32 "\t%" PRIu32 "\t", (sc_author)shape, cause->author);
    sc_buffer_append_on_one_line(&line, sc_text_of(cause->clock));
    count_line(&statistics->causes, &line, MOST_CAUSES);
    sc_buffer_free(&line);
}

static void add(sc_statistics *statistics, sc_tally *own, sc_count count, int64_t amount)
{
    statistics->totals[count] += (uint64_t)amount;
    if (own != NULL) {
        own->counts[count] += (uint64_t)amount;
        own->is_counted = true;
    }
}

static void add_times(sc_statistics *statistics, sc_tally *own, sc_times times)
{
    add(statistics, own, SC_COUNT_SAVED_TIME, times.saved.time);
    add(statistics, NULL, SC_COUNT_UNSURE_TIME, times.saved.unsure);
    add(statistics, own, SC_COUNT_CACHE_TIME, times.spent);
}

static inline void note_activity(sc_statistics *statistics, sc_moment now)
{
    if (statistics->owner == 0) {
        statistics->owner = sc_pool_owner(statistics->cluster->pool);
    }
    if (statistics->busy_since == 0) {
        statistics->busy_since = now;
        statistics->has_request = true;
    } else if (now - statistics->busy_since >= INTERVAL) {
        sc_statistics_send(statistics);
    }
}

static void count_comparison(sc_statistics *statistics, sc_tally *own, const sc_sample *sample)
{
    bool is_hit = sample->kind == SC_COUNT_HITS;
    add(statistics, own, is_hit ? SC_COUNT_VERIFIED : SC_COUNT_REFILLS, 1);
    add(statistics, own, SC_COUNT_DIFFERENCES, is_hit && sample->comparison == SC_ROWS_DIFFER);
    add(statistics, own, SC_COUNT_NEEDLESS, !is_hit && sample->comparison == SC_ROWS_AGREE);
}

void sc_statistics_count(sc_statistics *statistics, const sc_sample *sample)
{
    sc_tally *own = *sc_tallies_place(&statistics->tallies, sample->shape);
    add_times(statistics, own, sample->times);
    if (sample->database_time != 0) {
        add(statistics, own, SC_COUNT_DATABASE_TIME, sample->database_time);
    }
    if (sample->kind == SC_COUNT_HITS) {
        add(statistics, own, SC_COUNT_HITS, 1);
    } else if (sample->kind != SC_COUNTS) {
        add(statistics, own, sample->kind, 1);
        if (own != NULL) {
            sc_tally_vote(own, sample->reason, sample->explanation);
        }
        if (sample->cause->clock[0] != '\0') {
            count_cause(statistics, sample->shape, sample->cause);
        }
    }
    if (sample->comparison != SC_NOT_COMPARED && sample->kind <= SC_COUNT_MISSES) {
        count_comparison(statistics, own, sample);
    }
    note_activity(statistics, sample->started);
}

void sc_statistics_count_time(sc_statistics *statistics, sc_times times, sc_moment now)
{
    notice_fork(statistics);
    add_times(statistics, NULL, times);
    note_activity(statistics, now);
}

void sc_statistics_count_memo(sc_statistics *statistics, bool was_found, sc_moment now)
{
    notice_fork(statistics);
    add(statistics, NULL, was_found ? SC_COUNT_MEMO_HITS : SC_COUNT_MEMO_MISSES, 1);
    note_activity(statistics, now);
}

static bool count_page_line(sc_statistics *statistics, const char *kind, sc_page_cause cause, size_t most)
{
    sc_buffer line = {0};
    sc_buffer_printf(&line, "%s\t%s\t", kind, sc_reason_name(cause.reason));
    sc_buffer_append_on_one_line(&line, (sc_text){cause.text, strnlen(cause.text, sizeof(sc_error))});
    bool is_counted = count_line(&statistics->page_causes, &line, most);
    sc_buffer_free(&line);
    return is_counted;
}

/* Once there are too many subjects, a new one is counted under its reason alone. */
static void count_page_cause(sc_statistics *statistics, const char *kind, sc_page_cause cause)
{
    if (cause.reason != SC_REASON_NONE && !count_page_line(statistics, kind, cause, MOST_PAGE_SUBJECTS)) {
        sc_error bare;
        SC_ERROR_SET(&bare, sc_reason_text(cause.reason), "...");
        count_page_line(statistics, kind, (sc_page_cause){cause.reason, bare.message}, SIZE_MAX);
    }
}

void sc_statistics_count_page(sc_statistics *statistics, sc_page_figures page, sc_moment now)
{
    notice_fork(statistics);
    add(statistics, NULL,
        page.outcome == SC_OUTCOME_HIT    ? SC_COUNT_PAGE_HITS
        : page.outcome == SC_OUTCOME_MISS ? SC_COUNT_PAGE_MISSES
                                          : SC_COUNT_PAGE_BYPASSES,
        1);
    add(statistics, NULL, SC_COUNT_PAGE_STORES, page.is_stored);
    count_page_cause(statistics, "missed", page.missed);
    count_page_cause(statistics, "refused", page.refused);
    sc_statistics_count_time(statistics, (sc_times){page.saved, page.spent}, now);
}

typedef struct {
    sc_buffer *summary;
    size_t end; /* past which no line begins */
} section;

static void put_line(void *context, sc_text line, void *count)
{
    const section *lines = context;
    if (lines->summary->length < lines->end) {
        sc_buffer_printf(lines->summary, "%.*s\t%" PRIu64 "\n", SC_TEXT_ARGUMENTS(line), *(uint64_t *)count);
    }
}

static bool send_summary(sc_statistics *statistics, sc_moment now)
{
    /* In turn from a random start, so that a worker never overwrites its own. */
    statistics->slot = statistics->sender != statistics->owner ? randombytes_random() : statistics->slot + 1;
    statistics->sender = statistics->owner;
    sc_buffer summary = {0};
    sc_buffer_printf(&summary, "worker\t%.*s\ntotals",
                     SC_TEXT_ARGUMENTS(sc_buffer_text(&statistics->worker)));
    sc_counts_convert(statistics->totals, SC_COUNTS);
    sc_counts_put(&summary, statistics->totals, SC_COUNTS);
    sc_buffer_append_byte(&summary, '\n');
    const sc_host *host = &statistics->cluster->host;
    if (host->slots != NULL) {
        sc_buffer_printf(&summary, "tier\t%d\t%zu\t%" PRIu64 "\n", (int)getppid(), host->feed.size,
                         (uint64_t)*host->feed.end);
    }
    sc_map_each(&statistics->page_causes, put_line, &(section){&summary, SC_LARGEST_SUMMARY * 3 / 8});
    sc_map_each(&statistics->causes, put_line, &(section){&summary, summary.length + SC_LARGEST_SUMMARY / 4});
    sc_tallies_put(&statistics->tallies, &summary, now);
    sc_named_totals totals = {sc_count_names, statistics->totals, SC_COUNTS};
    bool is_sent = sc_summaries_send(statistics->cluster, totals, statistics->slot, sc_buffer_text(&summary));
    sc_buffer_free(&summary);
    return is_sent;
}

void sc_statistics_send(sc_statistics *statistics)
{
    if (statistics->owner == 0) {
        return;
    }
    sc_moment started = sc_pool_now(statistics->cluster->pool);
    bool may_send = statistics->owner == getpid() && statistics->worker.length > 0;
    bool is_sent = may_send && send_summary(statistics, started);
    if (statistics->tallies.count == SC_MOST_TALLIES || !is_sent) {
        sc_tallies_free(&statistics->tallies);
    }
    memset(statistics->totals, 0, sizeof(statistics->totals));
    sc_map_free(&statistics->causes, free);
    sc_map_free(&statistics->page_causes, free);
    statistics->sent_at = is_sent ? sc_pool_now(statistics->cluster->pool) : 0;
    add(statistics, NULL, SC_COUNT_CACHE_TIME, is_sent ? statistics->sent_at - started : 0);
    statistics->busy_since = 0;
    statistics->owner = 0;
}

void sc_statistics_end_request(sc_statistics *statistics, const sc_request_figures *request)
{
    if (!statistics->has_request) {
        return;
    }
    if (statistics->busy_since == 0) {
        note_activity(statistics, sc_pool_now(statistics->cluster->pool));
    }
    statistics->has_request = false;
    add(statistics, NULL, SC_COUNT_REQUESTS, 1);
    add(statistics, NULL, SC_COUNT_STATEMENTS, (int64_t)request->statements);
    add(statistics, NULL, SC_COUNT_DATABASE_TRIPS, (int64_t)request->database_trips);
    add(statistics, NULL, SC_COUNT_SERVER_TRIPS, (int64_t)request->server_trips);
    add(statistics, NULL, SC_COUNT_WAIT_TIME, request->wait_time);
    add(statistics, NULL, SC_COUNT_CACHE_TIME, request->closing_time);
    if (statistics->sent_at == 0 || statistics->busy_since - statistics->sent_at >= INTERVAL) {
        sc_statistics_send(statistics);
    }
    statistics->busy_since = 0;
}
