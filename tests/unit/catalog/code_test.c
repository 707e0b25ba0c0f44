#include "tests/unit/catalog/fixture.h"

static void triggers_fire_by_event_and_may_form_a_cycle(void **state)
{
    (void)state;
    add_tables("a b c source");
    add_trigger("a", "one", "AFTER", "INSERT", "DELETE FROM b WHERE id IN (SELECT id FROM source)");
    add_trigger("b", "two", "AFTER", "DELETE", "BEGIN INSERT INTO a VALUES (1); UPDATE c SET n = 1; END");

    assert_writes("INSERT INTO a VALUES (1)", "shop.a shop.b shop.c");
    assert_writes("UPDATE a SET n = 1", "shop.a");
    assert_writes("REPLACE INTO b VALUES (1)", "shop.a shop.b shop.c");
    assert_writes("TRUNCATE b", "shop.b");
}

static void a_body_that_may_be_garbled_is_not_believed(void **state)
{
    (void)state;
    add_tables("a b c");
    add_trigger("a", "exact", "AFTER", "INSERT", "BEGIN DO 'it's'; DELETE FROM b; DO 'it's'; END");
    add(SC_RECORD_TRIGGER, "exact", SC_FACT_PROGRAM,
        "CREATE TRIGGER t AFTER INSERT ON a FOR EACH ROW BEGIN DO 'it''s'; DELETE FROM b; END||utf8mb4");
    add_trigger("c", "lost", "AFTER", "INSERT", "BEGIN DO 'it's'; DELETE FROM b; DO 'it's'; END");

    assert_writes("INSERT INTO a VALUES (1)", "shop.a shop.b");
    assert_objection("INSERT INTO c VALUES (1)", true, "cannot be read");
}

static void a_function_that_only_reads_stands_for_its_tables(void **state)
{
    (void)state;
    add_tables("item part far.stock");
    add_function("plus", "RETURN x + 1");
    add_function("far.stocked",
                 "BEGIN DECLARE n INT; DECLARE EXIT HANDLER FOR NOT FOUND RETURN 0;"
                 "SELECT 1 INTO n FROM stock; SET x = n; CALL shop.fetch_part(x); RETURN x; END");
    add_procedure("fetch_part", "SELECT id INTO x FROM part");
    add_function("scoped", "BEGIN DECLARE c CURSOR FOR WITH part AS (SELECT 1) SELECT * FROM part;"
                           "RETURN (SELECT 1 FROM part); END");
    add_function("opened", "BEGIN DECLARE c CURSOR(k INT) FOR SELECT k; OPEN c((SELECT 1 FROM part)); END");
    add_function("aged", "RETURN NOW() - x");

    assert_reads("SELECT plus(id) FROM item", "shop.item");
    assert_writes("UPDATE item SET name = plus(1)", "shop.item");
    assert_reads("SELECT far.stocked(id) FROM item", "far.stock shop.item shop.part");
    assert_string_equal(list(&resolve("SELECT far.stocked(id) FROM item")->indirect_reads),
                        "far.stock shop.part");
    assert_reads("SELECT scoped(1)", "shop.part");
    assert_reads("SELECT opened(1)", "shop.part");
    assert_true(resolve("SELECT aged(1)")->uses_present_time);
}

static void a_function_that_does_more_is_not_cached_whatever_it_declares(void **state)
{
    static const char *const bodies[] = {
        "DETERMINISTIC RETURN RAND()",
        "NO SQL RETURN @x",
        "BEGIN GET DIAGNOSTICS x = ROW_COUNT; RETURN x; END",
        "BEGIN SET @x = 1; RETURN 1; END",
        "BEGIN SELECT 1 INTO @x; RETURN 1; END",
        "BEGIN SELECT 1 INTO OUTFILE 'x'; RETURN 1; END",
        "BEGIN SET time_zone = 'UTC'; RETURN 1; END",
        "BEGIN SELECT id INTO x FROM item FOR UPDATE; RETURN x; END",
        "BEGIN DECLARE CONTINUE HANDLER FOR SQLEXCEPTION SET x = 0; RETURN x; END",
        "BEGIN DECLARE v TYPE OF item.id; RETURN v; END",
        "READS SQL DATA BEGIN DELETE FROM item; RETURN 1; END",
    };
    for (size_t i = 0; i < sizeof(bodies) / sizeof(bodies[0]); i++) {
        reset_fixture(state);
        add_tables("item");
        add_function("f", bodies[i]);
        assert_objection("SELECT f(1)", false, "shop.f");
    }
    assert_writes("SELECT f(1)", "shop.item");
}

/* `expected` is what it writes, then what else it may do. */
static void assert_call(const char *body, const char *expected)
{
    reset_fixture(NULL);
    add_tables("item part");
    add_procedure("inner_one", "INSERT INTO part VALUES (1)");
    add_procedure("p", body);
    const sc_footprint *found = resolve("CALL p(@x)");
    char text[256];
    snprintf(text, sizeof(text), "%s%s%s%s", found->writes_unknown ? "everything" : list(&found->writes),
             found->may_commit ? " commit" : "", found->changes_session ? " session" : "",
             found->changes_catalog ? " catalog" : "");
    assert_string_equal(text, expected);
    assert_true(found->uncacheable);
}

static void a_call_changes_what_its_body_does(void **state)
{
    (void)state;
    const char *anything = "everything commit session catalog";
    assert_call("SELECT * FROM item", "");
    assert_call(
        "READS SQL DATA COMMENT 'x' BEGIN SET x = 1; DELETE FROM item; CALL inner_one(x); CALL p(x); END",
        "shop.item shop.part");
    assert_call("BEGIN START TRANSACTION; DELETE FROM item; COMMIT; END", "shop.item commit");
    assert_call("TRUNCATE item", "shop.item commit");
    assert_call("SET autocommit = 1", " commit session");
    assert_call("BEGIN CREATE TEMPORARY TABLE work (n INT); INSERT INTO work SELECT 1 FROM item; END",
                " session");
    assert_call("DROP TABLE item", anything);
    assert_call("EXECUTE IMMEDIATE CONCAT('DELETE FROM ', 'item')", anything);
    assert_call("BEGIN PREPARE s FROM @sql; EXECUTE s; END", anything);
    assert_call("CALL unheard_of()", anything);
}

static void code_that_cannot_be_seen_may_change_any_table(void **state)
{
    (void)state;
    add(SC_RECORD_FUNCTION, "hidden", SC_FACT_PROGRAM, "|");
    add_function("reaching", "RETURN (SELECT 1 FROM secret)");

    assert_objection("SELECT hidden()", true, "SELECT grant on mysql.proc");
    assert_objection("SELECT reaching()", true, "shop.secret, which is missing or needs the SELECT grant");
    assert_objection("SELECT unheard_of()", true, "not a built-in");
    assert_true(resolve("SELECT hidden()")->changes_session);
    assert_false(resolve("SELECT hidden()")->changes_catalog);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(triggers_fire_by_event_and_may_form_a_cycle),
        TEST(a_body_that_may_be_garbled_is_not_believed),
        TEST(a_function_that_only_reads_stands_for_its_tables),
        TEST(a_function_that_does_more_is_not_cached_whatever_it_declares),
        TEST(a_call_changes_what_its_body_does),
        TEST(code_that_cannot_be_seen_may_change_any_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
