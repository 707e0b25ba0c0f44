/* A region is appended as it is until the bytes pass their limit. Only then are they decoded and widened. */
#include "lib/notes/region.h"

#include <assert.h>
#include <xxhash.h>

#include "lib/base/memory.h"
#include "lib/notes/region_format.h"
#include "lib/sql/tables.h"

enum {
    LAYOUT_OF_NAMES = 0,
};

typedef struct {
    size_t largest;
    bool holds_changes;
} list_kind;

static const list_kind note_kind = {SC_LARGEST_NOTE, true};
static const list_kind uses_kind = {SC_LARGEST_USES, false};

/* A value's upper half names its pin, as column * 4 + side. So sorting groups the values by pin. */
static uint32_t pin_of(uint64_t value)
{
    return (uint32_t)(value >> 32);
}

static void push(sc_region *region, uint64_t value)
{
    region->values = sc_grow(region->values, &region->value_capacity, region->value_count + 1, sizeof(value));
    region->values[region->value_count++] = value;
}

void sc_region_pin(sc_region *region, unsigned sides, size_t column, uint32_t hash)
{
    assert(column <= UINT16_MAX);
    for (unsigned side = 1; side <= 2; side++) {
        if (sides & side) {
            push(region, (uint64_t)(column * 4 + side) << 32 | hash);
        }
    }
}

void sc_region_reset(sc_region *region, unsigned traits)
{
    *region =
        (sc_region){.traits = traits, .values = region->values, .value_capacity = region->value_capacity};
}

void sc_region_free(sc_region *region)
{
    free(region->values);
    *region = (sc_region){0};
}

static int compare_values(const void *left, const void *right)
{
    uint64_t first = *(const uint64_t *)left;
    uint64_t second = *(const uint64_t *)right;
    return (first > second) - (first < second);
}

static void sort_values(sc_region *region)
{
    if (region->value_count < 2) {
        return;
    }
    qsort(region->values, region->value_count, sizeof(uint64_t), compare_values);
    size_t kept = 1;
    for (size_t i = 1; i < region->value_count; i++) {
        if (region->values[i] != region->values[kept - 1]) {
            region->values[kept++] = region->values[i];
        }
    }
    region->value_count = kept;
}

/* How many values, from `start` on, are of the same pin. */
static size_t pin_size(const sc_region *region, size_t start)
{
    size_t end = start;
    while (end < region->value_count && pin_of(region->values[end]) == pin_of(region->values[start])) {
        end++;
    }
    return end - start;
}

/* Whether the pin after this one is its other side, with the same values. */
static bool has_twin(const sc_region *region, size_t start, size_t size)
{
    bool same = pin_size(region, start + size) == size;
    for (size_t i = start; same && i < start + size; i++) {
        same = region->values[i + size] == region->values[i] + ((uint64_t)1 << 32);
    }
    return same;
}

static void put_four_bytes(sc_buffer *out, uint32_t number)
{
    const unsigned char bytes[] = {number & 0xff, (number >> 8) & 0xff, (number >> 16) & 0xff, number >> 24};
    sc_buffer_append(out, bytes, sizeof(bytes));
}

/* Its values are sorted. */
static void encode(const sc_region *region, sc_buffer *out)
{
    sc_buffer body = {0};
    sc_buffer_put_number(&body, region->traits);
    sc_buffer_put_number(&body, region->columns);
    sc_buffer_put_number(&body, region->deciding);
    for (size_t start = 0; start < region->value_count;) {
        size_t size = pin_size(region, start);
        bool both = has_twin(region, start, size);
        sc_buffer_put_number(&body, pin_of(region->values[start]) | (both ? 3 : 0));
        sc_buffer_put_number(&body, size * SC_PIN_HASH_SIZE);
        for (size_t i = start; i < start + size; i++) {
            put_four_bytes(&body, (uint32_t)region->values[i]);
        }
        start += both ? 2 * size : size;
    }
    sc_buffer_put_field(out, sc_buffer_text(&body));
    sc_buffer_free(&body);
}

static bool decode(sc_stored_region stored, sc_region *region)
{
    sc_region_reset(region, (unsigned)stored.traits);
    region->columns = stored.columns;
    region->deciding = stored.deciding;
    for (sc_stored_pin pin; sc_pins_next(&stored.pins, &pin);) {
        for (size_t i = 0; i < pin.hashes.length / SC_PIN_HASH_SIZE; i++) {
            sc_region_pin(region, pin.sides, pin.column, sc_pin_hash_at(pin.hashes, i));
        }
    }
    sort_values(region);
    return !stored.pins.failed;
}

/* Makes `region` cover `other` too. A pin that one of them lacks allows any value, and so it goes. */
static void join(sc_region *region, const sc_region *other)
{
    sc_region joined = {.traits = region->traits & other->traits,
                        .columns = region->columns | other->columns,
                        .deciding = region->deciding | other->deciding};
    const uint64_t *left = region->values;
    const uint64_t *right = other->values;
    for (size_t i = 0, j = 0; i < region->value_count && j < other->value_count;) {
        uint32_t left_pin = pin_of(left[i]);
        uint32_t right_pin = pin_of(right[j]);
        size_t left_end = left_pin <= right_pin ? i + pin_size(region, i) : i;
        size_t right_end = right_pin <= left_pin ? j + pin_size(other, j) : j;
        while (left_pin == right_pin && (i < left_end || j < right_end)) {
            uint64_t value = j == right_end || (i < left_end && left[i] < right[j]) ? left[i] : right[j];
            push(&joined, value);
            i += i < left_end && left[i] == value;
            j += j < right_end && right[j] == value;
        }
        i = left_end;
        j = right_end;
    }
    sc_region_free(region);
    *region = joined;
}

/* Early columns tend to be the keys that reads ask for, so their values are the last to go. */
static void drop_costliest_pin(sc_region *regions, size_t count)
{
    sc_region *owner = NULL;
    size_t found = 0;
    size_t highest = 0;
    for (sc_region *region = regions; region < regions + count; region++) {
        for (size_t start = 0, size; start < region->value_count; start += size) {
            size = pin_size(region, start);
            size_t cost = size * (pin_of(region->values[start]) / 4 + 1);
            if (cost >= highest) {
                owner = region;
                found = start;
                highest = cost;
            }
        }
    }
    assert(owner != NULL); /* regions without pins take a few bytes */
    size_t size = pin_size(owner, found);
    owner->value_count -= size;
    memmove(owner->values + found, owner->values + found + size,
            (owner->value_count - found) * sizeof(uint64_t));
}

/* Joins the regions of each kind into joined[kind]. All uses are of kind 0. False if one is malformed. */
static bool join_by_kind(sc_text bytes, list_kind list, sc_region *joined, bool *present)
{
    sc_region next = {0};
    bool well_formed = true;
    for (sc_reader regions = sc_regions_open(bytes); well_formed && sc_regions_remain(&regions);) {
        sc_stored_region stored = sc_regions_next(&regions);
        uint64_t kind = list.holds_changes ? stored.traits : 0;
        well_formed = kind <= SC_CHANGE_UPDATE && decode(stored, present[kind] ? &next : &joined[kind]);
        if (well_formed && present[kind]) {
            join(&joined[kind], &next);
        } else if (well_formed) {
            present[kind] = true;
        }
    }
    sc_region_free(&next);
    return well_formed;
}

/* It leaves a quarter free, so that a long run of regions is not widened after each one. */
static void keep_within_limit(sc_buffer *bytes, list_kind list)
{
    if (bytes->length <= list.largest) {
        return;
    }
    sc_region joined[SC_CHANGE_UPDATE + 1] = {0};
    bool present[SC_COUNT(joined)] = {0};
    bool well_formed = join_by_kind(sc_buffer_text(bytes), list, joined, present);
    bytes->length = 0;
    while (well_formed) {
        bytes->length = SC_REGIONS_HEAD;
        for (size_t kind = 0; kind < SC_COUNT(joined); kind++) {
            if (present[kind]) {
                encode(&joined[kind], bytes);
            }
        }
        if (bytes->length <= list.largest / 4 * 3) {
            break;
        }
        drop_costliest_pin(joined, SC_COUNT(joined));
    }
    for (size_t kind = 0; kind < SC_COUNT(joined); kind++) {
        sc_region_free(&joined[kind]);
    }
}

bool sc_region_copy_pin(const sc_stored_region *from, unsigned from_side, size_t from_column, sc_region *to,
                        unsigned to_side, size_t to_column)
{
    sc_reader pins = from->pins;
    for (sc_stored_pin pin; sc_pins_next(&pins, &pin);) {
        if (pin.column == from_column && (pin.sides & from_side)) {
            for (size_t i = 0; i < pin.hashes.length / SC_PIN_HASH_SIZE; i++) {
                sc_region_pin(to, to_side, to_column, sc_pin_hash_at(pin.hashes, i));
            }
            return true;
        }
    }
    return false;
}

void sc_regions_start(sc_buffer *out, uint32_t layout)
{
    out->length = 0;
    sc_buffer_append_byte(out, SC_REGIONS_VERSION);
    put_four_bytes(out, layout);
}

static void add(sc_buffer *bytes, sc_region *region, list_kind list)
{
    if (bytes->length > 0) {
        sort_values(region);
        encode(region, bytes);
        keep_within_limit(bytes, list);
    }
}

void sc_note_add(sc_buffer *note, sc_region *change)
{
    assert(change->traits >= SC_CHANGE_DELETE && change->traits <= SC_CHANGE_UPDATE);
    add(note, change, note_kind);
}

void sc_uses_add(sc_buffer *uses, sc_region *use)
{
    add(uses, use, uses_kind);
}

static void merge(sc_buffer *bytes, sc_text other, list_kind list)
{
    bool readable = sc_regions_comparable(sc_buffer_text(bytes), other) && other.length <= list.largest;
    size_t own_length = bytes->length;
    for (sc_reader regions = sc_regions_open(other); readable && sc_regions_remain(&regions);) {
        sc_text region = sc_reader_field(&regions);
        sc_reader own = sc_regions_open((sc_text){bytes->data, own_length});
        bool known = false;
        while (!known && sc_regions_remain(&own)) {
            known = sc_text_equal(sc_reader_field(&own), region);
        }
        readable = !regions.failed && !own.failed;
        if (!known) {
            sc_buffer_put_field(bytes, region);
        }
    }
    bytes->length = readable ? bytes->length : 0;
    keep_within_limit(bytes, list);
}

void sc_note_merge(sc_buffer *note, sc_text other)
{
    merge(note, other, note_kind);
}

void sc_uses_merge(sc_buffer *uses, sc_text other)
{
    merge(uses, other, uses_kind);
}

/* Two more columns of such a table, which a DDL updates. */
enum {
    DEFINITION = 1 << 1,
    REACH = 1 << 2,
};

/* As if the names were the values of a table's first column. */
static void list_names(sc_text names, sc_region region, unsigned sides, list_kind list, sc_buffer *out)
{
    for (sc_text name; sc_tables_next(&names, &name);) {
        sc_region_pin(&region, sides, 0, (uint32_t)XXH3_64bits(name.data, name.length));
    }
    sc_regions_start(out, LAYOUT_OF_NAMES);
    if (region.value_count > 0) {
        add(out, &region, list);
    }
    sc_region_free(&region);
}

static void note_names(sc_text names, uint64_t columns, sc_buffer *out)
{
    list_names(names, (sc_region){.traits = SC_CHANGE_UPDATE, .columns = columns},
               SC_PIN_BEFORE | SC_PIN_AFTER, note_kind, out);
}

void sc_note_of_names(sc_text names, sc_buffer *out)
{
    note_names(names, DEFINITION | REACH, out);
}

void sc_note_of_alteration(sc_text names, sc_buffer *out)
{
    note_names(names, DEFINITION, out);
}

void sc_uses_of_names(sc_text names, sc_buffer *out)
{
    list_names(names, (sc_region){.columns = DEFINITION}, SC_PIN_WANTED, uses_kind, out);
}

void sc_uses_of_reach(sc_text names, sc_buffer *out)
{
    list_names(names, (sc_region){.columns = REACH}, SC_PIN_WANTED, uses_kind, out);
}
