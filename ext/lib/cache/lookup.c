#include "lib/cache/lookup.h"

#include <assert.h>

#include "lib/cache/packing.h"

enum {
    /* An entry that took this many notes to renew is stored again, to spare the next reader the work. */
    NOTES_WORTH_SAVING = 128,
    MOST_LEASES = 4,
};

typedef struct {
    const sc_cluster *cluster;
    sc_lookup *lookup;
    sc_key next_lease; /* after a holder was declined */
} trial;

static void name_key(sc_key *key, const sc_cluster *cluster, const char *kind, const sc_seal *seal)
{
    sc_key_from_hash(key, cluster->key_namespace, kind, sc_seal_name(seal), SC_TEXT(""));
}

static sc_lookup_status try_entry(const sc_cluster *cluster, sc_lookup *lookup, const sc_reply *reply)
{
    sc_entry *entry = &lookup->entry;
    sc_moment now = sc_pool_now(cluster->pool);
    entry->identity = sc_buffer_text(&lookup->identity);
    if (!sc_seal_open(&lookup->seal, reply->value, &lookup->opened) ||
        !sc_entry_decode(sc_buffer_text(&lookup->opened), reply->ttl, now, entry) ||
        entry->basis.clocks.length == 0) {
        return SC_LOOKUP_ABSENT;
    }
    if (!sc_entry_is_within(entry, lookup->ttl, now)) {
        return SC_LOOKUP_EXPIRED;
    }
    lookup->verdict = sc_readings_check(cluster->readings, entry->basis, SC_RULES_ALL);
    if (!sc_verdict_holds(lookup->verdict) && !(sc_entry_may_be_stale(entry, lookup->max_stale, now) &&
                                                sc_readings_allow_stale(cluster->readings, entry->basis))) {
        return SC_LOOKUP_OUTDATED;
    }
    if (lookup->verdict.kind == SC_VERDICT_RENEWED) {
        sc_buffer_assign(&lookup->stamps, entry->basis.stamps);
        sc_readings_stamp(cluster->readings, entry->basis.clocks, (sc_stamp *)lookup->stamps.data);
        entry->basis.stamps = sc_buffer_text(&lookup->stamps);
    }
    return sc_unpack(entry->result, SC_LARGEST_RESULT, &lookup->bytes, &entry->result) ? SC_LOOKUP_FOUND
                                                                                       : SC_LOOKUP_ABSENT;
}

/* With the life that it has left, from which its age is told. */
static void save_renewal(sc_lookup *lookup, int64_t ttl_left)
{
    if (lookup->verdict.kind != SC_VERDICT_RENEWED || lookup->verdict.notes_passed < NOTES_WORTH_SAVING ||
        ttl_left <= 2 || ttl_left > lookup->entry.ttl) {
        return;
    }
    sc_buffer bytes = {0};
    sc_entry_encode(&lookup->entry, &bytes);
    sc_seal_close(&lookup->seal, &bytes);
    sc_batch_add(lookup->batch, &(sc_request){.operation = SC_OPERATION_SET,
                                              .node = lookup->lease.node,
                                              .key = sc_key_text(&lookup->lease.value_key),
                                              .value = sc_buffer_text(&bytes),
                                              .ttl = (uint32_t)ttl_left - 1});
    sc_batch_send(lookup->batch);
    sc_buffer_free(&bytes);
}

static sc_node *home_of(const sc_cluster *cluster, const sc_lookup *lookup)
{
    sc_node *node = sc_ring_locate(cluster->ring, sc_key_text(&lookup->lease.value_key));
    for (size_t i = 0; lookup->fails_over && i < sc_clocks_server_count(cluster->clocks); i++) {
        node = sc_node_is_backed_off(node) ? sc_clocks_server(cluster->clocks, i) : node;
    }
    return node;
}

/* False if no clock server answered. */
static bool take_reading(const sc_cluster *cluster, sc_lookup *lookup, sc_batch *company)
{
    sc_readings_take(cluster->readings,
                     (sc_reading_order){.clocks = sc_buffer_text(&lookup->basis.clocks), .company = company});
    lookup->asked = sc_pool_now(cluster->pool);
    return sc_readings_stamp_anew(cluster->readings, &lookup->basis);
}

static sc_lookup_status find_at_home(const sc_cluster *cluster, sc_lookup *lookup)
{
    lookup->lease.node = home_of(cluster, lookup);
    sc_batch_clear(lookup->batch);
    sc_batch_add(lookup->batch, &(sc_request){.operation = SC_OPERATION_GET,
                                              .node = lookup->lease.node,
                                              .key = sc_key_text(&lookup->lease.value_key),
                                              .wants_ttl = true});
    bool answered = take_reading(cluster, lookup, lookup->batch);

    sc_reply reply = sc_batch_reply(lookup->batch, 0);
    bool is_lost = reply.status == SC_REPLY_FAILED || (reply.status == SC_REPLY_RESET && lookup->fails_over);
    sc_lookup_status status = reply.status == SC_REPLY_DONE ? try_entry(cluster, lookup, &reply)
                              : is_lost                     ? SC_LOOKUP_NO_SERVER
                                                            : SC_LOOKUP_ABSENT;
    if (status == SC_LOOKUP_FOUND) {
        save_renewal(lookup, reply.ttl);
    }
    return status == SC_LOOKUP_FOUND || answered ? status : SC_LOOKUP_NO_CLOCKS;
}

sc_lookup_status sc_lookup_find(const sc_cluster *cluster, sc_lookup *lookup)
{
    assert(cluster->ring != NULL && !lookup->lease.held);
    if (lookup->batch == NULL) {
        lookup->batch = sc_batch_create(cluster->pool);
    }
    lookup->age = 0;
    lookup->lease.pool = cluster->pool;
    if (!lookup->is_shared) {
        lookup->lease.node = NULL;
        return take_reading(cluster, lookup, NULL) ? SC_LOOKUP_ABSENT : SC_LOOKUP_NO_CLOCKS;
    }
    lookup->seal = sc_seal_of(sc_buffer_text(&lookup->identity));
    name_key(&lookup->lease.value_key, cluster, SC_KEY_ENTRY, &lookup->seal);
    sc_lookup_status status = find_at_home(cluster, lookup);
    /* An old connection that breaks starts no back-off, so it can take two attempts to find a server dead. */
    for (int retries = 0; retries < 2 && status == SC_LOOKUP_NO_SERVER && lookup->fails_over &&
                          !sc_node_is_backed_off(home_of(cluster, lookup));
         retries++) {
        status = find_at_home(cluster, lookup);
    }
    return status;
}

static bool accepts(void *context, const sc_reply *reply)
{
    trial *work = context;
    return try_entry(work->cluster, work->lookup, reply) == SC_LOOKUP_FOUND;
}

/* A holder's label is its stamps. Nobody should wait for rows that a write has outdated already, so those who
 * find that they are all go on to one other lease. */
static bool awaits(void *context, sc_text label)
{
    trial *work = context;
    sc_basis basis = sc_basis_of(&work->lookup->basis);
    basis.stamps = label;
    if (work->lookup->max_stale > 0 || label.length == 0 ||
        sc_verdict_holds(sc_readings_check(work->cluster->readings, basis, SC_RULES_ALL))) {
        return true;
    }
    sc_key_from_hash(&work->next_lease, work->cluster->key_namespace, SC_KEY_LEASE,
                     sc_key_text(&work->lookup->lease.lease_key), label);
    return false;
}

sc_lookup_status sc_lookup_claim(const sc_cluster *cluster, sc_lookup *lookup)
{
    if (sc_readings_in_doubt(cluster->readings, sc_buffer_text(&lookup->basis.clocks))) {
        return SC_LOOKUP_IN_DOUBT;
    }
    if (!lookup->is_shared) {
        return SC_LOOKUP_ABSENT;
    }
    trial work = {.cluster = cluster, .lookup = lookup};
    sc_lease_terms terms = {.accepts = accepts,
                            .awaits = awaits,
                            .context = &work,
                            .label = sc_buffer_text(&lookup->basis.stamps),
                            .deadline = sc_pool_now(cluster->pool) + cluster->lease_ms * SC_MILLISECOND};
    name_key(&work.next_lease, cluster, SC_KEY_LEASE, &lookup->seal);
    sc_lease_status status = SC_LEASE_DECLINED;
    for (int i = 0; i < MOST_LEASES && status == SC_LEASE_DECLINED; i++) {
        lookup->lease.lease_key = work.next_lease;
        status = sc_lease_await(&lookup->lease, lookup->batch, &terms);
    }
    lookup->asked = sc_pool_now(cluster->pool);
    return status == SC_LEASE_ACCEPTED ? SC_LOOKUP_FOUND : SC_LOOKUP_ABSENT;
}

bool sc_lookup_store(sc_lookup *lookup, sc_text result, uint64_t found_rows)
{
    assert(lookup->age == 0 || lookup->age < lookup->ttl);
    uint32_t life = lookup->ttl - lookup->age;
    sc_moment now = sc_pool_now(lookup->lease.pool);
    lookup->entry = (sc_entry){.identity = sc_buffer_text(&lookup->identity),
                               .basis = sc_basis_of(&lookup->basis),
                               .result = result,
                               .found_rows = found_rows,
                               .traits = lookup->traits,
                               .ttl = lookup->ttl,
                               .query_time = now - lookup->asked,
                               .born = lookup->asked - lookup->age * SC_SECOND,
                               .expires = now + life * SC_SECOND};
    bool fits = result.length <= SC_LARGEST_RESULT;
    if (!lookup->is_shared) {
        return fits;
    }
    if (fits) {
        sc_entry_encode(&lookup->entry, &lookup->bytes);
        sc_seal_close(&lookup->seal, &lookup->bytes);
        fits = lookup->bytes.length <= SC_LARGEST_ENTRY;
    }
    if (fits) {
        sc_lease_fulfil(&lookup->lease, lookup->batch, sc_buffer_text(&lookup->bytes), life);
    } else {
        sc_lookup_abandon(lookup);
    }
    sc_buffer_clear(&lookup->bytes);
    return fits;
}

bool sc_lookup_outdated_result(sc_lookup *lookup, sc_text *result)
{
    return sc_unpack(lookup->entry.result, SC_LARGEST_RESULT, &lookup->bytes, result);
}

void sc_lookup_abandon(sc_lookup *lookup)
{
    sc_lease_abandon(&lookup->lease, lookup->batch);
}

void sc_lookup_discard(const sc_cluster *cluster, sc_text identity)
{
    sc_key key;
    sc_seal seal = sc_seal_of(identity);
    name_key(&key, cluster, SC_KEY_ENTRY, &seal);
    sc_batch *batch = sc_batch_create(cluster->pool);
    sc_batch_add(batch, &(sc_request){.operation = SC_OPERATION_DELETE,
                                      .node = sc_ring_locate(cluster->ring, sc_key_text(&key)),
                                      .key = sc_key_text(&key)});
    sc_batch_send(batch);
    sc_batch_destroy(batch);
}

void sc_lookup_tidy(sc_lookup *lookup)
{
    if (lookup->batch != NULL) {
        sc_batch_clear(lookup->batch);
        sc_buffer_clear(&lookup->opened);
        sc_buffer_clear(&lookup->bytes);
    }
}

void sc_lookup_free(sc_lookup *lookup)
{
    sc_batch_destroy(lookup->batch);
    sc_buffer_free(&lookup->identity);
    sc_basis_free(&lookup->basis);
    sc_buffer_free(&lookup->stamps);
    sc_buffer_free(&lookup->opened);
    sc_buffer_free(&lookup->bytes);
}
