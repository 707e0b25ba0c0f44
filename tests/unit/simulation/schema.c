#include "schema.h"

#include <stdio.h>

#include "lib/base/memory.h"

enum {
    MOST_COLUMNS = 32,
};

#define COLUMNS "C|id|1|int|||int(11)|NO||\nC|kind|2|int|||int(11)|YES||\nC|qty|3|int|||int(11)|YES||\n"
#define TABLE(name) "T|shop|" name "|BASE TABLE|InnoDB\n" COLUMNS "I|PRIMARY|0|1|id|"
#define TRIGGER "\nG|" TRIGGER_BODY "|STRICT_TRANS_TABLES|mirror|UPDATE|AFTER"
#define SHOWN(table, column) "`shop`.`" table "`.`" column "` AS `" column "`"
#define VIEW_OF(table)                                                                                       \
    "T|shop|v|VIEW|\n" COLUMNS                                                                               \
    "V|select " SHOWN(table, "id") "," SHOWN(table, "kind") "," SHOWN(table, "qty") " from `shop`.`" table   \
                                                                                    "`"

typedef enum {
    ALWAYS,
    WITH_TRIGGER,
    WITH_VIEW_OF_B,
} condition;

/* The first that holds, and whose words are all in the query. A table's name comes in hexadecimal. */
static const struct {
    const char *words[2];
    const char *rows; /* NULL: it is refused */
    condition when;
} ANSWERS[] = {
    {{"information_schema.COLUMNS", "X'61'"}, TABLE("a") TRIGGER, WITH_TRIGGER},
    {{"information_schema.COLUMNS", "X'61'"}, TABLE("a"), ALWAYS},
    {{"information_schema.COLUMNS", "X'62'"}, TABLE("b"), ALWAYS},
    {{"information_schema.COLUMNS", "X'76'"}, VIEW_OF("b"), WITH_VIEW_OF_B},
    {{"information_schema.COLUMNS", "X'76'"}, VIEW_OF("a"), ALWAYS},
    {{"SHOW CREATE TRIGGER", ""}, "mirror|STRICT_TRANS_TABLES|CREATE " TRIGGER_TEXT "|utf8mb4", WITH_TRIGGER},
    {{"SHOW CREATE TRIGGER", ""}, NULL, ALWAYS},
    {{"SHOW FULL TABLES", "'v'"}, "v|VIEW", ALWAYS},
    {{"SHOW FULL TABLES", "'a'"}, "a|BASE TABLE", ALWAYS},
    {{"SHOW FULL TABLES", "'b'"}, "b|BASE TABLE", ALWAYS},
    {{"information_schema.", ""}, "", ALWAYS},
    {{"SHOW GRANTS", ""}, "GRANT ALL PRIVILEGES ON *.* TO `app`@`%`", ALWAYS},
    {{"SHOW WARNINGS", ""}, "", ALWAYS},
};

/* For the rows of a SELECT without a table. */
static const struct {
    const char *word;
    const char *value;
} SETTINGS[] = {
    {"@@version", "10.11.0-MariaDB"},
    {"@@GLOBAL.", "default"},
    {"@@lc_time_names", "en_US"},
    {"@@group_concat_max_len", "1024"},
    {"@@default_", "0"},
    {"@@max_sort_length", "1024"},
    {"@@sql_mode", "STRICT_TRANS_TABLES"},
    {"@@character_set_", "utf8mb4"},
    {"DATABASE()", "shop"},
    {"@@sql_auto_is_null", "0"},
    {"@@sql_select_limit", "0"},
    {"@@lower_case_table_names", "0"},
    {"@@partial_revokes", "0"},
    {"CURRENT_ROLE()", NULL},
    {"@@init_connect", ""},
    {"@@collation_", "utf8mb4_general_ci"},
    {"@@time_zone", "SYSTEM"},
    {"@@hostname", "web1"},
    {"@@socket", NULL},
    {"@@port", "3306"},
    {"@@datadir", "/data/"},
    {"UUID_SHORT()", "1"},
    {"read_only", "0"},
    {"USER()", "app@localhost"},
    {"CONNECTION_ID()", "1"},
};

static _Noreturn void give_up(sc_text words)
{
    fprintf(stderr, "The simulated database must be taught: %.*s\n", SC_TEXT_ARGUMENTS(words));
    abort();
}

static bool has(sc_text query, const char *words)
{
    return memmem(query.data, query.length, words, strlen(words)) != NULL;
}

/* A bar ends a column, and an empty one is NULL. */
static void give(const char *rows, sc_row_visitor visit, void *context)
{
    sc_text columns[MOST_COLUMNS];
    size_t count = 0;
    for (bool more = *rows != '\0'; more;) {
        size_t length = strcspn(rows, "|\n");
        columns[count++] = (sc_text){length > 0 ? rows : NULL, length};
        if (rows[length] != '|') {
            visit(context, columns, count);
            count = 0;
        }
        more = rows[length] != '\0';
        rows += length + 1;
    }
}

static sc_text setting(sc_text column, const database_link *link)
{
    if (has(column, "@@div_precision_increment")) {
        return (sc_text){&"0123456789"[link->precision], 1};
    }
    if (has(column, "CURRENT_USER()")) {
        return link->has_account_of_host ? SC_TEXT("app@web1") : SC_TEXT("app@%");
    }
    if (has(column, "@@server_")) {
        return link->route.is_to_replica ? SC_TEXT("2") : SC_TEXT("1");
    }
    if (has(column, "@@bind_address")) {
        return sc_text_of(link->route.bound_to != NULL ? link->route.bound_to : "*");
    }
    if (has(column, "CAST(USER()") && link->route.is_elsewhere) {
        return SC_TEXT("app@web");
    }
    if (has(column, "_isolation")) {
        return link->reads_committed ? SC_TEXT("READ-COMMITTED") : SC_TEXT("REPEATABLE-READ");
    }
    for (size_t i = 0; i < SC_COUNT(SETTINGS); i++) {
        if (has(column, SETTINGS[i].word)) {
            return SETTINGS[i].value != NULL ? sc_text_of(SETTINGS[i].value) : (sc_text){0};
        }
    }
    give_up(column);
}

static void give_settings(sc_text query, const database_link *link, sc_row_visitor visit, void *context)
{
    const sc_text separator = SC_TEXT(" UNION ALL ");
    for (const char *start = query.data, *end = start + query.length; start < end;) {
        const char *next = memmem(start, (size_t)(end - start), separator.data, separator.length);
        sc_text value = setting((sc_text){start, (size_t)((next != NULL ? next : end) - start)}, link);
        visit(context, &value, 1);
        start = next != NULL ? next + separator.length : end;
    }
}

static bool holds(condition when)
{
    definitions now = history_at(history_latest())->defined;
    return when == ALWAYS || (when == WITH_TRIGGER ? now.has_trigger : now.viewed == 1);
}

schema_outcome schema_answer(sc_text query, const database_link *link, sc_row_visitor visit, void *context)
{
    if (has(query, " FROM `shop`.") || has(query, "WITH CONSISTENT SNAPSHOT")) {
        return SCHEMA_OPENS_SNAPSHOT;
    }
    for (size_t i = 0; i < SC_COUNT(ANSWERS); i++) {
        if (holds(ANSWERS[i].when) && has(query, ANSWERS[i].words[0]) && has(query, ANSWERS[i].words[1])) {
            give(ANSWERS[i].rows != NULL ? ANSWERS[i].rows : "", visit, context);
            return ANSWERS[i].rows != NULL ? SCHEMA_ANSWERED : SCHEMA_REFUSED;
        }
    }
    give_settings(query, link, visit, context);
    return SCHEMA_ANSWERED;
}
