/* What a stretch of the binlog did, before any catalog is consulted. Writes of one kind to the same names are
 * kept as one, and lose their details past a limit, so a million rows take no more room than a thousand. */
#ifndef FOLLOW_WRITES_H
#define FOLLOW_WRITES_H

#include "follow/position.h"
#include "lib/base/map.h"
#include "lib/sql/statement.h"
#include "lib/sql/tables.h"

typedef struct {
    bool is_rows;
    bool runs_code;      /* it may have run stored code, whose rows are not logged */
    bool uses_temporary; /* any of its names, or of those in its code, may have meant a temporary table */
    sc_text schema;      /* of the statements' session, as is the dialect */
    sc_dialect dialect;
    sc_statement statement; /* only a kind and names; for rows, the one name is the table and its event, or
                               SC_NAME_ALTERED for a lost table */

    /* From follow_rows_keep(), or for each statement a number, its insert id or 0, and a field, its text. */
    sc_buffer details;
    bool lacks_details;
} follow_write;

/* A zeroed one is empty. */
typedef struct {
    sc_map by_key;
    size_t size;           /* about how many bytes it holds */
    sc_tables touched;     /* by DDL, which came after all the writes */
    bool may_lose_effects; /* that DDL may have removed or moved a key, a trigger or other stored code */
    sc_buffer lost; /* then, a field for the schema and one for the name of each table that it changed */
    sc_tables lost_triggers; /* and the subject of each whole schema in which it dropped a trigger */
    bool everything;         /* any table may have changed */
    bool catalog;            /* and so may any record */
    follow_mark last;
} follow_writes;

/* Details with NULL data stand for any rows. */
void follow_writes_add_rows(follow_writes *writes, const sc_name *table, sc_text details);
void follow_writes_add(follow_writes *writes, const follow_write *model, sc_text details);

bool follow_writes_is_empty(const follow_writes *writes);

/* Calls `settle` for each write, and removes those for which it is true. */
void follow_writes_settle(follow_writes *writes, bool (*settle)(void *context, const follow_write *write),
                          void *context);

void follow_writes_clear(follow_writes *writes);

#endif
