/* Meta flags. As in memcached, a flag that belongs to another meta command is checked and then ignored. */
#include "meta_flags.h"

#include <sodium.h>

#define OPAQUE_MAX 32
#define BAD_TOKEN "CLIENT_ERROR bad token in command line format"

static const char *decode_key(struct meta_flags *flags)
{
    size_t length;
    if (sodium_base642bin((unsigned char *)flags->decoded_key, sizeof flags->decoded_key, flags->key.bytes,
                          flags->key.length, NULL, &length, NULL, sodium_base64_VARIANT_ORIGINAL) != 0)
        return "CLIENT_ERROR error decoding key";
    flags->key = (struct store_key){flags->decoded_key, length, true};
    return NULL;
}

static const char *read_argument(struct meta_flags *flags, const struct session *session, struct token word)
{
    struct token argument = token_tail(word);
    switch (word.bytes[0]) {
    case 'b':
        return decode_key(flags);
    case 'T':
        return text_read_expiry(session, argument, &flags->ttl_expires) ? NULL : BAD_TOKEN;
    case 'N':
        return text_read_expiry(session, argument, &flags->create_expires) ? NULL : BAD_TOKEN;
    case 'R':
        return text_read_expiry(session, argument, &flags->recache_before) ? NULL : BAD_TOKEN;
    case 'C':
        return token_to_unsigned(argument, UINT64_MAX, &flags->cas) ? NULL : BAD_TOKEN;
    case 'F':
        return token_to_unsigned(argument, UINT32_MAX, &flags->client_flags) ? NULL : TEXT_BAD_FORMAT;
    case 'J':
        return token_to_unsigned(argument, UINT64_MAX, &flags->initial)
                   ? NULL
                   : "CLIENT_ERROR invalid numeric initial value";
    case 'D':
        return token_to_unsigned(argument, UINT64_MAX, &flags->delta)
                   ? NULL
                   : "CLIENT_ERROR invalid numeric delta value";
    case 'M':
        flags->mode = word.bytes[word.length - 1];
        return argument.length == 1 ? NULL : "CLIENT_ERROR incorrect length for M token";
    case 'O':
        flags->opaque_too_long = argument.length > OPAQUE_MAX;
        return NULL;
    default:
        return NULL;
    }
}

const char *meta_flags_read(struct meta_flags *flags, const struct session *session,
                            const struct command *command, size_t first)
{
    memset(flags, 0, offsetof(struct meta_flags, decoded_key));
    flags->words = command->words + first;
    flags->word_count = command->word_count - first;
    flags->key = text_key(command->words[1]);
    flags->delta = 1;

    const char *last_error = NULL;
    for (size_t index = 0; index < flags->word_count; index++) {
        char letter = flags->words[index].bytes[0];
        if (letter == '\0' || !strchr("vqkcftsObhluTNRCFIJDMPL", letter))
            return "CLIENT_ERROR invalid flag";
        if (meta_flags_has(flags, letter))
            return "CLIENT_ERROR duplicate flag";
        flags->present |= (uint64_t)1 << (letter - 'A');
        const char *error = read_argument(flags, session, flags->words[index]);
        /* memcached reports the last error, but has no message of its own for F. */
        if (error && (letter != 'F' || !last_error))
            last_error = error;
    }
    return last_error;
}

bool meta_flags_ordered(const struct meta_flags *flags, char earlier, char later)
{
    if (!meta_flags_has(flags, earlier) || !meta_flags_has(flags, later))
        return false;
    const struct token *word = flags->words;
    while (word->bytes[0] != earlier && word->bytes[0] != later)
        word++;
    return word->bytes[0] == earlier;
}

uint32_t meta_flags_create_expiry(const struct meta_flags *flags)
{
    return meta_flags_ordered(flags, 'N', 'T') ? flags->ttl_expires : flags->create_expires;
}

void meta_write_key(struct output *output, struct store_key key)
{
    if (!key.binary) {
        output_bytes(output, key.bytes, key.length);
        return;
    }
    char encoded[sodium_base64_ENCODED_LEN(STORE_KEY_MAX, sodium_base64_VARIANT_ORIGINAL)];
    output_text(output, sodium_bin2base64(encoded, sizeof encoded, (const unsigned char *)key.bytes,
                                          key.length, sodium_base64_VARIANT_ORIGINAL));
}

void meta_write_ttl(struct session *session, uint32_t expires)
{
    uint32_t now = session->client->now;
    if (expires == STORE_NEVER_EXPIRES)
        output_text(&session->output, "-1");
    else
        output_number(&session->output, expires > now ? expires - now : 0);
}

static uint64_t number_for(char letter, const struct store_view *view)
{
    switch (letter) {
    case 'c':
        return view->cas;
    case 'f':
        return view->flags;
    case 's':
        return view->length;
    case 'h':
        return view->fetched;
    default:
        return view->idle_seconds;
    }
}

/* The expiry as it stands when the turn of the t flag comes. */
static uint32_t expiry_to_report(const struct meta_flags *flags, const struct store_view *view)
{
    bool touched = meta_flags_ordered(flags, 'T', 't');
    if (view->created && meta_flags_ordered(flags, 'N', 't'))
        return touched ? meta_flags_create_expiry(flags) : flags->create_expires;
    if (touched)
        return flags->ttl_expires;
    return view->created ? STORE_NEVER_EXPIRES : view->expires;
}

void meta_flags_answer(struct session *session, const struct meta_flags *flags, const char *letters,
                       const struct store_view *view)
{
    struct output *output = &session->output;
    for (size_t index = 0; index < flags->word_count; index++) {
        struct token word = flags->words[index];
        char letter = word.bytes[0];
        if (!strchr(letters, letter))
            continue;
        output_bytes(output, (char[]){' ', letter}, 2);
        if (letter == 'O') {
            output_bytes(output, word.bytes + 1, word.length - 1);
        } else if (letter == 'k') {
            meta_write_key(output, flags->key);
            output_text(output, flags->key.binary ? " b" : "");
        } else if (letter == 't') {
            meta_write_ttl(session, expiry_to_report(flags, view));
        } else {
            output_number(output, number_for(letter, view));
        }
    }
}
