/* What stands before the body of a trigger, routine or event. */
#include "lib/sql/scan.h"

/* Returns whether one has a default, which may be any expression. */
static bool take_parameters(sc_scan *scan)
{
    bool has_default = false;
    size_t depth = 0;
    bool expects_name = false;
    for (; !sc_scan_at_end(scan) && !(scan->previous.symbol == ')' && depth == 0); sc_scan_advance(scan)) {
        has_default |= scan->token.keyword == SC_WORD_DEFAULT;
        if (scan->token.kind == SC_TOKEN_SYMBOL) {
            depth += scan->token.symbol == '(';
            depth -= scan->token.symbol == ')' && depth > 0;
            expects_name = depth == 1 && scan->token.symbol != ')';
        } else if (expects_name && sc_scan_is_name(&scan->token) &&
                   !sc_is_one_of(scan->token.text, "in out inout")) {
            sc_name_list_add(&scan->locals, sc_scan_spelling(scan, &scan->token));
            expects_name = false;
        }
    }
    return has_default;
}

static bool is_characteristic(const sc_lexeme *token)
{
    return token->kind == SC_TOKEN_STRING ||
           sc_is_one_of(token->text, "comment language sql not deterministic contains no modifies reads data "
                                     "security definer invoker");
}

/* Whether the token is still part of a routine's heading: its characteristics, and a function's type. */
static bool in_heading(const sc_scan *scan, bool function)
{
    if (scan->next.symbol == ':') {
        return false;
    }
    switch (scan->token.keyword) {
    case SC_WORD_BEGIN:
    case SC_WORD_RETURN:
    case SC_WORD_IF:
    case SC_WORD_CASE:
    case SC_WORD_LOOP:
    case SC_WORD_WHILE:
    case SC_WORD_REPEAT:
    case SC_WORD_FOR:
        return false;
    default:
        return function || is_characteristic(&scan->token);
    }
}

bool sc_scan_heading(sc_scan *scan)
{
    sc_keyword kind = scan->token.keyword;
    if (kind == SC_WORD_EVENT) {
        return sc_scan_skip_past(scan, SC_WORD_DO);
    }
    if (kind == SC_WORD_TRIGGER) {
        sc_scan_skip_to(scan, SC_WORD_FOR);
        if (sc_scan_skip_past(scan, SC_WORD_ROW) &&
            (sc_scan_take(scan, SC_WORD_FOLLOWS) || sc_scan_take(scan, SC_WORD_PRECEDES))) {
            sc_scan_advance(scan);
        }
    } else {
        scan->lost |= take_parameters(scan) && scan->in_program;
        while (!sc_scan_at_end(scan) && in_heading(scan, kind == SC_WORD_FUNCTION)) {
            sc_scan_advance(scan);
        }
    }
    return !sc_scan_at_end(scan);
}
