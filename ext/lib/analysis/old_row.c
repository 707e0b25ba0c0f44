/* `UPDATE part SET qty = 0 WHERE id = 7` does not tell the part's shelf. Once the row is locked and seen to
 * be on shelf 2, the write is noted as if it ended in `AND shelf_id = 2`. */
#include <inttypes.h>

#include "lib/analysis/narrower.h"

enum {
    LONGEST_ASKED = 255, /* characters */
};

static const sc_unique_key *primary_key_of(const sc_table *table)
{
    for (size_t i = 0; i < table->unique_key_count; i++) {
        if (table->unique_keys[i].is_primary && !table->unique_keys[i].is_partial) {
            return &table->unique_keys[i];
        }
    }
    return NULL;
}

/* Only a value that has a hash is surely the one that the server will take from the write. */
static bool append_value(sc_narrower *narrower, const sc_column *column, sc_value value, sc_buffer *sql)
{
    sc_domain domain = sc_domain_of(column);
    if (value.kind == SC_VALUE_NULL || !sc_literal_hash(narrower, &domain, value, true, &(uint32_t){0})) {
        return false;
    }
    if (domain.kind == SC_DOMAIN_INTEGER) {
        value = sc_value_as_integer(value);
        sc_buffer_printf(sql, "%s%" PRIu64, value.negative ? "-" : "", value.magnitude);
        return true;
    }
    sc_append_hexadecimal(sql, domain.kind == SC_DOMAIN_TEXT ? "_utf8mb4" : "_binary", value.string);
    return domain.kind == SC_DOMAIN_TEXT || domain.kind == SC_DOMAIN_BYTES;
}

/* False unless the WHERE is one equality for each column of the key. With any other condition, the write
 * might leave the row unlocked. */
static bool append_key(sc_narrower *narrower, const sc_table *table, const sc_unique_key *key, sc_buffer *sql)
{
    const sc_expression *where = narrower->tree->block->where;
    const sc_expression *condition = where->kind == SC_EXPRESSION_AND ? where->operands : where;
    uint64_t parts = 0;
    size_t count = 0;
    for (; condition != NULL; condition = condition->next, count++) {
        const sc_expression *name = condition->operands;
        size_t column;
        if (condition->kind != SC_EXPRESSION_EQUAL || name->next->next != NULL ||
            sc_scope_resolve(narrower, narrower->top, name, &column) == NULL) {
            return false;
        }
        for (size_t part = 0; part < key->column_count; part++) {
            parts |= key->columns[part] == column ? sc_column_bit(part) : 0;
        }
        sc_buffer_append_text(sql, count == 0 ? SC_TEXT(" WHERE ") : SC_TEXT(" AND "));
        sc_append_identifier(sql, table->columns[column].name);
        sc_buffer_append_text(sql, SC_TEXT(" = "));
        if (!append_value(narrower, &table->columns[column], sc_value_of(narrower, name->next), sql)) {
            return false;
        }
    }
    return count == key->column_count && parts == sc_column_bit(count) - 1;
}

static bool is_asked_for(const sc_narrower *narrower, const sc_table *table, const sc_column *column)
{
    return (narrower->input->old_row->columns & sc_column_bit((size_t)(column - table->columns))) != 0 &&
           sc_domain_of(column).kind != SC_DOMAIN_NONE && column->length <= LONGEST_ASKED;
}

/* The casts keep the connection's character sets from converting a value. MySQL's time limit does not
 * apply to the write, which would begin its own wait once that had ended this one. */
static void append_columns(const sc_narrower *narrower, const sc_table *table, sc_buffer *sql)
{
    const char *lead =
        narrower->input->dialect->mariadb ? "SELECT" : "SELECT /*+ MAX_EXECUTION_TIME(2147483647) */";
    for (const sc_column *column = table->columns; column < table->columns + table->column_count; column++) {
        if (is_asked_for(narrower, table, column)) {
            sc_domain_kind kind = sc_domain_of(column).kind;
            bool is_string = kind != SC_DOMAIN_INTEGER && kind != SC_DOMAIN_DATE;
            sc_buffer_printf(sql, "%s CAST(%s", lead, is_string ? "" : "CONVERT(");
            sc_append_identifier(sql, column->name);
            sc_buffer_printf(sql, "%s AS BINARY)", is_string ? "" : ", CHAR CHARACTER SET ascii)");
            lead = ",";
        }
    }
}

/* The server may run a subquery or a stored function before it looks for the row. Their locks would then be
 * taken in another order than the application's, which can deadlock. */
static bool locks_row_first(const sc_narrower *narrower)
{
    return !narrower->tree->has_subquery && !narrower->input->footprint->through_code;
}

static sc_text question_of(sc_narrower *narrower, const sc_table *table)
{
    const sc_block *block = narrower->tree->block;
    const sc_unique_key *key = primary_key_of(table);
    uint64_t limit = 1;
    if (key == NULL || !table->is_always_asked || block->from_count > 1 || block->where == NULL ||
        (block->limit != NULL && !sc_count_of(narrower, block->limit, &limit)) || limit == 0 ||
        !sc_text_is_ascii(table->schema) || !locks_row_first(narrower)) {
        return SC_TEXT("");
    }
    sc_buffer sql = {0};
    append_columns(narrower, table, &sql);
    bool has_columns = sql.length > 0;
    sc_buffer_append_text(&sql, SC_TEXT(" FROM "));
    sc_append_quoted_name(&sql, table->schema, table->name);
    bool is_keyed = append_key(narrower, table, key, &sql);
    sc_buffer_append_text(&sql, SC_TEXT(" LIMIT 1 FOR UPDATE"));
    sc_text question =
        has_columns && is_keyed ? sc_arena_copy(narrower->arena, sc_buffer_text(&sql)) : SC_TEXT("");
    sc_buffer_free(&sql);
    return question;
}

void sc_old_row_take(void *old_row, const sc_text *columns, size_t count)
{
    sc_buffer *cells = &((sc_old_row *)old_row)->cells;
    for (size_t i = 0; i < count; i++) {
        sc_buffer_put_number(cells, columns[i].data != NULL);
        sc_buffer_put_field(cells, columns[i].data != NULL ? columns[i] : SC_TEXT(""));
    }
}

/* A record may have been replaced since the row was read. If it gives the same question, the answer stands.
 */
void sc_pin_old_row(sc_narrower *narrower, const sc_table *table, sc_region *change)
{
    const sc_old_row *old_row = narrower->input->old_row;
    narrower->narrowing->old_row_question = question_of(narrower, table);
    if (!sc_text_equal(narrower->narrowing->old_row_question, sc_buffer_text(&old_row->question))) {
        return;
    }
    sc_reader cells = {.rest = sc_buffer_text(&old_row->cells)};
    for (size_t column = 0; column < table->column_count && cells.rest.length > 0; column++) {
        if (!is_asked_for(narrower, table, &table->columns[column])) {
            continue;
        }
        sc_domain domain = sc_domain_of(&table->columns[column]);
        bool is_null = sc_reader_number(&cells) == 0;
        sc_value value = sc_value_of_string(sc_reader_field(&cells));
        value = is_null                            ? (sc_value){.kind = SC_VALUE_NULL}
                : domain.kind == SC_DOMAIN_INTEGER ? sc_value_as_integer(value)
                                                   : value;
        uint32_t hash;
        if (sc_value_hash(&domain, value, &hash)) {
            sc_pin_old_value(change, column, hash);
        }
    }
}

sc_text sc_narrowing_old_row_question(const sc_narrowing *narrowing)
{
    return narrowing != NULL && !narrowing->needs_dialect ? narrowing->old_row_question : SC_TEXT("");
}

uint64_t sc_narrowing_wanted_columns(const sc_narrowing *narrowing, sc_text table)
{
    uint64_t columns = 0;
    const sc_mention *mention = narrowing != NULL ? narrowing->mentions : NULL;
    for (; mention != NULL; mention = mention->next) {
        if (sc_text_equal(mention->name, table) && mention->bound.rows == 0) {
            for (const sc_pin *pin = mention->pins; pin != NULL; pin = pin->next) {
                columns |= sc_column_bit(pin->column);
            }
        }
    }
    return columns;
}
