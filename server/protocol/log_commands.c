/* The log commands lg, la, lt and lf. docs/internals/protocol.md is their specification. */
#include <sodium.h>

#include "text.h"

#define OPAQUE_MAX 32
#define HEX_DIGITS ((size_t)16)
#define FLAG(letter) (1U << ((letter) - 'A'))
#define INVALID_FLAG "CLIENT_ERROR invalid flag"

struct log_command {
    struct session *session;
    struct store_key key;
    struct token opaque; /* with its letter; empty if there is none */
    struct log_read read;
    struct log_write write;
    uint64_t bit;
    int64_t seconds;
    uint64_t wanted[LOG_WANTED_MAX];
    char note[LOG_NOTE_MAX];
};

/* sodium_hex2bin() takes constant time, which would be most of the cost of an lg. */
static bool read_hex(const char *digits, uint64_t *number)
{
    /* clang-format off */
    static const uint8_t values_plus_one[256] = {
        ['0'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, ['A'] = 11, 12, 13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16};
    /* clang-format on */
    uint64_t result = 0;
    unsigned seen = 0;
    for (size_t index = 0; index < HEX_DIGITS; index++) {
        unsigned value = values_plus_one[(unsigned char)digits[index]] - 1U;
        seen |= value;
        result = result << 4 | value;
    }
    *number = result;
    return seen < 16;
}

static bool read_number(struct token argument, uint64_t *number)
{
    return argument.length == HEX_DIGITS && read_hex(argument.bytes, number);
}

static bool read_position(struct token argument, struct log_position *position)
{
    return argument.length == 2 * HEX_DIGITS && read_hex(argument.bytes, &position->epoch) &&
           read_hex(argument.bytes + HEX_DIGITS, &position->sequence);
}

static bool read_wanted(struct token argument, struct log_command *parsed)
{
    if (argument.length % HEX_DIGITS != 0 || argument.length > LOG_WANTED_MAX * HEX_DIGITS)
        return false;
    size_t count = 0;
    for (size_t offset = 0; offset < argument.length; offset += HEX_DIGITS) {
        if (!read_hex(argument.bytes + offset, &parsed->wanted[count]))
            return false;
        size_t first = 0;
        while (parsed->wanted[first] != parsed->wanted[count])
            first++;
        count += first == count;
    }
    parsed->read.wanted_count = count;
    return true;
}

static bool read_base64(struct token argument, char *bytes, size_t most, size_t *length)
{
    bool padded = argument.length % 4 == 0;
    return sodium_base642bin(
               (unsigned char *)bytes, most, argument.bytes, argument.length, NULL, length, NULL,
               padded ? sodium_base64_VARIANT_ORIGINAL : sodium_base64_VARIANT_ORIGINAL_NO_PADDING) == 0;
}

static bool read_seconds(struct token argument, int64_t *seconds)
{
    return token_to_signed(argument, seconds) && *seconds >= -1 && *seconds <= INT32_MAX;
}

/* Returns NULL, or the error line. */
static const char *read_flag(struct log_command *parsed, struct token word)
{
    struct token argument = token_tail(word);
    switch (word.bytes[0]) {
    case 'P':
        return read_position(argument, &parsed->read.position) ? NULL : "CLIENT_ERROR P needs 32 hex digits";
    case 'W':
        return read_wanted(argument, parsed) ? NULL : "CLIENT_ERROR W needs at most 260 times 16 hex digits";
    case 'S':
        return read_number(argument, &parsed->read.wanted_after) ? NULL
                                                                 : "CLIENT_ERROR S needs 16 hex digits";
    case 'I':
        return read_number(argument, &parsed->write.id) ? NULL : "CLIENT_ERROR I needs 16 hex digits";
    case 'C':
        return read_number(argument, &parsed->write.clock) ? NULL : "CLIENT_ERROR C needs 16 hex digits";
    case 'N':
        return read_base64(argument, parsed->note, LOG_NOTE_MAX, &parsed->write.length)
                   ? NULL
                   : "CLIENT_ERROR N needs at most 3000 bytes, in base64";
    case 'R':
        return read_base64(argument, parsed->write.head, LOG_HEAD_MAX, &parsed->write.head_length)
                   ? NULL
                   : "CLIENT_ERROR R needs at most 16 bytes, in base64";
    case 'B':
        return token_to_unsigned(argument, LOG_RAISABLE_FLAGS - 1, &parsed->bit)
                   ? NULL
                   : "CLIENT_ERROR B needs 0 to 4";
    case 'T':
        return read_seconds(argument, &parsed->seconds) ? NULL : "CLIENT_ERROR T needs seconds, or -1";
    case 'O':
        parsed->opaque = word;
        return argument.length <= OPAQUE_MAX ? NULL : "CLIENT_ERROR opaque token too long";
    default:
        return argument.length == 0 ? NULL : INVALID_FLAG;
    }
}

/* Returns NULL, or the error line. */
static const char *read_command(struct log_command *parsed, struct session *session,
                                const struct command *command, unsigned required, unsigned optional)
{
    parsed->session = session;
    parsed->key = text_key(command->words[1]);
    parsed->opaque.length = 0;
    parsed->read = (struct log_read){.wanted = parsed->wanted, .wanted_after = LOG_NEVER};
    parsed->write = (struct log_write){.note = parsed->note};
    parsed->bit = 0;
    parsed->seconds = 0;
    if (parsed->key.length > STORE_KEY_MAX)
        return TEXT_BAD_FORMAT;

    unsigned present = 0;
    for (size_t index = 2; index < command->word_count; index++) {
        char letter = command->words[index].bytes[0];
        if (letter < 'A' || letter > 'Z' || !((required | optional | FLAG('O')) & FLAG(letter)))
            return INVALID_FLAG;
        if (present & FLAG(letter))
            return "CLIENT_ERROR duplicate flag";
        present |= FLAG(letter);
        const char *error = read_flag(parsed, command->words[index]);
        if (error)
            return error;
    }
    parsed->write.has_id = present & FLAG('I');
    parsed->write.given_up = present & FLAG('G');
    parsed->write.changed_nothing = present & FLAG('E');
    parsed->write.final = present & FLAG('F');
    if (required & ~present)
        return "CLIENT_ERROR a required flag is missing";
    return (present & FLAG('N')) && (present & FLAG('E')) ? "CLIENT_ERROR N and E exclude each other" : NULL;
}

static void answer(void *context, const uint8_t *body, size_t length)
{
    const struct log_command *parsed = context;
    struct output *output = &parsed->session->output;
    if (body) {
        output_text(output, "VA ");
        output_number(output, length);
    } else {
        output_text(output, "HD");
    }
    if (parsed->opaque.length > 0) {
        output_text(output, " ");
        output_bytes(output, parsed->opaque.bytes, parsed->opaque.length);
    }
    output_text(output, "\r\n");
    if (body) {
        output_bytes(output, body, length);
        output_text(output, "\r\n");
    }
}

static enum session_status finish(struct log_command *parsed, const char *error)
{
    if (error)
        return text_reply(parsed->session, error);
    answer(parsed, NULL, 0);
    return SESSION_READY;
}

enum session_status log_get_command(struct session *session, struct command *command)
{
    struct log_command parsed;
    const char *error = read_command(&parsed, session, command, 0, FLAG('P') | FLAG('W') | FLAG('S'));
    if (!error)
        error = text_error(logs_read(session->client, parsed.key, &parsed.read, answer, &parsed));
    return error ? text_reply(session, error) : SESSION_READY;
}

enum session_status log_announce_command(struct session *session, struct command *command)
{
    struct log_command parsed;
    const char *error = read_command(&parsed, session, command, FLAG('I') | FLAG('C'), FLAG('N') | FLAG('G'));
    if (!error)
        logs_announce(session->client, parsed.key, &session->writer, &parsed.write);
    return finish(&parsed, error);
}

enum session_status log_tick_command(struct session *session, struct command *command)
{
    struct log_command parsed;
    const char *error = read_command(&parsed, session, command, FLAG('C'),
                                     FLAG('I') | FLAG('N') | FLAG('E') | FLAG('F') | FLAG('R'));
    if (!error)
        logs_tick(session->client, parsed.key, &session->writer, &parsed.write);
    return finish(&parsed, error);
}

enum session_status log_flag_command(struct session *session, struct command *command)
{
    struct log_command parsed;
    const char *error = read_command(&parsed, session, command, FLAG('B') | FLAG('T'), 0);
    if (!error)
        error = text_error(
            logs_raise_flag(session->client, parsed.key, (unsigned)parsed.bit, (int32_t)parsed.seconds));
    return finish(&parsed, error);
}
