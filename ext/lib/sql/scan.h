/* The classifier's inside: a cursor over one statement's tokens, and the parts that read each kind of
 * statement.
 *
 * No part checks that the SQL is valid. The server refuses what is not, so only valid statements need the
 * right answer, and the rest need any answer in linear time. Nothing recurses. */
#ifndef SC_SQL_SCAN_H
#define SC_SQL_SCAN_H

#include "lib/sql/lexer.h"
#include "lib/sql/statement.h"
#include "lib/sql/words.h"

enum {
    SC_SCAN_MOST_NAMES = 64, /* of CTEs, local variables or joined tables; the servers join at most 61 */
};

typedef struct {
    sc_token_kind kind;
    sc_keyword keyword;
    char symbol; /* of a one-byte symbol, or NUL */
    bool in_comment;
    sc_text text;
    const sc_word *word; /* never NULL */
    uint64_t hash;
} sc_lexeme;

typedef struct {
    sc_text names[SC_SCAN_MOST_NAMES];
    size_t count;
} sc_name_list;

/* A table of an UPDATE's or DELETE's own join. */
typedef struct {
    size_t name; /* its index in the statement's names */
    sc_text alias;
    bool alias_unknown;
} sc_member;

typedef struct {
    sc_statement *statement;
    const sc_dialect *dialect;
    sc_lexer lexer;
    sc_lexeme previous, token, next;
    bool lost;       /* the statement is not understood */
    bool in_program; /* INTO may then name local variables */
    bool in_target;  /* the name being added may be written, so its flags are not final */
    sc_name_list common_tables;
    sc_name_list locals; /* variables of the stored program */
    sc_member members[SC_SCAN_MOST_NAMES];
    size_t member_count;
} sc_scan;

/* scan.c */

void sc_scan_start(sc_scan *scan, sc_statement *statement, const sc_dialect *dialect, sc_text sql);
void sc_scan_advance(sc_scan *scan);

static inline bool sc_scan_at_end(const sc_scan *scan)
{
    return scan->token.kind == SC_TOKEN_END || scan->token.symbol == ';';
}

/* These pass the current token if it is the given one. */
bool sc_scan_take(sc_scan *scan, sc_keyword keyword);
bool sc_scan_take_symbol(sc_scan *scan, char symbol);

/* Passes tokens up to the keyword, or up to the statement's end for SC_WORD_NONE; true if it was found. */
bool sc_scan_skip_to(sc_scan *scan, sc_keyword keyword);

static inline bool sc_scan_skip_past(sc_scan *scan, sc_keyword keyword)
{
    return sc_scan_skip_to(scan, keyword) && sc_scan_take(scan, keyword);
}

/* The dialect, for a decision that depends on it. */
const sc_dialect *sc_scan_dialect(sc_scan *scan);

/* Unless the condition holds, as it does in any valid statement, this one is not understood. */
void sc_scan_expect(sc_scan *scan, bool condition);

/* Keeps the first reason. */
void sc_scan_refuse(sc_scan *scan, const char *reason);

bool sc_scan_is_name(const sc_lexeme *lexeme);

/* A name without its quotes, or in lower case. Call these at most twice for one token. */
sc_text sc_scan_spelling(sc_scan *scan, const sc_lexeme *lexeme);
sc_text sc_scan_folded(sc_scan *scan, sc_text text);

/* Takes `c`, `b.c` or `a.b.c`, and gives the last two parts. If there is none, the statement is not
 * understood. */
sc_name sc_scan_take_name(sc_scan *scan);

/* Adds the name to the statement, and returns its index. */
size_t sc_scan_add_name(sc_scan *scan, sc_name name, unsigned flags);

/* Adding to a full list does nothing. */
void sc_name_list_add(sc_name_list *list, sc_text name);
bool sc_name_list_has(const sc_name_list *list, sc_text name);

/* query.c */

/* Where, outside parentheses, sc_scan_query() stops besides at the statement's end. */
enum {
    SC_STOP_COMMA = 1 << 0,
    SC_STOP_SET = 1 << 1,
    SC_STOP_CHANGE = 1 << 2, /* at the UPDATE or DELETE after a WITH, or the UPDATE of ON DUPLICATE KEY */
    SC_STOP_BRANCH = 1 << 3, /* at a stored program's THEN, WHEN or DO */
    SC_STOP_CLAUSE = 1 << 4, /* at WHERE, ORDER or LIMIT */
};

/* Reads expressions and queries, adding the tables that they read and the functions that they call. */
void sc_scan_query(sc_scan *scan, unsigned stops);

/* The same, starting within a list of tables, which become the scan's `members`. */
void sc_scan_join(sc_scan *scan, unsigned stops);

/* calls.c: looks at the current token, a word, name or variable within an expression. */
void sc_scan_operand(sc_scan *scan);

/* The rest read one statement from its first word. They may stop early, where nothing more matters. */

sc_statement_kind sc_scan_statement(sc_scan *scan);  /* statement.c */
sc_statement_kind sc_scan_change(sc_scan *scan);     /* change.c: INSERT, REPLACE, UPDATE, DELETE, LOAD */
sc_statement_kind sc_scan_set(sc_scan *scan);        /* set.c */
sc_statement_kind sc_scan_definition(sc_scan *scan); /* definition.c: CREATE, ALTER, DROP, RENAME */

/* definition.c: passes CREATE, ALTER or DROP and its options, and returns the kind of object, not yet passed.
 */
sc_keyword sc_scan_object_kind(sc_scan *scan);

/* heading.c: goes from the kind of object to a stored program's body. False if it has none. */
bool sc_scan_heading(sc_scan *scan);

/* program.c: passes the definition of a trigger, routine or event, from the kind of object on. */
void sc_scan_skip_program(sc_scan *scan);

/* program.c: reads a stored program's body or whole definition, and returns its reach. */
sc_statement_kind sc_scan_program(sc_scan *scan);

#endif
