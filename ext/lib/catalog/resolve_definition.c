/* The subjects that DDL touches. They come from its text alone, since the records at hand may be from before
 * it or after. That is sound because each record lists every name by which DDL can reach it: a table's record
 * has its triggers, the record of a missing name has that name, and a read has the records of all that it
 * used. */
#include "lib/catalog/resolve_walk.h"

enum {
    DEFINED = SC_NAME_CREATED | SC_NAME_REMOVED | SC_NAME_ALTERED | SC_NAME_REDEFINED,
    MOST_TOUCHED = 1000,
};

static void touch(sc_walk *walk, const sc_walk_scope *scope, const sc_name *name)
{
    sc_tables *touched = &walk->footprint->touched;
    sc_text schema = sc_walk_schema_of(scope, name);
    /* Beyond ASCII, which spellings are the same name depends on the server's settings. */
    if (schema.length == 0 || !sc_text_is_ascii(schema) || !sc_text_is_ascii(name->name) ||
        sc_is_system_schema(schema)) {
        sc_walk_object(walk, SC_OBJECTION_EFFECTS, "it is not known what depends on " SC_TABLE_FORMAT,
                       SC_TABLE_ARGUMENTS(schema, name->name));
        return;
    }
    sc_tables_add(touched, schema, name->name);
    if (scope->statement->changes_keys) {
        sc_tables_add(touched, schema, SC_SUBJECT_KEYS);
        sc_tables_add(touched, SC_TEXT(""), SC_SUBJECT_KEYS);
    }
    if (name->name.length == 0) {
        sc_tables_add(touched, SC_TEXT(""), SC_SUBJECT_SCHEMAS);
    }
}

void sc_walk_definition(sc_walk *walk, const sc_walk_scope *scope)
{
    const sc_statement *statement = scope->statement;
    if (statement->writes_unknown || statement->name_count > MOST_TOUCHED) {
        sc_walk_object(walk, SC_OBJECTION_EFFECTS, "it may change what any statement gives");
        return;
    }
    for (size_t i = 0; i < statement->name_count && !statement->temporary; i++) {
        if (statement->names[i].flags & DEFINED) {
            touch(walk, scope, &statement->names[i]);
        }
    }
}

static bool may_copy_link(sc_walk *walk, const sc_walk_scope *scope, const sc_name *model)
{
    sc_record_key key = {
        .kind = SC_RECORD_TABLE, .schema = sc_walk_schema_of(scope, model), .name = model->name};
    if (!sc_may_have_record(key.schema, key.name) || !sc_walk_is_legible(scope, key.name)) {
        return !sc_is_system_schema(key.schema);
    }
    const sc_record *record = sc_walk_record(walk, key, false);
    return record == NULL || (record->exists && !sc_storage_holds_its_rows(record->engine));
}

void sc_walk_link(sc_walk *walk, const sc_walk_scope *scope, const sc_name *name)
{
    const sc_resolver *resolver = walk->resolver;
    bool is_temporary =
        scope->statement->temporary || walk->depth > 0 ||
        (resolver->is_temporary != NULL &&
         resolver->is_temporary(resolver->context, sc_walk_schema_of(scope, name), name->name));
    if (name->flags & SC_NAME_MODEL ? may_copy_link(walk, scope, name)
                                    : scope->statement->links_table && is_temporary) {
        walk->footprint->makes_link = true;
        sc_walk_object(walk, SC_OBJECTION_EFFECTS, "it may make a temporary table whose rows live elsewhere");
    }
}
