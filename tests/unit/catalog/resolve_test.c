#include "tests/unit/catalog/fixture.h"

#define SHOP "shop|10.11.6-MariaDB|0"
#define PLAIN "||utf8mb4|" /* between a body and the fields after its sql_mode and character set */

#define assert_reads(sql, tables)                                                                            \
    do {                                                                                                     \
        const sc_footprint *found = resolve(sql);                                                            \
        assert_string_equal(found->reason.message, "");                                                      \
        assert_string_equal(list(&found->reads), tables);                                                    \
    } while (0)

#define assert_writes(sql, tables)                                                                           \
    do {                                                                                                     \
        const sc_footprint *found = resolve(sql);                                                            \
        assert_string_equal(found->writes_unknown ? found->reason.message : list(&found->writes), tables);   \
    } while (0)

static void assert_doubt(const char *sql, bool writes_unknown, const char *reason)
{
    const sc_footprint *found = resolve(sql);
    if (!found->uncacheable || found->writes_unknown != writes_unknown ||
        !strstr(found->reason.message, reason)) {
        fail_msg("%s: writes_unknown is %d, the reason \"%s\"", sql, found->writes_unknown,
                 found->reason.message);
    }
}

static void add_view(const char *name, const char *text)
{
    char fields[256];
    snprintf(fields, sizeof(fields), "%s|VIEW", name);
    add(SC_RECORD_TABLE, fields);
    snprintf(fields, sizeof(fields), "%s|%s", name, text);
    add(SC_RECORD_VIEW, fields);
}

static void views_stand_for_their_tables_across_schemas(void **state)
{
    (void)state;
    begin_schema(SHOP, false);
    add_tables("item unrelated");
    add_view("outer_view", "select 1 from `shop`.`item` join `other`.`inner_view`");
    add_view("lucky", "select rand() from `shop`.`item`");
    add_view("calling", "select `f`() from `shop`.`item`");
    begin_schema("other|10.11.6-MariaDB|0", false);
    add_tables("far");
    add_view("inner_view", "select 1 from `other`.`far`");

    assert_reads("SELECT * FROM outer_view", "other.far shop.item");
    assert_true(resolve("SELECT * FROM outer_view")->through_view);
    assert_writes("UPDATE outer_view SET a = 1", "other.far shop.item");
    assert_writes("INSERT INTO unrelated SELECT * FROM outer_view", "shop.unrelated");
    assert_doubt("SELECT * FROM lucky", false, "shop.lucky");
    assert_doubt("SELECT * FROM calling", true, "f()");
}

static void triggers_fire_by_event_and_may_form_a_cycle(void **state)
{
    (void)state;
    begin_schema(SHOP, false);
    add_tables("a b c source");
    add(SC_RECORD_TRIGGER, "DELETE FROM b WHERE id IN (SELECT id FROM source)" PLAIN "a|INSERT|AFTER");
    add(SC_RECORD_TRIGGER, "BEGIN INSERT INTO a VALUES (1); UPDATE c SET n = 1; END" PLAIN "b|DELETE|AFTER");

    assert_writes("INSERT INTO a VALUES (1)", "shop.a shop.b shop.c");
    assert_writes("UPDATE a SET n = 1", "shop.a");
    assert_writes("REPLACE INTO b VALUES (1)", "shop.a shop.b shop.c");
    assert_writes("TRUNCATE b", "shop.b");
}

static void add_family(void)
{
    add_tables("parent child grandchild orphan audit");
    add(SC_RECORD_KEY, "shop|child|k1|parent_id|parent|id");
    add(SC_RECORD_RULES, "shop|child|k1|CASCADE|CASCADE");
    add(SC_RECORD_KEY, "shop|grandchild|k2|child_id|child|id");
    add(SC_RECORD_RULES, "shop|grandchild|k2|CASCADE|SET NULL");
    add(SC_RECORD_KEY, "shop|orphan|k3|parent_id|parent|id");
    add(SC_RECORD_RULES, "shop|orphan|k3|NO ACTION|RESTRICT");
    add(SC_RECORD_TRIGGER, "INSERT INTO audit VALUES (1)" PLAIN "child|DELETE|AFTER");
}

static void keys_cascade_by_event_and_column(void **state)
{
    (void)state;
    begin_schema(SHOP, false);
    add_family();

    assert_writes("INSERT INTO parent VALUES (1)", "shop.parent");
    assert_writes("UPDATE parent SET name = 'x' WHERE id = 1", "shop.parent");
    assert_writes("UPDATE parent SET ID = 2", "shop.child shop.parent");
    assert_writes("UPDATE parent SET _rowid = 2", "shop.child shop.parent");
    assert_writes("DELETE FROM parent", "shop.child shop.grandchild shop.parent");
}

static void cascades_fire_triggers_on_newer_mysql(void **state)
{
    (void)state;
    begin_schema("shop|9.6.0|0", false);
    add_family();

    assert_writes("DELETE FROM parent", "shop.audit shop.child shop.grandchild shop.parent");
}

static void a_key_may_change_without_being_assigned(void **state)
{
    (void)state;
    begin_schema(SHOP, false);
    add_family();
    add(SC_RECORD_TRIGGER, "SET NEW.id = NEW.id + 1" PLAIN "parent|UPDATE|BEFORE");
    add(SC_RECORD_DERIVED, "child|id");

    assert_writes("UPDATE child SET name = 'x'", "shop.child shop.grandchild");
    assert_writes("UPDATE parent SET name = 'x'", "shop.child shop.grandchild shop.parent");
}

static void engines_decide_what_is_cached_and_when_it_ticks(void **state)
{
    (void)state;
    begin_schema(SHOP, false);
    add_tables("item stamped");
    add(SC_RECORD_TABLE, "log|BASE TABLE|MyISAM");
    add(SC_RECORD_TABLE, "merged|BASE TABLE|MRG_MyISAM");
    add(SC_RECORD_TABLE, "numbers|SEQUENCE|InnoDB");
    add(SC_RECORD_DERIVED, "stamped|age|SELECT current_timestamp() - rand()");
    add(SC_RECORD_TRIGGER, "INSERT INTO log VALUES (1)" PLAIN "item|INSERT|AFTER");

    assert_string_equal(list(&resolve("INSERT INTO item VALUES (1)")->instant_writes), "shop.log");
    assert_reads("SELECT * FROM log", "shop.log");
    assert_doubt("SELECT * FROM merged", false, "MRG_MyISAM");
    assert_doubt("DELETE FROM merged", true, "MRG_MyISAM");
    assert_doubt("SELECT * FROM numbers", false, "sequence");
    assert_doubt("SELECT * FROM stamped", false, "virtual column");
    assert_true(resolve("SELECT * FROM stamped")->uses_present_time);
}

static void assert_call(const char *sql, bool changes_catalog, bool changes_session)
{
    const sc_footprint *found = resolve(sql);
    if (!found->writes_unknown || found->changes_catalog != changes_catalog ||
        found->changes_session != changes_session) {
        fail_msg("%s: catalog %d, session %d", sql, found->changes_catalog, found->changes_session);
    }
}

static void a_routine_spares_catalog_and_session_only_if_its_body_shows_it(void **state)
{
    (void)state;
    begin_schema(SHOP, false);
    add_tables("item");
    add(SC_RECORD_ROUTINE, "BEGIN DELETE FROM item; CALL tame(); END" PLAIN "tame|PROCEDURE");
    add(SC_RECORD_ROUTINE, "SET time_zone = '+01:00'" PLAIN "travel|PROCEDURE");
    add(SC_RECORD_ROUTINE, "DROP TABLE item" PLAIN "wild|PROCEDURE");
    add(SC_RECORD_ROUTINE, "CALL wild()" PLAIN "indirect|PROCEDURE");
    add(SC_RECORD_ROUTINE, "" PLAIN "hidden|PROCEDURE");
    add(SC_RECORD_ROUTINE, "RETURN 1" PLAIN "wild|FUNCTION");

    assert_call("CALL TAME()", false, false);
    assert_call("CALL travel", false, true);
    assert_call("CALL indirect()", true, true);
    assert_call("CALL hidden()", true, true);
    assert_call("SELECT wild()", false, false);
    assert_call("SELECT unheard_of()", false, true);
}

static void missing_grants_are_named_and_can_be_vouched_for(void **state)
{
    (void)state;
    begin_schema(SHOP, true);
    add_tables("item granted");
    add_view("veiled", "");
    add(SC_RECORD_GRANT, "TRIGGER|granted");

    assert_reads("SELECT * FROM item", "shop.item");
    assert_doubt("INSERT INTO item VALUES (1)", true, "TRIGGER grant");
    assert_writes("INSERT INTO granted VALUES (1)", "shop.granted");
    assert_doubt("DELETE FROM granted", true, "SELECT grant");
    assert_doubt("SELECT * FROM veiled", true, "SHOW VIEW");

    resolver.assume_no_hidden_effects = true;
    assert_writes("DELETE FROM item", "shop.item");
    assert_doubt("SELECT * FROM veiled", false, "SHOW VIEW");
    assert_doubt("DELETE FROM veiled", true, "SHOW VIEW");
}

static void system_schemas_and_literals_need_no_catalog(void **state)
{
    (void)state;
    assert_doubt("SELECT * FROM INFORMATION_SCHEMA.TABLES", false, "system schema");
    assert_doubt("UPDATE performance_schema.threads SET history = 'NO'", false, "system schema");
    assert_true(resolve("DELETE FROM mysql.db")->changes_catalog);
    assert_reads("SET time_zone = '+00:00'", "");
    assert_int_equal(catalog_requests, 0);
}

static void an_unknown_table_is_reported_for_a_reload(void **state)
{
    (void)state;
    begin_schema(SHOP, false);

    assert_doubt("SELECT * FROM Fresh", false, "shop.Fresh");
    assert_memory_equal(resolve("SELECT * FROM Fresh")->missing_table.data, "Fresh", 5);
    assert_doubt("DELETE FROM fresh", true, "shop.fresh");
    assert_doubt("SELECT * FROM unloaded.t", true, "catalog of unloaded");
    assert_reads("WITH fresh AS (SELECT 1) SELECT * FROM fresh", "");
}

static bool all_are_temporary(void *context, sc_text schema, sc_text table)
{
    (void)context, (void)schema, (void)table;
    return true;
}

static void a_temporary_table_is_not_cached_even_where_it_shadows_one(void **state)
{
    (void)state;
    begin_schema(SHOP, false);
    add_tables("item");
    resolver.is_temporary = all_are_temporary;

    assert_doubt("SELECT * FROM item", false, "temporary");
    assert_writes("DELETE FROM scratch", "");
    assert_int_equal(resolve("SELECT * FROM scratch")->missing_table.length, 0);
}

static void names_that_differ_in_case_share_the_worst_of_both(void **state)
{
    (void)state;
    begin_schema("shop|8.4.2|1", false);
    add_tables("item twin étagère");
    add_view("TWIN", "select 1 from `shop`.`item`");

    assert_reads("SELECT * FROM ITEM", "shop.item");
    assert_reads("SELECT * FROM twin", "shop.item shop.twin");
    assert_reads("SELECT * FROM étagère", "shop.étagère");
    assert_doubt("DELETE FROM Étagère", true, "not ASCII");
}

static void an_endless_chain_of_views_is_given_up(void **state)
{
    (void)state;
    begin_schema(SHOP, false);
    for (int i = 0; i < 5000; i++) {
        char name[16], text[64];
        snprintf(name, sizeof(name), "v%d", i);
        snprintf(text, sizeof(text), "select 1 from v%d join v%d", i + 1, i + 2);
        add_view(name, text);
    }
    assert_doubt("SELECT * FROM v0", true, "too many");
    assert_in_range(catalog_requests, 1, 5000);
}

static void a_catalog_that_is_cut_short_is_refused(void **state)
{
    (void)state;
    sc_buffer bytes = {0};
    put_record(&bytes, SC_RECORD_SCHEMA, SHOP);
    put_record(&bytes, SC_RECORD_TABLE, "item|BASE TABLE|InnoDB");
    put_record(&bytes, SC_RECORD_TRIGGER, "DELETE FROM b" PLAIN "item|INSERT|AFTER");
    sc_catalog_put(&bytes, SC_RECORD_END, NULL, 0);
    for (size_t length = 0; length <= bytes.length; length++) {
        sc_record *catalog = sc_record_decode((sc_text){bytes.data, length});
        assert_int_equal(catalog != NULL, length == bytes.length);
        sc_record_destroy(catalog);
    }
    sc_buffer_free(&bytes);
}

#define TEST(name) cmocka_unit_test_setup(name, reset_fixture)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(views_stand_for_their_tables_across_schemas),
        TEST(triggers_fire_by_event_and_may_form_a_cycle),
        TEST(keys_cascade_by_event_and_column),
        TEST(cascades_fire_triggers_on_newer_mysql),
        TEST(a_key_may_change_without_being_assigned),
        TEST(engines_decide_what_is_cached_and_when_it_ticks),
        TEST(a_routine_spares_catalog_and_session_only_if_its_body_shows_it),
        TEST(missing_grants_are_named_and_can_be_vouched_for),
        TEST(system_schemas_and_literals_need_no_catalog),
        TEST(an_unknown_table_is_reported_for_a_reload),
        TEST(a_temporary_table_is_not_cached_even_where_it_shadows_one),
        TEST(names_that_differ_in_case_share_the_worst_of_both),
        TEST(an_endless_chain_of_views_is_given_up),
        TEST(a_catalog_that_is_cut_short_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
