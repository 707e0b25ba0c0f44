/* Writes a worker's counts in the form that census.h describes, and sends them. */
#include "lib/statement/census_private.h"

#include <inttypes.h>
#include <sodium.h>

#include "lib/cache/packing.h"

enum {
    LONGEST_LINE = 1024,
};

const char *sc_count_name(sc_count count)
{
    static const char *const names[SC_COUNTS] = {"hits",          "misses",     "bypasses",  "writes",
                                                 "refills",       "needless",   "verified",  "differences",
                                                 "database_time", "saved_time", "memo_hits", "memo_misses"};
    return names[count];
}

void sc_census_total_key(sc_key *key, const char *key_namespace, sc_count count)
{
    sc_key_from_name(key, key_namespace, SC_KEY_TOTAL, sc_text_of(sc_count_name(count)));
}

void sc_census_slot_key(sc_key *key, const char *key_namespace, unsigned slot)
{
    char name[sizeof("4294967295")];
    (void)snprintf(name, sizeof(name), "%u", slot);
    sc_key_from_name(key, key_namespace, SC_KEY_SUMMARY, sc_text_of(name));
}

void sc_summary_put_column(sc_buffer *line, sc_text text)
{
    sc_buffer_append_byte(line, '\t');
    sc_buffer_append_on_one_line(line, text);
}

static void put_cause(void *summary, sc_text line, void *count)
{
    if (((sc_buffer *)summary)->length < SC_LARGEST_SUMMARY / 4) {
        sc_buffer_printf(summary, "%.*s\t%" PRIu64 "\n", SC_TEXT_ARGUMENTS(line), *(uint64_t *)count);
    }
}

static void put_counts(sc_buffer *summary, const uint64_t counts[SC_COUNTS])
{
    for (size_t i = 0; i < SC_COUNTS; i++) {
        sc_buffer_printf(summary, "\t%" PRIu64, counts[i]);
    }
}

static void put_shape(sc_buffer *summary, const sc_tally *own)
{
    sc_buffer_printf(summary, "shape\t%" PRIu32, (sc_author)own->shape);
    put_counts(summary, own->counts);
    sc_summary_put_column(summary, sc_text_of(own->reason));
    sc_summary_put_column(summary, own->text);
    sc_buffer_append_byte(summary, '\n');
}

static int by_weight(const void *left, const void *right)
{
    const uint64_t *counts[] = {(*(sc_tally *const *)left)->counts, (*(sc_tally *const *)right)->counts};
    uint64_t weights[2];
    for (size_t i = 0; i < 2; i++) {
        weights[i] = counts[i][SC_COUNT_DATABASE_TIME] + counts[i][SC_COUNT_SAVED_TIME];
    }
    return (weights[0] < weights[1]) - (weights[0] > weights[1]);
}

/* The weightiest shapes that fit. The others keep their counts, and so gain weight for a later summary. */
static void write_summary(sc_census *census, sc_buffer *summary)
{
    sc_buffer_printf(summary, "worker\t%.*s\ntotals", SC_TEXT_ARGUMENTS(sc_buffer_text(&census->worker)));
    put_counts(summary, census->totals);
    sc_buffer_append_byte(summary, '\n');
    sc_map_each(&census->causes, put_cause, summary);
    sc_tally *counted[SC_MOST_SHAPES];
    size_t count = 0;
    for (size_t i = 0; i < SC_CENSUS_PLACES; i++) {
        if (census->places[i] != NULL && census->places[i]->is_counted) {
            counted[count++] = census->places[i];
        }
    }
    qsort(counted, count, sizeof(void *), by_weight);
    for (size_t i = 0; i < count && summary->length < SC_LARGEST_SUMMARY - LONGEST_LINE; i++) {
        put_shape(summary, counted[i]);
        memset(counted[i]->counts, 0, sizeof(counted[i]->counts));
        counted[i]->is_counted = false;
        counted[i]->votes = 0;
    }
}

static void add_totals(const sc_census *census, sc_batch *batch, sc_node *node)
{
    for (sc_count i = 0; i < SC_COUNTS; i++) {
        if (census->totals[i] > 0) {
            char amount[sizeof("18446744073709551615")];
            (void)snprintf(amount, sizeof(amount), "%" PRIu64, census->totals[i]);
            sc_key key;
            sc_census_total_key(&key, census->cluster->key_namespace, i);
            sc_batch_add(batch, &(sc_request){.operation = SC_OPERATION_INCREMENT,
                                              .node = node,
                                              .key = sc_key_text(&key),
                                              .value = sc_text_of(amount)});
        }
    }
}

static void add_summary(sc_census *census, sc_batch *batch, sc_node *node)
{
    sc_buffer text = {0};
    sc_buffer packed = {0};
    write_summary(census, &text);
    sc_pack(sc_buffer_text(&text), &packed);
    /* In turn from a random start, so that a worker never overwrites its own. */
    census->slot = census->sender != census->owner ? randombytes_random() : census->slot + 1;
    census->sender = census->owner;
    sc_key key;
    sc_census_slot_key(&key, census->cluster->key_namespace, census->slot % SC_CENSUS_SLOTS);
    sc_batch_add(batch, &(sc_request){.operation = SC_OPERATION_SET,
                                      .node = node,
                                      .key = sc_key_text(&key),
                                      .value = sc_buffer_text(&packed),
                                      .ttl = SC_CENSUS_SECONDS});
    sc_buffer_free(&packed);
    sc_buffer_free(&text);
}

/* A clock server, since the worker has a connection to those anyway. NULL if none is up. */
static sc_node *find_receiver(const sc_cluster *cluster)
{
    for (size_t i = 0; cluster->ring != NULL && i < sc_clocks_server_count(cluster->clocks); i++) {
        if (!sc_node_is_backed_off(sc_clocks_server(cluster->clocks, i))) {
            return sc_clocks_server(cluster->clocks, i);
        }
    }
    return NULL;
}

bool sc_summary_send(sc_census *census)
{
    sc_node *node = find_receiver(census->cluster);
    if (node != NULL) {
        sc_batch *batch = sc_batch_create(census->cluster->pool);
        add_totals(census, batch, node);
        add_summary(census, batch, node);
        sc_batch_glance(batch);
        sc_batch_destroy(batch);
    }
    return node != NULL;
}
