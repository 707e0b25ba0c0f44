/* What some SQL, which may be several statements, can do. Making a plan takes no I/O: it goes by the records
 * and settings at hand, and is safe without them, but says when they would make it better. */
#ifndef SC_ANALYSIS_PLAN_H
#define SC_ANALYSIS_PLAN_H

#include "lib/analysis/postponed.h"
#include "lib/sql/dynamic.h"

typedef struct {
    sc_text sql;
    bool describes; /* it is only being prepared */
    sc_text schema; /* empty if there is none, or it is not known */
    const sc_dialect *dialect;
    bool dialect_is_lost; /* the server reads it in another, for all we know */
    const sc_temporaries *temporaries;
    sc_text texts;     /* the connection's sc_texts */
    sc_text postponed; /* its transaction's sc_postponed */
    bool autocommit_is_off, locks_tables;
    sc_records records; /* without `find`, no name is resolved */
    bool assume_no_hidden_effects;
} sc_plan_input;

/* What one statement writes. */
typedef struct {
    sc_tables writes;
    sc_tables instant_writes; /* those of them that no transaction hides */
    sc_tables undone_writes;  /* see sc_footprint */
    bool writes_unknown;
    bool defines;         /* it changes the definitions in the footprint's `touched` */
    bool changes_catalog; /* it may change any definition or grant */
    bool is_plain;        /* it commits nothing but itself */
    bool may_commit;      /* it may end the transaction, as far as its words and routines tell */
    bool gives_one_result;
    /* It looks malformed or names what does not exist. Anyone can make a site send such a
     * statement, so what is unknown of its effects counts only once the server has not refused it. */
    bool is_suspect;
    bool is_postponed; /* what it writes is found out when its transaction ends */
} sc_plan_part;

/* A zeroed one is ready, and it can be made again and again. */
typedef struct {
    sc_statement statement; /* the last; its texts point into the SQL */
    sc_footprint footprint; /* of all, but for the written tables, which are the last one's */
    sc_plan_part *parts;
    size_t part_count, part_capacity;
    sc_texts texts;     /* as they are once it has succeeded */
    sc_buffer executed; /* the statement, if that is what an EXECUTE runs */

    /* Of all the statements together. */
    struct sc_effects {
        bool several;
        bool plain;
        bool names_tables;    /* so the current schema matters */
        bool dialect_matters; /* another dialect could give another plan */
        bool touches_data;
        bool settles; /* it ends the transaction, and its writes include the postponed ones */
        bool writes;
        bool writes_unknown;
        bool changes_definitions;
        bool obscures_settings;
        bool obscures_temporaries;
        bool may_change_schema;
        bool locks, unlocks;
        bool locks_concurrently, lands_later, leaves_state, looks_back; /* see sc_statement */
        bool inserts;                                                   /* the first does */
        bool sets_next_transaction, sets_insert_id, uses_xa;
        sc_diagnostics diagnostics;
    } effects;
} sc_plan;

void sc_plan_make(sc_plan *plan, const sc_plan_input *input);

/* For a lone statement that is known to have no effect but those on the tables that it was resolved to. */
void sc_plan_trust(sc_plan *plan);

/* For a plan that lacks records, in a transaction: puts off what is unknown of its writes, if it can. */
void sc_plan_postpone(sc_plan *plan);

/* Takes in that the part at `index` began with this error, or 0 if nothing was sent. If that shows that it
 * did not run, drops what is unknown of its effects and of those after it, and returns true. */
bool sc_plan_refuse(sc_plan *plan, size_t index, unsigned error);

/* Whether the error that ended it has surely left an open transaction open. */
bool sc_plan_error_spares_transaction(const sc_plan *plan, unsigned error);

/* Lets it write anything, for when it may have been read in the wrong dialect. */
void sc_plan_distrust(sc_plan *plan);

void sc_plan_free(sc_plan *plan);

#endif
