#include "lib/observe/statistics.h"

#include <inttypes.h>
#include <sodium.h>
#include <unistd.h>

#include "lib/base/memory.h"
#include "lib/sql/lexer.h"

#define INTERVAL (2 * SC_SECOND)

enum {
    PLACES = 1024,
    MOST_SHAPES = PLACES / 2, /* any more are only counted in the totals */
    MOST_CAUSES = 256,
    LONGEST_READ = 8 * 1024, /* of a statement, to find its text */
    LONGEST_LINE = 1024,
    TEXT_HEAD = 160,
    TEXT_TAIL = 100,
    SHORTEST_ELISION = 48,
};

const char *const sc_count_names[SC_COUNTS] = {"hits",          "misses",     "bypasses",  "writes",
                                               "refills",       "needless",   "verified",  "differences",
                                               "database_time", "saved_time", "memo_hits", "memo_misses"};

typedef struct {
    uint64_t shape;
    uint64_t counts[SC_COUNTS];
    bool is_counted;
    unsigned votes; /* for the reason */
    const char *reason_name;
    char reason[208]; /* enough for the longest name of a table, and what happened to it */
    sc_text text;
    char bytes[];
} tally;

struct sc_statistics {
    const sc_cluster *cluster;
    tally *places[PLACES];
    size_t shape_count;
    uint64_t totals[SC_COUNTS];
    sc_map causes; /* the start of an "outdated" line, and its count */
    sc_buffer worker;

    pid_t owner; /* of the counts, which a forked child must not send again; 0 while there are none */
    sc_moment busy_since; /* the first count of this request that is not sent, or 0 */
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

static void forget_shapes(sc_statistics *statistics)
{
    for (size_t i = 0; i < PLACES; i++) {
        free(statistics->places[i]);
        statistics->places[i] = NULL;
    }
    statistics->shape_count = 0;
}

void sc_statistics_destroy(sc_statistics *statistics)
{
    sc_statistics_send(statistics);
    forget_shapes(statistics);
    sc_buffer_free(&statistics->worker);
    free(statistics);
}

void sc_statistics_introduce(sc_statistics *statistics, sc_text worker)
{
    sc_buffer_assign(&statistics->worker, worker);
}

static tally **place_of(sc_statistics *statistics, uint64_t shape)
{
    size_t place = shape % PLACES;
    while (statistics->places[place] != NULL && statistics->places[place]->shape != shape) {
        place = (place + 1) % PLACES;
    }
    return &statistics->places[place];
}

/* Puts "..." in place of what lies from `start` to `end`, if that is long. */
static void elide(sc_buffer *text, size_t start, size_t end)
{
    if (end > start + SHORTEST_ELISION) {
        memset(text->data + start, '.', 3);
        memmove(text->data + start + 3, text->data + end, text->length - end);
        text->length -= end - start - 3;
    }
}

/* A list of columns says least about a statement, and then its middle. */
static void shorten(sc_buffer *text)
{
    sc_buffer_append_byte(text, '\0');
    text->length--;
    const char *from = strcasestr(text->data, " FROM ");
    if (from != NULL && strncasecmp(text->data, "SELECT ", strlen("SELECT ")) == 0) {
        elide(text, strlen("SELECT "), (size_t)(from - text->data));
    }
    if (text->length > TEXT_HEAD + TEXT_TAIL) {
        elide(text, TEXT_HEAD, text->length - TEXT_TAIL);
    }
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
    tally **place = place_of(statistics, shape);
    if (*place != NULL || statistics->shape_count == MOST_SHAPES || statistics->cluster->ring == NULL) {
        return;
    }
    sc_buffer text = {0};
    sc_sql_shape(dialect, (sc_text){sql.data, sql.length < LONGEST_READ ? sql.length : LONGEST_READ}, &text);
    shorten(&text);
    *place = sc_allocate(sizeof(tally) + text.length);
    (*place)->shape = shape;
    (*place)->text = (sc_text){memcpy((*place)->bytes, sc_buffer_text(&text).data, text.length), text.length};
    statistics->shape_count++;
    sc_buffer_free(&text);
}

static void put_column(sc_buffer *line, sc_text text)
{
    sc_buffer_append_byte(line, '\t');
    sc_buffer_append_on_one_line(line, text);
}

static void count_cause(sc_statistics *statistics, uint64_t shape, const sc_cause *cause)
{
    sc_buffer line = {0};
    sc_buffer_printf(&line, "outdated\t%" PRIu32 "\t%" PRIu32, (sc_author)shape, cause->author);
    put_column(&line, sc_text_of(cause->clock));
    uint64_t *count = sc_map_get(&statistics->causes, sc_buffer_text(&line));
    if (count == NULL && statistics->causes.count < MOST_CAUSES) {
        count = sc_allocate(sizeof(*count));
        sc_map_put(&statistics->causes, sc_buffer_text(&line), count);
    }
    if (count != NULL) {
        ++*count;
    }
    sc_buffer_free(&line);
}

static void add(sc_statistics *statistics, tally *own, sc_count count, uint64_t amount)
{
    statistics->totals[count] += amount;
    if (own != NULL) {
        own->counts[count] += amount;
        own->is_counted = true;
    }
}

static void note_activity(sc_statistics *statistics, sc_moment now)
{
    if (statistics->owner == 0) {
        statistics->owner = sc_pool_owner(statistics->cluster->pool);
    }
    if (statistics->busy_since == 0) {
        statistics->busy_since = now;
    } else if (now - statistics->busy_since >= INTERVAL) {
        sc_statistics_send(statistics);
    }
}

/* A majority vote, in which each other reason cancels one for the reason that stands. */
static void vote(tally *own, const sc_sample *sample)
{
    if (strncmp(own->reason, sample->reason, sizeof(own->reason) - 1) == 0) {
        own->votes++;
    } else if (own->votes > 1) {
        own->votes--;
    } else {
        *stpncpy(own->reason, sample->reason, sizeof(own->reason) - 1) = '\0';
        own->reason_name = sample->reason_name;
        own->votes = 1;
    }
}

void sc_statistics_count(sc_statistics *statistics, const sc_sample *sample)
{
    tally *own = *place_of(statistics, sample->shape);
    if (sample->kind == SC_COUNT_HITS) {
        add(statistics, own, SC_COUNT_HITS, 1);
        add(statistics, own, SC_COUNT_SAVED_TIME, (uint64_t)sample->time / 1000);
    } else if (sample->kind != SC_COUNTS) {
        add(statistics, own, sample->kind, 1);
        add(statistics, own, SC_COUNT_DATABASE_TIME, (uint64_t)sample->time / 1000);
        if (own != NULL) {
            vote(own, sample);
        }
        if (sample->cause->clock[0] != '\0') {
            count_cause(statistics, sample->shape, sample->cause);
        }
    }
    if (sample->comparison != SC_NOT_COMPARED && sample->kind <= SC_COUNT_MISSES) {
        bool is_hit = sample->kind == SC_COUNT_HITS;
        add(statistics, own, is_hit ? SC_COUNT_VERIFIED : SC_COUNT_REFILLS, 1);
        add(statistics, own, SC_COUNT_DIFFERENCES, is_hit && sample->comparison == SC_ROWS_DIFFER);
        add(statistics, own, SC_COUNT_NEEDLESS, !is_hit && sample->comparison == SC_ROWS_AGREE);
    }
    note_activity(statistics, sample->started);
}

void sc_statistics_count_memo(sc_statistics *statistics, bool was_found, sc_moment now)
{
    notice_fork(statistics);
    add(statistics, NULL, was_found ? SC_COUNT_MEMO_HITS : SC_COUNT_MEMO_MISSES, 1);
    note_activity(statistics, now);
}

static void put_cause(void *summary, sc_text line, void *count)
{
    if (((sc_buffer *)summary)->length < SC_LARGEST_SUMMARY / 4) {
        sc_buffer_printf(summary, "%.*s\t%" PRIu64 "\n", SC_TEXT_ARGUMENTS(line), *(uint64_t *)count);
    }
}

static void put_counts(sc_buffer *summary, const uint64_t counts[SC_COUNTS])
{
    for (size_t i = 0; i < SC_COUNTS; i++) {
        sc_buffer_printf(summary, "\t%" PRIu64, counts[i]);
    }
}

static void put_shape(sc_buffer *summary, const tally *own)
{
    sc_buffer_printf(summary, "shape\t%" PRIu32, (sc_author)own->shape);
    put_counts(summary, own->counts);
    put_column(summary, sc_text_of(own->reason_name != NULL ? own->reason_name : ""));
    put_column(summary, sc_text_of(own->reason));
    put_column(summary, own->text);
    sc_buffer_append_byte(summary, '\n');
}

static int by_weight(const void *left, const void *right)
{
    const uint64_t *counts[] = {(*(tally *const *)left)->counts, (*(tally *const *)right)->counts};
    uint64_t weights[2];
    for (size_t i = 0; i < 2; i++) {
        weights[i] = counts[i][SC_COUNT_DATABASE_TIME] + counts[i][SC_COUNT_SAVED_TIME];
    }
    return (weights[0] < weights[1]) - (weights[0] > weights[1]);
}

/* The weightiest shapes that fit. The others keep their counts, and so gain weight for a later summary. */
static void write_summary(sc_statistics *statistics, sc_buffer *summary)
{
    sc_buffer_printf(summary, "worker\t%.*s\ntotals", SC_TEXT_ARGUMENTS(sc_buffer_text(&statistics->worker)));
    put_counts(summary, statistics->totals);
    sc_buffer_append_byte(summary, '\n');
    sc_map_each(&statistics->causes, put_cause, summary);
    tally *counted[MOST_SHAPES];
    size_t count = 0;
    for (size_t i = 0; i < PLACES; i++) {
        if (statistics->places[i] != NULL && statistics->places[i]->is_counted) {
            counted[count++] = statistics->places[i];
        }
    }
    qsort(counted, count, sizeof(void *), by_weight);
    for (size_t i = 0; i < count && summary->length < SC_LARGEST_SUMMARY - LONGEST_LINE; i++) {
        put_shape(summary, counted[i]);
        memset(counted[i]->counts, 0, sizeof(counted[i]->counts));
        counted[i]->is_counted = false;
        counted[i]->votes = 0;
    }
}

static bool send_summary(sc_statistics *statistics)
{
    /* In turn from a random start, so that a worker never overwrites its own. */
    statistics->slot = statistics->sender != statistics->owner ? randombytes_random() : statistics->slot + 1;
    statistics->sender = statistics->owner;
    sc_buffer summary = {0};
    write_summary(statistics, &summary);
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
    bool may_send = statistics->owner == getpid() && statistics->worker.length > 0;
    bool is_sent = may_send && send_summary(statistics);
    if (statistics->shape_count == MOST_SHAPES || (!is_sent && statistics->shape_count > 0)) {
        forget_shapes(statistics);
    }
    memset(statistics->totals, 0, sizeof(statistics->totals));
    sc_map_free(&statistics->causes, free);
    statistics->sent_at = is_sent ? sc_pool_now(statistics->cluster->pool) : 0;
    statistics->busy_since = 0;
    statistics->owner = 0;
}

void sc_statistics_end_request(sc_statistics *statistics)
{
    if (statistics->busy_since != 0 &&
        (statistics->sent_at == 0 || statistics->busy_since - statistics->sent_at >= INTERVAL)) {
        sc_statistics_send(statistics);
    }
    statistics->busy_since = 0;
}
