#include "lib/cache/records.h"

#include "lib/base/memory.h"

enum {
    MOST_BYTES = 64 * 1024 * 1024,
    MOST_SETBACKS = 256,
    BACK_OFF_FACTOR = 10, /* a load that was in vain is not repeated for this many times its length */
};

/* The life of a copy that no clock stands behind. */
#define UNSTAMPED_LIFE (5 * SC_SECOND)

/* A batch does not go on after a longer wait than this for the cache servers or another worker. */
#define LONGEST_PAUSE (100 * SC_MILLISECOND)

/* The value that a record's entry holds. */
typedef struct {
    sc_record *record;
    sc_tables subjects;
    sc_moment expires;
    uint64_t found_by;   /* the latest analysis that found it */
    uint64_t kept_after; /* the latest analysis that had begun when it arrived */
} copy;

typedef struct {
    bool was_in_transaction;
    bool was_tried; /* else the database was not to be asked */
    sc_moment until;
} setback;

/* The records of one fetch share some of their statements, so each is as old as the first. */
typedef struct {
    sc_load_batch shared;
    sc_moment asked; /* 0 before the first load */
    sc_stamp stamp;
    bool is_stamped;
} batch;

static void destroy_copy(void *value)
{
    copy *unused = value;
    sc_record_destroy(unused->record);
    sc_buffer_free(&unused->subjects);
    free(unused);
}

void sc_record_cache_reset(sc_record_cache *cache, const sc_cluster *cluster)
{
    cache->cluster = cluster;
    cache->memory = cache->memory != NULL ? cache->memory : sc_local_create();
    sc_local_reset(cache->memory, MOST_BYTES);
    sc_local_use_values(cache->memory, MOST_BYTES, destroy_copy);
    sc_map_free(&cache->setbacks, free);
}

void sc_record_cache_free(sc_record_cache *cache)
{
    sc_local_destroy(cache->memory);
    sc_map_free(&cache->setbacks, free);
}

void sc_record_set_begin(sc_record_set *set, sc_record_cache *cache, sc_moment now)
{
    set->cache = cache;
    set->now = now;
    if (set->tried.count > 0) {
        sc_map_free(&set->tried, NULL);
    }
}

void sc_record_set_restart(sc_record_set *set, sc_digest account)
{
    set->account = account;
    set->analysis = ++set->cache->analyses;
    set->found.length = set->lacking.length = set->absent.length = 0;
}

void sc_record_set_free(sc_record_set *set)
{
    sc_map_free(&set->tried, NULL);
    sc_buffer_free(&set->found);
    sc_buffer_free(&set->lacking);
    sc_buffer_free(&set->absent);
    sc_buffer_free(&set->name);
}

/* The entry's identity. It lasts until the next call. */
static sc_text name_of(sc_record_set *set, sc_text key)
{
    sc_buffer_assign(&set->name, sc_digest_text(&set->account));
    sc_buffer_append_text(&set->name, key);
    return sc_buffer_text(&set->name);
}

static sc_local_entry *entry_of(sc_record_set *set, sc_text key)
{
    return sc_local_find(set->cache->memory, name_of(set, key));
}

/* A copy that is only old is better than none, once a newer one has been tried for. */
static const sc_record *find(void *context, sc_text key)
{
    sc_record_set *set = context;
    copy *held = sc_local_value(entry_of(set, key));
    if ((held == NULL || set->now >= held->expires) && sc_map_get(&set->tried, key) == NULL) {
        sc_buffer_put_field(&set->lacking, key);
    }
    if (held == NULL) {
        sc_buffer_put_field(&set->absent, key);
        return NULL;
    }
    if (held->found_by != set->analysis) {
        held->found_by = set->analysis;
        sc_buffer_put_field(&set->found, key);
    }
    return held->record;
}

sc_records sc_record_set_records(sc_record_set *set)
{
    return (sc_records){find, set};
}

static void want_postponed(void *context, sc_text name, void *value)
{
    const setback *earlier = value;
    sc_record_set *set = context;
    if (earlier->was_in_transaction && sc_text_take_start(&name, sc_digest_text(&set->account))) {
        sc_buffer_put_field(&set->lacking, name);
    }
}

static void want_untried(void *set, sc_text name, void *earlier)
{
    if (!((const setback *)earlier)->was_tried) {
        want_postponed(set, name, earlier);
    }
}

void sc_record_set_catch_up(sc_record_set *set, sc_load_occasion occasion)
{
    sc_map_each(&set->cache->setbacks, occasion == SC_LOAD_IN_TRANSACTION ? want_untried : want_postponed,
                set);
}

/* NULL if the bytes are no record. */
static copy *make_copy(sc_text bytes)
{
    sc_record *record = sc_record_decode(bytes);
    if (record == NULL) {
        return NULL;
    }
    copy *made = sc_allocate(sizeof(*made));
    made->record = record;
    sc_record_subjects(record, &made->subjects);
    return made;
}

static void keep(const sc_record_cache *cache, const sc_lookup *lookup, copy *made, sc_moment expires)
{
    made->expires = expires;
    made->kept_after = cache->analyses;
    if (lookup->local == NULL ||
        !sc_local_hold(lookup->local, made, sizeof(*made) + lookup->found->result.length)) {
        destroy_copy(made);
    }
}

static sc_load_status load(const sc_record_cache *cache, sc_lookup *lookup, sc_text key,
                           sc_record_source source, batch *loads)
{
    bool is_stamped = loads->is_stamped;
    lookup->basis.stamp = loads->stamp;
    if (source.before_snapshot != NULL) {
        lookup->basis.stamp = *source.before_snapshot;
        source.occasion = SC_LOAD_IN_AUTOCOMMIT;
        is_stamped = false;
    }
    sc_buffer bytes = {0};
    sc_load_status status = sc_record_load(source.database, key, source.occasion, &loads->shared, &bytes);
    copy *made = status == SC_LOAD_DONE ? make_copy(sc_buffer_text(&bytes)) : NULL;
    if (made != NULL) {
        lookup->asked = loads->asked;
        lookup->ttl = sc_record_life(made->record, lookup->ttl);
        lookup->is_shared &= is_stamped;
        lookup->is_private = !is_stamped;
        sc_basis_on_catalog(&lookup->basis, sc_buffer_text(&made->subjects));
        sc_lookup_store(lookup, sc_buffer_text(&bytes), 0, 0);
        keep(cache, lookup, made, lookup->asked + (is_stamped ? lookup->ttl * SC_SECOND : UNSTAMPED_LIFE));
    }
    sc_lookup_abandon(lookup);
    sc_buffer_free(&bytes);
    return status;
}

static sc_load_status fetch(const sc_record_cache *cache, sc_lookup *lookup, sc_text key,
                            sc_record_source source, batch *loads)
{
    sc_moment began = sc_pool_now(cache->cluster->pool);
    lookup->ttl = cache->cluster->catalog_ttl;
    lookup->is_shared = source.is_shared;
    lookup->is_private = false;
    /* Its subjects are not known before it is loaded, and a DDL on another table is no reason not to wait. */
    sc_basis_on_catalog(&lookup->basis, SC_TEXT(""));
    sc_lookup_status status = sc_lookup_fetch(lookup);
    if (source.database != NULL && status != SC_LOOKUP_FOUND && status != SC_LOOKUP_NO_CLOCKS) {
        status = sc_lookup_claim(lookup);
    }
    if (sc_pool_now(cache->cluster->pool) - began > LONGEST_PAUSE) {
        sc_load_batch_reset(&loads->shared);
        loads->asked = 0;
    }
    copy *made = status == SC_LOOKUP_FOUND ? make_copy(lookup->found->result) : NULL;
    if (made != NULL) {
        keep(cache, lookup, made, lookup->found->expires + SC_SECOND);
        return SC_LOAD_DONE;
    }
    if (source.database == NULL) {
        return SC_LOAD_NOT_NOW;
    }
    if (loads->asked == 0) {
        loads->asked = lookup->asked;
        loads->stamp = lookup->basis.stamp;
        loads->is_stamped = status < SC_LOOKUP_NO_CLOCKS;
    }
    return load(cache, lookup, key, source, loads);
}

static sc_load_status fetch_unless_set_back(sc_record_cache *cache, sc_lookup *lookup, sc_text key,
                                            sc_record_source source, batch *loads)
{
    sc_text name = sc_buffer_text(&lookup->identity);
    bool in_transaction = source.occasion == SC_LOAD_IN_TRANSACTION;
    bool is_ending = source.before_snapshot != NULL;
    const setback *earlier = sc_map_get(&cache->setbacks, name);
    if (earlier != NULL &&
        (sc_pool_now(cache->cluster->pool) < earlier->until ||
         (earlier->was_in_transaction && earlier->was_tried && in_transaction && !is_ending))) {
        source.database = NULL;
        return fetch(cache, lookup, key, source, loads);
    }
    sc_load_status status = fetch(cache, lookup, key, source, loads);
    free(sc_map_remove(&cache->setbacks, name));
    if (status == SC_LOAD_NOT_NOW || is_ending) {
        if (cache->setbacks.count >= MOST_SETBACKS) {
            sc_map_free(&cache->setbacks, free);
        }
        sc_moment now = sc_pool_now(cache->cluster->pool);
        setback *noted = sc_allocate(sizeof(*noted));
        *noted = (setback){in_transaction, source.database != NULL,
                           in_transaction ? now : now + BACK_OFF_FACTOR * (now - lookup->asked)};
        sc_map_put(&cache->setbacks, name, noted);
    }
    return status;
}

bool sc_record_set_fetch(sc_record_set *set, sc_record_source source)
{
    sc_lookup lookup = {.cluster = set->cache->cluster,
                        .memory = set->cache->memory,
                        .is_of_catalog = true,
                        .wants_memory = true};
    batch loads = {0};
    bool failed = false;
    for (sc_reader reader = {.rest = sc_buffer_text(&set->lacking)}; reader.rest.length > 0;) {
        sc_text key = sc_reader_field(&reader);
        if (sc_map_get(&set->tried, key) != NULL) {
            continue;
        }
        sc_map_put(&set->tried, key, set);
        sc_buffer_assign(&lookup.identity, name_of(set, key));
        loads.shared.later_keys = reader.rest;
        if (fetch_unless_set_back(set->cache, &lookup, key, source, &loads) == SC_LOAD_FAILED) {
            failed = true;
            source.database = NULL;
        }
    }
    sc_load_batch_reset(&loads.shared);
    sc_lookup_free(&lookup);
    return !failed;
}

void sc_record_set_forgo(sc_record_set *set)
{
    for (sc_reader reader = {.rest = sc_buffer_text(&set->lacking)}; reader.rest.length > 0;) {
        sc_text key = sc_reader_field(&reader);
        sc_map_put(&set->tried, key, set);
        sc_local_drop(entry_of(set, key));
    }
}

bool sc_record_set_rule_out_views(const sc_record_set *set, const sc_link *link)
{
    for (sc_reader reader = {.rest = sc_buffer_text(&set->absent)}; reader.rest.length > 0;) {
        if (!sc_record_rule_out_view(&link->database, &link->profile.dialect, sc_reader_field(&reader))) {
            return false;
        }
    }
    return true;
}

static sc_verdict_kind confirm(sc_record_set *set, sc_text key)
{
    sc_local_entry *entry = entry_of(set, key);
    const copy *held = sc_local_value(entry);
    /* While this statement waited, another may have brought a newer copy than the one that was found. */
    if (held != NULL && held->kept_after >= set->analysis) {
        return SC_VERDICT_CHANGED;
    }
    sc_verdict verdict = {.kind = SC_VERDICT_CHANGED};
    if (held != NULL) {
        verdict = sc_local_judge(entry, set->cache->cluster->clocks);
    }
    if (sc_verdict_holds(verdict) || verdict.kind == SC_VERDICT_UNANSWERED) {
        return SC_VERDICT_FRESH;
    }
    if (verdict.kind == SC_VERDICT_UNDER_WAY) {
        return SC_VERDICT_UNDER_WAY;
    }
    sc_local_drop(entry);
    sc_map_remove(&set->tried, key);
    return SC_VERDICT_CHANGED;
}

sc_verdict_kind sc_record_set_confirm(sc_record_set *set)
{
    sc_verdict_kind gravest = SC_VERDICT_FRESH;
    for (sc_reader reader = {.rest = sc_buffer_text(&set->found)}; reader.rest.length > 0;) {
        sc_verdict_kind kind = confirm(set, sc_reader_field(&reader));
        gravest = kind > gravest ? kind : gravest;
    }
    return gravest;
}

void sc_record_set_subjects(sc_record_set *set, sc_tables *subjects)
{
    for (sc_reader reader = {.rest = sc_buffer_text(&set->found)}; reader.rest.length > 0;) {
        const copy *held = sc_local_value(entry_of(set, sc_reader_field(&reader)));
        if (held != NULL) {
            sc_tables_add_all(subjects, sc_buffer_text(&held->subjects));
        }
    }
}
