/* Splits SQL into tokens as the server does, in linear time. Comments are passed over; an executable comment
 * that this server would run is entered. */
#ifndef SC_SQL_LEXER_H
#define SC_SQL_LEXER_H

#include "lib/sql/dialect.h"

typedef enum {
    SC_TOKEN_END,
    SC_TOKEN_WORD,       /* a keyword or a bare identifier */
    SC_TOKEN_IDENTIFIER, /* a quoted one */
    SC_TOKEN_STRING,     /* also hexadecimal and bit literals */
    SC_TOKEN_NUMBER,
    SC_TOKEN_VARIABLE,    /* @name or @@name */
    SC_TOKEN_PLACEHOLDER, /* ? or :name */
    SC_TOKEN_SYMBOL,
    SC_TOKEN_BROKEN, /* a quote or comment that never ends */
} sc_token_kind;

typedef struct {
    sc_token_kind kind;
    sc_text text; /* as written, within the SQL */
} sc_token;

typedef struct {
    const sc_dialect *dialect;
    sc_text rest;
    bool dialect_matters; /* another dialect could have split the text so far differently */
    bool in_comment;      /* within an executable comment */
    bool in_chain;        /* the last word or dot is part of `a.b`, where no word is a keyword or a number */
    bool sets_variables;  /* it has passed a SET_VAR hint */
    const char *start;
} sc_lexer;

/* Text in double quotes is a STRING or an IDENTIFIER by the dialect, which alone does not set
 * dialect_matters. */
sc_lexer sc_lexer_start(const sc_dialect *dialect, sc_text sql);
sc_token sc_lexer_next(sc_lexer *lexer);

/* What a string or name in quotes stands for, written to `bytes`, which has room for the literal.
 * No character of it may hide a backslash. */
sc_text sc_string_unquote(sc_text literal, bool escapes, char *bytes);

/* Appends the statement on one line with `?` for every literal and no comments, lists of literals cut to one.
 * It holds no value, so it is fit for a log. */
void sc_sql_shape(const sc_dialect *dialect, sc_text sql, sc_buffer *out);

#endif
