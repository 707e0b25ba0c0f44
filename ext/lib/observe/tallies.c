#include "lib/observe/tallies.h"

#include <assert.h>
#include <inttypes.h>

#include "lib/base/memory.h"
#include "lib/cache/summaries.h"
#include "lib/sql/lexer.h"

#define WHOLE_INTERVAL (30 * SC_SECOND)

enum {
    LONGEST_READ = 8 * 1024, /* of a statement, to find its text */
    LONGEST_WHOLE = 4000,
    LONGEST_LINE = 1024, /* but for one with a whole text */
    TEXT_HEAD = 160,
    TEXT_TAIL = 100,
    SHORTEST_ELISION = 48,
};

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
    if (from != NULL && sc_text_starts_with_folded(sc_buffer_text(text), "SELECT ")) {
        elide(text, strlen("SELECT "), (size_t)(from - text->data));
    }
    if (text->length > TEXT_HEAD + TEXT_TAIL) {
        elide(text, TEXT_HEAD, text->length - TEXT_TAIL);
    }
}

void sc_tallies_add(sc_tallies *tallies, uint64_t shape, const sc_dialect *dialect, sc_text sql)
{
    sc_tally **place = sc_tallies_place(tallies, shape);
    assert(*place == NULL && tallies->count < SC_MOST_TALLIES);
    sc_buffer whole = {0};
    sc_buffer text = {0};
    sc_sql_shape(dialect, (sc_text){sql.data, sql.length < LONGEST_READ ? sql.length : LONGEST_READ}, &whole);
    sc_buffer_assign(&text, sc_buffer_text(&whole));
    shorten(&text);
    if (text.length == whole.length) {
        whole.length = 0;
    } else if (whole.length > LONGEST_WHOLE) {
        elide(&whole, LONGEST_WHOLE / 2, whole.length - LONGEST_WHOLE / 2);
    }
    sc_tally *tally = *place = sc_allocate(sizeof(sc_tally) + text.length + whole.length);
    tally->shape = shape;
    tally->text = (sc_text){memcpy(tally->bytes, sc_buffer_text(&text).data, text.length), text.length};
    tally->whole = (sc_text){memcpy(tally->bytes + text.length, sc_buffer_text(&whole).data, whole.length),
                             whole.length};
    tallies->count++;
    sc_buffer_free(&text);
    sc_buffer_free(&whole);
}

void sc_tally_vote(sc_tally *tally, sc_reason reason, const char *explanation)
{
    if (strncmp(tally->explanation, explanation, sizeof(tally->explanation) - 1) == 0) {
        tally->votes++;
    } else if (tally->votes > 1) {
        tally->votes--;
    } else {
        *stpncpy(tally->explanation, explanation, sizeof(tally->explanation) - 1) = '\0';
        tally->reason = reason;
        tally->votes = 1;
    }
}

static void put_shape(sc_buffer *summary, sc_tally *tally)
{
    sc_buffer_printf(summary, "shape\t%" PRIu32, (sc_author)tally->shape);
    sc_counts_convert(tally->counts, SC_SHAPE_COUNTS);
    sc_counts_put(summary, tally->counts, SC_SHAPE_COUNTS);
    sc_buffer_printf(summary, "\t%s\t", sc_reason_name(tally->reason));
    sc_buffer_append_on_one_line(summary, sc_text_of(tally->explanation));
    sc_buffer_append_byte(summary, '\t');
    sc_buffer_append_on_one_line(summary, tally->text);
    sc_buffer_append_byte(summary, '\n');
    memset(tally->counts, 0, sizeof(tally->counts));
    tally->is_counted = false;
    tally->votes = 0;
}

/* Whole texts are long and do not change, so each goes only now and then, and few at a time. */
static void put_wholes(sc_buffer *summary, sc_tally *const *counted, size_t count, sc_moment now)
{
    size_t end = summary->length + SC_LARGEST_SUMMARY / 4;
    for (size_t i = 0; i < count; i++) {
        sc_tally *tally = counted[i];
        bool is_due = tally->whole_sent_at == 0 || now - tally->whole_sent_at >= WHOLE_INTERVAL;
        if (is_due && tally->whole.length > 0 && summary->length + tally->whole.length <= end) {
            sc_buffer_printf(summary, "whole\t%" PRIu32 "\t", (sc_author)tally->shape);
            sc_buffer_append_on_one_line(summary, tally->whole);
            sc_buffer_append_byte(summary, '\n');
            tally->whole_sent_at = now;
        }
    }
}

static int by_weight(const void *left, const void *right)
{
    const uint64_t *counts[] = {(*(sc_tally *const *)left)->counts, (*(sc_tally *const *)right)->counts};
    uint64_t weights[2];
    for (size_t i = 0; i < 2; i++) {
        weights[i] = counts[i][SC_COUNT_DATABASE_TIME] + counts[i][SC_COUNT_SAVED_TIME] +
                     counts[i][SC_COUNT_CACHE_TIME];
    }
    return (weights[0] < weights[1]) - (weights[0] > weights[1]);
}

void sc_tallies_put(sc_tallies *tallies, sc_buffer *summary, sc_moment now)
{
    sc_tally *counted[SC_MOST_TALLIES];
    size_t count = 0;
    for (size_t i = 0; i < SC_TALLY_PLACES; i++) {
        if (tallies->places[i] != NULL && tallies->places[i]->is_counted) {
            counted[count++] = tallies->places[i];
        }
    }
    qsort(counted, count, sizeof(void *), by_weight);
    put_wholes(summary, counted, count, now);
    for (size_t i = 0; i < count && summary->length < SC_LARGEST_SUMMARY - LONGEST_LINE; i++) {
        put_shape(summary, counted[i]);
    }
}

void sc_tallies_free(sc_tallies *tallies)
{
    for (size_t i = 0; tallies->count > 0 && i < SC_TALLY_PLACES; i++) {
        free(tallies->places[i]);
        tallies->places[i] = NULL;
    }
    tallies->count = 0;
}
