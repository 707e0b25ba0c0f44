/* A write's key is all of it but its details. Its texts point into the map's copy of the key. */
#include "follow/writes.h"

#include <assert.h>

#include "lib/base/memory.h"
#include "lib/base/reader.h"

enum {
    /* Past these, one tick of everything is cheaper than the list. */
    MOST_WRITES = 8192,
    LARGEST_SIZE = 4 * 1024 * 1024,

    /* Past these, making notes would hold up the ticks. */
    LARGEST_DETAILS = 128 * 1024,
    LARGEST_SIZE_WITH_DETAILS = 512 * 1024,
};

static void make_key(const follow_write *write, sc_buffer *key)
{
    sc_buffer_put_number(key, write->is_rows);
    sc_buffer_put_number(key, write->runs_code);
    sc_buffer_put_number(key, write->uses_temporary);
    sc_buffer_put_number(key, write->statement.kind);
    sc_buffer_append(key, &write->dialect, sizeof(write->dialect));
    sc_buffer_put_field(key, write->schema);
    for (size_t i = 0; i < write->statement.name_count; i++) {
        sc_buffer_put_field(key, write->statement.names[i].schema);
        sc_buffer_put_field(key, write->statement.names[i].name);
        sc_buffer_put_number(key, write->statement.names[i].flags);
    }
}

static void read_key(sc_text key, size_t name_count, follow_write *write)
{
    sc_reader reader = {.rest = key};
    write->is_rows = sc_reader_number(&reader);
    write->runs_code = sc_reader_number(&reader);
    write->uses_temporary = sc_reader_number(&reader);
    write->statement.kind = (sc_statement_kind)sc_reader_number(&reader);
    sc_text dialect = sc_reader_bytes(&reader, sizeof(write->dialect));
    memcpy(&write->dialect, dialect.data, dialect.length);
    write->schema = sc_reader_field(&reader);
    write->statement.names = sc_allocate(name_count * sizeof(sc_name));
    write->statement.name_count = name_count;
    for (size_t i = 0; i < name_count; i++) {
        write->statement.names[i].schema = sc_reader_field(&reader);
        write->statement.names[i].name = sc_reader_field(&reader);
        write->statement.names[i].flags = (unsigned)sc_reader_number(&reader);
    }
    assert(!reader.failed && reader.rest.length == 0);
}

static void add_details(follow_writes *writes, follow_write *write, sc_text details)
{
    write->lacks_details |= details.data == NULL ||
                            write->details.length + details.length > LARGEST_DETAILS ||
                            writes->size + details.length > LARGEST_SIZE_WITH_DETAILS;
    if (write->lacks_details) {
        writes->size -= write->details.length;
        sc_buffer_free(&write->details);
    } else {
        writes->size += details.length;
        sc_buffer_append_text(&write->details, details);
    }
}

void follow_writes_add(follow_writes *writes, const follow_write *model, sc_text details)
{
    assert(model->statement.name_count > 0);
    sc_buffer key = {0};
    make_key(model, &key);
    follow_write *write = sc_map_get(&writes->by_key, sc_buffer_text(&key));
    if (write == NULL && writes->by_key.count < MOST_WRITES && writes->size + key.length <= LARGEST_SIZE) {
        write = sc_allocate(sizeof(*write));
        read_key(sc_map_put(&writes->by_key, sc_buffer_text(&key), write), model->statement.name_count,
                 write);
        writes->size += key.length;
    }
    if (write != NULL && writes->touched.length == 0) {
        add_details(writes, write, details);
    } else {
        /* There is no room for it, or no telling which records it needs. It may be a write to the grants. */
        writes->everything = writes->catalog = true;
    }
    sc_buffer_free(&key);
}

void follow_writes_add_rows(follow_writes *writes, const sc_name *table, sc_text details)
{
    sc_name name = *table;
    follow_write model = {.is_rows = true,
                          .schema = SC_TEXT(""),
                          .statement = {.kind = SC_STATEMENT_WRITE, .names = &name, .name_count = 1}};
    follow_writes_add(writes, &model, details);
}

bool follow_writes_is_empty(const follow_writes *writes)
{
    return writes->by_key.count == 0 && writes->touched.length == 0 && !writes->everything;
}

static void destroy(void *value)
{
    follow_write *write = value;
    free(write->statement.names);
    sc_buffer_free(&write->details);
    free(write);
}

typedef struct {
    bool (*settle)(void *context, const follow_write *write);
    void *context;
    sc_buffer settled_keys;
} settling;

static void try_settling(void *context, sc_text key, void *write)
{
    settling *work = context;
    if (work->settle(work->context, write)) {
        sc_buffer_put_field(&work->settled_keys, key);
    }
}

void follow_writes_settle(follow_writes *writes, bool (*settle)(void *context, const follow_write *write),
                          void *context)
{
    settling work = {.settle = settle, .context = context};
    sc_map_each(&writes->by_key, try_settling, &work);
    for (sc_reader keys = {.rest = sc_buffer_text(&work.settled_keys)}; keys.rest.length > 0;) {
        sc_text key = sc_reader_field(&keys);
        follow_write *write = sc_map_remove(&writes->by_key, key);
        assert(write != NULL && writes->size >= key.length + write->details.length);
        writes->size -= key.length + write->details.length;
        destroy(write);
    }
    sc_buffer_free(&work.settled_keys);
}

void follow_writes_clear(follow_writes *writes)
{
    sc_map_free(&writes->by_key, destroy);
    sc_buffer_free(&writes->touched);
    sc_buffer_free(&writes->lost);
    sc_buffer_free(&writes->lost_triggers);
    *writes = (follow_writes){0};
}
