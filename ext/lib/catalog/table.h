/* The columns and unique keys of a base table, for telling which rows a statement concerns. */
#ifndef SC_CATALOG_TABLE_H
#define SC_CATALOG_TABLE_H

#include "lib/catalog/record.h"

#define SC_NO_COLUMN SIZE_MAX

typedef struct {
    sc_text name;      /* in UTF-8 */
    sc_text data_type; /* such as "int" or "varchar" */
    sc_text collation; /* empty unless it holds text */
    sc_text members;   /* of an ENUM: its full type, which may be cut short */
    uint64_t length;   /* of a string: the most characters, or bytes if it has no collation */
    bool is_unsigned;
    bool is_nullable;
    bool is_invisible;
    bool auto_increments;
    bool is_generated;
    bool changes_on_update;
    bool is_rewritten; /* a BEFORE UPDATE trigger may assign it */
    bool is_referring; /* it is in a foreign key */
    bool is_full_text; /* it is in a FULLTEXT index */
} sc_column;

typedef struct {
    const uint16_t *columns; /* their indexes in the table */
    size_t column_count;
    bool is_primary;
    bool is_partial; /* it has a prefix of a column, an expression or a period */
} sc_unique_key;

typedef struct {
    sc_text schema, name;     /* as the server spells them */
    const sc_column *columns; /* all of them, in the table's order */
    size_t column_count;
    const sc_unique_key *unique_keys; /* all of them */
    size_t unique_key_count;
    unsigned trigger_events;   /* as SC_NAME_ flags; all three if triggers may be hidden from the account */
    unsigned rewriting_events; /* likewise, of the BEFORE triggers, which may assign columns */
    struct sc_code *visible_triggers; /* NULL also if some may be hidden */
    bool is_transactional;
    bool is_always_asked; /* it is InnoDB's, and has no partitions by which the server could rule a row out */
    bool may_repeat_ids;  /* its AUTO_INCREMENT counter may be behind its rows */
} sc_table;

/* The index of the column of this name, in any case, or SC_NO_COLUMN. */
size_t sc_table_column(const sc_table *table, sc_text name);

/* The ENUM's member of this number, which counts from 1. Empty unless its text is surely known. */
sc_text sc_column_member(const sc_column *column, uint64_t number);

/* Whether the ENUM surely has a member that is spelt just so. */
bool sc_column_has_member(const sc_column *column, sc_text word);

/* NULL unless the name surely stands for one base table that is not system-versioned, and the account sees
 * all its columns and keys. It lasts as long as the records. */
const sc_table *sc_table_find(const sc_records *records, sc_text schema, sc_text name);

#endif
