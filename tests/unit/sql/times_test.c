#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/sql/times.h"

/* The table has `at` and `until`, which are TIMEs, and `made`, a DATETIME. */
static unsigned of_column(void *context, sc_text name)
{
    (void)context;
    bool is_time = sc_text_equal_folded(name, SC_TEXT("at")) || sc_text_equal_folded(name, SC_TEXT("until"));
    return (is_time || name.length == 0 ? SC_TIMES_TIME : 0) |
           (sc_text_equal_folded(name, SC_TEXT("made")) || name.length == 0 ? SC_TIMES_DATE : 0);
}

static unsigned find(sc_text sql, bool is_inner)
{
    return sc_times_find(&(sc_dialect){0}, sql, is_inner, (sc_times_columns){of_column, NULL});
}

static void check_each(bool takes_today, const char *list)
{
    sc_text rest = sc_text_of(list);
    for (sc_text sql; sc_text_next_item(&rest, '|', &sql);) {
        if (sc_times_take_today(find(sql, false)) != takes_today) {
            fail_msg("%.*s", SC_TEXT_ARGUMENTS(sql));
        }
    }
}

static void a_time_that_meets_a_date_takes_today(void **unused)
{
    (void)unused;
    check_each(
        true,
        "SELECT CAST(at AS DATETIME) FROM t | SELECT TIMESTAMP(t.`at`) FROM t | SELECT DATE(MAX(at)) |"
        "SELECT UNIX_TIMESTAMP(at) | SELECT 1 FROM t WHERE at < made | SELECT COALESCE(made, at) |"
        "SELECT 1 FROM t WHERE made BETWEEN ? AND at ORDER BY 1 | SELECT at + INTERVAL 1 DAY |"
        "SELECT DATE_FORMAT(at, '%Y') | SELECT at = DATE '2020-01-01' | SELECT at > '1' + INTERVAL 1 DAY |"
        "SELECT at x FROM t HAVING x > made | SELECT at AS `x` FROM t ORDER BY DATE(x) | SELECT f(at) |"
        "SELECT CASE WHEN 1 THEN at ELSE made END | SELECT 1 FROM t WHERE (at, 1) = (made, 1) |"
        "SELECT at FROM t UNION SELECT made FROM t | SELECT * FROM t UNION SELECT t.* FROM t |"
        "SELECT made IN (SELECT at FROM t) | SELECT DATE(x) FROM (SELECT * FROM t) d (x) |"
        "SELECT 1 FROM t NATURAL JOIN u | SELECT ADDTIME(at, '1:00') < made");
}

static void a_time_need_not_come_from_a_column(void **unused)
{
    (void)unused;
    check_each(
        true,
        "SELECT TIME(made) = made | SELECT DATE(TIME '10:00') | SELECT made < {t '10:00'} |"
        "SELECT made > CAST(s AS TIME(3)) | SELECT DATE(CONVERT(s, TIME)) | SELECT DAY(MAKETIME(1, 2, 3)) |"
        "SELECT STR_TO_DATE(s, '%H:%i') < made | SELECT STR_TO_DATE(s, ?) < made |"
        "SELECT DATE(c) FROM JSON_TABLE(j, '$' COLUMNS (c TIME PATH '$')) j");
}

static void ordinary_reads_do_not(void **unused)
{
    (void)unused;
    check_each(
        false,
        "SELECT CAST(made AS DATE), TIMESTAMP(made), UNIX_TIMESTAMP(made) FROM t |"
        "SELECT *, t.at, at AS x FROM t WHERE DATE(made) = ? ORDER BY made, at DESC, x LIMIT 1 |"
        "SELECT made FROM t WHERE at >= '10:00' AND until BETWEEN ? AND ? AND (at IS NULL OR at <> ?) |"
        "SELECT TIMESTAMP(made, at), CONCAT(made, ' ', at), TIME_FORMAT(at, '%H'), MIN(at) first FROM t |"
        "SELECT DATE_FORMAT(at, '%H:%i'), TIME_TO_SEC(TIMEDIFF(until, at)), TIME(made), COUNT(*) FROM t |"
        "SELECT made FROM t WHERE TIME(made) > '10:00' AND EXISTS (SELECT * FROM t) |"
        "SELECT 1 FROM t WHERE ? BETWEEN at AND until | SELECT time, made FROM t WHERE time > made |"
        "SELECT 1 FROM t WHERE STR_TO_DATE(s, '%d.%m.%Y') < made");
}

static void what_a_view_shows_may_meet_a_date_outside_it(void **unused)
{
    (void)unused;
    unsigned view = find(SC_TEXT("select `s`.`t`.`at` AS `opens` from `s`.`t`"), true);
    assert_true(sc_times_take_today(view | find(SC_TEXT("SELECT DATE(opens) FROM v"), false)));
    assert_false(sc_times_take_today(view | find(SC_TEXT("SELECT opens FROM v"), false)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_time_that_meets_a_date_takes_today),
        cmocka_unit_test(a_time_need_not_come_from_a_column),
        cmocka_unit_test(ordinary_reads_do_not),
        cmocka_unit_test(what_a_view_shows_may_meet_a_date_outside_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
