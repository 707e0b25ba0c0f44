#include "lib/sql/tables.h"

bool sc_tables_next(sc_text *rest, sc_text *name)
{
    const char *end = rest->length > 0 ? memchr(rest->data, '\0', rest->length) : NULL;
    if (end == NULL) {
        return false;
    }
    *name = (sc_text){rest->data, (size_t)(end - rest->data)};
    *rest = (sc_text){end + 1, rest->length - name->length - 1};
    return true;
}

bool sc_tables_hold(sc_text tables, sc_text name)
{
    for (sc_text other; sc_tables_next(&tables, &other);) {
        if (sc_text_equal(other, name)) {
            return true;
        }
    }
    return false;
}

/* Keeps the name that was just appended at `start`, unless the set had it before. */
static void keep_if_new(sc_tables *tables, size_t start)
{
    sc_buffer_append_byte(tables, '\0');
    sc_text added = sc_text_of(tables->data + start);
    tables->length = start + added.length + 1;
    if (sc_tables_hold((sc_text){tables->data, start}, added)) {
        tables->length = start;
    }
}

void sc_tables_add(sc_tables *tables, sc_text schema, sc_text table)
{
    size_t start = tables->length;
    sc_buffer_append_folded(tables, schema);
    sc_buffer_append_byte(tables, '.');
    sc_buffer_append_folded(tables, table);
    keep_if_new(tables, start);
}

void sc_tables_add_view(sc_tables *clocks, sc_text schema, sc_text view)
{
    size_t start = clocks->length;
    sc_buffer_append_text(clocks, SC_TEXT("view:"));
    sc_buffer_append_folded(clocks, schema);
    sc_buffer_append_byte(clocks, ':');
    sc_buffer_append_folded(clocks, view);
    keep_if_new(clocks, start);
}

void sc_tables_add_name(sc_tables *tables, sc_text name)
{
    size_t start = tables->length;
    sc_buffer_append_text(tables, name);
    keep_if_new(tables, start);
}

void sc_tables_add_all(sc_tables *tables, sc_text others)
{
    for (sc_text name; sc_tables_next(&others, &name);) {
        sc_tables_add_name(tables, name);
    }
}

static sc_text unquoted(sc_text part)
{
    part = sc_text_trim(part);
    bool quoted = part.length >= 2 && part.data[0] == '`' && part.data[part.length - 1] == '`';
    return quoted ? (sc_text){part.data + 1, part.length - 2} : part;
}

bool sc_table_name_read(sc_text written, sc_text default_schema, sc_table_name *name)
{
    size_t dot = 0;
    for (bool quoted = false; dot < written.length && (quoted || written.data[dot] != '.'); dot++) {
        quoted = quoted != (written.data[dot] == '`');
    }
    bool qualified = dot < written.length;
    name->schema = qualified ? unquoted((sc_text){written.data, dot}) : default_schema;
    name->table = unquoted(qualified ? (sc_text){written.data + dot + 1, written.length - dot - 1} : written);
    return name->schema.length > 0 && name->table.length > 0;
}

bool sc_tables_add_written(sc_tables *tables, sc_text written, sc_text default_schema)
{
    sc_table_name name;
    bool is_whole = sc_table_name_read(written, default_schema, &name);
    if (is_whole) {
        sc_tables_add(tables, name.schema, name.table);
    }
    return is_whole;
}

size_t sc_tables_count(sc_text tables)
{
    size_t count = 0;
    for (sc_text name; sc_tables_next(&tables, &name);) {
        count++;
    }
    return count;
}
