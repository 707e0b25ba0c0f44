#include "lib/base/board.h"

#include <stdatomic.h>
#include <xxhash.h>

static uint64_t check_of(uint64_t key, const sc_posting *posting)
{
    return XXH3_64bits_withSeed(posting, sizeof(*posting), key);
}

sc_posting sc_board_read(sc_board *board, uint64_t key)
{
    const sc_board_slot *row = board->rows[key % SC_BOARD_ROWS];
    for (const sc_board_slot *slot = row; slot < row + SC_BOARD_ROW_SLOTS; slot++) {
        if (slot->key == key) {
            sc_posting found = {slot->number, slot->time};
            return slot->check == check_of(key, &found) ? found : (sc_posting){0};
        }
    }
    return (sc_posting){0};
}

/* Two workers may each have taken a slot for one key. The later slots are emptied first, so that an old
 * posting cannot come to light again. */
static sc_board_slot *take_slot(sc_board_slot *row, uint64_t key)
{
    sc_board_slot *own = NULL;
    sc_board_slot *oldest = row;
    for (sc_board_slot *slot = row; slot < row + SC_BOARD_ROW_SLOTS; slot++) {
        if (slot->key == key && own != NULL) {
            slot->key = 0;
        }
        own = own == NULL && slot->key == key ? slot : own;
        oldest = oldest->key != 0 && (slot->key == 0 || slot->time < oldest->time) ? slot : oldest;
    }
    return own != NULL ? own : oldest;
}

void sc_board_post(sc_board *board, uint64_t key, sc_posting posting)
{
    sc_board_slot *slot = take_slot(board->rows[key % SC_BOARD_ROWS], key);
    slot->key = key;
    slot->number = posting.number;
    slot->time = posting.time;
    slot->check = check_of(key, &posting);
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

/* In the feed it follows the text. */
typedef struct {
    uint64_t key;
    sc_moment until;
} notice_tail;

sc_notice sc_board_read_notice(sc_board *board, sc_text key, sc_moment now, sc_buffer *text)
{
    sc_notice found = {.key = XXH3_64bits(key.data, key.length)};
    found.word = board->notices[found.key % SC_BOARD_NOTICE_SLOTS];
    notice_tail tail = {0};
    if (sc_feed_redeem(sc_board_feed(board, SC_BOARD_NOTICES), found.word, text)) {
        text->length -= sizeof(tail);
        memcpy(&tail, text->data + text->length, sizeof(tail));
    }
    text->length = tail.key == found.key && now < tail.until ? text->length : 0;
    return found;
}

bool sc_board_replace_notice(sc_board *board, sc_notice read, sc_text text, sc_moment until)
{
    sc_feed feed = sc_board_feed(board, SC_BOARD_NOTICES);
    uint64_t word = 0;
    if (text.length > 0 && text.length + sizeof(notice_tail) <= sc_feed_longest(feed)) {
        sc_buffer bytes = {0};
        sc_buffer_append_text(&bytes, text);
        sc_buffer_append(&bytes, &(notice_tail){read.key, until}, sizeof(notice_tail));
        word = sc_feed_deposit(feed, sc_buffer_text(&bytes));
        sc_buffer_free(&bytes);
    }
    return atomic_compare_exchange_strong(&board->notices[read.key % SC_BOARD_NOTICE_SLOTS], &read.word,
                                          word);
}
