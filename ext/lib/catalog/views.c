/* Tells a table from a view where its record cannot be loaded. MariaDB lists a table whatever its locks, and
 * MySQL shows one without opening the snapshot or using up a SET TRANSACTION. */
#include "lib/catalog/record_data.h"

enum {
    COLUMNS_OF_A_TABLE = 2, /* SHOW CREATE TABLE has more for a view */
};

static void note_listed(void *may_be_view, const sc_text *columns, size_t count)
{
    *(bool *)may_be_view |= count < 2 || !sc_text_equal(columns[1], SC_TEXT("BASE TABLE"));
}

static void note_shown(void *may_be_view, const sc_text *columns, size_t count)
{
    (void)columns;
    *(bool *)may_be_view |= count != COLUMNS_OF_A_TABLE;
}

bool sc_record_rule_out_view(const sc_database *database, const sc_dialect *dialect, sc_text key)
{
    sc_record_key table;
    if (!sc_record_key_read(key, &table) || table.kind != SC_RECORD_TABLE) {
        return false;
    }
    sc_buffer sql = {0};
    if (dialect->mariadb) {
        sc_buffer_append_text(&sql, SC_TEXT("SHOW FULL TABLES FROM "));
        sc_append_identifier(&sql, table.schema);
        sc_buffer_append_text(&sql, SC_TEXT(" LIKE "));
        sc_dialect_quote(dialect, table.name, &sql);
    } else {
        sc_buffer_append_text(&sql, SC_TEXT("SHOW CREATE TABLE "));
        sc_append_quoted_name(&sql, table.schema, table.name);
    }
    sc_text text = sc_buffer_text(&sql);
    bool may_be_view = memchr(text.data, '\\', text.length) != NULL ||
                       (dialect->charset != SC_CHARSET_UTF8 && !sc_text_is_ascii(text));
    if (!may_be_view &&
        !database->query(database->link, text, dialect->mariadb ? note_listed : note_shown, &may_be_view)) {
        may_be_view = true;
        database->pass_error_on(database->link, false);
    }
    sc_buffer_free(&sql);
    return !may_be_view;
}
