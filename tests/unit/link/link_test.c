#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/link/settings.h"
#include "lib/link/transaction.h"

static const sc_origin ORIGIN = {
    .address = {"db", 2}, .user = {"app", 3}, .password = {"pw", 2}, .schema = {"shop", 4}};

static void start(sc_link *link, const sc_origin *origin, const sc_digest *secret)
{
    sc_link_start(link, origin, secret, (sc_database){0}, (sc_link_listener){0});
}

static void follow_one(sc_link *link, sc_text sql, sc_ending_kind kind)
{
    sc_plan plan = {0};
    sc_plan_make(&plan, &(sc_plan_input){.sql = sql,
                                         .schema = sc_link_schema(link, NULL),
                                         .dialect = &link->profile.dialect,
                                         .temporaries = &link->temporaries,
                                         .texts = SC_TEXT(""),
                                         .postponed = SC_TEXT("")});
    bool is_open = plan.statement.kind == SC_STATEMENT_END
                       ? sc_text_contains_folded(sql, "and chain")
                       : plan.statement.kind == SC_STATEMENT_BEGIN || sc_link_in_transaction(link);
    uint16_t status = SC_STATUS_AUTOCOMMIT | (is_open ? SC_STATUS_IN_TRANSACTION : 0);
    sc_link_expect(link, &plan, sql);
    sc_link_follow(link, &plan, false, &(sc_ending){.kind = kind, .status = status, .is_ok_packet = true});
    sc_plan_free(&plan);
}

/* Follows statements that are separated by semicolons. */
static void follow(sc_link *link, const char *sql)
{
    for (sc_text rest = sc_text_of(sql), one; sc_text_next_item(&rest, ';', &one);) {
        follow_one(link, one, SC_ENDING_DONE);
    }
}

static sc_digest context_after(const sc_origin *origin, const sc_digest *secret, const char *sql)
{
    sc_link link;
    start(&link, origin, secret);
    follow(&link, sql);
    sc_digest context = link.context;
    sc_link_free(&link);
    return context;
}

static bool share_entries(const char *one, const char *other)
{
    sc_digest left = context_after(&ORIGIN, NULL, one);
    sc_digest right = context_after(&ORIGIN, NULL, other);
    return memcmp(&left, &right, sizeof(left)) == 0;
}

static void the_order_and_spelling_of_sets_do_not_matter(void **unused)
{
    (void)unused;
    assert_true(
        share_entries("SET time_zone = '+01:00'; SET sql_mode = ''",
                      "set @@session.SQL_MODE = '', time_zone = '+02:00'; SET SESSION time_zone = '+01:00'"));
    assert_true(
        share_entries("", "SET @mine = 1; SET autocommit = 0; SET autocommit = 1; USE other; USE shop"));
    assert_false(share_entries("SET time_zone = '+01:00'", "SET time_zone = '+02:00'"));
    assert_false(share_entries("", "USE other"));
}

static void sets_that_overwrite_each_other_keep_their_order(void **unused)
{
    (void)unused;
    assert_false(share_entries("SET NAMES latin1; SET character_set_results = utf8mb4",
                               "SET character_set_results = utf8mb4; SET NAMES latin1"));
}

static void the_password_and_the_secret_count(void **unused)
{
    (void)unused;
    sc_origin other = ORIGIN;
    other.password = SC_TEXT("pW");
    sc_digest contexts[] = {context_after(&ORIGIN, NULL, ""), context_after(&other, NULL, ""),
                            context_after(&ORIGIN, &(sc_digest){"secret"}, "")};
    assert_memory_not_equal(&contexts[0], &contexts[1], sizeof(sc_digest));
    assert_memory_not_equal(&contexts[0], &contexts[2], sizeof(sc_digest));
}

static void temporary_tables_are_followed_in_either_letter_case(void **unused)
{
    (void)unused;
    sc_link link;
    start(&link, &ORIGIN, NULL);
    follow(&link, "CREATE TEMPORARY TABLE t (a INT); CREATE TEMPORARY TABLE T (a INT); DROP TABLE T");
    assert_true(sc_temporaries_may_hold(&link.temporaries, SC_TEXT("shop"), SC_TEXT("t")));
    assert_false(sc_temporaries_may_hold(&link.temporaries, SC_TEXT("other"), SC_TEXT("t")));
    follow(&link, "DROP TEMPORARY TABLE shop.t");
    assert_false(sc_temporaries_may_hold(&link.temporaries, SC_TEXT("shop"), SC_TEXT("t")));
    assert_int_equal(link.unseen, SC_UNSEEN_NOTHING);

    follow(&link, "CREATE TEMPORARY TABLE t (a INT); ALTER TABLE t RENAME TO products");
    assert_int_equal(link.unseen, SC_UNSEEN_TEMPORARIES);
    sc_link_free(&link);
}

static sc_isolation level_after(const char *sql)
{
    sc_link link;
    start(&link, &ORIGIN, NULL);
    follow(&link, "SET SESSION tx_isolation = 'REPEATABLE-READ'");
    follow(&link, sql);
    sc_isolation level = sc_levels_present(&link.levels);
    sc_link_free(&link);
    return level;
}

#define NEXT "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"
#define SESSION "SET SESSION TRANSACTION ISOLATION LEVEL SERIALIZABLE;"

static void set_transaction_lasts_for_one_transaction_and_its_chain(void **unused)
{
    (void)unused;
    assert_int_equal(level_after(NEXT "BEGIN; SELECT 1; COMMIT AND CHAIN"), SC_ISOLATION_READ_COMMITTED);
    assert_int_equal(level_after(NEXT "BEGIN; COMMIT"), SC_ISOLATION_REPEATABLE_READ);
    assert_int_equal(level_after(NEXT SESSION "BEGIN"), SC_ISOLATION_SERIALIZABLE);
    assert_int_equal(level_after("SET @@tx_isolation = 'read-uncommitted'"), SC_ISOLATION_READ_UNCOMMITTED);
    assert_int_equal(level_after(NEXT "SELECT 1 FROM t; BEGIN"), SC_ISOLATION_UNKNOWN);
    assert_int_equal(level_after(NEXT "BEGIN; BEGIN"), SC_ISOLATION_UNKNOWN);
}

static void a_change_of_level_leaves_the_open_transaction_alone(void **unused)
{
    (void)unused;
    assert_int_equal(level_after("BEGIN;" SESSION), SC_ISOLATION_REPEATABLE_READ);
    assert_int_equal(level_after("BEGIN;" SESSION "ROLLBACK"), SC_ISOLATION_SERIALIZABLE);
}

static void a_lost_reply_leaves_the_transaction_unsure_until_the_next_one(void **unused)
{
    (void)unused;
    sc_link link;
    start(&link, &ORIGIN, NULL);
    follow(&link, "BEGIN");
    follow_one(&link, SC_TEXT("COMMIT"), SC_ENDING_UNKNOWN);
    assert_int_equal(link.transaction, SC_TRANSACTION_MAY_HAVE_ENDED);
    follow(&link, "ROLLBACK");
    assert_true(sc_link_is_idle(&link));
    follow_one(&link, SC_TEXT("CALL anything()"), SC_ENDING_ERROR);
    assert_int_equal(link.transaction, SC_TRANSACTION_MAY_HAVE_BEGUN);
    assert_int_equal(sc_link_occasion(&link), SC_LOAD_IN_TRANSACTION);
    sc_link_free(&link);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_order_and_spelling_of_sets_do_not_matter),
        cmocka_unit_test(sets_that_overwrite_each_other_keep_their_order),
        cmocka_unit_test(the_password_and_the_secret_count),
        cmocka_unit_test(temporary_tables_are_followed_in_either_letter_case),
        cmocka_unit_test(set_transaction_lasts_for_one_transaction_and_its_chain),
        cmocka_unit_test(a_change_of_level_leaves_the_open_transaction_alone),
        cmocka_unit_test(a_lost_reply_leaves_the_transaction_unsure_until_the_next_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
