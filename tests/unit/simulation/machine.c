#include "machine.h"

#include <assert.h>
#include <stdio.h>

#include "lib/base/memory.h"
#include "server/protocol/session.h"
#include "server/store/logs.h"
#include "world.h"

enum {
    PAGES = 8,
    LONGEST_TRACE = 1500,
};

struct machine {
    unsigned number;
    sc_moment origin;
    struct settings settings;
    struct service service;
    sc_buffer told;
};

static void tell_time(const machine *server)
{
    uint64_t elapsed_ms = (uint64_t)((world_now() - server->origin) / SC_MILLISECOND);
    store_set_time(store_client(server->service.store, 0), elapsed_ms,
                   1800000000 + (int64_t)elapsed_ms / 1000);
}

machine *machine_start(unsigned number)
{
    machine *server = sc_allocate(sizeof(*server));
    server->number = number;
    server->origin = world_now() - world_below(1000) * SC_MILLISECOND;
    server->settings.requests_per_turn = 512;
    server->settings.flush_enabled = true;
    server->settings.store =
        (struct store_config){.page_count = PAGES,
                              .item_size_max = STORE_PAGE_SIZE,
                              .smallest_payload = 200,
                              .growth_factor = 4,
                              .evict = true,
                              .client_count = 1,
                              .cas_seed = (uint64_t)world_below(UINT32_MAX) << 32 | world_below(UINT32_MAX)};
    server->service.settings = &server->settings;
    server->service.store = store_create(&server->settings.store);
    assert(server->service.store != NULL);
    tell_time(server);
    return server;
}

void machine_stop(machine *server)
{
    if (server != NULL) {
        store_destroy(server->service.store);
        sc_buffer_free(&server->told);
        free(server);
    }
}

struct session *machine_accept(machine *server)
{
    struct session *session = sc_allocate(sizeof(*session));
    session_init(session, &server->service, store_client(server->service.store, 0));
    return session;
}

void machine_hang_up(machine *server, struct session *session)
{
    if (session != NULL) {
        tell_time(server);
        session_destroy(session);
        free(session);
    }
}

sc_text machine_turn_away(machine *server)
{
    tell_time(server);
    logs_turn_away(store_client(server->service.store, 0));
    return SC_TEXT("ERROR Too many open connections\r\n");
}

/* Sealed values are random bytes, so one in billions has such a line in it. */
void machine_hide_own_commands(sc_buffer *requests, size_t from)
{
    static const char *const names[] = {"lg ", "la ", "lt ", "lf "};
    for (size_t at = from; at + 3 <= requests->length; at++) {
        char *line = requests->data + at;
        bool begins_line = at == 0 || (at >= 2 && line[-1] == '\n' && line[-2] == '\r');
        for (size_t i = 0; begins_line && i < SC_COUNT(names); i++) {
            line[0] = memcmp(line, names[i], 3) == 0 ? 'x' : line[0];
        }
    }
}

static void trace_bytes(const machine *server, const char *direction, sc_text bytes)
{
    char shown[LONGEST_TRACE];
    size_t length = 0;
    for (const char *byte = bytes.data; byte < bytes.data + bytes.length && length < sizeof(shown); byte++) {
        if (*byte != '\r') {
            shown[length++] = *byte == '\n' ? '|' : *byte >= ' ' && *byte <= '~' ? *byte : '.';
        }
    }
    world_trace("        s%u %s %.*s", server->number, direction, (int)length, shown);
}

void machine_serve(machine *server, struct session *session, sc_text requests, sc_buffer *replies)
{
    size_t before = replies->length;
    tell_time(server);
    buffer_append(&session->input, requests.data, requests.length);
    for (enum session_status status = SESSION_YIELDED; status == SESSION_YIELDED;) {
        status = session_run(session);
        assert(status != SESSION_CLOSED);
        for (struct iovec piece; output_gather(&session->output, server->service.store, &piece, 1) > 0;) {
            sc_buffer_append(replies, piece.iov_base, piece.iov_len);
            output_consume(&session->output, session->client, piece.iov_len);
        }
    }
    if (world_traces) {
        trace_bytes(server, "<", requests);
        trace_bytes(server, ">", (sc_text){sc_buffer_text(replies).data + before, replies->length - before});
    }
}

const char *machine_tell(machine *server, const char *line)
{
    struct session *session = machine_accept(server);
    sc_buffer_clear(&server->told);
    machine_serve(server, session, sc_text_of(line), &server->told);
    machine_serve(server, session, SC_TEXT("\r\n"), &server->told);
    machine_hang_up(server, session);
    sc_buffer_append_byte(&server->told, '\0');
    return server->told.data;
}
