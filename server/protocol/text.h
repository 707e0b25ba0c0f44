/*
 * The text protocol: text.c frames and dispatches lines, and the commands are in classic.c, meta.c,
 * log_commands.c, admin.c, dump.c and auth.c. Replies and error messages are memcached's, because clients
 * match on them.
 */
#ifndef SELECTCACHED_TEXT_H
#define SELECTCACHED_TEXT_H

#include <limits.h>

#include "session.h"
#include "tokens.h"

#define TEXT_WORDS_MAX 20
#define TEXT_VALUE_LENGTH_MAX (INT_MAX - 2)

#define TEXT_UNKNOWN "ERROR"
#define TEXT_BAD_FORMAT "CLIENT_ERROR bad command line format"
#define TEXT_BAD_EXPTIME "CLIENT_ERROR invalid exptime argument"

struct command {
    struct token line;                  /* without its end */
    struct token words[TEXT_WORDS_MAX]; /* the first is the command's name */
    size_t word_count;                  /* TEXT_WORDS_MAX stands for that many or more */
    size_t length;                      /* of the input that it takes up; a handler may change that */
    int variant;                        /* tells apart the commands that share a handler */
};

typedef enum session_status text_handler(struct session *session, struct command *command);

enum text_value_status {
    TEXT_VALUE_READY,
    TEXT_VALUE_AWAITED, /* return SESSION_NEEDS_INPUT */
    TEXT_VALUE_REFUSED, /* the error has been sent */
};

enum retrieval_variant {
    RETRIEVAL_WITH_CAS = 1 << 0,
    RETRIEVAL_WITH_TOUCH = 1 << 1,
};

/* The variant of `cas`; the other storage commands have their enum store_mode. */
#define STORAGE_CAS (-1)

session_step text_step;

/* Sends a line, unless the command said noreply. Returns SESSION_READY, so that a handler can end with it. */
enum session_status text_reply(struct session *session, const char *line);
/* The error line for a failure that all text commands report alike, or NULL. */
const char *text_error(enum store_status status);
/* Finds the request->length bytes that follow a storage command, and sets request->value. */
enum text_value_status text_take_value(struct session *session, struct command *command, struct store_key key,
                                       struct store_put *request);
bool text_read_expiry(const struct session *session, struct token token, uint32_t *expires);

static inline struct store_key text_key(struct token token)
{
    return (struct store_key){token.bytes, token.length, false};
}

text_handler classic_retrieve, classic_store, classic_delete, classic_arithmetic, classic_touch;
text_handler meta_get, meta_set, meta_delete, meta_arithmetic, meta_debug, meta_no_op, meta_tie;
text_handler log_get_command, log_announce_command, log_tick_command, log_flag_command;
text_handler admin_stats, admin_flush, admin_version, admin_verbosity, admin_quit, admin_slabs, admin_crawler,
    admin_memory_limit, admin_shutdown, admin_unsupported;
text_handler dump_class, dump_metadata;
text_handler auth_command;

#endif
