/* The decoders of an entry and of a memo's ingredients, on what whoever knows a login could seal. */
#include <stdlib.h>

#include "lib/cache/ingredients.h"
#include "lib/cache/packing.h"

static void check_round_trip(const sc_entry *entry, sc_moment now)
{
    sc_buffer bytes = {0};
    sc_buffer scratch = {0};
    sc_entry again;
    sc_entry_encode(entry, &bytes);
    if (!sc_entry_decode(sc_buffer_text(&bytes), 1, now, &again) ||
        !sc_unpack(again.result, SC_LARGEST_RESULT, &scratch, &again.result) ||
        !sc_text_equal(again.result, entry->result)) {
        abort();
    }
    sc_buffer_free(&bytes);
    sc_buffer_free(&scratch);
}

static size_t count_ingredients(const sc_entry *memo)
{
    size_t count = 0;
    sc_ingredient_reader reader = sc_ingredient_reader_open(memo, memo->ingredients);
    for (sc_ingredient one; sc_ingredient_reader_next(&reader, &one); count++) {
        sc_basis_take(&one.tables, SC_COMMON_CLOCKS);
    }
    sc_ingredient_reader_close(&reader);
    return count;
}

/* As a memo around this one would. */
static void list_again(const sc_entry *inner)
{
    sc_ingredients ingredients = {0};
    sc_buffer list = {0};
    sc_entry outer = {.expires = inner->expires + 3 * SC_SECOND * SC_LONGEST_TTL};
    sc_ingredients_add_list(&ingredients, inner, inner->ingredients, true);
    sc_ingredients_write(&ingredients, &outer, &list);
    if (count_ingredients(&outer) != (ingredients.is_partial ? 0 : ingredients.listed.count)) {
        abort();
    }
    sc_ingredients_free(&ingredients);
    sc_buffer_free(&list);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const int64_t lives[] = {-1, 0, 300, INT64_MAX};
    sc_buffer scratch = {0};
    sc_entry entry;
    if (sc_entry_decode((sc_text){(const char *)data, size}, lives[size % 4], SC_SECOND, &entry) &&
        sc_unpack(entry.result, SC_LARGEST_RESULT, &scratch, &entry.result)) {
        check_round_trip(&entry, SC_SECOND);
        list_again(&entry);
    }
    list_again(&(sc_entry){.ingredients = {(const char *)data, size}, .expires = SC_SECOND});
    sc_buffer_free(&scratch);
    return 0;
}
