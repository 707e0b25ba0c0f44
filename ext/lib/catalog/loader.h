/* The parts of sc_record_load(): load.c runs statements, and load_records.c knows which each record takes.
 *
 * The queries hold up under any session: every column is cast to bytes, so that no character set converts it;
 * names are hexadecimal literals; and each has a LIMIT, which overrides sql_select_limit. */
#ifndef SC_CATALOG_LOADER_H
#define SC_CATALOG_LOADER_H

#include "lib/catalog/record_data.h"

#define SC_BYTES(expression) "CAST(" expression " AS BINARY)"
#define SC_DIGITS(number) SC_BYTES("CONVERT(" number ", CHAR CHARACTER SET ascii)")

typedef struct {
    const sc_database *database;
    sc_load_batch *batch;
    sc_record_key key;
    bool is_missing; /* by the batch */
    sc_buffer *out;
    sc_load_status status; /* once it is not SC_LOAD_DONE, nothing more is asked */
    sc_dialect client;
    sc_buffer results_charset; /* empty if results are not converted */
    bool folds_names;
    bool partial_revokes;
} sc_loader;

/* Runs a SELECT, given without that word, in which $ stands for the key's schema, # for its name, and ^ for
 * whether the server folds names. */
void sc_loader_select(sc_loader *loader, const char *query, sc_row_visitor visit, void *context);

/* The same in two steps, for a query of several parts. The first puts in the names of `key`. */
void sc_loader_expand(const sc_loader *loader, const char *query, const sc_record_key *key, sc_buffer *sql);
void sc_loader_select_expanded(sc_loader *loader, sc_text query, sc_row_visitor visit, void *context);

/* Runs a SHOW, which the server may refuse without failing the load. */
void sc_loader_show(sc_loader *loader, sc_text sql, sc_row_visitor visit, void *context);

/* Appends the facts that follow the heading. */
void sc_loader_add_facts(sc_loader *loader);

/* The same without information_schema, which does only for a routine that the account may see. */
bool sc_loader_add_shown_facts(sc_loader *loader);

#endif
