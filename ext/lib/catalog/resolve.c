#include <stdarg.h>

#include "lib/base/memory.h"
#include "lib/catalog/resolve_walk.h"

enum {
    DEEPEST_WALK = 100,
    LONGEST_WALK = 2000,
};

/* Those that hold grants, routines, plugins or time zones, on either server. */
static const char DECIDING_MYSQL_TABLES[] =
    "user global_priv global_grants db host tables_priv columns_priv procs_priv proxies_priv roles_mapping "
    "role_edges default_roles proc func plugin component servers time_zone time_zone_name "
    "time_zone_leap_second time_zone_transition time_zone_transition_type";

static int gravity_of(bool writes_unknown, bool only_if_view)
{
    return !writes_unknown ? 1 : only_if_view ? 2 : 3;
}

void sc_walk_object(sc_walk *walk, unsigned objection, const char *format, ...)
{
    sc_footprint *footprint = walk->footprint;
    bool only_if_view = objection & SC_OBJECTION_IF_VIEW;
    bool writes_unknown = (objection & SC_OBJECTION_EFFECTS) || only_if_view ||
                          ((objection & SC_OBJECTION_HIDDEN) && !walk->resolver->assume_no_hidden_effects);
    if (footprint->uncacheable && gravity_of(footprint->writes_unknown, footprint->writes_only_if_view) >=
                                      gravity_of(writes_unknown, only_if_view)) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(footprint->reason.message, sizeof(footprint->reason.message), format, arguments);
    va_end(arguments);
    footprint->uncacheable = true;
    footprint->writes_unknown |= writes_unknown;
    footprint->writes_only_if_view = only_if_view;
    footprint->lacks_grant = objection & SC_OBJECTION_GRANT;
}

bool sc_walk_enter(sc_walk *walk, const void *place, unsigned manner)
{
    uintptr_t visit[] = {(uintptr_t)place, manner};
    sc_text key = {(const char *)visit, sizeof(visit)};
    if (sc_map_get(&walk->visited, key) != NULL) {
        return false;
    }
    if (walk->depth >= DEEPEST_WALK || walk->visited.count >= LONGEST_WALK) {
        sc_walk_object(walk, SC_OBJECTION_EFFECTS, "it reaches too many views, triggers, routines and keys");
        walk->footprint->changes_catalog = true;
        walk->footprint->changes_session = true;
        walk->footprint->may_commit = true;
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

const sc_record *sc_walk_record(sc_walk *walk, sc_record_key key, bool only_reads)
{
    const sc_record *record = sc_record_find(&walk->resolver->records, key);
    if (record == NULL && key.kind >= SC_RECORD_CHILDREN) {
        sc_walk_object(walk, SC_OBJECTION_EFFECTS, "the catalog's foreign keys are not loaded");
    } else if (record == NULL) {
        sc_walk_object(walk, only_reads ? SC_OBJECTION_IF_VIEW : SC_OBJECTION_EFFECTS,
                       "the catalog of " SC_TABLE_FORMAT " is not loaded",
                       SC_TABLE_ARGUMENTS(key.schema, key.name));
    } else if (sc_dialect_is_too_old(&record->server)) {
        sc_walk_object(walk, only_reads ? SC_OBJECTION_ROWS : SC_OBJECTION_EFFECTS,
                       "the database is older than MySQL 8.0 or MariaDB 10.3");
        walk->footprint->is_of_old_server = true;
        return NULL;
    }
    return record;
}

bool sc_walk_is_legible(const sc_walk_scope *scope, sc_text name)
{
    return sc_text_is_ascii(name) || scope->dialect->charset == SC_CHARSET_UTF8;
}

sc_text sc_walk_schema_of(const sc_walk_scope *scope, const sc_name *name)
{
    if (!sc_walk_is_legible(scope, name->schema)) {
        return SC_TEXT("");
    }
    return name->schema.length > 0 ? name->schema : scope->schema;
}

static void walk_system_table(sc_walk *walk, sc_text schema, sc_text table, unsigned events)
{
    if (events != 0 && sc_text_equal_folded(schema, SC_TEXT("mysql")) &&
        sc_is_one_of(table, DECIDING_MYSQL_TABLES)) {
        sc_walk_object(walk, SC_OBJECTION_EFFECTS, "mysql.%.*s holds grants, routines or time zones",
                       SC_TEXT_ARGUMENTS(table));
        walk->footprint->changes_catalog = true;
    } else {
        sc_walk_object(walk, SC_OBJECTION_ROWS, "%.*s is a system schema", SC_TEXT_ARGUMENTS(schema));
    }
}

static void walk_missing_table(sc_walk *walk, sc_text schema, sc_text table, unsigned events)
{
    if (walk->depth > 0) {
        /* Stored code runs with its definer's rights, so it reaches tables that this account cannot see. */
        walk->footprint->hidden_schema = schema;
        sc_walk_object(walk, (events != 0 ? SC_OBJECTION_EFFECTS : SC_OBJECTION_HIDDEN) | SC_OBJECTION_GRANT,
                       "stored code uses " SC_TABLE_FORMAT ", which is missing or needs the SELECT grant",
                       SC_TABLE_ARGUMENTS(schema, table));
    } else {
        walk->footprint->names_nothing |= events != 0;
        sc_walk_object(walk, events != 0 ? SC_OBJECTION_EFFECTS : SC_OBJECTION_ROWS,
                       SC_TABLE_FORMAT " is not a known table", SC_TABLE_ARGUMENTS(schema, table));
    }
}

/* Stored code that is understood creates no other kind of table. */
static bool is_temporary(const sc_walk *walk, const sc_walk_scope *scope, sc_text schema, const sc_name *name)
{
    for (size_t i = 0; walk->depth > 0 && i < scope->statement->name_count; i++) {
        const sc_name *other = &scope->statement->names[i];
        if ((other->flags & SC_NAME_CREATED) && sc_text_equal(other->name, name->name) &&
            sc_text_equal(other->schema, name->schema)) {
            return true;
        }
    }
    const sc_resolver *resolver = walk->resolver;
    return resolver->is_temporary != NULL && resolver->is_temporary(resolver->context, schema, name->name);
}

static void walk_known_table(sc_walk *walk, const sc_walk_scope *scope, const sc_record *record,
                             unsigned events)
{
    if (events == 0) {
        sc_walk_read(walk, scope, record);
        return;
    }
    sc_row_write change = {.events = events,
                           .columns = scope->statement->names,
                           .column_count = scope->statement->name_count,
                           .any_column = scope->events != 0, /* a view may rename them */
                           .fires_triggers = true};
    sc_walk_write(walk, record, &change);
}

static void walk_table(sc_walk *walk, const sc_walk_scope *scope, const sc_name *name)
{
    sc_text schema = sc_walk_schema_of(scope, name);
    unsigned events = (name->flags & SC_WRITE_EVENTS) | scope->events;
    bool required = name->flags & SC_NAME_TABLE;
    if (sc_is_system_schema(schema)) {
        walk_system_table(walk, schema, name->name, events);
        return;
    }
    if (!sc_may_have_record(schema, name->name) || !sc_walk_is_legible(scope, name->name)) {
        if (required || schema.length > 0) {
            sc_walk_object(walk, SC_OBJECTION_EFFECTS, "it is not known which table %.*s is",
                           SC_TEXT_ARGUMENTS(name->name));
        }
        return;
    }
    /* The table that it shadows is still followed: a tick too many is safer than trusting the list. */
    if (is_temporary(walk, scope, schema, name)) {
        sc_walk_object(walk, SC_OBJECTION_ROWS, "%.*s is a temporary table", SC_TEXT_ARGUMENTS(name->name));
        required = false;
    }
    const sc_resolver *resolver = walk->resolver;
    if (events != 0 && resolver->is_link != NULL &&
        resolver->is_link(resolver->context, schema, name->name)) {
        sc_walk_object(walk, SC_OBJECTION_EFFECTS, "%.*s may be a temporary table whose rows live elsewhere",
                       SC_TEXT_ARGUMENTS(name->name));
    }
    sc_record_key key = {.kind = SC_RECORD_TABLE, .schema = schema, .name = name->name};
    const sc_record *record = sc_walk_record(walk, key, events == 0);
    if (record != NULL && record->exists) {
        walk_known_table(walk, scope, record, events);
    } else if (record != NULL && required) {
        walk_missing_table(walk, schema, name->name, events);
    }
}

void sc_walk_names(sc_walk *walk, const sc_walk_scope *scope)
{
    for (size_t i = 0; i < scope->statement->name_count; i++) {
        const sc_name *name = &scope->statement->names[i];
        if (name->flags & (SC_NAME_FUNCTION | SC_NAME_PROCEDURE)) {
            sc_walk_call(walk, scope, name);
        }
        if (name->flags == 0 || (name->flags & (SC_NAME_TABLE | SC_WRITE_EVENTS))) {
            walk_table(walk, scope, name);
        }
        if (name->flags & (SC_NAME_MODEL | SC_NAME_CREATED | SC_NAME_ALTERED)) {
            sc_walk_link(walk, scope, name);
        }
    }
}

void sc_resolve(const sc_resolver *resolver, const sc_statement *statement, sc_footprint *footprint)
{
    sc_walk walk = {.resolver = resolver, .footprint = footprint};
    sc_walk_scope scope = {.statement = statement,
                           .schema = resolver->schema,
                           .dialect = resolver->dialect,
                           .gives_rows =
                               statement->kind != SC_STATEMENT_CALL && statement->kind != SC_STATEMENT_DDL};
    if (statement->kind == SC_STATEMENT_DDL) {
        sc_walk_definition(&walk, &scope);
    } else if (statement->writes_unknown) {
        sc_walk_object(&walk, SC_OBJECTION_EFFECTS, "it may change tables that it does not name");
    } else if (statement->kind == SC_STATEMENT_CALL) {
        sc_walk_object(&walk, SC_OBJECTION_ROWS, "it calls a stored procedure");
    }
    sc_walk_names(&walk, &scope);
    footprint->uses_present_time |= statement->uses_present_time || sc_walk_takes_today(&walk, statement);
    free(walk.sources);
    sc_map_free(&walk.visited, NULL);
}

static void walk_logged_rows(sc_walk *walk, const sc_name *table, sc_row_write change)
{
    sc_record_key key = {.kind = SC_RECORD_TABLE, .schema = table->schema, .name = table->name};
    const sc_record *record = sc_walk_record(walk, key, false);
    if (record != NULL && record->exists && !record->is_view) {
        /* The binlog shows a DELETE from a system-versioned table as an UPDATE. */
        change.events |= record->is_versioned && (change.events & SC_NAME_UPDATE) ? SC_NAME_DELETE : 0;
        sc_walk_write(walk, record, &change);
        return;
    }
    sc_tables_add(&walk->footprint->writes, table->schema, table->name);
    walk->footprint->hidden_schema = table->schema;
    sc_walk_object(walk, SC_OBJECTION_HIDDEN | SC_OBJECTION_GRANT,
                   SC_TABLE_FORMAT " is missing or needs the SELECT grant",
                   SC_TABLE_ARGUMENTS(table->schema, table->name));
}

void sc_resolve_rows(const sc_resolver *resolver, const sc_name *table, const sc_name *columns,
                     size_t column_count, sc_footprint *footprint)
{
    sc_walk walk = {.resolver = resolver, .footprint = footprint};
    if (sc_is_system_schema(table->schema)) {
        walk_system_table(&walk, table->schema, table->name, table->flags);
    } else {
        walk_logged_rows(&walk, table,
                         (sc_row_write){.events = table->flags,
                                        .columns = columns,
                                        .column_count = column_count,
                                        .any_column = columns == NULL});
    }
    sc_map_free(&walk.visited, NULL);
}

/* Applies `release` to each buffer, and zeroes all else. */
static void reset(sc_footprint *footprint, void (*release)(sc_buffer *))
{
    sc_buffer *buffers[] = {&footprint->reads,          &footprint->writes,
                            &footprint->instant_writes, &footprint->undone_writes,
                            &footprint->indirect_reads, &footprint->indirect_writes,
                            &footprint->touched,        &footprint->snapshot_table,
                            &footprint->views,          &footprint->cascades};
    sc_buffer kept[SC_COUNT(buffers)];
    for (size_t i = 0; i < SC_COUNT(buffers); i++) {
        release(buffers[i]);
        kept[i] = *buffers[i];
    }
    *footprint = (sc_footprint){0};
    for (size_t i = 0; i < SC_COUNT(buffers); i++) {
        *buffers[i] = kept[i];
    }
}

void sc_footprint_clear(sc_footprint *footprint)
{
    reset(footprint, sc_buffer_clear);
}

void sc_footprint_free(sc_footprint *footprint)
{
    reset(footprint, sc_buffer_free);
}
