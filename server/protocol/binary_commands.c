/* The commands of the binary protocol. Their packets have been checked for shape. */
#include <endian.h>

#include "binary.h"
#include "stats.h"

/* As the expiry of an increment, it means that a missing counter is not to be created. */
#define DO_NOT_CREATE UINT32_MAX

static const struct token no_value = {"", 0};

static enum session_status conclude(struct session *session, const struct binary_request *request,
                                    enum store_status status, uint64_t cas, struct token value)
{
    static const enum binary_status failures[] = {
        [STORE_NOT_FOUND] = BINARY_NOT_FOUND, [STORE_NOT_STORED] = BINARY_NOT_STORED,
        [STORE_CAS_MISMATCH] = BINARY_EXISTS, [STORE_NOT_NUMERIC] = BINARY_NOT_NUMERIC,
        [STORE_TOO_LARGE] = BINARY_TOO_LARGE, [STORE_NO_MEMORY] = BINARY_NO_MEMORY,
    };
    return status == STORE_OK ? binary_succeed(session, request, cas, value)
                              : binary_fail(session, request, failures[status]);
}

static uint32_t expiry_at(const struct session *session, const struct binary_request *request, size_t offset)
{
    return store_expiry(session->client, (int64_t)binary_number(request->extras.bytes + offset, 4));
}

enum session_status binary_get(struct session *session, const struct binary_request *request)
{
    struct store_get get = {.want_value = !(request->variant & BINARY_WITHOUT_VALUE)};
    get.touch = request->extras.length > 0;
    if (get.touch)
        get.touch_expires = expiry_at(session, request, 0);
    struct binary_response response = {0};
    if (request->variant & BINARY_WITH_KEY)
        response.key = (struct token){request->key.bytes, request->key.length};

    struct store_view view;
    if (store_get(session->client, request->key, &get, &view) != STORE_OK) {
        response.status = BINARY_NOT_FOUND;
        if (!request->quiet && response.key.length > 0)
            binary_begin(session, request, response);
        else if (!request->quiet)
            binary_fail(session, request, BINARY_NOT_FOUND);
        return SESSION_READY;
    }

    uint32_t flags = htobe32(view.flags);
    response.cas = view.cas;
    response.extras = (struct token){(const char *)&flags, sizeof flags};
    response.value_length = get.want_value ? view.length : 0;
    binary_begin(session, request, response);
    if (get.want_value)
        output_value(&session->output, session->client, &view);
    return SESSION_READY;
}

enum session_status binary_store(struct session *session, const struct binary_request *request)
{
    struct store_put put = {
        .mode = (enum store_mode)request->variant,
        .value = request->value.bytes,
        .length = request->value.length,
        .compare = request->cas != 0,
        .cas = request->cas,
    };
    if (request->extras.length > 0) {
        put.flags = (uint32_t)binary_number(request->extras.bytes, 4);
        put.expires = expiry_at(session, request, 4);
        /* With a CAS value, add and replace are a plain compare-and-swap. */
        if (put.compare)
            put.mode = STORE_SET;
    }

    uint64_t cas = 0;
    enum store_status status = store_admit(session->client, request->key, &put);
    if (status == STORE_OK) {
        if (!session_has(session, request->length))
            return SESSION_NEEDS_INPUT;
        status = store_put(session->client, request->key, &put, &cas);
    }
    if (status == STORE_NOT_STORED && put.mode == STORE_ADD)
        status = STORE_CAS_MISMATCH;
    else if (status == STORE_NOT_STORED && put.mode == STORE_REPLACE)
        status = STORE_NOT_FOUND;
    return conclude(session, request, status, cas, no_value);
}

enum session_status binary_delete(struct session *session, const struct binary_request *request)
{
    struct store_delete delete = {.compare = request->cas != 0, .cas = request->cas};
    return conclude(session, request, store_delete(session->client, request->key, &delete), 0, no_value);
}

enum session_status binary_arithmetic(struct session *session, const struct binary_request *request)
{
    struct store_arithmetic arithmetic = {
        .decrement = request->variant,
        .delta = binary_number(request->extras.bytes, 8),
        .initial = binary_number(request->extras.bytes + 8, 8),
        .create = binary_number(request->extras.bytes + 16, 4) != DO_NOT_CREATE,
        .create_expires = expiry_at(session, request, 16),
        .cas = request->cas,
    };
    uint64_t number = 0;
    struct store_view view = {0};
    enum store_status status = store_arithmetic(session->client, request->key, &arithmetic, &number, &view);
    number = htobe64(number);
    return conclude(session, request, status, view.cas, (struct token){(const char *)&number, sizeof number});
}

enum session_status binary_flush(struct session *session, const struct binary_request *request)
{
    session_count(session, COUNTER_cmd_flush);
    if (!session->service->settings->flush_enabled)
        return binary_fail(session, request, BINARY_NOT_ALLOWED);
    store_flush(session->client, request->extras.length > 0 ? expiry_at(session, request, 0) : 0);
    return binary_no_op(session, request);
}

static void write_stat(struct session *session, const void *request, const char *name, const char *value)
{
    struct binary_response response = {.key = {name, strlen(name)}, .value_length = strlen(value)};
    binary_begin(session, request, response);
    output_text(&session->output, value);
}

enum session_status binary_stats(struct session *session, const struct binary_request *request)
{
    struct stats_sink sink = {session, write_stat, request};
    bool known = stats_report(&sink, (struct token){request->key.bytes, request->key.length});
    return conclude(session, request, known ? STORE_OK : STORE_NOT_FOUND, 0, no_value);
}

enum session_status binary_version(struct session *session, const struct binary_request *request)
{
    return binary_succeed(session, request, 0, (struct token){SERVICE_VERSION, strlen(SERVICE_VERSION)});
}

enum session_status binary_no_op(struct session *session, const struct binary_request *request)
{
    return binary_succeed(session, request, 0, no_value);
}

enum session_status binary_quit(struct session *session, const struct binary_request *request)
{
    binary_no_op(session, request);
    return SESSION_CLOSED;
}
