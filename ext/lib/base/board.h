/* The memory that the workers of a host share. There is no lock, and a worker may die at any point.
 *
 * A *posting* is a number with a time. A key may use any slot of one small row, and in a full row it takes
 * over the oldest. A slot carries a check of its key and contents, so one that is half written reads as
 * empty.
 *
 * A *notice* is a text that stands under a key until a time. A key has one slot, which another may take over.
 */
#ifndef SC_BASE_BOARD_H
#define SC_BASE_BOARD_H

#include "lib/base/feed.h"
#include "lib/base/moment.h"

enum {
    SC_BOARD_ROWS = 4096,
    SC_BOARD_ROW_SLOTS = 4,
    SC_BOARD_CELLS = 4096,
    SC_BOARD_NOTICE_SLOTS = 8192,
    SC_BOARD_FEED_SIZE = 512 * 1024,
};

typedef struct {
    uint64_t number;
    sc_moment time;
} sc_posting;

typedef enum {
    SC_BOARD_LOG_REPLIES,
    SC_BOARD_DEBTS,
    SC_BOARD_NOTICES,
    SC_BOARD_GREETINGS,
    SC_BOARD_FEEDS,
} sc_board_topic;

typedef struct {
    _Atomic uint64_t key, number, check;
    _Atomic sc_moment time;
} sc_board_slot;

/* A zeroed one is empty. */
typedef struct {
    uint64_t id; /* random; tells the workers that share it from all others */
    sc_board_slot rows[SC_BOARD_ROWS][SC_BOARD_ROW_SLOTS];
    struct {
        _Atomic uint64_t key, value;
    } cells[SC_BOARD_CELLS];
    _Atomic uint64_t notices[SC_BOARD_NOTICE_SLOTS]; /* places in their feed, plus one */
    _Alignas(uint64_t) char feeds[SC_BOARD_FEEDS][SC_BOARD_FEED_SIZE];
} sc_board;

static inline sc_feed sc_board_feed(sc_board *board, sc_board_topic topic)
{
    return sc_feed_open(board->feeds[topic], SC_BOARD_FEED_SIZE);
}

/* `key` is a hash. The first gives zeros if nothing is posted. */
sc_posting sc_board_read(sc_board *board, uint64_t key);
void sc_board_post(sc_board *board, uint64_t key, sc_posting posting);

/* A number that is the key's own for good, and starts as 0. NULL if all are taken. */
_Atomic uint64_t *sc_board_cell(sc_board *board, uint64_t key);

/* A slot as it was read. */
typedef struct {
    uint64_t key, word;
} sc_notice;

/* Replaces the contents of `text`, which is left empty if no notice stands. */
sc_notice sc_board_read_notice(sc_board *board, sc_text key, sc_moment now, sc_buffer *text);

/* False if another worker has changed the slot since. An empty text removes the notice. */
bool sc_board_replace_notice(sc_board *board, sc_notice read, sc_text text, sc_moment until);

#endif
