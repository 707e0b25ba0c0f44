/* Runs the catalog's statements so that they wait for no lock and leave nothing behind.
 *
 * MariaDB opens each table that information_schema shows. It is told not to wait, and then leaves a locked
 * table out with only a warning. It takes no snapshot and keeps no lock, so a transaction is no obstacle.
 *
 * MySQL's information_schema is views over InnoDB tables. They wait for nothing, but are read in the
 * connection's own transaction. */
#include "lib/catalog/loader.h"

/* clang-format off */
static const char SETTINGS[] =
    "SELECT " SC_BYTES("@@version") ", " SC_DIGITS("@@lower_case_table_names") ", "
    SC_BYTES("@@character_set_client") ", " SC_BYTES("@@character_set_results") ", "
    SC_BYTES("IF(0 /*!80016 OR @@partial_revokes */, _ascii 'on', NULL)") " LIMIT 1";
static const char WITHOUT_WAITING[] =
    "SET STATEMENT lock_wait_timeout = 0, max_error_count = 65535, sql_big_selects = 1, "
    "sql_quote_show_create = 1 FOR ";

/* Locks and LOCK TABLES; time limits and KILL; a lack of memory, files or room. Other warnings, such as those
 * of a broken view, would come again at every attempt. */
static const char PASSING_TROUBLES[] =
    "1100,1205,1213,1412,1684," "1317,1931,1969,3024," "5,23,24,1016,1021,1037,1041,1114";
/* clang-format on */

static void read_warning(void *context, const sc_text *columns, size_t count)
{
    sc_loader *loader = context;
    uint64_t code;
    if (count < 2 || !sc_text_to_number(columns[1], &code) || sc_is_one_of(columns[1], PASSING_TROUBLES)) {
        loader->status = SC_LOAD_NOT_NOW;
    }
}

static void check_warnings(sc_loader *loader)
{
    const sc_database *database = loader->database;
    if (!database->query(database->link, SC_TEXT("SHOW WARNINGS LIMIT 65535"), read_warning, loader)) {
        loader->status = SC_LOAD_FAILED;
    }
}

/* False if the server refused it. */
static bool run(sc_loader *loader, sc_text statement, sc_row_visitor visit, void *context)
{
    const sc_database *database = loader->database;
    sc_buffer sql = {0};
    sc_buffer_append_text(&sql, loader->client.mariadb ? sc_text_of(WITHOUT_WAITING) : SC_TEXT(""));
    sc_buffer_append_text(&sql, statement);
    bool done = database->query(database->link, sc_buffer_text(&sql), visit, context);
    sc_buffer_free(&sql);
    return done;
}

static void append_literal(sc_buffer *sql, sc_text name)
{
    sc_buffer_append_text(sql, SC_TEXT("_utf8mb4 X'"));
    for (size_t i = 0; i < name.length; i++) {
        sc_buffer_printf(sql, "%02x", (unsigned char)name.data[i]);
    }
    sc_buffer_append_byte(sql, '\'');
}

void sc_loader_select(sc_loader *loader, const char *query, sc_row_visitor visit, void *context)
{
    if (loader->status != SC_LOAD_DONE) {
        return;
    }
    sc_buffer sql = {0};
    sc_buffer_printf(&sql, "SELECT %s", loader->client.mariadb ? "" : "/*+ SET_VAR(sql_big_selects = 1) */ ");
    for (; *query != '\0'; query++) {
        if (*query == '$' || *query == '#') {
            append_literal(&sql, *query == '$' ? loader->key.schema : loader->key.name);
        } else {
            sc_buffer_append_byte(&sql, *query);
        }
    }
    sc_buffer_append_text(&sql, SC_TEXT(" LIMIT 4000000000"));
    bool done = run(loader, sc_buffer_text(&sql), visit, context);
    sc_buffer_free(&sql);
    if (!done || loader->client.mariadb) {
        check_warnings(loader);
    }
    if (!done && loader->status == SC_LOAD_DONE) {
        loader->status = SC_LOAD_FAILED;
    }
}

void sc_loader_show(sc_loader *loader, sc_text sql, sc_row_visitor visit, void *context)
{
    if (loader->status == SC_LOAD_DONE && !run(loader, sql, visit, context)) {
        check_warnings(loader);
    }
}

typedef struct {
    sc_loader *loader;
    sc_text key;
} heading;

static void read_settings(void *context, const sc_text *columns, size_t count)
{
    const heading *start = context;
    sc_loader *loader = start->loader;
    if (count < 5 || loader->status == SC_LOAD_DONE) {
        return;
    }
    loader->status = SC_LOAD_DONE;
    sc_fact_put(loader->out, SC_FACT_HEADING, (sc_text[]){start->key, columns[0]}, 2);
    loader->folds_names = !sc_text_equal(columns[1], SC_TEXT("0"));
    loader->client = sc_dialect_of(columns[0], SC_TEXT(""), columns[2]);
    if (columns[3].length > 0 && !sc_text_equal(columns[3], SC_TEXT("binary"))) {
        sc_buffer_assign(&loader->results_charset, columns[3]);
    }
    loader->partial_revokes = columns[4].length > 0;
}

static void load_on_occasion(sc_loader *loader, sc_load_occasion occasion)
{
    if (loader->client.mariadb || occasion == SC_LOAD_IN_AUTOCOMMIT) {
        sc_loader_add_facts(loader);
    } else if (occasion == SC_LOAD_BETWEEN_TRANSACTIONS) {
        sc_loader_add_facts(loader);
        /* It ends the transaction that those reads began, whatever completion_type says. */
        if (!run(loader, SC_TEXT("COMMIT AND NO CHAIN NO RELEASE"), NULL, NULL)) {
            loader->status = SC_LOAD_FAILED;
        }
    } else {
        loader->status = SC_LOAD_NOT_NOW;
    }
}

sc_load_status sc_record_load(const sc_database *database, sc_text key, sc_load_occasion occasion,
                              sc_buffer *out)
{
    size_t start = out->length;
    sc_loader loader = {.database = database, .out = out, .status = SC_LOAD_FAILED};
    if (!sc_record_key_read(key, &loader.key) ||
        !run(&loader, sc_text_of(SETTINGS), read_settings, &(heading){&loader, key})) {
        loader.status = SC_LOAD_FAILED;
    }
    if (loader.status == SC_LOAD_DONE && !sc_dialect_is_too_old(&loader.client)) {
        load_on_occasion(&loader, occasion);
    }
    sc_fact_put(out, SC_FACT_END, NULL, 0);
    if (loader.status != SC_LOAD_DONE) {
        out->length = start;
    }
    sc_buffer_free(&loader.results_charset);
    return loader.status;
}
