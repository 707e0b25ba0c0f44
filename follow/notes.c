#include "follow/notes.h"

#include <assert.h>

#include "follow/rows.h"
#include "lib/analysis/values.h"
#include "lib/base/memory.h"
#include "lib/notes/region.h"

typedef struct {
    const sc_table *table;
    unsigned kind; /* of the changes */
    sc_domain *domains;
    sc_region change;
} note_maker;

static sc_value value_of(const sc_column *column, follow_form form, follow_cell cell)
{
    if (cell.state != FOLLOW_CELL_VALUE) {
        return (sc_value){.kind = cell.state == FOLLOW_CELL_NULL ? SC_VALUE_NULL : SC_VALUE_UNKNOWN};
    }
    if (form == FOLLOW_FORM_STRING) {
        return sc_value_of_string(cell.bytes);
    }
    uint64_t bits = sc_reader_fixed(&(sc_reader){.rest = cell.bytes}, cell.bytes.length);
    if (form == FOLLOW_FORM_ENUM) {
        sc_text member = sc_column_member(column, bits);
        return member.length > 0 ? sc_value_of_string(member) : (sc_value){.kind = SC_VALUE_UNKNOWN};
    }
    if (form == FOLLOW_FORM_DATE) {
        return sc_value_of_date(bits >> 9, bits >> 5 & 15, bits & 31);
    }
    assert(form == FOLLOW_FORM_INTEGER && cell.bytes.length >= 1 && cell.bytes.length <= sizeof(uint64_t));
    uint64_t sign = (uint64_t)1 << (8 * cell.bytes.length - 1);
    return column->is_unsigned ? sc_value_of_unsigned(bits)
                               : sc_value_of_signed((int64_t)((bits ^ sign) - sign));
}

static void pin(note_maker *maker, unsigned sides, size_t index, follow_form form, follow_cell cell)
{
    const sc_domain *domain = &maker->domains[index];
    uint32_t hash;
    if (domain->kind != SC_DOMAIN_NONE &&
        sc_value_hash(domain, value_of(&maker->table->columns[index], form, cell), &hash)) {
        sc_region_pin(&maker->change, sides, index, hash);
    }
}

/* Only what can pin is compared. MariaDB's compressed strings have the form of any other value. */
static bool has_layout(sc_text fields, const sc_table *table, const sc_domain *domains)
{
    sc_reader row = {.rest = fields};
    size_t index = 0;
    for (follow_field field; index < table->column_count && follow_row_next(&row, &field); index++) {
        if (!table->columns[index].is_generated &&
            (domains[index].kind == SC_DOMAIN_INTEGER) != (field.form == FOLLOW_FORM_INTEGER)) {
            return false;
        }
    }
    return index == table->column_count && row.rest.length == 0;
}

/* One for each column, for free(); NULL if a row has another layout. */
static sc_domain *domains_for(const sc_table *table, sc_text rows)
{
    sc_domain *domains = sc_allocate((table->column_count + 1) * sizeof(sc_domain));
    for (size_t i = 0; i < table->column_count; i++) {
        domains[i] = sc_domain_of(&table->columns[i]);
    }
    for (sc_reader list = {.rest = rows}; list.rest.length > 0;) {
        if (!has_layout(sc_reader_field(&list), table, domains)) {
            free(domains);
            return NULL;
        }
    }
    return domains;
}

/* MariaDB logs a REPLACE or an upsert as an update, and the image after it may lack the columns that were
 * reset to their defaults or set by a trigger. It never lacks the counter, which tells most plain updates
 * apart. */
static bool may_omit_changes(const sc_table *table, sc_text fields)
{
    sc_reader row = {.rest = fields};
    size_t index = 0;
    for (follow_field field; follow_row_next(&row, &field); index++) {
        if (!field.mariadb || (field.left_out && table->columns[index].auto_increments)) {
            return false;
        }
    }
    return table->unique_key_count > 0;
}

/* The images need not hold a virtual column's true value, and the catalog does not tell it from a stored one.
 */
static bool is_hidden(const sc_column *column, const follow_field *field, bool may_be_omitted)
{
    return column->is_generated || (field->left_out && (column->changes_on_update || may_be_omitted));
}

/* A new row meets the old one by a unique key. With only one, its value stays equal unless a trigger sets it.
 */
static bool stays_equal(const sc_table *table, size_t index)
{
    const sc_unique_key *key = table->unique_keys;
    if (table->unique_key_count != 1 || key->is_partial || (table->rewriting_events & SC_NAME_UPDATE)) {
        return false;
    }
    for (size_t i = 0; i < key->column_count; i++) {
        if (key->columns[i] == index) {
            return true;
        }
    }
    return false;
}

/* Equal strings may still differ, as in their case. */
static bool may_have_changed(const sc_table *table, size_t index, const follow_field *field, bool may_omit)
{
    bool is_same = field->form == FOLLOW_FORM_INTEGER && stays_equal(table, index);
    return field->changed || is_hidden(&table->columns[index], field, may_omit && !is_same);
}

static void add_row(note_maker *maker, sc_text fields, sc_buffer *note)
{
    const sc_table *table = maker->table;
    bool may_omit = maker->kind == SC_CHANGE_UPDATE && may_omit_changes(table, fields);
    sc_region_reset(&maker->change, maker->kind);
    sc_reader row = {.rest = fields};
    size_t index = 0;
    for (follow_field field; follow_row_next(&row, &field); index++) {
        const sc_column *column = &table->columns[index];
        if (maker->kind == SC_CHANGE_UPDATE && may_have_changed(table, index, &field, may_omit)) {
            maker->change.columns |= sc_column_bit(index);
        }
        if (maker->kind != SC_CHANGE_INSERT && !is_hidden(column, &field, false)) {
            pin(maker, SC_PIN_BEFORE, index, field.form, field.before);
        }
        if (maker->kind != SC_CHANGE_DELETE &&
            !is_hidden(column, &field, may_omit && !stays_equal(table, index))) {
            pin(maker, SC_PIN_AFTER, index, field.form, field.after);
        }
    }
    sc_note_add(note, &maker->change);
}

void follow_note_of_rows(const sc_table *table, unsigned event, sc_text rows, sc_buffer *note)
{
    assert(event == SC_NAME_INSERT || event == SC_NAME_UPDATE || event == SC_NAME_DELETE);
    note_maker maker = {.table = table,
                        .kind = event == SC_NAME_INSERT   ? SC_CHANGE_INSERT
                                : event == SC_NAME_UPDATE ? SC_CHANGE_UPDATE
                                                          : SC_CHANGE_DELETE,
                        .domains = domains_for(table, rows)};
    note->length = 0;
    if (maker.domains == NULL) {
        return;
    }
    sc_regions_start(note, sc_layout_of(table));
    for (sc_reader list = {.rest = rows}; list.rest.length > 0;) {
        add_row(&maker, sc_reader_field(&list), note);
    }
    sc_region_free(&maker.change);
    free(maker.domains);
}

sc_name *follow_changed_columns(const sc_table *table, sc_text rows, size_t *count)
{
    *count = 0;
    sc_domain *domains = domains_for(table, rows);
    if (domains == NULL) {
        return NULL;
    }
    free(domains);
    sc_name *columns = sc_allocate((table->column_count + 1) * sizeof(sc_name));
    for (sc_reader list = {.rest = rows}; list.rest.length > 0;) {
        sc_reader row = {.rest = sc_reader_field(&list)};
        bool may_omit = may_omit_changes(table, row.rest);
        size_t index = 0;
        for (follow_field field; follow_row_next(&row, &field); index++) {
            if (may_have_changed(table, index, &field, may_omit)) {
                columns[index] = (sc_name){SC_TEXT(""), table->columns[index].name, SC_NAME_COLUMN};
            }
        }
    }
    for (size_t i = 0; i < table->column_count; i++) {
        if (columns[i].flags != 0) {
            columns[(*count)++] = columns[i];
        }
    }
    return columns;
}
