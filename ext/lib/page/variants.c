/* As bytes, a list is its refusal, the number of inputs, the kind, name and place of each, and then the
 * expiry and marks of each variant. */
#include "lib/page/variants.h"

#include <xxhash.h>

#include "lib/base/reader.h"

static void append_input(sc_variants *list, sc_input input, sc_buffer *scratch)
{
    scratch->length = 0;
    list->read(input, scratch);
    list->own[list->input_count] = (sc_mark)(XXH3_64bits(scratch->data, scratch->length) % UINT16_MAX + 1);
    list->inputs[list->input_count++] = input;
}

void sc_variants_decode(sc_variants *list, sc_text bytes, sc_input_reader *read)
{
    sc_reader reader = {.rest = bytes};
    sc_buffer scratch = {0};
    list->read = read;
    list->input_count = list->count = 0;
    list->refusal = sc_reader_field(&reader);
    for (uint64_t left = sc_reader_number(&reader); left > 0 && !reader.failed; left--) {
        uint64_t kind = sc_reader_number(&reader);
        sc_text name = sc_reader_field(&reader);
        sc_text place = sc_reader_field(&reader);
        reader.failed |= kind >= SC_INPUT_ALL_SERVER || list->input_count == SC_MOST_INPUTS;
        if (!reader.failed) {
            append_input(list, (sc_input){(sc_input_kind)kind, name, place}, &scratch);
        }
    }
    while (reader.rest.length > 0 && !reader.failed && list->count < SC_MOST_VARIANTS) {
        sc_variant *variant = &list->variants[list->count++];
        *variant = (sc_variant){.expires = (sc_moment)sc_reader_number(&reader)};
        sc_text marks = sc_reader_bytes(&reader, list->input_count * sizeof(sc_mark));
        memcpy(variant->marks, marks.data, marks.length);
    }
    if (reader.failed) {
        list->input_count = list->count = list->refusal.length = 0;
    }
    sc_buffer_free(&scratch);
}

void sc_variants_encode(const sc_variants *list, sc_buffer *out)
{
    sc_buffer_put_field(out, list->count == 0 ? list->refusal : SC_TEXT(""));
    sc_buffer_put_number(out, list->input_count);
    for (size_t i = 0; i < list->input_count; i++) {
        sc_buffer_put_number(out, list->inputs[i].kind);
        sc_buffer_put_field(out, list->inputs[i].name);
        sc_buffer_put_field(out, list->inputs[i].place);
    }
    for (size_t i = 0; i < list->count; i++) {
        sc_buffer_put_number(out, (uint64_t)list->variants[i].expires);
        sc_buffer_append(out, list->variants[i].marks, list->input_count * sizeof(sc_mark));
    }
}

static size_t count_differences(const sc_variants *list, const sc_variant *variant, const sc_input **first)
{
    size_t count = 0;
    *first = NULL;
    for (size_t i = list->input_count; i-- > 0;) {
        if (variant->marks[i] != 0 && variant->marks[i] != list->own[i]) {
            *first = &list->inputs[i];
            count++;
        }
    }
    return count;
}

const sc_variant *sc_variants_nearest(const sc_variants *list, const sc_input **difference)
{
    const sc_variant *nearest = NULL;
    size_t fewest = SIZE_MAX;
    *difference = NULL;
    for (size_t i = list->count; i-- > 0 && fewest > 0;) {
        const sc_input *first = NULL;
        size_t count = count_differences(list, &list->variants[i], &first);
        if (count < fewest) {
            nearest = &list->variants[i];
            fewest = count;
            *difference = first;
        }
    }
    return nearest;
}

sc_digest sc_variants_key(const sc_variants *list, const sc_variant *variant, const sc_digest *address)
{
    sc_buffer all = {0};
    sc_buffer value = {0};
    for (size_t i = 0; variant != NULL && i < list->input_count; i++) {
        if (variant->marks[i] != 0) {
            value.length = 0;
            list->read(list->inputs[i], &value);
            sc_buffer_put_number(&all, list->inputs[i].kind);
            sc_buffer_put_field(&all, list->inputs[i].name);
            sc_buffer_put_field(&all, sc_buffer_text(&value));
        }
    }
    sc_digest key = sc_digest_of(NULL, (sc_text[]){sc_digest_text(address), sc_buffer_text(&all)}, 2);
    sc_buffer_free(&all);
    sc_buffer_free(&value);
    return key;
}

static void drop_variants(sc_variants *list, sc_moment now)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        const sc_input *first = NULL;
        if (list->variants[i].expires > now && count_differences(list, &list->variants[i], &first) > 0) {
            list->variants[kept++] = list->variants[i];
        }
    }
    list->count = kept;
}

static void drop_unread_inputs(sc_variants *list)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->input_count; i++) {
        bool is_read = false;
        for (sc_variant *variant = list->variants; variant < list->variants + list->count; variant++) {
            sc_mark mark = variant->marks[i];
            variant->marks[i] = 0;
            variant->marks[kept] = mark;
            is_read |= mark != 0;
        }
        list->inputs[kept] = list->inputs[i];
        list->own[kept] = list->own[i];
        kept += is_read;
    }
    list->input_count = kept;
}

/* SC_MOST_INPUTS if it is new, and there is no room. */
static size_t number_of(sc_variants *list, sc_input input, sc_buffer *scratch)
{
    size_t i = 0;
    while (i < list->input_count &&
           (list->inputs[i].kind != input.kind || !sc_text_equal(list->inputs[i].name, input.name))) {
        i++;
    }
    if (i == list->input_count && i < SC_MOST_INPUTS) {
        append_input(list, input, scratch);
    }
    return i;
}

const sc_variant *sc_variants_add(sc_variants *list, const sc_input *inputs, size_t count, sc_moment now,
                                  sc_moment expires)
{
    drop_variants(list, now);
    drop_unread_inputs(list);
    sc_variant added = {.expires = expires};
    sc_buffer scratch = {0};
    bool has_room = list->count < SC_MOST_VARIANTS;
    for (size_t i = 0; i < count && has_room; i++) {
        size_t number = number_of(list, inputs[i], &scratch);
        has_room = number < SC_MOST_INPUTS;
        if (has_room) {
            added.marks[number] = list->own[number];
        }
    }
    sc_buffer_free(&scratch);
    if (!has_room) {
        return NULL;
    }
    list->variants[list->count] = added;
    return &list->variants[list->count++];
}
