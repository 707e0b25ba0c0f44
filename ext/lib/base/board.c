#include "lib/base/board.h"

#include <stdatomic.h>
#include <xxhash.h>

static uint64_t check_of(uint64_t key, const sc_posting *posting)
{
    return XXH3_64bits_withSeed(posting, sizeof(*posting), key);
}

sc_posting sc_board_read(sc_board *board, uint64_t key)
{
    size_t at = key % SC_BOARD_SLOTS;
    sc_posting found = {board->slots[at].number, (sc_moment)board->slots[at].time};
    return board->slots[at].check == check_of(key, &found) ? found : (sc_posting){0};
}

void sc_board_post(sc_board *board, uint64_t key, sc_posting posting)
{
    size_t at = key % SC_BOARD_SLOTS;
    board->slots[at].number = posting.number;
    board->slots[at].time = (uint64_t)posting.time;
    board->slots[at].check = check_of(key, &posting);
}

_Atomic uint64_t *sc_board_cell(sc_board *board, uint64_t key)
{
    key |= 1;
    for (size_t i = 0; i < SC_BOARD_CELLS; i++) {
        size_t at = (key / 2 + i) % SC_BOARD_CELLS;
        uint64_t found = 0;
        if (atomic_compare_exchange_strong(&board->cells[at].key, &found, key) || found == key) {
            return &board->cells[at].value;
        }
    }
    return NULL;
}
