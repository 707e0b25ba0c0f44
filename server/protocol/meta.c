/* The meta commands: mg, ms, md, ma, me and mn; and tie, which is ours. */
#include <inttypes.h>
#include <stdio.h>

#include "meta_flags.h"

#define TOO_MANY_FLAGS "CLIENT_ERROR options flags too long"
#define BAD_FLAG "CLIENT_ERROR invalid or duplicate flag"
#define LONG_OPAQUE "CLIENT_ERROR opaque token too long"

static const char *check_line(const struct command *command, const char *too_many_flags)
{
    if (command->words[1].length > STORE_KEY_MAX)
        return TEXT_BAD_FORMAT;
    return command->word_count == TEXT_WORDS_MAX ? too_many_flags : NULL;
}

/* For all but ms. `bad_flag`, if given, replaces the message that names what is wrong with a flag. */
static const char *read_request(struct meta_flags *flags, const struct session *session,
                                const struct command *command, const char *too_many_flags,
                                const char *bad_flag)
{
    const char *error = check_line(command, too_many_flags);
    if (error)
        return error;
    error = meta_flags_read(flags, session, command, 2);
    if (error)
        return bad_flag ? bad_flag : error;
    return flags->opaque_too_long ? LONG_OPAQUE : NULL;
}

static enum session_status reply(struct session *session, const char *code, const struct meta_flags *flags,
                                 const char *letters, const struct store_view *view)
{
    output_text(&session->output, code);
    meta_flags_answer(session, flags, letters, view);
    return text_reply(session, "");
}

static enum session_status reply_outcome(struct session *session, enum store_status status,
                                         const struct meta_flags *flags, const char *letters,
                                         const struct store_view *view)
{
    static const char *const codes[] = {
        [STORE_OK] = "HD", [STORE_NOT_FOUND] = "NF", [STORE_NOT_STORED] = "NS", [STORE_CAS_MISMATCH] = "EX"};
    if (status == STORE_OK && meta_flags_has(flags, 'q'))
        return SESSION_READY;
    const char *error = text_error(status);
    return error ? text_reply(session, error) : reply(session, codes[status], flags, letters, view);
}

static enum session_status reply_item(struct session *session, const struct meta_flags *flags,
                                      const char *letters, const struct store_view *view)
{
    struct output *output = &session->output;
    bool with_value = meta_flags_has(flags, 'v');
    output_bytes(output, with_value ? "VA " : "HD", with_value ? 3 : 2);
    if (with_value)
        output_number(output, view->length);
    meta_flags_answer(session, flags, letters, view);
    if (view->already_won)
        output_text(output, " Z");
    if (view->stale)
        output_text(output, " X");
    if (view->won)
        output_text(output, " W");
    if (with_value) {
        output_text(output, "\r\n");
        output_value(output, session->client, view);
    }
    return text_reply(session, "");
}

enum session_status meta_get(struct session *session, struct command *command)
{
    struct meta_flags flags;
    const char *error =
        read_request(&flags, session, command, "CLIENT_ERROR options flags are too long", NULL);
    if (error)
        return text_reply(session, error);

    struct store_get request = {
        .want_value = meta_flags_has(&flags, 'v'),
        .peek = meta_flags_has(&flags, 'u'),
        .compete = true,
        .touch = meta_flags_has(&flags, 'T'),
        .create = meta_flags_has(&flags, 'N'),
        .recache_after_touch = meta_flags_ordered(&flags, 'T', 'R'),
        .touch_expires = flags.ttl_expires,
        .create_expires = meta_flags_create_expiry(&flags),
        .recache_before = flags.recache_before,
    };
    struct store_view view;
    enum store_status status = store_get(session->client, flags.key, &request, &view);
    if (status == STORE_NOT_FOUND)
        return meta_flags_has(&flags, 'q') ? SESSION_READY : reply(session, "EN", &flags, "kO", NULL);
    if (status != STORE_OK)
        return text_reply(session, text_error(status));
    flags.key.binary = view.binary_key;
    return reply_item(session, &flags, "kcftsOhl", &view);
}

static const char *read_put(struct store_put *request, const struct meta_flags *flags)
{
    static const char letters[] = {[STORE_SET] = 'S',
                                   [STORE_ADD] = 'E',
                                   [STORE_REPLACE] = 'R',
                                   [STORE_APPEND] = 'A',
                                   [STORE_PREPEND] = 'P'};
    const char *mode = meta_flags_has(flags, 'M') ? memchr(letters, flags->mode, sizeof letters) : letters;
    if (!mode)
        return "CLIENT_ERROR invalid mode for ms M token";
    request->mode = (enum store_mode)(mode - letters);
    request->flags = (uint32_t)flags->client_flags;
    request->expires = flags->ttl_expires;
    request->compare = meta_flags_has(flags, 'C');
    request->accept_older = meta_flags_has(flags, 'I');
    request->cas = flags->cas;
    return flags->opaque_too_long ? LONG_OPAQUE : NULL;
}

enum session_status meta_set(struct session *session, struct command *command)
{
    uint64_t length;
    const char *error = check_line(command, TOO_MANY_FLAGS);
    if (error || command->word_count < 3 ||
        !token_to_unsigned(command->words[2], TEXT_VALUE_LENGTH_MAX, &length))
        return text_reply(session, error ? error : TEXT_BAD_FORMAT);

    struct meta_flags flags;
    struct store_put request = {.length = length};
    error = meta_flags_read(&flags, session, command, 3);
    if (!error)
        error = read_put(&request, &flags);
    if (error) {
        session->to_skip = length + 2;
        return text_reply(session, error);
    }

    enum text_value_status value = text_take_value(session, command, flags.key, &request);
    if (value != TEXT_VALUE_READY)
        return value == TEXT_VALUE_AWAITED ? SESSION_NEEDS_INPUT : SESSION_READY;
    struct store_view view = {0};
    enum store_status status = store_put(session->client, flags.key, &request, &view.cas);
    return reply_outcome(session, status, &flags, "kcO", &view);
}

enum session_status meta_delete(struct session *session, struct command *command)
{
    struct meta_flags flags;
    const char *error = read_request(&flags, session, command, TOO_MANY_FLAGS, BAD_FLAG);
    if (error)
        return text_reply(session, error);

    struct store_delete request = {
        .compare = meta_flags_has(&flags, 'C'),
        .mark_stale = meta_flags_has(&flags, 'I'),
        .touch = meta_flags_has(&flags, 'T'),
        .touch_expires = flags.ttl_expires,
        .cas = flags.cas,
    };
    return reply_outcome(session, store_delete(session->client, flags.key, &request), &flags, "kO", NULL);
}

enum session_status meta_arithmetic(struct session *session, struct command *command)
{
    struct meta_flags flags;
    const char *error = read_request(&flags, session, command, TOO_MANY_FLAGS, BAD_FLAG);
    if (error)
        return text_reply(session, error);

    struct store_arithmetic request = {
        .decrement = flags.mode == 'D' || flags.mode == '-',
        .touch = meta_flags_has(&flags, 'T'),
        .create = meta_flags_has(&flags, 'N'),
        .touch_expires = flags.ttl_expires,
        .create_expires = meta_flags_create_expiry(&flags),
        .delta = flags.delta,
        .initial = flags.initial,
        .cas = flags.cas,
    };
    if (meta_flags_has(&flags, 'M') && !request.decrement && flags.mode != 'I' && flags.mode != '+')
        return text_reply(session, "CLIENT_ERROR invalid mode for ma M token");

    uint64_t number;
    struct store_view view;
    enum store_status status = store_arithmetic(session->client, flags.key, &request, &number, &view);
    if (status == STORE_NO_MEMORY)
        status = STORE_NOT_STORED;
    /* memcached reports a counter that it has just created even to a quiet request. */
    if (status != STORE_OK || (meta_flags_has(&flags, 'q') && !view.created))
        return reply_outcome(session, status, &flags, "kO", NULL);

    char digits[24];
    struct store_view result = {
        .value = digits, .cas = view.cas, .expires = view.expires, .created = view.created};
    result.length = (size_t)snprintf(digits, sizeof digits, "%" PRIu64, number);
    return reply_item(session, &flags, "kctO", &result);
}

enum session_status meta_debug(struct session *session, struct command *command)
{
    struct meta_flags flags;
    if (command->word_count > 2)
        command->word_count = token_is(command->words[2], "b") ? 3 : 2;
    if (command->word_count < 2 || read_request(&flags, session, command, NULL, NULL))
        return text_reply(session, TEXT_BAD_FORMAT);

    struct store_view view;
    struct store_get request = {.peek = true, .inspect = true};
    session_count(session, COUNTER_cmd_meta);
    if (store_get(session->client, flags.key, &request, &view) != STORE_OK)
        return text_reply(session, "EN");
    flags.key.binary = view.binary_key;
    output_text(&session->output, "ME ");
    meta_write_key(&session->output, flags.key);
    output_text(&session->output, " exp=");
    meta_write_ttl(session, view.expires);
    output_format(&session->output, " la=%" PRIu32 " cas=%" PRIu64 " fetch=%s cls=%u size=%zu",
                  view.idle_seconds, view.cas, view.fetched ? "yes" : "no", view.class_id, view.size);
    return text_reply(session, "");
}

enum session_status meta_tie(struct session *session, struct command *command)
{
    struct meta_flags flags;
    const char *error = read_request(&flags, session, command, TOO_MANY_FLAGS, BAD_FLAG);
    if (error)
        return text_reply(session, error);
    enum store_status status = ties_add(session->client, &session->ties, flags.key);
    if (status == STORE_NO_MEMORY)
        return text_reply(session, "SERVER_ERROR too many ties");
    return reply_outcome(session, status, &flags, "kO", NULL);
}

enum session_status meta_no_op(struct session *session, struct command *command)
{
    (void)command;
    return text_reply(session, "MN");
}
