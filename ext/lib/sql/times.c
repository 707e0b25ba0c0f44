/* One pass over the tokens. Each operand that is a TIME is judged by the tokens on both sides of it, and by
 * the parentheses that it stands in. */
#include "lib/sql/times.h"

#include "lib/sql/scan.h"

enum {
    DEEPEST_NESTING = 64,
};

#define MAKERS "time maketime sec_to_time timediff str_to_date"
#define CASTS "cast convert json_value"
#define KEEPERS "min max addtime subtime"
#define READERS                                                                                              \
    "time timediff time_format time_to_sec hour minute second microsecond concat concat_ws count "           \
    "group_concat"
#define ADDERS "timestamp addtime subtime"
#define DATE_FUNCTIONS                                                                                       \
    "add_months adddate convert_tz date date_add date_format date_sub datediff datetime day dayname "        \
    "dayofmonth dayofweek dayofyear extract from_days from_unixtime interval last_day makedate month "       \
    "monthname quarter str_to_date subdate timestamp timestampadd timestampdiff to_char to_days "            \
    "to_seconds unix_timestamp week weekday weekofyear year yearweek"
#define OPERATORS "and or xor not in is between like regexp rlike sounds div mod collate member"

typedef struct {
    sc_text function; /* the token before the parenthesis */
    sc_text before;   /* the token before that */
    size_t argument;
    bool is_query;
    bool sorts; /* past an ORDER BY, GROUP BY or PARTITION BY */
    bool gives_time;
} level;

typedef struct {
    sc_times_columns columns;
    sc_lexer lexer;
    sc_text earlier, previous; /* the tokens before this one, not counting its qualifiers */
    sc_token token, next;
    unsigned found;
    unsigned shown; /* by the outermost select list, which only a set operation or a view's reader converts */
    bool combines;
    sc_name_list aliases; /* of TIMEs */
    const char *alias;    /* where the latest of them stands */
    level *top;
    level levels[DEEPEST_NESTING];
} walk;

static bool is_name(sc_token token)
{
    return sc_scan_is_name(&(sc_lexeme){.kind = token.kind, .text = token.text});
}

static sc_text unquoted(sc_token token)
{
    bool quoted = token.kind != SC_TOKEN_WORD && token.text.length >= 2;
    return quoted ? (sc_text){token.text.data + 1, token.text.length - 2} : token.text;
}

static bool formats_only_time(sc_token format)
{
    for (size_t i = 0; i + 1 < format.text.length; i++) {
        if (format.text.data[i] == '%' && strchr("HhIiklprSsTf%", format.text.data[++i]) == NULL) {
            return false;
        }
    }
    return format.kind == SC_TOKEN_STRING;
}

/* IS NULL, `>= '10:00'` and BETWEEN ? AND ?, where the literal becomes a TIME; not `>= ? + INTERVAL 1 DAY`.
 */
static bool is_tested_against_literals(const walk *state)
{
    if (!sc_is_one_of(state->next.text, "= < > ! between")) {
        return sc_is_one_of(state->next.text, "is");
    }
    sc_lexer ahead = state->lexer;
    sc_token token = sc_lexer_next(&ahead);
    for (int i = 0; i < 2 && sc_is_one_of(token.text, "= >"); i++) {
        token = sc_lexer_next(&ahead);
    }
    for (int literals = sc_is_one_of(state->next.text, "between") ? 2 : 1; literals > 0; literals--) {
        if (token.kind != SC_TOKEN_STRING && token.kind != SC_TOKEN_PLACEHOLDER) {
            return false;
        }
        token = sc_lexer_next(&ahead);
        token = literals == 2 ? sc_lexer_next(&ahead) : token;
    }
    return token.kind != SC_TOKEN_SYMBOL || sc_is_one_of(token.text, ") , ;");
}

static void show(walk *state, unsigned findings)
{
    if (state->top == state->levels) {
        state->shown |= findings;
    } else if (!sc_is_one_of(state->top->function, "exists")) {
        state->found |= findings;
    }
}

/* In `SELECT at AS x ... HAVING x > created`, x is a TIME too. */
static void note_alias(walk *state)
{
    sc_lexer ahead = state->lexer;
    sc_token alias = sc_is_one_of(state->next.text, "as") ? sc_lexer_next(&ahead) : state->next;
    if (alias.kind != SC_TOKEN_SYMBOL && !sc_is_one_of(alias.text, "from")) {
        state->alias = alias.text.data;
        sc_name_list_add(&state->aliases, unquoted(alias));
        state->found |= state->aliases.count == SC_SCAN_MOST_NAMES ? SC_TIMES_TIME : 0;
    }
}

static bool is_harmless_argument(walk *state)
{
    level *call = state->top;
    sc_lexer ahead = state->lexer;
    if (sc_is_one_of(call->function, KEEPERS) && call->argument == 0) {
        call->gives_time = true;
        return true;
    }
    return sc_is_one_of(call->function, READERS) ||
           (sc_is_one_of(call->function, ADDERS) && call->argument == 1) ||
           (sc_is_one_of(call->function, "date_format") && formats_only_time(sc_lexer_next(&ahead)));
}

/* A TIME that ends with the present token. */
static void judge(walk *state, sc_text before)
{
    bool starts_item = sc_is_one_of(before, "( , select distinct by");
    bool ends_item = state->next.kind == SC_TOKEN_SYMBOL ? sc_is_one_of(state->next.text, ") , ;")
                                                         : !sc_is_one_of(state->next.text, OPERATORS);
    if (!starts_item || !ends_item) {
        bool starts_condition = starts_item || sc_is_one_of(before, "where on having and or");
        state->found |= starts_condition && is_tested_against_literals(state) ? 0 : SC_TIMES_TIME;
    } else if (state->top->is_query && !state->top->sorts) {
        show(state, SC_TIMES_TIME);
        note_alias(state);
    } else if (!state->top->sorts && !is_harmless_argument(state)) {
        state->found |= SC_TIMES_TIME;
    }
}

static void take_symbol(walk *state)
{
    char symbol = state->token.text.data[0];
    if (symbol == '(' && state->top == &state->levels[DEEPEST_NESTING - 1]) {
        state->found = SC_TIMES_DATE | SC_TIMES_TIME;
    } else if (symbol == '(') {
        *++state->top = (level){.function = state->previous,
                                .before = state->earlier,
                                .gives_time = sc_is_one_of(state->previous, MAKERS)};
    } else if (symbol == ')' && state->top > state->levels) {
        const level *closed = state->top--;
        if (closed->gives_time) {
            judge(state, closed->before);
        }
    } else if (symbol == ',') {
        state->top->argument++;
        if (sc_is_one_of(state->top->function, "str_to_date") && state->next.kind == SC_TOKEN_STRING) {
            state->top->gives_time = !sc_text_contains_folded(state->next.text, "%y");
        }
    } else if (symbol == '*' && !sc_is_one_of(state->previous, "(") &&
               (sc_is_one_of(state->next.text, ", from") || state->next.kind == SC_TOKEN_END)) {
        show(state, state->columns.of_column(state->columns.context, SC_TEXT("")));
    } else if (symbol == '{') {
        state->found |= sc_is_one_of(state->next.text, "t") ? SC_TIMES_TIME : SC_TIMES_DATE; /* {t '10:00'} */
    }
}

/* The word TIME is also a common name for a column. */
static void take_time_word(walk *state)
{
    uint64_t hash;
    const sc_word *previous = sc_word_find(state->previous, &hash);
    bool follows_name = previous->keyword == SC_WORD_NONE && previous->mysql_since == 0 &&
                        !sc_is_one_of(state->previous, "( ) , = < > + - * /");
    if (sc_is_one_of(state->top->function, CASTS) && sc_is_one_of(state->previous, "as , returning")) {
        state->top->gives_time = true;
    } else if (state->next.kind == SC_TOKEN_STRING || follows_name) {
        state->found |=
            SC_TIMES_TIME; /* TIME '10:00', or the type of a variable or of a JSON_TABLE's column */
    }
}

static void take_word(walk *state)
{
    sc_text word = state->token.text;
    if (sc_is_one_of(word, "select by")) {
        state->top->sorts = sc_is_one_of(word, "by");
        state->top->is_query |= !state->top->sorts;
    } else if (sc_is_one_of(word, "union except intersect minus")) {
        state->combines = true;
    } else if (sc_is_one_of(word, "natural table")) {
        state->found |= state->columns.of_column(state->columns.context, SC_TEXT(""));
    } else if (sc_is_one_of(word, "time")) {
        take_time_word(state);
    } else if (sc_is_one_of(word, DATE_FUNCTIONS)) {
        state->found |= SC_TIMES_DATE;
    }
}

static void take_name(walk *state)
{
    sc_text name = unquoted(state->token);
    if (sc_is_one_of(state->next.text, "(")) {
        uint64_t hash;
        const sc_word *word = sc_word_find(name, &hash);
        bool is_known = word->keyword != SC_WORD_NONE || word->mysql_since != 0 || word->mariadb_since != 0;
        state->found |= is_known ? 0 : SC_TIMES_DATE; /* a stored function may take or give one */
        return;
    }
    /* The catalog would spell a name with a quote in it, or in another character set, otherwise. */
    bool is_plain = sc_text_is_ascii(name) && memchr(name.data, '`', name.length) == NULL;
    unsigned findings = state->columns.of_column(state->columns.context, is_plain ? name : SC_TEXT(""));
    state->found |= findings & SC_TIMES_DATE;
    if (!sc_is_one_of(state->previous, "as") && state->token.text.data != state->alias &&
        ((findings & SC_TIMES_TIME) != 0 || sc_name_list_has(&state->aliases, name))) {
        judge(state, state->previous);
    }
}

static void advance(walk *state)
{
    state->token = state->next;
    state->next = sc_lexer_next(&state->lexer);
}

unsigned sc_times_find(const sc_dialect *dialect, sc_text sql, bool is_inner, sc_times_columns columns)
{
    walk state = {.columns = columns, .lexer = sc_lexer_start(dialect, sql), .combines = is_inner};
    state.top = state.levels;
    state.top->is_query = true;
    state.next = sc_lexer_next(&state.lexer);
    for (advance(&state); state.token.kind != SC_TOKEN_END; advance(&state)) {
        if (is_name(state.token) && sc_is_one_of(state.next.text, ".")) {
            advance(&state);
            continue;
        }
        if (state.token.kind == SC_TOKEN_SYMBOL) {
            take_symbol(&state);
        } else if (state.token.kind == SC_TOKEN_WORD) {
            take_word(&state);
        }
        if (is_name(state.token)) {
            take_name(&state);
        }
        state.earlier = state.previous;
        state.previous = state.token.text;
    }
    return state.found | (state.combines ? state.shown : 0);
}

unsigned sc_times_of_type(sc_text data_type)
{
    if (sc_text_equal(data_type, SC_TEXT("time"))) {
        return SC_TIMES_TIME;
    }
    bool is_date = sc_text_equal(data_type, SC_TEXT("date")) ||
                   sc_text_equal(data_type, SC_TEXT("datetime")) ||
                   sc_text_equal(data_type, SC_TEXT("timestamp"));
    return is_date ? SC_TIMES_DATE : 0;
}
