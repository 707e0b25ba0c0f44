/* What readings.c and judging.c share. */
#ifndef SC_CLOCKS_READINGS_PRIVATE_H
#define SC_CLOCKS_READINGS_PRIVATE_H

#include "lib/clocks/readings.h"

enum {
    SC_MOST_RECENT_CLOCKS = 256,
};

typedef struct {
    uint64_t reading; /* the number of the latest that asked for it */
    uint64_t request; /* that used it last */
    bool is_recent;
    sc_view views[SC_CLOCK_SERVERS];
    sc_text name;
    sc_key key;
} sc_known_clock;

/* The last is read only where a follower is required. */
typedef enum {
    SC_SEEN_DOUBT,
    SC_SEEN_CONFLICT,
    SC_SEEN_PAUSED,
    SC_SEEN_FOLLOWER,
    SC_SIGN_COUNT,
} sc_sign;

struct sc_readings {
    sc_pool *pool;
    sc_clocks *clocks;
    sc_reading_settings settings;
    sc_key sign_keys[SC_SIGN_COUNT];

    sc_map known;
    size_t note_bytes; /* that have arrived since the windows were last measured */
    sc_known_clock *recent[SC_MOST_RECENT_CLOCKS];
    size_t recent_count;
    uint64_t request;

    /* The latest reading. */
    uint64_t number;
    sc_moment time;
    bool is_reusable;
    bool signs[SC_SIGN_COUNT];
    sc_known_clock **asked;
    size_t asked_count, asked_capacity;
};

/* Notes that this request needs the clock. */
sc_known_clock *sc_readings_use(sc_readings *readings, sc_text name);

#endif
