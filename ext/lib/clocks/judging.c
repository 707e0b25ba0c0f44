/* Holds a basis against a reading. */
#include "lib/clocks/readings_private.h"

enum {
    /* One for clocks that cannot be reused, and one for the notes that then turn out to be wanted. */
    MOST_READINGS = 2,
};

#define STALE_READING_TIME SC_SECOND

static void keep_gravest(sc_verdict *verdict, sc_verdict other, sc_text clock)
{
    verdict->notes_passed += other.notes_passed;
    if (other.kind > verdict->kind) {
        verdict->kind = other.kind;
        verdict->author = other.author;
        verdict->clock = clock;
    }
}

/* One server that agrees would not do, as it may be the one that missed a tick. */
static void judge_clock(sc_known_clock *clock, const sc_dependency *on, sc_rules rules, sc_verdict *verdict)
{
    bool answered = false;
    for (size_t i = 0; i < SC_CLOCK_SERVERS; i++) {
        sc_view *view = &clock->views[i];
        answered |= view->answered;
        if (view->answered && !sc_view_is_quiet_at(view, &on->stamp->on[i])) {
            keep_gravest(verdict, sc_view_judge(view, &on->stamp->on[i], on->uses, rules), on->clock);
        }
    }
    if (!answered) {
        keep_gravest(verdict, (sc_verdict){.kind = SC_VERDICT_UNANSWERED}, on->clock);
    }
}

sc_verdict sc_readings_judge(sc_readings *readings, sc_basis basis, sc_rules rules)
{
    sc_verdict verdict = {.kind = SC_VERDICT_FRESH};
    for (sc_dependency on; sc_basis_next(&basis, &on);) {
        sc_known_clock *clock = sc_readings_use(readings, on.clock);
        if (on.stamp == NULL) {
            keep_gravest(&verdict, (sc_verdict){.kind = SC_VERDICT_UNEXPLAINED}, on.clock);
        } else if (clock->reading != readings->number) {
            keep_gravest(&verdict, (sc_verdict){.kind = SC_VERDICT_NEEDS_READING}, on.clock);
        } else {
            judge_clock(clock, &on, rules, &verdict);
        }
    }
    return verdict;
}

sc_verdict sc_readings_check(sc_readings *readings, sc_basis basis, sc_rules rules)
{
    sc_verdict verdict = {.kind = SC_VERDICT_NEEDS_READING};
    if (readings->is_reusable) {
        verdict = sc_readings_judge(readings, basis, rules);
    }
    for (int i = 0; i < MOST_READINGS && verdict.kind == SC_VERDICT_NEEDS_READING; i++) {
        sc_readings_take(readings, (sc_reading_order){.clocks = basis.clocks});
        verdict = sc_readings_judge(readings, basis, rules);
    }
    verdict.kind = verdict.kind == SC_VERDICT_NEEDS_READING ? SC_VERDICT_UNEXPLAINED : verdict.kind;
    return verdict;
}

bool sc_readings_allow_stale(sc_readings *readings, sc_basis basis)
{
    if (sc_pool_now(readings->pool) - readings->time > STALE_READING_TIME) {
        sc_readings_take(readings, (sc_reading_order){0});
    }
    basis.clocks = SC_CLOCKS_CATALOG; /* the first of every basis */
    sc_verdict verdict = sc_readings_judge(readings, basis, SC_RULES_ALL);
    return sc_verdict_holds(verdict) || verdict.kind == SC_VERDICT_UNANSWERED;
}

bool sc_readings_stamp(const sc_readings *readings, sc_text clocks, sc_stamp *stamps)
{
    bool is_whole = true;
    for (sc_text name; sc_tables_next(&clocks, &name); stamps++) {
        const sc_known_clock *clock = sc_map_get(&readings->known, name);
        bool answered = false;
        for (size_t i = 0; clock != NULL && clock->reading == readings->number && i < SC_CLOCK_SERVERS; i++) {
            if (clock->views[i].answered) {
                stamps->on[i] = clock->views[i].position;
                answered = true;
            }
        }
        is_whole = is_whole && answered;
    }
    return is_whole;
}

bool sc_readings_stamp_anew(const sc_readings *readings, sc_owned_basis *basis)
{
    sc_text clocks = sc_buffer_text(&basis->clocks);
    size_t size = sc_tables_count(clocks) * sizeof(sc_stamp);
    basis->stamps.length = 0;
    sc_stamp *stamps = memset(sc_buffer_reserve(&basis->stamps, size + 1), 0, size);
    basis->stamps.length = size;
    return sc_readings_stamp(readings, clocks, stamps);
}

void sc_readings_copy(sc_readings *readings, sc_text clocks, sc_owned_basis *copy)
{
    bool is_whole = readings->is_reusable;
    sc_readings_use(readings, SC_CLOCK_EVERYTHING);
    for (sc_text name; sc_tables_next(&clocks, &name);) {
        sc_readings_use(readings, name);
    }
    for (size_t i = 0; is_whole && i < readings->recent_count; i++) {
        is_whole = readings->recent[i]->reading == readings->number;
    }
    if (!is_whole) {
        sc_readings_take(readings, (sc_reading_order){.reads_ahead = true});
    }
    copy->clocks.length = 0;
    for (size_t i = 0; i < readings->asked_count; i++) {
        sc_buffer_append_text(&copy->clocks, readings->asked[i]->name);
        sc_buffer_append_byte(&copy->clocks, '\0');
    }
    sc_readings_stamp_anew(readings, copy);
}

bool sc_readings_know_all_writes(const sc_readings *readings, sc_text clocks)
{
    for (sc_text name; sc_tables_next(&clocks, &name);) {
        const sc_known_clock *clock = sc_map_get(&readings->known, name);
        for (size_t i = 0; clock != NULL && i < SC_CLOCK_SERVERS; i++) {
            const sc_view *view = &clock->views[i];
            if (view->answered && (!view->is_journal || view->is_unsure)) {
                return false;
            }
        }
    }
    return true;
}
