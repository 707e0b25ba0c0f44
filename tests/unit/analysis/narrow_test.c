#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/base/memory.h"
#include "lib/notes/overlap.h"
#include "lib/sql/tree.h"
#include "mysql/codec.c"
#include "mysql/rows.c"
#include "tests/unit/analysis/shop.h"

typedef enum {
    MISS,
    HIT,
} verdict;

typedef struct {
    verdict expected;
    const char *read;
    const char *write;
    const char *rows; /* of the read's result, as "1,bolt;2,NULL"; without them nothing is shown */
    const sc_write_outcome *outcome;
    const sc_dialect *dialect;
    const char *indirect;
    sc_text parameters; /* of the write */
    sc_rules rules;
} example;

#define DID(affected, id)                                                                                    \
    .outcome = &(sc_write_outcome)                                                                           \
    {                                                                                                        \
        affected, id                                                                                         \
    }
#define IN(...)                                                                                              \
    .dialect = &(sc_dialect)                                                                                 \
    {                                                                                                        \
        .version = 80402, __VA_ARGS__                                                                        \
    }
#define CHECK(...) check_all((example[]){__VA_ARGS__}, sizeof((example[]){__VA_ARGS__}) / sizeof(example))
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

static sc_text result_of(const char *written, sc_buffer *out)
{
    if (written == NULL) {
        return (sc_text){NULL, 0};
    }
    uint32_t width = 1;
    for (const char *at = written; *at != '\0' && *at != ';'; at++) {
        width += *at == ',';
    }
    sc_rows_begin(out, width);
    for (uint32_t i = 0; i < width; i++) {
        sc_buffer_put_field(out, SC_TEXT("name"));
    }
    uint32_t count = 0;
    for (sc_text rows = sc_text_of(written), row; sc_text_next_item(&rows, ';', &row); count++) {
        for (sc_text cell; sc_text_next_item(&row, ',', &cell);) {
            sc_rows_put(
                out, (sc_cell){sc_text_equal(cell, SC_TEXT("NULL")) ? SC_CELL_NULL : SC_CELL_STRING, {cell}});
        }
    }
    sc_rows_finish(out, count);
    return sc_buffer_text(out);
}

static bool is_named_in(const char *sql, sc_text table)
{
    const char *name = strchr(table.data, '.') + 1;
    const char *found = strstr(sql, name);
    while (found != NULL && found[strlen(name)] == '_') {
        found = strstr(found + 1, name);
    }
    return found != NULL;
}

static verdict judge(const example *given)
{
    sc_narrow_input input = {.sql = sc_text_of(given->read),
                             .codec = &sc_database_codec,
                             .dialect = given->dialect != NULL ? given->dialect : &shop_mariadb};
    sc_narrowing *read = shop_narrow(input, given->indirect);
    input.sql = sc_text_of(given->write);
    input.parameters = given->parameters;
    sc_narrowing *write = shop_narrow(input, given->indirect);

    sc_buffer rows = {0}, uses = {0}, note = {0};
    sc_text result = result_of(given->rows, &rows);
    size_t shared = 0;
    bool overlaps = false;
    for (sc_text tables = {shop_tables, shop_tables_size}, table; sc_tables_next(&tables, &table);) {
        if (is_named_in(given->read, table) && is_named_in(given->write, table)) {
            shared++;
            sc_narrowing_uses(read, table, result, &uses);
            overlaps |= sc_narrowing_note(write, table, given->outcome, &note) &&
                        sc_overlaps(sc_buffer_text(&note), sc_buffer_text(&uses), given->rules);
        }
    }
    assert_true(shared > 0);
    sc_narrowing_destroy(read);
    sc_narrowing_destroy(write);
    sc_buffer_free(&rows);
    sc_buffer_free(&uses);
    sc_buffer_free(&note);
    return overlaps ? MISS : HIT;
}

static void check_all(const example *examples, size_t count)
{
    size_t wrong = 0;
    for (const example *given = examples; given < examples + count; given++) {
        if (judge(given) != given->expected) {
            print_error("should %s: %s\n      after: %s\n", given->expected == HIT ? " hit" : "miss",
                        given->read, given->write);
            wrong++;
        }
    }
    print_message("%zu examples\n", count);
    assert_int_equal(wrong, 0);
}

#define QTY_OF_7 "UPDATE part SET qty=8 WHERE id=7"
#define QTY_OF_1 "UPDATE part SET qty=8 WHERE id=1"

static void a_write_of_no_row_spares_everything(void **state)
{
    (void)state;
    CHECK({HIT, "SELECT * FROM part", "DELETE FROM part WHERE qty<0", DID(0, 0)},
          {MISS, "SELECT * FROM part", "DELETE FROM part WHERE qty<0"},
          {MISS, "SELECT * FROM part", "DELETE FROM part RETURNING id", DID(0, 0)},
          {MISS, "SELECT * FROM part", "INSERT DELAYED INTO part (id) VALUES (1)", DID(0, 0)},
          {MISS, "SELECT * FROM part", "DELETE FROM part WHERE id=1; DELETE FROM part", DID(0, 0)},
          {HIT, "SELECT * FROM part", "DELETE FROM shelf /* cascades to part */", DID(0, 0),
           .indirect = "shop.part"},
          {HIT, "SELECT * FROM part", "DELETE IGNORE FROM shelf /* cascades to part */", DID(0, 0),
           .indirect = "shop.part", .dialect = &shop_mysql},
          {MISS, "SELECT * FROM part", "DELETE IGNORE FROM shelf /* cascades to part */", DID(0, 0),
           .indirect = "shop.part", .dialect = &(sc_dialect){.version = 90600}},
          {MISS, "SELECT * FROM part", "DELETE FROM shelf WHERE f() /* writes part */", DID(0, 0),
           .indirect = "shop.part"},
          {MISS, "SELECT * FROM part", "UPDATE audit SET qty=qty /* writes part */", DID(0, 0),
           .indirect = "shop.part"});
}

static void an_update_spares_reads_of_other_columns(void **state)
{
    (void)state;
    CHECK({HIT, "SELECT COUNT(*) FROM part WHERE shelf_id=1", "UPDATE part SET qty=qty+1 WHERE id=1"},
          {MISS, "SELECT COUNT(*) FROM part", "DELETE FROM part WHERE id=1"},
          {HIT, "SELECT id FROM part WHERE MATCH (sku) AGAINST ('a')", QTY_OF_1},
          {MISS, "SELECT worth FROM part", QTY_OF_1},
          {MISS, "SELECT 1 FROM part WHERE touched>'2021-01-01'", QTY_OF_1},
          {MISS, "SELECT sku FROM part ORDER BY QTY", QTY_OF_1},
          {MISS, "SELECT TRIM(LEADING '0' FROM CAST(`qty` AS CHAR(3))) FROM part", QTY_OF_1},
          {MISS, "SELECT 1 FROM part JOIN tag USING (qty)", QTY_OF_1},
          {MISS, "SELECT 1 FROM part NATURAL JOIN tag", QTY_OF_1},
          {MISS, "SELECT (SELECT qty FROM shelf) FROM part", QTY_OF_1},
          {MISS, "SELECT n FROM (SELECT qty n FROM part) d", QTY_OF_1},
          {MISS, "(SELECT sku FROM part) ORDER BY qty", QTY_OF_1},
          {MISS, "SELECT RANK() OVER (ORDER BY qty) FROM part", QTY_OF_1},
          {MISS, "SELECT _rowid FROM part", "UPDATE part SET id=id+1"},
          {MISS, "SELECT id FROM part", "UPDATE part SET _rowid=5"},
          {MISS, "SELECT id FROM audit", "UPDATE audit SET qty=1"},
          {HIT, "SELECT label FROM shelf", "UPDATE shelf s JOIN part p ON p.shelf_id=s.id SET qty=0"},
          {MISS, "SELECT qty FROM part", "UPDATE shelf s JOIN part p ON p.shelf_id=s.id SET qty=0"},
          {HIT, "SELECT label FROM shelf", "DELETE p FROM shelf s, part p WHERE p.shelf_id=s.id"},
          {MISS, "SELECT sku FROM part", "DELETE FROM p.* USING shelf s, part p"});
}

static void only_sure_values_pin(void **state)
{
    (void)state;
    CHECK({HIT, "SELECT * FROM part WHERE id='1'", QTY_OF_7},
          {MISS, "SELECT * FROM part WHERE id='07'", QTY_OF_7},
          {MISS, "SELECT * FROM part WHERE id='7 apples'", QTY_OF_7},
          {MISS, "SELECT * FROM part WHERE id=7.0", QTY_OF_7},
          {MISS, "SELECT * FROM part WHERE id=0x07", QTY_OF_7},
          {MISS, "SELECT * FROM part WHERE id='0' '7'", QTY_OF_7},
          {MISS, "SELECT * FROM part WHERE id=- -7", QTY_OF_7},
          {HIT, "SELECT * FROM part WHERE -7=id", QTY_OF_7},
          {MISS, "SELECT * FROM part WHERE id=TRUE", QTY_OF_1},
          {HIT, "SELECT qty FROM part WHERE sku='cafe' LIMIT 1", "DELETE FROM part WHERE sku='bolt'"},
          {MISS, "SELECT qty FROM part WHERE sku='CAFÉ'", "DELETE FROM part WHERE sku='cafe'"},
          {MISS, "SELECT qty FROM part WHERE sku='Bolt  '", "DELETE FROM part WHERE sku='bolt'"},
          {MISS, "SELECT qty FROM part WHERE sku='07'", "DELETE FROM part WHERE sku=7"},
          {MISS, "SELECT qty FROM part WHERE sku='it''s'", "DELETE FROM part WHERE sku=\"\\it\\'s\""},
          {HIT, "SELECT qty FROM part WHERE sku='a\\_'", "DELETE FROM part WHERE sku='a_'"},
          {MISS, "SELECT qty FROM part WHERE sku='a\\_'", "DELETE FROM part WHERE sku='a\\\\_'"},
          {MISS, "SELECT qty FROM part WHERE sku='a'", "DELETE FROM part WHERE sku=\"sku\"",
           IN(.ansi_quotes = true)},
          {MISS, "SELECT qty FROM part WHERE size='M'", "DELETE FROM part WHERE size=2"},
          {MISS, "SELECT 1 FROM page WHERE word='i'", "DELETE FROM page WHERE word='j'"},
          {HIT, "SELECT 1 FROM page WHERE title='é'", "DELETE FROM page WHERE title='É'"},
          {MISS, "SELECT 1 FROM page WHERE title='é'", "DELETE FROM page WHERE title='É'",
           IN(.converts_strings = true)},
          {MISS, "SELECT 1 FROM page WHERE title='12345678'",
           "UPDATE page SET title='123456789' WHERE title='a'"},
          {MISS, "SELECT 1 FROM page WHERE space=127", "INSERT INTO page (space) VALUES (300)"},
          {MISS, "SELECT 1 FROM page WHERE id='9007199254740992'",
           "DELETE FROM page WHERE id=9007199254740993"},
          {HIT, "SELECT 1 FROM page WHERE id=9007199254740992", "DELETE FROM page WHERE id=9007199254740993"},
          {MISS, "SELECT 1 FROM page WHERE id IN (9007199254740992,'1')",
           "DELETE FROM page WHERE id=9007199254740993"},
          {MISS, "SELECT 1 FROM part WHERE qty=3", "INSERT INTO part (qty) VALUES (2.6)"},
          {MISS, "SELECT 1 FROM part WHERE qty=0", "INSERT INTO part (qty) VALUES (NULL)"},
          {HIT, "SELECT 1 FROM part WHERE shelf_id=0", "INSERT INTO part (shelf_id) VALUES (NULL)"},
          {MISS, "SELECT 1 FROM part WHERE worth=3", "INSERT INTO part (worth) VALUES (4)"});
}

static void only_conditions_that_every_row_must_meet_pin(void **state)
{
    (void)state;
    CHECK({HIT, "SELECT * FROM part WHERE 1=1 AND (qty>0 && (id IN (1,2) OR id=3 AND qty=1))", QTY_OF_7},
          {MISS, "SELECT * FROM part WHERE id=1 AND qty=5 OR qty=8", QTY_OF_7},
          {MISS, "SELECT * FROM part WHERE id=1 AND qty=5 || qty=8", QTY_OF_7},
          {MISS, "SELECT * FROM part WHERE id=1 AND qty=5 XOR qty=8", QTY_OF_7},
          {MISS, "SELECT * FROM part WHERE qty BETWEEN 0 AND id=1", QTY_OF_7},
          {HIT, "SELECT * FROM part WHERE qty BETWEEN 0 AND 9 AND id=1", QTY_OF_7},
          {MISS, "SELECT * FROM part WHERE NOT id=1", QTY_OF_7},
          {MISS, "SELECT * FROM part WHERE id=1 IS FALSE", QTY_OF_7},
          {MISS, "SELECT * FROM part WHERE id=1+6", QTY_OF_7},
          {MISS, "SELECT * FROM part WHERE id>=1", QTY_OF_7},
          {MISS, "SELECT * FROM part WHERE id NOT IN (1)", QTY_OF_7},
          {MISS, "SELECT * FROM part WHERE id IN (1, qty)", QTY_OF_7},
          {MISS, "SELECT * FROM part WHERE CASE WHEN qty AND id=1 AND qty THEN 0 ELSE 1 END", QTY_OF_7},
          {MISS, "SELECT * FROM part WHERE id=1 /*!OR 1*/", QTY_OF_7},
          {MISS, "SELECT * FROM part WHERE id=1 AND MATCH (sku) AGAINST ('a' IN BOOLEAN MODE)",
           "DELETE FROM part WHERE id=7"},
          {MISS, "SELECT * FROM part PARTITION (p) WHERE id=1", QTY_OF_7},
          {HIT, "SELECT * FROM shelf s LEFT JOIN part p FORCE INDEX (a) ON p.id=1", QTY_OF_7},
          {MISS, "SELECT * FROM part p LEFT JOIN shelf s ON p.id=1", QTY_OF_7},
          {MISS, "SELECT * FROM shelf s RIGHT JOIN part p ON p.id=1", QTY_OF_7},
          {MISS, "SELECT b.qty FROM part a JOIN part b USING (shelf_id) WHERE a.id=1", QTY_OF_7},
          {MISS, "SELECT qty FROM part RIGHT JOIN some_view USING (id) WHERE id=1", QTY_OF_7},
          {HIT, "SELECT qty FROM part JOIN some_view WHERE id=1", QTY_OF_7},
          {MISS, "SELECT qty FROM part JOIN some_view WHERE id=1", QTY_OF_7, .indirect = "shop.part"},
          {MISS, "SELECT qty FROM part a WHERE NOT EXISTS (SELECT 1 FROM shelf WHERE a.id=1)", QTY_OF_7},
          {MISS, "SELECT 1 FROM shelf a WHERE EXISTS (SELECT qty FROM part A WHERE a.id=1)", QTY_OF_7},
          {HIT,
           "SELECT * FROM ((SELECT qty FROM part WHERE id=1) UNION ALL (SELECT qty FROM shop.part WHERE "
           "id=2)) d",
           QTY_OF_7},
          {MISS, "SELECT qty FROM part WHERE id=1 UNION SELECT qty FROM part", QTY_OF_7},
          {HIT, "WITH c AS (SELECT qty FROM part WHERE id=1) SELECT * FROM c", QTY_OF_7},
          {MISS, "WITH part AS (SELECT 1 id, qty FROM shop.part WHERE id=7) SELECT * FROM part WHERE id=1",
           QTY_OF_7},
          {MISS, "SELECT 1 FROM part WHERE id=1 AND qty IN (TABLE part)", QTY_OF_7});
}

static void a_pin_passes_through_an_equality_of_like_columns(void **state)
{
    (void)state;
    const char *write = "INSERT INTO part SET shelf_id=2, sku='b'";
    CHECK(
        {HIT, "SELECT * FROM shelf s LEFT JOIN part p ON p.shelf_id=s.id WHERE s.id=1", write},
        {MISS, "SELECT * FROM shelf s LEFT JOIN part p ON p.shelf_id=s.id WHERE s.id IN (1,2)", write},
        {MISS, "SELECT * FROM part p LEFT JOIN shelf s ON p.shelf_id=s.id AND s.id=1", write},
        {HIT, "SELECT (SELECT COUNT(*) FROM part p WHERE p.shelf_id=s.id) FROM shelf s WHERE s.id=1", write},
        {HIT, "SELECT * FROM shelf s JOIN part p ON p.sku=s.label WHERE s.label='a'", write},
        {MISS, "SELECT * FROM shelf s JOIN part p ON p.sku=s.label WHERE s.label='B'", write},
        {MISS, "SELECT * FROM page g JOIN part p ON p.sku=g.title WHERE g.title='a'", write},
        {MISS, "SELECT * FROM shelf s JOIN part p ON p.sku=s.id WHERE s.id=0", write});
}

static void an_update_is_judged_before_and_after(void **state)
{
    (void)state;
    CHECK({MISS, "SELECT COUNT(*) FROM part WHERE shelf_id=1", "UPDATE part SET shelf_id=2 WHERE id=1"},
          {MISS, "SELECT qty FROM part WHERE id=9", "UPDATE part SET id=9 WHERE id=7"},
          {HIT, "SELECT qty FROM part WHERE id=8", "UPDATE part SET id=9 WHERE id=7"},
          {MISS, "SELECT qty FROM part WHERE id=10", "UPDATE part SET id=9, id=id+1 WHERE id=7"},
          {MISS, "SELECT qty FROM audit WHERE id=8", "UPDATE audit SET id=9 WHERE id=7"},
          {HIT, "SELECT qty FROM audit WHERE id=8", "DELETE FROM audit WHERE id=7"},
          {MISS, "SELECT 1 FROM part WHERE qty=1 AND shelf_id=1",
           "UPDATE part a, part b SET a.qty=1, b.shelf_id=1 WHERE a.qty=0 AND a.shelf_id=0 AND b.qty=0 AND "
           "b.shelf_id=0"});
}

static void an_insert_pins_its_rows_and_those_that_it_meets(void **state)
{
    (void)state;
    const char *upsert = "INSERT INTO part (sku) VALUES ('bolt') ON DUPLICATE KEY UPDATE qty=9";
    const char *cafe = "SELECT qty FROM part WHERE sku='cafe' LIMIT 1";
    CHECK(
        {HIT, "SELECT * FROM part WHERE id=1", "INSERT INTO part (sku) VALUES ('new')", DID(1, 8)},
        {MISS, "SELECT * FROM part WHERE id=1", "INSERT INTO part (sku) VALUES ('new')"},
        {MISS, "SELECT * FROM part WHERE id=8", "INSERT INTO part (id,sku) VALUES (0,'new')", DID(1, 8)},
        {MISS, "SELECT * FROM part WHERE id=51", "INSERT INTO part (id) VALUES (NULL),(50),(NULL)",
         DID(3, 1)},
        {MISS, "SELECT * FROM part WHERE id=9", "INSERT INTO part SET id=9+0, qty=LAST_INSERT_ID(4)",
         DID(1, 4)},
        {HIT, "SELECT * FROM page WHERE space=1", "INSERT page VALUE (1,2,'a','b'),(1,3,'a','b')"},
        {MISS, "SELECT * FROM page WHERE space=3", "INSERT page VALUE (1,2,'a','b'),(1,3,'a','b')"},
        {HIT, "SELECT * FROM part WHERE shelf_id=1",
         "INSERT INTO part (shelf_id,sku) SELECT 3, name FROM tag"},
        {MISS, "SELECT * FROM part WHERE shelf_id=1", "INSERT INTO part (shelf_id) SELECT 3 UNION SELECT 1"},
        {HIT, "SELECT * FROM part WHERE qty=0", "INSERT INTO part (qty) SELECT id FROM shelf WHERE id='3'"},
        {MISS, "SELECT * FROM part WHERE qty=4",
         "INSERT INTO part (qty) SELECT id FROM shelf WHERE id IN (3,4)"},
        {MISS, "SELECT * FROM part WHERE qty=0",
         "INSERT INTO part (qty,sku) SELECT id, MAX(label) FROM shelf WHERE id=3"},
        {MISS, "SELECT * FROM part WHERE qty=0",
         "INSERT INTO part (qty) SELECT id FROM tag LEFT JOIN shelf ON id=3"},
        {MISS, "SELECT * FROM page WHERE space=127",
         "INSERT INTO page (space) SELECT id FROM shelf WHERE id=300"},
        {MISS, "SELECT * FROM audit WHERE id=1", "INSERT INTO audit VALUES (2,2)"}, {HIT, cafe, upsert},
        {MISS, cafe, upsert, .dialect = &shop_mysql}, {HIT, cafe, upsert, DID(2, 7), .dialect = &shop_mysql},
        {MISS, cafe, upsert, DID(2, INT32_MAX), .dialect = &shop_mysql},
        {MISS, cafe, "INSERT INTO part (sku) VALUES ('bolt') ON DUPLICATE KEY UPDATE sku='cafe'"},
        {HIT, cafe, "INSERT INTO part (sku) VALUES ('bolt') ON DUPLICATE KEY UPDATE sku=VALUES(`sku`)"},
        {HIT, cafe, "INSERT INTO part (sku) VALUES ('bolt') AS new ON DUPLICATE KEY UPDATE sku=new.sku"},
        {MISS, "SELECT qty FROM part WHERE id=7",
         "INSERT INTO part (id,sku) VALUES (50,'bolt') ON DUPLICATE KEY UPDATE qty=9", DID(2, 7)},
        {MISS, "SELECT qty FROM part WHERE id=7", "REPLACE INTO part (id,sku) VALUES (1,'bolt')", DID(3, 1)},
        {HIT, "SELECT qty FROM part WHERE id=7", "REPLACE INTO part (id,sku) VALUES (1,'bolt')", DID(1, 1)},
        {HIT, "SELECT qty FROM part WHERE id=7", "REPLACE INTO part (id,sku) VALUES (1,NULL)"},
        {MISS, "SELECT qty FROM tag WHERE name='boles'", "REPLACE INTO tag VALUES ('bolt',1)"});
}

static void a_change_of_a_row_that_is_not_shown_may_be_harmless(void **state)
{
    (void)state;
    const char *delete = "DELETE FROM part WHERE id=7";
    const char *cafe = "1,cafe,1,5,s,7,noon";
    CHECK(
        {HIT, "SELECT * FROM part WHERE sku='cafe'", "UPDATE part SET sku='nut', qty=1 WHERE id=7", cafe},
        {MISS, "SELECT * FROM part WHERE sku='cafe'", QTY_OF_1, cafe},
        {MISS, "SELECT * FROM part WHERE sku='cafe'", delete, cafe, .rules = SC_RULES_WITHOUT_SHOWN},
        {HIT, "SELECT id, qty FROM part ORDER BY sku LIMIT 5, 1", QTY_OF_7, "1,5"},
        {MISS, "SELECT id, qty FROM part ORDER BY qty LIMIT 1", QTY_OF_7, "1,5"},
        {MISS, "SELECT id, qty FROM part ORDER BY 2 LIMIT 1", QTY_OF_7, "1,5"},
        {MISS, "SELECT id, qty AS 'n' FROM part ORDER BY -N LIMIT 1", QTY_OF_7, "1,5"},
        {MISS, "SELECT id, qty n FROM part HAVING n=8", QTY_OF_7, ""},
        {HIT, "SELECT id FROM part LIMIT 0, 1", delete, "1"},
        {MISS, "SELECT id FROM part LIMIT 1 OFFSET 1", delete, "1"},
        {MISS, "SELECT SQL_CALC_FOUND_ROWS id FROM part LIMIT 1", delete, "1"},
        {HIT, "SELECT SQL_CALC_FOUND_ROWS id FROM part WHERE qty>0 LIMIT 2", delete, "1"},
        {MISS, "SELECT id, MATCH (sku) AGAINST ('a') FROM part LIMIT 1", delete, "1,3"},
        {MISS, "SELECT id, COUNT(*) FROM part", delete, "1,3"},
        {MISS, "SELECT id, my_sum(qty) FROM part", delete, "1,3"},
        {MISS, "SELECT id, (SELECT SUM(part.qty)) FROM part", delete, "1,3"},
        {MISS, "SELECT id, COUNT(*) OVER () FROM part LIMIT 1", delete, "1,3"},
        {MISS, "SELECT id FROM part GROUP BY shelf_id", delete, "1"},
        {HIT, "SELECT p.id FROM part p JOIN shelf GROUP BY p.id LIMIT 1", delete, "1"},
        {MISS, "SELECT id FROM part EXCEPT SELECT 1", "DELETE FROM part", ""},
        {HIT, "SELECT qty FROM part WHERE qty>9", "DELETE FROM part", ""},
        {MISS, "SELECT p.id FROM shelf s LEFT JOIN part p ON p.shelf_id=s.id WHERE p.id IS NULL", delete,
         "NULL"},
        {HIT, "SELECT p.id, qty FROM shelf s LEFT JOIN part p ON p.shelf_id=s.id", QTY_OF_7, "NULL,NULL;1,5"},
        {MISS, "SELECT v.*, p.id FROM some_view v, part p", delete, "1,1,7"},
        {MISS, "SELECT * FROM audit JOIN tag USING (qty)", "DELETE FROM audit WHERE id=7", "1,7,a"},
        {HIT, "SELECT * FROM page", "DELETE FROM page WHERE title='b'", "1,0,a,b"},
        {HIT, "SELECT sku FROM part", "DELETE FROM part WHERE sku='a'", "b;NULL"},
        {MISS, "SELECT sku FROM part", "DELETE FROM part WHERE sku='a'", "b;?"},
        {MISS, "SELECT sku FROM part", "DELETE FROM part WHERE sku='a'", "b;á"},
        {MISS, "SELECT sku FROM part", "DELETE FROM part WHERE sku='a'", "bb", IN(.garbles_results = true)});
}

static void a_unique_key_that_found_its_row_gains_no_other(void **state)
{
    (void)state;
    const char *insert = "INSERT INTO part SELECT * FROM some_view";
    CHECK(
        {HIT, "SELECT qty FROM part WHERE sku='é'", insert, "5"},
        {MISS, "SELECT qty FROM part WHERE sku='é'", insert, ""},
        {MISS, "SELECT qty FROM part WHERE sku=7", insert, "5"},
        {MISS, "SELECT qty FROM part WHERE id IN (1,2)", insert, "5"},
        {HIT, "SELECT qty FROM part WHERE id IN (1,2)", insert, "5;5"},
        {MISS, "SELECT qty FROM part WHERE id IN (1,2)", insert, "5;5", .rules = SC_RULES_WITHOUT_SHOWN},
        {MISS, "SELECT p.id FROM part p, tag WHERE p.id IN (1,2)", insert, "1;1"},
        {HIT, "SELECT p.id FROM part p, tag WHERE p.id IN (1,2)", insert, "1;2;1"},
        {HIT, "SELECT p.qty FROM shelf s JOIN part p ON p.sku=s.label WHERE s.id=1", insert, "5"},
        {MISS, "SELECT p.qty FROM page g JOIN part p ON p.sku=g.title WHERE g.id=1", insert, "5"},
        {MISS, "SELECT p.qty FROM shelf s JOIN part p ON p.sku=s.id WHERE s.id=1", insert, "5"},
        {HIT, "SELECT t.qty, p.id FROM tag t LEFT JOIN part p ON p.id=t.qty LIMIT 2", insert,
         "1,1;NULL,NULL"},
        {MISS, "SELECT t.qty, p.id FROM tag t LEFT JOIN part p ON p.id=t.qty LIMIT 2", insert, "1,1;2,NULL"},
        {MISS, "SELECT t.qty, p.id FROM tag t LEFT JOIN part p ON p.id=t.qty ORDER BY 2 DESC LIMIT 1", insert,
         "1,1"},
        {MISS, "SELECT COUNT(*) FROM part WHERE id=1", insert, "0"},
        {MISS, "SELECT qty FROM shelf LEFT JOIN part p ON p.id=1", insert, "NULL"},
        {MISS, "SELECT id FROM page WHERE space=1", "INSERT INTO page () VALUES ()", "1"},
        {HIT, "SELECT id FROM page WHERE space=1 AND title='a'", "INSERT INTO page () VALUES ()", "1"});
}

#define ITEM(kind, size, bytes) kind size "\0\0\0" bytes
#define NUMBER(digit) ITEM("l", "\1", digit)

static void parameters_pin_as_literals_do(void **state)
{
    (void)state;
    const char *read = "SELECT qty FROM part WHERE id=1";
    CHECK(
        {HIT, read, "UPDATE part SET qty=? WHERE id=?",
         .parameters = SC_TEXT(NUMBER("1") ITEM("s", "\1", "7"))},
        {MISS, read, "UPDATE part SET qty=ABS(?) WHERE id=?", .parameters = SC_TEXT(NUMBER("7") NUMBER("1"))},
        {HIT, read, "UPDATE part SET qty=:q WHERE id IN (:i)",
         .parameters = SC_TEXT(ITEM("n", "\1", "i") ITEM("a", "\2", NUMBER("2") NUMBER("3"))
                                   ITEM("n", "\1", "q") NUMBER("1"))},
        {MISS, read, "DELETE FROM part WHERE id IN (?)",
         .parameters = SC_TEXT(ITEM("a", "\2", NUMBER("2") NUMBER("1")))},
        {HIT, read, "INSERT INTO part (qty,id) VALUES ?",
         .parameters = SC_TEXT(ITEM("a", "\1", ITEM("a", "\2", NUMBER("1") NUMBER("2"))))},
        {MISS, read, "DELETE FROM part WHERE id=?", .parameters = SC_TEXT(NUMBER("7") "broken")});
}

static bool needs_dialect(const char *sql)
{
    sc_narrowing *narrowing =
        shop_narrow((sc_narrow_input){.sql = sc_text_of(sql), .dialect = &(sc_dialect){0}}, NULL);
    bool needs = sc_narrowing_needs_dialect(narrowing);
    sc_narrowing_destroy(narrowing);
    return needs;
}

static void a_plain_write_needs_no_dialect(void **state)
{
    (void)state;
    assert_false(needs_dialect("UPDATE part SET qty=qty+1 WHERE sku='bolt'"));
    assert_false(needs_dialect("UPDATE shelf SET label='a\\b' WHERE id=1"));
    assert_true(needs_dialect("DELETE FROM shelf WHERE label='a\\b'"));
    assert_true(needs_dialect("DELETE FROM shelf WHERE label=\"label\""));
}

static bool is_narrowed(const char *start, const char *repeated, const char *middle, const char *closing,
                        size_t times)
{
    sc_buffer sql = {0};
    sc_buffer_append_text(&sql, sc_text_of(start));
    for (size_t i = 0; i <= 2 * times; i++) {
        sc_buffer_append_text(&sql, sc_text_of(i < times ? repeated : i == times ? middle : closing));
    }
    sc_narrowing *narrowing =
        shop_narrow((sc_narrow_input){.sql = sc_buffer_text(&sql), .dialect = &shop_mysql}, NULL);
    bool narrowed = narrowing != NULL;
    sc_narrowing_destroy(narrowing);
    sc_buffer_free(&sql);
    return narrowed;
}

static void past_its_limits_it_falls_back(void **state)
{
    (void)state;
    assert_true(is_narrowed("SELECT ", "(", "1", ")", SC_PARSE_MOST_DEPTH - 1));
    assert_false(is_narrowed("SELECT ", "(", "1", ")", SC_PARSE_MOST_DEPTH + 1));
    assert_false(is_narrowed("SELECT ", "CASE ", "1", " END", 10000));
    assert_false(is_narrowed("SELECT ", "INTERVAL ", "1", " DAY", 10000));
    assert_true(
        is_narrowed("SELECT 1 FROM part WHERE id IN (", "1,", "1)", "", SC_PARSE_MOST_TOKENS / 2 - 10));
    assert_false(is_narrowed("SELECT 1 FROM part WHERE id IN (", "1,", "1)", "", SC_PARSE_MOST_TOKENS / 2));
    assert_false(is_narrowed("SELECT 1", " ", "", "", SC_PARSE_MOST_BYTES));
    assert_false(is_narrowed("SELECT ", "1 a,", "1 FROM part ORDER BY 1", ",b", 5000));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_write_of_no_row_spares_everything),
        cmocka_unit_test(an_update_spares_reads_of_other_columns),
        cmocka_unit_test(only_sure_values_pin),
        cmocka_unit_test(only_conditions_that_every_row_must_meet_pin),
        cmocka_unit_test(a_pin_passes_through_an_equality_of_like_columns),
        cmocka_unit_test(an_update_is_judged_before_and_after),
        cmocka_unit_test(an_insert_pins_its_rows_and_those_that_it_meets),
        cmocka_unit_test(a_change_of_a_row_that_is_not_shown_may_be_harmless),
        cmocka_unit_test(a_unique_key_that_found_its_row_gains_no_other),
        cmocka_unit_test(parameters_pin_as_literals_do),
        cmocka_unit_test(a_plain_write_needs_no_dialect),
        cmocka_unit_test(past_its_limits_it_falls_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
