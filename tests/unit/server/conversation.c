#include "conversation.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>

#define NOTE_BYTES_SHOWN 4
#define LINE_SIZE 8192
#define AGE_MS 60000

struct conversation *conversation_create(size_t pages)
{
    struct conversation *talk = calloc(1, sizeof *talk);
    talk->client = fixture_open(fixture_config(pages));
    talk->settings = (struct settings){.requests_per_turn = 100, .flush_enabled = true};
    talk->service.settings = &talk->settings;
    talk->service.store = talk->client->store;
    talk->session = talk->sessions;
    for (size_t index = 0; index < CONVERSATION_SESSIONS; index++)
        session_init(&talk->sessions[index], &talk->service, talk->client);
    return talk;
}

int conversation_open(void **state)
{
    conversation_set_time(*state = conversation_create(CONVERSATION_PAGES), 0);
    return 0;
}

int conversation_close(void **state)
{
    struct conversation *talk = *state;
    for (size_t index = 0; index < CONVERSATION_SESSIONS; index++)
        session_destroy(&talk->sessions[index]);
    fixture_close(talk->client);
    buffer_free(&talk->reply);
    buffer_free(&talk->text);
    free(talk);
    return 0;
}

void conversation_set_time(struct conversation *talk, uint64_t now_ms)
{
    fixture_set_time(talk->client, AGE_MS + now_ms);
}

void conversation_hang_up(struct conversation *talk)
{
    session_destroy(talk->session);
    session_init(talk->session, &talk->service, talk->client);
}

static __attribute__((format(printf, 2, 3))) void add(struct buffer *buffer, const char *format, ...)
{
    char text[128];
    va_list arguments;
    va_start(arguments, format);
    buffer_append(buffer, text, (size_t)vsnprintf(text, sizeof text, format, arguments));
    va_end(arguments);
}

static const char *take_text(struct conversation *talk)
{
    buffer_append(&talk->text, "", 1);
    buffer_consume(&talk->text, buffer_length(&talk->text));
    return talk->text.data;
}

static void add_requests(struct buffer *input, const char *requests)
{
    for (const char *word = requests; *word;) {
        size_t length = strcspn(word, " |");
        size_t digits = strchr("ICSW", *word) ? strspn(word + 1, "0123456789abcdef") : 0;
        if (digits > 0 && digits <= 8 && digits + 1 == length)
            add(input, "%c%016llx", *word, strtoull(word + 1, NULL, 16));
        else
            buffer_append(input, word, length);
        word += length;
        if (*word)
            add(input, *word++ == '|' ? "\r\n" : " ");
    }
    add(input, "\r\n");
}

static void exchange(struct conversation *talk, const char *requests)
{
    struct session *session = talk->session;
    add_requests(&session->input, requests);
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
    char requests[LINE_SIZE];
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

static uint64_t read_number(const char **cursor)
{
    uint8_t low = (uint8_t) * (*cursor)++;
    return low < 0x80 ? low : (low & 0x7fU) | read_number(cursor) << 7;
}

static struct reading_note read_note(const char **cursor, uint64_t clock, uint64_t sequence)
{
    size_t length = read_number(cursor);
    *cursor += length;
    return (struct reading_note){clock, sequence, *cursor - length, length};
}

static const char *read_body(struct reading *reading, const char *cursor)
{
    uint64_t *head[] = {&reading->epoch, &reading->floor, &reading->from, &reading->to, &reading->flags};
    for (size_t index = 0; index < sizeof head / sizeof head[0]; index++)
        *head[index] = read_number(&cursor);
    assert_true(reading->epoch != 0 && reading->floor <= reading->from && reading->from <= reading->to);
    struct reading_note *note = reading->notes;
    for (reading->open_count = read_number(&cursor); note < reading->notes + reading->open_count; note++)
        *note = read_note(&cursor, read_number(&cursor), 0);
    reading->table_count = read_number(&cursor);
    for (struct reading_table *table = reading->tables; table < reading->tables + reading->table_count;
         table++) {
        *table = (struct reading_table){.clock = read_number(&cursor), .notes = note};
        uint64_t sequence = table->after = read_number(&cursor);
        for (table->count = read_number(&cursor); note < table->notes + table->count; note++) {
            uint64_t step = read_number(&cursor);
            assert_true(step > 0 && note < reading->notes + READING_ITEMS_MAX);
            *note = read_note(&cursor, table->clock, sequence += step);
            table->size += note->length;
        }
        assert_true(table->after >= reading->floor && sequence <= reading->to);
    }
    return cursor;
}

bool conversation_fetch(struct conversation *talk, const char *key_and_flags, struct log_position position)
{
    char line[LINE_SIZE];
    snprintf(line, sizeof line, "lg %s P%016" PRIx64 "%016" PRIx64, key_and_flags, position.epoch,
             position.sequence);
    exchange(talk, line);
    char *reply = buffer_head(&talk->reply);
    if (memcmp(reply, "VA ", 3) != 0)
        return false;
    size_t size = strtoul(reply + 3, &reply, 10);
    assert_ptr_equal(reply + 2 + size + 2, buffer_tail(&talk->reply));
    assert_ptr_equal(read_body(&talk->reading, reply + 2), reply + 2 + size);
    return true;
}

static void show_notes(struct buffer *text, const struct reading_note *notes, size_t count)
{
    for (const struct reading_note *note = notes; note < notes + count; note++) {
        int shown = note->length < NOTE_BYTES_SHOWN ? (int)note->length : NOTE_BYTES_SHOWN;
        add(text, "%s%" PRIu64 ":%.*s%s", note == notes ? "" : " ",
            note->sequence ? note->sequence : note->clock, shown, note->bytes, shown ? "" : "*");
    }
    add(text, ")");
}

const char *conversation_read(struct conversation *talk, const char *key_and_flags)
{
    const struct reading *reading = &talk->reading;
    if (!conversation_fetch(talk, key_and_flags, (struct log_position){reading->epoch, reading->to})) {
        buffer_append(&talk->text, buffer_head(&talk->reply), buffer_length(&talk->reply) - 2);
        return take_text(talk);
    }
    add(&talk->text, "%" PRIu64 " %" PRIu64 "-%" PRIu64, reading->floor, reading->from, reading->to);
    if (reading->flags)
        add(&talk->text, " flags=%" PRIu64, reading->flags);
    if (reading->open_count) {
        add(&talk->text, " open(");
        show_notes(&talk->text, reading->notes, reading->open_count);
    }
    for (size_t index = 0; index < reading->table_count; index++) {
        const struct reading_table *table = &reading->tables[index];
        add(&talk->text, " %" PRIu64 ">%" PRIu64 "(", table->clock, table->after);
        show_notes(&talk->text, table->notes, table->count);
    }
    return take_text(talk);
}

const struct reading_table *conversation_table(const struct conversation *talk, uint64_t clock)
{
    for (size_t index = 0; index < talk->reading.table_count; index++) {
        if (talk->reading.tables[index].clock == clock)
            return &talk->reading.tables[index];
    }
    return NULL;
}

const char *conversation_note(uint32_t serial, size_t length)
{
    static char text[LINE_SIZE];
    unsigned char bytes[LOG_NOTE_MAX + 1] = {0};
    memcpy(bytes, &serial, sizeof serial);
    return sodium_bin2base64(text, sizeof text, bytes, length, sodium_base64_VARIANT_ORIGINAL);
}
