#include "follow/echoes.h"

#include "lib/base/memory.h"

static const sc_moment DELAYS[] = {10 * SC_MILLISECOND, 40 * SC_MILLISECOND, 250 * SC_MILLISECOND};

void follow_echoes_add(follow_echoes *echoes, const sc_changes *changes, const follow_mark *mark,
                       follow_visibility visibility, bool timed, sc_moment now)
{
    timed |= visibility == FOLLOW_VISIBILITY_UNKNOWN;
    if (visibility == FOLLOW_VISIBLE && !timed) {
        return;
    }
    /* When the queue is full, the last echo is put off to stand for this one too. */
    if (echoes->count < FOLLOW_MOST_ECHOES) {
        echoes->queue[echoes->count++] = (follow_echo){0};
    }
    follow_echo *echo = &echoes->queue[echoes->count - 1];
    sc_changes_add_all(&echo->changes, changes);
    echo->mark = *mark;
    echo->arrived = now;
    echo->unconfirmed |= visibility == FOLLOW_NOT_YET_VISIBLE;
    echo->will_linger |= visibility == FOLLOW_VISIBILITY_UNKNOWN;
    if (timed || echo->timed_left > 0) {
        echo->timed_left = SC_COUNT(DELAYS);
    }
}

static bool take_timed(follow_echo *echo, sc_moment now)
{
    size_t before = echo->timed_left;
    while (echo->timed_left > 0 && now >= echo->arrived + DELAYS[SC_COUNT(DELAYS) - echo->timed_left]) {
        echo->timed_left--;
    }
    return echo->timed_left < before;
}

void follow_echoes_collect(follow_echoes *echoes, follow_visibility_probe probe, void *context, sc_moment now,
                           sc_changes *due)
{
    /* Commits become visible in order, so there is no use in asking past the first that is not. */
    bool blocked = false;
    size_t kept = 0;
    for (size_t i = 0; i < echoes->count; i++) {
        follow_echo echo = echoes->queue[i];
        bool is_due = take_timed(&echo, now);
        if (echo.unconfirmed && !blocked) {
            blocked = probe(context, &echo.mark) == FOLLOW_NOT_YET_VISIBLE;
            echo.unconfirmed = blocked;
            is_due |= !blocked;
        }
        if (is_due) {
            sc_changes_add_all(due, &echo.changes);
        }
        if (echo.unconfirmed || echo.timed_left > 0) {
            echoes->queue[kept++] = echo;
            continue;
        }
        if (echo.will_linger) {
            sc_changes_add_all(&echoes->lingering, &echo.changes);
        }
        sc_changes_free(&echo.changes);
    }
    echoes->count = kept;
}

void follow_echoes_settle(follow_echoes *echoes, sc_changes *due)
{
    sc_changes_add_all(due, &echoes->lingering);
    sc_changes_free(&echoes->lingering);
}

bool follow_echoes_are_over(const follow_echoes *echoes, sc_moment moment)
{
    return echoes->count == 0 || echoes->queue[0].arrived > moment;
}

void follow_echoes_drain(follow_echoes *echoes, sc_changes *due)
{
    for (size_t i = 0; i < echoes->count; i++) {
        sc_changes_add_all(due, &echoes->queue[i].changes);
        sc_changes_free(&echoes->queue[i].changes);
    }
    echoes->count = 0;
    follow_echoes_settle(echoes, due);
}
