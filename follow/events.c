#include "follow/events.h"

#include <inttypes.h>
#include <stdio.h>

#include "follow/compression.h"
#include "follow/event_types.h"
#include "follow/query_event.h"
#include "follow/rows.h"
#include "lib/base/memory.h"

enum {
    CHECKSUM_SIZE = 4,
    TABLE_ID_SIZE = 6,
    THREAD_SPECIFIC = 4, /* a flag in the header: the statement used a temporary table, or CONNECTION_ID() */
    ROWS_END_STATEMENT = 1,
    INTVAR_INSERT_ID = 2,
    MOST_TABLES_IN_STATEMENT = 4096,
};

typedef struct {
    sc_name name; /* its texts follow this struct */
    follow_layout layout;
    size_t row_count;
} mapped_table;

typedef struct {
    follow_events *events;
    follow_writes *writes;
    bool in_payload;
} event_context;

/* Each reader returns false for an event that it does not understand. */
typedef bool (*event_reader)(const event_context *context, unsigned type, sc_reader *body);

static void read_event(void *opaque, sc_text event);

static void mark_write(const event_context *context)
{
    context->writes->last = context->events->mark;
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

static bool read_intvar(const event_context *context, unsigned type, sc_reader *body)
{
    (void)type;
    if (sc_reader_fixed(body, 1) == INTVAR_INSERT_ID) {
        context->events->insert_id = sc_reader_fixed(body, 8);
    }
    return true;
}

static bool read_query(const event_context *context, unsigned type, sc_reader *body)
{
    follow_query query = {.uses_temporary = context->events->flags & THREAD_SPECIFIC};
    if (!follow_query_parse(body, type == EVENT_EXECUTE_LOAD_QUERY, context->events->version, &query)) {
        return false;
    }
    query.insert_id = context->events->insert_id;
    context->events->insert_id = 0;
    sc_buffer inflated = {0};
    bool understood = true;
    if (type == EVENT_COMPRESSED_QUERY) {
        understood = follow_inflate(query.sql, &inflated);
        query.sql = sc_buffer_text(&inflated);
    }
    if (understood &&
        follow_query_add(&query, &context->events->statement, &context->events->plain, context->writes)) {
        mark_write(context);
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

static void destroy_table(void *value)
{
    mapped_table *table = value;
    follow_layout_free(&table->layout);
    free(table);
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
        sc_map_free(tables, destroy_table);
        return false;
    }
    mapped_table *table = sc_allocate(sizeof(*table) + schema.length + name.length);
    char *bytes = (char *)(table + 1);
    table->name.schema = (sc_text){memcpy(bytes, schema.data, schema.length), schema.length};
    table->name.name = (sc_text){memcpy(bytes + schema.length, name.data, name.length), name.length};
    follow_layout_read(&table->layout, body, sc_text_contains_folded(context->events->version, "mariadb"));
    mapped_table *replaced = sc_map_get(tables, id);
    if (replaced != NULL) {
        destroy_table(replaced);
    }
    sc_map_put(tables, id, table);
    return true;
}

static bool read_rows(const event_context *context, unsigned type, sc_reader *body)
{
    mapped_table *table = sc_map_get(&context->events->tables, sc_reader_bytes(body, TABLE_ID_SIZE));
    uint64_t flags = sc_reader_fixed(body, 2);
    if (table == NULL || body->failed) {
        return false;
    }
    unsigned contents = follow_row_contents((uint8_t)type);
    table->name.flags = !(contents & FOLLOW_ROWS_BEFORE) ? SC_NAME_INSERT
                        : contents & FOLLOW_ROWS_AFTER   ? SC_NAME_UPDATE
                                                         : SC_NAME_DELETE;
    sc_buffer rows = {0};
    bool kept = follow_rows_keep(&table->layout, contents, body, &table->row_count, &rows);
    follow_writes_add_rows(context->writes, &table->name, kept ? sc_buffer_text(&rows) : (sc_text){NULL, 0});
    sc_buffer_free(&rows);
    mark_write(context);
    if (flags & ROWS_END_STATEMENT) {
        sc_map_free(&context->events->tables, destroy_table);
    }
    return true;
}

static bool read_payload(const event_context *context, unsigned type, sc_reader *body)
{
    (void)type;
    event_context inner = {context->events, context->writes, .in_payload = true};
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
    [EVENT_INTVAR] = read_intvar,
    [EVENT_STOP] = pass_over,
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
    context->events->flags = (uint16_t)sc_reader_fixed(&body, 2);
    if (type == EVENT_HEARTBEAT || type == EVENT_HEARTBEAT_V2) {
        return;
    }
    if (!context->in_payload) {
        advance(&context->events->mark.position, end);
        if (context->events->has_checksums && type != EVENT_FORMAT_DESCRIPTION) {
            body.rest = sc_reader_bytes(&body, body.rest.length - CHECKSUM_SIZE);
        }
    }
    event_reader reader = follow_row_contents((uint8_t)type) != 0 ? read_rows : READERS[type];
    if (!understood || body.failed || reader == NULL || !reader(context, type, &body)) {
        context->writes->everything = true;
        context->writes->catalog = true;
        mark_write(context);
    }
}

void follow_events_read(follow_events *events, sc_text event, follow_writes *writes)
{
    read_event(&(event_context){events, writes, .in_payload = false}, event);
    if (writes->catalog) {
        sc_map_free(&events->plain, NULL);
    }
}

void follow_events_free(follow_events *events)
{
    sc_map_free(&events->tables, destroy_table);
    sc_map_free(&events->plain, NULL);
    sc_statement_free(&events->statement);
}
