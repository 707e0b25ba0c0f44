/* A worker adds every table's notes and judges few. So adding only appends, and notes are indexed once
 * testing them one by one has cost as much as that would. */
#include "lib/notes/history.h"

#include "lib/base/memory.h"

enum {
    FEW_NOTES = 8,     /* no index is quicker than testing so many */
    INDEXING_COST = 4, /* of one note, in tests */
};

static size_t start_of(const sc_history *history, size_t place)
{
    return place < history->count ? history->notes[place].start : history->bytes.length;
}

static sc_text change_at(const sc_history *history, size_t place)
{
    size_t start = start_of(history, place);
    return (sc_text){sc_buffer_text(&history->bytes).data + start, start_of(history, place + 1) - start};
}

static sc_text note_at(const sc_history *history, size_t place, sc_author *author)
{
    return sc_change_read(change_at(history, place), author);
}

static size_t weight_from(const sc_history *history, size_t place)
{
    return history->bytes.length - start_of(history, place) +
           (history->count - place) * sizeof(sc_history_note);
}

static void measure(sc_history *history)
{
    history->size = history->bytes.capacity + history->capacity * sizeof(sc_history_note) +
                    (history->index != NULL ? sc_index_size(history->index) : 0);
}

static void drop_index(sc_history *history)
{
    sc_index_free(history->index);
    history->index = NULL;
    history->indexed = 0;
}

/* A quarter goes at once, so that the rest is seldom moved. */
static void drop_oldest(sc_history *history)
{
    size_t dropped = 0;
    while (weight_from(history, dropped) > SC_LONGEST_HISTORY / 4 * 3) {
        history->after = history->notes[dropped++].sequence;
    }
    size_t start = start_of(history, dropped);
    if (start > 0) {
        history->bytes.length -= start;
        memmove(history->bytes.data, history->bytes.data + start, history->bytes.length);
    }
    history->count -= dropped;
    for (size_t i = 0; i < history->count; i++) {
        history->notes[i] = history->notes[i + dropped];
        history->notes[i].start -= start;
    }
    drop_index(history);
}

void sc_history_reset(sc_history *history, uint64_t after)
{
    sc_index_free(history->index);
    sc_buffer_free(&history->bytes);
    free(history->notes);
    *history = (sc_history){.after = after};
}

void sc_history_add(sc_history *history, uint64_t sequence, sc_text change)
{
    if (sequence <= (history->count > 0 ? history->notes[history->count - 1].sequence : history->after)) {
        return;
    }
    history->notes = sc_grow(history->notes, &history->capacity, history->count + 1, sizeof(sc_history_note));
    history->notes[history->count++] = (sc_history_note){sequence, history->bytes.length};
    sc_buffer_append_text(&history->bytes, change);
    if (weight_from(history, 0) > SC_LONGEST_HISTORY) {
        drop_oldest(history);
    }
    measure(history);
}

size_t sc_history_count(const sc_history *history, uint64_t since)
{
    if (history->count == 0 || history->notes[history->count - 1].sequence <= since) {
        return 0;
    }
    size_t low = 0;
    for (size_t high = history->count - 1; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (history->notes[middle].sequence <= since) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return history->count - low;
}

static size_t count_regions(sc_text uses)
{
    size_t count = 0;
    for (sc_reader regions = sc_regions_open(uses); sc_regions_remain(&regions); count++) {
        sc_reader_field(&regions);
    }
    return count;
}

/* Brings the index up to date if that pays, given that the alternative is so many more tests. */
static bool update_index(sc_history *history, size_t tests)
{
    history->tests += tests;
    if (history->tests < (history->count - history->indexed) * INDEXING_COST) {
        return false;
    }
    if (history->index == NULL || sc_index_is_crowded(history->index)) {
        drop_index(history);
        history->index = sc_index_new(history->bytes.length);
    }
    for (sc_author author; history->indexed < history->count; history->indexed++) {
        sc_index_add(history->index, history->bytes.data, note_at(history, history->indexed, &author),
                     history->indexed);
    }
    history->tests = 0;
    measure(history);
    return true;
}

/* The index knows no sources. Where it finds a repeat that spares, the notes are tested one by one: that
 * befalls an entry about once, and in place of a miss. */
bool sc_history_overlaps(sc_history *history, uint64_t since, sc_text uses, sc_source source, sc_rules rules,
                         sc_author *author)
{
    size_t behind = sc_history_count(history, since);
    size_t first = history->count - behind;
    size_t end = history->count;
    size_t tests = behind > FEW_NOTES ? behind * count_regions(uses) : 0;
    if (tests > 0 && update_index(history, tests)) {
        sc_index_search search = {history->bytes.data, first, uses, rules, .steps = tests / 2};
        sc_index_answer answer = sc_index_find(history->index, &search);
        if (answer == SC_INDEX_FOUND && !sc_repeat_spares(change_at(history, search.found), source)) {
            note_at(history, search.found, author);
            return true;
        }
        end = answer == SC_INDEX_NONE ? first : end;
    }
    while (end > first) {
        if (!sc_repeat_spares(change_at(history, --end), source) &&
            sc_overlaps(note_at(history, end, author), uses, rules)) {
            return true;
        }
    }
    *author = 0;
    return false;
}
