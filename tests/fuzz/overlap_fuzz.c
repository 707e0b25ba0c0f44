/* Notes and uses are read within bounds whatever they hold, merging keeps within the largest size, and a
 * history answers as its notes do. The input is a byte that says where to cut the rest in two. */
#include <assert.h>

#include "lib/notes/history.h"
#include "lib/notes/region.h"

static void check_merging(sc_text first, sc_text second, void (*merge)(sc_buffer *, sc_text), size_t largest)
{
    sc_buffer merged = {0};
    sc_buffer_assign(&merged, first);
    /* A long part takes it past the limit, so that it is decoded and widened. */
    sc_buffer filler = {0};
    sc_region part = {.traits = SC_CHANGE_DELETE};
    for (uint32_t hash = 0; hash < largest / 4 - 8; hash++) {
        sc_region_pin(&part, SC_PIN_BEFORE, 0, hash);
    }
    sc_regions_start(&filler, 0);
    (largest == SC_LARGEST_NOTE ? sc_note_add : sc_uses_add)(&filler, &part);
    merge(&merged, second);
    merge(&merged, sc_buffer_text(&filler));
    assert(merged.length <= largest);
    sc_overlaps(sc_buffer_text(&merged), sc_buffer_text(&merged), SC_RULES_ALL);
    sc_region_free(&part);
    sc_buffer_free(&filler);
    sc_buffer_free(&merged);
}

/* Its notes are what lies between the bytes 0xff, and then some that overlap nothing, so that it is indexed.
 */
static void check_history(sc_text notes, sc_text uses, sc_rules rules)
{
    sc_history history = {0};
    sc_clock_change change = {0};
    sc_buffer bytes = {0};
    sc_author newest_overlap = 0;
    bool overlapping[64] = {0};
    while (++change.author < 64) {
        const char *end = memchr(notes.data, 0xff, notes.length);
        size_t length = end != NULL ? (size_t)(end - notes.data) : notes.length;
        sc_regions_start(&change.note, 0);
        sc_buffer_append(&change.note, notes.data, length);
        notes = (sc_text){notes.data + length + (end != NULL), notes.length - length - (end != NULL)};
        sc_change_write(&change, &bytes);
        sc_history_add(&history, change.author, sc_buffer_text(&bytes));
        overlapping[change.author] = sc_overlaps(sc_buffer_text(&change.note), uses, rules);
        newest_overlap = overlapping[change.author] ? change.author : newest_overlap;
    }
    for (uint64_t since = 8; since-- > 0;) {
        sc_author author;
        bool overlaps = sc_history_overlaps(&history, since, uses, SC_SOURCE_UNKNOWN, rules, &author);
        assert(overlaps == (newest_overlap > since));
        assert(overlaps ? author > since && overlapping[author] : author == 0);
    }
    sc_history_reset(&history, 0);
    sc_buffer_free(&change.note);
    sc_buffer_free(&bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0) {
        return 0;
    }
    size_t cut = data[0] % size;
    sc_buffer note = {0};
    sc_buffer uses = {0};
    sc_regions_start(&note, 0);
    sc_regions_start(&uses, 0);
    sc_buffer_append(&note, data + 1, cut);
    sc_buffer_append(&uses, data + 1 + cut, size - 1 - cut);

    /* Fewer rules spare no more. */
    bool overlaps = sc_overlaps(sc_buffer_text(&note), sc_buffer_text(&uses), SC_RULES_ALL);
    assert(sc_overlaps(sc_buffer_text(&note), sc_buffer_text(&uses), SC_RULES_WITHOUT_SHOWN) || !overlaps);
    sc_overlaps((sc_text){(const char *)data, size}, (sc_text){(const char *)data, size}, SC_RULES_ALL);

    check_history((sc_text){(const char *)data + 1, cut}, sc_buffer_text(&uses), size % 3);

    bool as_uses = size % 16 == 0; /* seldom, since their filler is slow to make */
    check_merging(sc_buffer_text(&note), sc_buffer_text(&uses), as_uses ? sc_uses_merge : sc_note_merge,
                  as_uses ? SC_LARGEST_USES : SC_LARGEST_NOTE);
    sc_buffer_free(&note);
    sc_buffer_free(&uses);
    return 0;
}
