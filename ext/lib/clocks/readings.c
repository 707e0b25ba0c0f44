/* Which clocks a reading asks for, and for how long it is reused. */
#include "lib/clocks/readings_private.h"

#include "lib/base/memory.h"
#include "lib/clocks/asking.h"

enum {
    RECENT_REQUESTS = 100, /* a clock that this many requests have not used is no longer read ahead */
    MOST_KNOWN = 4096,
    MOST_WINDOW_BYTES = 2 * 1024 * 1024, /* over all clocks; twice this at worst */
};

sc_readings *sc_readings_create(sc_pool *pool, sc_clocks *clocks)
{
    sc_readings *readings = sc_allocate(sizeof(*readings));
    readings->pool = pool;
    readings->clocks = clocks;
    readings->number = 1;
    return readings;
}

static void free_clock(void *value)
{
    sc_known_clock *clock = value;
    for (size_t i = 0; i < SC_CLOCK_SERVERS; i++) {
        sc_view_free(&clock->views[i]);
    }
    free(clock);
}

static void forget_clocks(sc_readings *readings)
{
    sc_map_free(&readings->known, free_clock);
    readings->recent_count = readings->asked_count = 0;
    readings->time = 0;
    readings->is_reusable = false;
}

void sc_readings_destroy(sc_readings *readings)
{
    forget_clocks(readings);
    free(readings->asked);
    free(readings);
}

void sc_readings_reset(sc_readings *readings)
{
    forget_clocks(readings);
    const sc_text names[] = {[SC_SEEN_DOUBT] = SC_SIGN_DOUBT,
                             [SC_SEEN_CONFLICT] = SC_SIGN_CONFLICT,
                             [SC_SEEN_PAUSED] = SC_SIGN_PAUSED,
                             [SC_SEEN_FOLLOWER] = SC_SIGN_FOLLOWER};
    for (size_t i = 0; i < SC_SIGN_COUNT; i++) {
        sc_clocks_key(readings->clocks, SC_KEY_CLOCK, names[i], &readings->sign_keys[i]);
    }
}

void sc_readings_configure(sc_readings *readings, sc_reading_settings settings)
{
    readings->settings = settings;
    sc_readings_end_reuse(readings);
}

void sc_readings_end_reuse(sc_readings *readings)
{
    readings->is_reusable = false;
}

void sc_readings_begin_request(sc_readings *readings)
{
    readings->request++;
    sc_readings_end_reuse(readings);
}

static void measure_windows(void *bytes, sc_text name, void *value)
{
    (void)name;
    sc_known_clock *clock = value;
    for (size_t i = 0; i < SC_CLOCK_SERVERS; i++) {
        if (*(size_t *)bytes + clock->views[i].notes.capacity > MOST_WINDOW_BYTES) {
            sc_view_drop_window(&clock->views[i]);
        }
        *(size_t *)bytes += clock->views[i].notes.capacity;
    }
}

void sc_readings_begin_statement(sc_readings *readings, sc_moment now)
{
    if (now - readings->time >= readings->settings.reuse) {
        sc_readings_end_reuse(readings);
    }
    if (readings->known.count > MOST_KNOWN) {
        forget_clocks(readings);
    }
    if (readings->note_bytes > MOST_WINDOW_BYTES / 2) {
        readings->note_bytes = 0;
        sc_map_each(&readings->known, measure_windows, &(size_t){0});
    }
}

static void make_recent(sc_readings *readings, sc_known_clock *clock)
{
    size_t place = readings->recent_count;
    if (place < SC_MOST_RECENT_CLOCKS) {
        readings->recent_count++;
    } else {
        place = 0;
        for (size_t i = 1; i < SC_MOST_RECENT_CLOCKS; i++) {
            place = readings->recent[i]->request < readings->recent[place]->request ? i : place;
        }
        readings->recent[place]->is_recent = false;
    }
    readings->recent[place] = clock;
    clock->is_recent = true;
}

sc_known_clock *sc_readings_use(sc_readings *readings, sc_text name)
{
    sc_known_clock *clock = sc_map_get(&readings->known, name);
    if (clock == NULL) {
        clock = sc_allocate(sizeof(*clock));
        sc_clocks_key(readings->clocks, SC_KEY_CLOCK, name, &clock->key);
        clock->name = sc_map_put(&readings->known, name, clock);
    }
    clock->request = readings->request;
    if (!clock->is_recent) {
        make_recent(readings, clock);
    }
    return clock;
}

static void ask(sc_readings *readings, sc_known_clock *clock)
{
    if (clock->reading == readings->number) {
        return;
    }
    clock->reading = readings->number;
    for (size_t i = 0; i < SC_CLOCK_SERVERS; i++) {
        clock->views[i].answered = clock->views[i].is_missing = false;
    }
    if (readings->asked_count == readings->asked_capacity) {
        readings->asked =
            sc_grow(readings->asked, &readings->asked_capacity, readings->asked_count + 1, sizeof(void *));
    }
    readings->asked[readings->asked_count++] = clock;
}

static void read_ahead(sc_readings *readings)
{
    size_t kept = 0;
    for (size_t i = 0; i < readings->recent_count; i++) {
        sc_known_clock *clock = readings->recent[i];
        clock->is_recent = readings->request - clock->request <= RECENT_REQUESTS;
        if (clock->is_recent) {
            readings->recent[kept++] = clock;
            ask(readings, clock);
        }
    }
    readings->recent_count = kept;
}

bool sc_readings_take(sc_readings *readings, sc_reading_order order)
{
    readings->number++;
    readings->time = sc_pool_now(readings->pool);
    readings->is_reusable = true;
    memset(readings->signs, 0, sizeof(readings->signs));
    readings->asked_count = 0;

    ask(readings, sc_readings_use(readings, SC_CLOCK_CATALOG));
    for (sc_text name; sc_tables_next(&order.clocks, &name);) {
        ask(readings, sc_readings_use(readings, name));
    }
    /* The statement that follows an announcement ends the reuse anyway. */
    bool announces = order.message != NULL && order.message->kind == SC_MESSAGE_ANNOUNCE;
    if (order.reads_ahead || (readings->settings.reuse > 0 && !announces)) {
        read_ahead(readings);
    }
    return sc_asking_run(readings, order.message, order.company);
}

sc_moment sc_readings_time(const sc_readings *readings)
{
    return readings->time;
}

const char *sc_readings_obstacle(const sc_readings *readings)
{
    if (readings->signs[SC_SEEN_PAUSED]) {
        return SC_REASON_PAUSED;
    }
    if (readings->signs[SC_SEEN_CONFLICT]) {
        return "hosts of this namespace disagree on the clock servers; PHP's error log has both lists";
    }
    if (readings->settings.requires_follower && !readings->signs[SC_SEEN_FOLLOWER]) {
        return "selectcache.require_follower is on and no follower is up to date";
    }
    return NULL;
}

bool sc_readings_in_doubt(sc_readings *readings, sc_text clocks)
{
    return readings->signs[SC_SEEN_DOUBT] && sc_clocks_are_in_doubt(readings->clocks, clocks);
}
