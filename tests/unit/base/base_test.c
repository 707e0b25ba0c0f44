#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/base/buffer.h"
#include "lib/base/map.h"
#include "lib/base/reader.h"

static void numbers_and_fields_read_back(void **state)
{
    (void)state;
    const uint64_t numbers[] = {0, 127, 128, 1ULL << 35, UINT64_MAX};
    sc_buffer buffer = {0};
    for (size_t i = 0; i < 5; i++) {
        sc_buffer_put_number(&buffer, numbers[i]);
    }
    sc_buffer_put_field(&buffer, SC_TEXT("a\0b"));

    sc_reader reader = {.rest = sc_buffer_text(&buffer)};
    for (size_t i = 0; i < 5; i++) {
        assert_int_equal(sc_reader_number(&reader), numbers[i]);
    }
    assert_true(sc_text_equal(sc_reader_field(&reader), SC_TEXT("a\0b")));
    assert_false(reader.failed);
    sc_reader_number(&reader);
    assert_true(reader.failed);
    sc_buffer_free(&buffer);
}

static void a_field_longer_than_its_input_fails(void **state)
{
    (void)state;
    sc_reader reader = {.rest = SC_TEXT("\x05zz")};
    assert_int_equal(sc_reader_field(&reader).length, 0);
    assert_true(reader.failed);
}

static void printf_grows_the_buffer(void **state)
{
    (void)state;
    sc_buffer buffer = {0};
    sc_buffer_printf(&buffer, "a%500d", 7);
    assert_int_equal(buffer.length, 501);
    assert_int_equal(buffer.data[500], '7');
    sc_buffer_free(&buffer);
}

static void lists_are_read_as_people_type_them(void **state)
{
    (void)state;
    sc_text rest = SC_TEXT(" a ,, b c,");
    sc_text item;
    assert_true(sc_text_next_item(&rest, ',', &item) && sc_text_equal(item, SC_TEXT("a")));
    assert_true(sc_text_next_item(&rest, ',', &item) && sc_text_equal(item, SC_TEXT("b c")));
    assert_false(sc_text_next_item(&rest, ',', &item));
}

static void a_start_is_found_only_within_the_text(void **state)
{
    (void)state;
    sc_text text = {"unix:///run", strlen("unix:/")};
    assert_false(sc_text_take_start(&text, SC_TEXT("unix://")));
    assert_false(sc_text_starts_with_folded(text, "unix://"));
    assert_false(sc_text_starts_with(text, SC_TEXT("UNIX")));
    assert_true(sc_text_starts_with_folded(text, "UNIX"));
    assert_true(sc_text_take_start(&text, SC_TEXT("unix:")) && sc_text_equal(text, SC_TEXT("/")));
}

static void numbers_that_overflow_are_refused(void **state)
{
    (void)state;
    uint64_t number = 0;
    assert_true(sc_text_to_number(SC_TEXT("18446744073709551615"), &number));
    assert_int_equal(number, UINT64_MAX);
    assert_false(sc_text_to_number(SC_TEXT("18446744073709551616"), &number));
    assert_false(sc_text_to_number(SC_TEXT(""), &number));
    assert_false(sc_text_to_number(SC_TEXT("-1"), &number));
}

static void a_map_keeps_its_pairs_as_it_grows(void **state)
{
    (void)state;
    static int keys[1000];
    sc_map map = {0};
    for (int i = 0; i < 1000; i++) {
        keys[i] = i;
        sc_map_put(&map, (sc_text){(char *)&i, sizeof(i)}, &keys[i]);
    }
    for (int i = 0; i < 1000; i += 2) {
        assert_ptr_equal(sc_map_remove(&map, (sc_text){(char *)&i, sizeof(i)}), &keys[i]);
    }
    for (int i = 0; i < 1000; i++) {
        assert_ptr_equal(sc_map_get(&map, (sc_text){(char *)&i, sizeof(i)}), i % 2 == 1 ? &keys[i] : NULL);
    }
    assert_int_equal(map.count, 500);
    sc_map_free(&map, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_start_is_found_only_within_the_text),
        cmocka_unit_test(numbers_and_fields_read_back),
        cmocka_unit_test(a_field_longer_than_its_input_fails),
        cmocka_unit_test(printf_grows_the_buffer),
        cmocka_unit_test(lists_are_read_as_people_type_them),
        cmocka_unit_test(numbers_that_overflow_are_refused),
        cmocka_unit_test(a_map_keeps_its_pairs_as_it_grows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
