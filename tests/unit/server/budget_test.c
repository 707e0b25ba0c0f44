/* Who waits for buffer memory, and who is closed for it. */
#include <sys/socket.h>
#include <unistd.h>

#include "fixture.h"
#include "server/net/budget.h"

#define VALUE_SIZE ((size_t)100000)

static struct budget budget;
static struct connection uploads[6];
static int sockets[2];

/* Each upload has sent its header at time 0. Half of the budget is a little less than two of them. */
static int begin_uploads(void **state)
{
    (void)state;
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets), 0);
    budget_init(&budget, 4 * VALUE_SIZE - 2);
    for (size_t index = 0; index < sizeof uploads / sizeof uploads[0]; index++) {
        uploads[index] = (struct connection){.descriptor = sockets[0], .session.needed = VALUE_SIZE};
        budget_note(&budget, &uploads[index]);
    }
    return 0;
}

static int close_sockets(void **state)
{
    (void)state;
    return close(sockets[0]) | close(sockets[1]);
}

static void uploads_wait_in_line_for_room(void **state)
{
    (void)state;
    assert_false(uploads[1].waiting);
    assert_true(uploads[2].waiting);
    assert_null(budget_next_to_close(&budget, 0));
    assert_null(budget_next_to_resume(&budget, 0));

    uploads[0].session.needed = 0;
    budget_note(&budget, &uploads[0]);
    assert_ptr_equal(budget_next_to_resume(&budget, 0), &uploads[2]);
    assert_null(budget_next_to_resume(&budget, 0));
}

static void a_holder_is_closed_only_if_the_delay_is_its_own(void **state)
{
    (void)state;
    assert_null(budget_next_to_close(&budget, BUDGET_STALL_MS - 1));
    assert_ptr_equal(budget_next_to_close(&budget, BUDGET_STALL_MS), &uploads[0]);
    assert_int_equal(write(sockets[1], "v", 1), 1);
    assert_null(budget_next_to_close(&budget, BUDGET_STALL_MS));
}

static void holders_that_trickle_neither_block_others_nor_exceed_the_budget(void **state)
{
    (void)state;
    uploads[0].active_at_ms = uploads[1].active_at_ms = BUDGET_PATIENCE_MS;
    assert_null(budget_next_to_resume(&budget, BUDGET_PATIENCE_MS - 1));
    for (size_t index = 2; index < 4; index++) {
        assert_null(budget_next_to_close(&budget, BUDGET_PATIENCE_MS));
        assert_ptr_equal(budget_next_to_resume(&budget, BUDGET_PATIENCE_MS), &uploads[index]);
        budget_note(&budget, &uploads[index]);
    }
    assert_ptr_equal(budget_next_to_close(&budget, BUDGET_PATIENCE_MS), &uploads[0]);
}

static void a_holder_that_has_announced_is_closed_last(void **state)
{
    (void)state;
    uploads[0].session.writer.has_announced = true;
    assert_ptr_equal(budget_next_to_close(&budget, BUDGET_STALL_MS), &uploads[1]);
    uploads[1].session.writer.has_announced = true;
    assert_null(budget_next_to_close(&budget, BUDGET_STALL_MS));
    budget.limit = VALUE_SIZE;
    assert_ptr_equal(budget_next_to_close(&budget, BUDGET_STALL_MS), &uploads[0]);
}

#define UPLOAD_TEST(test) cmocka_unit_test_setup_teardown(test, begin_uploads, close_sockets)

int main(void)
{
    const struct CMUnitTest tests[] = {
        UPLOAD_TEST(uploads_wait_in_line_for_room),
        UPLOAD_TEST(a_holder_is_closed_only_if_the_delay_is_its_own),
        UPLOAD_TEST(a_holder_that_has_announced_is_closed_last),
        UPLOAD_TEST(holders_that_trickle_neither_block_others_nor_exceed_the_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
