#include "mysql/codec.h"

#include "mysql/parameters.h"
#include "mysql/rows.h"

static sc_value value_of_item(sc_item_kind kind, sc_text bytes)
{
    if (kind == SC_ITEM_STRING) {
        return sc_value_of_string(bytes);
    }
    return sc_text_equal(bytes, SC_TEXT("NULL")) ? (sc_value){.kind = SC_VALUE_NULL}
                                                 : sc_value_of_digits(bytes);
}

static bool read_items(sc_text parameters, size_t placeholder_count, sc_parameter_visitor visit,
                       void *context)
{
    sc_reader reader = {parameters, false};
    for (size_t position = 0; position < placeholder_count && reader.rest.length > 0 && !reader.failed;
         position++) {
        sc_text name = SC_TEXT("");
        for (uint64_t awaited = 1; awaited > 0 && !reader.failed;) {
            sc_item_kind kind = (sc_item_kind)sc_reader_fixed(&reader, 1);
            uint64_t size = sc_reader_fixed(&reader, SC_ITEM_HEAD - 1);
            if (kind == SC_ITEM_NAME) {
                name = sc_reader_bytes(&reader, size);
            } else if (kind == SC_ITEM_LIST) {
                awaited = awaited - 1 + size;
            } else {
                visit(context, position, name, value_of_item(kind, sc_reader_bytes(&reader, size)));
                awaited--;
            }
        }
    }
    return !reader.failed && reader.rest.length == 0;
}

static sc_value value_of_cell(sc_cell cell)
{
    switch (cell.kind) {
    case SC_CELL_STRING:
        return sc_value_of_string(cell.string);
    case SC_CELL_INTEGER:
        return sc_value_of_signed(cell.integer);
    case SC_CELL_FLOAT:
        return (sc_value){.kind = SC_VALUE_UNKNOWN, .magnitude = (uint64_t)cell.integer};
    default:
        return (sc_value){.kind = SC_VALUE_NULL};
    }
}

static bool read_rows(sc_text result, sc_cell_visitor visit, void *context)
{
    sc_rows rows;
    if (!sc_rows_open(&rows, result)) {
        return false;
    }
    for (uint32_t row = 0; row < rows.row_count; row++) {
        for (uint32_t column = 0; column < rows.column_count; column++) {
            if (!visit(context, column, rows.column_count, value_of_cell(sc_rows_next(&rows)))) {
                return false;
            }
        }
    }
    return sc_rows_ended_well(&rows);
}

const sc_codec sc_database_codec = {read_items, read_rows, true};
