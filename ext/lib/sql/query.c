/* Finds the tables in queries. A table can stand only after FROM, JOIN or TABLE, or after a comma or an
 * opening parenthesis within a list of tables, so it is enough to know the clause at each depth of
 * parentheses.
 *
 * A list of tables is ended only by a word that is reserved, or proved by its neighbours to be syntax:
 * reading on for too long adds a name, while stopping too soon would lose one. */
#include "lib/sql/scan.h"

enum {
    DEEPEST_NESTING = 256,
};

typedef enum {
    IN_EXPRESSION,
    IN_WITH,
    IN_TABLES,
    IN_QUERY, /* any other clause of a SELECT */
} clause_kind;

typedef struct {
    clause_kind clause;
    bool expects_name; /* of a table, or in a WITH of a common table */
    bool own_join;     /* its tables are the UPDATE's or DELETE's own */
    bool recursive;
    bool is_definition; /* it holds a common table's query */
    bool is_nth_value;  /* it holds that function's arguments, which FROM FIRST may follow */
    size_t outer_common_tables;
    sc_text defined_name; /* the common table whose definition is being read */
} level;

typedef struct {
    sc_scan *scan;
    unsigned stops;
    size_t open_cases;
    size_t with_count;
    level *top;
    level levels[DEEPEST_NESTING];
} walk;

static void enter(level *top, clause_kind clause)
{
    top->clause = clause;
    top->expects_name = clause == IN_TABLES || clause == IN_WITH;
    top->own_join &= clause == IN_TABLES;
}

static void open_level(walk *state)
{
    level *outer = state->top;
    if (outer == &state->levels[DEEPEST_NESTING - 1]) {
        state->scan->lost = true;
        return;
    }
    *++state->top = (level){
        .own_join = outer->own_join,
        .is_definition = outer->clause == IN_WITH && state->scan->previous.keyword == SC_WORD_AS,
        .is_nth_value = state->scan->previous.keyword == SC_WORD_NTH_VALUE,
        .outer_common_tables = state->scan->common_tables.count,
    };
    enter(state->top, outer->clause == IN_TABLES && outer->expects_name ? IN_TABLES : IN_EXPRESSION);
    outer->expects_name = false;
}

static void close_level(walk *state)
{
    if (state->top == state->levels) {
        enter(state->top, IN_EXPRESSION);
        return;
    }
    state->scan->common_tables.count = state->top->outer_common_tables;
    if (state->top->is_nth_value && state->scan->next.keyword == SC_WORD_FROM) {
        sc_scan_advance(state->scan);
    }
    bool was_definition = state->top->is_definition;
    state->top--;
    if (was_definition && !state->top->recursive) {
        sc_name_list_add(&state->scan->common_tables, state->top->defined_name);
    }
}

/* Unless it is recursive, a common table's name still means a real table within its own definition. */
static void begin_definition(sc_scan *scan, level *top)
{
    top->defined_name = sc_scan_spelling(scan, &scan->token);
    if (top->recursive) {
        sc_name_list_add(&scan->common_tables, top->defined_name);
    }
    sc_scan_advance(scan);
}

static void add_member(sc_scan *scan, size_t name)
{
    if (scan->member_count == SC_SCAN_MOST_NAMES) {
        scan->lost = true;
        return;
    }
    bool is_introduced =
        scan->token.keyword == SC_WORD_AS || scan->token.symbol == '='; /* MariaDB's `a = b` */
    const sc_lexeme *alias = is_introduced ? &scan->next : &scan->token;
    scan->members[scan->member_count++] = (sc_member){
        .name = name,
        .alias = sc_scan_is_name(alias) ? sc_scan_spelling(scan, alias) : SC_TEXT(""),
        .alias_unknown = alias->keyword == SC_WORD_PARTITION || alias->keyword == SC_WORD_FOR,
    };
}

/* The servers differ on letter case here, and on what a nested WITH sees, so otherwise a common table's name
 * still might be a real one. */
static bool is_surely_common(const walk *state, sc_text name)
{
    const sc_name_list *defined = &state->scan->common_tables;
    for (size_t i = 0; state->with_count == 1 && !state->top->own_join && i < defined->count; i++) {
        if (sc_text_equal(defined->names[i], name)) {
            return true;
        }
    }
    return false;
}

static void take_table(const walk *state)
{
    sc_scan *scan = state->scan;
    const level *top = state->top;
    sc_name name = sc_scan_take_name(scan);
    bool common = name.schema.length == 0 && sc_name_list_has(&scan->common_tables, name.name);
    if (common && is_surely_common(state, name.name)) {
        return;
    }
    scan->in_target = top->own_join;
    size_t index = sc_scan_add_name(scan, name, common ? 0 : SC_NAME_TABLE);
    scan->in_target = false;
    if (top->own_join) {
        add_member(scan, index);
    }
}

/* Returns false if the token starts no name after all. */
static bool take_expected_name(const walk *state)
{
    sc_scan *scan = state->scan;
    level *top = state->top;
    sc_keyword keyword = scan->token.keyword;
    bool before_parenthesis = scan->next.symbol == '(';
    if (scan->token.symbol == '(' || keyword == SC_WORD_SELECT || keyword == SC_WORD_WITH ||
        keyword == SC_WORD_VALUES || keyword == SC_WORD_TABLE) {
        return false;
    }
    if (sc_scan_take_symbol(scan, '{') || (keyword == SC_WORD_LATERAL && before_parenthesis)) {
        if (!sc_scan_at_end(scan)) {
            sc_scan_advance(scan); /* OJ or LATERAL */
        }
        return true;
    }
    top->expects_name = false;
    if (keyword == SC_WORD_DUAL || (!sc_scan_is_name(&scan->token) && scan->token.symbol != '.')) {
        return false;
    }
    if (top->clause == IN_WITH && scan->token.symbol != '.') {
        begin_definition(scan, top);
    } else if (!before_parenthesis) {
        take_table(state);
    } else if (sc_text_equal_folded(scan->token.text, SC_TEXT("json_table"))) {
        sc_scan_advance(scan);
    } else {
        return false;
    }
    return true;
}

static bool stops_here(const walk *state)
{
    const sc_scan *scan = state->scan;
    if (state->stops == 0 || state->top != state->levels) {
        return false;
    }
    switch (scan->token.keyword) {
    case SC_WORD_SET:
        return (state->stops & SC_STOP_SET) != 0;
    case SC_WORD_UPDATE:
    case SC_WORD_DELETE:
        return (state->stops & SC_STOP_CHANGE) != 0 && scan->previous.keyword != SC_WORD_FOR &&
               (state->top->clause == IN_WITH || scan->previous.keyword == SC_WORD_KEY);
    case SC_WORD_THEN:
    case SC_WORD_WHEN:
    case SC_WORD_DO:
        return (state->stops & SC_STOP_BRANCH) != 0 && state->open_cases == 0;
    case SC_WORD_WHERE:
    case SC_WORD_ORDER:
    case SC_WORD_LIMIT:
        return (state->stops & SC_STOP_CLAUSE) != 0;
    default:
        return scan->token.symbol == ',' && (state->stops & SC_STOP_COMMA) != 0;
    }
}

/* WINDOW may be a column's name on MariaDB, but not before `name AS`. */
static bool starts_window_clause(const sc_scan *scan)
{
    sc_lexer ahead = scan->lexer;
    return sc_scan_is_name(&scan->next) && sc_text_equal_folded(sc_lexer_next(&ahead).text, SC_TEXT("as")) &&
           sc_text_equal(sc_lexer_next(&ahead).text, SC_TEXT("("));
}

/* A list of tables, or of common tables before a query in parentheses. */
static bool ends_list(sc_scan *scan)
{
    switch (scan->token.keyword) {
    case SC_WORD_GROUP:
    case SC_WORD_ORDER:
        return scan->previous.keyword != SC_WORD_FOR; /* USE INDEX FOR ORDER BY (...), t */
    case SC_WORD_WHERE:
    case SC_WORD_HAVING:
    case SC_WORD_LIMIT:
    case SC_WORD_UNION:
    case SC_WORD_INTO:
    case SC_WORD_UPDATE:
    case SC_WORD_PROCEDURE:
        return true;
    case SC_WORD_WINDOW:
        return starts_window_clause(scan);
    case SC_WORD_RETURNING:
        return sc_scan_dialect(scan)->mariadb;
    default:
        return false;
    }
}

static void follow_clauses(walk *state)
{
    sc_scan *scan = state->scan;
    level *top = state->top;
    switch (scan->token.keyword) {
    case SC_WORD_SELECT:
        enter(top, IN_QUERY);
        break;
    case SC_WORD_VALUES:
        if (top->expects_name) {
            enter(top, IN_QUERY);
        }
        break;
    case SC_WORD_WITH:
        if (top->clause == IN_EXPRESSION || top->expects_name) {
            enter(top, IN_WITH);
            state->with_count++;
            top->recursive = scan->next.keyword == SC_WORD_RECURSIVE && sc_scan_take(scan, SC_WORD_WITH);
        }
        break;
    case SC_WORD_FROM:
        /* Not in EXTRACT(a FROM b), nor in FOR SYSTEM_TIME FROM a TO b. */
        if (top->clause == IN_QUERY) {
            enter(top, IN_TABLES);
        }
        break;
    case SC_WORD_TABLE:
        top->own_join = false;
        enter(top, IN_TABLES);
        break;
    case SC_WORD_JOIN:
    case SC_WORD_STRAIGHT_JOIN:
        top->expects_name = top->clause == IN_TABLES && scan->previous.keyword != SC_WORD_FOR;
        break;
    case SC_WORD_CASE:
    case SC_WORD_END:
        if (top == state->levels) {
            state->open_cases += scan->token.keyword == SC_WORD_CASE;
            state->open_cases -= scan->token.keyword == SC_WORD_END && state->open_cases > 0;
        }
        break;
    default:
        if ((top->clause == IN_TABLES || top->clause == IN_WITH) && ends_list(scan)) {
            enter(top, IN_QUERY);
        }
    }
}

static bool locks_rows(const sc_scan *scan)
{
    sc_keyword keyword = scan->token.keyword;
    return keyword == SC_WORD_LOCK ||
           (scan->previous.keyword == SC_WORD_FOR && (keyword == SC_WORD_UPDATE || keyword == SC_WORD_SHARE));
}

/* The other keywords that make a read more than a function of its tables. */
static const char *refusal_at(const sc_scan *scan)
{
    bool after_for = scan->previous.keyword == SC_WORD_FOR;
    switch (scan->token.keyword) {
    case SC_WORD_INTO:
        return scan->in_program && !sc_is_one_of(scan->next.text, "outfile dumpfile") ? NULL : "it has INTO";
    case SC_WORD_SQL_NO_CACHE:
        return "it has SQL_NO_CACHE";
    case SC_WORD_PROCEDURE:
        return "it has a PROCEDURE clause";
    case SC_WORD_TABLESAMPLE:
        return "it samples rows at random";
    case SC_WORD_SYSTEM_TIME:
        return after_for ? "it has FOR SYSTEM_TIME" : NULL;
    case SC_WORD_FOR:
        return scan->previous.keyword == SC_WORD_VALUE ? "it uses a sequence" : NULL;
    default:
        return NULL;
    }
}

/* LIMIT n, m or OFFSET n, unless n is 0. */
static bool starts_offset(const sc_scan *scan)
{
    sc_keyword keyword = scan->token.keyword;
    if ((keyword != SC_WORD_LIMIT && keyword != SC_WORD_OFFSET) ||
        (scan->next.kind != SC_TOKEN_NUMBER && scan->next.kind != SC_TOKEN_PLACEHOLDER) ||
        sc_text_equal(scan->next.text, SC_TEXT("0"))) {
        return false;
    }
    sc_lexer ahead = scan->lexer;
    return keyword == SC_WORD_OFFSET || sc_text_equal(sc_lexer_next(&ahead).text, SC_TEXT(","));
}

static void take_keyword(walk *state)
{
    sc_scan *scan = state->scan;
    scan->statement->locks_rows |= locks_rows(scan);
    sc_scan_refuse(scan, locks_rows(scan) ? "it locks rows" : refusal_at(scan));
    scan->statement->counts_found_rows |= scan->token.keyword == SC_WORD_SQL_CALC_FOUND_ROWS;
    scan->statement->skips_rows |= starts_offset(scan);
    follow_clauses(state);
    if (state->top->expects_name) {
        sc_scan_advance(scan);
    } else {
        sc_scan_operand(scan);
    }
}

static void take_symbol(walk *state)
{
    level *top = state->top;
    if (state->scan->token.symbol == '(') {
        open_level(state);
    } else if (state->scan->token.symbol == ')') {
        close_level(state);
    } else if (state->scan->token.symbol == ',') {
        top->expects_name = top->clause == IN_TABLES || top->clause == IN_WITH;
    } else if (state->scan->token.symbol == '{') {
        /* ODBC's {name expression}: after a quoted name, a call would pass for syntax. */
        sc_scan_expect(state->scan, state->scan->next.kind == SC_TOKEN_WORD);
    }
    sc_scan_advance(state->scan);
}

static void walk_from(sc_scan *scan, clause_kind clause, unsigned stops)
{
    walk state;
    state.scan = scan;
    state.stops = stops;
    state.open_cases = state.with_count = 0;
    state.top = state.levels;
    *state.top = (level){.own_join = true};
    enter(state.top, clause);
    while (!sc_scan_at_end(scan) && !stops_here(&state)) {
        if (state.top->expects_name && take_expected_name(&state)) {
            continue;
        }
        if (scan->token.kind == SC_TOKEN_SYMBOL) {
            take_symbol(&state);
        } else if (scan->token.keyword != SC_WORD_NONE) {
            take_keyword(&state);
        } else {
            sc_scan_operand(scan);
        }
    }
}

void sc_scan_query(sc_scan *scan, unsigned stops)
{
    walk_from(scan, IN_EXPRESSION, stops);
}

void sc_scan_join(sc_scan *scan, unsigned stops)
{
    scan->member_count = 0;
    walk_from(scan, IN_TABLES, stops);
}
