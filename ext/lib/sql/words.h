/* The bare words that mean something to the classifier: the keywords it follows, and the built-in functions.
 */
#ifndef SC_SQL_WORDS_H
#define SC_SQL_WORDS_H

#include "lib/base/text.h"

/* clang-format off */
#define SC_KEYWORDS(X) \
    X(AGAINST) X(ALTER) X(ANALYZE) X(AS) X(ATOMIC) X(AUTHORIZATION) X(BACKUP) X(BEGIN) X(CACHE) X(CALL) X(CASE) X(CHANGE) \
    X(CHAR) X(CHARACTER) X(CHARSET) X(CHECK) X(CHECKSUM) X(CLOSE) X(COLUMN) X(COMMIT) X(CONCURRENT) X(CONDITION) X(COUNT) \
    X(CREATE) X(CURSOR) X(DATABASE) X(DEALLOCATE) X(DECLARE) X(DEFAULT) X(DELAYED) X(DELETE) X(DESC) \
    X(DESCRIBE) X(DO) X(DROP) X(DUAL) X(ELSE) X(ELSEIF) X(END) X(ERRORS) X(EVENT) X(EXISTS) X(EXPLAIN) \
    X(EXPORT) X(FETCH) X(FLUSH) X(FOLLOWS) X(FOR) X(FOUND_ROWS) X(FROM) X(FUNCTION) X(GET) X(GLOBAL) \
    X(GRANT) X(GROUP) X(HANDLER) X(HAVING) X(HELP) X(HIGH_PRIORITY) X(IF) X(IGNORE) X(IMPORT) X(INDEX) \
    X(INSERT) X(INSTALL) X(INTO) X(ISOLATION) X(ITERATE) X(JOIN) X(KEY) X(KILL) X(LATERAL) X(LEAVE) X(LIMIT) \
    X(LOAD) X(LOCAL) X(LOCK) X(LOOP) X(LOW_PRIORITY) X(MATCH) X(NAMES) X(NOT) X(NO_WRITE_TO_BINLOG) \
    X(NTH_VALUE) X(OFFSET) X(ON) X(OPEN) X(OPTIMIZE) X(ORDER) X(PACKAGE) X(PARTITION) X(PASSWORD) X(PERSIST) \
    X(PERSIST_ONLY) X(POINT) X(PRECEDES) X(PREPARE) X(PRIVILEGES) X(PROCEDURE) X(PURGE) X(QUICK) X(RECOVER) \
    X(RECURSIVE) X(RELEASE) X(RENAME) X(REPAIR) X(REPEAT) X(REPLACE) X(RESET) X(RESIGNAL) X(RESOURCE) \
    X(RETURN) X(RETURNING) X(REVOKE) X(ROLE) X(ROLLBACK) X(ROW) X(ROW_COUNT) X(SAVEPOINT) X(SCHEMA) \
    X(SELECT) X(SEQUENCE) X(SESSION) X(SET) X(SHARE) X(SHOW) X(SIGNAL) X(SNAPSHOT) X(SQL) X(SQLSTATE) X(SQL_CALC_FOUND_ROWS) \
    X(SQL_NO_CACHE) X(START) X(STATEMENT) X(STOP) X(STRAIGHT_JOIN) X(SYSDATE) X(SYSTEM_TIME) X(TABLE) \
    X(TABLES) X(TABLESAMPLE) X(TEMPORARY) X(THEN) X(TO) X(TRANSACTION) X(TRIGGER) X(TRUNCATE) X(UNINSTALL) \
    X(UNION) X(UNIX_TIMESTAMP) X(UNLOCK) X(UNTIL) X(UPDATE) X(USE) X(USER) X(USING) X(VALUE) X(VALUES) \
    X(VIEW) X(WARNINGS) X(WHEN) X(WHERE) X(WHILE) X(WINDOW) X(WITH) X(WORK) X(XA)
/* clang-format on */

#define SC_KEYWORD_CONSTANT(name) SC_WORD_##name,

typedef enum {
    SC_WORD_NONE,
    SC_KEYWORDS(SC_KEYWORD_CONSTANT) SC_KEYWORD_COUNT
} sc_keyword;

enum {
    SC_TRAIT_TIGHT = 1 << 0,    /* with a space before its parenthesis it names a stored function */
    SC_TRAIT_VOLATILE = 1 << 1, /* a call's result depends on more than its arguments */
    SC_TRAIT_NILADIC = 1 << 2,  /* the bare word is a call already */
    SC_TRAIT_GEOMETRY = 1 << 3, /* with the wrong number of arguments it names a stored function on MariaDB */
    SC_TRAIT_RESERVED = 1 << 4, /* MySQL reserves it, so it is tight on MariaDB alone */
    SC_TRAIT_OPTION = 1 << 5,   /* it is syntax only straight after SELECT */
    SC_TRAIT_INTERNAL = 1 << 6, /* it is built in only in text that the server printed */
    SC_TRAIT_PRESENT = 1 << 7,  /* a call gives the present date or time */
    SC_TRAIT_TIME = 1 << 8,     /* a call may give a TIME */
    SC_TRAIT_LOOKS_BACK = 1 << 9, /* a call asks about an earlier statement */
    SC_TRAIT_LASTING = 1 << 10,   /* what a call takes stays with the connection */
    SC_TRAIT_REMOVED = 1 << 11,   /* MySQL has it only before SC_FIRST_MYSQL_WITHOUT_MD5 */
};

enum {
    SC_SINCE_ALWAYS = 1,
    SC_FIRST_MYSQL_WITHOUT_MD5 = 90600,
};

typedef struct {
    sc_keyword keyword;
    unsigned traits;
    /* From which version this word before a parenthesis is a built-in or syntax; 0 for never. */
    uint32_t mysql_since;
    uint32_t mariadb_since;
} sc_word;

/* In any letter case. An unknown word gives a zeroed sc_word, never NULL. Sets `hash` to a hash of the word.
 */
const sc_word *sc_word_find(sc_text text, uint64_t *hash);

/* Whether the word, in any letter case, is in a list such as "left right", which must be in lower case. */
bool sc_is_one_of(sc_text word, const char *list);

#endif
