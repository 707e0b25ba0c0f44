#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/cache/entry.h"
#include "lib/cache/packing.h"
#include "lib/cache/seal.h"
#include "lib/memcached/keys.h"

#define NOW (1000 * SC_SECOND)

static sc_buffer encoded(sc_text result)
{
    sc_buffer bytes = {0};
    sc_entry entry = {
        .basis = {SC_TEXT("shop.item\0"), SC_TEXT("uses"), {{{1, 2}, {3, 4}}}, SC_TEXT("tokens")},
        .result = result,
        .found_rows = 77,
        .traits = SC_ENTRY_PROVES_READING,
        .ttl = 60,
        .saving = {3 * SC_SECOND, SC_SECOND},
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
    assert_true(sc_text_equal(entry.basis.tokens, SC_TEXT("tokens")));
    assert_int_equal(entry.basis.stamp.on[1].sequence, 4);
    assert_int_equal(entry.found_rows, 77);
    assert_true(entry.saving.time == 3 * SC_SECOND && entry.saving.unsure == SC_SECOND);
    assert_int_equal(entry.traits, SC_ENTRY_PROVES_READING);
    assert_false(sc_unpack(entry.result, sizeof(rows) - 1, &scratch, &entry.result));
    assert_true(sc_unpack(entry.result, sizeof(rows), &scratch, &entry.result));
    assert_true(sc_text_equal(entry.result, (sc_text){rows, sizeof(rows)}));
    sc_buffer_free(&bytes);
    sc_buffer_free(&scratch);
}

static void a_seal_notices_any_changed_or_missing_byte(void **state)
{
    (void)state;
    sc_seal seal = sc_seal_of(SC_TEXT("who"));
    sc_buffer bytes = {0};
    sc_buffer plain = {0};
    sc_buffer_assign(&bytes, SC_TEXT("rows"));
    sc_seal_close(&seal, &bytes);
    for (size_t i = 0; i < bytes.length; i++) {
        assert_false(sc_seal_open(&seal, (sc_text){bytes.data, i}, &plain));
        bytes.data[i] ^= 1;
        assert_false(sc_seal_open(&seal, sc_buffer_text(&bytes), &plain));
        bytes.data[i] ^= 1;
    }
    assert_true(sc_seal_open(&seal, sc_buffer_text(&bytes), &plain));
    assert_true(sc_text_equal(sc_buffer_text(&plain), SC_TEXT("rows")));
    sc_buffer_free(&bytes);
    sc_buffer_free(&plain);
}

static void a_seal_is_for_one_identity_and_never_repeats(void **state)
{
    (void)state;
    sc_seal seal = sc_seal_of(SC_TEXT("who"));
    sc_seal other = sc_seal_of(SC_TEXT("who else"));
    sc_buffer twins[2] = {{0}};
    for (size_t i = 0; i < 2; i++) {
        sc_buffer_assign(&twins[i], SC_TEXT("the same rows"));
        sc_seal_close(&seal, &twins[i]);
    }
    assert_memory_not_equal(twins[0].data, twins[1].data, strlen("the same rows"));
    assert_false(sc_seal_open(&other, sc_buffer_text(&twins[0]), &twins[1]));
    sc_buffer_free(&twins[0]);
    sc_buffer_free(&twins[1]);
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
        cmocka_unit_test(a_seal_notices_any_changed_or_missing_byte),
        cmocka_unit_test(a_seal_is_for_one_identity_and_never_repeats),
        cmocka_unit_test(age_counts_the_query_and_errs_on_the_old_side),
        cmocka_unit_test(clock_keys_never_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
