/* What a clock server is told. Private to this folder, like all headers here but clocks.h and verdict.h. */
#ifndef SC_CLOCKS_MESSAGE_H
#define SC_CLOCKS_MESSAGE_H

#include "lib/memcached/batch.h"
#include "lib/notes/changes.h"

/* Their numbers are in docs/internals/protocol.md. */
typedef enum {
    SC_FLAG_PAUSED,
    SC_FLAG_RESUMED, /* it overrules the one before */
    SC_FLAG_CONFLICT,
    SC_FLAG_FOLLOWER,
    SC_FLAG_OPEN, /* for tokens alone: some write has been given up */
    SC_FLAG_YOUNG,
    SC_FLAG_LOSSY,
    SC_FLAG_OVERFULL,
} sc_flag;

static inline bool sc_flag_is_up(unsigned flags, sc_flag flag)
{
    return flags >> flag & 1;
}

typedef enum {
    SC_MESSAGE_TICK,
    SC_MESSAGE_GIVE_UP,
    SC_MESSAGE_ANNOUNCE,
    SC_MESSAGE_FLAG,
} sc_message_kind;

typedef struct {
    sc_message_kind kind;
    const sc_changes *changes;
    uint64_t id;      /* of an announcement; a tick closes it, unless this is 0 */
    sc_source source; /* of a tick */
    sc_flag flag;
    int64_t seconds; /* for which the flag is up; 0 lowers it, and -1 is for ever */
} sc_message;

/* Where requests go. */
typedef struct {
    sc_batch *batch;
    sc_node *node;
    const char *key_namespace;
} sc_destination;

typedef void (*sc_sender)(sc_destination to, const sc_message *message);

#endif
