/* What follows from reading or writing one table: its view's tables, its triggers, and its children's rows.
 */
#include "lib/catalog/resolve_walk.h"

static void walk_views(sc_walk *walk, const sc_record *catalog, const sc_catalog_table *table, sc_scope scope)
{
    bool hidden = table->views == NULL && !table->stores_rows;
    for (sc_code *view = table->views; view != NULL; view = view->next) {
        walk->footprint->through_view = true;
        if (view->text.length == 0) {
            hidden = true;
        } else {
            sc_walk_code(walk, view, scope, table->name);
        }
    }
    if (hidden) {
        /* Even a read of it may call a function that writes. */
        sc_walk_doubt(walk, scope.events != 0 ? SC_DOUBT_EFFECTS : SC_DOUBT_HIDDEN,
                      "the account needs the SELECT and SHOW VIEW grants on the view " SC_TABLE_FORMAT,
                      SC_TABLE_ARGUMENTS(catalog->schema, table->name));
    }
}

static void doubt_engine(sc_walk *walk, sc_doubt doubt, const sc_record *catalog,
                         const sc_catalog_table *table)
{
    if (table->foreign_engine.length > 0) {
        sc_walk_doubt(walk, doubt, SC_TABLE_FORMAT " uses the %.*s engine, whose rows may live elsewhere",
                      SC_TABLE_ARGUMENTS(catalog->schema, table->name),
                      SC_TEXT_ARGUMENTS(table->foreign_engine));
    }
}

void sc_walk_read(sc_walk *walk, const sc_scope *scope, const sc_record *catalog,
                  const sc_catalog_table *table)
{
    sc_scope inner = {.schema = catalog->schema, .gives_rows = scope->gives_rows, .in_function = true};
    walk_views(walk, catalog, table, inner);
    if (!scope->gives_rows || !table->stores_rows) {
        return;
    }
    sc_tables_add(&walk->footprint->reads, catalog->schema, table->name);
    doubt_engine(walk, SC_DOUBT_ROWS, catalog, table);
    if (table->is_sequence) {
        sc_walk_doubt(walk, SC_DOUBT_ROWS, SC_TABLE_FORMAT " is a sequence",
                      SC_TABLE_ARGUMENTS(catalog->schema, table->name));
    }
    /* MariaDB lets a virtual column call NOW() or RAND(). */
    for (sc_code *formula = table->formulas; formula != NULL; formula = formula->next) {
        const char *objection = sc_code_statement(formula)->uncacheable;
        walk->footprint->uses_present_time |= sc_code_statement(formula)->uses_present_time;
        if (objection != NULL) {
            sc_walk_doubt(walk, SC_DOUBT_ROWS, "%s, in a virtual column of " SC_TABLE_FORMAT, objection,
                          SC_TABLE_ARGUMENTS(catalog->schema, table->name));
        }
    }
}

static void doubt_missing_grant(sc_walk *walk, const char *grant, const char *hidden,
                                const sc_record *catalog, const sc_catalog_table *table)
{
    if (!walk->resolver->assume_no_hidden_effects) {
        sc_walk_doubt(walk, SC_DOUBT_EFFECTS,
                      "the account needs the %s grant on %.*s.* to see the %s of %.*s", grant,
                      SC_TEXT_ARGUMENTS(catalog->schema), hidden, SC_TEXT_ARGUMENTS(table->name));
    }
}

static void fire_triggers(sc_walk *walk, const sc_record *catalog, const sc_catalog_table *table,
                          unsigned events)
{
    bool visible = catalog->shows_triggers || table->shows_triggers;
    if (!visible) {
        doubt_missing_grant(walk, "TRIGGER", "triggers", catalog, table);
    }
    for (sc_code *trigger = table->triggers; trigger != NULL; trigger = trigger->next) {
        if (!(trigger->events & events)) {
            continue;
        }
        if (trigger->text.length > 0) {
            sc_walk_code(walk, trigger, (sc_scope){.schema = catalog->schema, .in_function = true},
                         table->name);
        } else {
            sc_walk_doubt(walk, SC_DOUBT_EFFECTS, "a trigger of " SC_TABLE_FORMAT " cannot be read%s",
                          SC_TABLE_ARGUMENTS(catalog->schema, table->name),
                          visible ? "" : " without the TRIGGER grant");
        }
    }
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

static bool may_update_key(const sc_catalog_table *parent, const sc_foreign_key *key,
                           const sc_row_write *change)
{
    return change->any_column || parent->rewrites_updates ||
           assigns_any(change->columns, change->column_count, &key->parent_columns) ||
           assigns_any(parent->derived_columns.names, parent->derived_columns.count, &key->parent_columns);
}

static void cascade(sc_walk *walk, const sc_record *catalog, const sc_catalog_table *table,
                    const sc_row_write *change)
{
    if (!catalog->shows_all_tables) {
        doubt_missing_grant(walk, "SELECT", "cascading keys", catalog, table);
    }
    for (const sc_foreign_key *key = table->keys; key != NULL; key = key->next) {
        unsigned events = change->events & SC_NAME_DELETE ? key->on_delete : 0;
        if ((change->events & SC_NAME_UPDATE) && key->on_update != 0 && may_update_key(table, key, change)) {
            events |= key->on_update;
        }
        if (events != 0 && sc_walk_enter(walk, key, events)) {
            sc_row_write effect = {.events = events,
                                   .columns = key->child_columns.names,
                                   .column_count = key->child_columns.count,
                                   .fires_triggers = catalog->cascades_fire_triggers};
            sc_walk_write_named(walk, key->child_schema, key->child_table, &effect);
            sc_walk_leave(walk);
        }
    }
}

void sc_walk_write(sc_walk *walk, const sc_record *catalog, const sc_catalog_table *table,
                   const sc_row_write *change)
{
    walk_views(walk, catalog, table,
               (sc_scope){.schema = catalog->schema, .events = change->events, .in_function = true});
    if (!table->stores_rows) {
        return;
    }
    sc_tables_add(&walk->footprint->writes, catalog->schema, table->name);
    if (table->is_instant) {
        sc_tables_add(&walk->footprint->instant_writes, catalog->schema, table->name);
    }
    doubt_engine(walk, SC_DOUBT_EFFECTS, catalog, table);
    if (change->fires_triggers && change->events != SC_NAME_TRUNCATE) {
        fire_triggers(walk, catalog, table, change->events);
    }
    if (change->events & (SC_NAME_UPDATE | SC_NAME_DELETE)) {
        cascade(walk, catalog, table, change);
    }
}

void sc_walk_write_named(sc_walk *walk, sc_text schema, sc_text name, const sc_row_write *change)
{
    const sc_record *catalog = sc_walk_catalog(walk, schema);
    const sc_catalog_table *table = catalog != NULL ? sc_catalog_find_table(catalog, name) : NULL;
    if (table == NULL) {
        sc_tables_add(&walk->footprint->writes, schema, name);
        sc_walk_doubt(walk, SC_DOUBT_HIDDEN, SC_TABLE_FORMAT " is missing or needs the SELECT grant",
                      SC_TABLE_ARGUMENTS(schema, name));
        return;
    }
    sc_row_write effect = *change;
    /* The binlog shows a DELETE from a system-versioned table as an UPDATE. */
    if (table->is_versioned && (effect.events & SC_NAME_UPDATE)) {
        effect.events |= SC_NAME_DELETE;
    }
    sc_walk_write(walk, catalog, table, &effect);
}
