#include "lib/base/board.h"

#include <xxhash.h>

static uint64_t check_of(uint64_t key, const sc_posting *posting)
{
    return XXH3_64bits_withSeed(posting, sizeof(*posting), key);
}

sc_posting sc_board_read(sc_board *board, uint64_t key)
{
    if (board == NULL) {
        return (sc_posting){0};
    }
    size_t at = key % SC_BOARD_SLOTS;
    sc_posting found = {board->slots[at].number, (sc_moment)board->slots[at].time};
    return board->slots[at].check == check_of(key, &found) ? found : (sc_posting){0};
}

void sc_board_post(sc_board *board, uint64_t key, sc_posting posting)
{
    if (board != NULL) {
        size_t at = key % SC_BOARD_SLOTS;
        board->slots[at].number = posting.number;
        board->slots[at].time = (uint64_t)posting.time;
        board->slots[at].check = check_of(key, &posting);
    }
}
