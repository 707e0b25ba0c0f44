/* Each write is a key of the map: its kind, schema and character set, and then its names. */
#include "follow/changes.h"

#include "lib/base/memory.h"
#include "lib/base/reader.h"

enum {
    /* Past these, one tick of everything is cheaper than the list. */
    MOST_WRITES = 4096,
    LARGEST_SIZE = 4 * 1024 * 1024,
};

typedef enum {
    WRITE_OF_ROWS,
    WRITE_BY_STATEMENT,
} write_kind;

typedef struct {
    const sc_resolver *resolver;
    sc_footprint *footprint;
} resolution;

bool follow_position_is_before(follow_position left, follow_position right)
{
    return left.file != right.file ? left.file < right.file : left.offset < right.offset;
}

bool follow_file_number(sc_text name, uint64_t *number)
{
    const char *dot = memrchr(name.data, '.', name.length);
    return dot != NULL &&
           sc_text_to_number((sc_text){dot + 1, name.length - (size_t)(dot + 1 - name.data)}, number);
}

static void add(follow_changes *changes, write_kind kind, sc_text schema, sc_charset charset,
                const sc_name *names, size_t count)
{
    sc_buffer key = {0};
    sc_buffer_put_number(&key, kind);
    sc_buffer_put_field(&key, schema);
    sc_buffer_put_number(&key, charset);
    sc_buffer_put_number(&key, count);
    for (size_t i = 0; i < count; i++) {
        sc_buffer_put_field(&key, names[i].schema);
        sc_buffer_put_field(&key, names[i].name);
        sc_buffer_put_number(&key, names[i].flags);
    }
    if (sc_map_get(&changes->writes, sc_buffer_text(&key)) == NULL) {
        if (changes->writes.count < MOST_WRITES && changes->size + key.length <= LARGEST_SIZE) {
            sc_map_put(&changes->writes, sc_buffer_text(&key), changes);
            changes->size += key.length;
        } else {
            changes->everything = true;
        }
    }
    sc_buffer_free(&key);
}

void follow_changes_add_rows(follow_changes *changes, const sc_name *table)
{
    add(changes, WRITE_OF_ROWS, SC_TEXT(""), SC_CHARSET_UTF8, table, 1);
}

void follow_changes_add_statement(follow_changes *changes, sc_text schema, const sc_dialect *dialect,
                                  const sc_statement *statement)
{
    add(changes, WRITE_BY_STATEMENT, schema, dialect->charset, statement->names, statement->name_count);
}

bool follow_changes_is_empty(const follow_changes *changes)
{
    return changes->writes.count == 0 && !changes->everything;
}

static void resolve_write(void *context, sc_text key, void *value)
{
    (void)value;
    const resolution *work = context;
    sc_reader reader = {.rest = key};
    write_kind kind = (write_kind)sc_reader_number(&reader);
    sc_resolver resolver = *work->resolver;
    resolver.schema = sc_reader_field(&reader);
    sc_dialect dialect = {.charset = (sc_charset)sc_reader_number(&reader)};
    resolver.dialect = &dialect;

    sc_statement statement = {.kind = SC_STATEMENT_WRITE, .name_count = sc_reader_number(&reader)};
    statement.names = sc_allocate((statement.name_count + 1) * sizeof(sc_name));
    for (size_t i = 0; i < statement.name_count; i++) {
        statement.names[i].schema = sc_reader_field(&reader);
        statement.names[i].name = sc_reader_field(&reader);
        statement.names[i].flags = (unsigned)sc_reader_number(&reader);
    }
    if (kind == WRITE_OF_ROWS) {
        sc_resolve_rows(&resolver, &statement.names[0], NULL, 0, work->footprint);
    } else {
        sc_resolve(&resolver, &statement, work->footprint);
    }
    free(statement.names);
}

void follow_changes_resolve(const follow_changes *changes, const sc_resolver *resolver,
                            sc_footprint *footprint)
{
    sc_map_each(&changes->writes, resolve_write, &(resolution){resolver, footprint});
}

void follow_changes_clear(follow_changes *changes)
{
    sc_map_free(&changes->writes, NULL);
    *changes = (follow_changes){0};
}
