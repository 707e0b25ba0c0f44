/* Cuts the input into command lines and values, and finds each command's handler. */
#include "text.h"

/* Only a list of keys may make a line longer than the first limit. */
#define LINE_MAX_LENGTH 16384
#define RETRIEVAL_LINE_MAX_LENGTH ((size_t)8 << 20)

#define ANY TEXT_WORDS_MAX

struct command_rule {
    char name[16];
    text_handler *handler;
    int variant;
    uint8_t min_words;
    uint8_t max_words;
    bool allows_noreply;
};

/* The most frequent come first. */
static const struct command_rule rules[] = {
    {"get", classic_retrieve, 0, 2, ANY, false},
    {"mg", meta_get, 0, 2, ANY, false},
    {"lg", log_get_command, 0, 2, ANY, false},
    {"set", classic_store, STORE_SET, 5, 6, true},
    {"ms", meta_set, 0, 2, ANY, false},
    {"mn", meta_no_op, 0, 1, ANY, false},
    {"la", log_announce_command, 0, 2, ANY, false},
    {"lt", log_tick_command, 0, 2, ANY, false},
    {"md", meta_delete, 0, 2, ANY, false},
    {"ma", meta_arithmetic, 0, 2, ANY, false},
    {"tie", meta_tie, 0, 2, ANY, false},
    {"gets", classic_retrieve, RETRIEVAL_WITH_CAS, 2, ANY, false},
    {"add", classic_store, STORE_ADD, 5, 6, true},
    {"delete", classic_delete, 0, 2, 4, false},
    {"incr", classic_arithmetic, false, 3, 4, true},
    {"decr", classic_arithmetic, true, 3, 4, true},
    {"touch", classic_touch, 0, 3, 4, true},
    {"cas", classic_store, STORAGE_CAS, 6, 7, true},
    {"replace", classic_store, STORE_REPLACE, 5, 6, true},
    {"append", classic_store, STORE_APPEND, 5, 6, true},
    {"prepend", classic_store, STORE_PREPEND, 5, 6, true},
    {"gat", classic_retrieve, RETRIEVAL_WITH_TOUCH, 2, ANY, false},
    {"gats", classic_retrieve, RETRIEVAL_WITH_TOUCH | RETRIEVAL_WITH_CAS, 2, ANY, false},
    {"lf", log_flag_command, 0, 2, ANY, false},
    {"me", meta_debug, 0, 1, ANY, false},
    {"stats", admin_stats, 0, 1, ANY, false},
    {"version", admin_version, 0, 1, ANY, false},
    {"quit", admin_quit, 0, 1, ANY, false},
    {"flush_all", admin_flush, 0, 1, 3, true},
    {"verbosity", admin_verbosity, 0, 2, 3, true},
    {"slabs", admin_slabs, 0, 3, 4, true},
    {"lru_crawler", admin_crawler, 0, 2, 3, false},
    {"shutdown", admin_shutdown, 0, 1, ANY, false},
    {"cache_memlimit", admin_memory_limit, 0, 2, 3, true},
    {"lru", admin_unsupported, 0, 2, ANY, false},
    {"watch", admin_unsupported, 0, 1, ANY, false},
};

static const struct command_rule *find_rule(struct token name)
{
    char padded[sizeof rules[0].name] = {0};
    if (name.length == 0 || name.length >= sizeof padded || name.bytes[name.length - 1] == '\0')
        return NULL;
    for (size_t index = 0; index < name.length; index++)
        padded[index] = name.bytes[index];
    for (size_t index = 0; index < sizeof rules / sizeof rules[0]; index++) {
        if (memcmp(rules[index].name, padded, sizeof padded) == 0)
            return &rules[index];
    }
    return NULL;
}

enum session_status text_reply(struct session *session, const char *line)
{
    if (!session->quiet) {
        output_text(&session->output, line);
        output_text(&session->output, "\r\n");
    }
    return SESSION_READY;
}

const char *text_error(enum store_status status)
{
    switch (status) {
    case STORE_NOT_NUMERIC:
        return "CLIENT_ERROR cannot increment or decrement non-numeric value";
    case STORE_TOO_LARGE:
        return "SERVER_ERROR object too large for cache";
    case STORE_NO_MEMORY:
        return "SERVER_ERROR out of memory storing object";
    default:
        return NULL;
    }
}

enum text_value_status text_take_value(struct session *session, struct command *command, struct store_key key,
                                       struct store_put *request)
{
    enum store_status status = store_admit(session->client, key, request);
    if (status != STORE_OK) {
        session->to_skip = request->length + 2;
        text_reply(session, text_error(status));
        return TEXT_VALUE_REFUSED;
    }
    if (!session_has(session, command->length + request->length + 2))
        return TEXT_VALUE_AWAITED;

    request->value = command->line.bytes + command->length;
    command->length += request->length + 2;
    if (memcmp(request->value + request->length, "\r\n", 2) != 0) {
        text_reply(session, "CLIENT_ERROR bad data chunk");
        return TEXT_VALUE_REFUSED;
    }
    return TEXT_VALUE_READY;
}

bool text_read_expiry(const struct session *session, struct token token, uint32_t *expires)
{
    int64_t exptime;
    if (!token_to_signed(token, &exptime))
        return false;
    *expires = store_expiry(session->client, exptime);
    return true;
}

static bool is_too_long(const struct session *session, size_t length)
{
    if (length <= LINE_MAX_LENGTH)
        return false;
    struct token start = {buffer_head(&session->input), LINE_MAX_LENGTH};
    const struct command_rule *rule = find_rule(token_next(&start));
    return !session->authenticated || !rule || rule->handler != classic_retrieve ||
           length > RETRIEVAL_LINE_MAX_LENGTH;
}

static enum session_status read_line(struct session *session, struct command *command)
{
    if (!session_has(session, session->scanned + 1))
        return SESSION_NEEDS_INPUT;
    const char *start = buffer_head(&session->input);
    size_t available = buffer_length(&session->input);
    const char *end = memchr(start + session->scanned, '\n', available - session->scanned);
    size_t length = end ? (size_t)(end - start) : available;
    if (is_too_long(session, length)) {
        text_reply(session, "CLIENT_ERROR line too long");
        return SESSION_CLOSED;
    }
    session->scanned = end ? 0 : available;
    if (!end)
        return SESSION_NEEDS_INPUT;

    command->length = length + 1;
    command->line = (struct token){start, length > 0 && end[-1] == '\r' ? length - 1 : length};
    struct token rest = command->line;
    for (command->word_count = 0; command->word_count < TEXT_WORDS_MAX && rest.length > 0;) {
        struct token word = token_next(&rest);
        if (word.length > 0)
            command->words[command->word_count++] = word;
    }
    return SESSION_READY;
}

static enum session_status dispatch(struct session *session, struct command *command)
{
    if (!session->authenticated)
        return auth_command(session, command);
    if (command->word_count == 0)
        return text_reply(session, TEXT_UNKNOWN);

    struct token last = command->words[command->word_count - 1];
    const struct command_rule *rule = find_rule(command->words[0]);
    /* Otherwise a web page could have a browser send commands, as the body of a request. */
    if (!rule && last.length >= strlen("HTTP/") && memcmp(last.bytes, "HTTP/", strlen("HTTP/")) == 0)
        return SESSION_CLOSED;
    if (!rule || command->word_count < rule->min_words || command->word_count > rule->max_words)
        return text_reply(session, TEXT_UNKNOWN);

    session->quiet = rule->allows_noreply && token_is(last, "noreply");
    command->variant = rule->variant;
    return rule->handler(session, command);
}

enum session_status text_step(struct session *session)
{
    struct command command;
    session->quiet = false;
    enum session_status status = read_line(session, &command);
    if (status != SESSION_READY)
        return status;
    status = dispatch(session, &command);
    if (status != SESSION_NEEDS_INPUT)
        buffer_consume(&session->input, command.length);
    return status;
}
