/* Runs the catalog's statements so that they wait for no lock and leave nothing behind.
 *
 * MariaDB opens each table that information_schema shows. It is told not to wait, and then leaves a locked
 * table out with only a warning. It takes no snapshot and keeps no lock, so a transaction is no obstacle.
 *
 * MySQL's information_schema is views over InnoDB tables. They wait for nothing, but are read in the
 * connection's own transaction, except under LOCK TABLES. SHOW CREATE is not. */
#include "lib/catalog/loader.h"
#include "lib/mysql/variables.h"

/* clang-format off */
#define SETTINGS SC_VARIABLES( \
    SC_NUMERIC_VARIABLE("@@lower_case_table_names") SC_VARIABLE("@@character_set_client") \
    SC_VARIABLE("@@character_set_results") SC_NUMERIC_VARIABLE("0 /*!80016 OR @@partial_revokes */"))

/* In a comment, because ProxySQL ties a session to one host group after a SET that it cannot parse. */
static const char WITHOUT_WAITING[] =
    "/*M! SET STATEMENT lock_wait_timeout = 0, max_error_count = 65535, sql_big_selects = 1, "
    "sql_quote_show_create = 1 FOR */ ";

/* Locks and LOCK TABLES; the states of XA; time limits and KILL; a lack of memory, files or room. Other warnings,
 * such as those of a broken view, would come again at every attempt. */
static const char PASSING_TROUBLES[] =
    "1100 1205 1213 1412 1684 " "1399 1402 1613 1614 " "1317 1931 1969 3024 " "5 23 24 1016 1021 1037 1041 1114";
/* clang-format on */

static void read_warning(void *context, const sc_text *columns, size_t count)
{
    sc_loader *loader = context;
    uint64_t code;
    if (count < 2 || !sc_text_to_number(columns[1], &code) || sc_is_one_of(columns[1], PASSING_TROUBLES)) {
        loader->status = SC_LOAD_NOT_NOW;
    }
}

/* Only these very words make ProxySQL ask the server that gave the warnings. */
static void check_warnings(sc_loader *loader)
{
    const sc_database *database = loader->database;
    if (!database->query(database->link, SC_TEXT("SHOW WARNINGS"), read_warning, loader)) {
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

void sc_loader_expand(const sc_loader *loader, const char *query, const sc_record_key *key, sc_buffer *sql)
{
    for (; *query != '\0'; query++) {
        if (*query == '$' || *query == '#') {
            sc_append_hexadecimal(sql, "_utf8mb4", *query == '$' ? key->schema : key->name);
        } else if (*query == '^') {
            sc_buffer_append_byte(sql, loader->folds_names ? '1' : '0');
        } else {
            sc_buffer_append_byte(sql, *query);
        }
    }
}

void sc_loader_select_expanded(sc_loader *loader, sc_text query, sc_row_visitor visit, void *context)
{
    if (loader->status != SC_LOAD_DONE) {
        return;
    }
    sc_buffer sql = {0};
    sc_buffer_printf(&sql, "SELECT %s", loader->client.mariadb ? "" : "/*+ SET_VAR(sql_big_selects = 1) */ ");
    sc_buffer_append_text(&sql, query);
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

void sc_loader_select(sc_loader *loader, const char *query, sc_row_visitor visit, void *context)
{
    sc_buffer sql = {0};
    sc_loader_expand(loader, query, &loader->key, &sql);
    sc_loader_select_expanded(loader, sc_buffer_text(&sql), visit, context);
    sc_buffer_free(&sql);
}

void sc_loader_show(sc_loader *loader, sc_text sql, sc_row_visitor visit, void *context)
{
    if (loader->status == SC_LOAD_DONE && !run(loader, sql, visit, context)) {
        check_warnings(loader);
    }
}

/* Leaves them as fields, or nothing. */
static void ask_settings(const sc_database *database, sc_buffer *fields, sc_text *answers, size_t count)
{
    sc_buffer storage = {0};
    if (sc_variables_read(database, SETTINGS, &storage, answers, count) == SC_VARIABLES_READ) {
        for (size_t i = 0; i < count; i++) {
            sc_buffer_put_field(fields, answers[i]);
        }
    }
    sc_buffer_free(&storage);
}

static bool read_settings(sc_loader *loader, sc_text key)
{
    enum {
        VERSION,
        FOLDS_NAMES,
        CLIENT_CHARSET,
        RESULTS_CHARSET,
        PARTIAL_REVOKES,
        ANSWERS
    };
    sc_buffer *fields = &loader->batch->settings;
    sc_text answers[ANSWERS];
    if (fields->length == 0) {
        ask_settings(loader->database, fields, answers, ANSWERS);
    }
    if (fields->length == 0) {
        return false;
    }
    sc_reader reader = {.rest = sc_buffer_text(fields)};
    for (size_t i = 0; i < ANSWERS; i++) {
        answers[i] = sc_reader_field(&reader);
    }
    sc_fact_put(loader->out, SC_FACT_HEADING, (sc_text[]){key, answers[VERSION]}, 2);
    loader->folds_names = !sc_text_equal(answers[FOLDS_NAMES], SC_TEXT("0"));
    loader->client = sc_dialect_of(answers[VERSION], SC_TEXT(""), answers[CLIENT_CHARSET]);
    if (!sc_text_equal(answers[RESULTS_CHARSET], SC_TEXT("binary"))) {
        sc_buffer_assign(&loader->results_charset, answers[RESULTS_CHARSET]);
    }
    loader->partial_revokes = !sc_text_equal(answers[PARTIAL_REVOKES], SC_TEXT("0"));
    return true;
}

static void load_on_occasion(sc_loader *loader, sc_load_occasion occasion)
{
    if (loader->client.mariadb || occasion == SC_LOAD_IN_AUTOCOMMIT || loader->is_missing) {
        sc_loader_add_facts(loader);
    } else if (occasion == SC_LOAD_BETWEEN_TRANSACTIONS) {
        sc_loader_add_facts(loader);
        /* It ends the transaction that those reads began, whatever completion_type says. */
        if (!run(loader, SC_TEXT("COMMIT AND NO CHAIN NO RELEASE"), NULL, NULL)) {
            loader->status = SC_LOAD_FAILED;
        }
    } else if (!sc_loader_add_shown_facts(loader) && loader->status == SC_LOAD_DONE) {
        loader->status = SC_LOAD_NOT_NOW;
    }
}

void sc_load_batch_reset(sc_load_batch *batch)
{
    sc_buffer_free(&batch->settings);
    sc_buffer_free(&batch->grants);
    sc_map_free(&batch->missing, NULL);
    *batch = (sc_load_batch){.later_keys = batch->later_keys};
}

sc_load_status sc_record_load(const sc_database *database, sc_text key, sc_load_occasion occasion,
                              sc_load_batch *batch, sc_buffer *out)
{
    size_t start = out->length;
    sc_loader loader = {.database = database,
                        .batch = batch,
                        .is_missing = sc_map_get(&batch->missing, key) != NULL,
                        .out = out,
                        .status = SC_LOAD_FAILED};
    if (sc_record_key_read(key, &loader.key) && read_settings(&loader, key)) {
        loader.status = SC_LOAD_DONE;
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
