/* Each case is a statement and its classification as described.h writes it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/base/memory.h"
#include "tests/unit/sql/described.h"

static const sc_dialect mysql = {.version = 80402};
static const sc_dialect mariadb = {.version = 101106, .mariadb = true};

static sc_statement statement;
static sc_buffer description;

static void check_in(const sc_dialect *dialect, const char *sql, const char *expected)
{
    sc_statement_classify(&statement, dialect, sc_text_of(sql));
    assert_string_equal(describe(&statement, &description), expected);
}

/* The same on both servers, and known to be so without asking which it is. */
static void check(const char *sql, const char *expected)
{
    check_in(&mysql, sql, expected);
    check_in(&mariadb, sql, expected);
    check_in(&(sc_dialect){0}, sql, expected);
    assert_false(statement.dialect_matters);
}

static void check_each(const char *expected, const char *list)
{
    sc_text rest = sc_text_of(list);
    for (sc_text sql; sc_text_next_item(&rest, '|', &sql);) {
        char *copy = sc_text_copy(sql);
        check(copy, expected);
        free(copy);
    }
}

static void check_body(const char *body, const char *expected)
{
    sc_statement_classify_body(&statement, &mariadb, sc_text_of(body));
    assert_string_equal(describe(&statement, &description), expected);
}

static void a_body_asks_about_its_caller_only_until_it_has_run_a_statement(void **state)
{
    (void)state;
    const struct {
        const char *body;
        sc_diagnostics asked;
    } examples[] = {
        {"INSERT INTO a VALUES (ROW_COUNT())", SC_DIAGNOSTICS_OTHER},
        {"BEGIN DELETE FROM a; SELECT ROW_COUNT(); END", SC_DIAGNOSTICS_NONE},
        {"BEGIN DELETE FROM a; SELECT FOUND_ROWS(); END", SC_DIAGNOSTICS_FOUND_ROWS},
        {"BEGIN SELECT c FROM a; IF x THEN SELECT FOUND_ROWS(); END IF; END", SC_DIAGNOSTICS_NONE},
        {"BEGIN SELECT 1; SHOW WARNINGS; END", SC_DIAGNOSTICS_OTHER},
        {"BEGIN IF x THEN DELETE FROM a; END IF; SELECT ROW_COUNT(); END", SC_DIAGNOSTICS_OTHER},
        {"CASE x WHEN 1 THEN DELETE FROM a; WHEN 2 THEN SELECT ROW_COUNT(); END CASE", SC_DIAGNOSTICS_OTHER},
        {"BEGIN DECLARE EXIT HANDLER FOR 1062 DELETE FROM a; SELECT ROW_COUNT(); END", SC_DIAGNOSTICS_OTHER},
        {"BEGIN DECLARE EXIT HANDLER FOR 1062 BEGIN GET DIAGNOSTICS @a = NUMBER; END; END",
         SC_DIAGNOSTICS_NONE},
    };
    for (size_t i = 0; i < sizeof(examples) / sizeof(*examples); i++) {
        sc_statement_classify_body(&statement, &mariadb, sc_text_of(examples[i].body));
        assert_int_not_equal(statement.kind, SC_STATEMENT_UNKNOWN);
        assert_int_equal(statement.diagnostics, examples[i].asked);
    }
}

static void a_read_names_every_table_and_nothing_else(void **state)
{
    (void)state;
    check_each(
        "read a:T b:T",
        "SELECT x.c, y.* FROM a x, b AS y ORDER BY c, d | SELECT 1 FROM (a, (b)) GROUP BY c, d |"
        "SELECT STRAIGHT_JOIN c FROM a STRAIGHT_JOIN b USING (c, d) | (SELECT 1 FROM a) UNION (TABLE b) |"
        "SELECT (SELECT 1 FROM a), c FROM `b` LIMIT 0, :n | SELECT 1 FROM { OJ a LEFT JOIN b ON 1 } |"
        "SELECT 1 FROM a USE INDEX FOR ORDER BY (i) IGNORE KEY FOR JOIN (j), b | SELECT 1e0FROM a, .b |"
        "SELECT 1 FROM a PARTITION (p, q) JOIN LATERAL (SELECT 1, 2 FROM b) t (c, d) ON 1 |"
        "SELECT 1 FROM a JOIN (SELECT 1) t ON t.where = order.id AND window, \"b\" |"
        "SELECT EXTRACT(DAY FROM c), TRIM('x' FROM d), 'delete from c' FROM a, b WINDOW v AS (), w AS () |"
        "SELECT 1 FROM a, JSON_TABLE(c, '$' COLUMNS (d VARCHAR(9) PATH '$')) j, b |"
        "SELECT NTH_VALUE(c, 1) FROM FIRST OVER (), d FROM a JOIN b ON MATCH a.c, against AGAINST ('x') |"
        "SELECT SQL_BUFFER_RESULT (c), MAX(c) WITHIN GROUP (ORDER BY c) FROM a, b |"
        "SELECT MATCH (c) AGAINST ('x' WITH QUERY EXPANSION), SUM(c) OVER (), {fn abs(1)} FROM a, b");
    check("SELECT s.t.c FROM s . t, `a``b`.`select`, s.from", "read s.t:T a`b.select:T s.from:T");
    check("SELECT CAST(1 AS DECIMAL(4, 2)) FROM DUAL", "read");
}

static void a_common_table_hides_a_real_one_only_within_its_scope(void **state)
{
    (void)state;
    check("WITH a AS (SELECT 1 FROM a), b (c) AS (TABLE a) (SELECT 1 FROM b, s.b)", "read a:T s.b:T");
    check("WITH a AS (SELECT 1) SELECT 1 FROM A, (WITH b AS (TABLE a) TABLE b) c", "read A: a: b:");
    check("WITH a AS (SELECT 1) (SELECT 1) ORDER BY 1, f() FOR UPDATE", "read uncacheable locks f:F");
    check("WITH RECURSIVE a AS (SELECT 1 UNION SELECT 1 FROM a) SELECT 1 FROM a", "read");
    check("SELECT 1 FROM (WITH a AS (SELECT 1) SELECT 1 FROM a) t, a", "read a:T");
}

static void a_read_that_depends_on_more_than_its_tables_is_uncacheable(void **state)
{
    (void)state;
    check_each("read uncacheable",
               "SELECT 1 ORDER BY rand () | SELECT current_user | SELECT @a | SELECT @@time_zone |"
               "SELECT 1 INTO @a | SELECT /*!40001 SQL_NO_CACHE */ 1 | DO 1 |"
               "SELECT NEXT VALUE FOR s | SELECT /*+ SET_VAR(timestamp = 1) */ 1 | HANDLER t READ i = (1) |"
               "SET STATEMENT a = 1 FOR SELECT 1 | EXPLAIN ANALYZE SELECT 1 | ANALYZE FORMAT=JSON SELECT 1");
    check_each("read uncacheable locks",
               "SELECT 1 FOR UPDATE | SELECT 1 LOCK IN SHARE MODE | SELECT (SELECT 1 FOR SHARE)");
    check_each("read now",
               "SELECT NOW() | SELECT current_date | SELECT UNIX_TIMESTAMP(/**/) | SELECT {fn now()}");
    check("SELECT NOW(), RAND()", "read uncacheable now");
    check("SELECT 1 FROM a FOR SYSTEM_TIME FROM x TO y, b", "read uncacheable a:T b:T");
    check("SELECT UNIX_TIMESTAMP(c), now, user, t.current_date, `current_time` FROM t", "read t:T");
    const sc_dialect oracle = {.version = 101106, .mariadb = true, .oracle = true};
    check_in(&oracle, "SELECT s.nextval", "read uncacheable");
    check_in(&oracle, "SELECT SYSDATE", "read now");
    check_in(&mariadb, "SELECT s.nextval, sysdate", "read");
}

static void a_call_is_a_stored_function_unless_it_is_surely_built_in(void **state)
{
    (void)state;
    check("SELECT f(g (1)), s.abs(1), `count`(1), COUNT(*), abs (1)", "read f:F g:F s.abs:F count:F");
    check("SELECT 1 + sql_no_cache(1), against(1)", "read uncacheable sql_no_cache:F against:F");
    check_in(&mysql, "SELECT RANK () OVER (), rollup_group_item(1)", "read rollup_group_item:F");
    check_in(&mariadb, "SELECT RANK ()", "read RANK:F");
    check("SELECT LINESTRING(POINT(t.a, pow(1, 2)))", "read");
    check_in(&mariadb, "SELECT POINT(1), POLYGON()", "read POINT:F POLYGON:F");
    check_in(&mysql, "SELECT sum (1), nvl(1, 2), any_value(1)", "read sum:F nvl:F");
    check_in(&mariadb, "SELECT sum/**/(1), nvl(1, 2), any_value(1)", "read sum:F any_value:F");
    check_in(&(sc_dialect){.ignore_space = true}, "SELECT sum (1)", "read");
    assert_true(statement.dialect_matters);
    check_in(&(sc_dialect){.version = 100600, .mariadb = true}, "SELECT json_overlaps(1, 2)",
             "read json_overlaps:F");
}

static void a_write_changes_only_its_targets(void **state)
{
    (void)state;
    check("INSERT LOW_PRIORITY IGNORE a (c) SELECT c FROM b", "write a:TI b:T");
    check("INSERT INTO a VALUES (1), (?) AS n (c) ON DUPLICATE KEY UPDATE c = VALUES(c), a.d = 1",
          "write a:TIU c:L d:L");
    check("INSERT INTO a SELECT 1 FROM a ON DUPLICATE KEY UPDATE c = 1, d = 2", "write a:TIU a:T c:L d:L");
    check("REPLACE s.a SET c = (SELECT f() FROM b)", "write s.a:TID f:F b:T");
    check("UPDATE a SET c = 1 WHERE d IN (SELECT d FROM b) ORDER BY d, e", "write a:TU c:L b:T");
    check("UPDATE (a x JOIN b AS y ON 1), (SELECT 1 FROM c) z SET y.c = x.c", "write a:T b:TU c:T c:L");
    check("UPDATE a SET .a.c = 1, .a.d = 2", "write a:TU c:L d:L");
    check("UPDATE a, b SET c = 1", "write a:TU b:TU c:L");
    check("UPDATE a PARTITION (p) b, s.b SET b.c = 1", "write a:TU s.b:TU c:L");
    check("WITH c AS (SELECT 1 FROM b) UPDATE a JOIN c SET a.d = 1", "write b:T a:TU c: d:L");
    check("UPDATE s.a FOR PORTION OF p FROM 1 TO 2 SET c = 1", "write s.a:TIU c:L");
    check("DELETE FROM a FOR PORTION OF p FROM 1 TO 2", "write a:TIUD");
    check("DELETE QUICK FROM a WHERE c IN (TABLE b) RETURNING c, d", "write a:TD b:T");
    check_each("write a:TD b:T",
               "DELETE x.* FROM a x JOIN b | DELETE FROM x USING a AS x, b | DELETE s.a FROM a, b");
    check("DELETE HISTORY FROM a", "write a:TD");
    check("LOAD DATA INFILE 'f' REPLACE INTO TABLE a CHARACTER SET utf8 (c) SET d = f(c)", "write a:TID f:F");
    check_each("write a:TD", "SET STATEMENT b = 1 FOR DELETE FROM a | ANALYZE DELETE FROM a");
    check("EXPLAIN DELETE FROM a WHERE f()", "harmless a:T f:F");
    check_in(&mariadb, "INSERT a SELECT 1 FROM b RETURNING c, d", "write a:TI b:T");
    check_in(&mysql, "INSERT a SELECT 1 FROM b returning, d", "write a:TI b:T d:T");
}

static void a_name_outside_ascii_is_known_only_in_utf8(void **state)
{
    (void)state;
    check_in(&mysql, "DELETE FROM \xc3\xa9", "write \xc3\xa9:TD");
    const sc_dialect latin1 = {.charset = SC_CHARSET_OTHER};
    check_in(&latin1, "DELETE FROM `\xe9`", "write anything \xe9:TD");
    check_in(&latin1, "SELECT 1 FROM `\xe9`", "read uncacheable anything \xe9:T");
    check_in(&latin1,
             "SELECT 1\xa0"
             "FROM t",
             "unknown");
    check_in(&latin1, "USE `\xe9`", "unknown");
}

static void set_reports_the_literal_values_of_session_variables(void **state)
{
    (void)state;
    check("SET NAMES 'utf8' COLLATE x, @a = (SELECT 1 FROM t), @@SESSION.Time_Zone := \"+00:00\", b = -1",
          "set t:T names='utf8' COLLATE x time_zone=\"+00:00\" b=-1");
    check_each("set character set=utf8", "SET CHARACTER SET utf8 | SET CHARSET utf8");
    check("SET ROLE a, b", "set role=a, b");
    check_each("set computed",
               "SET a = @b | SET a = ? | SET a = 1 + 1 | SET a = CURRENT_USER | SET tx_isolation = 0");
    check("SET SESSION TRANSACTION READ ONLY, ISOLATION LEVEL READ UNCOMMITTED",
          "set transaction_read_only=READ ONLY transaction_isolation=READ UNCOMMITTED");
    check_each("next transaction_isolation=SERIALIZABLE",
               "SET TRANSACTION ISOLATION LEVEL SERIALIZABLE | SET @@tx_isolation = SERIALIZABLE");
    check_each("ddl anything",
               "SET GLOBAL a = 1, b = 2 | SET @@persist.a = 1 | SET PASSWORD = 'x' | SET DEFAULT ROLE a");
    check("SET GLOBAL a = 1, SESSION b = 2", "unknown");
}

static void ddl_names_its_tables_or_may_change_anything(void **state)
{
    (void)state;
    check("CREATE TEMPORARY TABLE IF NOT EXISTS a (c ENUM('x'), KEY k (c)) SELECT 1 FROM b",
          "ddl temporary a:+ b:T");
    check("CREATE TABLE a SELECT f()", "ddl anything a:+ f:F");
    check("DROP TEMPORARY TABLE IF EXISTS a, s.b", "ddl temporary a:- s.b:-");
    check("RENAME TABLE a TO c, b TO a, c TO b", "ddl keys a:- c:+ b:- a:+ c:- b:+");
    check("ALTER TABLE a RENAME COLUMN c TO d, RENAME TO b", "ddl keys a:~ a:- b:+");
    check("ALTER TABLE a EXCHANGE PARTITION p WITH TABLE b", "ddl a:~ b:~");
    check_each("ddl a:~", "CREATE UNIQUE INDEX i ON a (c) | DROP INDEX i ON a");
    check("CREATE TABLE s.a (c INT REFERENCES b (c), d INT REFERENCES t.b (c))",
          "ddl keys s.a:+ s.b:= t.b:=");
    check_each("ddl v:=", "CREATE ALGORITHM=MERGE DEFINER=user@h VIEW v AS SELECT 1 | DROP TRIGGER v");
    check("DROP DATABASE s", "ddl keys s.:=");
    check_each("ddl", "CREATE USER u | DROP EVENT e");
    check_each("ddl anything", "ALTER DATABASE s READ ONLY 1 | DROP USER u |"
                               "REVOKE ALL ON a FROM u | FLUSH LOGS, PRIVILEGES");
    check_each("truncate a:TC", "TRUNCATE a | TRUNCATE TABLE a | REPAIR LOCAL TABLE a QUICK");
}

static void other_statements_are_told_by_their_first_words(void **state)
{
    (void)state;
    check_each("begin", "BEGIN | begin work; | START TRANSACTION READ ONLY | XA START 'x'");
    check("START TRANSACTION READ ONLY, WITH CONSISTENT SNAPSHOT", "begin snapshot");
    check_each("end", "COMMIT AND CHAIN | ROLLBACK WORK AND CHAIN NO RELEASE");
    check_each("end", "COMMIT AND NO CHAIN | ROLLBACK WORK | XA PREPARE 'x'");
    check("XA COMMIT 'x'", "end anything");
    check_each("savepoint", "SAVEPOINT a | ROLLBACK WORK TO a | RELEASE SAVEPOINT a");
    check_each("lock", "LOCK TABLES a READ | FLUSH TABLES WITH READ LOCK | FLUSH TABLES a FOR EXPORT");
    check_each("read", "SHOW FULL COLUMNS FROM a | SHOW TABLES LIKE 'a' | DESC a | EXPLAIN s.`a`;");
    check("SHOW FIELDS FROM a WHERE f(@b)", "read uncacheable f:F");
    check("UNLOCK TABLES", "unlock");
    check("USE `a``b`", "use <a`b>");
    check("CALL s.p(f(1))", "call s.p:P f:F");
    check_each("harmless",
               "SHOW TABLE STATUS | SHOW FULL PROCESSLIST | DESC a b | ANALYZE TABLE a UPDATE HISTOGRAM ON c "
               "| /**/ | ; |"
               "PREPARE s FROM 'DELETE FROM a' | DROP PREPARE s | UNLOCK INSTANCE | OPTIMIZE TABLE a");
    check_each("unknown",
               "EXECUTE s | BEGIN NOT ATOMIC DO 1; END | IF 1 THEN DO 1; END IF | SELECT 'a | BINLOG 'x'");
}

static void questions_about_the_last_statement_are_noticed(void **state)
{
    (void)state;
    check("SELECT SQL_CALC_FOUND_ROWS c FROM a", "read counts a:T");
    check_each("read skips a:T", "TABLE a LIMIT 1, 2 | TABLE a LIMIT ?, ? | TABLE a LIMIT 1 OFFSET :n");
    check_each("read a:T", "TABLE a LIMIT 1 | TABLE a LIMIT 1 OFFSET 0 | SELECT offset, c FROM a");
    check("select Found_Rows();", "read uncacheable only_found_rows <Found_Rows()>");
    check_each("read uncacheable only_found_rows <n>",
               "SELECT FOUND_ROWS() AS `n` | SELECT FOUND_ROWS() 'n'");
    check("SELECT FOUND_ROWS() + 1", "read uncacheable found_rows");
    check_each("read uncacheable diagnostics", "SELECT ROW_COUNT() | SELECT @@warning_count");
    check_each("harmless diagnostics", "SHOW WARNINGS | GET DIAGNOSTICS @a = NUMBER");
}

static void each_server_is_read_in_its_own_dialect(void **state)
{
    (void)state;
    check_in(&mysql, "SELECT MD5(1), SHA(1), SHA1(1)", "read");
    check_in(&(sc_dialect){.version = 90600}, "SELECT MD5(1), SHA(1), SHA1(1)", "read MD5:F SHA:F SHA1:F");
    check_in(&(sc_dialect){0}, "SELECT MD5(1)", "read");
    assert_true(statement.dialect_matters);
    check("UPDATE a = b, b = a SET b.v = 1", "write a:TU b:TU v:L");
    check("DELETE b FROM a = b, b = a", "write a:TD b:TD");
    check("SELECT SQL%ROWCOUNT FROM a", "read uncacheable diagnostics a:T");
    check("SET SESSION AUTHORIZATION u@h", "unknown");
    check_in(&mariadb, "REPLACE DELAYED a VALUES (1)", "write a:TID");
    assert_true(statement.lands_later);
    check_in(&mysql, "INSERT DELAYED a VALUES (1)", "write a:TI");
    assert_false(statement.lands_later);
}

static void check_flag(const bool *flag, bool expected, const char *list)
{
    sc_text rest = sc_text_of(list);
    for (sc_text sql; sc_text_next_item(&rest, '|', &sql);) {
        sc_statement_classify(&statement, &mariadb, sql);
        if (*flag != expected) {
            fail_msg("%.*s", SC_TEXT_ARGUMENTS(sql));
        }
    }
}

static void what_ties_a_statement_to_its_connection_is_noticed(void **state)
{
    (void)state;
    check_flag(
        &statement.leaves_state, true,
        "SET a = 1 | USE s | SELECT @a := 1 | DO GET_LOCK('a', 0) | CREATE TEMPORARY TABLE a (c INT) |"
        "LOCK TABLES a READ | PREPARE s FROM 'DO 1' | HANDLER a OPEN | CALL p | XA START 'x' | EXECUTE s");
    check_flag(&statement.leaves_state, false,
               "SELECT @@version | BEGIN | COMMIT | DELETE FROM a | SHOW TABLES | DROP TABLE a | DESC a");
    check_flag(&statement.looks_back, true, "INSERT a VALUES (LAST_INSERT_ID()) | SELECT ROW_COUNT()");
    check_flag(&statement.looks_back, false, "SELECT last_insert_id FROM a");
    check_flag(&statement.inserts, true, "INSERT a VALUES (1) | REPLACE a VALUES (1)");
    check_flag(&statement.inserts, false, "UPDATE a SET c = 1 | SELECT REPLACE(a, b, c)");
}

static void the_rest_starts_after_the_whole_statement(void **state)
{
    (void)state;
    check("SELECT ';'; -- x\n ;", "read");
    check("SELECT 1;; DO 1", "read | DO 1");
    check("/*! SELECT 1; DO 1 */", "unknown");
    check_in(&mysql, "CREATE TRIGGER t AFTER DELETE ON a FOR EACH ROW DELETE FROM b; DO 1",
             "ddl t:= a:= | DO 1");
    check_in(
        &mysql,
        "CREATE FUNCTION f(a INT) RETURNS CHAR(1) CHARACTER SET utf8 l: BEGIN IF CASE WHEN a THEN 1 END THEN "
        "UPDATE t SET begin = end; END IF; REPEAT DO 1; UNTIL a END REPEAT; RETURN 1; END l; DO 1",
        "ddl f:= | DO 1");
}

static void a_body_has_the_names_of_all_its_parts_and_the_widest_reach(void **state)
{
    (void)state;
    check_body("select `s`.`a`.`c` AS `c` from (`s`.`a` join `s`.`b` on((now() > 1)))",
               "read now s.a:T s.b:T");
    check_body("SET NEW.c = (SELECT 1 FROM a)", "read a:T");
    check_body("BEGIN DECLARE v, w DECIMAL(4, 2) DEFAULT f(); DECLARE c CURSOR FOR SELECT 1 FROM a;"
               "DECLARE EXIT HANDLER FOR SQLSTATE '23000', NOT FOUND DELETE FROM b; l:WHILE g() DO SET w = 1;"
               "CASE v WHEN 1 THEN INSERT c VALUES (1); ELSE CALL p; END CASE; END WHILE l; END",
               "write f:F a:T b:TD g:F c:TI p:P");
    check_body("BEGIN BEGIN DECLARE time_zone INT; END; SET time_zone = 'UTC'; END",
               "set commits time_zone='UTC'");
    check_body("CREATE DEFINER=`u`@`%` PROCEDURE `p`(OUT n INT) COMMENT 'x' SET n = 1", "read");
    check_body("BEGIN COMMIT; END", "write commits");
    check_body("BEGIN DROP TABLE a; END", "unknown");
    check_body("BEGIN EXECUTE IMMEDIATE 'DO 1'; END", "unknown");
    check_body("BEGIN DO 1;", "unknown");
}

static uint64_t shape_of(const char *sql)
{
    sc_statement_classify(&statement, &mysql, sc_text_of(sql));
    return statement.shape;
}

static void statements_share_a_shape_if_only_their_literals_differ(void **state)
{
    (void)state;
    uint64_t shape = shape_of("SELECT c FROM a WHERE d IN (1)");
    assert_true(shape == shape_of("SELECT c FROM a /* 7 */ WHERE d IN ('x', -2, ?)"));
    assert_true(shape != shape_of("SELECT c FROM b WHERE d IN (1)"));
    assert_true(shape != shape_of("SELECT d FROM a WHERE c IN (1)"));
}

/* Anything worse than linear would not finish. */
static void check_repeated(const char *head, const char *piece, const char *expected)
{
    sc_buffer sql = {0};
    sc_buffer_append_text(&sql, sc_text_of(head));
    while (sql.length < 1000000) {
        sc_buffer_append_text(&sql, sc_text_of(piece));
    }
    sc_buffer_append_byte(&sql, '\0');
    check_in(&mysql, sql.data, expected);
    sc_buffer_free(&sql);
}

static void huge_and_deeply_nested_statements_are_classified(void **state)
{
    (void)state;
    check_repeated("INSERT a VALUES (0)", ",(f(1), 'x\\'')", "write a:TI f:F");
    check_repeated("UPDATE a SET c = 1", ", `c``` = 1", "write a:TU c:L c`:L");
    check_repeated("SELECT ", "(", "unknown");
    check_repeated("SELECT '", "\\\\\\'", "unknown");
    check_repeated("", "SET STATEMENT a = 1 FOR ", "harmless");
}

static int release(void **state)
{
    (void)state;
    sc_statement_free(&statement);
    sc_buffer_free(&description);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_asks_about_its_caller_only_until_it_has_run_a_statement),
        cmocka_unit_test(a_read_names_every_table_and_nothing_else),
        cmocka_unit_test(a_common_table_hides_a_real_one_only_within_its_scope),
        cmocka_unit_test(a_read_that_depends_on_more_than_its_tables_is_uncacheable),
        cmocka_unit_test(a_call_is_a_stored_function_unless_it_is_surely_built_in),
        cmocka_unit_test(a_write_changes_only_its_targets),
        cmocka_unit_test(a_name_outside_ascii_is_known_only_in_utf8),
        cmocka_unit_test(set_reports_the_literal_values_of_session_variables),
        cmocka_unit_test(ddl_names_its_tables_or_may_change_anything),
        cmocka_unit_test(other_statements_are_told_by_their_first_words),
        cmocka_unit_test(questions_about_the_last_statement_are_noticed),
        cmocka_unit_test(each_server_is_read_in_its_own_dialect),
        cmocka_unit_test(what_ties_a_statement_to_its_connection_is_noticed),
        cmocka_unit_test(the_rest_starts_after_the_whole_statement),
        cmocka_unit_test(a_body_has_the_names_of_all_its_parts_and_the_widest_reach),
        cmocka_unit_test(statements_share_a_shape_if_only_their_literals_differ),
        cmocka_unit_test(huge_and_deeply_nested_statements_are_classified),
    };
    return cmocka_run_group_tests(tests, NULL, release);
}
