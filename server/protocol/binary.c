/* Reads packets, checks their shape against a table of opcodes, and writes responses. */
#include "binary.h"

#include <endian.h>

#define RESPONSE_MAGIC 0x81

struct header {
    uint8_t magic;
    uint8_t opcode;
    uint16_t key_length;
    uint8_t extras_length;
    uint8_t data_type;
    uint16_t status;
    uint32_t body_length;
    uint32_t opaque;
    uint64_t cas;
};

enum shape {
    KEY = 1 << 0,
    OPTIONAL_KEY = 1 << 1,
    OPTIONAL_EXTRAS = 1 << 2,
    VALUE = 1 << 3,
    QUIET = 1 << 4,
};

struct opcode_rule {
    binary_handler *handler;
    int variant;
    uint8_t extras_length;
    uint8_t shape;
};

static const struct opcode_rule rules[UINT8_MAX + 1] = {
    [0x00] = {binary_get, 0, 0, KEY},
    [0x01] = {binary_store, STORE_SET, 8, KEY | VALUE},
    [0x02] = {binary_store, STORE_ADD, 8, KEY | VALUE},
    [0x03] = {binary_store, STORE_REPLACE, 8, KEY | VALUE},
    [0x04] = {binary_delete, 0, 0, KEY},
    [0x05] = {binary_arithmetic, false, 20, KEY},
    [0x06] = {binary_arithmetic, true, 20, KEY},
    [0x07] = {binary_quit, 0, 0, 0},
    [0x08] = {binary_flush, 0, 4, OPTIONAL_EXTRAS},
    [0x09] = {binary_get, 0, 0, KEY | QUIET},
    [0x0a] = {binary_no_op, 0, 0, 0},
    [0x0b] = {binary_version, 0, 0, 0},
    [0x0c] = {binary_get, BINARY_WITH_KEY, 0, KEY},
    [0x0d] = {binary_get, BINARY_WITH_KEY, 0, KEY | QUIET},
    [0x0e] = {binary_store, STORE_APPEND, 0, KEY | VALUE},
    [0x0f] = {binary_store, STORE_PREPEND, 0, KEY | VALUE},
    [0x10] = {binary_stats, 0, 0, OPTIONAL_KEY},
    [0x11] = {binary_store, STORE_SET, 8, KEY | VALUE | QUIET},
    [0x12] = {binary_store, STORE_ADD, 8, KEY | VALUE | QUIET},
    [0x13] = {binary_store, STORE_REPLACE, 8, KEY | VALUE | QUIET},
    [0x14] = {binary_delete, 0, 0, KEY | QUIET},
    [0x15] = {binary_arithmetic, false, 20, KEY | QUIET},
    [0x16] = {binary_arithmetic, true, 20, KEY | QUIET},
    [0x17] = {binary_quit, 0, 0, QUIET},
    [0x18] = {binary_flush, 0, 4, OPTIONAL_EXTRAS | QUIET},
    [0x19] = {binary_store, STORE_APPEND, 0, KEY | VALUE | QUIET},
    [0x1a] = {binary_store, STORE_PREPEND, 0, KEY | VALUE | QUIET},
    /* A get with extras is a touch. */
    [0x1c] = {binary_get, BINARY_WITHOUT_VALUE, 4, KEY},
    [0x1d] = {binary_get, 0, 4, KEY},
    [0x1e] = {binary_get, 0, 4, KEY | QUIET},
    [0x23] = {binary_get, BINARY_WITH_KEY, 4, KEY},
    [0x24] = {binary_get, BINARY_WITH_KEY, 4, KEY | QUIET},
};

static const char *const messages[] = {
    [BINARY_NOT_FOUND] = "Not found",
    [BINARY_EXISTS] = "Data exists for key.",
    [BINARY_TOO_LARGE] = "Too large.",
    [BINARY_INVALID] = "Invalid arguments",
    [BINARY_NOT_STORED] = "Not stored.",
    [BINARY_NOT_NUMERIC] = "Non-numeric server-side value for incr or decr",
    [BINARY_NOT_ALLOWED] = "Auth failure.",
    [BINARY_UNKNOWN_COMMAND] = "Unknown command",
    [BINARY_NO_MEMORY] = "Out of memory",
};

uint64_t binary_number(const char *bytes, size_t length)
{
    uint64_t number = 0;
    memcpy((char *)&number + sizeof number - length, bytes, length);
    return be64toh(number);
}

void binary_begin(struct session *session, const struct binary_request *request,
                  struct binary_response response)
{
    struct header header = {
        .magic = RESPONSE_MAGIC,
        .opcode = request->opcode,
        .key_length = htobe16((uint16_t)response.key.length),
        .extras_length = (uint8_t)response.extras.length,
        .status = htobe16((uint16_t)response.status),
        .body_length =
            htobe32((uint32_t)(response.extras.length + response.key.length + response.value_length)),
        .opaque = request->opaque,
        .cas = htobe64(response.cas),
    };
    output_bytes(&session->output, &header, sizeof header);
    if (response.extras.length > 0)
        output_bytes(&session->output, response.extras.bytes, response.extras.length);
    if (response.key.length > 0)
        output_bytes(&session->output, response.key.bytes, response.key.length);
}

enum session_status binary_succeed(struct session *session, const struct binary_request *request,
                                   uint64_t cas, struct token value)
{
    if (!request->quiet) {
        binary_begin(session, request, (struct binary_response){.cas = cas, .value_length = value.length});
        output_bytes(&session->output, value.bytes, value.length);
    }
    return SESSION_READY;
}

enum session_status binary_fail(struct session *session, const struct binary_request *request,
                                enum binary_status status)
{
    const char *message = messages[status];
    binary_begin(session, request,
                 (struct binary_response){.status = status, .value_length = strlen(message)});
    output_text(&session->output, message);
    return SESSION_READY;
}

static bool has_shape(const struct binary_request *request, const struct opcode_rule *rule)
{
    bool has_key = request->key.length > 0;
    return (request->extras.length == rule->extras_length ||
            (request->extras.length == 0 && (rule->shape & OPTIONAL_EXTRAS))) &&
           (has_key == ((rule->shape & KEY) != 0) || (rule->shape & OPTIONAL_KEY)) &&
           (request->value.length == 0 || (rule->shape & VALUE));
}

/* After a packet whose lengths make no sense, nothing tells where the next one starts. */
static enum session_status refuse_and_close(struct session *session, const struct binary_request *request,
                                            enum binary_status status)
{
    binary_fail(session, request, status);
    return SESSION_CLOSED;
}

static enum session_status dispatch(struct session *session, struct binary_request *request)
{
    const struct opcode_rule *rule = &rules[request->opcode];
    size_t before_value = request->length - request->value.length;
    if (request->key.length > STORE_KEY_MAX || (rule->handler && !has_shape(request, rule)))
        return refuse_and_close(session, request, BINARY_INVALID);
    if (!rule->handler)
        return binary_fail(session, request, BINARY_UNKNOWN_COMMAND);
    if (!session_has(session, before_value))
        return SESSION_NEEDS_INPUT;

    request->extras.bytes = buffer_head(&session->input) + sizeof(struct header);
    request->key.bytes = request->extras.bytes + request->extras.length;
    request->value.bytes = request->key.bytes + request->key.length;
    request->quiet = rule->shape & QUIET;
    request->variant = rule->variant;
    return rule->handler(session, request);
}

enum session_status binary_step(struct session *session)
{
    struct header header;
    if (!session_has(session, sizeof header))
        return SESSION_NEEDS_INPUT;
    memcpy(&header, buffer_head(&session->input), sizeof header);
    if (header.magic != BINARY_REQUEST_MAGIC)
        return SESSION_CLOSED;

    size_t body_length = be32toh(header.body_length);
    struct binary_request request = {
        .opcode = header.opcode,
        .opaque = header.opaque,
        .cas = be64toh(header.cas),
        .extras.length = header.extras_length,
        .key.length = be16toh(header.key_length),
        .length = sizeof header + body_length,
    };
    if (request.extras.length + request.key.length > body_length || body_length > INT32_MAX)
        return refuse_and_close(session, &request, BINARY_UNKNOWN_COMMAND);
    request.value.length = body_length - request.extras.length - request.key.length;

    enum session_status status = dispatch(session, &request);
    if (status == SESSION_READY)
        session->to_skip = request.length;
    return status;
}
