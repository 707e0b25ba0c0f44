/* Triggers that write nothing but new rows, as those do that keep an audit trail. */
#ifndef SC_CATALOG_AUDITS_H
#define SC_CATALOG_AUDITS_H

#include "lib/catalog/table.h"
#include "lib/sql/tree.h"

/* One INSERT in a trigger. */
typedef struct sc_audit {
    sc_tree tree;
    const sc_table *target;
    bool sees_final_row; /* it is in an AFTER trigger, so NEW and OLD are the row as it is and was */
    struct sc_audit *next;
} sc_audit;

/* Lists the INSERTs of the table's triggers for one event, an SC_NAME_ flag. False if they may write in
 * another way, or fire other triggers. Views and routines that they use are left to the caller. */
bool sc_audits_find(const sc_records *records, const sc_table *table, unsigned event, sc_arena *arena,
                    sc_audit **audits);

#endif
