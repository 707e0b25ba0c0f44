#include "follow/source.h"

#include <stdio.h>

#include "lib/base/memory.h"
#include "lib/sql/dialect.h"

enum {
    FIRST_MYSQL_WITH_NEW_WORDS = 80200,
    REPLICA_SQL_RUNNING_COLUMN = 11,
};

typedef struct {
    follow_source *source;
    follow_position position;
    bool yes;
} answer;

/* After any trouble nothing more is asked, so that a hung database costs one timeout. */
static bool ask(follow_source *source, const char *sql, sc_row_visitor visit, answer *result)
{
    *result = (answer){.source = source};
    sc_database database = follow_source_database(source);
    if (!source->trouble->happened && !database.query(database.link, sc_text_of(sql), visit, result)) {
        follow_source_fail(source, source->mysql);
    }
    return !source->trouble->happened;
}

static void read_server(void *context, const sc_text *columns, size_t count)
{
    answer *result = context;
    follow_source *source = result->source;
    if (count < 5) {
        return;
    }
    sc_buffer_assign(&source->version, columns[0]);
    source->mariadb = sc_dialect_of(columns[0], SC_TEXT(""), SC_TEXT("utf8mb4")).mariadb;
    source->has_new_words =
        !source->mariadb && mysql_get_server_version(source->mysql) >= FIRST_MYSQL_WITH_NEW_WORDS;
    result->yes = sc_text_equal(columns[1], SC_TEXT("1"));
    source->commits_in_order = sc_text_equal(columns[2], SC_TEXT("1"));
    sc_buffer_assign(&source->account, columns[3]);
    source->logs_replicated_writes = sc_text_equal(columns[4], SC_TEXT("1"));
}

static bool log_in(follow_source *source)
{
    MYSQL *mysql = follow_source_connect(source);
    if (mysql == NULL) {
        return false;
    }
    if (source->mysql != NULL) {
        mysql_close(source->mysql);
    }
    source->mysql = mysql;
    answer none;
    return ask(source, "SET autocommit = 1, sql_mode = ''", read_server, &none);
}

bool follow_source_open(follow_source *source)
{
    answer binlog;
    if (!log_in(source) ||
        !ask(source,
             "SELECT @@version, @@log_bin + 0, 1 /*!50700 AND @@binlog_order_commits */, "
             "CONCAT(QUOTE(LEFT(CURRENT_USER, CHAR_LENGTH(CURRENT_USER) - CHAR_LENGTH(host) - 1)), '@', "
             "QUOTE(host)), @@log_slave_updates + 0 "
             "FROM (SELECT SUBSTRING_INDEX(CURRENT_USER, '@', -1) AS host) AS account",
             read_server, &binlog)) {
        return false;
    }
    if (!binlog.yes) {
        source->trouble->needs_operator = true;
        follow_trouble_set(
            source->trouble,
            "the binlog is off. Set log_bin = binlog and binlog_format = ROW under [mysqld] in the "
            "database's configuration, remove any skip_log_bin, and restart it");
    }
    return binlog.yes;
}

void follow_source_close(follow_source *source)
{
    if (source->mysql != NULL) {
        mysql_close(source->mysql);
    }
    sc_buffer_free(&source->server);
    sc_buffer_free(&source->version);
    sc_buffer_free(&source->account);
    sc_buffer_free(&source->end_file);
}

static void read_end(void *context, const sc_text *columns, size_t count)
{
    answer *result = context;
    if (count >= 4 && columns[0].data != NULL) {
        sc_buffer_assign(&result->source->end_file, columns[0]);
        result->source->is_filtered = columns[2].length > 0 || columns[3].length > 0;
        result->yes = follow_file_number(columns[0], &result->position.file) &&
                      sc_text_to_number(columns[1], &result->position.offset);
    }
}

static void note_row(void *context, const sc_text *columns, size_t count)
{
    (void)columns, (void)count;
    ((answer *)context)->yes = true;
}

static void read_replica(void *context, const sc_text *columns, size_t count)
{
    ((answer *)context)->yes |= count > REPLICA_SQL_RUNNING_COLUMN &&
                                sc_text_equal(columns[REPLICA_SQL_RUNNING_COLUMN], SC_TEXT("Yes"));
}

/* MariaDB keeps SHOW REPLICA STATUS behind one more grant, and the other nodes of a Galera cluster count too.
 */
static bool applies_replicated_writes(follow_source *source)
{
    answer applies;
    if (source->mariadb) {
        ask(source,
            "SHOW STATUS WHERE Variable_name IN ('Slaves_running', 'wsrep_cluster_size') AND Value > 0",
            note_row, &applies);
    } else {
        ask(source, source->has_new_words ? "SHOW REPLICA STATUS" : "SHOW SLAVE STATUS", read_replica,
            &applies);
    }
    return applies.yes;
}

bool follow_source_check_role(follow_source *source)
{
    if (!source->logs_replicated_writes && applies_replicated_writes(source)) {
        source->trouble->needs_operator = true;
        follow_trouble_set(
            source->trouble,
            "the database keeps the writes that it replicates out of its binlog. Give --dsn the "
            "primary, or set %s = ON under [mysqld] and restart the database",
            source->has_new_words ? "log_replica_updates" : "log_slave_updates");
    }
    return !source->trouble->happened;
}

bool follow_source_end(follow_source *source, follow_position *end)
{
    answer status;
    if (ask(source, source->has_new_words ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS", read_end,
            &status) &&
        !status.yes) {
        follow_trouble_set(source->trouble, "the database does not say where its binlog ends");
    }
    *end = status.position;
    return !source->trouble->happened;
}

static void read_snapshot(void *context, const sc_text *columns, size_t count)
{
    answer *result = context;
    if (count < 2 || columns[1].data == NULL) {
        return;
    }
    if (sc_text_contains_folded(columns[0], "file")) {
        result->yes = follow_file_number(columns[1], &result->position.file);
    } else {
        sc_text_to_number(columns[1], &result->position.offset);
    }
}

static follow_visibility ask_by_position(follow_source *source, follow_position position)
{
    if (follow_position_is_before(source->visible, position)) {
        answer snapshot;
        if (!ask(source, "SHOW STATUS LIKE 'binlog_snapshot_%'", read_snapshot, &snapshot) || !snapshot.yes) {
            return FOLLOW_VISIBILITY_UNKNOWN;
        }
        source->visible = snapshot.position;
    }
    return follow_position_is_before(source->visible, position) ? FOLLOW_NOT_YET_VISIBLE : FOLLOW_VISIBLE;
}

static void read_truth(void *context, const sc_text *columns, size_t count)
{
    ((answer *)context)->yes = count > 0 && sc_text_equal(columns[0], SC_TEXT("1"));
}

follow_visibility follow_source_visibility(follow_source *source, const follow_mark *mark)
{
    if (source->mariadb) {
        return ask_by_position(source, mark->position);
    }
    char sql[sizeof(mark->gtid) + 64];
    snprintf(sql, sizeof(sql), "SELECT GTID_SUBSET('%s', @@global.gtid_executed)", mark->gtid);
    answer executed;
    if (mark->gtid[0] == '\0' || !source->commits_in_order || !ask(source, sql, read_truth, &executed)) {
        return FOLLOW_VISIBILITY_UNKNOWN;
    }
    return executed.yes ? FOLLOW_VISIBLE : FOLLOW_NOT_YET_VISIBLE;
}

/* A MySQL transaction owns its GTID, or counts as anonymous, from before it is logged until it has committed.
 */
bool follow_source_is_settled(follow_source *source)
{
    answer idle;
    return source->mariadb ||
           (ask(source,
                "SHOW STATUS WHERE Variable_name = 'Ongoing_anonymous_transaction_count' AND Value = 0 "
                "AND @@global.gtid_owned = ''",
                note_row, &idle) &&
            idle.yes);
}
