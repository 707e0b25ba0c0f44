/* Rows are streamed from the socket into their stored form, so the library never holds a second copy. */
#include "mysql/result.h"

#include <locale.h>
#include <stdio.h>

#include "lib/base/memory.h"
#include "mysql/rows.h"

static sc_cell string_cell(sc_text text)
{
    return (sc_cell){.kind = SC_CELL_STRING, .string = text};
}

/* One that PHP's int cannot hold stays a string. */
static sc_cell integer_cell(sc_text digits)
{
    bool negative = digits.length > 0 && digits.data[0] == '-';
    uint64_t size;
    if (!sc_text_to_number((sc_text){digits.data + negative, digits.length - negative}, &size) ||
        size > (uint64_t)INTPTR_MAX + negative) {
        return string_cell(digits);
    }
    return (sc_cell){.kind = SC_CELL_INTEGER, .integer = (int64_t)(negative ? 0 - size : size)};
}

/* The application may have set a locale with a decimal comma. The library ends each value with a NUL. */
static sc_cell float_cell(const char *digits)
{
    static _Thread_local locale_t plain;
    if (plain == (locale_t)0) {
        plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    }
    return (sc_cell){.kind = SC_CELL_FLOAT, .real = strtod_l(digits, NULL, plain)};
}

static void put_bits(sc_buffer *out, sc_text bytes)
{
    unsigned long long bits = 0;
    for (size_t i = 0; i < bytes.length && bytes.length <= sizeof(bits); i++) {
        bits = bits << 8 | (unsigned char)bytes.data[i];
    }
    char digits[24];
    (void)snprintf(digits, sizeof(digits), "%llu", bits);
    sc_rows_put(out, integer_cell(sc_text_of(digits)));
}

static void put_value(sc_buffer *out, const MYSQL_FIELD *field, sc_text value)
{
    if (value.data == NULL) {
        sc_rows_put(out, (sc_cell){.kind = SC_CELL_NULL});
        return;
    }
    switch (field->type) {
    case MYSQL_TYPE_TINY:
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG:
    case MYSQL_TYPE_LONGLONG:
    case MYSQL_TYPE_YEAR:
        sc_rows_put(out, field->flags & ZEROFILL_FLAG ? string_cell(value) : integer_cell(value));
        break;
    case MYSQL_TYPE_FLOAT:
    case MYSQL_TYPE_DOUBLE:
        sc_rows_put(out, float_cell(value.data));
        break;
    case MYSQL_TYPE_BIT:
        put_bits(out, value);
        break;
    default:
        sc_rows_put(out, string_cell(value));
    }
}

static void put_row(sc_buffer *out, MYSQL_RES *result, MYSQL_ROW row)
{
    const MYSQL_FIELD *fields = mysql_fetch_fields(result);
    const unsigned long *lengths = mysql_fetch_lengths(result);
    for (unsigned i = 0, count = mysql_num_fields(result); i < count; i++) {
        put_value(out, &fields[i], (sc_text){row[i], lengths[i]});
    }
}

static bool put_head(sc_buffer *out, MYSQL_RES *result)
{
    unsigned count = result != NULL ? mysql_num_fields(result) : 0;
    sc_rows_begin(out, count);
    for (unsigned i = 0; i < count; i++) {
        const MYSQL_FIELD *field = mysql_fetch_field_direct(result, i);
        if (strlen(field->name) != field->name_length) {
            return false;
        }
        sc_buffer_put_field(out, sc_text_of(field->name));
    }
    return true;
}

static MYSQL_RES *open_result(MYSQL *mysql)
{
    return mysql_field_count(mysql) > 0 ? mysql_use_result(mysql) : NULL;
}

static bool close_result(MYSQL *mysql, MYSQL_RES *result)
{
    bool whole = mysql_errno(mysql) == 0;
    mysql_free_result(result);
    return whole;
}

sc_result_status sc_result_record(MYSQL *mysql, sc_buffer *out, size_t largest, uint64_t *row_count)
{
    sc_result_status status = SC_RESULT_WHOLE;
    MYSQL_RES *result = open_result(mysql);
    if (out != NULL && !put_head(out, result)) {
        out = NULL;
        status = SC_RESULT_NAMELESS;
    }
    *row_count = 0;
    for (MYSQL_ROW row; result != NULL && (row = mysql_fetch_row(result)) != NULL;) {
        ++*row_count;
        if (out == NULL) {
            continue;
        }
        put_row(out, result, row);
        if (out->length > largest || *row_count > SC_ROWS_MOST_ROWS) {
            sc_buffer_free(out);
            out = NULL;
            status = SC_RESULT_TOO_LARGE;
        }
    }
    if (out != NULL) {
        sc_rows_finish(out, (uint32_t)*row_count);
    }
    return close_result(mysql, result) ? status : SC_RESULT_FAILED;
}

bool sc_result_visit(MYSQL *mysql, sc_row_visitor visit, void *context)
{
    MYSQL_RES *result = open_result(mysql);
    unsigned count = mysql_field_count(mysql);
    sc_text *columns = sc_allocate(count * sizeof(sc_text));
    for (MYSQL_ROW row; result != NULL && (row = mysql_fetch_row(result)) != NULL;) {
        const unsigned long *lengths = mysql_fetch_lengths(result);
        for (unsigned i = 0; i < count; i++) {
            columns[i] = (sc_text){row[i], lengths[i]};
        }
        if (visit != NULL) {
            visit(context, columns, count);
        }
    }
    free(columns);
    return close_result(mysql, result);
}
