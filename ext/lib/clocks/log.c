/* Writes the log's commands. */
#include "lib/clocks/log.h"

#include <assert.h>
#include <inttypes.h>
#include <sodium.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    LARGEST_CHANGE = SC_LARGEST_NOTE + sizeof(sc_author),
    HEX_DIGITS = 16,
    LONGEST_LINE = SC_MOST_WANTED * HEX_DIGITS + 256,
};

static_assert(sodium_base64_ENCODED_LEN(LARGEST_CHANGE, sodium_base64_VARIANT_ORIGINAL) + 256 <= LONGEST_LINE,
              "a note fits as well");

typedef struct {
    size_t length;
    char text[LONGEST_LINE];
} command;

uint64_t sc_log_clock(sc_text name)
{
    return XXH3_64bits(name.data, name.length);
}

static void put(command *line, sc_text text)
{
    memcpy(line->text + line->length, text.data, text.length);
    line->length += text.length;
}

/* By hand, because printf would be much of the cost of a warm page's reading. */
static void put_hex(command *line, sc_text prefix, uint64_t number)
{
    put(line, prefix);
    for (int shift = 4 * (HEX_DIGITS - 1); shift >= 0; shift -= 4) {
        line->text[line->length++] = "0123456789abcdef"[number >> shift & 15];
    }
}

static void start(command *line, sc_text name, sc_destination to)
{
    line->length = 0;
    put(line, name);
    put(line, sc_text_of(to.key_namespace));
    put(line, SC_TEXT(":log"));
}

static void add(const command *line, sc_destination to, bool urgent)
{
    sc_batch_add(to.batch, &(sc_request){.operation = SC_OPERATION_LOG,
                                         .node = to.node,
                                         .value = {line->text, line->length},
                                         .urgent = urgent});
}

static void put_base64(command *line, sc_text prefix, const sc_buffer *bytes)
{
    assert(bytes->length <= LARGEST_CHANGE);
    put(line, prefix);
    line->length += strlen(sodium_bin2base64(line->text + line->length, sizeof(line->text) - line->length,
                                             (const unsigned char *)bytes->data, bytes->length,
                                             sodium_base64_VARIANT_ORIGINAL));
}

static void put_note(command *line, const sc_clock_change *change, sc_source source)
{
    sc_buffer bytes = {0};
    if (source == SC_SOURCE_SOLE) {
        put(line, SC_TEXT(" F"));
    } else if (source != SC_SOURCE_UNKNOWN) {
        sc_repeat_write_head(source, &bytes);
        put_base64(line, SC_TEXT(" R"), &bytes);
    }
    sc_change_write(change, &bytes);
    put_base64(line, SC_TEXT(" N"), &bytes);
    sc_buffer_free(&bytes);
}

static void put_change(command *line, const sc_message *message, const sc_clock_change *change)
{
    put_hex(line, SC_TEXT(" C"), sc_log_clock(change->clock));
    if (message->id != 0) {
        put_hex(line, SC_TEXT(" I"), message->id);
    }
    if (message->kind == SC_MESSAGE_GIVE_UP) {
        put(line, SC_TEXT(" G"));
    }
    if (change->is_nothing) {
        assert(message->kind == SC_MESSAGE_TICK);
        put(line, SC_TEXT(" E"));
    } else {
        put_note(line, change, sc_clock_has_sources(change->clock) ? message->source : SC_SOURCE_UNKNOWN);
    }
}

void sc_log_add_message(sc_destination to, const sc_message *message)
{
    command line;
    if (message->kind == SC_MESSAGE_FLAG) {
        start(&line, SC_TEXT("lf "), to);
        line.length += (size_t)snprintf(line.text + line.length, sizeof(line.text) - line.length,
                                        " B%d T%" PRId64, (int)message->flag, message->seconds);
        add(&line, to, true);
        return;
    }
    for (size_t i = 0; i < message->changes->count; i++) {
        start(&line, message->kind == SC_MESSAGE_TICK ? SC_TEXT("lt ") : SC_TEXT("la "), to);
        put_change(&line, message, message->changes->items[i]);
        add(&line, to, true);
    }
}

void sc_log_add_reading(sc_destination to, const sc_log_copy *copy)
{
    command line;
    start(&line, SC_TEXT("lg "), to);
    if (copy != NULL && copy->position.epoch != 0) {
        put_hex(&line, SC_TEXT(" P"), copy->position.epoch);
        put_hex(&line, SC_TEXT(""), copy->position.sequence);
    }
    for (size_t i = 0; copy != NULL && i < copy->wanted_count; i++) {
        put_hex(&line, i == 0 ? SC_TEXT(" W") : SC_TEXT(""), copy->wanted[i]);
    }
    if (copy != NULL && copy->looks_back) {
        put_hex(&line, SC_TEXT(" S"), copy->since);
    }
    add(&line, to, copy == NULL);
}
