#include "lib/statement/visit.h"

#include <xxhash.h>

#define FIRST_VISIT_TIME (5 * SC_SECOND)
#define POSTING_INTERVAL (SC_SECOND / 4)

/* As long as a read goes by records that no reading has confirmed. */
#define NO_VIEW_LIFE SC_SECOND

enum {
    MOST_TABLES = 16, /* of one statement */
};

/* A schema that this host has never seen is not known to be quiet. */
void sc_visit_note(sc_visit *visit, const sc_engine *engine, const sc_link *link, sc_moment now)
{
    uint64_t login;
    memcpy(&login, link->login.bytes, sizeof(login));
    sc_text schema = sc_buffer_text(&link->named_schema);
    uint64_t key = XXH3_64bits_withSeed(schema.data, schema.length, login ^ engine->scope);
    if (key != visit->key) {
        sc_posting latest = sc_board_read(engine->board, key);
        bool was_idle = latest.number != 0 && now - latest.time > engine->settings.ttl * SC_SECOND;
        visit->first_until = was_idle ? now + FIRST_VISIT_TIME : 0;
    } else if (now - visit->posted < POSTING_INTERVAL) {
        return;
    }
    visit->key = key;
    visit->posted = now;
    sc_board_post(engine->board, key, (sc_posting){1, now});
}

static size_t count_fields(sc_text fields)
{
    size_t count = 0;
    for (sc_reader reader = {.rest = fields}; reader.rest.length > 0; count++) {
        sc_reader_field(&reader);
    }
    return count;
}

bool sc_visit_rule_out_views(sc_visit *visit, const sc_link *link, sc_text keys, sc_moment now)
{
    if (now >= visit->no_views_until) {
        sc_map_free(&visit->no_views, NULL);
        visit->no_views_until = now + NO_VIEW_LIFE;
    }
    if (count_fields(keys) > MOST_TABLES) {
        return false;
    }
    for (sc_reader reader = {.rest = keys}; reader.rest.length > 0;) {
        sc_text key = sc_reader_field(&reader);
        if (sc_map_get(&visit->no_views, key) == NULL &&
            !sc_record_rule_out_view(&link->database, &link->profile.dialect, key)) {
            return false;
        }
        sc_map_put(&visit->no_views, key, visit);
    }
    return true;
}

void sc_visit_end(sc_visit *visit)
{
    visit->first_until = 0;
    sc_map_free(&visit->no_views, NULL);
}
