#include "lib/statement/census_private.h"

#include <inttypes.h>
#include <unistd.h>

#include "lib/base/memory.h"
#include "lib/sql/lexer.h"

#define INTERVAL (2 * SC_SECOND)

enum {
    MOST_CAUSES = 256,
    LONGEST_READ = 8 * 1024, /* of a statement, to find its text */
    TEXT_HEAD = 160,
    TEXT_TAIL = 100,
    SHORTEST_ELISION = 48,
};

sc_census *sc_census_create(const sc_cluster *cluster)
{
    sc_census *census = sc_allocate(sizeof(*census));
    census->cluster = cluster;
    return census;
}

static void forget_shapes(sc_census *census)
{
    for (size_t i = 0; i < SC_CENSUS_PLACES; i++) {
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

static sc_tally **place_of(sc_census *census, uint64_t shape)
{
    size_t place = shape % SC_CENSUS_PLACES;
    while (census->places[place] != NULL && census->places[place]->shape != shape) {
        place = (place + 1) % SC_CENSUS_PLACES;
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
    sc_tally **place = place_of(census, shape);
    if (*place != NULL || census->shape_count == SC_MOST_SHAPES || census->cluster->ring == NULL) {
        return;
    }
    sc_buffer text = {0};
    sc_sql_shape(dialect, (sc_text){sql.data, sql.length < LONGEST_READ ? sql.length : LONGEST_READ}, &text);
    shorten(&text);
    *place = sc_allocate(sizeof(sc_tally) + text.length);
    (*place)->shape = shape;
    (*place)->text = (sc_text){memcpy((*place)->bytes, sc_buffer_text(&text).data, text.length), text.length};
    census->shape_count++;
    sc_buffer_free(&text);
}

static void count_cause(sc_census *census, uint64_t shape, const sc_cause *cause)
{
    sc_buffer line = {0};
    sc_buffer_printf(&line, "outdated\t%" PRIu32 "\t%" PRIu32, (sc_author)shape, cause->author);
    sc_summary_put_column(&line, sc_text_of(cause->clock));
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

static void add(sc_census *census, sc_tally *own, sc_count count, uint64_t amount)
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
static void vote(sc_tally *own, const char *reason)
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

static void count_run(sc_census *census, sc_tally *own, const sc_report *report, const sc_census_item *item)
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
    sc_tally *own = *place_of(census, item->shape);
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

void sc_census_send(sc_census *census)
{
    if (census->owner == 0) {
        return;
    }
    bool may_send = census->owner == getpid() && census->worker.length > 0;
    bool is_sent = may_send && sc_summary_send(census);
    if (census->shape_count == SC_MOST_SHAPES || (!is_sent && census->shape_count > 0)) {
        forget_shapes(census);
    }
    memset(census->totals, 0, sizeof(census->totals));
    sc_map_free(&census->causes, free);
    census->sent_at = is_sent ? sc_pool_now(census->cluster->pool) : 0;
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
