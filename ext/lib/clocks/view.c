#include "lib/clocks/view.h"

#include <assert.h>
#include <xxhash.h>

#include "lib/base/memory.h"

void sc_view_drop_window(sc_view *view)
{
    sc_buffer_free(&view->notes);
    free(view->starts);
    view->starts = NULL;
    view->note_count = view->capacity = 0;
}

void sc_view_free(sc_view *view)
{
    sc_view_drop_window(view);
    sc_buffer_free(&view->announced);
    *view = (sc_view){0};
}

void sc_view_take_value(sc_view *view, sc_text value)
{
    if (view->is_journal) {
        sc_view_free(view);
    }
    /* Hashed, so that any value will do as a token and none is mistaken for no answer. */
    XXH128_canonical_t token;
    XXH128_canonicalFromHash(&token, XXH3_128bits(value.data, value.length));
    static_assert(sizeof(token) == sizeof(view->position), "a token takes a position's place in a stamp");
    memcpy(&view->position, &token, sizeof(token));
    view->answered = true;
}

static void append_notes(sc_view *view, sc_text notes)
{
    size_t end = view->notes.length + notes.length;
    sc_buffer_append_text(&view->notes, notes);
    for (sc_reader reader = {.rest = notes}; reader.rest.length > 0; sc_reader_field(&reader)) {
        view->starts = sc_grow(view->starts, &view->capacity, view->note_count + 1, sizeof(uint32_t));
        view->starts[view->note_count++] = (uint32_t)(end - reader.rest.length);
    }
}

/* Lets the window grow to twice its size first, so that each note is moved about once. */
static void trim_window(sc_view *view)
{
    if (view->notes.length <= 2 * SC_LONGEST_LOOK_BACK) {
        return;
    }
    size_t first = 0;
    while (first < view->note_count && view->notes.length - view->starts[first] > SC_LONGEST_LOOK_BACK) {
        first++;
    }
    size_t start = first < view->note_count ? view->starts[first] : view->notes.length;
    sc_buffer all = view->notes;
    view->notes = (sc_buffer){0};
    view->note_count = 0;
    append_notes(view, (sc_text){all.data + start, all.length - start});
    sc_buffer_free(&all);
}

void sc_view_take_news(sc_view *view, const sc_journal_news *news)
{
    bool same_epoch = view->is_journal && sc_position_shares_epoch(&view->position, &news->position);
    if (!same_epoch ||
        sc_position_sequence(&view->position) + news->note_count != sc_position_sequence(&news->position)) {
        view->notes.length = view->note_count = 0;
    }
    if (news->notes.length <= SC_LONGEST_LOOK_BACK + SC_LONGEST_LOOK_BACK / 2) {
        append_notes(view, news->notes);
        trim_window(view);
    } else {
        sc_view_drop_window(view); /* more than was asked for */
    }
    view->horizon = same_epoch ? view->horizon : 0;
    view->answered = view->is_journal = true;
    view->is_unsure = news->is_unsure;
    view->position = news->position;
    sc_buffer_assign(&view->announced, news->announced);
}

void sc_view_take_no_news(sc_view *view)
{
    view->answered = view->is_journal;
    view->is_unsure = false;
    view->announced.length = 0;
}

void sc_view_take_history(sc_view *view, const sc_journal_news *news)
{
    if (news->note_count > 0) {
        sc_view_take_news(view, news);
    } else if (sc_position_shares_epoch(&view->wanted, &view->position)) {
        view->horizon = sc_position_sequence(&view->wanted) + 1;
    }
}

static bool any_overlaps(sc_text notes, sc_text uses, sc_rules rules, sc_author *author)
{
    for (sc_reader reader = {.rest = notes}; reader.rest.length > 0;) {
        if (sc_overlaps(sc_change_read(sc_reader_field(&reader), author), uses, rules)) {
            return true;
        }
    }
    *author = 0;
    return false;
}

static sc_verdict_kind look_back(sc_view *view, const sc_position *stamp)
{
    uint64_t sequence = sc_position_sequence(stamp);
    if (sequence < view->horizon) {
        return SC_VERDICT_UNEXPLAINED;
    }
    if (!view->looks_back || sequence < sc_position_sequence(&view->wanted)) {
        view->wanted = *stamp;
    }
    view->looks_back = true;
    return SC_VERDICT_NEEDS_READING;
}

static sc_verdict_kind judge_ticks(sc_view *view, const sc_position *stamp, sc_text uses, sc_rules rules,
                                   sc_verdict *verdict)
{
    if (!view->is_journal || !sc_position_shares_epoch(stamp, &view->position)) {
        return SC_VERDICT_UNEXPLAINED;
    }
    if (sc_position_sequence(stamp) > sc_position_sequence(&view->position)) {
        return SC_VERDICT_NEEDS_READING;
    }
    uint64_t behind = sc_position_sequence(&view->position) - sc_position_sequence(stamp);
    size_t held = behind < view->note_count ? behind : view->note_count;
    if (held > 0) {
        size_t start = view->starts[view->note_count - held];
        if (any_overlaps((sc_text){view->notes.data + start, view->notes.length - start}, uses, rules,
                         &verdict->author)) {
            return SC_VERDICT_CHANGED;
        }
    }
    verdict->notes_passed = held;
    return held == behind ? SC_VERDICT_RENEWED : look_back(view, stamp);
}

sc_verdict sc_view_judge(sc_view *view, const sc_position *stamp, sc_text uses, sc_rules rules)
{
    assert(view->answered);
    sc_verdict verdict = {.kind = SC_VERDICT_FRESH};
    if (memcmp(stamp, &view->position, sizeof(*stamp)) != 0) {
        verdict.kind = judge_ticks(view, stamp, uses, rules, &verdict);
    }
    if (verdict.kind < SC_VERDICT_UNDER_WAY && view->announced.length > 0 &&
        any_overlaps(sc_buffer_text(&view->announced), uses, rules, &verdict.author)) {
        verdict.kind = SC_VERDICT_UNDER_WAY;
    }
    return verdict;
}
