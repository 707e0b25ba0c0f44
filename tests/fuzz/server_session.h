/*
 * Feeds a fuzzer's bytes to a session, in pieces, and reads the replies in pieces.
 *
 * The store is small and lasts between inputs, so evictions and page moves happen too.
 */
#ifndef SELECTCACHE_FUZZ_SERVER_SESSION_H
#define SELECTCACHE_FUZZ_SERVER_SESSION_H

#include <assert.h>

#include "server/protocol/auth.h"
#include "server/protocol/session.h"

static struct settings settings = {
    .requests_per_turn = 7,
    .flush_enabled = true,
    .store = {.page_count = 4,
              .item_size_max = 16384,
              .smallest_payload = 20,
              .growth_factor = 2,
              .evict = true,
              .client_count = 1},
};

static void read_replies(struct session *session, size_t piece_length)
{
    /* A full output, and then one reply; the longest is a part of a dump. */
    assert(output_length(&session->output) < (size_t)2 << 20);
    assert(!session->output.failed);
    while (output_length(&session->output) > 0) {
        struct iovec pieces[3];
        assert(output_gather(&session->output, session->service->store, pieces, 3) > 0);
        size_t length = pieces[0].iov_len < piece_length * 64 ? pieces[0].iov_len : piece_length * 64;
        (void)*((volatile char *)pieces[0].iov_base + length - 1);
        output_consume(&session->output, session->client, length);
    }
}

/* Gives the input a buffer of exactly its size, so that ASan sees a read past its end. */
static void add_input(struct session *session, const uint8_t *data, size_t length)
{
    struct buffer exact = {0};
    size_t kept = buffer_length(&session->input);
    assert(buffer_reserve(&exact, kept + length));
    assert(kept == 0 || buffer_append(&exact, buffer_head(&session->input), kept));
    assert(buffer_append(&exact, data, length));
    buffer_free(&session->input);
    session->input = exact;
}

/* `opening` is sent first, to choose the protocol. */
static inline void fuzz_session(const char *opening, const struct credentials *credentials,
                                const uint8_t *data, size_t length)
{
    static struct service service = {.settings = &settings};
    static uint64_t elapsed_ms;
    if (!service.store)
        service.store = store_create(&settings.store);
    service.credentials = credentials;

    struct session session;
    session_init(&session, &service, store_client(service.store, 0));
    store_set_time(session.client, elapsed_ms += 10, 1800000000);
    buffer_append(&session.input, opening, strlen(opening));

    size_t piece_length = length % 3 == 0 ? length + 1 : 1 + length % 61 + length / 16;
    enum session_status status = SESSION_NEEDS_INPUT;
    for (size_t offset = 0; offset < length && status != SESSION_CLOSED; offset += piece_length) {
        add_input(&session, data + offset, length - offset < piece_length ? length - offset : piece_length);
        do {
            status = session_run(&session);
            read_replies(&session, piece_length);
        } while (status == SESSION_YIELDED);
    }
    store_maintain(session.client);
    session_destroy(&session);
}

#endif
