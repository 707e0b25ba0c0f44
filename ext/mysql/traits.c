#include "mysql/traits.h"

#include "lib/sql/lexer.h"

static const sc_dialect assumed = {0};

static const char *const stateless[] = {
    "select",   "insert",    "update",  "delete", "replace", "with",   "begin",    "start", "commit",
    "rollback", "savepoint", "release", "(",      "table",   "values", "do",       "show",  "explain",
    "describe", "desc",      "create",  "alter",  "drop",    "rename", "truncate", "load",  NULL,
};
static const char *const selecting[] = {"select", "with", "(", NULL};
static const char *const inserting[] = {"insert", "replace", "load", NULL};
static const char *const lasting[] = {"temporary", "get_lock", NULL};
static const char *const retrospective[] = {"last_insert_id", "row_count", "found_rows", "lastval", NULL};

static bool is_among(sc_token token, const char *const *words)
{
    for (; token.text.length > 0 && *words != NULL; words++) {
        if (sc_fold(token.text.data[0]) == (*words)[0] &&
            sc_text_equal_folded(token.text, sc_text_of(*words))) {
            return true;
        }
    }
    return false;
}

static bool is_user_variable(sc_token token)
{
    return token.kind == SC_TOKEN_VARIABLE && (token.text.length < 2 || token.text.data[1] != '@');
}

sc_traits sc_traits_of(sc_text sql)
{
    sc_lexer lexer = sc_lexer_start(&assumed, sql);
    sc_token token = sc_lexer_next(&lexer);
    sc_traits traits = {.leaves_state = !is_among(token, stateless),
                        .inserts = is_among(token, inserting),
                        .selects = is_among(token, selecting)};
    for (bool ended = false; token.kind != SC_TOKEN_END; token = sc_lexer_next(&lexer)) {
        traits.leaves_state |= ended || is_user_variable(token) || is_among(token, lasting);
        traits.looks_back |= is_among(token, retrospective);
        ended = sc_text_equal(token.text, SC_TEXT(";"));
    }
    return traits;
}

bool sc_traits_is_set(sc_text sql)
{
    sc_lexer lexer = sc_lexer_start(&assumed, sql);
    return sc_text_equal_folded(sc_lexer_next(&lexer).text, SC_TEXT("set"));
}
