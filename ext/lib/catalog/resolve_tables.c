/* What follows from reading or writing one table: its view's tables, its triggers, and its children's rows.
 */
#include "lib/catalog/cascade.h"
#include "lib/catalog/resolve_walk.h"

#define NAME_OF(record) SC_TABLE_ARGUMENTS((record)->table.schema, (record)->table.name)

static void walk_view(sc_walk *walk, const sc_record *view, sc_walk_scope scope)
{
    walk->footprint->through_code = true;
    scope.schema = view->table.schema;
    scope.in_function = true;
    if (view->code != NULL && view->code->text.length > 0) {
        sc_walk_code(walk, view->code, scope, view->table.name);
    } else {
        /* Even a read of it may call a function that writes. */
        walk->footprint->hidden_schema = view->table.schema;
        sc_walk_object(
            walk, (scope.events != 0 ? SC_OBJECTION_EFFECTS : SC_OBJECTION_HIDDEN) | SC_OBJECTION_GRANT,
            "the account needs the SELECT and SHOW VIEW grants on the view " SC_TABLE_FORMAT, NAME_OF(view));
    }
}

static void check_engine(sc_walk *walk, unsigned objection, const sc_record *record)
{
    if (!sc_storage_holds_its_rows(record->engine)) {
        sc_walk_object(walk, objection,
                       SC_TABLE_FORMAT " uses the %.*s engine, whose rows may live elsewhere",
                       NAME_OF(record), SC_TEXT_ARGUMENTS(record->engine));
    }
}

static void check_rows_are_steady(sc_walk *walk, const sc_record *record)
{
    check_engine(walk, SC_OBJECTION_ROWS, record);
    if (sc_is_one_of(record->engine, "memory")) {
        sc_walk_object(walk, SC_OBJECTION_ROWS, SC_TABLE_FORMAT " is a MEMORY table, which a restart empties",
                       NAME_OF(record));
    }
    if (record->is_sequence) {
        sc_walk_object(walk, SC_OBJECTION_ROWS, SC_TABLE_FORMAT " is a sequence", NAME_OF(record));
    }
    /* MariaDB lets a virtual column call NOW() or RAND(). */
    for (sc_code *formula = record->formulas; formula != NULL; formula = formula->next) {
        const sc_statement *statement = sc_code_statement(formula);
        walk->footprint->uses_present_time |= statement->uses_present_time;
        if (statement->uncacheable != NULL) {
            sc_walk_object(walk, SC_OBJECTION_ROWS, "%s, in a virtual column of " SC_TABLE_FORMAT,
                           statement->uncacheable, NAME_OF(record));
        }
    }
}

static void offer_for_snapshot(sc_footprint *footprint, const sc_walk_scope *scope, const sc_table *table)
{
    bool can_be_spelled = sc_walk_is_legible(scope, table->schema) && sc_walk_is_legible(scope, table->name);
    if (footprint->snapshot_table.length == 0 && can_be_spelled) {
        sc_append_quoted_name(&footprint->snapshot_table, table->schema, table->name);
    }
}

void sc_walk_read(sc_walk *walk, const sc_walk_scope *scope, const sc_record *record)
{
    sc_footprint *footprint = walk->footprint;
    const sc_table *table = &record->table;
    if (record->is_view) {
        sc_tables_add_view(&footprint->views, table->schema, table->name);
        bool is_projection = walk->depth == 0 && record->projection.block != NULL;
        walk_view(walk, record,
                  (sc_walk_scope){.gives_rows = scope->gives_rows, .is_projection = is_projection});
        return;
    }
    if (!scope->gives_rows) {
        return;
    }
    sc_tables_add(&footprint->reads, table->schema, table->name);
    footprint->reads_transactional |= table->is_transactional;
    footprint->reads_nontransactional |= !table->is_transactional;
    if (walk->depth > 0 && !scope->is_projection) {
        sc_tables_add(&footprint->indirect_reads, table->schema, table->name);
    } else if (walk->depth == 0 && table->is_transactional) {
        offer_for_snapshot(footprint, scope, table);
    }
    check_rows_are_steady(walk, record);
    sc_walk_add_source(walk, (sc_time_source){.record = record});
}

/* The server ignores case in every alphabet here, and takes _rowid for an integer primary key. */
static bool may_be_same_column(sc_text assigned, sc_text column)
{
    return sc_text_equal_folded(assigned, column) || !sc_text_is_ascii(assigned) ||
           !sc_text_is_ascii(column) || sc_text_equal_folded(assigned, SC_TEXT("_rowid"));
}

static bool assigns_any(const sc_name *names, size_t count, const sc_columns *columns)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; (names[i].flags & SC_NAME_COLUMN) && j < columns->count; j++) {
            if (may_be_same_column(names[i].name, columns->names[j].name)) {
                return true;
            }
        }
    }
    return false;
}

static bool may_update(const sc_record *record, const sc_row_write *change, const sc_columns *columns)
{
    return (change->events & SC_NAME_UPDATE) &&
           (change->any_column || record->rewrites_updates ||
            assigns_any(change->columns, change->column_count, columns) ||
            assigns_any(record->derived_columns.names, record->derived_columns.count, columns));
}

/* Finding children is the costly question, so it is asked only where it can matter. */
static bool may_cascade(const sc_record *record, const sc_row_write *change)
{
    if (!record->table.is_transactional || (record->is_complete && record->indexed_columns.count == 0)) {
        return false;
    }
    return (change->events & SC_NAME_DELETE) || ((change->events & SC_NAME_UPDATE) && !record->is_complete) ||
           may_update(record, change, &record->indexed_columns);
}

/* `known` is any table's record: it tells the server and the account's rights. */
static sc_record_key key_of_children(const sc_record *known, sc_text schema, sc_text table)
{
    if (known->server.mariadb && !(known->rights & SC_RIGHT_PROCESS)) {
        return (sc_record_key){.kind = SC_RECORD_ALL_KEYS, .rights = known->rights_hash};
    }
    return (sc_record_key){SC_RECORD_CHILDREN, schema, table, known->rights_hash};
}

static bool is_direct(const sc_walk *walk, const sc_row_write *change)
{
    return walk->depth == 0 || change->is_listed;
}

static void add_write(sc_walk *walk, sc_text schema, sc_text table, bool is_direct)
{
    sc_tables_add(&walk->footprint->writes, schema, table);
    if (!is_direct) {
        sc_tables_add(&walk->footprint->indirect_writes, schema, table);
    }
}

static void list_cascade(sc_walk *walk, const sc_table *parent, const sc_foreign_key *key,
                         const sc_table *child)
{
    sc_buffer columns = {0};
    for (size_t i = 0; i < key->child_columns.count; i++) {
        sc_buffer_put_field(&columns, key->parent_columns.names[i].name);
        sc_buffer_put_field(&columns, key->child_columns.names[i].name);
    }
    sc_cascade_put(&walk->footprint->cascades,
                   &(sc_cascade){parent->schema, parent->name, child->schema, child->name,
                                 sc_buffer_text(&columns), key->on_update, key->on_delete,
                                 key->may_set_default});
    sc_buffer_free(&columns);
}

static void walk_child(sc_walk *walk, const sc_record *parent, const sc_foreign_key *key, unsigned events,
                       bool is_listed)
{
    sc_text schema = key->child_schema;
    sc_text name = key->child_table;
    if (name.length == 0) {
        sc_walk_object(walk, SC_OBJECTION_EFFECTS,
                       "a key of " SC_TABLE_FORMAT " cascades to a table whose name is too long",
                       NAME_OF(parent));
        return;
    }
    const sc_record *child =
        sc_walk_record(walk, (sc_record_key){.kind = SC_RECORD_TABLE, .schema = schema, .name = name}, false);
    if (child != NULL && child->exists) {
        sc_row_write effect = {.events = events,
                               .columns = key->child_columns.names,
                               .column_count = key->child_columns.count,
                               .fires_triggers = sc_dialect_may_run_cascades(&child->server),
                               .is_listed = is_listed};
        if (is_listed) {
            list_cascade(walk, &parent->table, key, &child->table);
        }
        sc_walk_write(walk, child, &effect);
        return;
    }
    add_write(walk, schema, name, false);
    if (child == NULL && (events & SC_NAME_DELETE)) {
        /* Asked for now, it comes together with the child's own record. */
        sc_record_find(&walk->resolver->records, key_of_children(parent, schema, name));
    } else if (child != NULL && !(child->rights & SC_RIGHT_SELECT_TABLE)) {
        /* With the grant, it has just been dropped. */
        walk->footprint->hidden_schema = schema;
        sc_walk_object(walk, SC_OBJECTION_HIDDEN | SC_OBJECTION_GRANT,
                       "a key cascades to " SC_TABLE_FORMAT ", which needs the SELECT grant",
                       SC_TABLE_ARGUMENTS(schema, name));
    }
}

static void cascade(sc_walk *walk, const sc_record *record, const sc_row_write *change)
{
    const sc_table *table = &record->table;
    if (!(record->rights & SC_RIGHT_SELECT_SCHEMA) && !walk->resolver->assume_no_hidden_effects) {
        walk->footprint->hidden_schema = table->schema;
        sc_walk_object(walk, SC_OBJECTION_EFFECTS | SC_OBJECTION_GRANT,
                       "the account needs the SELECT grant on %.*s.* to see the cascading keys of %.*s",
                       NAME_OF(record));
        return;
    }
    bool is_listed = is_direct(walk, change);
    const sc_record *keys = sc_walk_record(walk, key_of_children(record, table->schema, table->name), false);
    for (const sc_foreign_key *key = keys != NULL ? sc_foreign_keys_to(keys, table) : NULL; key != NULL;
         key = key->next) {
        unsigned events = (change->events & SC_NAME_DELETE ? key->on_delete : 0) |
                          (may_update(record, change, &key->parent_columns) ? key->on_update : 0);
        if (events != 0 && sc_walk_enter(walk, key, events << 1 | is_listed)) {
            walk_child(walk, record, key, events, is_listed);
            sc_walk_leave(walk);
        }
    }
}

/* The relevance of a FULLTEXT search goes by a count of rows that takes in uncommitted ones. */
static bool is_undone_without_trace(const sc_record *record)
{
    bool is_undone = record->is_complete && !record->is_sequence;
    for (size_t i = 0; is_undone && i < record->table.column_count; i++) {
        is_undone = !record->table.columns[i].is_full_text;
    }
    return is_undone;
}

void sc_walk_write(sc_walk *walk, const sc_record *record, const sc_row_write *change)
{
    const sc_table *table = &record->table;
    if (record->is_view) {
        walk_view(walk, record, (sc_walk_scope){.events = change->events});
        return;
    }
    add_write(walk, table->schema, table->name, is_direct(walk, change));
    walk->footprint->may_make_temporaries |=
        (record->rights & SC_RIGHT_TEMPORARY) && sc_text_equal(table->schema, walk->resolver->schema);
    if (!table->is_transactional) {
        sc_tables_add(&walk->footprint->instant_writes, table->schema, table->name);
    } else if (is_undone_without_trace(record)) {
        sc_tables_add(&walk->footprint->undone_writes, table->schema, table->name);
    }
    check_engine(walk, SC_OBJECTION_EFFECTS, record);
    if (change->fires_triggers && change->events != SC_NAME_TRUNCATE) {
        sc_walk_triggers(walk, record, change->events);
    }
    if (may_cascade(record, change)) {
        cascade(walk, record, change);
    }
}
