/* Sessions with a store of their own, and no socket. In requests and replies, | stands for a line end. */
#ifndef SELECTCACHED_TEST_CONVERSATION_H
#define SELECTCACHED_TEST_CONVERSATION_H

#include "fixture.h"
#include "server/protocol/session.h"

#define CONVERSATION_PAGES 16
#define CONVERSATION_SESSIONS 4
#define READING_ITEMS_MAX 70000

struct reading_note {
    uint64_t clock;
    uint64_t sequence; /* 0 for an announcement */
    const char *bytes;
    size_t length;
};

struct reading_table {
    uint64_t clock;
    uint64_t after;
    const struct reading_note *notes;
    size_t count;
    size_t size; /* of its notes' bytes */
};

/* The body of a reply to lg. */
struct reading {
    uint64_t epoch, floor, from, to, flags;
    size_t open_count; /* the first of the notes */
    size_t table_count;
    struct reading_note notes[READING_ITEMS_MAX];
    struct reading_table tables[READING_ITEMS_MAX];
};

struct conversation {
    struct settings settings;
    struct service service;
    struct store_client *client;
    struct session sessions[CONVERSATION_SESSIONS];
    struct session *session; /* the one that speaks */
    struct reading reading;  /* the latest; its notes last until the next request */
    struct buffer reply;
    struct buffer text;
};

struct conversation *conversation_create(size_t pages);
/* For cmocka's set-up and tear-down. The server is a minute old at time 0. */
int conversation_open(void **state);
int conversation_close(void **state);
void conversation_set_time(struct conversation *talk, uint64_t now_ms);
/* Ends the session that speaks, and puts a new one in its place. */
void conversation_hang_up(struct conversation *talk);

/* The text is valid until the next call. I, C, S and W with a short hex number get their 16 digits. */
const char *conversation_say(struct conversation *talk, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Sends lg, and returns whether it got a body. Checks the body's form. */
bool conversation_fetch(struct conversation *talk, const char *key_and_flags, struct log_position position);
/*
 * The same from the position of the latest reading. Returns "HD", or such as "0 1-3 flags=2 open(7:a)
 * 7>1(3:*)": the floor, from and to, and after each table's clock its `after` and its notes. * is the empty
 * note.
 */
const char *conversation_read(struct conversation *talk, const char *key_and_flags);
/* NULL if the latest reading does not list it. */
const struct reading_table *conversation_table(const struct conversation *talk, uint64_t clock);
/* A note of that length that begins with the serial number, in base64. Valid until the next call. */
const char *conversation_note(uint32_t serial, size_t length);

#endif
