#include "lib/sql/comments.h"

#include "lib/sql/lexer.h"

static bool may_count(const char *start, const char *end)
{
    sc_text gap = {start, (size_t)(end - start)};
    return sc_text_contains_folded(gap, "/*!") || sc_text_contains_folded(gap, "/*m!") ||
           sc_text_contains_folded(gap, "/*+");
}

/* Only reading from the start tells a comment from the inside of a string. */
static const char *end_of_statement(sc_lexer *lexer, sc_token token, const char *end)
{
    const char *last = end;
    int depth = 0;
    bool names_column = false; /* a column with no alias is named by its text, up to the next token */
    bool in_comment = false;
    for (; token.kind != SC_TOKEN_END; token = sc_lexer_next(lexer)) {
        char symbol = (char)(token.kind == SC_TOKEN_SYMBOL ? token.text.data[0] : '\0');
        if (token.kind == SC_TOKEN_BROKEN || (symbol == ';' && token.text.data + 1 < end)) {
            return end;
        }
        depth += (symbol == '(') - (symbol == ')');
        if (depth == 0 && token.kind == SC_TOKEN_WORD && (last == end || last[-1] != '.')) {
            names_column |= sc_text_equal_folded(token.text, SC_TEXT("select"));
            names_column &= !sc_text_equal_folded(token.text, SC_TEXT("from"));
        }
        if (symbol != ';') {
            last = token.text.data + token.text.length;
            in_comment = lexer->in_comment;
        }
    }
    return names_column || in_comment || may_count(last, end) ? end : last;
}

sc_text sc_sql_between_comments(const sc_dialect *dialect, sc_text sql)
{
    sql = sc_text_trim(sql);
    if (sql.length == 0) {
        return sql;
    }
    sc_lexer lexer = sc_lexer_start(dialect, sql);
    sc_token first = sc_lexer_next(&lexer);
    const char *start = may_count(sql.data, first.text.data) ? sql.data : first.text.data;
    return (sc_text){start, (size_t)(end_of_statement(&lexer, first, sql.data + sql.length) - start)};
}
