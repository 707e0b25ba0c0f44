#include "lib/session/census.h"

#include <inttypes.h>
#include <sodium.h>
#include <unistd.h>

#include "lib/base/memory.h"
#include "lib/sql/lexer.h"
#include "lib/store/packing.h"

#define INTERVAL (2 * SC_SECOND)

enum {
    PLACES = 1024,
    MOST_SHAPES = PLACES / 2, /* any more are only counted in the totals */
    MOST_CAUSES = 256,
    LONGEST_READ = 8 * 1024, /* of a statement, to find its text */
    TEXT_HEAD = 160,
    TEXT_TAIL = 100,
    SHORTEST_ELISION = 48,
    LONGEST_LINE = 1024,
};

typedef struct {
    uint64_t shape;
    uint64_t counts[SC_COUNTS];
    bool is_counted;
    unsigned votes;   /* for the reason */
    char reason[208]; /* enough for the longest name of a table, and what happened to it */
    sc_text text;
    char bytes[];
} tally;

struct sc_census {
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

const char *sc_count_name(sc_count count)
{
    static const char *const names[SC_COUNTS] = {"hits",          "misses",     "bypasses",  "writes",
                                                 "refills",       "needless",   "verified",  "differences",
                                                 "database_time", "saved_time", "memo_hits", "memo_misses"};
    return names[count];
}

void sc_census_total_key(sc_key *key, const char *key_namespace, sc_count count)
{
    sc_key_from_name(key, key_namespace, SC_KEY_TOTAL, sc_text_of(sc_count_name(count)));
}

void sc_census_slot_key(sc_key *key, const char *key_namespace, unsigned slot)
{
    char name[sizeof("4294967295")];
    (void)snprintf(name, sizeof(name), "%u", slot);
    sc_key_from_name(key, key_namespace, SC_KEY_SUMMARY, sc_text_of(name));
}

sc_census *sc_census_create(const sc_cluster *cluster)
{
    sc_census *census = sc_allocate(sizeof(*census));
    census->cluster = cluster;
    return census;
}

static void forget_shapes(sc_census *census)
{
    for (size_t i = 0; i < PLACES; i++) {
        free(census->places[i]);
        census->places[i] = NULL;
    }
    census->shape_count = 0;
}

void sc_census_destroy(sc_census *census)
{
    sc_census_send(census);
    forget_shapes(census);
    sc_buffer_free(&census->worker);
    free(census);
}

void sc_census_introduce(sc_census *census, sc_text worker)
{
    sc_buffer_assign(&census->worker, worker);
}

static tally **place_of(sc_census *census, uint64_t shape)
{
    size_t place = shape % PLACES;
    while (census->places[place] != NULL && census->places[place]->shape != shape) {
        place = (place + 1) % PLACES;
    }
    return &census->places[place];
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
static void notice_fork(sc_census *census)
{
    if (census->owner != 0 && census->owner != sc_pool_owner(census->cluster->pool)) {
        sc_census_send(census);
    }
}

void sc_census_meet(sc_census *census, uint64_t shape, const sc_dialect *dialect, sc_text sql)
{
    notice_fork(census);
    tally **place = place_of(census, shape);
    if (*place != NULL || census->shape_count == MOST_SHAPES || census->cluster->ring == NULL) {
        return;
    }
    sc_buffer text = {0};
    sc_sql_shape(dialect, (sc_text){sql.data, sql.length < LONGEST_READ ? sql.length : LONGEST_READ}, &text);
    shorten(&text);
    *place = sc_allocate(sizeof(tally) + text.length);
    (*place)->shape = shape;
    (*place)->text = (sc_text){memcpy((*place)->bytes, sc_buffer_text(&text).data, text.length), text.length};
    census->shape_count++;
    sc_buffer_free(&text);
}

/* Names may hold tabs and line breaks. */
static void put_column(sc_buffer *line, sc_text text)
{
    sc_buffer_append_byte(line, '\t');
    for (size_t i = 0; i < text.length; i++) {
        sc_buffer_append_byte(line, (char)((unsigned char)text.data[i] < ' ' ? ' ' : text.data[i]));
    }
}

static void count_cause(sc_census *census, uint64_t shape, const sc_cause *cause)
{
    sc_buffer line = {0};
    sc_buffer_printf(&line, "outdated\t%" PRIu32 "\t%" PRIu32, (sc_author)shape, cause->author);
    put_column(&line, sc_text_of(cause->clock));
    uint64_t *count = sc_map_get(&census->causes, sc_buffer_text(&line));
    if (count == NULL && census->causes.count < MOST_CAUSES) {
        count = sc_allocate(sizeof(*count));
        sc_map_put(&census->causes, sc_buffer_text(&line), count);
    }
    if (count != NULL) {
        ++*count;
    }
    sc_buffer_free(&line);
}

static void add(sc_census *census, tally *own, sc_count count, uint64_t amount)
{
    census->totals[count] += amount;
    if (own != NULL) {
        own->counts[count] += amount;
        own->is_counted = true;
    }
}

static void note_activity(sc_census *census, sc_moment now)
{
    if (census->owner == 0) {
        census->owner = sc_pool_owner(census->cluster->pool);
    }
    if (census->busy_since == 0) {
        census->busy_since = now;
    } else if (now - census->busy_since >= INTERVAL) {
        sc_census_send(census);
    }
}

/* A majority vote, in which each other reason cancels one for the reason that stands. */
static void vote(tally *own, const char *reason)
{
    if (strncmp(own->reason, reason, sizeof(own->reason) - 1) == 0) {
        own->votes++;
    } else if (own->votes > 1) {
        own->votes--;
    } else {
        *stpncpy(own->reason, reason, sizeof(own->reason) - 1) = '\0';
        own->votes = 1;
    }
}

static void count_run(sc_census *census, tally *own, const sc_report *report, const sc_census_item *item)
{
    bool is_miss = report->outcome == SC_OUTCOME_MISS;
    add(census, own, is_miss ? SC_COUNT_MISSES : item->is_read ? SC_COUNT_BYPASSES : SC_COUNT_WRITES, 1);
    add(census, own, SC_COUNT_DATABASE_TIME, (uint64_t)report->time / 1000);
    add(census, own, SC_COUNT_REFILLS, is_miss && item->is_refill);
    add(census, own, SC_COUNT_NEEDLESS, is_miss && item->is_needless);
    if (own != NULL) {
        vote(own, sc_report_reason(report));
    }
    if (report->cause.clock[0] != '\0') {
        count_cause(census, item->shape, &report->cause);
    }
}

void sc_census_count(sc_census *census, const sc_report *report, const sc_census_item *item)
{
    tally *own = *place_of(census, item->shape);
    if (report->outcome == SC_OUTCOME_HIT) {
        add(census, own, SC_COUNT_HITS, 1);
        add(census, own, SC_COUNT_SAVED_TIME, (uint64_t)item->saved_time / 1000);
        if (item->is_verified) {
            add(census, own, SC_COUNT_VERIFIED, 1);
            add(census, own, SC_COUNT_DIFFERENCES, report->differs);
        }
    } else if (item->is_read || item->is_write) {
        count_run(census, own, report, item);
    }
    note_activity(census, item->started);
}

void sc_census_count_memo(sc_census *census, bool was_found, sc_moment now)
{
    notice_fork(census);
    add(census, NULL, was_found ? SC_COUNT_MEMO_HITS : SC_COUNT_MEMO_MISSES, 1);
    note_activity(census, now);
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
static void write_summary(sc_census *census, sc_buffer *summary)
{
    sc_buffer_printf(summary, "worker\t%.*s\ntotals", SC_TEXT_ARGUMENTS(sc_buffer_text(&census->worker)));
    put_counts(summary, census->totals);
    sc_buffer_append_byte(summary, '\n');
    sc_map_each(&census->causes, put_cause, summary);
    tally *counted[MOST_SHAPES];
    size_t count = 0;
    for (size_t i = 0; i < PLACES; i++) {
        if (census->places[i] != NULL && census->places[i]->is_counted) {
            counted[count++] = census->places[i];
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

static void add_totals(const sc_census *census, sc_batch *batch, sc_node *node)
{
    for (sc_count i = 0; i < SC_COUNTS; i++) {
        if (census->totals[i] > 0) {
            char amount[sizeof("18446744073709551615")];
            (void)snprintf(amount, sizeof(amount), "%" PRIu64, census->totals[i]);
            sc_key key;
            sc_census_total_key(&key, census->cluster->key_namespace, i);
            sc_batch_add(batch, &(sc_request){.operation = SC_OPERATION_INCREMENT,
                                              .node = node,
                                              .key = sc_key_text(&key),
                                              .value = sc_text_of(amount)});
        }
    }
}

static void add_summary(sc_census *census, sc_batch *batch, sc_node *node)
{
    sc_buffer text = {0};
    sc_buffer packed = {0};
    write_summary(census, &text);
    sc_pack(sc_buffer_text(&text), &packed);
    /* In turn from a random start, so that a worker never overwrites its own. */
    census->slot = census->sender != census->owner ? randombytes_random() : census->slot + 1;
    census->sender = census->owner;
    sc_key key;
    sc_census_slot_key(&key, census->cluster->key_namespace, census->slot % SC_CENSUS_SLOTS);
    sc_batch_add(batch, &(sc_request){.operation = SC_OPERATION_SET,
                                      .node = node,
                                      .key = sc_key_text(&key),
                                      .value = sc_buffer_text(&packed),
                                      .ttl = SC_CENSUS_SECONDS});
    sc_buffer_free(&packed);
    sc_buffer_free(&text);
}

/* A clock server, since the worker has a connection to those anyway. NULL if none is up. */
static sc_node *find_receiver(const sc_cluster *cluster)
{
    for (size_t i = 0; cluster->ring != NULL && i < sc_clocks_server_count(cluster->clocks); i++) {
        if (!sc_node_is_backed_off(sc_clocks_server(cluster->clocks, i))) {
            return sc_clocks_server(cluster->clocks, i);
        }
    }
    return NULL;
}

void sc_census_send(sc_census *census)
{
    if (census->owner == 0) {
        return;
    }
    bool may_send = census->owner == getpid() && census->worker.length > 0;
    sc_node *node = may_send ? find_receiver(census->cluster) : NULL;
    if (node != NULL) {
        sc_batch *batch = sc_batch_create(census->cluster->pool);
        add_totals(census, batch, node);
        add_summary(census, batch, node);
        sc_batch_glance(batch);
        sc_batch_destroy(batch);
    }
    if (census->shape_count == MOST_SHAPES || (node == NULL && census->shape_count > 0)) {
        forget_shapes(census);
    }
    memset(census->totals, 0, sizeof(census->totals));
    sc_map_free(&census->causes, free);
    census->sent_at = node != NULL ? sc_pool_now(census->cluster->pool) : 0;
    census->busy_since = 0;
    census->owner = 0;
}

void sc_census_end_request(sc_census *census)
{
    if (census->busy_since != 0 &&
        (census->sent_at == 0 || census->busy_since - census->sent_at >= INTERVAL)) {
        sc_census_send(census);
    }
    census->busy_since = 0;
}
