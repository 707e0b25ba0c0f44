/* Everything about a connection that changes how the server reads SQL text. */
#ifndef SC_SQL_DIALECT_H
#define SC_SQL_DIALECT_H

#include "lib/base/buffer.h"

typedef enum {
    SC_CHARSET_UTF8,
    SC_CHARSET_OTHER, /* not UTF-8, but no character holds an ASCII byte that means something in SQL */
    SC_CHARSET_BIG5,
    SC_CHARSET_GBK,
    SC_CHARSET_GB18030,
    SC_CHARSET_SJIS,
} sc_charset;

/* A zeroed one is what is assumed until the server has been asked. */
typedef struct {
    uint32_t version; /* 80402 for 8.4.2; 0 when not known */
    bool mariadb;
    bool ansi_quotes;
    bool no_backslash_escapes;
    bool ignore_space;
    bool brackets_quote;   /* MariaDB's MSSQL mode */
    bool oracle;           /* MariaDB's ORACLE mode */
    bool printed;          /* the server wrote the text, and quoted every stored function's name */
    bool converts_strings; /* a literal's bytes may change on their way to a column, even in ASCII */
    bool garbles_results;  /* ASCII in a result may stand for other characters */
    sc_charset charset;
} sc_dialect;

/* From the values of @@version, @@sql_mode and @@character_set_client. */
sc_dialect sc_dialect_of(sc_text version, sc_text sql_mode, sc_text charset);

/* Sets converts_strings and garbles_results from the values of @@character_set_client, _connection and
 * _results. */
void sc_dialect_note_conversions(sc_dialect *dialect, sc_text client, sc_text connection, sc_text results);

/* Whether the server's reads are never cached. Its writes are still followed. */
static inline bool sc_dialect_is_too_old(const sc_dialect *dialect)
{
    return dialect->version < (dialect->mariadb ? 100300 : 80000);
}

/* Whether the server, in place of InnoDB, may run cascades. They then fire triggers, and stay though IGNORE
 * skips the row that they came from. */
static inline bool sc_dialect_may_run_cascades(const sc_dialect *dialect)
{
    return dialect->version == 0 || (!dialect->mariadb && dialect->version >= 90600);
}

/* Whether the bytes at `at` are one character of a set in which the second may look like ASCII. */
bool sc_dialect_is_pair(const sc_dialect *dialect, const char *at, const char *end);

/* Appends `value` as a string literal that is one token, with exactly these bytes, in this dialect. */
void sc_dialect_quote(const sc_dialect *dialect, sc_text value, sc_buffer *out);

/* Whether sc_dialect_quote() gives the same, safe literal for `value` in every dialect. */
bool sc_dialect_quotes_alike(sc_text value);

#endif
