/* DDL outdates a statement if it touches a subject of any record that the statement consulted. */
#include "tests/unit/catalog/fixture.h"

/* `definitions` has "|" between them. */
static void check(const char *sql, bool expected, const char *definitions)
{
    sc_tables subjects = {0};
    resolve(sql);
    sc_buffer_assign(&subjects, sc_buffer_text(&consulted));
    for (sc_text rest = sc_text_of(definitions), item; sc_text_next_item(&rest, '|', &item);) {
        char ddl[256];
        snprintf(ddl, sizeof(ddl), "%.*s", SC_TEXT_ARGUMENTS(item));
        const sc_footprint *found = resolve(ddl);
        bool shares = false;
        for (sc_text touched = sc_buffer_text(&found->touched), name; sc_tables_next(&touched, &name);) {
            shares |= sc_tables_hold(sc_buffer_text(&subjects), name);
        }
        if (found->writes_unknown || shares != expected) {
            fail_msg("%s, after %s: shares is %d, the reason \"%s\"", sql, ddl, shares,
                     found->reason.message);
        }
    }
    sc_buffer_free(&subjects);
}

#define assert_outdated(sql, definitions) check(sql, true, definitions)
#define assert_spared(sql, definitions) check(sql, false, definitions)

static void a_read_depends_on_its_tables_views_and_functions(void **state)
{
    (void)state;
    add_tables("shelf part far.stock");
    add_key("part", "shelf_id", "shelf", "CASCADE|CASCADE");
    add_view("listed", "select `f`(1) from `shop`.`part`");
    add_function("f", "RETURN (SELECT 1 FROM far.stock)");

    assert_outdated(
        "SELECT * FROM listed",
        "ALTER TABLE PART ADD x INT | DROP TABLE other, shop.part | RENAME TABLE a TO b, part TO c |"
        "ALTER TABLE other RENAME TO part | CREATE INDEX i ON part (id) | DROP VIEW a, listed |"
        "CREATE OR REPLACE ALGORITHM=MERGE VIEW listed (a) AS SELECT 1 | ALTER VIEW listed AS SELECT 1 |"
        "DROP FUNCTION IF EXISTS F | ALTER FUNCTION f SQL SECURITY INVOKER | DROP DATABASE far |"
        "CREATE OR REPLACE FUNCTION f() RETURNS INT RETURN 1 | CREATE OR REPLACE SCHEMA shop |"
        "ALTER TABLE other EXCHANGE PARTITION p WITH TABLE far.stock");
    assert_spared(
        "SELECT * FROM listed",
        "CREATE TABLE IF NOT EXISTS shelf (id INT) | ALTER TABLE other ADD x INT | DROP TABLE far.part |"
        "RENAME TABLE a TO b | CREATE VIEW v AS SELECT * FROM part | DROP DATABASE tenant |"
        "CREATE DATABASE tenant | CREATE USER u | CREATE TEMPORARY TABLE part (id INT) |"
        "CREATE EVENT e ON SCHEDULE EVERY 1 DAY DO DELETE FROM part | CREATE TABLE c LIKE part |"
        "CREATE PROCEDURE p() DELETE FROM part | CREATE TABLE c SELECT * FROM part");
}

static void a_missing_name_depends_on_what_may_take_it(void **state)
{
    (void)state;
    assert_outdated("WITH c AS (SELECT 1) SELECT g() FROM C",
                    "CREATE VIEW c AS SELECT 1 | CREATE TABLE c (id INT) | RENAME TABLE a TO c |"
                    "CREATE FUNCTION g() RETURNS INT RETURN 1 | CREATE DATABASE shop");
}

static void a_write_depends_on_its_triggers(void **state)
{
    (void)state;
    add_tables("far.item far.log");
    add_trigger("far.item", "logged", "AFTER", "INSERT", "INSERT INTO log VALUES (1)");

    assert_outdated(
        "INSERT INTO far.item VALUES (1)",
        "DROP TRIGGER IF EXISTS far.logged | CREATE TRIGGER far.t AFTER INSERT ON log FOR EACH ROW DO 1 |"
        "CREATE DEFINER=a@b TRIGGER IF NOT EXISTS t BEFORE INSERT ON far.item FOR EACH ROW DO 1");
    assert_spared("INSERT INTO far.item VALUES (1)",
                  "DROP TRIGGER logged | CREATE TRIGGER t AFTER INSERT ON item FOR EACH ROW DO 1");
}

static void a_delete_depends_on_its_children(void **state)
{
    for (int can_look_up = 0; can_look_up <= 1; can_look_up++) {
        reset_fixture(state);
        account_rights &= can_look_up ? ~0u : ~(unsigned)SC_RIGHT_PROCESS;
        add_tables("far.shelf part");
        add_key("part", "shelf_id", "far.shelf", "RESTRICT|RESTRICT");
        add(SC_RECORD_ALL_KEYS, ".", SC_FACT_SCHEMA, "shop");
        add(SC_RECORD_ALL_KEYS, ".", SC_FACT_SCHEMA, "far");

        assert_outdated("DELETE FROM far.shelf",
                        "CREATE TABLE far.c (p INT REFERENCES shelf (id) ON DELETE CASCADE) |"
                        "ALTER TABLE c ADD FOREIGN KEY (p) REFERENCES far.shelf (id) ON DELETE CASCADE |"
                        "ALTER TABLE part DROP FOREIGN KEY k | ALTER TABLE part CHANGE shelf_id s INT |"
                        "RENAME TABLE part TO tenant.piece | DROP DATABASE shop");
        assert_spared("DELETE FROM far.shelf", "ALTER TABLE other ADD x INT | CREATE TABLE c (id INT) |"
                                               "CREATE TABLE tenant.c (p INT REFERENCES shelf (id))");
    }
}

static void what_cannot_be_told_touches_everything(void **state)
{
    (void)state;
    static const char *const statements[] = {
        "GRANT ALL ON *.* TO u",
        "SET GLOBAL time_zone = 'UTC'",
        "DROP USER u",
        "ALTER DATABASE CHARACTER SET latin1",
        "CREATE FUNCTION f RETURNS STRING SONAME 'f.so'",
        "ALTER TABLE Étagère ADD x INT",
        "DROP TABLE mysql.db",
        "CREATE MATERIALIZED VIEW v AS SELECT 1",
        "ALTER TABLE a RENAME far.a, ADD FOREIGN KEY (p) REFERENCES p (id)",
    };
    for (size_t i = 0; i < sizeof(statements) / sizeof(statements[0]); i++) {
        assert_objection(statements[i], true, "");
        assert_string_equal(asked.data, "");
    }
    resolver.schema = SC_TEXT("");
    assert_objection("DROP TABLE item", true, "item");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_read_depends_on_its_tables_views_and_functions),
        TEST(a_missing_name_depends_on_what_may_take_it),
        TEST(a_write_depends_on_its_triggers),
        TEST(a_delete_depends_on_its_children),
        TEST(what_cannot_be_told_touches_everything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
