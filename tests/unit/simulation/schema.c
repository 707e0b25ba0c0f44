#include "schema.h"

#include <stdio.h>

#include "lib/base/memory.h"

enum {
    MOST_COLUMNS = 16,
};

#define VERSION "10.11.0-MariaDB"
#define PROBED(level) VERSION "|STRICT_TRANS_TABLES|utf8mb4|shop|" level "|0|0|"
#define TABLE(name)                                                                                          \
    "T|shop|" name "|BASE TABLE|InnoDB\n"                                                                    \
    "C|id|1|int|||int(11)|NO||\nC|kind|2|int|||int(11)|YES||\nC|qty|3|int|||int(11)|YES||\n"                 \
    "I|PRIMARY|0|1|id|"

/* The first whose words are all in the query. A table's name comes in hexadecimal. */
static const struct {
    const char *words[2];
    const char *rows;
} ANSWERS[] = {
    {{"information_schema.COLUMNS", "X'61'"}, TABLE("a")},
    {{"information_schema.COLUMNS", "X'62'"}, TABLE("b")},
    {{"information_schema.", ""}, ""},
    {{"@@character_set_results", ""}, VERSION "|0|utf8mb4|utf8mb4|"},
    {{"SHOW GRANTS", ""}, "GRANT ALL PRIVILEGES ON *.* TO `app`@`%`"},
    {{"SHOW WARNINGS", ""}, ""},
};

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

bool schema_answer(sc_text query, bool reads_committed, sc_row_visitor visit, void *context)
{
    if (has(query, "@@sql_auto_is_null")) {
        give(reads_committed ? PROBED("READ-COMMITTED") : PROBED("REPEATABLE-READ"), visit, context);
        return true;
    }
    for (size_t i = 0; i < SC_COUNT(ANSWERS); i++) {
        if (has(query, ANSWERS[i].words[0]) && has(query, ANSWERS[i].words[1])) {
            give(ANSWERS[i].rows, visit, context);
            return true;
        }
    }
    if (!has(query, " FROM `shop`.")) {
        fprintf(stderr, "The simulated database must be taught: %.*s\n", SC_TEXT_ARGUMENTS(query));
        abort();
    }
    return false;
}
