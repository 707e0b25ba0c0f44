/* What stored code does is read from its body. Its declarations, such as READS SQL DATA or DETERMINISTIC, are
 * not believed, since the server does not enforce them. */
#include "lib/catalog/resolve_walk.h"

/* What code that is not known may do besides writing. */
static void assume_worst(sc_walk *walk, bool in_function)
{
    walk->footprint->changes_session = walk->footprint->leaves_state = true;
    walk->footprint->changes_catalog |= !in_function;
    walk->footprint->may_commit |= !in_function;
    walk->footprint->sets_next_transaction |= !in_function;
}

void sc_walk_code(sc_walk *walk, sc_code *code, sc_walk_scope scope, sc_text owner)
{
    unsigned manner = scope.events << 3 | (unsigned)scope.is_projection << 2 |
                      (unsigned)scope.gives_rows << 1 | scope.in_function;
    if (!sc_walk_enter(walk, code, manner)) {
        return;
    }
    sc_footprint *footprint = walk->footprint;
    const sc_statement *statement = sc_code_statement(code);
    if (statement->kind == SC_STATEMENT_UNKNOWN) {
        assume_worst(walk, scope.in_function);
    }
    if (statement->writes_unknown) {
        sc_walk_object(walk, SC_OBJECTION_EFFECTS,
                       "the stored code of " SC_TABLE_FORMAT " has dynamic SQL or DDL, or is not understood",
                       SC_TABLE_ARGUMENTS(scope.schema, owner));
    } else if (scope.gives_rows && statement->kind != SC_STATEMENT_READ) {
        sc_walk_object(walk, SC_OBJECTION_ROWS, SC_TABLE_FORMAT "() changes rows or the session",
                       SC_TABLE_ARGUMENTS(scope.schema, owner));
    } else if (scope.gives_rows && statement->uncacheable != NULL) {
        sc_walk_object(walk, SC_OBJECTION_ROWS, "%s, inside " SC_TABLE_FORMAT, statement->uncacheable,
                       SC_TABLE_ARGUMENTS(scope.schema, owner));
    }
    footprint->uses_present_time |= scope.gives_rows && statement->uses_present_time;
    footprint->changes_session |= statement->kind == SC_STATEMENT_SET;
    footprint->leaves_state |=
        statement->kind == SC_STATEMENT_SET ||
        (statement->uncacheable != NULL && (statement->leaves_state || statement->looks_back));
    sc_diagnostics_raise(&footprint->diagnostics, statement->kind == SC_STATEMENT_UNKNOWN
                                                      ? SC_DIAGNOSTICS_FOUND_ROWS
                                                      : statement->diagnostics);
    footprint->sets_next_transaction |= statement->sets_next_transaction;
    footprint->uses_xa |= statement->uses_xa;
    footprint->lands_later |= statement->lands_later && !scope.in_function;
    footprint->may_commit |= statement->may_commit && !scope.in_function;
    if (scope.gives_rows) {
        sc_walk_add_source(walk, (sc_time_source){.code = code});
    }
    scope.statement = statement;
    scope.dialect = &code->dialect;
    sc_walk_names(walk, &scope);
    sc_walk_leave(walk);
}

/* Whether a routine's absence does. It may only be hidden: that is likely for what stored code calls, and a
 * procedure may commit and then fail just as a missing one does. On MariaDB `a.b` may be in the package a. */
static bool foretells_refusal(const sc_walk *walk, const sc_walk_scope *scope, const sc_record *missing)
{
    return walk->depth == 0 && scope->statement->kind != SC_STATEMENT_CALL &&
           (!missing->server.mariadb || sc_text_equal(missing->key.schema, scope->schema));
}

/* NULL, with an objection, unless its body is at hand. */
static const sc_record *find_routine(sc_walk *walk, const sc_walk_scope *scope, const sc_name *name)
{
    bool is_procedure = name->flags & SC_NAME_PROCEDURE;
    sc_record_key key = {.kind = is_procedure ? SC_RECORD_PROCEDURE : SC_RECORD_FUNCTION,
                         .schema = sc_walk_schema_of(scope, name),
                         .name = name->name};
    /* The server ignores accents in a routine's name, so DDL could spell any other name another way. */
    bool has_record = sc_may_have_record(key.schema, key.name) && sc_text_is_ascii(key.name);
    const sc_record *record = has_record ? sc_walk_record(walk, key, false) : NULL;
    walk->footprint->lacks_routine |= has_record && record == NULL;
    if (record == NULL || record->code == NULL) {
        walk->footprint->names_nothing |= record != NULL && foretells_refusal(walk, scope, record);
        sc_walk_object(walk, SC_OBJECTION_EFFECTS, "it calls %.*s(), which is %s",
                       SC_TEXT_ARGUMENTS(key.name),
                       is_procedure ? "not a known procedure" : "not a built-in or a known stored function");
        return NULL;
    }
    if (record->code->text.length == 0) {
        sc_diagnostics_raise(&walk->footprint->diagnostics, SC_DIAGNOSTICS_FOUND_ROWS);
        walk->footprint->hidden_schema = SC_TEXT("");
        sc_walk_object(walk, SC_OBJECTION_EFFECTS | SC_OBJECTION_GRANT,
                       "the account needs the %s to see the body of " SC_TABLE_FORMAT "()",
                       record->server.mariadb ? "SELECT grant on mysql.proc" : "SHOW_ROUTINE grant",
                       SC_TABLE_ARGUMENTS(key.schema, key.name));
        return NULL;
    }
    return record;
}

void sc_walk_call(sc_walk *walk, const sc_walk_scope *scope, const sc_name *name)
{
    sc_walk_scope inner = {.schema = sc_walk_schema_of(scope, name),
                           .gives_rows = scope->gives_rows,
                           .in_function = scope->in_function || !(name->flags & SC_NAME_PROCEDURE)};
    walk->footprint->through_code = true;
    const sc_record *routine = find_routine(walk, scope, name);
    if (routine != NULL) {
        sc_walk_code(walk, routine->code, inner, name->name);
    } else {
        assume_worst(walk, inner.in_function);
    }
}

/* information_schema shows a body with the escapes taken out of its strings, and on MySQL out of its quoted
 * names: 'it''s' becomes 'it's', and the code that follows would be read as a string. A body with one plain
 * quotation at most is safe from that. */
bool sc_may_be_garbled(sc_text body)
{
    size_t quotes = 0;
    bool has_backslash = false;
    for (size_t i = 0; i < body.length; i++) {
        quotes += body.data[i] == '\'' || body.data[i] == '"' || body.data[i] == '`';
        has_backslash |= body.data[i] == '\\';
    }
    return quotes > 2 || (quotes > 0 && has_backslash);
}

static void walk_trigger(sc_walk *walk, const sc_table *table, sc_code *trigger)
{
    sc_code *exact = trigger;
    if (sc_may_be_garbled(trigger->text)) {
        sc_record_key key = {.kind = SC_RECORD_TRIGGER, .schema = table->schema, .name = trigger->name};
        const sc_record *record = sc_walk_record(walk, key, false);
        exact = record != NULL ? record->code : NULL;
    }
    if (exact != NULL && exact->text.length > 0) {
        sc_walk_code(walk, exact, (sc_walk_scope){.schema = table->schema, .in_function = true}, table->name);
        return;
    }
    bool is_hidden = trigger->text.length == 0;
    walk->footprint->hidden_schema = is_hidden ? table->schema : walk->footprint->hidden_schema;
    sc_walk_object(walk, SC_OBJECTION_EFFECTS | (is_hidden ? SC_OBJECTION_GRANT : 0),
                   "a trigger of " SC_TABLE_FORMAT " cannot be read%s",
                   SC_TABLE_ARGUMENTS(table->schema, table->name),
                   is_hidden ? " without the TRIGGER grant" : "");
}

void sc_walk_triggers(sc_walk *walk, const sc_record *record, unsigned events)
{
    const sc_table *table = &record->table;
    if (!(record->rights & SC_RIGHT_TRIGGER) && !walk->resolver->assume_no_hidden_effects) {
        walk->footprint->hidden_schema = table->schema;
        sc_walk_object(walk, SC_OBJECTION_EFFECTS | SC_OBJECTION_GRANT,
                       "the account needs the TRIGGER grant on %.*s.* to see the triggers of %.*s",
                       SC_TABLE_ARGUMENTS(table->schema, table->name));
    }
    for (sc_code *trigger = record->triggers; trigger != NULL; trigger = trigger->next) {
        if (trigger->events & events) {
            walk_trigger(walk, table, trigger);
        }
    }
}
