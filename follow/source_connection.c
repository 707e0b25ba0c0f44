/* The part of source.h that connects, sends statements and words their failures. */
#include <errmsg.h>
#include <mysqld_error.h>
#include <stdarg.h>
#include <stdio.h>

#include "follow/source.h"
#include "lib/base/moment.h"

/* For the servers and the balancer to see that connections have closed. */
#define SEARCH_PAUSE (50 * SC_MILLISECOND)

enum {
    MOST_COLUMNS = 16,
    MOST_OPEN = 20,
    MOST_TRIES = 3 * MOST_OPEN,
    MYSQL_TLS_REQUIRED_ERROR = 3159,
};

static const char WHICH_SERVER[] = "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('server_id', "
                                   "'server_uuid', 'hostname', 'port', 'datadir')";

void follow_trouble_set(follow_trouble *trouble, const char *format, ...)
{
    if (trouble->happened) {
        return;
    }
    trouble->happened = true;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(trouble->message, sizeof(trouble->message), format, arguments);
    va_end(arguments);
}

void follow_source_fail(follow_source *source, MYSQL *mysql)
{
    unsigned code = mysql_errno(mysql);
    if (code == ER_SPECIFIC_ACCESS_DENIED_ERROR || code == ER_ACCESS_DENIED_ERROR) {
        source->trouble->needs_operator = true;
        follow_trouble_set(source->trouble,
                           "the account may not read the binlog. Run: "
                           "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO %.*s;",
                           SC_TEXT_ARGUMENTS(sc_buffer_text(&source->account)));
    } else if (code != 0 && (code < CR_MIN_ERROR || code > CR_MAX_ERROR)) {
        follow_trouble_set(source->trouble, "the database answered with error %u: %s", code,
                           mysql_error(mysql));
    } else {
        follow_trouble_set(source->trouble, "lost the database: %s",
                           code != 0 ? mysql_error(mysql) : "it ended the binlog stream");
    }
}

/* NULL if the failure may pass by itself. An account that must use TLS is refused as if its password were
 * wrong. */
static const char *login_advice(const sc_login *login, unsigned code)
{
    switch (code) {
    case ER_ACCESS_DENIED_ERROR:
    case ER_ACCESS_DENIED_NO_PASSWORD_ERROR:
        return login->tls.required
                   ? "Check --user and SELECTCACHE_DB_PASSWORD"
                   : "Check --user and SELECTCACHE_DB_PASSWORD, and whether the account needs --tls";
    case MYSQL_TLS_REQUIRED_ERROR:
        return "Add --tls";
    case CR_SSL_CONNECTION_ERROR:
        return "Check --tls-ca, and that the host in --dsn is the certificate's";
    default:
        return NULL;
    }
}

static MYSQL *connect_anywhere(const sc_login *login, follow_trouble *trouble)
{
    sc_failure failure;
    MYSQL *mysql = sc_login_connect(login, &failure);
    if (mysql == NULL) {
        const char *advice = login_advice(login, failure.code);
        trouble->needs_operator = advice != NULL;
        follow_trouble_set(trouble, "cannot connect to the database: %s%s%s", failure.message,
                           advice != NULL ? ". " : "", advice != NULL ? advice : "");
    }
    return mysql;
}

static bool query(void *link, sc_text sql, sc_row_visitor visit, void *context)
{
    MYSQL *mysql = link;
    MYSQL_RES *result = mysql_real_query(mysql, sql.data, sql.length) == 0 ? mysql_store_result(mysql) : NULL;
    if (result == NULL) {
        return mysql_errno(mysql) == 0;
    }
    size_t count = mysql_num_fields(result) < MOST_COLUMNS ? mysql_num_fields(result) : MOST_COLUMNS;
    for (MYSQL_ROW row; visit != NULL && (row = mysql_fetch_row(result)) != NULL;) {
        const unsigned long *lengths = mysql_fetch_lengths(result);
        sc_text columns[MOST_COLUMNS];
        for (size_t i = 0; i < count; i++) {
            columns[i] = (sc_text){row[i], lengths[i]};
        }
        visit(context, columns, count);
    }
    mysql_free_result(result);
    return true;
}

sc_database follow_source_database(follow_source *source)
{
    return (sc_database){.query = query, .link = source->mysql};
}

static void put_columns(void *out, const sc_text *columns, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sc_buffer_put_field(out, columns[i]);
    }
}

static bool is_same_server(follow_source *source, MYSQL *mysql)
{
    sc_buffer server = {0};
    bool is_known = query(mysql, sc_text_of(WHICH_SERVER), put_columns, &server);
    if (!is_known) {
        follow_source_fail(source, mysql);
    } else if (source->server.length == 0) {
        sc_buffer_assign(&source->server, sc_buffer_text(&server));
    }
    bool is_same = is_known && sc_text_equal(sc_buffer_text(&server), sc_buffer_text(&source->server));
    sc_buffer_free(&server);
    return is_same;
}

/* Wrong connections stay open until the end of the search, or a balancer that goes by load would choose the
 * same server again. They may use up a limit, so a refusal while there are any only lowers `most_open`. */
static MYSQL *search(follow_source *source, size_t *most_open, int *tries)
{
    MYSQL *wrong[MOST_OPEN];
    size_t count = 0;
    MYSQL *found = NULL;
    for (; found == NULL && count < *most_open && !source->trouble->happened; ++*tries) {
        MYSQL *mysql = connect_anywhere(source->login, count == 0 ? source->trouble : &(follow_trouble){0});
        if (mysql == NULL) {
            *most_open = 1;
        } else if (is_same_server(source, mysql)) {
            found = mysql;
        } else {
            wrong[count++] = mysql;
        }
    }
    bool pauses = found == NULL && count > 1;
    while (count > 0) {
        mysql_close(wrong[--count]);
    }
    if (pauses) {
        nanosleep(&(struct timespec){.tv_nsec = SEARCH_PAUSE}, NULL);
    }
    return found;
}

MYSQL *follow_source_connect(follow_source *source)
{
    size_t most_open = MOST_OPEN;
    for (int tries = 0; tries < MOST_TRIES && !source->trouble->happened;) {
        MYSQL *mysql = search(source, &most_open, &tries);
        if (mysql != NULL) {
            return mysql;
        }
    }
    source->trouble->has_moved = !source->trouble->happened;
    follow_trouble_set(source->trouble, "the address in --dsn now leads to another server");
    return NULL;
}

follow_source follow_source_beside(const follow_source *source, follow_trouble *trouble)
{
    follow_source other = {.login = source->login, .trouble = trouble};
    sc_buffer_assign(&other.server, sc_buffer_text(&source->server));
    return other;
}
