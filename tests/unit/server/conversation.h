/* A session with a store of its own, and no socket. In requests and replies, | stands for a line end. */
#ifndef SELECTCACHED_TEST_CONVERSATION_H
#define SELECTCACHED_TEST_CONVERSATION_H

#include "fixture.h"
#include "server/protocol/session.h"
#include "server/store/journals.h"

#define CONVERSATION_PAGES 16

struct conversation {
    struct settings settings;
    struct service service;
    struct session session;
    struct journal_position position; /* that conversation_read() last heard of */
    struct buffer reply;
    struct buffer text;
};

/* For cmocka's set-up and tear-down. */
int conversation_open(void **state);
int conversation_close(void **state);

/* Each returns text that is valid until the next call. */
const char *conversation_say(struct conversation *talk, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
const char *conversation_at(struct conversation *talk, uint64_t elapsed_ms, const char *requests);
/* Sends jg with the position. Returns "HD", or such as "3 unsure open(a) notes(b *)"; * is the empty note. */
const char *conversation_read(struct conversation *talk, const char *key_and_flags);

#endif
