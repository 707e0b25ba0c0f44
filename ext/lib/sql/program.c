/* Stored programs: steps through blocks, branches and loops to each plain statement within them. That
 * classifies a body, and tells which semicolon ends a definition. */
#include "lib/sql/scan.h"

enum {
    DEEPEST_BLOCK = 64,
};

typedef struct {
    size_t outer_locals;
    bool is_handler;         /* it ends with its one statement */
    sc_diagnostics answered; /* the most that a statement which has surely run by now answers for */
} block;

typedef struct {
    sc_scan *scan;
    bool classifies; /* otherwise plain statements are only passed over */
    sc_statement_kind reach;
    size_t depth;
    block blocks[DEEPEST_BLOCK + 1]; /* by depth */
} program;

static void widen(program *state, sc_statement_kind kind)
{
    static const int ranks[] = {[SC_STATEMENT_READ] = 0,
                                [SC_STATEMENT_WRITE] = 1,
                                [SC_STATEMENT_SET] = 2,
                                [SC_STATEMENT_UNKNOWN] = 3};
    if (ranks[kind] > ranks[state->reach]) {
        state->reach = kind;
    }
}

static sc_statement_kind reach_of(const sc_statement *statement, sc_statement_kind kind)
{
    switch (kind) {
    case SC_STATEMENT_READ:
    case SC_STATEMENT_WRITE:
    case SC_STATEMENT_UNKNOWN:
        return kind;
    case SC_STATEMENT_CALL: /* the procedure's own body tells */
        return SC_STATEMENT_READ;
    case SC_STATEMENT_TRUNCATE:
    case SC_STATEMENT_BEGIN:
    case SC_STATEMENT_END:
    case SC_STATEMENT_SAVEPOINT:
        return SC_STATEMENT_WRITE;
    case SC_STATEMENT_SET:
        return statement->computed || statement->assignment_count > 0 ? SC_STATEMENT_SET : SC_STATEMENT_READ;
    case SC_STATEMENT_DDL:
        return statement->temporary ? SC_STATEMENT_SET : SC_STATEMENT_UNKNOWN;
    default:
        return SC_STATEMENT_SET;
    }
}

static bool may_commit(const sc_statement *statement, sc_statement_kind kind)
{
    switch (kind) {
    case SC_STATEMENT_READ:
    case SC_STATEMENT_WRITE:
    case SC_STATEMENT_CALL:
        return false;
    case SC_STATEMENT_SET: /* it may be of autocommit */
        return reach_of(statement, kind) == SC_STATEMENT_SET;
    case SC_STATEMENT_DDL:
        return !statement->temporary;
    default:
        return true;
    }
}

/* Returns what later questions hear of this statement, and no longer of the caller's. */
static sc_diagnostics take_plain_statement(program *state)
{
    sc_scan *scan = state->scan;
    sc_diagnostics answers = SC_DIAGNOSTICS_NONE;
    if (state->classifies) {
        bool selects = scan->token.keyword == SC_WORD_SELECT;
        size_t names = scan->statement->name_count;
        scan->statement->temporary = false;
        sc_statement_kind kind = sc_scan_statement(scan);
        widen(state, reach_of(scan->statement, kind));
        scan->statement->sets_next_transaction |= kind == SC_STATEMENT_NEXT_TRANSACTION;
        scan->statement->may_commit |= may_commit(scan->statement, kind);
        selects &=
            scan->statement->name_count > names && (scan->statement->names[names].flags & SC_NAME_TABLE);
        answers = selects                      ? SC_DIAGNOSTICS_FOUND_ROWS
                  : kind == SC_STATEMENT_WRITE ? SC_DIAGNOSTICS_OTHER
                                               : SC_DIAGNOSTICS_NONE;
    }
    sc_scan_skip_to(scan, SC_WORD_NONE);
    return answers;
}

static void open_block(program *state)
{
    if (state->depth < DEEPEST_BLOCK) {
        sc_diagnostics answered = state->blocks[state->depth].answered;
        state->blocks[++state->depth] =
            (block){.outer_locals = state->scan->locals.count, .answered = answered};
    } else {
        state->scan->lost = true;
    }
}

static void close_block(program *state)
{
    if (state->depth > 0) {
        state->scan->locals.count = state->blocks[state->depth--].outer_locals;
    } else {
        state->scan->lost = true;
    }
}

/* Reads a condition up to the word that must follow it. */
static void take_condition(sc_scan *scan, sc_keyword closing)
{
    sc_scan_query(scan, SC_STOP_BRANCH);
    scan->lost |= scan->token.keyword != closing;
    if (closing != SC_WORD_WHEN) {
        sc_scan_take(scan, closing);
    }
}

static void skip_handled_conditions(sc_scan *scan)
{
    do {
        if (sc_text_equal_folded(scan->token.text, SC_TEXT("sqlexception"))) {
            sc_scan_refuse(scan, "it handles every error, so that a timeout could pass for a result");
        }
        if (sc_scan_take(scan, SC_WORD_SQLSTATE)) {
            sc_scan_take(scan, SC_WORD_VALUE);
        }
        sc_scan_take(scan, SC_WORD_NOT);
        if (!sc_scan_at_end(scan)) {
            sc_scan_advance(scan);
        }
    } while (sc_scan_take_symbol(scan, ','));
}

/* Returns false for a handler, whose statement is still to come. */
static bool take_declaration(program *state)
{
    sc_scan *scan = state->scan;
    if (scan->next.keyword == SC_WORD_HANDLER) {
        sc_scan_skip_past(scan, SC_WORD_FOR);
        skip_handled_conditions(scan);
        open_block(state);
        state->blocks[state->depth].is_handler = true;
        sc_diagnostics_raise(&state->blocks[state->depth].answered, SC_DIAGNOSTICS_OTHER);
        return false;
    }
    sc_keyword kind = scan->next.keyword;
    do {
        sc_text name = sc_scan_take_name(scan).name;
        if (kind != SC_WORD_CURSOR && kind != SC_WORD_CONDITION) {
            sc_name_list_add(&scan->locals, name);
        }
    } while (sc_scan_take_symbol(scan, ','));
    if (sc_is_one_of(scan->next.text, "of type")) {
        sc_scan_refuse(scan, "it takes a variable's type from a table");
    }
    if (sc_scan_skip_past(scan, kind == SC_WORD_CURSOR ? SC_WORD_FOR : SC_WORD_DEFAULT)) {
        sc_scan_query(scan, 0);
    }
    return true;
}

/* Takes the words that lead to a statement within a block, branch or loop. Returns false at any other. */
static bool take_opening(program *state)
{
    sc_scan *scan = state->scan;
    sc_keyword keyword = scan->token.keyword;
    sc_keyword closing = SC_WORD_NONE;
    switch (keyword) {
    case SC_WORD_IF:
    case SC_WORD_ELSEIF:
    case SC_WORD_WHEN:
        closing = SC_WORD_THEN;
        break;
    case SC_WORD_CASE:
        closing = SC_WORD_WHEN;
        break;
    case SC_WORD_WHILE:
    case SC_WORD_FOR:
        closing = SC_WORD_DO;
        break;
    case SC_WORD_BEGIN:
    case SC_WORD_LOOP:
    case SC_WORD_REPEAT:
    case SC_WORD_ELSE:
        break;
    default:
        return false;
    }
    if (keyword != SC_WORD_ELSEIF && keyword != SC_WORD_WHEN && keyword != SC_WORD_ELSE) {
        open_block(state);
    } else if (state->depth > 0) {
        state->blocks[state->depth].answered = state->blocks[state->depth - 1].answered;
    }
    sc_scan_advance(scan);
    if (closing != SC_WORD_NONE) {
        take_condition(scan, closing);
    } else if (sc_scan_take(scan, SC_WORD_NOT)) {
        sc_scan_take(scan, SC_WORD_ATOMIC);
    }
    return true;
}

/* Returns whether it has reached the end of a statement. */
static bool take_words(program *state, sc_diagnostics *answers)
{
    sc_scan *scan = state->scan;
    scan->common_tables.count = 0;
    if (scan->next.symbol == ':') {
        sc_scan_advance(scan); /* a label */
        sc_scan_advance(scan);
        return false;
    }
    if (take_opening(state)) {
        return false;
    }
    if (scan->token.keyword == SC_WORD_GET) {
        sc_scan_refuse(scan, "it asks about an earlier statement");
        scan->statement->diagnostics = SC_DIAGNOSTICS_OTHER;
    }
    switch (scan->token.keyword) {
    case SC_WORD_OPEN:
        sc_scan_advance(scan);
        sc_scan_take_name(scan); /* in `OPEN c(1)`, c is no function */
        sc_scan_query(scan, 0);
        return true;
    case SC_WORD_DECLARE:
        sc_scan_advance(scan);
        return take_declaration(state);
    case SC_WORD_END:
    case SC_WORD_UNTIL:
        close_block(state);
        /* fall through */
    case SC_WORD_RETURN:
    case SC_WORD_SIGNAL:
    case SC_WORD_RESIGNAL:
    case SC_WORD_GET:
    case SC_WORD_FETCH:
    case SC_WORD_CLOSE:
    case SC_WORD_LEAVE:
    case SC_WORD_ITERATE:
        sc_scan_advance(scan);
        sc_scan_query(scan, 0);
        return true;
    default:
        *answers = take_plain_statement(state);
        return true;
    }
}

/* The same. In `UPDATE ...; IF ROW_COUNT() = 0` the body asks nothing about the statement before its call. */
static bool take_step(program *state)
{
    sc_statement *statement = state->scan->statement;
    sc_diagnostics earlier = statement->diagnostics;
    sc_diagnostics answers = SC_DIAGNOSTICS_NONE;
    statement->diagnostics = SC_DIAGNOSTICS_NONE;
    bool has_ended = take_words(state, &answers);
    sc_diagnostics asked = statement->diagnostics > SC_DIAGNOSTICS_FOUND_ROWS ? SC_DIAGNOSTICS_FOUND_ROWS
                                                                              : statement->diagnostics;
    statement->looks_back |= state->classifies && asked != SC_DIAGNOSTICS_NONE;
    statement->diagnostics =
        asked > state->blocks[state->depth].answered && asked > earlier ? asked : earlier;
    sc_diagnostics_raise(&state->blocks[state->depth].answered, answers);
    while (has_ended && state->blocks[state->depth].is_handler) {
        close_block(state);
    }
    return has_ended;
}

/* Stops at the semicolon, or the end, that follows the body. */
static sc_statement_kind take_body(sc_scan *scan, bool classifies)
{
    program state = {.scan = scan, .classifies = classifies, .reach = SC_STATEMENT_READ};
    /* Oracle mode has another grammar for programs. */
    scan->lost |= sc_scan_dialect(scan)->oracle;
    while (!scan->lost && !(take_step(&state) && state.depth == 0)) {
        scan->lost |= scan->token.kind == SC_TOKEN_END;
        sc_scan_take_symbol(scan, ';');
    }
    return state.reach;
}

void sc_scan_skip_program(sc_scan *scan)
{
    sc_statement *statement = scan->statement;
    size_t name_count = statement->name_count;
    if (sc_scan_heading(scan)) {
        take_body(scan, false);
    }
    /* Defining a program runs none of it. */
    statement->name_count = name_count;
    statement->diagnostics = SC_DIAGNOSTICS_NONE;
}

sc_statement_kind sc_scan_program(sc_scan *scan)
{
    scan->in_program = true;
    if (scan->token.keyword == SC_WORD_CREATE) {
        sc_scan ahead = *scan;
        sc_keyword kind = sc_scan_object_kind(&ahead);
        if (kind == SC_WORD_TRIGGER || kind == SC_WORD_PROCEDURE || kind == SC_WORD_FUNCTION) {
            *scan = ahead;
            scan->lost |= !sc_scan_heading(scan);
        }
    }
    sc_statement_kind reach = take_body(scan, true);
    while (sc_scan_take_symbol(scan, ';')) {
    }
    return scan->token.kind == SC_TOKEN_END ? reach : SC_STATEMENT_UNKNOWN;
}
