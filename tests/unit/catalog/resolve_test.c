#include "tests/unit/catalog/fixture.h"

static void views_stand_for_their_tables_across_schemas(void **state)
{
    (void)state;
    add_tables("item unrelated other.far");
    add_view("outer_view", "select 1 from `shop`.`item` join `other`.`inner_view`");
    add_view("other.inner_view", "select 1 from `other`.`far`");
    add_view("lucky", "select rand() from `shop`.`item`");
    add_view("calling", "select `f`() from `shop`.`item`");

    assert_reads("SELECT * FROM outer_view", "other.far shop.item");
    assert_true(resolve("SELECT * FROM outer_view")->through_code);
    assert_writes("UPDATE outer_view SET a = 1", "other.far shop.item");
    assert_writes("INSERT INTO unrelated SELECT * FROM outer_view", "shop.unrelated");
    assert_objection("SELECT * FROM lucky", false, "shop.lucky");
    assert_objection("SELECT * FROM calling", true, "f()");
}

static void what_is_reached_indirectly_is_told_apart(void **state)
{
    (void)state;
    add_tables("item other tree");
    add_view("listed", "select 1 from `shop`.`item`");
    add_view("trees", "select 1 from `shop`.`tree`");
    add_key("tree", "parent_id", "tree", "RESTRICT|CASCADE");

    assert_string_equal(list(&resolve("SELECT * FROM item, listed, other")->indirect_reads), "shop.item");
    assert_string_equal(list(&resolve("DELETE FROM listed")->indirect_writes), "shop.item");
    assert_string_equal(list(&resolve("DELETE FROM tree")->indirect_writes), "");
    assert_true(resolve("DELETE FROM tree")->cascades.length > 0);
    assert_int_equal(resolve("UPDATE tree SET id = 1")->cascades.length, 0);
    assert_string_equal(list(&resolve("DELETE FROM trees")->indirect_writes), "shop.tree");
    assert_int_equal(resolve("DELETE FROM trees")->cascades.length, 0);
}

static void add_family(void)
{
    add_tables("parent child grandchild orphan audit");
    add_key("child", "parent_id", "parent", "CASCADE|CASCADE");
    add_key("grandchild", "child_id", "child", "CASCADE|SET NULL");
    add_key("orphan", "parent_id", "parent", "NO ACTION|RESTRICT");
    add_trigger("child", "audited", "AFTER", "DELETE", "INSERT INTO audit VALUES (1)");
}

static void keys_cascade_by_event_and_column(void **state)
{
    for (int can_look_up = 0; can_look_up <= 1; can_look_up++) {
        reset_fixture(state);
        account_rights &= can_look_up ? ~0u : ~(unsigned)SC_RIGHT_PROCESS;
        add_family();

        assert_writes("INSERT INTO parent VALUES (1)", "shop.parent");
        assert_writes("UPDATE parent SET name = 'x' WHERE id = 1", "shop.parent");
        assert_string_equal(asked.data, " table:parent");
        assert_writes("UPDATE parent SET ID = 2", "shop.child shop.parent");
        assert_string_equal(asked.data, can_look_up ? " table:parent children:parent table:child"
                                                    : " table:parent keys: table:child");
        assert_writes("UPDATE parent SET _rowid = 2", "shop.child shop.parent");
        assert_writes("DELETE FROM parent", "shop.child shop.grandchild shop.parent");
    }
}

static void cascades_fire_triggers_on_newer_mysql(void **state)
{
    (void)state;
    server_version = "9.6.0";
    add_family();

    assert_writes("DELETE FROM parent", "shop.audit shop.child shop.grandchild shop.parent");
}

static void a_key_may_change_without_being_assigned(void **state)
{
    (void)state;
    add_family();
    add_trigger("parent", "moved", "BEFORE", "UPDATE", "SET NEW.id = NEW.id + 1");
    add(SC_RECORD_TABLE, "child", SC_FACT_COLUMN, "id|3|int|||int|NO|STORED GENERATED");

    assert_writes("UPDATE child SET name = 'x'", "shop.child shop.grandchild");
    assert_writes("UPDATE parent SET name = 'x'", "shop.child shop.grandchild shop.parent");
}

static const char *logged(const char *schema, const char *table, unsigned events, const char *column)
{
    static sc_footprint footprint;
    sc_footprint_clear(&footprint);
    sc_name changed = {.name = sc_text_of(column != NULL ? column : ""), .flags = SC_NAME_COLUMN};
    sc_resolve_rows(&resolver, &(sc_name){sc_text_of(schema), sc_text_of(table), events},
                    column != NULL ? &changed : NULL, column != NULL, &footprint);
    return footprint.writes_unknown ? "everything" : list(&footprint.writes);
}

static void logged_rows_cascade_and_fire_no_trigger(void **state)
{
    (void)state;
    add_family();

    assert_string_equal(logged("shop", "child", SC_NAME_DELETE, NULL), "shop.child shop.grandchild");
    assert_string_equal(logged("shop", "parent", SC_NAME_UPDATE, NULL), "shop.child shop.parent");
    assert_string_equal(logged("shop", "parent", SC_NAME_UPDATE, "name"), "shop.parent");
    assert_string_equal(logged("shop", "missing", SC_NAME_DELETE, NULL), "everything");
    assert_string_equal(logged("mysql", "rds_heartbeat2", SC_NAME_UPDATE, NULL), "");
    assert_string_equal(logged("mysql", "time_zone_name", SC_NAME_INSERT, NULL), "everything");
}

static void engines_decide_what_is_cached_and_when_it_ticks(void **state)
{
    (void)state;
    add_tables("item stamped");
    add(SC_RECORD_TABLE, "log", SC_FACT_TABLE, "shop|log|BASE TABLE|MyISAM");
    add(SC_RECORD_TABLE, "heap", SC_FACT_TABLE, "shop|heap|BASE TABLE|MEMORY");
    add(SC_RECORD_TABLE, "merged", SC_FACT_TABLE, "shop|merged|BASE TABLE|MRG_MyISAM");
    add(SC_RECORD_TABLE, "numbers", SC_FACT_TABLE, "shop|numbers|SEQUENCE|InnoDB");
    add(SC_RECORD_TABLE, "stamped", SC_FACT_COLUMN, "luck|3|int|||int|YES|VIRTUAL GENERATED|SELECT rand()");
    add_trigger("item", "logged", "AFTER", "INSERT", "INSERT INTO log VALUES (1)");

    assert_string_equal(list(&resolve("INSERT INTO item VALUES (1)")->instant_writes), "shop.log");
    assert_reads("SELECT * FROM log", "shop.log");
    assert_objection("SELECT * FROM heap", false, "MEMORY");
    assert_writes("DELETE FROM heap", "shop.heap");
    assert_objection("SELECT * FROM merged", false, "MRG_MyISAM");
    assert_objection("DELETE FROM merged", true, "MRG_MyISAM");
    assert_objection("SELECT * FROM numbers", false, "sequence");
    assert_objection("SELECT * FROM stamped", false, "virtual column");
}

static void a_snapshot_is_opened_on_a_named_transactional_table(void **state)
{
    (void)state;
    add(SC_RECORD_TABLE, "log", SC_FACT_TABLE, "shop|log|BASE TABLE|MyISAM");
    add(SC_RECORD_TABLE, "o`dd", SC_FACT_TABLE, "Shop|O`dd|BASE TABLE|InnoDB");
    add_tables("item");
    add_view("listed", "select 1 from `shop`.`item`");

    const sc_footprint *found = resolve("SELECT * FROM log, listed, `o``dd`, item");
    assert_true(sc_text_equal(sc_buffer_text(&found->snapshot_table), SC_TEXT("`Shop`.`O``dd`")));
    found = resolve("SELECT * FROM listed");
    assert_true(found->reads_transactional && found->snapshot_table.length == 0);
    assert_false(resolve("SELECT * FROM log")->reads_transactional);
}

static void missing_grants_are_named_unless_nothing_is_hidden(void **state)
{
    (void)state;
    account_rights = SC_RIGHT_SELECT_TABLE;
    add_tables("item");
    add_view("veiled", "");

    assert_reads("SELECT * FROM item", "shop.item");
    assert_objection("INSERT INTO item VALUES (1)", true, "TRIGGER grant");
    assert_objection("SELECT * FROM veiled", true, "SHOW VIEW grant");

    account_rights |= SC_RIGHT_TRIGGER;
    add_tables("granted");
    assert_writes("UPDATE granted SET name = 'x'", "shop.granted");
    assert_objection("DELETE FROM granted", true, "SELECT grant");

    resolver.assume_no_hidden_effects = true;
    assert_writes("DELETE FROM item", "shop.item");
    assert_objection("SELECT * FROM veiled", false, "SHOW VIEW grant");
    assert_objection("DELETE FROM veiled", true, "SHOW VIEW grant");
}

static void system_schemas_literals_and_common_tables_need_no_record(void **state)
{
    (void)state;
    assert_objection("SELECT * FROM INFORMATION_SCHEMA.TABLES", false, "system schema");
    assert_objection("UPDATE performance_schema.threads SET history = 'NO'", false, "system schema");
    assert_true(resolve("DELETE FROM mysql.db")->changes_catalog);
    assert_string_equal(asked.data, "");
    assert_reads("SET time_zone = '+00:00'", "");
    assert_reads("WITH a AS (SELECT 1), b AS (SELECT a.c FROM a) SELECT x.y FROM a x, b", "");
    assert_string_equal(asked.data, "");
}

static void without_a_record_it_is_safe_and_asks_for_the_rest(void **state)
{
    (void)state;
    add_tables("item");
    add_key("unloaded_child", "item_id", "item", "CASCADE|CASCADE");

    assert_objection("SELECT * FROM Fresh", false, "shop.Fresh");
    assert_objection("DELETE FROM fresh", true, "shop.fresh");
    assert_objection("SELECT * FROM unloaded1, unloaded2", true, "catalog of shop.unloaded1");
    assert_string_equal(asked.data, " table:unloaded1 table:unloaded2");
    assert_true(resolve("SELECT * FROM unloaded")->writes_only_if_view);
    assert_false(resolve("SELECT unloaded() FROM unloaded")->writes_only_if_view);
    assert_false(resolve("INSERT INTO unloaded1 SELECT * FROM unloaded2")->writes_only_if_view);
    assert_objection("DELETE FROM item", true, "not loaded");
    assert_string_equal(asked.data, " table:item children:item table:unloaded_child children:unloaded_child");
}

static void an_old_server_is_named(void **state)
{
    (void)state;
    server_version = "5.7.44-log";

    assert_objection("SELECT * FROM item", false, "older than MySQL 8.0");
    assert_objection("DELETE FROM item", true, "older than MySQL 8.0");
}

static bool all_are_temporary(void *context, sc_text schema, sc_text table)
{
    (void)context, (void)schema, (void)table;
    return true;
}

static void a_temporary_table_is_not_cached_even_where_it_shadows_one(void **state)
{
    (void)state;
    add_tables("item");
    resolver.is_temporary = all_are_temporary;

    assert_objection("SELECT * FROM item", false, "temporary");
    assert_writes("DELETE FROM scratch", "");
}

static void an_endless_chain_of_views_is_given_up(void **state)
{
    (void)state;
    for (int i = 0; i < 5000; i++) {
        char name[16], text[64];
        snprintf(name, sizeof(name), "v%d", i);
        snprintf(text, sizeof(text), "select 1 from v%d join v%d", i + 1, i + 2);
        add_view(name, text);
    }
    assert_objection("SELECT * FROM v0", true, "too many");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(views_stand_for_their_tables_across_schemas),
        TEST(what_is_reached_indirectly_is_told_apart),
        TEST(keys_cascade_by_event_and_column),
        TEST(cascades_fire_triggers_on_newer_mysql),
        TEST(a_key_may_change_without_being_assigned),
        TEST(logged_rows_cascade_and_fire_no_trigger),
        TEST(engines_decide_what_is_cached_and_when_it_ticks),
        TEST(a_snapshot_is_opened_on_a_named_transactional_table),
        TEST(missing_grants_are_named_unless_nothing_is_hidden),
        TEST(system_schemas_literals_and_common_tables_need_no_record),
        TEST(without_a_record_it_is_safe_and_asks_for_the_rest),
        TEST(an_old_server_is_named),
        TEST(a_temporary_table_is_not_cached_even_where_it_shadows_one),
        TEST(an_endless_chain_of_views_is_given_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
