/* The text commands that concern the server, not an item. */
#include "../store/inspect.h"
#include "stats.h"
#include "text.h"

static void write_stat(struct session *session, const void *context, const char *name, const char *value)
{
    (void)context;
    output_format(&session->output, "STAT %s %s\r\n", name, value);
}

enum session_status admin_stats(struct session *session, struct command *command)
{
    struct token group = command->word_count > 1 ? command->words[1] : (struct token){"", 0};
    if (token_is(group, "cachedump"))
        return dump_class(session, command);
    if (!stats_report(&(struct stats_sink){session, write_stat, NULL}, group))
        return text_reply(session, TEXT_UNKNOWN);
    return text_reply(session, token_is(group, "reset") ? "RESET" : "END");
}

enum session_status admin_flush(struct session *session, struct command *command)
{
    uint32_t when = 0;
    session_count(session, COUNTER_cmd_flush);
    if (!session->service->settings->flush_enabled)
        return text_reply(session, "CLIENT_ERROR flush_all not allowed");
    if (command->word_count - session->quiet > 1 && !text_read_expiry(session, command->words[1], &when))
        return text_reply(session, TEXT_BAD_EXPTIME);
    store_flush(session->client, when);
    return text_reply(session, "OK");
}

enum session_status admin_version(struct session *session, struct command *command)
{
    (void)command;
    return text_reply(session, "VERSION " SERVICE_VERSION);
}

enum session_status admin_verbosity(struct session *session, struct command *command)
{
    uint64_t level;
    if (!token_to_unsigned(command->words[1], UINT32_MAX, &level))
        return text_reply(session, TEXT_BAD_FORMAT);
    session->service->verbosity = (unsigned)level;
    return text_reply(session, "OK");
}

enum session_status admin_quit(struct session *session, struct command *command)
{
    (void)session;
    (void)command;
    return SESSION_CLOSED;
}

static const char *reassign(struct session *session, struct token source, struct token destination)
{
    int64_t from;
    int64_t to;
    if (!token_to_signed(source, &from) || !token_to_signed(destination, &to))
        return TEXT_BAD_FORMAT;
    if (from == to)
        return "SAME src and dst class are identical";

    struct store_summary summary;
    store_summarize(session->service->store, &summary);
    if (from < -1 || from == 0 || from > summary.last_class || to < 0 || to > summary.last_class)
        return "BADCLASS invalid src or dst class id";
    bool moved = store_move_page(session->client, from == -1 ? 0 : (unsigned)from, (unsigned)to);
    return moved ? "OK" : "NOSPARE source class has no spare pages";
}

enum session_status admin_slabs(struct session *session, struct command *command)
{
    const struct token *words = command->words;
    if (token_is(words[1], "reassign") && command->word_count == 4)
        return text_reply(session, reassign(session, words[2], words[3]));

    uint64_t level;
    if (!token_is(words[1], "automove") || !token_to_unsigned(words[2], 2, &level))
        return text_reply(session, TEXT_UNKNOWN);
    store_set_automove(session->service->store, level > 0);
    return text_reply(session, "OK");
}

enum session_status admin_crawler(struct session *session, struct command *command)
{
    struct token action = command->words[1];
    if (token_is(action, "metadump") && command->word_count == 3)
        return dump_metadata(session, command);
    /* The sweep for expired items is always on, and starts by itself. */
    if (token_is(action, "enable") || (token_is(action, "crawl") && command->word_count == 3))
        return text_reply(session, "OK");
    return admin_unsupported(session, command);
}

enum session_status admin_memory_limit(struct session *session, struct command *command)
{
    uint64_t megabytes;
    if (!token_to_unsigned(command->words[1], UINT32_MAX, &megabytes))
        return text_reply(session, TEXT_UNKNOWN);
    bool allowed = store_limit_pages(session->service->store, megabytes);
    return text_reply(session,
                      allowed ? "OK" : "MEMLIMIT_ADJUST_FAILED the limit must be from 1 to that of -m");
}

enum session_status admin_shutdown(struct session *session, struct command *command)
{
    (void)command;
    return text_reply(session, "ERROR: shutdown not enabled");
}

enum session_status admin_unsupported(struct session *session, struct command *command)
{
    (void)command;
    return text_reply(session, "ERROR not supported by selectcached");
}
