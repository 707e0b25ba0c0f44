/* A note overlaps uses unless each of its changes is harmless to each use. A change that is harmless leaves
 * the result as it was, so what the result shows still holds for the next change. */
#include "lib/notes/overlap.h"

#include "lib/notes/region.h"

/* What the pins prove of the changed rows. */
typedef struct {
    unsigned unwanted; /* the sides of the change on which the use cannot want them */
    bool unshown;      /* none of them is in the result */
    bool malformed;
} proof;

static bool holds(sc_text hashes, uint32_t hash)
{
    size_t low = 0;
    size_t high = hashes.length / SC_PIN_HASH_SIZE;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (sc_pin_hash_at(hashes, middle) <= hash) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return sc_pin_hash_at(hashes, low) == hash;
}

static bool share_a_value(sc_text left, sc_text right)
{
    sc_text few = left.length <= right.length ? left : right;
    sc_text many = left.length <= right.length ? right : left;
    for (size_t i = 0; i < few.length / SC_PIN_HASH_SIZE; i++) {
        if (holds(many, sc_pin_hash_at(few, i))) {
            return true;
        }
    }
    return false;
}

/* With `apart`, no value is looked at: see sc_form_spares(). */
static proof compare_pins(sc_reader change, sc_reader use, const uint64_t *apart)
{
    proof found = {0};
    uint64_t bit = 1;
    for (sc_stored_pin read; sc_pins_next(&use, &read); bit <<= 1) {
        sc_reader ahead = change;
        for (sc_stored_pin written; sc_pins_next(&ahead, &written) && written.column <= read.column;) {
            if (written.column < read.column) {
                change = ahead;
            } else if (apart != NULL ? (*apart & bit) != 0 : !share_a_value(written.hashes, read.hashes)) {
                found.unwanted |= read.sides & SC_PIN_WANTED ? written.sides : 0;
                found.unshown |= (read.sides & SC_PIN_SHOWN) && (written.sides & SC_PIN_BEFORE);
            }
        }
        found.malformed |= ahead.failed;
    }
    found.malformed |= use.failed;
    return found;
}

static bool is_harmless(const sc_stored_region *change, const sc_stored_region *use, sc_rules rules,
                        const uint64_t *apart)
{
    if (use->pins.failed) {
        return false;
    }

    /* Other columns. `UPDATE item SET qty = 1` spares `SELECT sku FROM item`, and a DELETE does not. */
    bool updates = change->traits == SC_CHANGE_UPDATE;
    if (updates && rules != SC_RULES_ONLY_VALUES && (change->columns & use->columns) == 0) {
        return true;
    }

    /* Other values. `UPDATE item SET qty = 1 WHERE id = 7` spares `... WHERE id = 9`, and
     * `UPDATE item SET id = 9 WHERE id = 7` does not. */
    proof found = compare_pins(change->pins, use->pins, apart);
    if (found.malformed) {
        return false;
    }
    bool nothing_leaves = change->traits == SC_CHANGE_INSERT || (found.unwanted & SC_PIN_BEFORE);
    bool nothing_enters = change->traits == SC_CHANGE_DELETE || (found.unwanted & SC_PIN_AFTER);
    if (rules != SC_RULES_ALL) {
        return nothing_leaves && nothing_enters;
    }

    /* Rows that are not shown. `UPDATE item SET qty = 9 WHERE id = 2` spares
     * `SELECT * FROM item ORDER BY sku LIMIT 1` that shows id 1, and not the same with `ORDER BY qty`. */
    bool unshown = found.unshown || (use->traits & SC_USE_SHOWS_NO_ROW);
    if (unshown && updates && (change->columns & use->deciding) == 0) {
        return true;
    }
    /* `DELETE FROM item WHERE id = 2` spares that read too, and not the same with `OFFSET 5`. */
    nothing_leaves |= unshown && (use->traits & SC_USE_IGNORES_LOSSES);
    /* No INSERT matters to `SELECT * FROM item WHERE sku = 'é'` that found its row, if sku is unique. Nor
     * to `WHERE id IN (1, 2)` that found both. */
    nothing_enters |= (use->traits & SC_USE_IS_FULL) != 0;
    return nothing_leaves && nothing_enters;
}

bool sc_change_spares(const sc_stored_region *change, const sc_stored_region *use, sc_rules rules)
{
    return is_harmless(change, use, rules, NULL);
}

bool sc_form_spares(const sc_stored_region *change, const sc_stored_region *use, sc_rules rules,
                    uint64_t apart)
{
    return is_harmless(change, use, rules, &apart);
}

bool sc_overlaps(sc_text note, sc_text uses, sc_rules rules)
{
    if (!sc_regions_comparable(note, uses)) {
        return true;
    }
    for (sc_reader changes = sc_regions_open(note); sc_regions_remain(&changes);) {
        sc_stored_region change = sc_regions_next(&changes);
        if (change.pins.failed || change.traits < SC_CHANGE_DELETE || change.traits > SC_CHANGE_UPDATE) {
            return true;
        }
        for (sc_reader mentions = sc_regions_open(uses); sc_regions_remain(&mentions);) {
            sc_stored_region use = sc_regions_next(&mentions);
            if (!sc_change_spares(&change, &use, rules)) {
                return true;
            }
        }
    }
    return false;
}
