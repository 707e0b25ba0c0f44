#include "tests/unit/catalog/fixture.h"

static const sc_table *find_table(const char *name)
{
    return sc_table_find(&resolver.records, SC_TEXT("shop"), sc_text_of(name));
}

static void columns_and_keys_are_put_in_order(void **state)
{
    (void)state;
    add(SC_RECORD_TABLE, "t", SC_FACT_INDEX_PART, "pair|0|2|id");
    add(SC_RECORD_TABLE, "t", SC_FACT_COLUMN,
        "kind|3|enum|latin1_bin|8|enum('unsigned')|YES|on update now()");
    add(SC_RECORD_TABLE, "t", SC_FACT_COLUMN, "id|1|int|||int(10) unsigned|NO|auto_increment, INVISIBLE");
    add(SC_RECORD_TABLE, "t", SC_FACT_COLUMN,
        "sku|2|varchar|utf8mb4_bin|20|varchar(20)|NO|DEFAULT_GENERATED");
    add(SC_RECORD_TABLE, "t", SC_FACT_INDEX_PART, "PRIMARY|0|1|id");
    add(SC_RECORD_TABLE, "t", SC_FACT_INDEX_PART, "pair|0|1|kind");
    add(SC_RECORD_TABLE, "t", SC_FACT_INDEX_PART, "plain|1|1|kind");
    add(SC_RECORD_TABLE, "t", SC_FACT_INDEX_PART, "prefix|0|1|sku|5");
    add(SC_RECORD_TABLE, "t", SC_FACT_INDEX_PART, "expression|0|1|");
    add(SC_RECORD_TABLE, "t", SC_FACT_TABLE, "shop|t|BASE TABLE|InnoDB");
    add_trigger("t", "g", "AFTER", "DELETE", "DO 1");

    const sc_table *table = find_table("t");
    assert_true(table->is_transactional && table->trigger_events == SC_NAME_DELETE);
    assert_int_equal(table->column_count, 3);
    const sc_column *id = &table->columns[0], *sku = &table->columns[1], *kind = &table->columns[2];
    assert_true(id->is_unsigned && id->auto_increments && id->is_invisible && !id->is_nullable);
    assert_true(sku->length == 20 && sc_text_equal(sku->collation, SC_TEXT("utf8mb4_bin")) &&
                !sku->is_generated);
    assert_true(!kind->is_unsigned && kind->is_nullable && kind->changes_on_update);

    const sc_unique_key *keys = table->unique_keys;
    assert_int_equal(table->unique_key_count, 4);
    assert_true(keys[0].column_count == 2 && !keys[0].is_primary && !keys[0].is_partial);
    assert_memory_equal(keys[0].columns, ((uint16_t[]){2, 0}), 2 * sizeof(uint16_t));
    assert_true(keys[1].is_primary && keys[2].is_partial && keys[3].is_partial);
}

static void only_a_table_that_is_seen_whole_is_found(void **state)
{
    (void)state;
    add_tables("gap shadowed versioned");
    add_view("listed", "select 1");
    add(SC_RECORD_TABLE, "gap", SC_FACT_COLUMN, "late|4|int");
    add(SC_RECORD_TABLE, "shadowed", SC_FACT_TABLE, "shop|shadowed|TEMPORARY|InnoDB");
    add(SC_RECORD_TABLE, "versioned", SC_FACT_TABLE, "shop|versioned|SYSTEM VERSIONED|InnoDB");
    assert_true(!find_table("gap") && !find_table("shadowed") && !find_table("versioned"));
    assert_true(!find_table("listed") && !find_table("missing") && !find_table("unloaded"));

    account_rights = SC_RIGHT_SELECT_TABLE;
    add_tables("granted by_column");
    assert_int_equal(find_table("granted")->trigger_events, SC_NAME_INSERT | SC_NAME_UPDATE | SC_NAME_DELETE);
    account_rights = 0;
    assert_null(find_table("by_column"));
}

static uint32_t life_of(const char *name, uint32_t ttl)
{
    sc_record_key key = {.kind = SC_RECORD_TABLE, .schema = SC_TEXT("shop"), .name = sc_text_of(name)};
    return sc_record_life(sc_record_find(&resolver.records, key), ttl);
}

static void a_record_of_absence_is_short_lived(void **state)
{
    (void)state;
    add_tables("item");
    assert_int_equal(life_of("item", 300), 300);
    assert_int_equal(life_of("missing", 300), 10);
    assert_int_equal(life_of("missing", 2), 2);
}

static void a_record_that_is_cut_short_is_refused(void **state)
{
    (void)state;
    sc_buffer key = {0}, bytes = {0};
    sc_record_key_put(&key, &(sc_record_key){.schema = SC_TEXT("shop"), .name = SC_TEXT("item")});
    sc_fact_put(&bytes, SC_FACT_HEADING, (sc_text[]){sc_buffer_text(&key), SC_TEXT("8.4.2")}, 2);
    sc_fact_put(&bytes, SC_FACT_TRIGGER, (sc_text[]){SC_TEXT("DELETE FROM b.")}, 1);
    sc_fact_put(&bytes, SC_FACT_END, NULL, 0);
    for (size_t length = 0; length <= bytes.length; length++) {
        sc_record *record = sc_record_decode((sc_text){bytes.data, length});
        assert_int_equal(record != NULL, length == bytes.length);
        sc_record_destroy(record);
    }
    sc_buffer_free(&key);
    sc_buffer_free(&bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(columns_and_keys_are_put_in_order),
        TEST(only_a_table_that_is_seen_whole_is_found),
        TEST(a_record_of_absence_is_short_lived),
        TEST(a_record_that_is_cut_short_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
