#include "lib/notes/changes.h"

#include <endian.h>

#include "lib/base/memory.h"
#include "lib/notes/overlap.h"

/* In the place of an author. The source follows it, and then the change. */
#define REPEAT_MARK SC_TEXT("\xff\xff\xff\xff")
#define REPEAT_HEAD_SIZE (sizeof(sc_author) + sizeof(sc_source))

const sc_clock_change *sc_changes_find(const sc_changes *changes, sc_text clock)
{
    return sc_map_get(&changes->by_clock, clock);
}

static sc_clock_change *mention(sc_changes *changes, sc_text clock)
{
    sc_clock_change *change = sc_map_get(&changes->by_clock, clock);
    if (change == NULL) {
        change = sc_allocate(sizeof(*change));
        change->clock = sc_map_put(&changes->by_clock, clock, change);
        change->is_nothing = true;
        changes->items = sc_grow(changes->items, &changes->capacity, changes->count + 1, sizeof(void *));
        changes->items[changes->count++] = change;
    }
    return change;
}

void sc_changes_add(sc_changes *changes, sc_text clock, sc_text note)
{
    sc_clock_change *change = mention(changes, clock);
    if (change->is_nothing) {
        change->is_nothing = false;
        sc_buffer_assign(&change->note, note);
    } else {
        sc_note_merge(&change->note, note);
    }
}

void sc_changes_add_whole(sc_changes *changes, sc_text clocks)
{
    for (sc_text clock; sc_tables_next(&clocks, &clock);) {
        sc_changes_add(changes, clock, SC_TEXT(""));
    }
}

void sc_changes_add_nothing(sc_changes *changes, sc_text clock)
{
    mention(changes, clock);
}

void sc_changes_add_all(sc_changes *changes, const sc_changes *others)
{
    for (size_t i = 0; i < others->count; i++) {
        const sc_clock_change *other = others->items[i];
        sc_clock_change *own = mention(changes, other->clock);
        if (!other->is_nothing) {
            own->author = own->author != 0 ? own->author : other->author;
            sc_changes_add(changes, other->clock, sc_buffer_text(&other->note));
        }
    }
}

void sc_changes_sign(sc_changes *changes, sc_author author)
{
    for (size_t i = 0; i < changes->count; i++) {
        if (changes->items[i]->author == 0) {
            changes->items[i]->author = author;
        }
    }
}

void sc_change_write(const sc_clock_change *change, sc_buffer *out)
{
    sc_author author = htole32(change->author < UINT32_MAX ? change->author : 0);
    sc_buffer_assign(out, (sc_text){(const char *)&author, sizeof(author)});
    sc_buffer_append_text(out, sc_buffer_text(&change->note));
}

void sc_repeat_write_head(sc_source source, sc_buffer *out)
{
    sc_buffer_assign(out, REPEAT_MARK);
    sc_buffer_append(out, &(sc_source){htole64(source)}, sizeof(source));
}

static bool has_repeat_head(sc_text bytes)
{
    return bytes.length >= REPEAT_HEAD_SIZE && sc_text_starts_with(bytes, REPEAT_MARK);
}

bool sc_repeat_spares(sc_text bytes, sc_source source)
{
    return source != SC_SOURCE_UNKNOWN && has_repeat_head(bytes) &&
           memcmp(bytes.data + REPEAT_MARK.length, &(sc_source){htole64(source)}, sizeof(source)) == 0;
}

sc_text sc_change_read(sc_text bytes, sc_author *author)
{
    *author = 0;
    if (has_repeat_head(bytes)) {
        bytes = (sc_text){bytes.data + REPEAT_HEAD_SIZE, bytes.length - REPEAT_HEAD_SIZE};
    }
    if (bytes.length < sizeof(*author)) {
        return SC_TEXT("");
    }
    memcpy(author, bytes.data, sizeof(*author));
    *author = le32toh(*author);
    return (sc_text){bytes.data + sizeof(*author), bytes.length - sizeof(*author)};
}

sc_text sc_changes_overlap(const sc_changes *changes, sc_basis basis)
{
    for (sc_dependency on; changes->count > 0 && sc_basis_next(&basis, &on);) {
        const sc_clock_change *change = sc_changes_find(changes, on.clock);
        if (change != NULL && !change->is_nothing &&
            sc_overlaps(sc_buffer_text(&change->note), on.uses, SC_RULES_WITHOUT_SHOWN)) {
            return on.clock;
        }
    }
    return SC_TEXT("");
}

void sc_changes_free(sc_changes *changes)
{
    for (size_t i = 0; i < changes->count; i++) {
        sc_buffer_free(&changes->items[i]->note);
    }
    sc_map_free(&changes->by_clock, free);
    free(changes->items);
    *changes = (sc_changes){0};
}
