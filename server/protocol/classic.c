/* The classic text commands: retrieval, storage, delete, incr, decr and touch. */
#include "text.h"

static const char *outcome(enum store_status status, const char *success)
{
    switch (status) {
    case STORE_OK:
        return success;
    case STORE_NOT_FOUND:
        return "NOT_FOUND";
    case STORE_NOT_STORED:
        return "NOT_STORED";
    case STORE_CAS_MISMATCH:
        return "EXISTS";
    default:
        return text_error(status);
    }
}

static void send_item(struct session *session, struct token key)
{
    struct store_view view;
    if (store_get(session->client, text_key(key), &session->retrieval.request, &view) != STORE_OK)
        return;
    struct output *output = &session->output;
    output_text(output, "VALUE ");
    output_bytes(output, key.bytes, key.length);
    output_text(output, " ");
    output_number(output, view.flags);
    output_text(output, " ");
    output_number(output, view.length);
    if (session->retrieval.with_cas) {
        output_text(output, " ");
        output_number(output, view.cas);
    }
    output_text(output, "\r\n");
    output_value(output, session->client, &view);
    output_text(output, "\r\n");
}

/* Takes one key a step, so that a long list neither piles up replies nor keeps other connections waiting. */
static enum session_status retrieve_next(struct session *session)
{
    struct token rest = {buffer_head(&session->input), session->retrieval.keys_length};
    struct token key = token_next(&rest);
    if (key.length > 0)
        send_item(session, key);
    buffer_consume(&session->input, session->retrieval.keys_length - rest.length);
    session->retrieval.keys_length = rest.length;
    if (rest.length == 0) {
        buffer_consume(&session->input, session->retrieval.end_length);
        output_text(&session->output, "END\r\n");
        session->step = text_step;
    }
    return SESSION_READY;
}

static bool has_long_key(struct token keys)
{
    while (keys.length > STORE_KEY_MAX) {
        if (token_next(&keys).length > STORE_KEY_MAX)
            return true;
    }
    return false;
}

enum session_status classic_retrieve(struct session *session, struct command *command)
{
    struct store_get request = {.want_value = true, .touch = command->variant & RETRIEVAL_WITH_TOUCH};
    if (request.touch && !text_read_expiry(session, command->words[1], &request.touch_expires))
        return text_reply(session, TEXT_BAD_EXPTIME);

    struct token before_keys = command->words[request.touch ? 1 : 0];
    size_t keys_offset = (size_t)(before_keys.bytes - command->line.bytes) + before_keys.length;
    struct token keys = {command->line.bytes + keys_offset, command->line.length - keys_offset};
    if (has_long_key(keys))
        return text_reply(session, TEXT_BAD_FORMAT);

    session->retrieval.request = request;
    session->retrieval.with_cas = command->variant & RETRIEVAL_WITH_CAS;
    session->retrieval.keys_length = keys.length;
    session->retrieval.end_length = command->length - command->line.length;
    session->step = retrieve_next;
    buffer_consume(&session->input, keys_offset);
    command->length = 0;
    return retrieve_next(session);
}

enum session_status classic_store(struct session *session, struct command *command)
{
    const struct token *words = command->words;
    struct store_put request = {.compare = command->variant == STORAGE_CAS};
    request.mode = request.compare ? STORE_SET : (enum store_mode)command->variant;
    uint64_t flags;
    uint64_t length;
    if (words[1].length > STORE_KEY_MAX || !token_to_unsigned(words[2], UINT32_MAX, &flags) ||
        !text_read_expiry(session, words[3], &request.expires) ||
        !token_to_unsigned(words[4], TEXT_VALUE_LENGTH_MAX, &length) ||
        (request.compare && !token_to_unsigned(words[5], UINT64_MAX, &request.cas)))
        return text_reply(session, TEXT_BAD_FORMAT);
    request.flags = (uint32_t)flags;
    request.length = length;

    enum text_value_status value = text_take_value(session, command, text_key(words[1]), &request);
    if (value != TEXT_VALUE_READY)
        return value == TEXT_VALUE_AWAITED ? SESSION_NEEDS_INPUT : SESSION_READY;
    uint64_t cas;
    return text_reply(session,
                      outcome(store_put(session->client, text_key(words[1]), &request, &cas), "STORED"));
}

enum session_status classic_delete(struct session *session, struct command *command)
{
    /* Old clients send a hold time, which is accepted if it is 0. A key may itself be named noreply. */
    size_t options = command->word_count - 2;
    session->quiet = options > 0 && token_is(command->words[command->word_count - 1], "noreply");
    options -= session->quiet;
    if (options > 1 || (options == 1 && !token_is(command->words[2], "0")))
        return text_reply(session, TEXT_BAD_FORMAT ".  Usage: delete <key> [noreply]");
    if (command->words[1].length > STORE_KEY_MAX)
        return text_reply(session, TEXT_BAD_FORMAT);

    struct store_delete request = {0};
    return text_reply(
        session, outcome(store_delete(session->client, text_key(command->words[1]), &request), "DELETED"));
}

enum session_status classic_arithmetic(struct session *session, struct command *command)
{
    struct store_arithmetic request = {.decrement = command->variant};
    if (command->words[1].length > STORE_KEY_MAX)
        return text_reply(session, TEXT_BAD_FORMAT);
    if (!token_to_unsigned(command->words[2], UINT64_MAX, &request.delta))
        return text_reply(session, "CLIENT_ERROR invalid numeric delta argument");

    uint64_t number;
    struct store_view view;
    enum store_status status =
        store_arithmetic(session->client, text_key(command->words[1]), &request, &number, &view);
    if (status == STORE_OK && !session->quiet)
        output_number(&session->output, number);
    return text_reply(session, outcome(status, ""));
}

enum session_status classic_touch(struct session *session, struct command *command)
{
    struct store_get request = {.touch = true};
    if (command->words[1].length > STORE_KEY_MAX)
        return text_reply(session, TEXT_BAD_FORMAT);
    if (!text_read_expiry(session, command->words[2], &request.touch_expires))
        return text_reply(session, TEXT_BAD_EXPTIME);

    struct store_view view;
    return text_reply(
        session,
        outcome(store_get(session->client, text_key(command->words[1]), &request, &view), "TOUCHED"));
}
