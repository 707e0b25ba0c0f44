#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/feed.h"

enum {
    MEMORY = 1024 * 1024,
};

static sc_feed new_feed(void)
{
    void *memory = mmap(NULL, MEMORY, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(memory, MAP_FAILED);
    return sc_feed_open(memory, MEMORY);
}

/* A text that the next call replaces. */
static sc_text run_of(char byte, size_t length)
{
    static char bytes[MEMORY / 8];
    return (sc_text){memset(bytes, byte, length), length};
}

static void expect_text(sc_feed feed, uint64_t *place, sc_text expected)
{
    sc_buffer out = {0};
    sc_buffer_assign(&out, SC_TEXT("earlier"));
    assert_true(sc_feed_read(feed, place, &out));
    assert_true(sc_text_equal(sc_buffer_text(&out), expected));
    sc_buffer_free(&out);
}

static void expect_none(sc_feed feed, uint64_t place)
{
    sc_buffer out = {0};
    uint64_t moved = place;
    assert_false(sc_feed_read(feed, &moved, &out));
    assert_int_equal(moved, place);
    assert_int_equal(out.length, 0);
    sc_buffer_free(&out);
}

static void texts_are_read_in_order_and_only_at_their_places(void **state)
{
    (void)state;
    sc_feed feed = new_feed();
    expect_none(feed, 0);
    uint64_t place = sc_feed_append(feed, SC_TEXT("one"));
    uint64_t second = sc_feed_append(feed, SC_TEXT(""));
    sc_feed_append(feed, run_of('x', sc_feed_longest(feed)));
    expect_none(feed, place + 1);
    expect_none(feed, place + feed.size);

    expect_text(feed, &place, SC_TEXT("one"));
    assert_int_equal(place, second);
    expect_text(feed, &place, SC_TEXT(""));
    expect_text(feed, &place, run_of('x', sc_feed_longest(feed)));
    assert_int_equal(place, *feed.end);
    expect_none(feed, place);
}

static void a_text_may_cross_the_turn_at_any_byte(void **state)
{
    (void)state;
    sc_feed feed = new_feed();
    for (uint64_t before = 0; before < 40; before++) {
        *feed.end = (before + 1) * feed.size - before;
        uint64_t place = sc_feed_append(feed, SC_TEXT("across the turn"));
        expect_text(feed, &place, SC_TEXT("across the turn"));
    }
}

static void an_overwritten_text_is_not_mistaken_for_its_successor(void **state)
{
    (void)state;
    sc_feed feed = new_feed();
    uint64_t old = sc_feed_append(feed, SC_TEXT("same"));
    *feed.end = old + feed.size;
    uint64_t new = sc_feed_append(feed, SC_TEXT("same"));
    expect_none(feed, old);
    expect_text(feed, &new, SC_TEXT("same"));
}

static void a_text_with_any_byte_wrong_cannot_be_read(void **state)
{
    (void)state;
    sc_feed feed = new_feed();
    uint64_t place = sc_feed_append(feed, SC_TEXT("half written"));
    for (size_t i = 0; i < *feed.end; i++) {
        feed.bytes[i] ^= 1;
        expect_none(feed, place);
        feed.bytes[i] ^= 1;
    }
    expect_text(feed, &place, SC_TEXT("half written"));
}

static void processes_that_append_at_once_lose_nothing(void **state)
{
    (void)state;
    enum {
        WRITERS = 4,
        TEXTS = 4000
    };
    sc_feed feed = new_feed();
    for (int writer = 0; writer < WRITERS; writer++) {
        if (fork() == 0) {
            for (int number = 0; number < TEXTS; number++) {
                sc_feed_append(feed, (sc_text){(const char *)(int[]){writer, number}, 2 * sizeof(int)});
            }
            _exit(0);
        }
    }
    while (wait(NULL) > 0) {
    }
    int counts[WRITERS] = {0};
    sc_buffer out = {0};
    for (uint64_t place = 0; place < *feed.end;) {
        assert_true(sc_feed_read(feed, &place, &out));
        const int *text = (const int *)out.data;
        assert_int_equal(text[1], counts[text[0]]++);
    }
    for (int writer = 0; writer < WRITERS; writer++) {
        assert_int_equal(counts[writer], TEXTS);
    }
    sc_buffer_free(&out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(texts_are_read_in_order_and_only_at_their_places),
        cmocka_unit_test(a_text_may_cross_the_turn_at_any_byte),
        cmocka_unit_test(an_overwritten_text_is_not_mistaken_for_its_successor),
        cmocka_unit_test(a_text_with_any_byte_wrong_cannot_be_read),
        cmocka_unit_test(processes_that_append_at_once_lose_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
