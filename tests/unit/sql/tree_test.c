#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/base/memory.h"
#include "lib/sql/tree.h"

static void check_all(const char *const *statements, size_t count, bool expected)
{
    for (size_t i = 0; i < count; i++) {
        sc_arena arena = {0};
        sc_tree tree;
        bool parsed = sc_parse(&arena, &(sc_dialect){.version = 80402}, sc_text_of(statements[i]), &tree);
        sc_arena_free(&arena);
        if (parsed != expected) {
            fail_msg("%s: %s", parsed ? "accepted" : "refused", statements[i]);
        }
    }
    print_message("%zu statements\n", count);
}

static void the_syntax_that_applications_use_is_accepted(void **state)
{
    (void)state;
    static const char *const statements[] = {
        "SELECT SQL_CALC_FOUND_ROWS p.ID FROM p LEFT JOIN r ON (p.ID = r.id) WHERE 1=1 GROUP BY p.ID LIMIT "
        "0, 10",
        "SELECT YEAR(a) AS `year`, count(ID) as posts FROM p GROUP BY YEAR(a) ORDER BY FIELD(ID,1,2), b+0 "
        "DESC",
        "SELECT a FROM p ORDER BY b LIKE '%a%' DESC, (CASE WHEN a LIKE 'b' ESCAPE '!' THEN 1 ELSE 6 END);",
        "SELECT * FROM t WHERE CAST(m.v AS DECIMAL(10,2)) NOT BETWEEN '1' AND '2' AND v REGEXP BINARY 'a'",
        "SELECT GROUP_CONCAT(a ORDER BY b SEPARATOR ','), `key`, value, date, o.order, o.* FROM `order` o",
        "SELECT /*! STRAIGHT_JOIN */ NULL `x` FROM r FORCE INDEX (i) LEFT JOIN (u JOIN x ON a=b) ON (c & 4) "
        "!= 0",
        "SELECT a FROM t WHERE left(a,1) <=> NULL AND (a,b) IN ((1,2)) AND j->>'$.a' = ANY (SELECT 1)",
        "select exists(select * from `u` where `e` = ? and `u`.`d` is not null) as `exists`",
        "select count(*) from ((select * from a) union all (select * from b) order by 1 limit ?) as t",
        "select *, row_number() over (partition by u order by id desc) as n from p limit 15 offset 30",
        "DELETE a, b FROM o a, o b WHERE b.n = CONCAT('_', SUBSTRING(a.n, 12)) AND a.n NOT LIKE '\\_t%'",
        "DELETE FROM cart WHERE added < DATE_SUB(NOW(), INTERVAL 1 HOUR) ORDER BY id LIMIT 5",
        "UPDATE a JOIN (SELECT id FROM a LIMIT 25 FOR UPDATE SKIP LOCKED) b ON a.id = b.id SET c = DEFAULT",
        "INSERT INTO s (a, b) SELECT 1, (NOW() + INTERVAL 60 MINUTE) FROM DUAL "
        "WHERE (SELECT v FROM m LOCK IN SHARE MODE) >= 1 ON DUPLICATE KEY UPDATE b = VALUES( `b` )",
        "INSERT IGNORE INTO `o` (`a`) VALUES ('a'), (:b) /* LOCK */",
        "REPLACE INTO `s` SET `id` = 'a', `data` = _binary 'b'",
    };
    check_all(statements, SC_COUNT(statements), true);
}

static void what_would_hide_a_table_a_column_or_a_row_is_refused(void **state)
{
    (void)state;
    static const char *const statements[] = {
        "SELECT a FROM t, LATERAL (SELECT t.b) d",
        "SELECT a FROM t, JSON_TABLE(t.b, '$' COLUMNS (c INT PATH '$')) j",
        "SELECT a FROM t FOR SYSTEM_TIME ALL",
        "SELECT a FROM t GROUP BY a WITH ROLLUP",
        "SELECT a FROM t ORDER BY a OFFSET 5 ROWS",
        "SELECT a FROM t LIMIT 1 ROWS EXAMINED 5",
        "SELECT a FROM t LEFT JOIN u JOIN v ON b ON c",
        "SELECT a FROM t JOIN u RIGHT JOIN v ON b",
        "SELECT RANK() OVER w FROM t WINDOW w AS (ORDER BY a)",
        "SELECT ABS(a IN (TABLE u)) FROM t",
        "SELECT ABS(MATCH a AGAINST ('b')) FROM t",
        "SELECT a FROM t WHERE ROWNUM() < 3",
        "SELECT `É` FROM t",
        "SELECT /*+ SET_VAR(sql_mode = '') */ a FROM t",
        "SELECT a FROM t WHERE @b := 1 AND a = 1",
        "SELECT (a FROM t",
        "SELECT 'a",
        "",
        "UPDATE t FOR PORTION OF p FROM 1 TO 2 SET a = 1",
        "INSERT INTO t PARTITION (p) VALUES (1)",
    };
    check_all(statements, SC_COUNT(statements), false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_syntax_that_applications_use_is_accepted),
        cmocka_unit_test(what_would_hide_a_table_a_column_or_a_row_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
