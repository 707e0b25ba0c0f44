#include "follow/follower.h"

#include <inttypes.h>

#include "follow/backlog.h"
#include "follow/echoes.h"
#include "follow/log.h"
#include "follow/route.h"
#include "follow/stream.h"
#include "lib/notes/overlap.h"

/* The pause after a round with work in it. It caps the ticks of one table at 200 a second. */
#define ROUND_PAUSE (5 * SC_MILLISECOND)
#define RETRY_INTERVAL (50 * SC_MILLISECOND)
#define CHECK_INTERVAL (500 * SC_MILLISECOND)
/* A little under the five seconds that are promised, for readers that reuse clocks. */
#define VOUCH_HORIZON (4800 * SC_MILLISECOND)
#define NOTABLE_LAG (2 * SC_SECOND)
/* Further behind than this, skipping to the end is quicker than reading on. */
#define LONGEST_LAG (10 * SC_SECOND)

/* Follows what was in the binlog at one time through to its last tick. */
typedef struct {
    bool is_open;
    sc_moment asked;
    follow_position end;
    sc_moment read;   /* when the stream had been read that far; 0 until then */
    sc_moment ticked; /* when all of that had left the backlog; 0 until then */
} lag_check;

typedef struct {
    sc_clocks *clocks;
    follow_source source;
    follow_stream *stream;
    follow_records *records;
    follow_route *route;
    follow_backlog backlog;
    follow_echoes echoes;
    follow_position position;
    follow_mark last_write;
    sc_moment next_settling;
    lag_check check;
    bool has_vouched;
    bool is_behind;
} follower_state;

static follow_visibility probe(void *source, const follow_mark *mark)
{
    return follow_source_visibility(source, mark);
}

static void forget_records(follower_state *follower, const sc_changes *changes)
{
    const sc_clock_change *change = sc_changes_find(changes, SC_CLOCK_CATALOG);
    if (change != NULL) {
        follow_records_forget(follower->records, sc_buffer_text(&change->note));
    }
}

static void add_far_reaching(follower_state *follower, const follow_writes *writes, sc_moment now,
                             sc_changes *changes)
{
    sc_buffer note = {0};
    if (writes->touched.length > 0 && !writes->catalog) {
        sc_note_of_names(sc_buffer_text(&writes->touched), &note);
    }
    if (writes->touched.length > 0 || writes->catalog) {
        sc_changes_add(changes, SC_CLOCK_CATALOG, sc_buffer_text(&note));
        sc_changes_add(changes, SC_CLOCK_EVERYTHING, sc_buffer_text(&note));
        follow_backlog_overtake(&follower->backlog, writes, sc_buffer_text(&note), now, changes);
    }
    if (writes->everything) {
        sc_changes_add(changes, SC_CLOCK_EVERYTHING, SC_TEXT(""));
    }
    sc_buffer_free(&note);
}

/* Visibility is asked about before the tick, so a change that is visible already needs no echo. */
static void add_due(follower_state *follower, sc_changes *changes, bool timed, sc_moment now, sc_changes *due)
{
    if (changes->count > 0) {
        forget_records(follower, changes);
        follow_echoes_add(&follower->echoes, changes, &follower->last_write,
                          probe(&follower->source, &follower->last_write), timed, now);
        sc_changes_add_all(due, changes);
    }
    sc_changes_free(changes);
}

/* Leaves `writes` empty. Its DDL came after its other writes, so those go first, by the records from before.
 */
static void take_in(follower_state *follower, follow_writes *writes, sc_moment now, sc_changes *due)
{
    if (!follow_writes_is_empty(writes)) {
        follower->last_write = writes->last;
    }
    sc_changes changes = {0};
    follow_backlog_add(&follower->backlog, writes, now);
    follow_backlog_settle(&follower->backlog, now, &changes);
    add_due(follower, &changes, false, now, due);

    /* MariaDB's position can run ahead of XA COMMIT and DDL, which commit outside its ordered group. */
    add_far_reaching(follower, writes, now, &changes);
    add_due(follower, &changes, true, now, due);
    follow_records_pass(follower->records, follower->position);
    follow_writes_clear(writes);
}

static void collect_echoes(follower_state *follower, sc_moment now, sc_changes *due)
{
    follow_echoes_collect(&follower->echoes, probe, &follower->source, now, due);
    if (follower->echoes.lingering.count > 0 && now >= follower->next_settling) {
        follower->next_settling = now + RETRY_INTERVAL;
        if (follow_source_is_settled(&follower->source)) {
            follow_echoes_settle(&follower->echoes, due);
        }
    }
    forget_records(follower, due);
}

static void tick(follower_state *follower, follow_writes *writes, sc_moment now)
{
    sc_changes due = {0};
    collect_echoes(follower, now, &due);
    take_in(follower, writes, now, &due);
    if (due.count > 0 || sc_clocks_owe(follower->clocks)) {
        sc_clocks_tick(follower->clocks, &due);
    }
    sc_changes_free(&due);
}

static void vouch(follower_state *follower)
{
    /* Paying may take a timeout, so it comes before the reckoning, which needs the time afresh. */
    bool some_server_is_paid = sc_clocks_tick(follower->clocks, &(sc_changes){0});
    sc_moment left = follower->check.asked + VOUCH_HORIZON - sc_now();
    if (!some_server_is_paid || left < SC_SECOND) {
        return;
    }
    sc_clocks_vouch(follower->clocks, (uint32_t)(left / SC_SECOND));
    if (!follower->has_vouched) {
        follow_log("following %.*s from position %" PRIu64,
                   SC_TEXT_ARGUMENTS(sc_buffer_text(&follower->source.end_file)), follower->check.end.offset);
        follower->has_vouched = true;
    }
}

static void report_lag(follower_state *follower, sc_moment lag)
{
    const lag_check *check = &follower->check;
    if (check->read == 0 && lag > LONGEST_LAG) {
        follow_trouble_set(follower->source.trouble, "fell more than %d s behind the binlog",
                           (int)(LONGEST_LAG / SC_SECOND));
    } else if (!follower->is_behind && lag > NOTABLE_LAG) {
        follower->is_behind = true;
        follow_log("is more than %d s behind, waiting for %s", (int)(NOTABLE_LAG / SC_SECOND),
                   check->read == 0 ? "the binlog to arrive"
                   : check->is_open ? "a commit to become visible"
                                    : "the database or a cache server");
    } else if (follower->is_behind && !check->is_open && lag <= NOTABLE_LAG) {
        follower->is_behind = false;
        follow_log("has caught up");
    }
}

static void check_lag(follower_state *follower, sc_moment now)
{
    lag_check *check = &follower->check;
    if (!check->is_open && now >= check->asked + CHECK_INTERVAL) {
        *check = (lag_check){.is_open = true, .asked = now};
        follow_route_check(follower->route, follower->source.trouble);
        if (follow_source_check_role(&follower->source) &&
            follow_source_end(&follower->source, &check->end) &&
            follow_position_is_before(check->end, follower->position)) {
            follow_trouble_set(follower->source.trouble, "the binlog was reset");
        }
    }
    if (!check->is_open || follower->source.trouble->happened) {
        return;
    }
    if (check->read == 0 && !follow_position_is_before(follower->position, check->end)) {
        check->read = now;
    }
    if (check->read != 0 && check->ticked == 0 && follow_backlog_is_past(&follower->backlog, check->read)) {
        check->ticked = now;
    }
    if (check->ticked != 0 && follow_echoes_are_over(&follower->echoes, check->ticked)) {
        vouch(follower);
        check->is_open = false;
    }
    report_lag(follower, now - check->asked);
}

static sc_moment next_round(const follower_state *follower, sc_moment now)
{
    if (follower->backlog.count > 0 || follower->echoes.count > 0 || follower->check.is_open) {
        return now + ROUND_PAUSE;
    }
    if (follower->echoes.lingering.count > 0 || sc_clocks_owe(follower->clocks)) {
        return now + RETRY_INTERVAL;
    }
    return follower->check.asked + CHECK_INTERVAL;
}

static void run_rounds(follower_state *follower)
{
    /* Nothing is known of what came before. */
    follow_writes writes = {.everything = true, .catalog = true, .last.position = follower->position};
    while (!follower->source.trouble->happened) {
        /* The stream stands still after DDL, so that is no time to pause. */
        bool pauses = !follow_writes_is_empty(&writes) && writes.touched.length == 0;
        sc_moment now = sc_now();
        tick(follower, &writes, now);
        check_lag(follower, now);
        if (pauses) {
            nanosleep(&(struct timespec){.tv_nsec = ROUND_PAUSE}, NULL);
        }
        follower->position = follow_stream_take(follower->stream, next_round(follower, now), &writes);
    }
    tick(follower, &writes, sc_now());
    sc_changes due = {0};
    follow_backlog_close(&follower->backlog, &due);
    follow_echoes_drain(&follower->echoes, &due);
    sc_clocks_tick(follower->clocks, &due);
    sc_changes_free(&due);
}

bool follow_until_trouble(const sc_login *login, const sc_settings *settings, sc_clocks *clocks,
                          follow_trouble *trouble)
{
    follower_state follower = {.clocks = clocks, .source = {.login = login, .trouble = trouble}};
    if (follow_source_open(&follower.source) && follow_source_check_role(&follower.source) &&
        follow_source_end(&follower.source, &follower.position)) {
        follower.stream = follow_stream_open(&follower.source, follower.position);
    }
    if (follower.stream != NULL) {
        follower.records = follow_records_open(&follower.source);
        follower.route = follow_route_open(&follower.source);
    }
    bool followed = follower.records != NULL && follower.route != NULL;
    if (!followed) {
        follow_trouble_set(trouble, "out of threads");
    } else {
        if (follower.source.is_filtered) {
            follow_log("binlog_do_db or binlog_ignore_db is set: writes that it keeps out of the binlog are "
                       "not seen");
        }
        follower.backlog = (follow_backlog){.records = follower.records,
                                            .assume_no_hidden_effects = settings->assume_no_hidden_effects,
                                            .account = sc_buffer_text(&follower.source.account)};
        run_rounds(&follower);
    }
    follow_stream_close(follower.stream);
    follow_route_close(follower.route);
    follow_records_close(follower.records);
    follow_source_close(&follower.source);
    return followed;
}
