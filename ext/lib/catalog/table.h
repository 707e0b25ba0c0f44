/* The columns and unique keys of a base table, for telling which rows a statement concerns. */
#ifndef SC_CATALOG_TABLE_H
#define SC_CATALOG_TABLE_H

#include "lib/catalog/record.h"

typedef struct {
    sc_text name;      /* in UTF-8 */
    sc_text data_type; /* such as "int" or "varchar" */
    sc_text collation; /* empty unless it holds text */
    uint64_t length;   /* of a string: the most characters, or bytes if it has no collation */
    bool is_unsigned;
    bool is_nullable;
    bool is_invisible;
    bool auto_increments;
    bool is_generated;
    bool changes_on_update;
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
    unsigned trigger_events; /* as SC_NAME_ flags; all three if triggers may be hidden from the account */
    bool is_transactional;
    bool may_repeat_ids; /* its AUTO_INCREMENT counter may be behind its rows */
} sc_table;

/* NULL unless the name surely stands for one base table that is not system-versioned, and the account sees
 * all its columns and keys. It lasts as long as the records. */
const sc_table *sc_table_find(const sc_records *records, sc_text schema, sc_text name);

#endif
