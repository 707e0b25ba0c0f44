#include "follow/records.h"

#include <assert.h>
#include <pthread.h>

#include "follow/log.h"
#include "lib/base/map.h"
#include "lib/base/memory.h"
#include "lib/notes/overlap.h"

#define SHORTEST_REFUSAL (20 * SC_MILLISECOND)
#define LONGEST_DISUSE (3600 * SC_SECOND)
#define SWEEP_INTERVAL (60 * SC_SECOND)

enum {
    /* Bounds the harm of DDL that was kept out of the binlog. */
    RECORD_LIFE_SECONDS = 300,
};

typedef struct slot {
    sc_text key;         /* the map's copy */
    sc_record *record;   /* NULL until it is loaded, and after a refusal */
    sc_buffer uses;      /* of its subjects */
    sc_moment refresh;   /* from then on, a use has it loaded again */
    sc_moment expiry;    /* 0 once DDL has outdated it */
    sc_moment began;     /* its load */
    follow_position end; /* of the binlog, after its load */
    bool is_wanted;      /* it is in the queue or being loaded, and must not be freed */
    struct slot *next;
} slot;

struct follow_records {
    pthread_t thread;

    /* The loading thread's. */
    follow_source source;
    follow_trouble trouble;
    bool has_complained;
    follow_position end; /* of the binlog, after the latest load */

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t work;
    sc_map slots;
    slot *queue;
    slot **queue_end;
    sc_moment next_sweep;
    sc_buffer forgotten; /* one note for all since the latest load began */
    sc_buffer recent;    /* the uses of the records that were lent for code, and may be ahead of the stream */
    follow_position recent_end; /* the end of the newest record */
    follow_position passed;
    bool is_closing;
};

static void empty(slot *place)
{
    if (place->record != NULL) {
        sc_record_destroy(place->record);
    }
    sc_buffer_free(&place->uses);
}

static void outdate_if_touched(void *note, sc_text key, void *value)
{
    (void)key;
    slot *place = value;
    if (sc_overlaps(*(const sc_text *)note, sc_buffer_text(&place->uses), SC_RULES_ALL)) {
        place->refresh = place->expiry = 0;
    }
}

static void destroy(void *place)
{
    empty(place);
    free(place);
}

static sc_load_status try_load(follow_records *records, sc_text key, bool logs_in, sc_buffer *bytes)
{
    records->trouble = (follow_trouble){0};
    if (logs_in && !follow_source_open(&records->source)) {
        return SC_LOAD_FAILED;
    }
    sc_database database = follow_source_database(&records->source);
    sc_buffer_clear(bytes);
    sc_load_batch batch = {0};
    sc_load_status status = sc_record_load(&database, key, SC_LOAD_IN_AUTOCOMMIT, &batch, bytes);
    sc_load_batch_reset(&batch);
    if (status == SC_LOAD_FAILED) {
        follow_source_fail(&records->source, records->source.mysql);
    }
    return status == SC_LOAD_DONE && !follow_source_end(&records->source, &records->end) ? SC_LOAD_FAILED
                                                                                         : status;
}

/* NULL if it is refused. The database may have closed an idle connection, so a failure gets a new one. */
static sc_record *load(follow_records *records, sc_text key, bool logs_in)
{
    logs_in |= records->source.mysql == NULL || records->trouble.happened;
    sc_buffer bytes = {0};
    sc_load_status status = try_load(records, key, logs_in, &bytes);
    if (status == SC_LOAD_FAILED && !logs_in) {
        status = try_load(records, key, true, &bytes);
    }
    if (status == SC_LOAD_FAILED && !records->has_complained) {
        follow_log("cannot read the catalog: %s", records->trouble.message);
    }
    records->has_complained = status == SC_LOAD_FAILED;
    sc_record *record = status == SC_LOAD_DONE ? sc_record_decode(sc_buffer_text(&bytes)) : NULL;
    sc_buffer_free(&bytes);
    return record;
}

/* A refusal leaves an older record in use for what is left of its life. The longer it took, the longer it
 * stands, so that one locked table cannot keep the thread busy. */
static void store(follow_records *records, slot *place, sc_record *record, sc_moment began, sc_moment now)
{
    if (record == NULL) {
        place->refresh = now + SHORTEST_REFUSAL + 4 * (now - began);
        return;
    }
    empty(place);
    sc_moment life = sc_record_life(record, RECORD_LIFE_SECONDS) * SC_SECOND;
    place->record = record;
    place->began = began;
    records->recent_end = place->end = records->end;
    place->refresh = now + life / 4 * 3;
    place->expiry = now + life;
    sc_tables subjects = {0};
    sc_record_subjects(record, &subjects);
    sc_uses_of_names(sc_buffer_text(&subjects), &place->uses);
    sc_buffer_free(&subjects);
    sc_text forgotten = sc_buffer_text(&records->forgotten);
    outdate_if_touched(&forgotten, place->key, place);
}

/* Called with the lock, which it lets go of while it waits for the database. */
static void load_next(follow_records *records)
{
    slot *place = records->queue;
    assert(place->is_wanted);
    records->queue = place->next;
    if (records->queue == NULL) {
        records->queue_end = &records->queue;
    }
    bool logs_in = records->forgotten.length == 0;
    sc_note_of_names(SC_TEXT(""), &records->forgotten);
    pthread_mutex_unlock(&records->lock);

    sc_moment began = sc_now();
    sc_record *record = load(records, place->key, logs_in);

    pthread_mutex_lock(&records->lock);
    place->is_wanted = false;
    store(records, place, record, began, sc_now());
}

static void *load_until_closed(void *context)
{
    follow_records *records = context;
    pthread_mutex_lock(&records->lock);
    while (!records->is_closing) {
        if (records->queue != NULL) {
            load_next(records);
        } else {
            pthread_cond_wait(&records->work, &records->lock);
        }
    }
    pthread_mutex_unlock(&records->lock);
    return NULL;
}

static void release(follow_records *records)
{
    follow_source_close(&records->source);
    sc_map_free(&records->slots, destroy);
    sc_buffer_free(&records->forgotten);
    sc_buffer_free(&records->recent);
    pthread_cond_destroy(&records->work);
    pthread_mutex_destroy(&records->lock);
    free(records);
}

follow_records *follow_records_open(const follow_source *source)
{
    follow_records *records = sc_allocate(sizeof(*records));
    records->source = follow_source_beside(source, &records->trouble);
    sc_uses_of_names(SC_TEXT(""), &records->recent);
    records->queue_end = &records->queue;
    pthread_mutex_init(&records->lock, NULL);
    pthread_cond_init(&records->work, NULL);
    if (pthread_create(&records->thread, NULL, load_until_closed, records) != 0) {
        release(records);
        return NULL;
    }
    return records;
}

void follow_records_close(follow_records *records)
{
    if (records == NULL) {
        return;
    }
    pthread_mutex_lock(&records->lock);
    records->is_closing = true;
    pthread_cond_signal(&records->work);
    pthread_mutex_unlock(&records->lock);
    pthread_join(records->thread, NULL);
    release(records);
}

static const sc_record *find(void *context, sc_text key)
{
    follow_loan *loan = context;
    follow_records *records = loan->records;
    slot *place = sc_map_get(&records->slots, key);
    if (place == NULL) {
        place = sc_allocate(sizeof(*place));
        place->key = sc_map_put(&records->slots, key, place);
    }
    /* Or else a table that is created and dropped again and again would never have a record. */
    bool follows_write = place->record != NULL && place->began >= loan->since;
    if (!place->is_wanted && !follows_write && loan->now >= place->refresh) {
        place->is_wanted = true;
        place->next = NULL;
        *records->queue_end = place;
        records->queue_end = &place->next;
        pthread_cond_signal(&records->work);
    }
    bool is_current = follows_write || loan->now < place->expiry;
    loan->is_loading |= !is_current;
    if (place->record == NULL || (!is_current && (!place->is_wanted || place->expiry == 0)) ||
        (loan->runs_code && sc_overlaps(loan->overtaking, sc_buffer_text(&place->uses), SC_RULES_ALL))) {
        return NULL;
    }
    if (loan->runs_code && follow_position_is_before(records->passed, place->end)) {
        sc_uses_merge(&records->recent, sc_buffer_text(&place->uses));
    }
    return place->record;
}

typedef struct {
    sc_map dead;
    sc_moment now;
} sweeping;

static void collect_dead(void *context, sc_text key, void *value)
{
    sweeping *sweep = context;
    slot *place = value;
    if (!place->is_wanted && (place->expiry == 0 || sweep->now >= place->expiry + LONGEST_DISUSE)) {
        sc_map_put(&sweep->dead, key, place);
    }
}

static void remove_slot(void *slots, sc_text key, void *place)
{
    sc_map_remove(slots, key);
    destroy(place);
}

sc_records follow_records_begin(follow_records *records, sc_moment now, follow_loan *loan)
{
    pthread_mutex_lock(&records->lock);
    if (now >= records->next_sweep) {
        sweeping sweep = {.now = now};
        sc_map_each(&records->slots, collect_dead, &sweep);
        sc_map_each(&sweep.dead, remove_slot, &records->slots);
        sc_map_free(&sweep.dead, NULL);
        records->next_sweep = now + SWEEP_INTERVAL;
    }
    *loan = (follow_loan){.records = records, .now = now};
    return (sc_records){find, loan};
}

void follow_records_end(follow_loan *loan)
{
    pthread_mutex_unlock(&loan->records->lock);
}

bool follow_records_were_ahead(follow_records *records, follow_position position)
{
    pthread_mutex_lock(&records->lock);
    bool were_ahead = !follow_position_is_before(records->recent_end, position);
    pthread_mutex_unlock(&records->lock);
    return were_ahead;
}

/* The loading thread does not touch `recent`. */
bool follow_records_hid_code(follow_records *records, sc_text note)
{
    return sc_overlaps(note, sc_buffer_text(&records->recent), SC_RULES_ALL);
}

void follow_records_pass(follow_records *records, follow_position position)
{
    pthread_mutex_lock(&records->lock);
    records->passed = position;
    if (!follow_position_is_before(position, records->recent_end)) {
        sc_uses_of_names(SC_TEXT(""), &records->recent);
    }
    pthread_mutex_unlock(&records->lock);
}

void follow_records_forget(follow_records *records, sc_text note)
{
    pthread_mutex_lock(&records->lock);
    sc_map_each(&records->slots, outdate_if_touched, &note);
    sc_note_merge(&records->forgotten, note);
    pthread_mutex_unlock(&records->lock);
}
