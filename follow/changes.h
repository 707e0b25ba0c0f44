/* What a stretch of the binlog changed, before any catalog is consulted. It is a set, so a million rows of
 * one table, or a million statements that differ only in their values, take the room of one. */
#ifndef FOLLOW_CHANGES_H
#define FOLLOW_CHANGES_H

#include "lib/base/map.h"
#include "lib/catalog/resolve.h"

/* A place in the binlog. */
typedef struct {
    uint64_t file; /* the number that ends the file's name */
    uint64_t offset;
} follow_position;

/* A place inside one transaction, by which the database can be asked whether that one is visible. */
typedef struct {
    follow_position position;
    char gtid[64]; /* MySQL's; empty if the transaction has none that we can read */
} follow_mark;

/* A zeroed one is empty. */
typedef struct {
    sc_map writes;
    size_t size;
    bool everything;
    bool catalog;
    follow_mark last;
} follow_changes;

bool follow_position_is_before(follow_position left, follow_position right);
bool follow_file_number(sc_text name, uint64_t *number);

void follow_changes_add_rows(follow_changes *changes, const sc_name *table);
void follow_changes_add_statement(follow_changes *changes, sc_text schema, const sc_dialect *dialect,
                                  const sc_statement *statement);
bool follow_changes_is_empty(const follow_changes *changes);

/* Adds the tables of all the writes to `footprint`. The resolver's schema and dialect are not used. */
void follow_changes_resolve(const follow_changes *changes, const sc_resolver *resolver,
                            sc_footprint *footprint);

void follow_changes_clear(follow_changes *changes);

#endif
