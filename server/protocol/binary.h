/* The binary protocol: binary.c frames and checks packets, and binary_commands.c carries them out. */
#ifndef SELECTCACHED_BINARY_H
#define SELECTCACHED_BINARY_H

#include "session.h"
#include "tokens.h"

#define BINARY_REQUEST_MAGIC 0x80

enum binary_status {
    BINARY_OK = 0x00,
    BINARY_NOT_FOUND = 0x01,
    BINARY_EXISTS = 0x02,
    BINARY_TOO_LARGE = 0x03,
    BINARY_INVALID = 0x04,
    BINARY_NOT_STORED = 0x05,
    BINARY_NOT_NUMERIC = 0x06,
    BINARY_NOT_ALLOWED = 0x20,
    BINARY_UNKNOWN_COMMAND = 0x81,
    BINARY_NO_MEMORY = 0x82,
};

enum binary_get_variant {
    BINARY_WITH_KEY = 1 << 0,
    BINARY_WITHOUT_VALUE = 1 << 1,
};

struct binary_request {
    uint8_t opcode;
    bool quiet;
    int variant; /* tells apart the commands that share a handler */
    uint32_t opaque;
    uint64_t cas;
    struct token extras;
    struct store_key key;
    struct token value; /* only its length is known; a handler that wants it waits for `length` bytes */
    size_t length;      /* of the whole packet */
};

struct binary_response {
    enum binary_status status;
    uint64_t cas;
    struct token extras;
    struct token key;
    size_t value_length;
};

typedef enum session_status binary_handler(struct session *session, const struct binary_request *request);

session_step binary_step;

/* Sends all of a response but its value. */
void binary_begin(struct session *session, const struct binary_request *request,
                  struct binary_response response);
/* These two return SESSION_READY, so that a handler can end with them. A quiet request gets only failures. */
enum session_status binary_succeed(struct session *session, const struct binary_request *request,
                                   uint64_t cas, struct token value);
enum session_status binary_fail(struct session *session, const struct binary_request *request,
                                enum binary_status status);
/* Reads a big-endian number. */
uint64_t binary_number(const char *bytes, size_t length);

binary_handler binary_get, binary_store, binary_delete, binary_arithmetic, binary_flush, binary_stats,
    binary_version, binary_no_op, binary_quit;

#endif
