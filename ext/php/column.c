#include "php/column.h"

#include "mysql/rows.h"

/* Returns the row's first cell. */
static sc_cell read_row(sc_rows *rows)
{
    sc_cell first = sc_rows_next(rows);
    for (uint32_t column = 1; column < rows->column_count; column++) {
        sc_rows_next(rows);
    }
    return first;
}

static void set_value(zval *value, sc_cell cell)
{
    switch (cell.kind) {
    case SC_CELL_STRING:
        ZVAL_STRINGL_FAST(value, cell.string.data, cell.string.length);
        break;
    case SC_CELL_INTEGER:
        ZVAL_LONG(value, (zend_long)cell.integer);
        break;
    case SC_CELL_FLOAT:
        ZVAL_DOUBLE(value, cell.real);
        break;
    case SC_CELL_NULL:
        ZVAL_NULL(value);
        break;
    }
}

/* Checks the whole result, and that its first `wanted` values fit in memory. */
static sc_array_status open_rows(sc_rows *rows, sc_text bytes, uint32_t wanted)
{
    if (!sc_rows_open(rows, bytes)) {
        return SC_ARRAY_MALFORMED;
    }
    sc_rows rest = *rows;
    uint64_t size = 0;
    for (uint32_t i = 0; i < rest.row_count; i++) {
        sc_cell cell = read_row(&rest);
        size_t string_size = cell.kind == SC_CELL_STRING ? _ZSTR_STRUCT_SIZE(cell.string.length) : 0;
        size += i < wanted ? sizeof(zval) + string_size : 0;
    }
    if (!sc_rows_ended_well(&rest)) {
        return SC_ARRAY_MALFORMED;
    }
    return size > sc_php_memory_left() ? SC_ARRAY_TOO_LARGE : SC_ARRAY_BUILT;
}

sc_array_status sc_column_to_array(sc_text bytes, zval *out)
{
    sc_rows rows;
    sc_array_status status = open_rows(&rows, bytes, UINT32_MAX);
    if (status != SC_ARRAY_BUILT) {
        return status;
    }
    array_init_size(out, rows.row_count);
    for (uint32_t i = 0; i < rows.row_count; i++) {
        zval value;
        set_value(&value, read_row(&rows));
        zend_hash_next_index_insert_new(Z_ARR_P(out), &value);
    }
    return status;
}

sc_array_status sc_column_to_value(sc_text bytes, zval *out)
{
    sc_rows rows;
    sc_array_status status = open_rows(&rows, bytes, 1);
    if (status == SC_ARRAY_BUILT) {
        set_value(out, rows.row_count > 0 ? sc_rows_next(&rows) : (sc_cell){.kind = SC_CELL_NULL});
    }
    return status;
}
