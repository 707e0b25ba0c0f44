#include "follow/follower.h"

#include <inttypes.h>

#include "follow/catalogs.h"
#include "follow/echoes.h"
#include "follow/log.h"
#include "follow/stream.h"

/* The pause after a round with work in it. It caps the ticks of one table at 200 a second. */
#define ROUND_PAUSE (5 * SC_MILLISECOND)
#define RETRY_INTERVAL (50 * SC_MILLISECOND)
#define CHECK_INTERVAL (500 * SC_MILLISECOND)
/* A little under the five seconds that are promised, for readers that reuse clocks. */
#define VOUCH_HORIZON (4800 * SC_MILLISECOND)
/* Further behind than this, skipping to the end is quicker than reading on. */
#define LONGEST_LAG (10 * SC_SECOND)

typedef struct {
    bool is_open;
    sc_moment asked;
    follow_position end;
    sc_moment reached; /* when the stream had been read that far; 0 until then */
} lag_check;

typedef struct {
    sc_clocks *clocks;
    follow_source source;
    follow_stream *stream;
    follow_catalogs catalogs;
    follow_echoes echoes;
    follow_position position;
    sc_moment next_settling;
    lag_check check;
    bool announced;
} follower_state;

static follow_visibility probe(void *source, const follow_mark *mark)
{
    return follow_source_visibility(source, mark);
}

static void tick_whole(follower_state *follower, sc_text clocks)
{
    sc_changes changes = {0};
    sc_changes_add_whole(&changes, clocks);
    sc_clocks_tick(follower->clocks, &changes);
    sc_changes_free(&changes);
}

static void take_in(follower_state *follower, const follow_changes *changes, sc_tables *due)
{
    sc_tables clocks = {0};
    follow_catalogs_name_clocks(&follower->catalogs, changes, &clocks);
    if (clocks.length > 0) {
        /* MariaDB's position can run ahead of XA COMMIT and DDL, which commit outside its ordered group. */
        follow_echoes_add(&follower->echoes, sc_buffer_text(&clocks), &changes->last,
                          probe(&follower->source, &changes->last), changes->everything, sc_now());
        sc_tables_add_all(due, sc_buffer_text(&clocks));
    }
    sc_buffer_free(&clocks);
}

static void collect_echoes(follower_state *follower, sc_tables *due)
{
    follow_echoes_collect(&follower->echoes, probe, &follower->source, sc_now(), due);
    if (follower->echoes.lingering.length > 0 && sc_now() >= follower->next_settling) {
        follower->next_settling = sc_now() + RETRY_INTERVAL;
        if (follow_source_is_settled(&follower->source)) {
            follow_echoes_settle(&follower->echoes, due);
        }
    }
}

/* Visibility is asked about before the tick, so a change that is visible already needs no echo. */
static void tick(follower_state *follower, const follow_changes *changes)
{
    sc_tables due = {0};
    collect_echoes(follower, &due);
    if (sc_tables_hold(sc_buffer_text(&due), SC_CLOCK_CATALOG)) {
        follow_catalogs_forget(&follower->catalogs);
    }
    if (!follow_changes_is_empty(changes)) {
        take_in(follower, changes, &due);
    }
    if (due.length > 0 || sc_clocks_owe(follower->clocks)) {
        tick_whole(follower, sc_buffer_text(&due));
    }
    sc_buffer_free(&due);
}

static void vouch(follower_state *follower)
{
    /* Paying may take a timeout, so it comes before the reckoning. */
    bool some_server_is_paid = sc_clocks_tick(follower->clocks, &(sc_changes){0});
    sc_moment left = follower->check.asked + VOUCH_HORIZON - sc_now();
    if (!some_server_is_paid || left < SC_SECOND) {
        return;
    }
    sc_clocks_vouch(follower->clocks, (uint32_t)(left / SC_SECOND));
    if (!follower->announced) {
        follow_log("following %.*s from position %" PRIu64,
                   SC_TEXT_ARGUMENTS(sc_buffer_text(&follower->source.end_file)), follower->check.end.offset);
        follower->announced = true;
    }
}

static void check_lag(follower_state *follower)
{
    lag_check *check = &follower->check;
    follow_trouble *trouble = follower->source.trouble;
    if (!check->is_open && sc_now() >= check->asked + CHECK_INTERVAL) {
        *check = (lag_check){.is_open = true, .asked = sc_now()};
        if (follow_source_end(&follower->source, &check->end) &&
            follow_position_is_before(check->end, follower->position)) {
            follow_trouble_set(trouble, "the binlog was reset");
        }
    }
    if (!check->is_open || trouble->happened) {
        return;
    }
    if (check->reached == 0 && !follow_position_is_before(follower->position, check->end)) {
        check->reached = sc_now();
    }
    if (check->reached != 0 && follow_echoes_are_over(&follower->echoes, check->reached)) {
        vouch(follower);
        check->is_open = false;
    } else if (check->reached == 0 && sc_now() > check->asked + LONGEST_LAG) {
        follow_trouble_set(trouble, "fell more than %d s behind the binlog", (int)(LONGEST_LAG / SC_SECOND));
    }
}

static sc_moment next_round(const follower_state *follower)
{
    if (follower->echoes.count > 0 || follower->check.is_open) {
        return sc_now() + ROUND_PAUSE;
    }
    if (follower->echoes.lingering.length > 0 || sc_clocks_owe(follower->clocks)) {
        return sc_now() + RETRY_INTERVAL;
    }
    return follower->check.asked + CHECK_INTERVAL;
}

static void run_rounds(follower_state *follower)
{
    /* Nothing is known of what came before. */
    follow_changes changes = {.everything = true, .catalog = true, .last.position = follower->position};
    tick(follower, &changes);
    while (!follower->source.trouble->happened) {
        follower->position = follow_stream_take(follower->stream, next_round(follower), &changes);
        tick(follower, &changes);
        check_lag(follower);
        if (!follow_changes_is_empty(&changes)) {
            nanosleep(&(struct timespec){.tv_nsec = ROUND_PAUSE}, NULL);
        }
        follow_changes_clear(&changes);
    }
    sc_tables due = {0};
    follow_echoes_drain(&follower->echoes, &due);
    tick_whole(follower, sc_buffer_text(&due));
    sc_buffer_free(&due);
}

bool follow_until_trouble(const sc_login *login, const sc_settings *settings, sc_clocks *clocks,
                          follow_trouble *trouble)
{
    follower_state follower = {.clocks = clocks, .source = {.login = login, .trouble = trouble}};
    follower.catalogs.source = &follower.source;
    follower.catalogs.assume_no_hidden_effects = settings->assume_no_hidden_effects;
    if (follow_source_open(&follower.source) && follow_source_end(&follower.source, &follower.position)) {
        follower.stream = follow_stream_open(&follower.source, follower.position);
    }
    bool followed = follower.stream != NULL;
    if (followed) {
        if (follower.source.is_filtered) {
            follow_log("binlog_do_db or binlog_ignore_db is set: writes that it keeps out of the binlog are "
                       "not seen");
        }
        run_rounds(&follower);
        follow_stream_close(follower.stream);
    }
    follow_catalogs_free(&follower.catalogs);
    follow_source_close(&follower.source);
    return followed;
}
