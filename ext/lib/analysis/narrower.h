/* What the files behind narrow.h share.
 *
 *     mentions.c   finds each mention of a table, and columns.c the columns that are read through it
 *     conditions.c turns WHERE and ON into pins
 *     joins.c      finds how many rows of each table a result can show, by keys and by ties between tables
 *     nested.c     finds the columns of derived tables, and the rows of subqueries, that make no difference
 *     access.c     finds whether the server has to read a row at all
 *     literals.c   gives the values of literals and parameters
 *     outputs.c    works out what a result will tell, and shown.c reads it from the result
 *     old_row.c    asks for the row that a write is about to change, and pins its values
 *     triggers.c   makes the notes of the rows that triggers insert
 *     changes.c    makes the notes of UPDATE and DELETE, and insertion.c those of INSERT and REPLACE
 */
#ifndef SC_ANALYSIS_NARROWER_H
#define SC_ANALYSIS_NARROWER_H

#include "lib/analysis/codec.h"
#include "lib/analysis/narrow.h"
#include "lib/base/map.h"
#include "lib/notes/changes.h"
#include "lib/notes/region.h"
#include "lib/sql/tree.h"

typedef struct sc_mention sc_mention;

/* Rows of the mention whose column holds none of these values make no difference to the statement. */
typedef struct sc_pin {
    sc_mention *mention;
    size_t column;
    uint32_t *hashes; /* none if the one value has no hash */
    size_t count, capacity;
    bool is_single;   /* it allows one value, so a unique key allows one row */
    sc_value integer; /* that value, if a literal gave it to an integer column; otherwise unknown */
    struct sc_pin *next;
} sc_pin;

/* `JOIN shelf s ON s.id = p.shelf_id` ties s to p: wherever the result has a row of s, the two are equal. */
typedef struct sc_tie {
    size_t column;
    const sc_mention *other;
    size_t other_column;
    struct sc_tie *next;
} sc_tie;

/* Only so many of a mention's rows can matter: one for each value in a list, which may be another mention's.
 */
typedef struct {
    size_t rows;              /* 0 if there is no bound */
    const sc_mention *listed; /* these two count if it is more than 1 */
    size_t column;
} sc_bound;

/* A column of a unique or foreign key whose values the result shows. */
typedef struct sc_shown_key {
    size_t column;
    size_t output; /* its place in the result */
    sc_domain domain;
    struct sc_shown_key *next;
} sc_shown_key;

/* One item of a FROM. */
struct sc_mention {
    sc_text name;  /* as in the footprint; empty for a derived table */
    bool is_whole; /* nothing is known of it but its name */
    uint32_t layout;
    sc_pin *pins;

    /* In a read. */
    uint64_t columns, deciding;
    struct sc_peers *peers; /* for each column; NULL until access.c meets one in a condition */
    bool is_searched;       /* by MATCH, so all its rows matter */
    bool is_optional;       /* an outer join puts NULLs in place of its missing rows */
    bool is_traceable;      /* each row of the result comes from one of its rows, whatever the others hold */
    bool picks_rows;        /* its columns may decide which rows the result has, or their order */
    bool only_adds_columns; /* to rows that the result would have without it */
    bool is_idle;           /* its join makes no difference, so none of its rows do */
    sc_tie *ties;
    sc_bound bound;
    sc_shown_key *shown_keys;
    const sc_shown_key *outer_key; /* in a subquery: only rows that hold one of its values matter; or NULL */
    size_t correlated_column;      /* where they hold it */
    size_t own_output;             /* one that is NULL where its row is missing; or SC_NO_COLUMN */
    size_t tied_output; /* one that it is tied to, so that a NULL there rules its row out; likewise */

    /* In an UPDATE or DELETE; empty if it changes no row through this mention. */
    sc_text note;

    /* Borrowed, and valid only within sc_narrow(). */
    const sc_table *table; /* NULL unless it is a base table that the catalog knows well */
    const sc_table *names; /* the columns as the statement names them: the table's, or a projection's */
    const size_t *picked;  /* the table's column for each of a projection's; or NULL */
    sc_text alias;
    sc_text schema; /* that may stand before the alias; empty if the alias is not its name */

    sc_mention *next; /* in the statement */
};

/* The mentions of one block, within those of the blocks around it. */
typedef struct sc_scope {
    sc_mention *mentions;
    size_t count;
    bool has_using;
    const sc_block *block;
    sc_join conditions; /* the WHERE, as an inner join of all the mentions; the block's joins follow it */
    const struct sc_scope *outer;
    const struct sc_scope *reader; /* that has it for a derived table; or NULL */
    const struct sc_scope *next;   /* in the statement */
} sc_scope;

typedef struct sc_insertion sc_insertion;

/* What the rows of a result tell, besides their keys. */
typedef struct {
    size_t width;   /* 0 if it is not known */
    uint64_t limit; /* 0 if there is none, or it is not known */
    uint64_t offset;
    bool is_offset_known;
    bool may_skip_rows;
    bool has_limit;
    bool only_lists_rows; /* it has no aggregate, no groups and no HAVING */
    bool has_one_mention;
    bool counts_found_rows;
    bool may_garble_text;
    sc_access access;
    bool needs_transactional_row; /* each of its rows comes from one of a transactional table */
    bool sums_transactional_rows; /* or its first value does, unless that is 0 or NULL */
} sc_result_plan;

struct sc_narrowing {
    sc_arena arena; /* holds all of it */
    const sc_codec *codec;
    bool needs_dialect;
    bool is_write;
    sc_text indirect; /* the tables that it reaches in some other way too */
    sc_mention *mentions;
    sc_result_plan result;
    const sc_insertion *insertion;
    sc_text old_row_question;
    sc_changes side_effects; /* all that may change in the tables that its cascades or triggers lead to */
    bool counts_rows;        /* its outcome's count of affected rows can be believed */
    bool acts_only_by_rows;  /* it runs no stored code, so that without a changed row nothing else changes */
};

typedef struct {
    const sc_value *values; /* several for a list */
    size_t count;
} sc_values;

typedef struct {
    const sc_narrow_input *input;
    const sc_tree *tree;
    sc_narrowing *narrowing;
    sc_arena *arena;
    sc_values *parameters; /* by position */
    sc_map named_parameters;
    const sc_scope *scopes; /* the latest first */
    const sc_scope *top;    /* of a write, or of a SELECT whose result is that one block's rows */
    bool top_aggregates;
    size_t steps;
    bool gave_up;
} sc_narrower;

/* Counts work that could grow faster than the statement. False once there has been too much. */
bool sc_narrower_spend(sc_narrower *narrower, size_t steps);

/* Makes the block's mentions and their pins. */
sc_scope *sc_scope_open(sc_narrower *narrower, const sc_block *block, const sc_scope *outer);

/* NULL unless it has been opened. */
const sc_scope *sc_scope_of(sc_narrower *narrower, const sc_block *block);

/* The table's column that the statement has in this place of the mention, or by this name. */
static inline size_t sc_column_at(const sc_mention *mention, size_t place)
{
    return mention->picked != NULL ? mention->picked[place] : place;
}
size_t sc_find_column(sc_narrower *narrower, const sc_mention *mention, sc_text name);
bool sc_is_key_column(const sc_table *table, size_t column);
bool sc_may_qualify(const sc_expression *column, const sc_mention *mention);

/* The mention in this scope that the expression is surely a column of, or NULL. */
sc_mention *sc_scope_resolve(sc_narrower *narrower, const sc_scope *scope, const sc_expression *expression,
                             size_t *column);

/* Likewise, among the mentions that the join's condition can name; and in a block further out, if the
 * qualifier can mean nothing else. */
sc_mention *sc_join_resolve(sc_narrower *narrower, const sc_scope *scope, const sc_join *join,
                            const sc_expression *name, size_t *column);
sc_mention *sc_scope_resolve_outside(sc_narrower *narrower, const sc_scope *scope, const sc_expression *name,
                                     size_t *column);

/* Whether the join's condition must hold wherever the result has a row of the mention. */
bool sc_join_restricts(const sc_scope *scope, const sc_join *join, const sc_mention *mention);
void sc_scope_pin(sc_narrower *narrower, const sc_scope *scope);

/* Visits each `a = b` that the join's condition requires, and again as `b = a`. */
typedef void (*sc_equality_visitor)(sc_narrower *narrower, const sc_scope *scope, const sc_join *join,
                                    const sc_expression *one, const sc_expression *other);
void sc_join_visit_equalities(sc_narrower *narrower, const sc_scope *scope, const sc_join *join,
                              sc_equality_visitor visit);

void sc_read_parameters(sc_narrower *narrower);

/* None unless it is a literal or a parameter. */
sc_values sc_values_of(sc_narrower *narrower, const sc_expression *expression);

/* Unknown unless it has exactly one. */
sc_value sc_value_of(sc_narrower *narrower, const sc_expression *expression);

/* Of a LIMIT or an OFFSET. False, with 0, if it is not known. */
bool sc_count_of(sc_narrower *narrower, const sc_expression *expression, uint64_t *count);

/* As sc_value_hash(), for a value that has yet to pass through the connection's character sets. If it
 * `finds_rows`, its hash is worth asking the server for the dialect. */
bool sc_literal_hash(sc_narrower *narrower, const sc_domain *domain, sc_value value, bool finds_rows,
                     uint32_t *hash);

/* These four are called in this order, and the last two only for the top block. The middle ones are asked of
 * each join, last first, once all that comes after it has been read. */
void sc_find_ties(sc_narrower *narrower, const sc_scope *scope);
bool sc_join_is_idle(sc_narrower *narrower, const sc_scope *scope, const sc_join *join);
bool sc_join_only_adds_columns(sc_narrower *narrower, const sc_join *join);
void sc_find_bounds(sc_narrower *narrower);

/* For the scope of a SELECT's only block, once all its subqueries have been opened. */
sc_access sc_find_access(sc_narrower *narrower, const sc_scope *scope);

void sc_narrow_select(sc_narrower *narrower);
void sc_plan_result(sc_narrower *narrower, const sc_block *block);
bool sc_may_order_by_position(const sc_block *block);

/* NULL unless the result shows that column. */
const sc_shown_key *sc_shown_key_of(const sc_mention *mention, size_t column);

/* Whether an output of a derived table makes no difference to the block around it. */
bool sc_is_unused(sc_narrower *narrower, const sc_block *around, const sc_block *derived,
                  const sc_expression *output);

/* Whether it makes no difference how often the block's tables give each row; and in which order it has them.
 */
bool sc_ignores_repeats(const sc_scope *scope);
bool sc_ignores_order(const sc_scope *scope);

/* Gives the mentions of the top block's subqueries their outer keys, once the result is planned. */
void sc_find_correlations(sc_narrower *narrower, const sc_block *block);

/* Pins the use to the values of the mention's outer key. False if the result has no row, so that none
 * matters. */
bool sc_add_correlated(const sc_narrowing *narrowing, const sc_mention *mention, sc_text result,
                       sc_region *use);

/* Adds to the use what the result shows of the mention. */
void sc_add_shown(const sc_narrowing *narrowing, const sc_mention *mention, sc_text result, sc_region *use);

/* What one column of a written row holds. */
typedef struct {
    bool is_pinned;
    bool is_null;
    uint32_t hash;
} sc_cell_pin;

sc_cell_pin sc_stored_value(sc_narrower *narrower, const sc_table *table, size_t column, sc_value value);

/* Makes `change` an update by the statement's assignments to the mention, with the pins of the new values.
 * `inserted` is the row of an upsert, or NULL. False if it assigns to none of the mention's columns. */
bool sc_start_update(sc_narrower *narrower, const sc_mention *mention, const sc_cell_pin *inserted,
                     sc_region *change);

/* Pins what the rows held, and still hold unless the change sets that column. */
void sc_pin_old_value(sc_region *change, size_t column, uint32_t hash);

/* Likewise for all of the input's old row, once that has been read. */
void sc_pin_old_row(sc_narrower *narrower, const sc_table *table, sc_region *change);

/* Gives up if a name that is assigned to or deleted from fits no mention. */
void sc_check_targets(sc_narrower *narrower);
void sc_narrow_change(sc_narrower *narrower);
void sc_narrow_insertion(sc_narrower *narrower, sc_mention *mention);

/* For a write of one table that sets off no cascade, and has this note. If all else that it writes is rows
 * that its triggers insert, this gives their notes. */
void sc_follow_triggers(sc_narrower *narrower, const sc_mention *mention, sc_text note);

/* Adds to a note that has been started. */
void sc_insertion_note(const sc_insertion *insertion, const sc_write_outcome *outcome, sc_buffer *note);

#endif
