/* Decodes the record of a table or view. Its facts come in any order. */
#include "lib/base/memory.h"
#include "lib/catalog/lost.h"
#include "lib/catalog/record_data.h"

enum {
    MOST_COLUMNS = 4096, /* these three are above the servers' own limits */
    MOST_UNIQUE_KEYS = 256,
    MOST_KEY_PARTS = 64,
};

/* A unique key's parts are gathered by their positions. */
typedef struct {
    sc_text name;
    uint16_t columns[MOST_KEY_PARTS];
    size_t part_count;
    uint64_t known_parts; /* a bit for each that is a column, and not an expression */
    bool has_prefix;
} key_draft;

typedef struct {
    sc_record *record;
    sc_column *columns;
    size_t columns_read;
    key_draft *keys;
    size_t key_count, key_capacity;
    bool is_damaged;
} decoder;

static uint64_t number_in(sc_text text)
{
    uint64_t number;
    return sc_text_to_number(text, &number) ? number : 0;
}

/* The server prints views and formulas from their parse trees, whatever mode they were written in. */
static void add_printed_code(const sc_record *record, sc_code **list, sc_text text)
{
    sc_code_add(list, text, record->server)->dialect.printed = true;
}

static void read_table(sc_record *record, const sc_text *fields)
{
    if (sc_text_contains_folded(fields[2], "TEMPORARY")) {
        record->is_shadowed = true;
        return;
    }
    record->exists = true;
    record->table.schema = fields[0];
    record->table.name = fields[1];
    record->is_view = sc_text_equal(fields[2], SC_TEXT("VIEW"));
    record->is_versioned = sc_text_equal(fields[2], SC_TEXT("SYSTEM VERSIONED"));
    record->is_sequence = sc_text_equal(fields[2], SC_TEXT("SEQUENCE"));
    record->engine = fields[3].length > 0 ? fields[3] : SC_TEXT("unknown");
    record->table.is_transactional = sc_is_one_of(record->engine, "innodb rocksdb tokudb ndbcluster");
    record->table.is_always_asked =
        sc_is_one_of(record->engine, "innodb") && !sc_text_contains_folded(fields[4], "partitioned");
    sc_tables_add(&record->subjects, fields[0], fields[1]);
    sc_tables_add(&record->subjects, fields[0], SC_SUBJECT_WHOLE);
    if (sc_is_one_of(record->engine, "myisam")) {
        sc_tables_add(&record->subjects, SC_TEXT(""), SC_SUBJECT_MYISAM);
    }
}

static void read_trigger(sc_record *record, const sc_text *fields)
{
    sc_code *trigger = sc_code_add(&record->triggers, fields[0],
                                   sc_dialect_of(record->version, fields[1], SC_TEXT("utf8mb4")));
    trigger->name = fields[2];
    trigger->events = (sc_text_contains_folded(fields[3], "INSERT") ? SC_NAME_INSERT : 0) |
                      (sc_text_contains_folded(fields[3], "UPDATE") ? SC_NAME_UPDATE : 0) |
                      (sc_text_contains_folded(fields[3], "DELETE") ? SC_NAME_DELETE : 0);
    record->table.trigger_events |= trigger->events;
    trigger->is_after = sc_text_equal(fields[4], SC_TEXT("AFTER"));
    record->table.rewriting_events |= trigger->is_after ? 0 : trigger->events;
    record->rewrites_updates = record->table.rewriting_events & SC_NAME_UPDATE;
    /* DROP TRIGGER does not name the table. */
    sc_tables_add(&record->subjects, record->key.schema, trigger->name);
}

static void read_column(decoder *state, const sc_text *fields)
{
    sc_record *record = state->record;
    sc_text type = fields[5];
    sc_text extra = fields[7];
    sc_column column = {
        .name = fields[0],
        .data_type = fields[2],
        .collation = fields[3],
        .length = number_in(fields[4]),
        .members = sc_is_one_of(fields[2], "enum") ? type : SC_TEXT(""),
        .is_unsigned = sc_text_contains_folded(type, "unsigned") && !sc_is_one_of(fields[2], "enum set"),
        .is_nullable = !sc_text_equal(sc_text_trim(fields[6]), SC_TEXT("NO")),
        .is_invisible = sc_text_contains_folded(extra, "INVISIBLE"),
        .auto_increments = sc_text_contains_folded(extra, "auto_increment"),
        .is_generated = sc_text_contains_folded(extra, " GENERATED"),
        .changes_on_update = sc_text_contains_folded(extra, "on update"),
    };
    if (column.is_generated || column.changes_on_update) {
        sc_columns_add(&record->derived_columns, column.name);
    }
    /* A FLOAT stops counting long before its end. */
    record->table.may_repeat_ids |=
        column.auto_increments && !sc_text_contains_folded(column.data_type, "int");
    if (fields[8].length > 0) {
        add_printed_code(record, &record->formulas, fields[8]);
    }
    uint64_t index = number_in(fields[1]) - 1;
    if (index < record->table.column_count && state->columns[index].name.data == NULL) {
        state->columns[index] = column;
        state->columns_read++;
    } else {
        state->is_damaged = true;
    }
}

static key_draft *draft_named(decoder *state, sc_text name)
{
    for (size_t i = 0; i < state->key_count; i++) {
        if (sc_text_equal(state->keys[i].name, name)) {
            return &state->keys[i];
        }
    }
    state->keys = sc_grow(state->keys, &state->key_capacity, state->key_count + 1, sizeof(key_draft));
    state->keys[state->key_count] = (key_draft){.name = name};
    return &state->keys[state->key_count++];
}

size_t sc_table_column(const sc_table *table, sc_text name)
{
    for (size_t i = 0; name.length > 0 && i < table->column_count; i++) {
        if (table->columns[i].name.length == name.length &&
            sc_text_equal_folded(table->columns[i].name, name)) {
            return i;
        }
    }
    return SC_NO_COLUMN;
}

/* NULL for the empty name of an expression. */
static sc_column *column_named(const decoder *state, sc_text name)
{
    size_t index = sc_table_column(&state->record->table, name);
    return index != SC_NO_COLUMN ? &state->columns[index] : NULL;
}

/* A cascade moves ids and not the counter, and MySQL takes the least id of a descending index for the
 * greatest. */
static void distrust_counter(decoder *state, const sc_column *column)
{
    state->record->table.may_repeat_ids |= column != NULL && column->auto_increments;
}

static void read_referring(decoder *state, sc_column *column)
{
    distrust_counter(state, column);
    if (column != NULL) {
        column->is_referring = true;
    }
}

static void read_index_part(decoder *state, const sc_text *fields)
{
    sc_column *column = column_named(state, fields[3]);
    uint64_t part = number_in(fields[2]) - 1;
    sc_columns_add(&state->record->indexed_columns, fields[3]);
    if (column != NULL && sc_text_equal(fields[5], SC_TEXT("FULLTEXT"))) {
        column->is_full_text = true;
    }
    if (part == 0 && sc_text_equal(fields[6], SC_TEXT("D"))) {
        distrust_counter(state, column);
    }
    if (!sc_text_equal(fields[1], SC_TEXT("0"))) {
        return;
    }
    if (part >= MOST_KEY_PARTS || state->key_count >= MOST_UNIQUE_KEYS) {
        state->is_damaged = true;
        return;
    }
    key_draft *key = draft_named(state, fields[0]);
    key->part_count = part < key->part_count ? key->part_count : part + 1;
    key->has_prefix |= fields[4].length > 0;
    if (column != NULL) {
        key->columns[part] = (uint16_t)(column - state->columns);
        key->known_parts |= UINT64_C(1) << part;
    }
}

/* MariaDB shows the period of WITHOUT OVERLAPS only as a key's last two columns. */
static bool may_end_in_period(const decoder *state, const uint16_t *columns, size_t count)
{
    if (!state->record->server.mariadb || count < 3) {
        return false;
    }
    sc_text type = state->columns[columns[count - 1]].data_type;
    return sc_is_one_of(type, "date datetime timestamp") &&
           sc_text_equal(type, state->columns[columns[count - 2]].data_type);
}

static sc_unique_key finish_key(const decoder *state, const key_draft *draft)
{
    uint16_t *columns = sc_allocate(draft->part_count * sizeof(*columns));
    size_t count = 0;
    for (size_t part = 0; part < draft->part_count; part++) {
        if ((draft->known_parts >> part) & 1) {
            columns[count++] = draft->columns[part];
        }
    }
    return (sc_unique_key){
        .columns = columns,
        .column_count = count,
        .is_primary = sc_text_equal(draft->name, SC_TEXT("PRIMARY")),
        .is_partial =
            draft->has_prefix || count < draft->part_count || may_end_in_period(state, columns, count),
    };
}

static void read_columns_and_keys(sc_record *record, sc_text facts)
{
    sc_table *table = &record->table;
    decoder state = {.record = record, .columns = sc_allocate((table->column_count + 1) * sizeof(sc_column))};
    table->columns = state.columns;
    sc_fact fact;
    for (sc_reader reader = {.rest = facts}; sc_fact_next(&reader, &fact);) {
        if (fact.kind == SC_FACT_COLUMN) {
            read_column(&state, fact.fields);
        }
    }
    for (sc_reader reader = {.rest = facts}; sc_fact_next(&reader, &fact);) {
        if (fact.kind == SC_FACT_INDEX_PART) {
            read_index_part(&state, fact.fields);
        } else if (fact.kind == SC_FACT_REFERRING) {
            read_referring(&state, column_named(&state, fact.fields[0]));
        }
    }
    sc_mark_rewritten(record, state.columns);
    sc_unique_key *keys = sc_allocate((state.key_count + 1) * sizeof(*keys));
    for (size_t i = 0; i < state.key_count; i++) {
        keys[i] = finish_key(&state, &state.keys[i]);
    }
    table->unique_keys = keys;
    table->unique_key_count = state.key_count;
    record->is_complete = !state.is_damaged && !record->is_shadowed && state.columns_read > 0 &&
                          (record->rights & SC_RIGHT_SELECT_TABLE);
    free(state.keys);
}

void sc_table_decode(sc_record *record, sc_text facts)
{
    sc_fact fact;
    for (sc_reader reader = {.rest = facts}; sc_fact_next(&reader, &fact);) {
        if (fact.kind == SC_FACT_TABLE) {
            read_table(record, fact.fields);
        } else if (fact.kind == SC_FACT_VIEW && record->code == NULL) {
            add_printed_code(record, &record->code, fact.fields[0]);
        } else if (fact.kind == SC_FACT_TRIGGER) {
            read_trigger(record, fact.fields);
        } else if (fact.kind == SC_FACT_COLUMN && record->table.column_count < MOST_COLUMNS) {
            record->table.column_count++;
        }
    }
    if (!(record->rights & SC_RIGHT_TRIGGER)) {
        record->table.trigger_events = SC_NAME_INSERT | SC_NAME_UPDATE | SC_NAME_DELETE;
        record->table.rewriting_events = record->table.trigger_events;
    } else {
        record->table.visible_triggers = record->triggers;
    }
    read_columns_and_keys(record, facts);
}

/* In `enum('a','it''s')` a quote is doubled. Other characters may be escaped, or shown as question marks, and
 * such a member is given as empty. `start` moves on to the next one. */
static bool next_member(sc_text type, size_t *start, sc_text *member)
{
    bool is_quoted = false;
    bool is_plain = true;
    for (size_t at = *start; at < type.length; at++) {
        char byte = type.data[at];
        is_quoted ^= byte == '\'';
        is_plain &= byte != '\\' && byte != '?' && (byte != '\'' || !is_quoted || at == *start);
        if (!is_quoted && (byte == ',' || byte == ')')) {
            bool is_known = is_plain && at >= *start + 2;
            *member = is_known ? (sc_text){type.data + *start + 1, at - *start - 2} : SC_TEXT("");
            *start = at + 1;
            return true;
        }
    }
    return false;
}

sc_text sc_column_member(const sc_column *column, uint64_t number)
{
    sc_text member;
    for (size_t start = strlen("enum("); number > 0 && next_member(column->members, &start, &member);) {
        if (--number == 0) {
            return member;
        }
    }
    return SC_TEXT("");
}

bool sc_column_has_member(const sc_column *column, sc_text word)
{
    sc_text member;
    for (size_t start = strlen("enum("); word.length > 0 && next_member(column->members, &start, &member);) {
        if (sc_text_equal(member, word)) {
            return true;
        }
    }
    return false;
}

const sc_table *sc_table_find(const sc_records *records, sc_text schema, sc_text name)
{
    const sc_record *record = sc_record_of_table(records, schema, name);
    bool is_plain =
        record != NULL && record->exists && !record->is_view && !record->is_versioned && !record->is_sequence;
    return is_plain && record->is_complete ? &record->table : NULL;
}
