/* A session lasts no longer than its connection, since what it learned of one server need not hold for the
 * next. If the connection is found dead before a statement, and held nothing that the application could miss,
 * the statement starts over in a new session. Otherwise it fails, and the next one begins the new session. */
#include "mysql/client.h"

#include <errmsg.h>

#include "lib/link/deferred.h"
#include "lib/statement/engine.h"
#include "mysql/client_session.h"
#include "mysql/codec.h"
#include "mysql/parameters.h"
#include "mysql/result.h"
#include "mysql/rows.h"

static void end_session(sc_client *client)
{
    sc_session_destroy(client->session);
    client->session = NULL;
    client->loss = SC_LOSS_NONE;
}

/* Leaves the text to send in client->sql. */
static sc_client_status render(sc_client *client, const sc_query *query)
{
    sc_error error;
    sc_render_status status = sc_parameters_render(NULL, query->sql, query->parameters, &client->sql, &error);
    if (status == SC_RENDER_NEEDS_DIALECT) {
        sc_failure *failure = &client->failure;
        if (!client->unreachable) {
            sc_failure_set(failure, CR_UNKNOWN_ERROR, "MySQL did not tell its sql_mode and character set");
        }
        const sc_dialect *dialect = sc_session_dialect(client->session);
        if (dialect == NULL) {
            return SC_CLIENT_FAILED;
        }
        status = sc_parameters_render(dialect, query->sql, query->parameters, &client->sql, &error);
    }
    if (status != SC_RENDER_DONE) {
        sc_failure_set(&client->failure, 0, error.message);
        return SC_CLIENT_MISUSED;
    }
    return SC_CLIENT_DONE;
}

static sc_client_status end_in_error(sc_client *client)
{
    sc_connection *connection = client->connection;
    sc_failure_take(&client->failure, connection->mysql);
    bool lost = sc_connection_is_lost(connection);
    sc_session_end(client->session, &(sc_ending){.kind = lost ? SC_ENDING_UNKNOWN : SC_ENDING_ERROR,
                                                 .error = client->failure.code});
    /* An error carries no status. A deadlock ends the transaction, and a CALL may have begun one. */
    bool was_in_transaction = sc_client_in_transaction(client);
    bool status_is_unsure = was_in_transaction || connection->wear == SC_WEAR_STATEFUL;
    if (lost || (status_is_unsure && !sc_connection_read_status(connection))) {
        sc_client_drop_connection(client, SC_LOSS_TO_REPORT);
    } else if (status_is_unsure) {
        sc_session_observe(client->session, (uint16_t)connection->mysql->server_status);
        client->transaction_lost =
            client->transaction_depth > 0 && was_in_transaction && !sc_client_in_transaction(client);
    }
    return SC_CLIENT_FAILED;
}

static sc_ending describe_ending(MYSQL *mysql, uint64_t rows)
{
    bool is_ok_packet = mysql_field_count(mysql) == 0;
    return (sc_ending){
        .is_ok_packet = is_ok_packet,
        .affected_rows = is_ok_packet ? mysql_affected_rows(mysql) : 0,
        .insert_id = is_ok_packet ? mysql_insert_id(mysql) : 0,
        .kind = mysql_more_results(mysql) ? SC_ENDING_MORE : SC_ENDING_DONE,
        .status = (uint16_t)mysql->server_status,
        .warnings = (uint16_t)mysql_warning_count(mysql),
        .rows = rows,
    };
}

/* The results after the first, such as the one that ends a CALL. */
static sc_client_status drain(sc_client *client, sc_ending ending)
{
    while (ending.kind == SC_ENDING_MORE) {
        MYSQL *mysql = client->connection->mysql;
        uint64_t rows;
        if (mysql_next_result(mysql) != 0 || sc_result_record(mysql, NULL, 0, &rows) == SC_RESULT_FAILED) {
            return end_in_error(client);
        }
        ending = describe_ending(mysql, rows);
        sc_session_end(client->session, &ending);
    }
    return SC_CLIENT_DONE;
}

sc_client_status sc_client_refuse_result(sc_client *client)
{
    sc_failure_set(&client->failure, CR_OUT_OF_MEMORY,
                   "The result does not fit in what is left of memory_limit");
    return SC_CLIENT_FAILED;
}

static sc_client_status exchange(sc_client *client, bool fills, size_t largest, sc_client_result *result)
{
    MYSQL *mysql = client->connection->mysql;
    uint64_t rows = 0;
    /* Given a length of 0 the library looks for a NUL, and the buffer still holds the statement before. */
    const char *sql = client->sql.length > 0 ? client->sql.data : "";
    bool is_sent = mysql_send_query(mysql, sql, client->sql.length) == 0;
    if (is_sent && !sc_link_collect(sc_client_link(client))) {
        sc_session_end(client->session, &(sc_ending){.kind = SC_ENDING_UNKNOWN});
        return SC_CLIENT_FAILED;
    }
    sc_result_status read = is_sent && mysql_read_query_result(mysql) == 0
                                ? sc_result_record(mysql, largest > 0 ? &client->rows : NULL, largest, &rows)
                                : SC_RESULT_FAILED;
    if (read == SC_RESULT_FAILED) {
        return end_in_error(client);
    }
    client->connection->last_used = sc_now();
    bool has_rows = mysql_field_count(mysql) > 0;
    result->rows = sc_buffer_text(&client->rows);
    result->affected = has_rows ? rows : mysql_affected_rows(mysql);
    if (!has_rows && mysql_insert_id(mysql) != 0) {
        client->insert_id = mysql_insert_id(mysql);
    }
    sc_ending ending = describe_ending(mysql, rows);
    if (fills && read == SC_RESULT_WHOLE && client->rows.length <= SC_LARGEST_RESULT) {
        ending.result = result->rows;
    } else if (read != SC_RESULT_NAMELESS) {
        ending.unrecorded = SC_REASON_ROWS_TOO_LARGE;
    }
    sc_session_end(client->session, &ending);
    sc_client_status status = drain(client, ending);
    if (status != SC_CLIENT_DONE || read == SC_RESULT_WHOLE) {
        return status;
    }
    if (read == SC_RESULT_TOO_LARGE) {
        return sc_client_refuse_result(client);
    }
    sc_failure_set(&client->failure, CR_CANT_READ_CHARSET,
                   "Column names cannot be read while character_set_results is ucs2, utf16 or utf32");
    return SC_CLIENT_FAILED;
}

static sc_wear wear_of(const sc_answer *answer)
{
    return answer->leaves_state ? SC_WEAR_STATEFUL : answer->only_reads ? SC_WEAR_NONE : SC_WEAR_USED;
}

static sc_client_status prepare_to_send(sc_client *client, const sc_query *query)
{
    sc_client_status status = render(client, query);
    if (status == SC_CLIENT_DONE && !sc_client_reach_database(client)) {
        status = SC_CLIENT_FAILED;
    }
    if (status != SC_CLIENT_DONE) {
        sc_session_end(client->session, &(sc_ending){.kind = SC_ENDING_ERROR});
    }
    return status;
}

static sc_text make_up_count(sc_buffer *rows, const sc_answer *answer)
{
    sc_rows_begin(rows, 1);
    sc_buffer_put_field(rows, answer->column);
    sc_rows_put(rows, (sc_cell){.kind = SC_CELL_INTEGER, .integer = (int64_t)answer->found_rows});
    sc_rows_finish(rows, 1);
    return sc_buffer_text(rows);
}

static sc_text make_up_nothing(sc_buffer *rows)
{
    sc_rows_begin(rows, 0);
    sc_rows_finish(rows, 0);
    return sc_buffer_text(rows);
}

/* The core follows a SET only if it sees the values. */
static sc_client_status inline_settings(sc_client *client, sc_query *query, sc_buffer *storage)
{
    if (query->parameters.length == 0 || !sc_statement_starts_with_set(query->sql)) {
        return SC_CLIENT_DONE;
    }
    sc_client_status status = render(client, query);
    sc_buffer_assign(storage, sc_buffer_text(&client->sql));
    query->sql = sc_buffer_text(storage);
    query->parameters = SC_TEXT("");
    return status;
}

static sc_client_status run(sc_client *client, const sc_query *query, size_t largest,
                            sc_client_result *result)
{
    sc_answer answer;
    sc_step step = sc_session_begin(client->session, query, &answer);
    if (client->owes_error && client->connection != NULL) {
        return end_in_error(client);
    }
    if (step == SC_STEP_HIT) {
        *result = (sc_client_result){.rows = answer.result, .local = answer.local};
        return SC_CLIENT_DONE;
    }
    if (step == SC_STEP_FOUND_ROWS) {
        *result = (sc_client_result){.rows = make_up_count(&client->rows, &answer), .affected = 1};
        return SC_CLIENT_DONE;
    }
    if (step == SC_STEP_DEFERRED) {
        result->rows = make_up_nothing(&client->rows);
        return SC_CLIENT_DONE;
    }
    client->looks_back = answer.looks_back;
    sc_client_status status = prepare_to_send(client, query);
    if (status != SC_CLIENT_DONE) {
        return status;
    }
    sc_connection_note_wear(client->connection, wear_of(&answer));
    client->insert_id = answer.inserts ? 0 : client->insert_id;
    return exchange(client, step == SC_STEP_FILL, largest, result);
}

static sc_client_status attempt(sc_client *client, sc_engine *engine, sc_query query, size_t largest,
                                sc_client_result *result)
{
    sc_client_session(client, engine);
    client->looks_back = false;
    query.format = SC_ROWS_VERSION;
    query.codec = &sc_database_codec;
    *result = (sc_client_result){0};
    sc_buffer settings = {0};
    sc_client_status status = inline_settings(client, &query, &settings);
    if (status == SC_CLIENT_DONE) {
        status = run(client, &query, largest, result);
    }
    sc_buffer_free(&settings);
    return status;
}

sc_client_status sc_client_run(sc_client *client, sc_engine *engine, sc_query query, size_t largest,
                               sc_client_result *result)
{
    if (client->transaction_lost) {
        sc_failure_set(&client->failure, CR_SERVER_GONE_ERROR,
                       "An earlier error ended the transaction, so nothing more can run in it");
        return SC_CLIENT_FAILED;
    }
    sc_client_status status = attempt(client, engine, query, largest, result);
    if (status == SC_CLIENT_FAILED && client->loss == SC_LOSS_HARMLESS && !client->looks_back) {
        end_session(client);
        status = attempt(client, engine, query, largest, result);
    }
    if (status == SC_CLIENT_FAILED && client->loss != SC_LOSS_NONE) {
        client->transaction_lost = client->transaction_depth > 0;
        end_session(client);
    }
    return status;
}

void sc_client_tidy(sc_client *client)
{
    sc_buffer_clear(&client->sql);
    sc_buffer_clear(&client->rows);
}

void sc_client_close(sc_client *client)
{
    if (client->connection != NULL && sc_link_collect(sc_client_link(client))) {
        sc_connection_release(client->connection, &client->login, client->spares);
        client->connection = NULL;
    }
    if (client->session != NULL) {
        end_session(client);
    }
    sc_buffer_free(&client->sql);
    sc_buffer_free(&client->rows);
    sc_dsn_free(&client->login.dsn);
}
