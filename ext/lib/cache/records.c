#include "lib/cache/records.h"

#include "lib/base/memory.h"

enum {
    MOST_COPIES = 16384,
    MOST_SETBACKS = 256,
    BACK_OFF_FACTOR = 10, /* a load that was in vain is not repeated for this many times its length */
};

/* The life of a copy that no clock stands behind. */
#define UNSTAMPED_LIFE (5 * SC_SECOND)

typedef struct {
    sc_record *record;
    sc_tables subjects;
    sc_buffer uses; /* of the catalog's clock */
    sc_stamp stamp;
    sc_moment expires;
    uint64_t consultation; /* the latest that found it */
    uint64_t kept_after;   /* the latest consultation that had begun when it arrived */
} copy;

typedef struct {
    bool was_in_transaction;
    bool was_tried; /* else the database was not to be asked */
    sc_moment until;
} setback;

static void destroy_copy(void *value)
{
    copy *unused = value;
    if (unused != NULL) {
        sc_record_destroy(unused->record);
        sc_buffer_free(&unused->subjects);
        sc_buffer_free(&unused->uses);
        free(unused);
    }
}

void sc_copies_free(sc_copies *copies)
{
    sc_map_free(&copies->copies, destroy_copy);
    sc_map_free(&copies->setbacks, free);
}

/* The key in the maps, and the entry's identity. It lasts until the next call. */
static sc_text name_of(sc_consultation *consultation, sc_text key)
{
    sc_buffer_assign(&consultation->name, sc_digest_text(&consultation->account));
    sc_buffer_append_text(&consultation->name, key);
    return sc_buffer_text(&consultation->name);
}

static copy *copy_of(sc_consultation *consultation, sc_text key)
{
    return sc_map_get(&consultation->copies->copies, name_of(consultation, key));
}

/* A copy that is only old is better than none, once a newer one has been tried for. */
static const sc_record *find(void *context, sc_text key)
{
    sc_consultation *consultation = context;
    copy *held = copy_of(consultation, key);
    if ((held == NULL || consultation->now >= held->expires) &&
        sc_map_get(&consultation->tried, key) == NULL) {
        sc_buffer_put_field(&consultation->lacking, key);
    }
    if (held == NULL) {
        sc_buffer_put_field(&consultation->absent, key);
        return NULL;
    }
    if (held->consultation != consultation->number) {
        held->consultation = consultation->number;
        sc_buffer_put_field(&consultation->found, key);
    }
    return held->record;
}

sc_records sc_consultation_records(sc_consultation *consultation)
{
    return (sc_records){find, consultation};
}

sc_records sc_consultation_begin(sc_consultation *consultation, sc_copies *copies, sc_digest account,
                                 sc_moment now)
{
    consultation->copies = copies;
    consultation->account = account;
    consultation->now = now;
    consultation->number = ++copies->consultations;
    consultation->found.length = consultation->lacking.length = consultation->absent.length = 0;
    return sc_consultation_records(consultation);
}

static void want_postponed(void *context, sc_text name, void *value)
{
    const setback *earlier = value;
    sc_consultation *consultation = context;
    sc_text account = sc_digest_text(&consultation->account);
    if (earlier->was_in_transaction && memcmp(name.data, account.data, account.length) == 0) {
        sc_buffer_put_field(&consultation->lacking,
                            (sc_text){name.data + account.length, name.length - account.length});
    }
}

static void want_untried(void *consultation, sc_text name, void *earlier)
{
    if (!((const setback *)earlier)->was_tried) {
        want_postponed(consultation, name, earlier);
    }
}

void sc_consultation_catch_up(sc_consultation *consultation, sc_load_occasion occasion)
{
    sc_map_each(&consultation->copies->setbacks,
                occasion == SC_LOAD_IN_TRANSACTION ? want_untried : want_postponed, consultation);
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
    sc_buffer uses = {0};
    sc_uses_of_names(sc_buffer_text(&made->subjects), &uses);
    sc_buffer_put_field(&made->uses, sc_buffer_text(&uses));
    sc_buffer_free(&uses);
    return made;
}

static void keep(sc_copies *copies, const sc_lookup *lookup, copy *made, sc_text stamp, sc_moment expires)
{
    if (copies->copies.count >= MOST_COPIES) {
        sc_map_free(&copies->copies, destroy_copy);
    }
    memcpy(&made->stamp, stamp.data, stamp.length == sizeof(made->stamp) ? stamp.length : 0);
    made->expires = expires;
    made->kept_after = copies->consultations;
    destroy_copy(sc_map_remove(&copies->copies, sc_buffer_text(&lookup->identity)));
    sc_map_put(&copies->copies, sc_buffer_text(&lookup->identity), made);
}

static sc_load_status load(sc_copies *copies, sc_lookup *lookup, sc_text key, sc_record_source source,
                           bool may_store)
{
    sc_buffer bytes = {0};
    sc_text stamp = sc_buffer_text(&lookup->basis.stamps);
    if (source.before_snapshot != NULL) {
        stamp = (sc_text){(const char *)source.before_snapshot, sizeof(sc_stamp)};
        source.occasion = SC_LOAD_IN_AUTOCOMMIT;
        may_store = false;
    }
    sc_load_status status = sc_record_load(source.database, key, source.occasion, &bytes);
    copy *made = status == SC_LOAD_DONE ? make_copy(sc_buffer_text(&bytes)) : NULL;
    if (made != NULL) {
        lookup->ttl = sc_record_life(made->record, source.ttl);
        sc_moment life = may_store ? lookup->ttl * SC_SECOND : UNSTAMPED_LIFE;
        keep(copies, lookup, made, stamp, lookup->asked + life);
        sc_buffer_assign(&lookup->basis.uses, sc_buffer_text(&made->uses));
    }
    if (made != NULL && may_store) {
        sc_lookup_store(lookup, sc_buffer_text(&bytes), 0);
    }
    sc_lookup_abandon(lookup);
    sc_buffer_free(&bytes);
    return status;
}

static sc_load_status fetch(sc_copies *copies, const sc_cluster *cluster, sc_lookup *lookup, sc_text key,
                            sc_record_source source)
{
    lookup->ttl = source.ttl;
    /* Its subjects are not known before it is loaded, and a DDL on another table is no reason not to wait. */
    sc_uses_of_names(SC_TEXT(""), &lookup->bytes);
    lookup->basis.uses.length = 0;
    sc_buffer_put_field(&lookup->basis.uses, sc_buffer_text(&lookup->bytes));

    sc_lookup_status status = sc_lookup_find(cluster, lookup);
    if (source.database != NULL && status != SC_LOOKUP_FOUND && status != SC_LOOKUP_NO_CLOCKS) {
        status = sc_lookup_claim(cluster, lookup);
    }
    copy *made = status == SC_LOOKUP_FOUND ? make_copy(lookup->entry.result) : NULL;
    if (made != NULL) {
        keep(copies, lookup, made, lookup->entry.basis.stamps, lookup->entry.expires + SC_SECOND);
        return SC_LOAD_DONE;
    }
    if (source.database == NULL) {
        return SC_LOAD_NOT_NOW;
    }
    return load(copies, lookup, key, source, status != SC_LOOKUP_NO_CLOCKS && status != SC_LOOKUP_IN_DOUBT);
}

static sc_load_status fetch_unless_set_back(sc_copies *copies, const sc_cluster *cluster, sc_lookup *lookup,
                                            sc_text key, sc_record_source source)
{
    sc_text name = sc_buffer_text(&lookup->identity);
    bool in_transaction = source.occasion == SC_LOAD_IN_TRANSACTION;
    const setback *earlier = sc_map_get(&copies->setbacks, name);
    sc_moment start = sc_pool_now(cluster->pool);
    bool is_ending = source.before_snapshot != NULL;
    if (earlier != NULL && (start < earlier->until || (earlier->was_in_transaction && earlier->was_tried &&
                                                       in_transaction && !is_ending))) {
        source.database = NULL;
        return fetch(copies, cluster, lookup, key, source);
    }
    sc_load_status status = fetch(copies, cluster, lookup, key, source);
    free(sc_map_remove(&copies->setbacks, name));
    if (status == SC_LOAD_NOT_NOW || is_ending) {
        if (copies->setbacks.count >= MOST_SETBACKS) {
            sc_map_free(&copies->setbacks, free);
        }
        sc_moment now = sc_pool_now(cluster->pool);
        setback *noted = sc_allocate(sizeof(*noted));
        *noted = (setback){in_transaction, source.database != NULL,
                           in_transaction ? now : now + BACK_OFF_FACTOR * (now - lookup->asked)};
        sc_map_put(&copies->setbacks, name, noted);
    }
    return status;
}

bool sc_consultation_fetch(sc_consultation *consultation, const sc_cluster *cluster, sc_record_source source)
{
    sc_lookup lookup = {.is_shared = source.is_shared, .fails_over = true};
    sc_buffer_assign(&lookup.basis.clocks, SC_CLOCKS_CATALOG);
    bool failed = false;
    for (sc_reader reader = {.rest = sc_buffer_text(&consultation->lacking)}; reader.rest.length > 0;) {
        sc_text key = sc_reader_field(&reader);
        if (sc_map_get(&consultation->tried, key) != NULL) {
            continue;
        }
        sc_map_put(&consultation->tried, key, consultation);
        sc_buffer_assign(&lookup.identity, name_of(consultation, key));
        if (fetch_unless_set_back(consultation->copies, cluster, &lookup, key, source) == SC_LOAD_FAILED) {
            failed = true;
            source.database = NULL;
        }
    }
    sc_lookup_free(&lookup);
    return !failed;
}

bool sc_consultation_rule_out_views(const sc_consultation *consultation, const sc_database *database,
                                    const sc_dialect *dialect)
{
    for (sc_reader reader = {.rest = sc_buffer_text(&consultation->absent)}; reader.rest.length > 0;) {
        if (!sc_record_rule_out_view(database, dialect, sc_reader_field(&reader))) {
            return false;
        }
    }
    return true;
}

static sc_verdict_kind confirm(copy *held, sc_readings *readings)
{
    sc_basis basis = {
        SC_CLOCKS_CATALOG, sc_buffer_text(&held->uses), {(const char *)&held->stamp, sizeof(held->stamp)}};
    switch (sc_readings_judge(readings, basis, SC_RULES_ALL).kind) {
    case SC_VERDICT_RENEWED:
        sc_readings_stamp(readings, SC_CLOCKS_CATALOG, &held->stamp);
        return SC_VERDICT_FRESH;
    case SC_VERDICT_FRESH:
    case SC_VERDICT_UNANSWERED:
        return SC_VERDICT_FRESH;
    case SC_VERDICT_UNDER_WAY:
        return SC_VERDICT_UNDER_WAY;
    default:
        return SC_VERDICT_CHANGED;
    }
}

sc_verdict_kind sc_consultation_confirm(sc_consultation *consultation, sc_readings *readings)
{
    sc_verdict_kind gravest = SC_VERDICT_FRESH;
    for (sc_reader reader = {.rest = sc_buffer_text(&consultation->found)}; reader.rest.length > 0;) {
        sc_text key = sc_reader_field(&reader);
        copy *held = copy_of(consultation, key);
        /* While this statement waited, another may have brought a newer copy than the one that was found. */
        if (held != NULL && held->kept_after >= consultation->number) {
            gravest = SC_VERDICT_CHANGED;
            continue;
        }
        sc_verdict_kind kind = held != NULL ? confirm(held, readings) : SC_VERDICT_CHANGED;
        if (kind == SC_VERDICT_CHANGED) {
            destroy_copy(sc_map_remove(&consultation->copies->copies, name_of(consultation, key)));
            sc_map_remove(&consultation->tried, key);
        }
        gravest = kind > gravest ? kind : gravest;
    }
    return gravest;
}

void sc_consultation_subjects(sc_consultation *consultation, sc_tables *subjects)
{
    for (sc_reader reader = {.rest = sc_buffer_text(&consultation->found)}; reader.rest.length > 0;) {
        const copy *held = copy_of(consultation, sc_reader_field(&reader));
        if (held != NULL) {
            sc_tables_add_all(subjects, sc_buffer_text(&held->subjects));
        }
    }
}

void sc_consultation_end(sc_consultation *consultation)
{
    sc_map_free(&consultation->tried, NULL);
}

void sc_consultation_free(sc_consultation *consultation)
{
    sc_consultation_end(consultation);
    sc_buffer_free(&consultation->found);
    sc_buffer_free(&consultation->lacking);
    sc_buffer_free(&consultation->absent);
    sc_buffer_free(&consultation->name);
}
