#include "lib/memcached/journal.h"

#include <assert.h>
#include <sodium.h>

#include "lib/base/reader.h"

enum {
    LARGEST_NOTE = 3000,
    UNSURE = 1,
};

typedef struct {
    size_t length;
    char text[sodium_base64_ENCODED_LEN(LARGEST_NOTE, sodium_base64_VARIANT_ORIGINAL) + 64];
} flags;

static void put(flags *line, sc_text text)
{
    memcpy(line->text + line->length, text.data, text.length);
    line->length += text.length;
}

/* By hand, because libsodium's takes constant time, which a warm page would pay for each of its clocks. */
static void put_hex(flags *line, sc_text flag, const void *bytes, size_t size)
{
    put(line, flag);
    for (const unsigned char *byte = bytes; size-- > 0; byte++) {
        put(line, (sc_text){(char[]){"0123456789abcdef"[*byte >> 4], "0123456789abcdef"[*byte & 15]}, 2});
    }
}

static void put_note(flags *line, sc_text note)
{
    assert(note.length <= LARGEST_NOTE);
    if (note.length > 0) {
        put(line, SC_TEXT(" N"));
        line->length += strlen(sodium_bin2base64(line->text + line->length, sizeof(line->text) - line->length,
                                                 (const unsigned char *)note.data, note.length,
                                                 sodium_base64_VARIANT_ORIGINAL));
    }
}

static size_t add(sc_batch *batch, sc_operation operation, sc_journal journal, flags *line)
{
    if (journal.is_sole && operation != SC_OPERATION_JOURNAL_ANNOUNCE) {
        put(line, SC_TEXT(" S"));
    }
    return sc_batch_add(batch, &(sc_request){.operation = operation,
                                             .node = journal.node,
                                             .key = journal.key,
                                             .value = {line->text, line->length}});
}

size_t sc_journal_get(sc_batch *batch, sc_journal journal, const sc_position *since, uint32_t limit)
{
    flags line;
    line.length = limit > 0 ? (size_t)snprintf(line.text, sizeof(line.text), " L%u", limit) : 0;
    if (since != NULL) {
        put_hex(&line, SC_TEXT(" P"), since, sizeof(*since));
    }
    return add(batch, SC_OPERATION_JOURNAL_GET, journal, &line);
}

size_t sc_journal_announce(sc_batch *batch, sc_journal journal, uint64_t id, sc_text note)
{
    flags line;
    line.length = 0;
    put_hex(&line, SC_TEXT(" I"), &id, sizeof(id));
    put_note(&line, note);
    return add(batch, SC_OPERATION_JOURNAL_ANNOUNCE, journal, &line);
}

size_t sc_journal_tick(sc_batch *batch, sc_journal journal, uint64_t id, const sc_text *note, bool is_final)
{
    flags line;
    line.length = 0;
    if (id != 0) {
        put_hex(&line, SC_TEXT(" I"), &id, sizeof(id));
    }
    if (is_final) {
        put(&line, SC_TEXT(" F"));
    }
    if (note != NULL) {
        put_note(&line, *note);
    } else {
        put(&line, SC_TEXT(" E"));
    }
    return add(batch, SC_OPERATION_JOURNAL_TICK, journal, &line);
}

static sc_text read_list(sc_reader *reader, size_t *count)
{
    *count = sc_reader_number(reader);
    sc_text list = reader->rest;
    for (size_t i = 0; i < *count && !reader->failed; i++) {
        sc_reader_field(reader);
    }
    list.length -= reader->rest.length;
    return list;
}

bool sc_journal_parse(sc_text value, sc_journal_news *news)
{
    sc_reader reader = {.rest = value};
    sc_text position = sc_reader_bytes(&reader, sizeof(news->position));
    news->is_unsure = (sc_reader_fixed(&reader, 1) & UNSURE) != 0;
    size_t announced_count = 0;
    news->announced = read_list(&reader, &announced_count);
    news->notes = read_list(&reader, &news->note_count);
    if (reader.failed || reader.rest.length > 0) {
        return false;
    }
    memcpy(&news->position, position.data, sizeof(news->position));
    return !sc_position_shares_epoch(&news->position, &(sc_position){{0}, {0}}) &&
           news->note_count <= sc_position_sequence(&news->position);
}
