#include "lib/base/memory.h"
#include "lib/catalog/record_data.h"

enum {
    LONGEST_NAME = 64 * 4,
    ABSENCE_LIFE = 10, /* seconds; a table made outside PHP is noticed after this */
};

bool sc_is_system_schema(sc_text schema)
{
    return sc_is_one_of(schema, "information_schema performance_schema mysql sys");
}

bool sc_may_have_record(sc_text schema, sc_text name)
{
    return schema.length > 0 && schema.length <= LONGEST_NAME && name.length > 0 &&
           name.length <= LONGEST_NAME && !sc_is_system_schema(schema);
}

const sc_record *sc_record_find(const sc_records *records, sc_record_key key)
{
    sc_buffer bytes = {0};
    sc_record_key_put(&bytes, &key);
    const sc_record *record = records->find(records->context, sc_buffer_text(&bytes));
    sc_buffer_free(&bytes);
    return record;
}

const sc_record *sc_record_of_table(const sc_records *records, sc_text schema, sc_text name)
{
    sc_record_key key = {.kind = SC_RECORD_TABLE, .schema = schema, .name = name};
    return sc_may_have_record(schema, name) ? sc_record_find(records, key) : NULL;
}

void sc_append_identifier(sc_buffer *sql, sc_text name)
{
    sc_buffer_append_byte(sql, '`');
    for (size_t i = 0; i < name.length; i++) {
        sc_buffer_append(sql, (char[]){name.data[i], '`'}, name.data[i] == '`' ? 2 : 1);
    }
    sc_buffer_append_byte(sql, '`');
}

void sc_append_hexadecimal(sc_buffer *sql, const char *introducer, sc_text bytes)
{
    sc_buffer_printf(sql, "%s X'", introducer);
    for (size_t i = 0; i < bytes.length; i++) {
        sc_buffer_printf(sql, "%02x", (unsigned char)bytes.data[i]);
    }
    sc_buffer_append_byte(sql, '\'');
}

void sc_append_quoted_name(sc_buffer *sql, sc_text schema, sc_text name)
{
    sc_append_identifier(sql, schema);
    sc_buffer_append_byte(sql, '.');
    sc_append_identifier(sql, name);
}

void sc_columns_add(sc_columns *columns, sc_text name)
{
    columns->names = sc_grow(columns->names, &columns->capacity, columns->count + 1, sizeof(sc_name));
    columns->names[columns->count++] = (sc_name){.name = name, .flags = SC_NAME_COLUMN};
}

sc_code *sc_code_add(sc_code **list, sc_text text, sc_dialect dialect)
{
    sc_code *added = sc_allocate(sizeof(*added));
    *added = (sc_code){.next = *list, .text = text, .dialect = dialect};
    return *list = added;
}

const sc_statement *sc_code_statement(sc_code *code)
{
    if (!code->classified) {
        sc_statement_classify_body(&code->statement, &code->dialect, code->text);
        code->classified = true;
    }
    return &code->statement;
}

/* Checks every fact, and takes those that need no file of their own. */
static bool read_facts(sc_record *record, sc_text facts)
{
    sc_reader reader = {.rest = facts};
    sc_fact fact;
    if (!sc_fact_next(&reader, &fact) || fact.kind != SC_FACT_HEADING ||
        !sc_record_key_read(fact.fields[0], &record->key)) {
        return false;
    }
    record->version = fact.fields[1];
    record->server = sc_dialect_of(record->version, SC_TEXT(""), SC_TEXT("utf8mb4"));
    for (uint64_t rights; sc_fact_next(&reader, &fact);) {
        if (fact.kind == SC_FACT_RIGHTS && sc_text_to_number(fact.fields[0], &rights)) {
            record->rights = (unsigned)rights;
            record->rights_hash = fact.fields[1];
        } else if (fact.kind == SC_FACT_PROGRAM && record->code == NULL) {
            record->exists = true;
            sc_code_add(&record->code, fact.fields[0],
                        sc_dialect_of(record->version, fact.fields[1], fact.fields[2]));
        }
    }
    return !reader.failed;
}

sc_record *sc_record_decode(sc_text bytes)
{
    sc_record *record = sc_allocate(sizeof(*record));
    record->bytes = sc_text_copy(bytes);
    sc_text facts = {record->bytes, bytes.length};
    if (!read_facts(record, facts)) {
        sc_record_destroy(record);
        return NULL;
    }
    if (record->key.kind != SC_RECORD_ALL_KEYS) {
        sc_tables_add(&record->subjects, record->key.schema, record->key.name);
        sc_tables_add(&record->subjects, record->key.schema, SC_SUBJECT_WHOLE);
    }
    if (record->key.kind == SC_RECORD_TABLE) {
        sc_table_decode(record, facts);
        sc_projection_decode(record);
    } else if (record->key.kind == SC_RECORD_CHILDREN || record->key.kind == SC_RECORD_ALL_KEYS) {
        sc_foreign_keys_decode(record, facts);
    }
    return record;
}

static void free_code(sc_code *list)
{
    for (sc_code *code = list, *next; code != NULL; code = next) {
        next = code->next;
        sc_statement_free(&code->statement);
        free(code);
    }
}

void sc_record_destroy(sc_record *record)
{
    if (record == NULL) {
        return;
    }
    free_code(record->code);
    free_code(record->formulas);
    free_code(record->triggers);
    for (size_t i = 0; i < record->table.unique_key_count; i++) {
        free((void *)record->table.unique_keys[i].columns);
    }
    free((void *)record->table.unique_keys);
    free((void *)record->table.columns);
    free(record->derived_columns.names);
    free(record->indexed_columns.names);
    sc_foreign_keys_free(record);
    sc_arena_free(&record->syntax);
    sc_buffer_free(&record->subjects);
    free(record->bytes);
    free(record);
}

void sc_record_subjects(const sc_record *record, sc_tables *subjects)
{
    sc_tables_add_all(subjects, sc_buffer_text(&record->subjects));
}

bool sc_record_is_touched(const sc_record *record, sc_text touched)
{
    for (sc_text rest = sc_buffer_text(&record->subjects), subject; sc_tables_next(&rest, &subject);) {
        if (sc_tables_hold(touched, subject)) {
            return true;
        }
    }
    return false;
}

uint32_t sc_record_life(const sc_record *record, uint32_t ttl)
{
    bool lasts = (record->exists && !record->is_shadowed) || sc_dialect_is_too_old(&record->server);
    return lasts || ttl < ABSENCE_LIFE ? ttl : ABSENCE_LIFE;
}
