#include "conversation.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define NOTE_BYTES_SHOWN 4

int conversation_open(void **state)
{
    struct conversation *talk = *state = calloc(1, sizeof *talk);
    struct store_client *client = fixture_open(fixture_config(CONVERSATION_PAGES));
    talk->settings = (struct settings){.requests_per_turn = 100, .flush_enabled = true};
    talk->service.settings = &talk->settings;
    talk->service.store = client->store;
    session_init(&talk->session, &talk->service, client);
    return 0;
}

int conversation_close(void **state)
{
    struct conversation *talk = *state;
    struct store_client *client = talk->session.client;
    session_destroy(&talk->session);
    fixture_close(client);
    buffer_free(&talk->reply);
    buffer_free(&talk->text);
    free(talk);
    return 0;
}

static void add(struct buffer *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

static const char *take_text(struct conversation *talk)
{
    buffer_append(&talk->text, "", 1);
    buffer_consume(&talk->text, buffer_length(&talk->text));
    return talk->text.data;
}

static void exchange(struct conversation *talk, const char *requests)
{
    struct session *session = &talk->session;
    for (const char *end; (end = strchrnul(requests, '|')); requests = end + 1) {
        buffer_append(&session->input, requests, (size_t)(end - requests));
        add(&session->input, "\r\n");
        if (*end == '\0')
            break;
    }
    buffer_consume(&talk->reply, buffer_length(&talk->reply));
    for (enum session_status status = SESSION_YIELDED; status == SESSION_YIELDED;) {
        status = session_run(session);
        for (struct iovec piece; output_length(&session->output) > 0;) {
            output_gather(&session->output, talk->service.store, &piece, 1);
            buffer_append(&talk->reply, piece.iov_base, piece.iov_len);
            output_consume(&session->output, session->client, piece.iov_len);
        }
    }
}

const char *conversation_say(struct conversation *talk, const char *format, ...)
{
    char requests[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(requests, sizeof requests, format, arguments);
    va_end(arguments);
    exchange(talk, requests);
    for (const char *byte = buffer_head(&talk->reply); byte < buffer_tail(&talk->reply); byte++) {
        if (*byte != '\r')
            buffer_append(&talk->text, *byte == '\n' ? "|" : byte, 1);
    }
    return take_text(talk);
}

const char *conversation_at(struct conversation *talk, uint64_t elapsed_ms, const char *requests)
{
    fixture_set_time(talk->session.client, elapsed_ms);
    return conversation_say(talk, "%s", requests);
}

static uint64_t read_big_endian(const uint8_t **cursor)
{
    uint64_t number = 0;
    for (unsigned count = 0; count < sizeof number; count++)
        number = number << 8 | *(*cursor)++;
    return number;
}

static size_t read_count(const uint8_t **cursor)
{
    size_t low = *(*cursor)++;
    return low < 0x80 ? low : (low & 0x7f) | read_count(cursor) << 7;
}

static void show_notes(struct buffer *text, const char *opening, const uint8_t **cursor)
{
    add(text, opening);
    for (size_t count = read_count(cursor); count > 0; count--) {
        size_t length = read_count(cursor);
        buffer_append(text, *cursor, length < NOTE_BYTES_SHOWN ? length : NOTE_BYTES_SHOWN);
        add(text, length == 0 ? "*" : "");
        add(text, count > 1 ? " " : "");
        *cursor += length;
    }
    add(text, ")");
}

const char *conversation_read(struct conversation *talk, const char *key_and_flags)
{
    char line[512];
    snprintf(line, sizeof line, "jg %s P%016" PRIx64 "%016" PRIx64, key_and_flags, talk->position.epoch,
             talk->position.sequence);
    exchange(talk, line);
    char *reply = buffer_head(&talk->reply);
    if (memcmp(reply, "VA ", 3) != 0) {
        buffer_append(&talk->text, reply, buffer_length(&talk->reply) - 2);
        return take_text(talk);
    }
    size_t size = strtoul(reply + 3, &reply, 10);
    const uint8_t *cursor = (const uint8_t *)reply + 2;
    assert_ptr_equal(cursor + size + 2, buffer_tail(&talk->reply));
    talk->position.epoch = read_big_endian(&cursor);
    talk->position.sequence = read_big_endian(&cursor);
    snprintf(line, sizeof line, "%" PRIu64 "%s", talk->position.sequence, *cursor++ ? " unsure" : "");
    add(&talk->text, line);
    show_notes(&talk->text, " open(", &cursor);
    show_notes(&talk->text, " notes(", &cursor);
    assert_ptr_equal(cursor + 2, buffer_tail(&talk->reply));
    return take_text(talk);
}
