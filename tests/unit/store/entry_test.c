#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/memcached/keys.h"
#include "lib/store/entry.h"
#include "lib/store/packing.h"

#define NOW (1000 * SC_SECOND)

static sc_buffer encoded(sc_text result)
{
    sc_buffer bytes = {0};
    sc_entry entry = {.identity = SC_TEXT("who"),
                      .basis = {SC_TEXT("shop.item\0"), SC_TEXT("uses"), SC_TEXT("tokens")},
                      .result = result,
                      .found_rows = 77,
                      .ttl = 60,
                      .query_time = 2 * SC_SECOND};
    sc_entry_encode(&entry, &bytes);
    return bytes;
}

static void an_entry_reads_back_and_shrinks_where_it_can(void **state)
{
    (void)state;
    static const char rows[100000] = "rows";
    sc_buffer bytes = encoded((sc_text){rows, sizeof(rows)});
    sc_buffer scratch = {0};
    sc_entry entry;
    assert_true(bytes.length < 1000);
    assert_true(sc_entry_decode(sc_buffer_text(&bytes), 60, NOW, &entry));
    assert_true(sc_text_equal(entry.identity, SC_TEXT("who")) &&
                sc_text_equal(entry.basis.stamps, SC_TEXT("tokens")));
    assert_int_equal(entry.found_rows, 77);
    assert_false(sc_unpack(entry.result, sizeof(rows) - 1, &scratch, &entry.result));
    assert_true(sc_unpack(entry.result, sizeof(rows), &scratch, &entry.result));
    assert_true(sc_text_equal(entry.result, (sc_text){rows, sizeof(rows)}));
    sc_buffer_free(&bytes);
    sc_buffer_free(&scratch);
}

static void any_changed_or_missing_byte_is_noticed(void **state)
{
    (void)state;
    sc_buffer bytes = encoded(SC_TEXT("rows"));
    sc_entry entry;
    for (size_t i = 0; i < bytes.length; i++) {
        assert_false(sc_entry_decode((sc_text){bytes.data, i}, 60, NOW, &entry));
        bytes.data[i] ^= 1;
        assert_false(sc_entry_decode(sc_buffer_text(&bytes), 60, NOW, &entry));
        bytes.data[i] ^= 1;
    }
    sc_buffer_free(&bytes);
}

static void age_counts_the_query_and_errs_on_the_old_side(void **state)
{
    (void)state;
    sc_buffer bytes = encoded(SC_TEXT("rows"));
    sc_entry entry;
    assert_true(sc_entry_decode(sc_buffer_text(&bytes), 50, NOW, &entry));
    assert_int_equal(entry.born, NOW - 13 * SC_SECOND);
    assert_int_equal(entry.expires, NOW + 49 * SC_SECOND);
    assert_true(sc_entry_may_be_stale(&entry, 14, NOW));
    assert_false(sc_entry_may_be_stale(&entry, 13, NOW));
    assert_false(sc_entry_may_be_stale(&entry, 0, NOW));
    assert_true(sc_entry_is_within(&entry, 60, NOW));
    assert_false(sc_entry_is_within(&entry, 10, NOW));
    sc_buffer_free(&bytes);
}

static void clock_keys_never_change(void **state)
{
    (void)state;
    sc_key key;
    sc_key_from_name(&key, "sc", SC_KEY_CLOCK, SC_TEXT("shop.products"));
    assert_string_equal(key.data, "sc:clock:shop.products");
    sc_key_from_name(&key, "sc", SC_KEY_CLOCK, SC_TEXT("shop.order lines"));
    assert_string_equal(key.data, "sc:clock#6c5d0f55a513d19b70f90196d347c5b9423bf933");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_entry_reads_back_and_shrinks_where_it_can),
        cmocka_unit_test(any_changed_or_missing_byte_is_noticed),
        cmocka_unit_test(age_counts_the_query_and_errs_on_the_old_side),
        cmocka_unit_test(clock_keys_never_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
