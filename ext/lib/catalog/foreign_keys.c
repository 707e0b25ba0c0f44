/* Decodes a record of foreign keys, and finds them by their parent table. */
#include "lib/base/memory.h"
#include "lib/catalog/record_data.h"

enum {
    MOST_WATCHED = 64, /* schemas named as subjects; past that, one subject stands for all */
};

/* The fact's first three fields as they are stored, lengths between them. */
static sc_text identity_of(const sc_text *fields)
{
    return (sc_text){fields[0].data, (size_t)(fields[2].data + fields[2].length - fields[0].data)};
}

static sc_foreign_key *add_key(sc_record *record, const sc_text *fields)
{
    sc_tables parent = {0};
    sc_tables_add(&parent, fields[4], fields[5]);
    sc_foreign_key *key = sc_allocate(sizeof(*key));
    /* MariaDB shows an account that may only read a table its keys, but not their rules. */
    *key = (sc_foreign_key){.next = sc_map_get(&record->parents, sc_buffer_text(&parent)),
                            .child_schema = fields[0],
                            .child_table = fields[1],
                            .on_update = SC_NAME_UPDATE,
                            .on_delete = SC_NAME_UPDATE | SC_NAME_DELETE,
                            .may_set_default = true};
    sc_map_put(&record->parents, sc_buffer_text(&parent), key);
    sc_map_put(&record->keys, identity_of(fields), key);
    sc_buffer_free(&parent);
    return key;
}

static void read_part(sc_record *record, const sc_text *fields)
{
    sc_foreign_key *key = sc_map_get(&record->keys, identity_of(fields));
    if (key == NULL) {
        key = add_key(record, fields);
    }
    sc_columns_add(&key->child_columns, fields[3]);
    sc_columns_add(&key->parent_columns, fields[6]);
}

static unsigned effect_of(sc_text rule, unsigned event)
{
    if (sc_text_equal_folded(rule, SC_TEXT("RESTRICT")) || sc_text_equal_folded(rule, SC_TEXT("NO ACTION"))) {
        return 0;
    }
    return sc_text_equal(rule, SC_TEXT("CASCADE")) ? event : SC_NAME_UPDATE;
}

static void read_rules(sc_record *record, const sc_text *fields)
{
    sc_foreign_key *key = sc_map_get(&record->keys, identity_of(fields));
    if (key != NULL) {
        key->on_update = effect_of(fields[3], SC_NAME_UPDATE);
        key->on_delete = effect_of(fields[4], SC_NAME_DELETE);
        key->may_set_default =
            sc_text_contains_folded(fields[3], "DEFAULT") || sc_text_contains_folded(fields[4], "DEFAULT");
    }
}

/* DDL that changes a key touches SC_SUBJECT_KEYS in the schema of the table that it names, so a record
 * watches that subject in every schema where it has looked for a child, or has found one. */
static void watch_schemas(sc_record *record, sc_text facts, sc_fact_kind naming)
{
    sc_tables schemas = {0};
    size_t count = 0;
    sc_fact fact;
    for (sc_reader reader = {.rest = facts}; count <= MOST_WATCHED && sc_fact_next(&reader, &fact);) {
        if (fact.kind == naming) {
            size_t length = schemas.length;
            sc_tables_add(&schemas, fact.fields[0], SC_SUBJECT_KEYS);
            count += schemas.length > length;
        }
    }
    if (count > MOST_WATCHED) {
        sc_tables_add(&record->subjects, SC_TEXT(""), SC_SUBJECT_KEYS);
    } else {
        sc_tables_add_all(&record->subjects, sc_buffer_text(&schemas));
    }
    sc_buffer_free(&schemas);
}

void sc_foreign_keys_decode(sc_record *record, sc_text facts)
{
    sc_fact fact;
    for (sc_reader reader = {.rest = facts}; sc_fact_next(&reader, &fact);) {
        if (fact.kind == SC_FACT_KEY_PART) {
            read_part(record, fact.fields);
        }
    }
    for (sc_reader reader = {.rest = facts}; sc_fact_next(&reader, &fact);) {
        if (fact.kind == SC_FACT_KEY_RULES) {
            read_rules(record, fact.fields);
        }
    }
    record->exists = true;
    if (record->key.kind == SC_RECORD_ALL_KEYS) {
        watch_schemas(record, facts, SC_FACT_SCHEMA);
        sc_tables_add(&record->subjects, SC_TEXT(""), SC_SUBJECT_SCHEMAS);
    } else {
        watch_schemas(record, facts, SC_FACT_KEY_PART);
        /* A child that was being renamed may have been missed. */
        sc_tables_add(&record->subjects, record->key.schema, SC_SUBJECT_KEYS);
    }
}

const sc_foreign_key *sc_foreign_keys_to(const sc_record *record, const sc_table *parent)
{
    sc_tables name = {0};
    sc_tables_add(&name, parent->schema, parent->name);
    const sc_foreign_key *first = sc_map_get(&record->parents, sc_buffer_text(&name));
    sc_buffer_free(&name);
    return first;
}

static void free_key(void *value)
{
    sc_foreign_key *key = value;
    free(key->child_columns.names);
    free(key->parent_columns.names);
    free(key);
}

void sc_foreign_keys_free(sc_record *record)
{
    sc_map_free(&record->parents, NULL);
    sc_map_free(&record->keys, free_key);
}
