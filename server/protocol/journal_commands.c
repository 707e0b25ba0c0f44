/* The journal commands jg, ja and jt. docs/journals.md is their specification. */
#include <endian.h>
#include <sodium.h>

#include "../store/journals.h"
#include "text.h"

#define OPAQUE_MAX 32
#define DEFAULT_SIZE_LIMIT 8192
#define OPEN_SIZE_MAX ((size_t)32 << 10)
#define HEX_DIGITS 16
#define POSITION_SIZE 16
#define BODY_FLAG_UNSURE 1

struct journal_command {
    struct session *session;
    struct store_key key;
    struct token opaque; /* with its letter; empty if there is none */
    struct journal_read read;
    struct journal_write write;
    char note[JOURNAL_NOTE_MAX];
};

/* sodium_hex2bin() takes constant time, which would be most of the cost of a jg. */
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

static bool read_position(struct token argument, struct journal_position *position)
{
    return argument.length == (size_t)2 * HEX_DIGITS && read_hex(argument.bytes, &position->epoch) &&
           read_hex(argument.bytes + HEX_DIGITS, &position->sequence);
}

static bool read_size_limit(struct token argument, size_t *limit)
{
    uint64_t number;
    if (!token_to_unsigned(argument, UINT64_MAX, &number))
        return false;
    *limit = number < JOURNAL_HISTORY_BYTES ? number : JOURNAL_HISTORY_BYTES;
    return true;
}

static bool read_note(struct token argument, struct journal_command *parsed)
{
    bool padded = argument.length % 4 == 0;
    return sodium_base642bin((unsigned char *)parsed->note, sizeof parsed->note, argument.bytes,
                             argument.length, NULL, &parsed->write.length, NULL,
                             padded ? sodium_base64_VARIANT_ORIGINAL
                                    : sodium_base64_VARIANT_ORIGINAL_NO_PADDING) == 0;
}

static const char *read_flag(struct journal_command *parsed, struct token word)
{
    struct token argument = token_tail(word);
    switch (word.bytes[0]) {
    case 'P':
        return read_position(argument, &parsed->read.since) ? NULL : "CLIENT_ERROR P needs 32 hex digits";
    case 'L':
        return read_size_limit(argument, &parsed->read.size_limit) ? NULL : "CLIENT_ERROR L needs a number";
    case 'I':
        parsed->write.has_id = argument.length == HEX_DIGITS && read_hex(argument.bytes, &parsed->write.id);
        return parsed->write.has_id ? NULL : "CLIENT_ERROR I needs 16 hex digits";
    case 'N':
        return read_note(argument, parsed) ? NULL : "CLIENT_ERROR N needs at most 3000 bytes, in base64";
    case 'O':
        parsed->opaque = word;
        return argument.length <= OPAQUE_MAX ? NULL : "CLIENT_ERROR opaque token too long";
    case 'E':
        parsed->write.changed_nothing = true;
        break;
    case 'F':
        parsed->write.needs_no_repeat = true;
        break;
    default:
        parsed->read.only_server = parsed->write.only_server = true;
    }
    return argument.length == 0 ? NULL : "CLIENT_ERROR invalid flag";
}

#define FLAG(letter) (1U << ((letter) - 'A'))

/* Returns NULL, or the error line. */
static const char *read_command(struct journal_command *parsed, struct session *session,
                                const struct command *command, unsigned allowed)
{
    parsed->session = session;
    parsed->key = text_key(command->words[1]);
    parsed->opaque.length = 0;
    parsed->read = (struct journal_read){.size_limit = DEFAULT_SIZE_LIMIT};
    parsed->write = (struct journal_write){.note = parsed->note};
    if (parsed->key.length > STORE_KEY_MAX)
        return TEXT_BAD_FORMAT;
    if (!journals_accept(parsed->key))
        return "CLIENT_ERROR only a key that contains :clock has a journal";

    unsigned present = 0;
    for (size_t index = 2; index < command->word_count; index++) {
        char letter = command->words[index].bytes[0];
        if (letter < 'A' || letter > 'Z' || !(allowed & FLAG(letter)))
            return "CLIENT_ERROR invalid flag";
        if (present & FLAG(letter))
            return "CLIENT_ERROR duplicate flag";
        present |= FLAG(letter);
        const char *error = read_flag(parsed, command->words[index]);
        if (error)
            return error;
    }
    return (present & FLAG('N')) && (present & FLAG('E')) ? "CLIENT_ERROR N and E exclude each other" : NULL;
}

static void end_line(const struct journal_command *parsed)
{
    struct output *output = &parsed->session->output;
    if (parsed->opaque.length > 0) {
        output_text(output, " ");
        output_bytes(output, parsed->opaque.bytes, parsed->opaque.length);
    }
    output_text(output, "\r\n");
}

static size_t count_size(size_t count)
{
    _Static_assert(JOURNAL_NOTE_MAX < 1 << 14 && JOURNAL_HISTORY_NOTES < 1 << 14 &&
                       JOURNAL_OPEN_MAX < 1 << 14,
                   "two bytes of LEB128 hold every count and length");
    return count < 0x80 ? 1 : 2;
}

static void write_count(struct output *output, size_t count)
{
    uint8_t bytes[] = {(uint8_t)(count < 0x80 ? count : count | 0x80), (uint8_t)(count >> 7)};
    output_bytes(output, bytes, count_size(count));
}

static void write_notes(struct output *output, struct note_run run)
{
    write_count(output, run.count);
    for (const struct note *note = run.first; run.count > 0; note = note_next(note), run.count--) {
        write_count(output, note->length);
        output_bytes(output, note->bytes, note->length);
    }
}

static void write_body(const struct journal_command *parsed, const struct journal_view *view)
{
    static const struct note empty_note;
    struct output *output = &parsed->session->output;
    struct note_run open =
        view->open.size <= OPEN_SIZE_MAX ? view->open : (struct note_run){&empty_note, 1, 1};
    output_text(output, "VA ");
    output_number(output, POSITION_SIZE + 1 + count_size(open.count) + open.size +
                              count_size(view->missed.count) + view->missed.size);
    end_line(parsed);
    output_bytes(output, (uint64_t[]){htobe64(view->position.epoch), htobe64(view->position.sequence)},
                 POSITION_SIZE);
    output_bytes(output, (uint8_t[]){view->unsure ? BODY_FLAG_UNSURE : 0}, 1);
    write_notes(output, open);
    write_notes(output, view->missed);
    output_text(output, "\r\n");
}

static void answer_read(void *context, const struct journal_view *view)
{
    const struct journal_command *parsed = context;
    struct journal_position since = parsed->read.since;
    bool current = since.epoch == view->position.epoch && since.sequence == view->position.sequence;
    if (current && view->open.count == 0 && !view->unsure) {
        output_text(&parsed->session->output, "HD");
        end_line(parsed);
        return;
    }
    if (!current && since.epoch != 0 && view->missed.count == 0)
        session_count(parsed->session, COUNTER_journal_unexplained);
    write_body(parsed, view);
}

static enum session_status answer_write(const struct journal_command *parsed, enum store_status status)
{
    if (status != STORE_OK)
        return text_reply(parsed->session, text_error(status));
    output_text(&parsed->session->output, "HD");
    end_line(parsed);
    return SESSION_READY;
}

enum session_status journal_get_command(struct session *session, struct command *command)
{
    struct journal_command parsed;
    const char *error =
        read_command(&parsed, session, command, FLAG('P') | FLAG('L') | FLAG('S') | FLAG('O'));
    if (!error)
        error = text_error(journals_read(session->client, parsed.key, &parsed.read, answer_read, &parsed));
    return error ? text_reply(session, error) : SESSION_READY;
}

enum session_status journal_announce_command(struct session *session, struct command *command)
{
    struct journal_command parsed;
    const char *error =
        read_command(&parsed, session, command, FLAG('I') | FLAG('N') | FLAG('S') | FLAG('O'));
    if (error || !parsed.write.has_id)
        return text_reply(session, error ? error : "CLIENT_ERROR ja needs the I flag");
    return answer_write(&parsed, journals_announce(session->client, parsed.key, &parsed.write));
}

enum session_status journal_tick_command(struct session *session, struct command *command)
{
    struct journal_command parsed;
    const char *error = read_command(&parsed, session, command,
                                     FLAG('I') | FLAG('N') | FLAG('E') | FLAG('F') | FLAG('S') | FLAG('O'));
    if (error)
        return text_reply(session, error);
    return answer_write(&parsed, journals_tick(session->client, parsed.key, &parsed.write));
}
