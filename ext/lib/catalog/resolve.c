#include "lib/catalog/resolve_walk.h"

#include <stdarg.h>

#include "lib/base/memory.h"

enum {
    DEEPEST_WALK = 100,
    LONGEST_WALK = 2000,
};

void sc_walk_doubt(sc_walk *walk, sc_doubt doubt, const char *format, ...)
{
    sc_footprint *footprint = walk->footprint;
    bool writes_unknown =
        doubt == SC_DOUBT_EFFECTS || (doubt == SC_DOUBT_HIDDEN && !walk->resolver->assume_no_hidden_effects);
    if (!footprint->writes_unknown && (writes_unknown || !footprint->uncacheable)) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(footprint->reason.message, sizeof(footprint->reason.message), format, arguments);
        va_end(arguments);
    }
    footprint->uncacheable = true;
    footprint->writes_unknown |= writes_unknown;
}

bool sc_walk_enter(sc_walk *walk, const void *place, unsigned manner)
{
    uintptr_t visit[] = {(uintptr_t)place, manner};
    sc_text key = {(const char *)visit, sizeof(visit)};
    if (sc_map_get(&walk->visited, key) != NULL) {
        return false;
    }
    if (walk->depth >= DEEPEST_WALK || walk->visited.count >= LONGEST_WALK) {
        sc_walk_doubt(walk, SC_DOUBT_EFFECTS, "it reaches too many views, triggers, routines and keys");
        walk->footprint->changes_catalog = true;
        walk->footprint->changes_session = true;
        return false;
    }
    sc_map_put(&walk->visited, key, walk);
    walk->depth++;
    return true;
}

void sc_walk_leave(sc_walk *walk)
{
    walk->depth--;
}

const sc_record *sc_walk_catalog(sc_walk *walk, sc_text schema)
{
    const sc_record *catalog = walk->resolver->records.find(walk->resolver->records.context, schema);
    if (catalog == NULL) {
        sc_walk_doubt(walk, SC_DOUBT_EFFECTS, "the catalog of %.*s is not loaded", SC_TEXT_ARGUMENTS(schema));
    }
    return catalog;
}

static bool is_system_schema(sc_text schema)
{
    static const char *const NAMES[] = {"information_schema", "performance_schema", "mysql", "sys"};
    for (size_t i = 0; i < SC_COUNT(NAMES); i++) {
        if (sc_text_equal_folded(schema, sc_text_of(NAMES[i]))) {
            return true;
        }
    }
    return false;
}

/* Catalogs are in UTF-8. */
static bool is_legible(const sc_scope *scope, sc_text name)
{
    return scope->dialect->charset == SC_CHARSET_UTF8 || sc_text_is_ascii(name);
}

static sc_text schema_of(const sc_scope *scope, const sc_name *name)
{
    return name->schema.length > 0 ? name->schema : scope->schema;
}

static sc_code *find_routine(sc_walk *walk, const sc_scope *scope, const sc_name *name)
{
    sc_text schema = schema_of(scope, name);
    if (schema.length == 0 || is_system_schema(schema) || !is_legible(scope, name->schema) ||
        !is_legible(scope, name->name)) {
        return NULL;
    }
    const sc_record *catalog = sc_walk_catalog(walk, schema);
    return catalog != NULL ? sc_catalog_find_routine(catalog, name) : NULL;
}

/* A call always counts as a write to any table. The body tells only whether catalog and session are safe. */
static void walk_call(sc_walk *walk, const sc_scope *scope, const sc_name *name)
{
    bool is_procedure = name->flags & SC_NAME_PROCEDURE;
    sc_walk_doubt(walk, SC_DOUBT_EFFECTS, "it calls %.*s(), which is %s", SC_TEXT_ARGUMENTS(name->name),
                  is_procedure ? "a stored procedure" : "not a built-in function");
    sc_scope inner = {.schema = schema_of(scope, name), .in_function = scope->in_function || !is_procedure};
    sc_code *code = find_routine(walk, scope, name);
    bool hidden = code == NULL;
    for (; code != NULL; code = code->next) {
        if (code->text.length == 0) {
            hidden = true;
        } else {
            sc_walk_code(walk, code, inner, name->name);
        }
    }
    walk->footprint->changes_session |= hidden;
    walk->footprint->changes_catalog |= hidden && !inner.in_function;
}

static void walk_system_table(sc_walk *walk, sc_text schema, unsigned events)
{
    if (events != 0 && sc_text_equal_folded(schema, SC_TEXT("mysql"))) {
        sc_walk_doubt(walk, SC_DOUBT_EFFECTS, "a write to the mysql schema may change grants");
        walk->footprint->changes_catalog = true;
    } else {
        sc_walk_doubt(walk, SC_DOUBT_ROWS, "%.*s is a system schema", SC_TEXT_ARGUMENTS(schema));
    }
}

static void walk_missing_table(sc_walk *walk, sc_text schema, sc_text table, unsigned events)
{
    if (walk->depth > 0) {
        /* Stored code runs with its definer's rights, so it reaches tables that this account cannot see. */
        sc_walk_doubt(walk, events != 0 ? SC_DOUBT_EFFECTS : SC_DOUBT_HIDDEN,
                      "a view or trigger uses " SC_TABLE_FORMAT
                      ", which is missing or needs the SELECT grant",
                      SC_TABLE_ARGUMENTS(schema, table));
        return;
    }
    sc_walk_doubt(walk, events != 0 ? SC_DOUBT_EFFECTS : SC_DOUBT_ROWS,
                  SC_TABLE_FORMAT " is not a known table", SC_TABLE_ARGUMENTS(schema, table));
    if (walk->footprint->missing_table.length == 0) {
        sc_buffer_assign(&walk->footprint->missing_schema, schema);
        sc_buffer_assign(&walk->footprint->missing_table, table);
    }
}

/* Tells `alias.column` from `schema.table` without loading a catalog for every alias. */
static bool may_name_schema(sc_walk *walk, const sc_scope *scope, sc_text qualifier)
{
    if (scope->schema.length == 0 || is_system_schema(scope->schema) || !sc_text_is_ascii(qualifier)) {
        return true;
    }
    const sc_record *home = sc_walk_catalog(walk, scope->schema);
    return home != NULL && sc_catalog_has_neighbour(home, qualifier);
}

static void walk_known_table(sc_walk *walk, const sc_scope *scope, const sc_record *catalog,
                             const sc_catalog_table *table, unsigned events)
{
    if (events == 0) {
        sc_walk_read(walk, scope, catalog, table);
        return;
    }
    sc_row_write change = {.events = events,
                           .columns = scope->statement->names,
                           .column_count = scope->statement->name_count,
                           .any_column = scope->events != 0, /* a view may rename them */
                           .fires_triggers = true};
    sc_walk_write(walk, catalog, table, &change);
}

static void walk_table(sc_walk *walk, const sc_scope *scope, const sc_name *name)
{
    const sc_resolver *resolver = walk->resolver;
    sc_text schema = schema_of(scope, name);
    unsigned events = (name->flags & SC_WRITE_EVENTS) | scope->events;
    bool required = name->flags & SC_NAME_TABLE;
    if (!required &&
        (schema.length == 0 || (name->schema.length > 0 && !may_name_schema(walk, scope, schema)))) {
        return;
    }
    if (schema.length == 0 || !is_legible(scope, name->schema)) {
        sc_walk_doubt(walk, SC_DOUBT_EFFECTS, "the schema of %.*s is not known",
                      SC_TEXT_ARGUMENTS(name->name));
        return;
    }
    if (is_system_schema(schema)) {
        walk_system_table(walk, schema, events);
        return;
    }
    /* The table that it shadows is still followed: a tick too many is safer than trusting the list. */
    if (resolver->is_temporary != NULL && resolver->is_temporary(resolver->context, schema, name->name)) {
        sc_walk_doubt(walk, SC_DOUBT_ROWS, "%.*s is a temporary table", SC_TEXT_ARGUMENTS(name->name));
        required = false;
    }
    const sc_record *catalog = sc_walk_catalog(walk, schema);
    if (catalog == NULL) {
        return;
    }
    bool legible = is_legible(scope, name->name);
    const sc_catalog_table *table = legible ? sc_catalog_find_table(catalog, name->name) : NULL;
    if (table != NULL) {
        walk_known_table(walk, scope, catalog, table, events);
    } else if (catalog->has_wide_names &&
               (!legible || (catalog->folds_names && !sc_text_is_ascii(name->name)))) {
        sc_walk_doubt(walk, SC_DOUBT_EFFECTS,
                      "a name that is not ASCII may be a table's, spelled another way");
    } else if (required) {
        walk_missing_table(walk, schema, name->name, events);
    }
}

static void walk_names(sc_walk *walk, const sc_scope *scope)
{
    for (size_t i = 0; i < scope->statement->name_count; i++) {
        const sc_name *name = &scope->statement->names[i];
        if (name->flags & (SC_NAME_FUNCTION | SC_NAME_PROCEDURE)) {
            walk_call(walk, scope, name);
        }
        if (name->flags == 0 || (name->flags & (SC_NAME_TABLE | SC_WRITE_EVENTS))) {
            walk_table(walk, scope, name);
        }
    }
}

void sc_walk_code(sc_walk *walk, sc_code *code, sc_scope scope, sc_text owner)
{
    if (!sc_walk_enter(walk, code, scope.events << 2 | (unsigned)scope.gives_rows << 1 | scope.in_function)) {
        return;
    }
    const sc_statement *statement = sc_code_statement(code);
    bool understood = statement->kind != SC_STATEMENT_UNKNOWN;
    if (!understood || statement->writes_unknown) {
        sc_walk_doubt(walk, SC_DOUBT_EFFECTS, "the stored code of " SC_TABLE_FORMAT " is not understood",
                      SC_TABLE_ARGUMENTS(scope.schema, owner));
    } else if (scope.gives_rows && statement->uncacheable != NULL) {
        sc_walk_doubt(walk, SC_DOUBT_ROWS, "%s, inside " SC_TABLE_FORMAT, statement->uncacheable,
                      SC_TABLE_ARGUMENTS(scope.schema, owner));
    }
    walk->footprint->uses_present_time |= scope.gives_rows && statement->uses_present_time;
    walk->footprint->changes_session |= !understood || statement->kind == SC_STATEMENT_SET;
    walk->footprint->changes_catalog |= !understood && !scope.in_function;
    scope.statement = statement;
    scope.dialect = &code->dialect;
    walk_names(walk, &scope);
    sc_walk_leave(walk);
}

void sc_resolve(const sc_resolver *resolver, const sc_statement *statement, sc_footprint *footprint)
{
    sc_walk walk = {.resolver = resolver, .footprint = footprint};
    sc_scope scope = {
        .statement = statement, .schema = resolver->schema, .dialect = resolver->dialect, .gives_rows = true};
    if (statement->writes_unknown) {
        sc_walk_doubt(&walk, SC_DOUBT_EFFECTS, "it may change tables that it does not name");
    }
    footprint->uses_present_time |= statement->uses_present_time;
    walk_names(&walk, &scope);
    if (statement->kind == SC_STATEMENT_CALL) {
        sc_walk_doubt(&walk, SC_DOUBT_EFFECTS, "it calls a stored procedure");
    }
    sc_map_free(&walk.visited, NULL);
}

void sc_resolve_rows(const sc_resolver *resolver, const sc_name *table, sc_footprint *footprint)
{
    sc_walk walk = {.resolver = resolver, .footprint = footprint};
    if (is_system_schema(table->schema)) {
        walk_system_table(&walk, table->schema, table->flags);
    } else {
        sc_walk_write_named(&walk, table->schema, table->name,
                            &(sc_row_write){.events = table->flags, .any_column = true});
    }
    sc_map_free(&walk.visited, NULL);
}

void sc_footprint_clear(sc_footprint *footprint)
{
    sc_buffer_clear(&footprint->reads);
    sc_buffer_clear(&footprint->writes);
    sc_buffer_clear(&footprint->instant_writes);
    sc_buffer_clear(&footprint->missing_schema);
    sc_buffer_clear(&footprint->missing_table);
    footprint->uncacheable = false;
    footprint->uses_present_time = false;
    footprint->writes_unknown = false;
    footprint->changes_catalog = false;
    footprint->changes_session = false;
    footprint->through_view = false;
    footprint->reason.message[0] = '\0';
}

void sc_footprint_free(sc_footprint *footprint)
{
    sc_buffer_free(&footprint->reads);
    sc_buffer_free(&footprint->writes);
    sc_buffer_free(&footprint->instant_writes);
    sc_buffer_free(&footprint->missing_schema);
    sc_buffer_free(&footprint->missing_table);
    *footprint = (sc_footprint){0};
}
