/* Changes are grouped by form (overlap.h), and listed by form, column and value. For one use and one form,
 * the changes that have a value in common with a pin are tested. That pin is then *apart* from all the
 * others, and as soon as the pins that are apart prove the form harmless, those others need no test. Pins
 * with short lists go first, so `WHERE shop = 1 AND id = 7` is settled by id, however many writes were to
 * shop 1. */
#include "lib/notes/index.h"

#include "lib/base/map.h"
#include "lib/base/memory.h"
#include "lib/notes/region.h"

typedef struct {
    uint32_t place;  /* of its note */
    uint32_t offset; /* in the block */
} change_reference;

typedef struct form {
    struct form *next;
    uint32_t number;
    uint64_t pinned; /* columns */
    change_reference newest;
} form;

typedef struct {
    uint32_t key;
    uint32_t older; /* in the same bucket: an index in `listings` plus 1, or 0 */
    change_reference change;
} listing;

struct sc_index {
    sc_map forms_by_bytes;
    form *forms;
    sc_buffer form_bytes; /* scratch */
    size_t forms_size;

    listing *listings;
    size_t count, capacity;

    char head[SC_REGIONS_HEAD]; /* of the newest note */
    size_t alike_from;          /* from this place on, the notes have that head and changes of known kinds */
    size_t end;                 /* the place after the newest */

    size_t bucket_count;
    uint32_t buckets[]; /* the newest listing in each, as in `older` */
};

sc_index *sc_index_new(size_t bytes)
{
    size_t bucket_count = 64;
    while (bucket_count < bytes / 16) {
        bucket_count *= 2;
    }
    sc_index *index = sc_allocate(sizeof(sc_index) + bucket_count * sizeof(uint32_t));
    index->bucket_count = bucket_count;
    return index;
}

bool sc_index_is_crowded(const sc_index *index)
{
    return index->count > index->bucket_count * 8; /* a new one has at most 4 */
}

size_t sc_index_size(const sc_index *index)
{
    return sizeof(sc_index) + index->bucket_count * sizeof(uint32_t) + index->capacity * sizeof(listing) +
           index->forms_size;
}

void sc_index_free(sc_index *index)
{
    if (index != NULL) {
        sc_map_free(&index->forms_by_bytes, free);
        sc_buffer_free(&index->form_bytes);
        free(index->listings);
        free(index);
    }
}

static uint32_t key_of(const form *of, const sc_stored_pin *pin, size_t value)
{
    uint64_t all = (uint64_t)of->number << 48 ^ pin->column << 32 ^ sc_pin_hash_at(pin->hashes, value);
    all *= 0x9e3779b97f4a7c15;
    return (uint32_t)((all ^ all >> 32) * 0x9e3779b97f4a7c15 >> 32);
}

static form *form_of(sc_index *index, sc_stored_region change)
{
    sc_buffer *bytes = &index->form_bytes;
    uint64_t pinned = 0;
    bytes->length = 0;
    sc_buffer_put_number(bytes, change.traits);
    sc_buffer_put_number(bytes, change.columns);
    for (sc_stored_pin pin; sc_pins_next(&change.pins, &pin);) {
        sc_buffer_put_number(bytes, pin.column * 4 + pin.sides);
        pinned |= sc_column_bit(pin.column);
    }
    sc_buffer_put_number(bytes, change.pins.failed);

    form *found = sc_map_get(&index->forms_by_bytes, sc_buffer_text(bytes));
    if (found == NULL) {
        found = sc_allocate(sizeof(form));
        *found =
            (form){.next = index->forms, .number = (uint32_t)index->forms_by_bytes.count, .pinned = pinned};
        index->forms = found;
        index->forms_size += 3 * sizeof(form) + bytes->length; /* with its share of the map */
        sc_map_put(&index->forms_by_bytes, sc_buffer_text(bytes), found);
    }
    return found;
}

static void add_change(sc_index *index, sc_stored_region change, change_reference reference)
{
    form *own = form_of(index, change);
    own->newest = reference;
    for (sc_stored_pin pin; sc_pins_next(&change.pins, &pin);) {
        size_t values = pin.hashes.length / SC_PIN_HASH_SIZE;
        index->listings = sc_grow(index->listings, &index->capacity, index->count + values, sizeof(listing));
        for (size_t i = 0; i < values; i++) {
            uint32_t key = key_of(own, &pin, i);
            uint32_t *bucket = &index->buckets[key & (index->bucket_count - 1)];
            index->listings[index->count++] = (listing){key, *bucket, reference};
            *bucket = (uint32_t)index->count;
        }
    }
}

void sc_index_add(sc_index *index, const char *block, sc_text note, size_t place)
{
    index->end = place + 1;
    /* Its own head is uses with no region. What overlaps even those overlaps all. */
    if (note.length < SC_REGIONS_HEAD ||
        sc_overlaps(note, (sc_text){note.data, SC_REGIONS_HEAD}, SC_RULES_ALL)) {
        index->alike_from = place + 1;
        return;
    }
    if (memcmp(index->head, note.data, SC_REGIONS_HEAD) != 0) {
        memcpy(index->head, note.data, SC_REGIONS_HEAD);
        index->alike_from = place;
    }
    for (sc_reader changes = sc_regions_open(note); sc_regions_remain(&changes);) {
        change_reference reference = {(uint32_t)place, (uint32_t)(changes.rest.data - block)};
        add_change(index, sc_regions_next(&changes), reference);
    }
}

static sc_stored_region change_at(const sc_index_search *search, change_reference reference)
{
    /* It was read within bounds when it was added. */
    return sc_regions_next(&(sc_reader){{search->block + reference.offset, UINT32_MAX}, false});
}

static bool take_step(sc_index_search *search)
{
    search->steps -= search->steps > 0;
    return search->steps > 0;
}

static bool harms(sc_index_search *search, change_reference reference, const sc_stored_region *use)
{
    sc_stored_region change = change_at(search, reference);
    search->found = reference.place;
    return !sc_change_spares(&change, use, search->rules);
}

/* Tests the changes that have a value of the pin. It gives up past `depth` of them for each value. */
static sc_index_answer search_pin(const sc_index *index, sc_index_search *search, const form *of,
                                  const sc_stored_region *use, const sc_stored_pin *pin, size_t depth)
{
    size_t values = pin->hashes.length / SC_PIN_HASH_SIZE;
    size_t allowed = depth * values;
    for (size_t i = 0; i < values; i++) {
        if (!take_step(search)) {
            return SC_INDEX_GAVE_UP;
        }
        uint32_t key = key_of(of, pin, i);
        uint32_t next = index->buckets[key & (index->bucket_count - 1)];
        while (next != 0 && index->listings[next - 1].change.place >= search->first) {
            const listing *listed = &index->listings[next - 1];
            if (allowed-- == 0 || !take_step(search)) {
                return SC_INDEX_GAVE_UP;
            }
            if (listed->key == key && harms(search, listed->change, use)) {
                return SC_INDEX_FOUND;
            }
            next = listed->older;
        }
    }
    return SC_INDEX_NONE;
}

static sc_index_answer search_form(const sc_index *index, sc_index_search *search, const form *of,
                                   const sc_stored_region *use)
{
    sc_stored_region example = change_at(search, of->newest);
    uint64_t apart = 0;
    if (sc_form_spares(&example, use, search->rules, apart)) {
        return SC_INDEX_NONE;
    }
    if (harms(search, of->newest, use)) { /* this finds a form that harms whatever its values */
        return SC_INDEX_FOUND;
    }
    /* Past the use's 64th pin there is no bit, so a proof that needs one ends when the depth overflows. */
    for (uint32_t depth = 4; depth != 0 && take_step(search); depth *= 8) {
        sc_reader pins = use->pins;
        sc_stored_pin pin;
        for (uint64_t bit = 1; bit != 0 && sc_pins_next(&pins, &pin); bit <<= 1) {
            if ((apart & bit) || !(of->pinned & sc_column_bit(pin.column))) {
                continue;
            }
            sc_index_answer answer = search_pin(index, search, of, use, &pin, depth);
            apart |= answer == SC_INDEX_NONE ? bit : 0;
            if (answer == SC_INDEX_FOUND ||
                (answer == SC_INDEX_NONE && sc_form_spares(&example, use, search->rules, apart))) {
                return answer;
            }
        }
    }
    return SC_INDEX_GAVE_UP;
}

sc_index_answer sc_index_find(const sc_index *index, sc_index_search *search)
{
    bool comparable = sc_regions_comparable((sc_text){index->head, SC_REGIONS_HEAD}, search->uses);
    if (!comparable || index->alike_from > search->first) {
        search->found = (comparable ? index->alike_from : index->end) - 1;
        return SC_INDEX_FOUND;
    }
    for (sc_reader mentions = sc_regions_open(search->uses); sc_regions_remain(&mentions);) {
        sc_stored_region use = sc_regions_next(&mentions);
        for (const form *each = index->forms; each != NULL; each = each->next) {
            if (!take_step(search)) {
                return SC_INDEX_GAVE_UP;
            }
            sc_index_answer answer =
                each->newest.place >= search->first ? search_form(index, search, each, &use) : SC_INDEX_NONE;
            if (answer != SC_INDEX_NONE) {
                return answer;
            }
        }
    }
    return SC_INDEX_NONE;
}
