/* The client's side of selectcached's log, which docs/internals/protocol.md specifies, and a worker's copy of
 * one log. No I/O. A server that keeps none answers each of these requests with SC_REPLY_UNKNOWN_COMMAND. */
#ifndef SC_CLOCKS_LOG_H
#define SC_CLOCKS_LOG_H

#include "lib/clocks/message.h"
#include "lib/clocks/verdict.h"
#include "lib/notes/overlap.h"

enum {
    SC_MOST_WANTED = 260,
};

typedef struct {
    uint64_t clock;
    sc_text change;
} sc_open_note;

/* A zeroed one knows nothing. */
typedef struct {
    sc_position position;
    unsigned flags;
    uint64_t floor; /* the server knows nothing up to here */
    uint64_t start; /* a table that is not in `tables` has had no note after this */
    sc_map tables;
    size_t size; /* of their histories */

    sc_open_note *open;
    size_t open_count, open_capacity;
    sc_buffer open_bytes;

    /* The tables whose latest note the next reading is to date, and whose notes after `since` it is to bring,
     * if `looks_back`. */
    uint64_t wanted[SC_MOST_WANTED];
    size_t wanted_count;
    uint64_t since;
    bool looks_back;
} sc_log_copy;

/* log.c */

/* The number that stands for a clock's name. Two that share one only cost each other hits. */
uint64_t sc_log_clock(sc_text name);

void sc_log_add_message(sc_destination to, const sc_message *message);

/* One request. Without a copy it only shows whether the server keeps logs. */
void sc_log_add_reading(sc_destination to, const sc_log_copy *copy);

/* log_copy.c */

/* Has the next reading bring what is needed to judge most entries that rest on these clocks. */
void sc_log_copy_want(sc_log_copy *copy, sc_text names);

/* Takes in the value of the reply to its own reading, which is empty if there is no news. False if that makes
 * no sense. */
bool sc_log_copy_take(sc_log_copy *copy, sc_text reply);

/* Takes in a reply that another worker got, if it leads on from the copy's position. */
void sc_log_copy_overhear(sc_log_copy *copy, sc_text reply);

/* Worsens the verdict by what the copy holds. With NEEDS_READING, the next reading brings what is lacking. */
void sc_log_copy_judge(sc_log_copy *copy, sc_basis basis, sc_position stamp, sc_rules rules,
                       sc_verdict *verdict);

void sc_log_copy_free(sc_log_copy *copy);

#endif
