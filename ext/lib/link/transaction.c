#include "lib/link/transaction.h"

#include <assert.h>

#include "lib/link/deferred.h"
#include "lib/link/diagnostics.h"
#include "lib/link/settings.h"

typedef enum {
    NEWS_OF_NONE,
    NEWS_OF_ONE,
    NEWS_LOST, /* anything may have happened */
} news;

/* Nothing else changes `transaction`. */
static void update_transaction(sc_link *link, news latest)
{
    link->transaction = latest == NEWS_OF_NONE         ? SC_TRANSACTION_NONE
                        : latest == NEWS_OF_ONE        ? SC_TRANSACTION_OPEN
                        : sc_link_in_transaction(link) ? SC_TRANSACTION_MAY_HAVE_ENDED
                                                       : SC_TRANSACTION_MAY_HAVE_BEGUN;
}

bool sc_link_is_idle(const sc_link *link)
{
    return link->transaction == SC_TRANSACTION_NONE && !link->autocommit_is_off &&
           link->locks == SC_LOCKS_NONE && link->next_transaction == SC_NEXT_AS_USUAL;
}

sc_load_occasion sc_link_occasion(const sc_link *link)
{
    bool server_has_none = link->transaction == SC_TRANSACTION_NONE ||
                           (link->transaction == SC_TRANSACTION_OPEN && sc_link_begin_waits(link));
    if (!server_has_none || link->may_have_savepoint || link->next_transaction != SC_NEXT_AS_USUAL) {
        return SC_LOAD_IN_TRANSACTION;
    }
    return link->autocommit_is_off ? SC_LOAD_BETWEEN_TRANSACTIONS : SC_LOAD_IN_AUTOCOMMIT;
}

void sc_link_observe(sc_link *link, uint16_t status)
{
    bool is_open = (status & SC_STATUS_IN_TRANSACTION) || sc_link_begin_waits(link);
    update_transaction(link, is_open ? NEWS_OF_ONE : NEWS_OF_NONE);
    link->has_flags = true;
    link->autocommit_is_off = (status & SC_STATUS_AUTOCOMMIT) == 0;
    link->no_backslash_escapes = (status & SC_STATUS_NO_BACKSLASH_ESCAPES) != 0;
}

bool sc_plan_sets_something(const sc_plan *plan)
{
    sc_statement_kind kind = plan->statement.kind;
    return !plan->effects.several && (kind == SC_STATEMENT_SET || kind == SC_STATEMENT_USE ||
                                      kind == SC_STATEMENT_DDL || kind == SC_STATEMENT_NEXT_TRANSACTION);
}

void sc_link_expect(sc_link *link, const sc_plan *plan, sc_text sql)
{
    if (sc_plan_sets_something(plan)) {
        sc_buffer_assign(&link->sql, sql);
    }
}

/* An error comes with no status flags. */
static bool may_have_changed_status(const sc_link *link, const sc_plan *plan, const sc_ending *failure)
{
    if (sc_link_in_transaction(link)) {
        return failure->kind != SC_ENDING_ERROR || !sc_plan_error_spares_transaction(plan, failure->error);
    }
    return link->autocommit_is_off || plan->effects.several || plan->effects.obscures_settings ||
           plan->statement.kind == SC_STATEMENT_CALL;
}

static bool may_take_rows(const sc_plan *plan, sc_statement_kind sure_kind)
{
    bool is_mild = sure_kind == SC_STATEMENT_READ || sure_kind == SC_STATEMENT_SET ||
                   sure_kind == SC_STATEMENT_USE || sure_kind == SC_STATEMENT_SAVEPOINT ||
                   sure_kind == SC_STATEMENT_BEGIN;
    return !is_mild || plan->statement.locks_rows || plan->effects.writes || plan->effects.writes_unknown ||
           plan->footprint.through_code;
}

static void follow_transaction(sc_link *link, const sc_plan *plan, bool reads_tables, bool done)
{
    const struct sc_effects *effects = &plan->effects;
    sc_statement_kind kind = plan->statement.kind;
    sc_statement_kind sure_kind = done && !effects->several ? kind : SC_STATEMENT_UNKNOWN;
    bool is_outside = done && !sc_link_in_transaction(link);
    sc_levels_follow(&link->levels, sure_kind, sc_link_in_transaction(link));
    if (effects->several && effects->sets_next_transaction) {
        sc_levels_set_apart(&link->levels, SC_ISOLATION_UNKNOWN);
    }
    link->may_have_savepoint =
        link->autocommit_is_off && sure_kind != SC_STATEMENT_END &&
        (link->may_have_savepoint || kind == SC_STATEMENT_SAVEPOINT || effects->several);
    link->may_hold_rows =
        link->transaction != SC_TRANSACTION_NONE && (link->may_hold_rows || may_take_rows(plan, sure_kind));
    bool has_left_xa = is_outside && (kind == SC_STATEMENT_END || effects->uses_xa);
    link->in_xa = (link->in_xa || effects->uses_xa) && !has_left_xa;

    if (done && effects->unlocks) {
        link->locks = SC_LOCKS_NONE;
    } else if (effects->locks && link->locks != SC_LOCKS_CONCURRENT) {
        link->locks = effects->locks_concurrently ? SC_LOCKS_CONCURRENT : SC_LOCKS_TABLES;
    }

    if (effects->sets_next_transaction && (done ? kind != SC_STATEMENT_END : effects->several)) {
        bool is_dirty =
            effects->several || sc_text_contains_folded(sc_buffer_text(&link->sql), "uncommitted");
        link->next_transaction = is_dirty ? SC_NEXT_MAY_READ_UNCOMMITTED : SC_NEXT_SET;
    } else if (is_outside &&
               (kind == SC_STATEMENT_END || (reads_tables && link->next_transaction == SC_NEXT_SET))) {
        link->next_transaction = SC_NEXT_AS_USUAL;
    }
    link->has_just_begun = sure_kind == SC_STATEMENT_BEGIN && plan->statement.begins_plainly &&
                           link->next_transaction == SC_NEXT_AS_USUAL;
}

/* It is read once more, because the plan's texts point into SQL that is gone. */
static void follow_setting(sc_link *link, bool done)
{
    sc_statement statement = {0};
    sc_statement_classify(&statement, &link->profile.dialect, sc_buffer_text(&link->sql));
    if (done) {
        sc_link_apply(link, &statement);
    } else if (statement.assignment_count > 1) {
        sc_link_obscure(link, SC_UNSEEN_SETTINGS);
    } else if (statement.kind == SC_STATEMENT_DDL) {
        sc_temporaries_obscure(&link->temporaries); /* MariaDB drops what it can, and then fails */
    }
    sc_statement_free(&statement);
    sc_buffer_clear(&link->sql);
}

static void follow_effects(sc_link *link, const sc_plan *plan, bool done)
{
    const struct sc_effects *effects = &plan->effects;
    /* After an error it is not known which of its PREPAREs took effect. */
    sc_text texts = sc_buffer_text(&plan->texts);
    bool is_known = done || (!effects->several && sc_text_equal(sc_buffer_text(&link->texts), texts));
    sc_buffer_assign(&link->texts, is_known ? texts : SC_TEXT(""));
    if (effects->obscures_temporaries || effects->obscures_settings) {
        sc_link_obscure(link, effects->obscures_temporaries ? SC_UNSEEN_TEMPORARIES : SC_UNSEEN_SETTINGS);
    }
    link->temporaries.has_link |= plan->footprint.makes_link;
    link->may_have_set_insert_id |= effects->sets_insert_id || effects->obscures_temporaries;
    if (effects->may_change_schema) {
        link->schema_state = SC_SCHEMA_MAY_BE_OTHER;
    } else if (effects->changes_definitions && link->schema_state == SC_SCHEMA_KNOWN) {
        link->schema_state = SC_SCHEMA_MAY_BE_GONE;
    }
}

void sc_link_follow(sc_link *link, const sc_plan *plan, bool reads_tables, const sc_ending *ending)
{
    bool done = ending->kind == SC_ENDING_DONE;
    if (!sc_ending_failed(ending)) {
        sc_link_observe(link, ending->status);
        link->has_statement_flags = true;
    } else if (may_have_changed_status(link, plan, ending)) {
        update_transaction(link, NEWS_LOST);
    }
    follow_transaction(link, plan, reads_tables, done);
    sc_diagnostics_follow(link, plan, false, ending);
    if (ending->kind != SC_ENDING_MORE) {
        if (sc_plan_sets_something(plan)) {
            follow_setting(link, done);
        }
        follow_effects(link, plan, done);
    }
}

/* A transaction that has done nothing yet can simply be begun again, which reads no table. */
static bool run_opener(sc_link *link, sc_text table)
{
    sc_text start = SC_TEXT("START TRANSACTION WITH CONSISTENT SNAPSHOT");
    if (sc_link_begin_waits(link)) {
        sc_link_defer_begin(link, start);
        return sc_link_catch_up(link, SC_FOR_ANY);
    }
    sc_buffer sql = {0};
    sc_buffer_printf(&sql, "SELECT 1 FROM %.*s LIMIT 1", SC_TEXT_ARGUMENTS(table));
    bool opened = link->database.query(link, link->has_just_begun ? start : sc_buffer_text(&sql), NULL, NULL);
    sc_buffer_free(&sql);
    return opened;
}

bool sc_link_open_snapshot(sc_link *link, sc_text table)
{
    assert(link->has_just_begun || (!sc_link_begin_waits(link) && table.length > 0));
    bool opened = run_opener(link, table);
    update_transaction(link, opened ? NEWS_OF_ONE : NEWS_LOST);
    if (opened) {
        sc_levels_follow(&link->levels, SC_STATEMENT_READ, true);
    } else if (!link->has_just_begun) {
        link->database.pass_error_on(link, false);
    }
    return opened;
}

bool sc_link_lock_rows(sc_link *link, sc_text sql, sc_row_visitor visit, void *context)
{
    assert(link->transaction == SC_TRANSACTION_OPEN);
    if (!sc_link_catch_up(link, SC_FOR_ANY)) {
        return false;
    }
    bool is_locked = link->database.query(link, sql, visit, context);
    if (!is_locked) {
        link->database.pass_error_on(link, true);
    }
    return is_locked;
}

void sc_link_touch(sc_link *link, sc_text table)
{
    sc_buffer sql = {0};
    sc_buffer_printf(&sql, "SELECT 1 FROM %.*s WHERE 1 = 0", SC_TEXT_ARGUMENTS(table));
    link->database.query(link, sc_buffer_text(&sql), NULL, NULL);
    sc_buffer_free(&sql);
}
