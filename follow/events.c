#include "follow/events.h"

#include <inttypes.h>

#include "follow/compression.h"
#include "follow/query_event.h"
#include "lib/base/memory.h"

enum {
    EVENT_QUERY = 2,
    EVENT_STOP = 3,
    EVENT_ROTATE = 4,
    EVENT_INTVAR = 5,
    EVENT_APPEND_BLOCK = 9,
    EVENT_DELETE_FILE = 11,
    EVENT_RAND = 13,
    EVENT_USER_VARIABLE = 14,
    EVENT_FORMAT_DESCRIPTION = 15,
    EVENT_XID = 16,
    EVENT_BEGIN_LOAD_QUERY = 17,
    EVENT_EXECUTE_LOAD_QUERY = 18,
    EVENT_TABLE_MAP = 19,
    EVENT_WRITE_ROWS_V1 = 23,
    EVENT_UPDATE_ROWS_V1 = 24,
    EVENT_DELETE_ROWS_V1 = 25,
    EVENT_HEARTBEAT = 27,

    /* MySQL's */
    EVENT_IGNORABLE = 28,
    EVENT_ROWS_QUERY = 29,
    EVENT_WRITE_ROWS = 30,
    EVENT_UPDATE_ROWS = 31,
    EVENT_DELETE_ROWS = 32,
    EVENT_GTID = 33,
    EVENT_ANONYMOUS_GTID = 34,
    EVENT_PREVIOUS_GTIDS = 35,
    EVENT_TRANSACTION_CONTEXT = 36,
    EVENT_VIEW_CHANGE = 37,
    EVENT_XA_PREPARE = 38,
    EVENT_PARTIAL_UPDATE_ROWS = 39,
    EVENT_TRANSACTION_PAYLOAD = 40,
    EVENT_HEARTBEAT_V2 = 41,
    EVENT_TAGGED_GTID = 42,

    /* MariaDB's */
    EVENT_ANNOTATE_ROWS = 160,
    EVENT_CHECKPOINT = 161,
    EVENT_MARIADB_GTID = 162,
    EVENT_GTID_LIST = 163,
    EVENT_START_ENCRYPTION = 164,
    EVENT_COMPRESSED_QUERY = 165,
    EVENT_COMPRESSED_WRITE_ROWS_V1 = 166,
    EVENT_COMPRESSED_UPDATE_ROWS_V1 = 167,
    EVENT_COMPRESSED_DELETE_ROWS_V1 = 168,
    EVENT_COMPRESSED_WRITE_ROWS = 169,
    EVENT_COMPRESSED_UPDATE_ROWS = 170,
    EVENT_COMPRESSED_DELETE_ROWS = 171,
};

enum {
    CHECKSUM_SIZE = 4,
    TABLE_ID_SIZE = 6,
    ROWS_END_STATEMENT = 1,
    MOST_TABLES_IN_STATEMENT = 4096,
};

typedef struct {
    follow_events *events;
    follow_changes *changes;
    bool in_payload;
} event_context;

/* Each reader returns false for an event that it does not understand. */
typedef bool (*event_reader)(const event_context *context, unsigned type, sc_reader *body);

static void read_event(void *opaque, sc_text event);

static void note_change(const event_context *context)
{
    context->changes->last = context->events->mark;
}

static bool pass_over(const event_context *context, unsigned type, sc_reader *body)
{
    (void)context, (void)type, (void)body;
    return true;
}

static bool read_rotate(const event_context *context, unsigned type, sc_reader *body)
{
    (void)type;
    follow_position next = {.offset = sc_reader_fixed(body, 8)};
    if (body->failed || !follow_file_number(body->rest, &next.file)) {
        return false;
    }
    context->events->mark.position = next;
    return true;
}

/* It ends with the algorithm's number and a checksum, even if the events after it have none. */
static bool read_format_description(const event_context *context, unsigned type, sc_reader *body)
{
    (void)type;
    if (body->rest.length <= CHECKSUM_SIZE) {
        return false;
    }
    context->events->has_checksums = body->rest.data[body->rest.length - CHECKSUM_SIZE - 1] != 0;
    return true;
}

static bool read_gtid(const event_context *context, unsigned type, sc_reader *body)
{
    follow_mark *mark = &context->events->mark;
    mark->gtid[0] = '\0';
    if (type != EVENT_GTID) {
        return true;
    }
    sc_reader_bytes(body, 1);
    sc_text uuid = sc_reader_bytes(body, 16);
    uint64_t number = sc_reader_fixed(body, 8);
    if (body->failed) {
        return false;
    }
    size_t length = 0;
    for (size_t i = 0; i < uuid.length; i++) {
        const char *dash = i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "";
        length += (size_t)snprintf(mark->gtid + length, sizeof(mark->gtid) - length, "%s%02x", dash,
                                   (unsigned char)uuid.data[i]);
    }
    snprintf(mark->gtid + length, sizeof(mark->gtid) - length, ":%" PRIu64, number);
    return true;
}

static bool read_query(const event_context *context, unsigned type, sc_reader *body)
{
    follow_query query;
    if (!follow_query_parse(body, type == EVENT_EXECUTE_LOAD_QUERY, context->events->version, &query)) {
        return false;
    }
    sc_buffer inflated = {0};
    bool understood = true;
    if (type == EVENT_COMPRESSED_QUERY) {
        understood = follow_inflate_query(query.sql, &inflated);
        query.sql = sc_buffer_text(&inflated);
    }
    if (understood && follow_query_add(&query, &context->events->statement, context->changes)) {
        note_change(context);
    }
    sc_buffer_free(&inflated);
    return understood;
}

/* Its length, the name, and a NUL. */
static sc_text read_name(sc_reader *body)
{
    sc_text name = sc_reader_bytes(body, sc_reader_fixed(body, 1));
    sc_reader_bytes(body, 1);
    return name;
}

/* A map alone changes nothing: a statement maps every table that its triggers might write. */
static bool read_table_map(const event_context *context, unsigned type, sc_reader *body)
{
    (void)type;
    sc_map *tables = &context->events->tables;
    sc_text id = sc_reader_bytes(body, TABLE_ID_SIZE);
    sc_reader_bytes(body, 2);
    sc_text schema = read_name(body);
    sc_text name = read_name(body);
    if (body->failed || tables->count >= MOST_TABLES_IN_STATEMENT) {
        sc_map_free(tables, free);
        return false;
    }
    sc_name *table = sc_allocate(sizeof(*table) + schema.length + name.length);
    char *bytes = (char *)(table + 1);
    table->schema = (sc_text){memcpy(bytes, schema.data, schema.length), schema.length};
    table->name = (sc_text){memcpy(bytes + schema.length, name.data, name.length), name.length};
    free(sc_map_remove(tables, id));
    sc_map_put(tables, id, table);
    return true;
}

static bool read_rows(const event_context *context, sc_reader *body, unsigned use)
{
    sc_name *table = sc_map_get(&context->events->tables, sc_reader_bytes(body, TABLE_ID_SIZE));
    uint64_t flags = sc_reader_fixed(body, 2);
    if (table == NULL || body->failed) {
        return false;
    }
    table->flags = use;
    follow_changes_add_rows(context->changes, table);
    note_change(context);
    if (flags & ROWS_END_STATEMENT) {
        sc_map_free(&context->events->tables, free);
    }
    return true;
}

static bool read_inserts(const event_context *context, unsigned type, sc_reader *body)
{
    (void)type;
    return read_rows(context, body, SC_NAME_INSERT);
}

static bool read_updates(const event_context *context, unsigned type, sc_reader *body)
{
    (void)type;
    return read_rows(context, body, SC_NAME_UPDATE);
}

static bool read_deletes(const event_context *context, unsigned type, sc_reader *body)
{
    (void)type;
    return read_rows(context, body, SC_NAME_DELETE);
}

static bool read_payload(const event_context *context, unsigned type, sc_reader *body)
{
    (void)type;
    event_context inner = {context->events, context->changes, .in_payload = true};
    return !context->in_payload && follow_unpack_transaction(body, read_event, &inner);
}

static const event_reader READERS[256] = {
    [EVENT_ROTATE] = read_rotate,
    [EVENT_FORMAT_DESCRIPTION] = read_format_description,
    [EVENT_GTID] = read_gtid,
    [EVENT_ANONYMOUS_GTID] = read_gtid,
    [EVENT_TAGGED_GTID] = read_gtid,
    [EVENT_QUERY] = read_query,
    [EVENT_COMPRESSED_QUERY] = read_query,
    [EVENT_EXECUTE_LOAD_QUERY] = read_query,
    [EVENT_TRANSACTION_PAYLOAD] = read_payload,
    [EVENT_TABLE_MAP] = read_table_map,
    [EVENT_WRITE_ROWS_V1] = read_inserts,
    [EVENT_WRITE_ROWS] = read_inserts,
    [EVENT_COMPRESSED_WRITE_ROWS_V1] = read_inserts,
    [EVENT_COMPRESSED_WRITE_ROWS] = read_inserts,
    [EVENT_UPDATE_ROWS_V1] = read_updates,
    [EVENT_UPDATE_ROWS] = read_updates,
    [EVENT_PARTIAL_UPDATE_ROWS] = read_updates,
    [EVENT_COMPRESSED_UPDATE_ROWS_V1] = read_updates,
    [EVENT_COMPRESSED_UPDATE_ROWS] = read_updates,
    [EVENT_DELETE_ROWS_V1] = read_deletes,
    [EVENT_DELETE_ROWS] = read_deletes,
    [EVENT_COMPRESSED_DELETE_ROWS_V1] = read_deletes,
    [EVENT_COMPRESSED_DELETE_ROWS] = read_deletes,
    [EVENT_STOP] = pass_over,
    [EVENT_INTVAR] = pass_over,
    [EVENT_APPEND_BLOCK] = pass_over,
    [EVENT_DELETE_FILE] = pass_over,
    [EVENT_RAND] = pass_over,
    [EVENT_USER_VARIABLE] = pass_over,
    [EVENT_XID] = pass_over,
    [EVENT_BEGIN_LOAD_QUERY] = pass_over,
    [EVENT_IGNORABLE] = pass_over,
    [EVENT_ROWS_QUERY] = pass_over,
    [EVENT_PREVIOUS_GTIDS] = pass_over,
    [EVENT_TRANSACTION_CONTEXT] = pass_over,
    [EVENT_VIEW_CHANGE] = pass_over,
    [EVENT_XA_PREPARE] = pass_over,
    [EVENT_ANNOTATE_ROWS] = pass_over,
    [EVENT_CHECKPOINT] = pass_over,
    [EVENT_MARIADB_GTID] = pass_over,
    [EVENT_GTID_LIST] = pass_over,
    [EVENT_START_ENCRYPTION] = pass_over,
};

/* The header holds only the low 32 bits of where the event ends. It holds 0 in events that the server made
 * up, and since MariaDB 11.4 in those in the middle of a transaction. */
static void advance(follow_position *position, uint32_t end)
{
    uint32_t distance = end - (uint32_t)position->offset;
    if (end != 0 && distance <= INT32_MAX) {
        position->offset += distance;
    }
}

static void read_event(void *opaque, sc_text event)
{
    const event_context *context = opaque;
    sc_reader body = {.rest = event};
    sc_reader_bytes(&body, 4); /* the time */
    unsigned type = (unsigned)sc_reader_fixed(&body, 1);
    sc_reader_bytes(&body, 4); /* the server's id */
    bool understood = sc_reader_fixed(&body, 4) == event.length;
    uint32_t end = (uint32_t)sc_reader_fixed(&body, 4);
    sc_reader_bytes(&body, 2); /* flags */
    if (type == EVENT_HEARTBEAT || type == EVENT_HEARTBEAT_V2) {
        return;
    }
    if (!context->in_payload) {
        advance(&context->events->mark.position, end);
        if (context->events->has_checksums && type != EVENT_FORMAT_DESCRIPTION) {
            body.rest = sc_reader_bytes(&body, body.rest.length - CHECKSUM_SIZE);
        }
    }
    if (!understood || body.failed || READERS[type] == NULL || !READERS[type](context, type, &body)) {
        context->changes->everything = true;
        context->changes->catalog = true;
        note_change(context);
    }
}

void follow_events_read(follow_events *events, sc_text event, follow_changes *changes)
{
    read_event(&(event_context){events, changes, .in_payload = false}, event);
}

void follow_events_free(follow_events *events)
{
    sc_map_free(&events->tables, free);
    sc_statement_free(&events->statement);
}
