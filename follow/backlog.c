#include "follow/backlog.h"

#include <assert.h>

#include "follow/log.h"
#include "lib/base/memory.h"
#include "lib/base/reader.h"
#include "lib/clocks/clocks.h"
#include "lib/notes/overlap.h"

#define PATIENCE_FOR_TARGETS (15 * SC_MILLISECOND)
#define PATIENCE SC_SECOND
/* Until the last timed echo of a DDL, a load may not show it yet. */
#define DDL_DELAY (250 * SC_MILLISECOND)

enum {
    LARGEST_BACKLOG = 8 * 1024 * 1024,
    MOST_REPORTS = 100,
};

struct follow_batch {
    follow_writes writes;
    sc_moment arrived;
    sc_moment ripe;       /* it stays until then */
    sc_buffer overtaking; /* a note of the DDL that has been read since */
    bool targets_ticked;
};

typedef struct {
    follow_backlog *backlog;
    sc_resolver resolver;
    follow_loan loan;
    sc_footprint footprint;
    bool ticks_targets;
    bool is_ripe;
    sc_changes *changes;
} settling;

static void report(follow_backlog *backlog, const char *reason, bool lacks_grant)
{
    if (backlog->reported.count >= MOST_REPORTS ||
        sc_map_get(&backlog->reported, sc_text_of(reason)) != NULL) {
        return;
    }
    sc_map_put(&backlog->reported, sc_text_of(reason), backlog);
    follow_log("a write invalidates every table, because %s", reason);
    if (lacks_grant) {
        follow_log(
            "to let it see what a write changes, run: GRANT SELECT, SHOW VIEW, TRIGGER ON *.* TO %.*s;",
            SC_TEXT_ARGUMENTS(backlog->account));
    }
}

static bool settle_write(void *context, const follow_write *write)
{
    settling *work = context;
    sc_footprint *footprint = &work->footprint;
    sc_footprint_clear(footprint);
    work->loan.is_loading = false;
    work->loan.runs_code = write->runs_code;
    follow_effects_resolve(write, &work->resolver, footprint);
    if (work->loan.is_loading || !work->is_ripe) {
        if (work->ticks_targets) {
            follow_effects_add(write, &work->resolver.records, footprint, work->changes);
        }
        return false;
    }
    if (footprint->writes_unknown) {
        report(work->backlog, footprint->reason.message, footprint->lacks_grant);
        sc_changes_add(work->changes, SC_CLOCK_EVERYTHING, SC_TEXT(""));
    } else {
        follow_effects_add(write, &work->resolver.records, footprint, work->changes);
    }
    if (footprint->changes_catalog) {
        sc_changes_add(work->changes, SC_CLOCK_CATALOG, SC_TEXT(""));
    }
    return true;
}

void follow_backlog_add(follow_backlog *backlog, follow_writes *writes, sc_moment now)
{
    assert(backlog->count == 0 || backlog->batches[backlog->count - 1].arrived <= now);
    backlog->batches =
        sc_grow(backlog->batches, &backlog->capacity, backlog->count + 1, sizeof(follow_batch));
    follow_batch *batch = &backlog->batches[backlog->count++];
    *batch = (follow_batch){
        .writes = {.by_key = writes->by_key, .size = writes->size}, .arrived = now, .ripe = now};
    sc_note_of_names(SC_TEXT(""), &batch->overtaking);
    writes->by_key = (sc_map){0};
    writes->size = 0;
}

static void release(follow_batch *batch)
{
    follow_writes_clear(&batch->writes);
    sc_buffer_free(&batch->overtaking);
}

/* False if there are too many. */
static bool add_lost_tables(follow_backlog *backlog, sc_text names, sc_moment now)
{
    follow_writes lost = {0};
    for (sc_reader list = {.rest = names}; list.rest.length > 0;) {
        sc_name table = {.schema = sc_reader_field(&list), .flags = SC_NAME_ALTERED};
        table.name = sc_reader_field(&list);
        follow_writes_add_rows(&lost, &table, (sc_text){NULL, 0});
    }
    follow_backlog_add(backlog, &lost, now);
    backlog->batches[backlog->count - 1].ripe = now + DDL_DELAY;
    return !lost.everything;
}

void follow_backlog_overtake(follow_backlog *backlog, const follow_writes *writes, sc_text note,
                             sc_moment now, sc_changes *changes)
{
    if (backlog->count == 0 && !follow_records_were_ahead(backlog->records, writes->last.position)) {
        return;
    }
    follow_effects_add_merged(changes);
    if (!writes->may_lose_effects) {
        return;
    }
    sc_buffer overtaking = {0};
    sc_note_of_names(sc_buffer_text(&writes->lost_triggers), &overtaking);
    sc_note_merge(&overtaking, note);
    for (size_t i = 0; i < backlog->count; i++) {
        sc_note_merge(&backlog->batches[i].overtaking, sc_buffer_text(&overtaking));
    }
    if (follow_records_hid_code(backlog->records, sc_buffer_text(&overtaking)) ||
        !add_lost_tables(backlog, sc_buffer_text(&writes->lost), now)) {
        sc_changes_add(changes, SC_CLOCK_EVERYTHING, SC_TEXT(""));
    }
    sc_buffer_free(&overtaking);
}

/* A write that changes the catalog needs no record to say so, and is not among them. */
static void give_up(follow_backlog *backlog, sc_changes *changes)
{
    for (size_t i = 0; i < backlog->count; i++) {
        release(&backlog->batches[i]);
        sc_changes_add(changes, SC_CLOCK_EVERYTHING, SC_TEXT(""));
    }
    backlog->count = 0;
}

void follow_backlog_settle(follow_backlog *backlog, sc_moment now, sc_changes *changes)
{
    settling work = {.backlog = backlog, .changes = changes};
    work.resolver.assume_no_hidden_effects = backlog->assume_no_hidden_effects;
    work.resolver.records = follow_records_begin(backlog->records, now, &work.loan);
    size_t kept = 0;
    size_t size = 0;
    for (size_t i = 0; i < backlog->count; i++) {
        follow_batch batch = backlog->batches[i];
        work.ticks_targets = !batch.targets_ticked && now >= batch.arrived + PATIENCE_FOR_TARGETS;
        work.loan.since = batch.ripe;
        work.is_ripe = now >= batch.ripe;
        batch.targets_ticked |= work.ticks_targets;
        work.loan.overtaking = sc_buffer_text(&batch.overtaking);
        follow_writes_settle(&batch.writes, settle_write, &work);
        if (batch.writes.by_key.count > 0) {
            size += batch.writes.size;
            backlog->batches[kept++] = batch;
        } else {
            release(&batch);
        }
    }
    backlog->count = kept;
    follow_records_end(&work.loan);
    sc_footprint_free(&work.footprint);
    if (size > LARGEST_BACKLOG || !follow_backlog_is_past(backlog, now - PATIENCE)) {
        report(backlog, "a table is locked, or the catalog does not load as fast as tables are written",
               false);
        give_up(backlog, changes);
    }
}

bool follow_backlog_is_past(const follow_backlog *backlog, sc_moment moment)
{
    return backlog->count == 0 || backlog->batches[0].arrived > moment;
}

void follow_backlog_close(follow_backlog *backlog, sc_changes *changes)
{
    give_up(backlog, changes);
    free(backlog->batches);
    sc_map_free(&backlog->reported, NULL);
}
