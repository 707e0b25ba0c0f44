#include "lib/statement/old_rows.h"

#include <xxhash.h>

#include "lib/link/transaction.h"

/* In needless misses. A trip costs about one. */
enum {
    LEAST_SAVINGS = 4,
    MOST_SAVINGS = 200,
};

static uint64_t key_of(const sc_engine *engine, sc_author author)
{
    return XXH3_64bits_withSeed("old rows", 8, engine->scope ^ author);
}

/* Adds to the columns that the host wants of the table's old rows, and gives them all. */
static uint64_t want_columns(const sc_planner *planner, sc_text table, uint64_t columns)
{
    uint64_t key = XXH3_64bits_withSeed(table.data, table.length, key_of(planner->engine, 0));
    columns |= sc_board_read(planner->engine->board, key).number;
    sc_board_post(planner->engine->board, key, (sc_posting){columns, planner->started});
    return columns;
}

void sc_old_rows_earn(const sc_planner *planner, const sc_cause *cause)
{
    sc_text table = sc_text_of(cause->clock);
    uint64_t columns = cause->author != 0 ? sc_narrowing_wanted_columns(planner->narrowing, table) : 0;
    if (columns == 0) {
        return;
    }
    want_columns(planner, table, columns);
    uint64_t key = key_of(planner->engine, cause->author);
    uint64_t savings = sc_board_read(planner->engine->board, key).number;
    sc_board_post(planner->engine->board, key,
                  (sc_posting){savings + (savings < MOST_SAVINGS), planner->started});
}

/* An asynchronous write must not wait here, nor one whose hint may limit its wait. A proxy may answer a
 * SELECT from elsewhere. */
static bool may_lock_ahead(const sc_planner *planner)
{
    const sc_link *link = planner->link;
    return link->transaction == SC_TRANSACTION_OPEN && !link->in_xa && link->locks == SC_LOCKS_NONE &&
           !(link->instance & SC_INSTANCE_PROXIED) && planner->query->refusal != SC_REASON_ASYNCHRONOUS &&
           !sc_text_contains_folded(planner->query->sql, "/*+") && sc_engine_has_servers(planner->engine) &&
           sc_planner_may_probe(planner);
}

/* In a long transaction, old values would crowd the keys out of the note. */
static bool has_room(const sc_changes *uncommitted)
{
    size_t size = 0;
    for (size_t i = 0; i < uncommitted->count; i++) {
        size += uncommitted->items[i]->note.length;
    }
    return size < SC_LARGEST_NOTE / 4;
}

static void read_old_row(sc_planner *planner, sc_snapshot *snapshot)
{
    if (planner->link->knowledge < SC_PROFILE_OWN) {
        sc_planner_find_profile(planner, SC_PROFILE_OWN);
        sc_planner_plan(planner);
    }
    sc_old_row *old_row = &planner->old_row;
    sc_text written = sc_buffer_text(&planner->plan.footprint.writes);
    sc_text table; /* the one that it names comes first */
    old_row->columns = sc_tables_next(&written, &table) ? want_columns(planner, table, 0) : 0;
    old_row->question.length = old_row->cells.length = 0;
    planner->progress.wants_old_row = true;
    sc_planner_narrow(planner);
    sc_buffer_assign(&old_row->question, sc_narrowing_old_row_question(planner->narrowing));
    if (old_row->question.length == 0) {
        return;
    }
    sc_snapshot_anticipate(snapshot,
                           planner); /* which a locking read opens under innodb_snapshot_isolation */
    planner->progress.wants_old_row =
        sc_link_lock_rows(planner->link, sc_buffer_text(&old_row->question), sc_old_row_take, old_row);
    planner->progress.is_planned = false;
}

void sc_old_rows_read(sc_planner *planner, sc_snapshot *snapshot, const sc_changes *uncommitted)
{
    if (planner->plan.statement.kind != SC_STATEMENT_WRITE || planner->describes) {
        return;
    }
    uint64_t key = key_of(planner->engine, (sc_author)sc_planner_shape(planner));
    uint64_t savings = sc_board_read(planner->engine->board, key).number;
    if (savings == 0 || !may_lock_ahead(planner) || !has_room(uncommitted)) {
        return;
    }
    bool is_worth_it = savings >= LEAST_SAVINGS;
    sc_board_post(planner->engine->board, key, (sc_posting){is_worth_it ? savings - 1 : 0, planner->started});
    if (is_worth_it) {
        read_old_row(planner, snapshot);
    }
}
