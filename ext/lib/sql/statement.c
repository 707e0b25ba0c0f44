/* Takes the wrappers off a statement, and tells its kind by its first words. */
#include "lib/base/memory.h"
#include "lib/sql/scan.h"

/* SELECT FOUND_ROWS() [[AS] alias], from its first word. */
static void match_only_found_rows(sc_scan *scan)
{
    sc_scan ahead = *scan;
    sc_scan_advance(&ahead);
    sc_text column = {ahead.token.text.data, ahead.token.text.length + 2};
    sc_scan_advance(&ahead);
    if (!sc_scan_take_symbol(&ahead, '(') || ahead.token.text.data != column.data + column.length - 1 ||
        !sc_scan_take_symbol(&ahead, ')')) {
        return;
    }
    bool aliased = sc_scan_take(&ahead, SC_WORD_AS) || !sc_scan_at_end(&ahead);
    const sc_lexeme *alias = &ahead.token;
    if (aliased) {
        bool quoted = alias->kind == SC_TOKEN_STRING && alias->text.data[0] == '\'';
        if (!(quoted || sc_scan_is_name(alias)) || !sc_dialect_quotes_alike(alias->text)) {
            return;
        }
        column = sc_scan_spelling(&ahead, alias);
        sc_scan_advance(&ahead);
    }
    if (sc_scan_at_end(&ahead)) {
        scan->statement->diagnostics = SC_DIAGNOSTICS_ONLY_FOUND_ROWS;
        scan->statement->subject = column;
    }
}

static sc_statement_kind scan_read(sc_scan *scan)
{
    if (scan->token.keyword == SC_WORD_SELECT && scan->next.keyword == SC_WORD_FOUND_ROWS &&
        scan->previous.kind == SC_TOKEN_END) {
        match_only_found_rows(scan);
    }
    sc_scan_query(scan, scan->token.keyword == SC_WORD_WITH ? SC_STOP_CHANGE : 0);
    sc_scan_expect(scan, !scan->lost); /* few valid reads are too deep or too foreign to follow */
    return sc_scan_at_end(scan) ? SC_STATEMENT_READ : sc_scan_change(scan);
}

/* TRUNCATE and REPAIR. */
static sc_statement_kind scan_truncate(sc_scan *scan)
{
    if (scan->previous.keyword == SC_WORD_REPAIR) {
        while (sc_scan_take(scan, SC_WORD_NO_WRITE_TO_BINLOG) || sc_scan_take(scan, SC_WORD_LOCAL)) {
        }
        if (scan->token.keyword == SC_WORD_VIEW) {
            return SC_STATEMENT_DDL;
        }
        sc_scan_take(scan, SC_WORD_TABLES);
    }
    sc_scan_take(scan, SC_WORD_TABLE);
    do {
        sc_scan_add_name(scan, sc_scan_take_name(scan), SC_NAME_TABLE | SC_NAME_TRUNCATE);
    } while (sc_scan_take_symbol(scan, ','));
    return SC_STATEMENT_TRUNCATE;
}

static sc_statement_kind scan_show(sc_scan *scan)
{
    sc_keyword what = scan->token.keyword;
    if (what == SC_WORD_WARNINGS || what == SC_WORD_ERRORS || what == SC_WORD_COUNT) {
        scan->statement->diagnostics = SC_DIAGNOSTICS_OTHER;
    }
    sc_text subject =
        sc_text_equal_folded(scan->token.text, SC_TEXT("full")) ? scan->next.text : scan->token.text;
    scan->statement->shows_definitions = sc_is_one_of(subject, "columns fields tables");
    sc_scan_skip_to(scan, SC_WORD_WHERE);
    sc_scan_query(scan, 0);
    return scan->statement->shows_definitions ? SC_STATEMENT_READ : SC_STATEMENT_HARMLESS;
}

static sc_statement_kind scan_flush(sc_scan *scan)
{
    for (; !sc_scan_at_end(scan); sc_scan_advance(scan)) {
        if (scan->token.keyword == SC_WORD_LOCK ||
            (scan->token.keyword == SC_WORD_FOR && scan->next.keyword == SC_WORD_EXPORT)) {
            return SC_STATEMENT_LOCK;
        }
        scan->statement->writes_unknown |= scan->token.keyword == SC_WORD_PRIVILEGES;
    }
    return scan->statement->writes_unknown ? SC_STATEMENT_DDL : SC_STATEMENT_HARMLESS;
}

static sc_statement_kind scan_xa(sc_scan *scan)
{
    scan->statement->uses_xa |= scan->token.keyword != SC_WORD_RECOVER;
    switch (scan->token.keyword) {
    case SC_WORD_START:
    case SC_WORD_BEGIN:
        return SC_STATEMENT_BEGIN;
    case SC_WORD_RECOVER:
        return SC_STATEMENT_HARMLESS;
    default:
        /* The transaction may have been prepared by another connection. */
        scan->statement->writes_unknown |= scan->token.keyword == SC_WORD_COMMIT;
        return SC_STATEMENT_END;
    }
}

static sc_statement_kind scan_use(sc_scan *scan)
{
    sc_name schema = sc_scan_take_name(scan);
    /* Adding it checks its character set. */
    scan->statement->name_count = sc_scan_add_name(scan, schema, 0);
    scan->statement->subject = schema.name;
    return scan->statement->writes_unknown ? SC_STATEMENT_UNKNOWN : SC_STATEMENT_USE;
}

static sc_statement_kind scan_start(sc_scan *scan)
{
    if (scan->token.keyword != SC_WORD_TRANSACTION) {
        return SC_STATEMENT_HARMLESS;
    }
    scan->statement->begins_plainly = scan->next.kind == SC_TOKEN_END || scan->next.symbol == ';';
    scan->statement->opens_snapshot = sc_scan_skip_to(scan, SC_WORD_SNAPSHOT);
    return SC_STATEMENT_BEGIN;
}

/* From the second word of one whose first is not known: EXECUTE, a compound statement, or its label. */
static bool may_run_others(const sc_scan *scan, sc_keyword verb)
{
    return verb == SC_WORD_IF || verb == SC_WORD_CASE || verb == SC_WORD_LOOP || verb == SC_WORD_WHILE ||
           verb == SC_WORD_REPEAT || verb == SC_WORD_FOR || verb == SC_WORD_DECLARE ||
           sc_text_equal_folded(scan->previous.text, SC_TEXT("execute")) || scan->previous.symbol == '<' ||
           (scan->token.text.length > 0 && scan->token.text.data[0] == ':');
}

/* The statements that are about transactions and locks, from their second word. */
static sc_statement_kind scan_control(sc_scan *scan, sc_keyword verb)
{
    bool runs_others = may_run_others(scan, verb);
    bool tables = scan->token.keyword == SC_WORD_TABLE || scan->token.keyword == SC_WORD_TABLES;
    sc_scan_take(scan, SC_WORD_WORK);
    switch (verb) {
    case SC_WORD_BEGIN:
        scan->statement->begins_plainly = true;
        return sc_scan_at_end(scan) ? SC_STATEMENT_BEGIN : SC_STATEMENT_UNKNOWN;
    case SC_WORD_START:
        return scan_start(scan);
    case SC_WORD_COMMIT:
        return SC_STATEMENT_END;
    case SC_WORD_ROLLBACK:
        scan->statement->rolls_back = scan->token.keyword != SC_WORD_TO;
        return scan->statement->rolls_back ? SC_STATEMENT_END : SC_STATEMENT_SAVEPOINT;
    case SC_WORD_SAVEPOINT:
    case SC_WORD_RELEASE:
        return SC_STATEMENT_SAVEPOINT;
    case SC_WORD_XA:
        return scan_xa(scan);
    case SC_WORD_LOCK:
        scan->statement->locks_concurrently = sc_scan_skip_to(scan, SC_WORD_CONCURRENT);
        return tables ? SC_STATEMENT_LOCK : SC_STATEMENT_HARMLESS;
    case SC_WORD_UNLOCK:
        return tables ? SC_STATEMENT_UNLOCK : SC_STATEMENT_HARMLESS;
    default:
        sc_scan_expect(scan, runs_others);
        return SC_STATEMENT_UNKNOWN;
    }
}

/* The statements whose first word has been passed. */
static sc_statement_kind scan_command(sc_scan *scan, sc_keyword verb)
{
    switch (verb) {
    case SC_WORD_HANDLER:
    case SC_WORD_DO:
        sc_scan_refuse(scan, verb == SC_WORD_DO ? "it is a DO" : "it is a HANDLER statement");
        scan->statement->is_volatile |= verb == SC_WORD_HANDLER;
        if (verb == SC_WORD_DO || sc_scan_skip_to(scan, SC_WORD_WHERE)) {
            sc_scan_query(scan, 0);
        }
        return SC_STATEMENT_READ;
    case SC_WORD_CALL:
        sc_scan_add_name(scan, sc_scan_take_name(scan), SC_NAME_PROCEDURE);
        sc_scan_query(scan, 0);
        return SC_STATEMENT_CALL;
    case SC_WORD_TRUNCATE:
    case SC_WORD_REPAIR:
        return scan_truncate(scan);
    case SC_WORD_USE:
        return scan_use(scan);
    case SC_WORD_SHOW:
        return scan_show(scan);
    case SC_WORD_FLUSH:
        return scan_flush(scan);
    case SC_WORD_GRANT:
    case SC_WORD_REVOKE:
    case SC_WORD_INSTALL:
    case SC_WORD_UNINSTALL:
    case SC_WORD_IMPORT:
        scan->statement->writes_unknown = true;
        return SC_STATEMENT_DDL;
    case SC_WORD_GET:
        scan->statement->diagnostics = SC_DIAGNOSTICS_OTHER;
        return SC_STATEMENT_HARMLESS;
    case SC_WORD_BACKUP:
    case SC_WORD_CACHE:
    case SC_WORD_CHANGE:
    case SC_WORD_CHECK:
    case SC_WORD_CHECKSUM:
    case SC_WORD_DEALLOCATE:
    case SC_WORD_HELP:
    case SC_WORD_KILL:
    case SC_WORD_OPTIMIZE:
    case SC_WORD_PREPARE:
    case SC_WORD_PURGE:
    case SC_WORD_RESET:
    case SC_WORD_RESIGNAL:
    case SC_WORD_SIGNAL:
    case SC_WORD_STOP:
        return SC_STATEMENT_HARMLESS;
    default:
        return scan_control(scan, verb);
    }
}

static bool starts_read(const sc_lexeme *token)
{
    return token->keyword == SC_WORD_SELECT || token->keyword == SC_WORD_WITH ||
           token->keyword == SC_WORD_TABLE || token->keyword == SC_WORD_VALUES || token->symbol == '(';
}

static bool starts_change(const sc_lexeme *token)
{
    return token->keyword == SC_WORD_INSERT || token->keyword == SC_WORD_REPLACE ||
           token->keyword == SC_WORD_UPDATE || token->keyword == SC_WORD_DELETE ||
           token->keyword == SC_WORD_LOAD;
}

/* DESCRIBE with a table's name and nothing more. */
static bool describes_table(const sc_scan *scan)
{
    sc_lexer ahead = scan->lexer;
    sc_token after = sc_lexer_next(&ahead);
    if (sc_text_equal(after.text, SC_TEXT("."))) {
        sc_lexer_next(&ahead);
        after = sc_lexer_next(&ahead);
    }
    return scan->token.keyword != SC_WORD_ANALYZE && sc_scan_is_name(&scan->next) &&
           (after.kind == SC_TOKEN_END || sc_text_equal(after.text, SC_TEXT(";")));
}

/* EXPLAIN and ANALYZE. With ANALYZE the statement runs; without it, functions that it calls still may. */
static sc_statement_kind scan_explanation(sc_scan *scan)
{
    sc_statement *statement = scan->statement;
    bool runs = false;
    sc_scan_refuse(scan, "it asks for a query plan");
    for (; !starts_read(&scan->token) && !starts_change(&scan->token); sc_scan_advance(scan)) {
        if (sc_scan_at_end(scan) || (runs && scan->token.keyword == SC_WORD_TABLES)) {
            return SC_STATEMENT_HARMLESS;
        }
        runs |= scan->token.keyword == SC_WORD_ANALYZE;
    }
    if (scan->token.keyword == SC_WORD_TABLE) {
        return SC_STATEMENT_HARMLESS;
    }
    size_t first = statement->name_count;
    sc_statement_kind kind = starts_read(&scan->token) ? scan_read(scan) : sc_scan_change(scan);
    for (size_t i = first; i < statement->name_count && !runs; i++) {
        statement->names[i].flags &= ~(unsigned)(SC_NAME_INSERT | SC_NAME_UPDATE | SC_NAME_DELETE);
    }
    return runs ? kind : SC_STATEMENT_HARMLESS;
}

static bool is_fleeting(sc_keyword verb)
{
    return verb == SC_WORD_BEGIN || verb == SC_WORD_START || verb == SC_WORD_COMMIT ||
           verb == SC_WORD_ROLLBACK || verb == SC_WORD_SAVEPOINT || verb == SC_WORD_RELEASE ||
           verb == SC_WORD_DO || verb == SC_WORD_SHOW || verb == SC_WORD_TRUNCATE;
}

static sc_statement_kind scan_unwrapped(sc_scan *scan)
{
    sc_keyword verb = scan->token.keyword;
    scan->statement->commits_nothing =
        verb == SC_WORD_SHOW || verb == SC_WORD_EXPLAIN || verb == SC_WORD_DESCRIBE || verb == SC_WORD_DESC ||
        verb == SC_WORD_GET || verb == SC_WORD_PREPARE || verb == SC_WORD_DEALLOCATE;
    if (starts_read(&scan->token)) {
        return scan_read(scan);
    }
    if (starts_change(&scan->token)) {
        return sc_scan_change(scan);
    }
    switch (verb) {
    case SC_WORD_SET:
        scan->statement->leaves_state = true;
        return sc_scan_set(scan);
    case SC_WORD_CREATE:
    case SC_WORD_ALTER:
    case SC_WORD_DROP:
    case SC_WORD_RENAME:
        return sc_scan_definition(scan);
    case SC_WORD_ANALYZE:
    case SC_WORD_EXPLAIN:
    case SC_WORD_DESCRIBE:
    case SC_WORD_DESC:
        scan->statement->shows_definitions = describes_table(scan);
        return scan->statement->shows_definitions ? SC_STATEMENT_READ : scan_explanation(scan);
    default:
        if (sc_scan_at_end(scan)) {
            return SC_STATEMENT_HARMLESS;
        }
        scan->statement->leaves_state |= !is_fleeting(verb);
        sc_scan_advance(scan);
        return scan_command(scan, verb);
    }
}

sc_statement_kind sc_scan_statement(sc_scan *scan)
{
    bool wrapped = false;
    /* MariaDB's SET STATEMENT a = 1 FOR ..., whose values can hold no query and no stored function. */
    while (scan->token.keyword == SC_WORD_SET && scan->next.keyword == SC_WORD_STATEMENT &&
           !sc_name_list_has(&scan->locals, scan->next.text)) {
        sc_scan_refuse(scan, "it has SET STATEMENT");
        scan->lost |= !sc_scan_skip_past(scan, SC_WORD_FOR);
        wrapped = true;
    }
    sc_statement_kind kind = scan_unwrapped(scan);
    /* The wrapper puts its variables back afterwards, which may undo the SET. */
    scan->statement->computed |= wrapped && kind == SC_STATEMENT_SET;
    scan->statement->begins_plainly &= !wrapped;
    return kind;
}

static void conclude(sc_scan *scan, sc_statement_kind kind)
{
    sc_statement *statement = scan->statement;
    statement->kind = scan->lost ? SC_STATEMENT_UNKNOWN : kind;
    statement->dialect_matters |= scan->lexer.dialect_matters;
    if (scan->lexer.sets_variables) {
        sc_scan_refuse(scan, "it has a SET_VAR hint");
    }
    statement->leaves_state |= statement->temporary || statement->kind == SC_STATEMENT_UNKNOWN;
    statement->looks_back |= statement->diagnostics != SC_DIAGNOSTICS_NONE;
    if (statement->kind == SC_STATEMENT_UNKNOWN) {
        statement->writes_unknown = true;
        statement->uncacheable = "it is not understood";
    }
}

/* A statement that is not understood may be a block, so it takes all the text that follows with it. */
static sc_text take_rest(sc_scan *scan, sc_statement_kind kind)
{
    sc_scan_skip_to(scan, SC_WORD_NONE);
    uint64_t shape = scan->statement->shape;
    while (scan->token.symbol == ';' && scan->next.symbol == ';') {
        sc_scan_advance(scan);
    }
    scan->statement->shape = shape;
    if (scan->token.kind == SC_TOKEN_END || scan->next.kind == SC_TOKEN_END) {
        return SC_TEXT("");
    }
    scan->lost |= scan->token.in_comment;
    if (scan->lost || kind == SC_STATEMENT_UNKNOWN) {
        return SC_TEXT("");
    }
    const char *start = scan->token.text.data + 1;
    return (sc_text){start, scan->statement->text.length - (size_t)(start - scan->lexer.start)};
}

void sc_statement_classify(sc_statement *statement, const sc_dialect *dialect, sc_text sql)
{
    sc_scan scan;
    sc_scan_start(&scan, statement, dialect, sql);
    sc_statement_kind kind = sc_scan_statement(&scan);
    statement->rest = take_rest(&scan, kind);
    for (size_t i = 0; i < statement->name_count && kind == SC_STATEMENT_DDL; i++) {
        statement->writes_unknown |= (statement->names[i].flags & SC_NAME_FUNCTION) != 0;
    }
    conclude(&scan, kind);
}

void sc_statement_classify_body(sc_statement *statement, const sc_dialect *dialect, sc_text body)
{
    sc_scan scan;
    sc_scan_start(&scan, statement, dialect, body);
    conclude(&scan, sc_scan_program(&scan));
}

bool sc_statement_starts_with_set(sc_text sql)
{
    if (sql.length > 2 && sc_fold(sql.data[0]) == 's' && sc_fold(sql.data[2]) != 't') {
        return false; /* spares a hit the lexer */
    }
    const sc_dialect assumed = {0};
    sc_lexer lexer = sc_lexer_start(&assumed, sql);
    return sc_text_equal_folded(sc_lexer_next(&lexer).text, SC_TEXT("set"));
}

void sc_statement_free(sc_statement *statement)
{
    free(statement->names);
    free(statement->assignments);
    sc_buffer_free(&statement->spellings);
    *statement = (sc_statement){0};
}
