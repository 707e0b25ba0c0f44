#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/base/board.h"

static sc_board board;

static int empty_board(void **state)
{
    (void)state;
    memset(&board, 0, sizeof(board));
    return 0;
}

/* All of them belong in the same row. */
static uint64_t key(uint64_t number)
{
    return 7 + number * SC_BOARD_ROWS;
}

static void keys_share_a_row_until_it_is_full_and_then_the_oldest_goes(void **state)
{
    (void)state;
    for (uint64_t i = 1; i <= SC_BOARD_ROW_SLOTS; i++) {
        sc_board_post(&board, key(i), (sc_posting){i, (sc_moment)i});
    }
    sc_board_post(&board, key(1), (sc_posting){1, 100});
    sc_board_post(&board, key(0), (sc_posting){50, 50});
    assert_int_equal(sc_board_read(&board, key(0)).number, 50);
    for (uint64_t i = 1; i <= SC_BOARD_ROW_SLOTS; i++) {
        assert_int_equal(sc_board_read(&board, key(i)).number, i == 2 ? 0 : i);
    }
}

static void a_slot_that_is_half_written_reads_as_empty(void **state)
{
    (void)state;
    sc_board_post(&board, key(0), (sc_posting){1, 1});
    board.rows[key(0)][0].number = 2;
    assert_int_equal(sc_board_read(&board, key(0)).number, 0);
}

static void a_posting_that_was_replaced_does_not_come_back_from_a_second_slot(void **state)
{
    (void)state;
    sc_board_slot *row = board.rows[key(0)];
    sc_board_post(&board, key(0), (sc_posting){1, 1});
    memcpy(&row[1], &row[0], sizeof(*row));
    sc_board_post(&board, key(0), (sc_posting){2, 2});
    row[0].key = key(1);
    assert_int_equal(sc_board_read(&board, key(0)).number, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(keys_share_a_row_until_it_is_full_and_then_the_oldest_goes, empty_board),
        cmocka_unit_test_setup(a_slot_that_is_half_written_reads_as_empty, empty_board),
        cmocka_unit_test_setup(a_posting_that_was_replaced_does_not_come_back_from_a_second_slot,
                               empty_board),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
