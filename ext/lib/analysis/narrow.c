#include "lib/analysis/narrower.h"

#include "lib/analysis/cascades.h"
#include "lib/base/memory.h"

enum {
    MOST_STEPS = 2000000, /* some milliseconds */
};

bool sc_narrower_spend(sc_narrower *narrower, size_t steps)
{
    narrower->steps += steps;
    narrower->gave_up |= narrower->steps > MOST_STEPS;
    return !narrower->gave_up;
}

/* A trigger may write though no row changed, and so may a function. A cascade may only under IGNORE. */
static void analyse_write(sc_narrower *narrower)
{
    const sc_tree *tree = narrower->tree;
    sc_narrowing *narrowing = narrower->narrowing;
    sc_scope *scope = sc_scope_open(narrower, tree->block, NULL);
    narrower->top = scope;
    sc_check_targets(narrower);
    narrowing->counts_rows = !tree->returns_rows;
    narrowing->acts_only_by_rows =
        !tree->has_calls_or_subqueries &&
        !(tree->ignores_errors && sc_dialect_may_run_cascades(narrower->input->dialect));
    for (size_t i = 0; i < scope->count; i++) {
        const sc_table *table = scope->mentions[i].table;
        narrowing->acts_only_by_rows &= table != NULL && table->trigger_events == 0;
    }
    if (tree->kind == SC_TREE_UPDATE || tree->kind == SC_TREE_DELETE) {
        sc_narrow_change(narrower);
    } else if (scope->mentions[0].table != NULL) {
        sc_narrow_insertion(narrower, &scope->mentions[0]);
    }
}

static void follow_cascades(const sc_narrow_input *input, const sc_tree *tree, sc_narrowing *narrowing);
static void follow_triggers(sc_narrower *narrower);

static bool analyse(const sc_narrow_input *input, const sc_tree *tree, sc_narrowing *narrowing)
{
    sc_narrower narrower = {.input = input, .tree = tree, .narrowing = narrowing, .arena = &narrowing->arena};
    const sc_footprint *footprint = input->footprint;
    narrowing->is_write = tree->kind != SC_TREE_SELECT;
    narrowing->indirect =
        sc_arena_copy(narrower.arena, sc_buffer_text(narrowing->is_write ? &footprint->indirect_writes
                                                                         : &footprint->indirect_reads));
    sc_read_parameters(&narrower);
    if (narrowing->is_write) {
        analyse_write(&narrower);
    } else {
        sc_narrow_select(&narrower);
    }
    if (narrowing->is_write && footprint->cascades.length > 0 && !narrower.gave_up) {
        follow_cascades(input, tree, narrowing);
    } else if (narrowing->is_write && narrowing->indirect.length > 0 && !narrower.gave_up) {
        follow_triggers(&narrower);
    }
    sc_map_free(&narrower.named_parameters, NULL);
    return !narrower.gave_up;
}

sc_narrowing *sc_narrow(const sc_narrow_input *input)
{
    sc_narrowing *narrowing = sc_allocate(sizeof(sc_narrowing));
    narrowing->codec = input->codec;
    sc_arena syntax = {0};
    sc_tree tree;
    bool parsed = sc_parse(&syntax, input->dialect, input->sql, &tree);
    narrowing->needs_dialect =
        input->dialect->version == 0 && (tree.dialect_matters || (parsed && tree.kind == SC_TREE_SELECT));
    bool of_use = narrowing->needs_dialect || (parsed && analyse(input, &tree, narrowing));
    sc_arena_free(&syntax);
    if (!of_use) {
        sc_narrowing_destroy(narrowing);
        return NULL;
    }
    return narrowing;
}

void sc_narrowing_destroy(sc_narrowing *narrowing)
{
    if (narrowing != NULL) {
        sc_changes_free(&narrowing->side_effects);
        sc_arena_free(&narrowing->arena);
        free(narrowing);
    }
}

bool sc_narrowing_needs_dialect(const sc_narrowing *narrowing)
{
    return narrowing != NULL && narrowing->needs_dialect;
}

static const sc_mention *next_of(const sc_mention *mention, sc_text table)
{
    while (mention != NULL && !sc_text_equal(mention->name, table)) {
        mention = mention->next;
    }
    return mention;
}

/* The table's first mention, if the statement reaches it only through mentions that are understood. Tables
 * whose names differ only by case share a name here, and may have different layouts. */
static const sc_mention *first_if_understood(const sc_narrowing *narrowing, sc_text table, bool is_write)
{
    if (narrowing == NULL || narrowing->needs_dialect || narrowing->is_write != is_write ||
        sc_tables_hold(narrowing->indirect, table)) {
        return NULL;
    }
    const sc_mention *first = next_of(narrowing->mentions, table);
    for (const sc_mention *mention = first; mention != NULL; mention = next_of(mention->next, table)) {
        if (mention->is_whole || mention->layout != first->layout) {
            return NULL;
        }
    }
    return first;
}

sc_access sc_narrowing_access(const sc_narrowing *narrowing)
{
    return narrowing != NULL ? narrowing->result.access : SC_ACCESS_UNSURE;
}

bool sc_narrowing_offset(const sc_narrowing *narrowing, uint64_t *offset)
{
    *offset = narrowing != NULL ? narrowing->result.offset : 0;
    return narrowing != NULL && narrowing->result.is_offset_known;
}

bool sc_narrowing_reaches_end(const sc_narrowing *narrowing, uint64_t rows)
{
    return narrowing != NULL && narrowing->result.only_lists_rows &&
           (!narrowing->result.has_limit || rows < narrowing->result.limit);
}

void sc_narrowing_uses(const sc_narrowing *narrowing, sc_text table, sc_text result, sc_buffer *out)
{
    const sc_mention *mention = first_if_understood(narrowing, table, false);
    out->length = 0;
    if (mention == NULL) {
        return;
    }
    sc_regions_start(out, mention->layout);
    if (narrowing->result.access == SC_ACCESS_NEVER) {
        return;
    }
    sc_region use = {0};
    for (; mention != NULL; mention = next_of(mention->next, table)) {
        if (mention->is_idle) {
            continue;
        }
        sc_region_reset(&use, 0);
        use.columns = mention->columns;
        use.deciding = mention->deciding;
        for (const sc_pin *pin = mention->is_searched ? NULL : mention->pins; pin != NULL; pin = pin->next) {
            for (size_t i = 0; i < pin->count; i++) {
                sc_region_pin(&use, SC_PIN_WANTED, pin->column, pin->hashes[i]);
            }
        }
        bool has_result = result.data != NULL && narrowing->codec != NULL;
        if (has_result && mention->is_traceable) {
            sc_add_shown(narrowing, mention, result, &use);
        }
        if (!has_result || mention->outer_key == NULL ||
            sc_add_correlated(narrowing, mention, result, &use)) {
            sc_uses_add(out, &use);
        }
    }
    sc_region_free(&use);
}

/* What the statement itself does to the table of an understood mention. False if that is nothing. */
static bool write_own_note(const sc_narrowing *narrowing, const sc_mention *mention,
                           const sc_write_outcome *outcome, sc_buffer *out)
{
    sc_regions_start(out, mention->layout);
    if (narrowing->insertion != NULL) {
        sc_insertion_note(narrowing->insertion, outcome, out);
        return true;
    }
    bool changes = false;
    for (sc_text table = mention->name; mention != NULL; mention = next_of(mention->next, table)) {
        if (mention->note.length > 0) {
            sc_note_merge(out, mention->note);
            changes = true;
        }
    }
    return changes;
}

/* `UPDATE shelf s JOIN part p ... SET s.id = 5, p.qty = 0` may update a part that its cascade has moved. */
static bool may_update_after_cascade(const sc_tree *tree, const sc_mention *mention)
{
    return tree->kind == SC_TREE_UPDATE && tree->block->from_count > 1 && mention->note.length > 0;
}

static void follow_cascades(const sc_narrow_input *input, const sc_tree *tree, sc_narrowing *narrowing)
{
    sc_changes own = {0};
    sc_buffer note = {0};
    for (const sc_mention *mention = narrowing->mentions; mention != NULL; mention = mention->next) {
        const sc_mention *first = first_if_understood(narrowing, mention->name, true);
        if (first == NULL || may_update_after_cascade(tree, mention)) {
            sc_changes_add(&own, mention->name, SC_TEXT(""));
        } else if (mention == first && write_own_note(narrowing, first, NULL, &note)) {
            sc_changes_add(&own, mention->name, sc_buffer_text(&note));
        } else {
            sc_changes_add_nothing(&own, mention->name);
        }
    }
    sc_buffer_free(&note);
    sc_cascades_follow(&input->records, input->footprint, &own, &narrowing->side_effects);
    sc_changes_free(&own);
}

static void follow_triggers(sc_narrower *narrower)
{
    const sc_mention *mention = narrower->top->mentions;
    sc_buffer note = {0};
    if (narrower->top->count == 1 && mention->table != NULL &&
        first_if_understood(narrower->narrowing, mention->name, true) == mention &&
        write_own_note(narrower->narrowing, mention, NULL, &note)) {
        sc_follow_triggers(narrower, mention, sc_buffer_text(&note));
    }
    sc_buffer_free(&note);
}

bool sc_narrowing_note(const sc_narrowing *narrowing, sc_text table, const sc_write_outcome *outcome,
                       sc_buffer *out)
{
    out->length = 0;
    if (narrowing == NULL) {
        return true;
    }
    const sc_clock_change *side_effect = sc_changes_find(&narrowing->side_effects, table);
    const sc_mention *mention = side_effect == NULL ? first_if_understood(narrowing, table, true) : NULL;
    outcome = narrowing->counts_rows ? outcome : NULL;
    if (outcome != NULL && outcome->affected_rows == 0 && (mention != NULL || narrowing->acts_only_by_rows)) {
        return false;
    }
    if (side_effect != NULL && !narrowing->needs_dialect && !sc_tables_hold(narrowing->indirect, table)) {
        sc_buffer_assign(out, sc_buffer_text(&side_effect->note));
        return !side_effect->is_nothing;
    }
    return mention == NULL || write_own_note(narrowing, mention, outcome, out);
}
