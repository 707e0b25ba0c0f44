/* `DELETE FROM shelf WHERE id = 2` deletes the parts whose shelf_id is 2, or sets that column to NULL.
 * Nothing is known of the parts after `DELETE FROM shelf WHERE label = 'a'`, nor of their own children's
 * rows. */
#include "lib/analysis/cascades.h"

#include "lib/analysis/values.h"
#include "lib/base/memory.h"
#include "lib/catalog/cascade.h"
#include "lib/notes/region.h"

enum {
    MOST_PARTS = 32,  /* of a key; the servers allow no more */
    MOST_STEPS = 256, /* notes that pass through a key; from then on they are of whole tables */
};

typedef struct {
    sc_cascade cascade;
    sc_tables clocks; /* holds the next two */
    sc_text parent, child;
    const sc_clock_change *cause; /* the parent's; NULL if it is not known */
    bool is_due;
} edge;

/* A key by the indexes of its columns. */
typedef struct {
    const sc_cascade *cascade;
    const sc_table *parent, *child;
    size_t count;
    struct part {
        size_t from, to;
        bool keeps_hashes;
    } parts[MOST_PARTS];
    uint64_t parent_columns, child_columns;
} foreign_key;

/* InnoDB compares a key's integers by their bytes, and does not always check their types. */
static bool keeps_hashes(const sc_column *from, const sc_column *to)
{
    return sc_columns_compare_alike(from, to) && from->is_unsigned == to->is_unsigned &&
           (sc_domain_of(from).kind != SC_DOMAIN_INTEGER || sc_text_equal(from->data_type, to->data_type));
}

static bool read_key(const sc_records *records, const sc_cascade *cascade, foreign_key *key)
{
    key->cascade = cascade;
    key->parent = sc_table_find(records, cascade->parent_schema, cascade->parent_name);
    key->child = sc_table_find(records, cascade->child_schema, cascade->child_name);
    if (key->parent == NULL || key->child == NULL) {
        return false;
    }
    for (sc_reader names = {.rest = cascade->columns}; names.rest.length > 0;) {
        size_t from = sc_table_column(key->parent, sc_reader_field(&names));
        size_t to = sc_table_column(key->child, sc_reader_field(&names));
        if (from == SC_NO_COLUMN || to == SC_NO_COLUMN || key->count == MOST_PARTS) {
            return false;
        }
        key->parts[key->count++] =
            (struct part){from, to, keeps_hashes(&key->parent->columns[from], &key->child->columns[to])};
        key->parent_columns |= sc_column_bit(from);
        key->child_columns |= sc_column_bit(to);
    }
    return true;
}

/* Gives the child's column the values that the parent's has on that side. False if those are not known. */
static bool copy_pin(const sc_stored_region *from, unsigned side, const struct part *part, sc_region *to)
{
    return part->keeps_hashes && sc_region_copy_pin(from, side, part->from, to, side, part->to);
}

/* An updated child holds NULL, or what the parent holds now. */
static void add_effect(const foreign_key *key, const sc_stored_region *cause, unsigned kind, sc_buffer *note)
{
    sc_region effect = {.traits = kind};
    bool updates = kind == SC_CHANGE_UPDATE;
    effect.columns = updates ? key->child_columns | sc_columns_set_implicitly(key->child) : 0;
    bool knows_after =
        updates && !key->cascade->may_set_default && !(key->child->rewriting_events & SC_NAME_UPDATE);
    for (const struct part *part = key->parts; part < key->parts + key->count; part++) {
        copy_pin(cause, SC_PIN_BEFORE, part, &effect);
        if (knows_after && part->keeps_hashes &&
            (cause->traits == SC_CHANGE_DELETE || copy_pin(cause, SC_PIN_AFTER, part, &effect))) {
            sc_region_pin(&effect, SC_PIN_AFTER, part->to, SC_HASH_OF_NULL);
        }
    }
    sc_note_add(note, &effect);
    sc_region_free(&effect);
}

/* Makes the child's note from the parent's. False if nothing passes through the key. */
static bool pass_through(const sc_records *records, const sc_cascade *cascade, sc_text causes,
                         sc_buffer *note)
{
    foreign_key key = {0};
    bool is_known = causes.length > 0 && read_key(records, cascade, &key);
    if (is_known) {
        sc_regions_start(note, sc_layout_of(key.parent));
    }
    if (!is_known || !sc_regions_comparable(causes, sc_buffer_text(note))) {
        note->length = 0;
        return true;
    }
    sc_regions_start(note, sc_layout_of(key.child));
    for (sc_reader rest = sc_regions_open(causes); sc_regions_remain(&rest);) {
        sc_stored_region cause = sc_regions_next(&rest);
        unsigned events = cause.traits == SC_CHANGE_DELETE            ? cascade->on_delete
                          : (cause.columns & key.parent_columns) != 0 ? cascade->on_update
                                                                      : 0;
        if (events & SC_NAME_DELETE) {
            add_effect(&key, &cause, SC_CHANGE_DELETE, note);
        }
        if (events & SC_NAME_UPDATE) {
            add_effect(&key, &cause, SC_CHANGE_UPDATE, note);
        }
    }
    return note->length != SC_REGIONS_HEAD;
}

/* Whether the table's note has become wider. */
static bool widen(sc_changes *changes, sc_text clock, sc_text note)
{
    const sc_clock_change *change = sc_changes_find(changes, clock);
    bool was_nothing = change->is_nothing;
    sc_buffer before = {0};
    sc_buffer_assign(&before, sc_buffer_text(&change->note));
    sc_changes_add(changes, clock, note);
    bool is_wider = was_nothing || !sc_text_equal(sc_buffer_text(&before), sc_buffer_text(&change->note));
    sc_buffer_free(&before);
    return is_wider;
}

static edge *read_edges(sc_text cascades, size_t *count)
{
    edge *edges = NULL;
    size_t capacity = 0;
    sc_reader list = {.rest = cascades};
    for (sc_cascade cascade; sc_cascade_next(&list, &cascade); ++*count) {
        edges = sc_grow(edges, &capacity, *count + 1, sizeof(edge));
        edge *added = &edges[*count];
        *added = (edge){.cascade = cascade, .is_due = true};
        sc_tables_add(&added->clocks, cascade.parent_schema, cascade.parent_name);
        sc_tables_add(&added->clocks, cascade.child_schema, cascade.child_name);
        sc_text rest = sc_buffer_text(&added->clocks);
        sc_tables_next(&rest, &added->parent);
        added->child = added->parent; /* a set holds a name only once */
        sc_tables_next(&rest, &added->child);
    }
    return edges;
}

static bool follow_edge(const sc_records *records, const sc_footprint *footprint, const edge *along,
                        bool is_precise, sc_changes *reached)
{
    const sc_clock_change *cause = along->cause;
    bool is_known = cause != NULL && is_precise &&
                    !sc_tables_hold(sc_buffer_text(&footprint->indirect_writes), along->parent);
    if (is_known && cause->is_nothing) {
        return false;
    }
    sc_buffer note = {0};
    sc_text causes = is_known ? sc_buffer_text(&cause->note) : SC_TEXT("");
    bool is_wider = pass_through(records, &along->cascade, causes, &note) &&
                    widen(reached, along->child, sc_buffer_text(&note));
    sc_buffer_free(&note);
    return is_wider;
}

/* Keys may form a cycle, as in a tree, so each is followed again whenever its parent's note has grown. */
void sc_cascades_follow(const sc_records *records, const sc_footprint *footprint, const sc_changes *own,
                        sc_changes *reached)
{
    size_t count = 0;
    edge *edges = read_edges(sc_buffer_text(&footprint->cascades), &count);
    for (size_t i = 0; i < count; i++) {
        const sc_clock_change *change = sc_changes_find(own, edges[i].child);
        sc_changes_add_nothing(reached, edges[i].child);
        if (change != NULL && !change->is_nothing) {
            sc_changes_add(reached, edges[i].child, sc_buffer_text(&change->note));
        }
    }
    for (size_t i = 0; i < count; i++) {
        const sc_clock_change *change = sc_changes_find(reached, edges[i].parent);
        edges[i].cause = change != NULL ? change : sc_changes_find(own, edges[i].parent);
    }
    for (size_t next = 0, steps = 0; next < count;) {
        edge *along = &edges[next++];
        bool is_wider =
            along->is_due && follow_edge(records, footprint, along, steps++ < MOST_STEPS, reached);
        along->is_due = false;
        for (size_t i = 0; is_wider && i < count; i++) {
            if (sc_text_equal(edges[i].parent, along->child)) {
                edges[i].is_due = true;
                next = i < next ? i : next;
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        sc_buffer_free(&edges[i].clocks);
    }
    free(edges);
}
