/* The notes of INSERT and REPLACE. Each row may be inserted. In an upsert it may update instead, and in a
 * REPLACE delete, the row that it meets in any one unique key. */
#include "lib/analysis/narrower.h"

enum {
    LARGEST_INCREMENT = 65535, /* of auto_increment_increment */
};

struct sc_insertion {
    sc_text inserted;  /* three notes */
    sc_text conflicts; /* with the rows that have the same key */
    sc_text last_row;  /* with the row of the last id, which MySQL gives out again when it has no other */
    bool is_upsert;
    size_t row_count;       /* 0 if it is not known */
    const sc_cell_pin *row; /* the last; by column */
    size_t column_count;
    size_t id_column; /* the AUTO_INCREMENT one, if the insert id is a value of it */
    sc_domain id_domain;
    bool gives_ids;     /* some row brings its own */
    bool hides_last_id; /* it may meet the last row, and still give another insert id */
};

typedef struct {
    sc_narrower *narrower;
    const sc_mention *mention;
    sc_insertion *insertion;
    const sc_scope *source; /* of INSERT ... SELECT */
    size_t *targets;        /* the column of each value in a row */
    size_t target_count;
    size_t auto_column;
    sc_value *values; /* of the row at hand, by target */
    sc_cell_pin *row; /* and by column */
    sc_region change;
    sc_buffer inserted, conflicts, last_row;
} builder;

static void find_targets(builder *self)
{
    sc_narrower *narrower = self->narrower;
    const sc_table *table = self->mention->table;
    const sc_expression *name = narrower->tree->targets;
    self->values = sc_arena_allocate(narrower->arena, table->column_count * sizeof(sc_value));
    self->targets = sc_arena_allocate(narrower->arena, table->column_count * sizeof(size_t));
    for (size_t column = 0; column < table->column_count; column++) {
        self->auto_column = table->columns[column].auto_increments ? column : self->auto_column;
        if (name == NULL && !table->columns[column].is_invisible) {
            self->targets[self->target_count++] = column;
        }
    }
    for (; name != NULL && !narrower->gave_up; name = name->next) {
        size_t column = sc_find_column(narrower, self->mention, name->text);
        narrower->gave_up |= column == SC_NO_COLUMN || self->target_count == table->column_count;
        if (!narrower->gave_up) {
            self->targets[self->target_count++] = column;
        }
    }
}

/* A column that is left out gets its default, which is not known; the AUTO_INCREMENT one is as if NULL. */
static void read_row(builder *self, const sc_values *row)
{
    const sc_table *table = self->mention->table;
    memset(self->row, 0, table->column_count * sizeof(sc_cell_pin));
    if (row == NULL || (table->rewriting_events & SC_NAME_INSERT)) {
        return;
    }
    if (self->auto_column != SC_NO_COLUMN) {
        self->row[self->auto_column].is_null = true;
    }
    for (size_t i = 0; i < row->count; i++) {
        self->row[self->targets[i]] =
            sc_stored_value(self->narrower, table, self->targets[i], row->values[i]);
    }
}

static void start_insert(sc_region *change, const sc_cell_pin *row, size_t column_count)
{
    sc_region_reset(change, SC_CHANGE_INSERT);
    for (size_t column = 0; column < column_count; column++) {
        if (row[column].is_pinned) {
            sc_region_pin(change, SC_PIN_AFTER, column, row[column].hash);
        }
    }
}

static void start_conflict(builder *self)
{
    if (self->insertion->is_upsert) {
        sc_start_update(self->narrower, self->mention, self->row, &self->change);
    } else {
        sc_region_reset(&self->change, SC_CHANGE_DELETE);
    }
}

/* `(id, sku) VALUES (50, 'bolt')` may meet the row with that id, or the one with that sku, whatever its id. A
 * NULL meets none. Under UNIQUE (sku(3)) it may meet 'boles' too. A new id is past all others, until MySQL
 * runs out of them; but not in a key with other columns, since MyISAM may count for each of their values. */
static void add_conflict(builder *self, const sc_unique_key *key)
{
    bool has_new_id = false;
    for (size_t i = 0; i < key->column_count; i++) {
        if (self->row[key->columns[i]].is_null && key->columns[i] != self->auto_column) {
            return;
        }
        has_new_id |= self->row[key->columns[i]].is_null;
    }
    start_conflict(self);
    for (size_t i = 0; i < key->column_count && !key->is_partial; i++) {
        if (self->row[key->columns[i]].is_pinned) {
            sc_pin_old_value(&self->change, key->columns[i], self->row[key->columns[i]].hash);
        }
    }
    if (!has_new_id || key->column_count > 1 || key->is_partial || self->mention->table->may_repeat_ids) {
        sc_note_add(&self->conflicts, &self->change);
    } else if (!self->narrower->input->dialect->mariadb) {
        /* The row may get another id, or a later row may meet one in the primary key, which comes first. */
        self->insertion->hides_last_id |= (self->change.columns & sc_column_bit(self->auto_column)) ||
                                          (!key->is_primary && self->insertion->row_count > 1);
        sc_note_add(&self->last_row, &self->change);
    }
}

/* NULL stands for a row of which nothing is known. */
static void add_row(builder *self, const sc_values *row)
{
    const sc_table *table = self->mention->table;
    if (!sc_narrower_spend(self->narrower, table->column_count * (1 + table->unique_key_count))) {
        return;
    }
    read_row(self, row);
    self->insertion->row_count++;
    self->insertion->gives_ids |= self->auto_column != SC_NO_COLUMN && !self->row[self->auto_column].is_null;
    start_insert(&self->change, self->row, table->column_count);
    sc_note_add(&self->inserted, &self->change);
    bool may_conflict = self->insertion->is_upsert || self->narrower->tree->kind == SC_TREE_REPLACE;
    for (size_t i = 0; may_conflict && i < table->unique_key_count; i++) {
        add_conflict(self, &table->unique_keys[i]);
    }
}

/* In `INSERT INTO line SELECT id FROM part WHERE id = 7`, the value is 7. Not with an aggregate beside it, or
 * from the optional side of an outer join: then it may be NULL. */
static sc_value value_of(builder *self, const sc_expression *output)
{
    size_t column;
    const sc_mention *mention =
        self->source != NULL ? sc_scope_resolve(self->narrower, self->source, output, &column) : NULL;
    bool is_copied = mention != NULL && !mention->is_optional && !self->narrower->tree->has_aggregate;
    for (const sc_pin *pin = is_copied ? mention->pins : NULL; pin != NULL; pin = pin->next) {
        if (pin->column == column && pin->is_single) {
            return pin->integer;
        }
    }
    return sc_value_of(self->narrower, output);
}

static void add_written_row(builder *self, const sc_expression *values)
{
    sc_values row = {self->values, 0};
    for (; values != NULL && row.count < self->target_count; values = values->next) {
        self->values[row.count++] = value_of(self, values);
    }
    self->narrower->gave_up |= values != NULL || (row.count > 0 && row.count < self->target_count);
    add_row(self, &row);
}

/* Database's `VALUES ?`. */
static void add_bound_rows(builder *self, sc_values all)
{
    size_t width = self->target_count;
    self->narrower->gave_up |= all.count == 0 || width == 0 || all.count % width != 0;
    for (size_t i = 0; i < all.count && !self->narrower->gave_up; i += width) {
        add_row(self, &(sc_values){all.values + i, width});
    }
}

/* In `INSERT INTO part (shelf_id, sku) SELECT 3, sku FROM ...` all rows have that shelf. */
static void add_selected_rows(builder *self, const sc_block *query)
{
    bool is_known = query->next == NULL;
    for (const sc_expression *output = query->outputs; output != NULL; output = output->next) {
        is_known &= output->kind != SC_EXPRESSION_STAR;
    }
    if (is_known) {
        sc_mention *targets = self->narrower->narrowing->mentions;
        self->source = sc_scope_open(self->narrower, query, NULL);
        self->narrower->narrowing->mentions = targets; /* the tables that it reads do not change */
        add_written_row(self, query->outputs);
    } else {
        add_row(self, NULL);
    }
    self->insertion->row_count = 0;
}

static sc_text keep(sc_narrower *narrower, sc_buffer *note)
{
    sc_text kept = sc_arena_copy(narrower->arena, sc_buffer_text(note));
    sc_buffer_free(note);
    return kept;
}

void sc_narrow_insertion(sc_narrower *narrower, sc_mention *mention)
{
    const sc_tree *tree = narrower->tree;
    const sc_table *table = mention->table;
    sc_insertion *insertion = sc_arena_allocate(narrower->arena, sizeof(sc_insertion));
    builder self = {
        .narrower = narrower, .mention = mention, .insertion = insertion, .auto_column = SC_NO_COLUMN};
    self.row = sc_arena_allocate(narrower->arena, table->column_count * sizeof(sc_cell_pin));
    *insertion = (sc_insertion){
        .is_upsert = tree->assignments != NULL, .row = self.row, .column_count = table->column_count};
    sc_regions_start(&self.inserted, mention->layout);
    sc_regions_start(&self.conflicts, mention->layout);
    sc_regions_start(&self.last_row, mention->layout);

    find_targets(&self);
    for (const sc_expression *row = tree->rows; row != NULL; row = row->next) {
        if (row->kind == SC_EXPRESSION_PLACEHOLDER) {
            add_bound_rows(&self, sc_values_of(narrower, row));
        } else {
            add_written_row(&self, row->operands);
        }
    }
    if (tree->selected != NULL) {
        add_selected_rows(&self, tree->selected);
    }

    /* Stored code that calls LAST_INSERT_ID(5) decides the insert id, unless one is generated. */
    bool may_run_code = tree->has_calls_or_subqueries || table->trigger_events != 0;
    bool is_id = !tree->sets_insert_id && !(may_run_code && insertion->gives_ids) &&
                 (table->rewriting_events & SC_NAME_INSERT) == 0;
    insertion->id_column = is_id ? self.auto_column : SC_NO_COLUMN;
    if (insertion->id_column != SC_NO_COLUMN) {
        insertion->id_domain = sc_domain_of(&table->columns[insertion->id_column]);
    }
    insertion->inserted = keep(narrower, &self.inserted);
    insertion->conflicts = keep(narrower, &self.conflicts);
    insertion->last_row = keep(narrower, &self.last_row);
    sc_region_free(&self.change);
    narrower->narrowing->insertion = insertion;
}

/* The insert id is that of the first row inserted, or else of the last one updated. In steps of 4, the last
 * id of a TINYINT is 125. */
static bool may_have_run_out_of_ids(const sc_insertion *insertion, const sc_write_outcome *outcome)
{
    uint64_t most = insertion->id_domain.most;
    return outcome == NULL || insertion->id_column == SC_NO_COLUMN || insertion->gives_ids ||
           insertion->hides_last_id || insertion->row_count == 0 || outcome->insert_id == 0 ||
           outcome->insert_id >= most ||
           most - outcome->insert_id <= insertion->row_count * (uint64_t)LARGEST_INCREMENT;
}

/* Only for one row does the insert id tell: (NULL), (50), (NULL) gives 1, 50 and 51. */
static void add_only_row(const sc_insertion *insertion, uint64_t insert_id, sc_buffer *note)
{
    sc_region change = {0};
    uint32_t hash;
    start_insert(&change, insertion->row, insertion->column_count);
    if (insertion->id_column != SC_NO_COLUMN && insert_id != 0 &&
        !insertion->row[insertion->id_column].is_pinned &&
        sc_value_hash(&insertion->id_domain, sc_value_of_unsigned(insert_id), &hash)) {
        sc_region_pin(&change, SC_PIN_AFTER, insertion->id_column, hash);
    }
    sc_note_add(note, &change);
    sc_region_free(&change);
}

/* Of one row, a count of 1 says that it met no other, and a count of 2 from an upsert that it updated one. */
void sc_insertion_note(const sc_insertion *insertion, const sc_write_outcome *outcome, sc_buffer *note)
{
    bool is_one_row = outcome != NULL && insertion->row_count == 1;
    if (!is_one_row) {
        sc_note_merge(note, insertion->inserted);
    } else if (!insertion->is_upsert || outcome->affected_rows != 2) {
        add_only_row(insertion, outcome->insert_id, note);
    }
    if (!is_one_row || outcome->affected_rows != 1) {
        sc_note_merge(note, insertion->conflicts);
        if (may_have_run_out_of_ids(insertion, outcome)) {
            sc_note_merge(note, insertion->last_row);
        }
    }
}
