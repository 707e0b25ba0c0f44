/* The bytes of keys and records.
 *
 * A record is a list of facts, each a kind and some texts, mostly as information_schema gives them. What the
 * texts mean is decided when they are decoded. */
#ifndef SC_CATALOG_FACTS_H
#define SC_CATALOG_FACTS_H

#include "lib/base/buffer.h"
#include "lib/base/reader.h"

typedef enum {
    SC_RECORD_TABLE, /* or view, with its columns, indexes and triggers */
    SC_RECORD_FUNCTION,
    SC_RECORD_PROCEDURE,
    SC_RECORD_TRIGGER,  /* the exact text of one that information_schema may garble */
    SC_RECORD_CHILDREN, /* the foreign keys that refer to a table */
    SC_RECORD_ALL_KEYS, /* every foreign key that the account sees, where the server cannot look them up */
    SC_RECORD_KINDS,
} sc_record_kind;

typedef struct {
    sc_record_kind kind;
    sc_text schema, name; /* in UTF-8, as a statement spells them */
    sc_text rights;       /* for foreign keys: SC_FACT_RIGHTS' hash, so that a new grant asks for them anew */
} sc_record_key;

void sc_record_key_put(sc_buffer *out, const sc_record_key *key);
bool sc_record_key_read(sc_text bytes, sc_record_key *key);

/* With their fields. They are letters so that a query can give them. */
typedef enum {
    SC_FACT_END = '.',
    SC_FACT_HEADING = 'H', /* the key, @@version */
    SC_FACT_RIGHTS = 'R',  /* SC_RIGHT_ flags in decimal, a hash of all the account's grants */
    SC_FACT_TABLE = 'T',   /* schema, name, type, engine, options */
    /* name, position, data type, collation, length, the start of its full type, nullable, extra, and a SELECT
     * of it if reads compute it */
    SC_FACT_COLUMN = 'C',
    SC_FACT_INDEX_PART = 'I', /* index, non-unique, position, column, prefix length, type, order */
    SC_FACT_REFERRING = 'F',  /* a column that is part of a foreign key */
    SC_FACT_VIEW = 'V',       /* text */
    SC_FACT_TRIGGER = 'G',    /* body, sql_mode, name, event, timing */
    SC_FACT_PROGRAM = 'P',    /* CREATE statement or nothing if it is hidden, sql_mode, character set */
    /* child schema, child table, constraint, child column, parent schema, parent table, parent column */
    SC_FACT_KEY_PART = 'K',
    SC_FACT_KEY_RULES = 'U', /* child schema, child table, constraint, update rule, delete rule */
    SC_FACT_SCHEMA = 'S',    /* the name of one that the account sees */
} sc_fact_kind;

enum {
    SC_MOST_FACT_FIELDS = 9,
};

typedef struct {
    sc_fact_kind kind;
    sc_text fields[SC_MOST_FACT_FIELDS];
} sc_fact;

/* Fields that are NULL or past `count` are empty. */
void sc_fact_put(sc_buffer *out, sc_fact_kind kind, const sc_text *fields, size_t count);

/* False at SC_FACT_END, and with the reader failed if the bytes are damaged. */
bool sc_fact_next(sc_reader *reader, sc_fact *fact);

#endif
