/* Numbers that the workers of a host post for each other in shared memory, each with a time. A key has one
 * slot, which another key may take over. There is no lock: a slot carries a check of its key and contents, so
 * one that is half written, even by a worker that died, reads as empty. */
#ifndef SC_BASE_BOARD_H
#define SC_BASE_BOARD_H

#include <stdbool.h>

#include "lib/base/moment.h"

enum {
    SC_BOARD_SLOTS = 16384,
};

typedef struct {
    uint64_t number;
    sc_moment time;
} sc_posting;

/* A zeroed one is empty. */
typedef struct {
    uint64_t id; /* random; tells the workers that share it from all others */
    struct {
        _Atomic uint64_t number, time, check;
    } slots[SC_BOARD_SLOTS];
} sc_board;

/* `key` is a hash. A NULL board keeps nothing. The first gives zeros if nothing is posted. */
sc_posting sc_board_read(sc_board *board, uint64_t key);
void sc_board_post(sc_board *board, uint64_t key, sc_posting posting);

#endif
