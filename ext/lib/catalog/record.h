/* A record is what one account can know of one thing in the catalog. Whoever analyses a statement asks for
 * records by their keys, which are bytes that only this folder reads. */
#ifndef SC_CATALOG_RECORD_H
#define SC_CATALOG_RECORD_H

#include "lib/base/map.h"
#include "lib/mysql/database.h"
#include "lib/sql/dialect.h"
#include "lib/sql/tables.h"

typedef struct sc_record sc_record;

/* The records at hand. `find` does no I/O: it gives NULL for one that it has not got, and the caller may then
 * fetch that one and ask again. A record stays valid until the function that was given this returns. */
typedef struct {
    const sc_record *(*find)(void *context, sc_text key);
    void *context;
} sc_records;

typedef enum {
    SC_LOAD_IN_AUTOCOMMIT,
    SC_LOAD_BETWEEN_TRANSACTIONS, /* autocommit is off */
    SC_LOAD_IN_TRANSACTION,       /* or between SET TRANSACTION and its transaction */
} sc_load_occasion;

typedef enum {
    SC_LOAD_DONE,
    SC_LOAD_NOT_NOW, /* it would wait for a lock or disturb the transaction, or the answer was partial */
    SC_LOAD_FAILED,
} sc_load_status;

/* What loads need to ask only once, if nothing else runs on the connection between them. A zeroed one is
 * ready. */
typedef struct {
    sc_text later_keys;         /* as fields: those that may be loaded next; the caller keeps it up to date */
    sc_buffer settings, grants; /* as fields */
    bool has_grants, has_listed;
    sc_map missing; /* the keys of tables that are known not to be there */
} sc_load_batch;

/* Forgets the answers, and frees them. */
void sc_load_batch_reset(sc_load_batch *batch);

/* Appends the bytes for sc_record_decode(), or nothing. It works under any session settings, and changes
 * none. Its statements do replace the connection's warnings and row counts. In a transaction MySQL loads only
 * routines: the rest of its catalog would open the snapshot, and be as old as it. */
sc_load_status sc_record_load(const sc_database *database, sc_text key, sc_load_occasion occasion,
                              sc_load_batch *batch, sc_buffer *out);

/* For a record that cannot be loaded just now: whether the server says that it is not a view's. On MySQL this
 * waits for the table's lock, as a read of it would, and passes on an error that ends the wait. */
bool sc_record_rule_out_view(const sc_database *database, const sc_dialect *dialect, sc_text key);

/* NULL if the bytes came back damaged. It keeps a copy of them. */
sc_record *sc_record_decode(sc_text bytes);
void sc_record_destroy(sc_record *record);

/* Adds its subjects: the names that a DDL must touch to put it out of date. See sc_footprint's `touched`. */
void sc_record_subjects(const sc_record *record, sc_tables *subjects);
bool sc_record_is_touched(const sc_record *record, sc_text touched);

/* For how many seconds, at most `ttl`, it may be kept while no DDL is seen. */
uint32_t sc_record_life(const sc_record *record, uint32_t ttl);

/* `name`, and `schema`.`name` */
void sc_append_identifier(sc_buffer *sql, sc_text name);
void sc_append_quoted_name(sc_buffer *sql, sc_text schema, sc_text name);

/* _utf8mb4 X'41' */
void sc_append_hexadecimal(sc_buffer *sql, const char *introducer, sc_text bytes);

#endif
