#include "lib/cache/lookup.h"

#include <assert.h>

#include "lib/cache/packing.h"
#include "lib/notes/overlap.h"

enum {
    /* An entry that took this many notes to renew is stored again, to spare the next reader the work. */
    NOTES_WORTH_SAVING = 128,
    MOST_LEASES = 4,
};

/* The oldest reading that stamps a quick query. An older one would be as safe, but its entry more likely
 * outdated from the start, and a view may have been made to write since. */
#define OLDEST_STAMP SC_SECOND

typedef struct {
    sc_lookup *lookup;
    sc_key next_lease; /* after a holder was declined */
} claim;

static sc_lookup_status status_of(sc_verdict verdict)
{
    return sc_verdict_holds(verdict)              ? SC_LOOKUP_FOUND
           : verdict.kind == SC_VERDICT_UNDER_WAY ? SC_LOOKUP_UNDER_WAY
                                                  : SC_LOOKUP_OUTDATED;
}

static bool is_halted(const sc_lookup *lookup)
{
    return !lookup->is_of_catalog && sc_cluster_is_halted(lookup->cluster);
}

static bool find_on_host(sc_lookup *lookup)
{
    bool is_found = !lookup->is_private &&
                    sc_host_find(&lookup->cluster->host, sc_buffer_text(&lookup->identity), &lookup->copy);
    lookup->local = NULL;
    lookup->found = is_found ? &lookup->copy.entry : NULL;
    return is_found;
}

const sc_entry *sc_lookup_peek(sc_lookup *lookup)
{
    lookup->local = sc_local_find(lookup->memory, sc_buffer_text(&lookup->identity));
    lookup->found = lookup->local != NULL ? sc_local_entry_of(lookup->local) : NULL;
    if (lookup->found == NULL && !lookup->is_of_catalog) {
        find_on_host(lookup);
    }
    return lookup->found;
}

/* Its rows can be newer than its stamp, and a page must not see older ones after them. Notes that are at hand
 * may spare the wait for a reading. */
static sc_verdict check_on_host(sc_lookup *lookup)
{
    sc_clocks *clocks = lookup->cluster->clocks;
    sc_basis *basis = &lookup->copy.entry.basis;
    sc_clocks_renew_to(clocks, &basis->stamp, &lookup->copy.renewed);
    if (!sc_clocks_may_reuse(clocks)) {
        sc_verdict known = sc_clocks_judge(clocks, basis, SC_RULES_ALL);
        if (known.kind == SC_VERDICT_CHANGED) {
            return known;
        }
        lookup->waited = true;
        sc_clocks_refresh(clocks, basis->clocks);
        sc_clocks_renew_to(clocks, &basis->stamp, &lookup->copy.renewed);
    }
    sc_verdict verdict = sc_clocks_check(clocks, basis, SC_RULES_ALL);
    if (sc_verdict_holds(verdict)) {
        sc_clocks_renew(clocks, &basis->stamp);
        sc_host_renew(&lookup->cluster->host, &lookup->copy);
    }
    return verdict;
}

static sc_lookup_status judge_found(sc_lookup *lookup, sc_moment now)
{
    sc_clocks *clocks = lookup->cluster->clocks;
    const sc_entry *entry = lookup->found;
    uint32_t ttl = entry != NULL ? sc_lookup_ttl(lookup, entry->labels) : 0;
    if (ttl == 0) {
        return SC_LOOKUP_ABSENT;
    }
    if (now >= entry->expires || !sc_entry_is_within(entry, ttl, now)) {
        return SC_LOOKUP_EXPIRED;
    }
    if (lookup->local == NULL && !lookup->is_of_catalog) {
        sc_clocks_require_after(clocks, entry->arrived);
    }
    lookup->is_excused =
        sc_entry_may_be_stale(entry, lookup->max_stale, now) && sc_clocks_allow_stale(clocks, entry->basis);
    if (lookup->is_excused) {
        return SC_LOOKUP_FOUND;
    }
    lookup->waited = lookup->local != NULL && !sc_clocks_may_reuse(clocks);
    lookup->verdict = lookup->local != NULL ? sc_local_check(lookup->local, clocks) : check_on_host(lookup);
    if (lookup->verdict.kind == SC_VERDICT_UNANSWERED) {
        return SC_LOOKUP_NO_CLOCKS;
    }
    return is_halted(lookup) ? SC_LOOKUP_HALTED : status_of(lookup->verdict);
}

static sc_lookup_status judge_on_host(sc_lookup *lookup, sc_moment now)
{
    sc_lookup_status status = judge_found(lookup, now);
    if (status == SC_LOOKUP_FOUND && lookup->wants_memory) {
        lookup->local = sc_local_keep(lookup->memory, lookup->found);
    } else if (status == SC_LOOKUP_OUTDATED && lookup->verdict.kind == SC_VERDICT_CHANGED) {
        sc_host_drop(&lookup->copy);
    }
    return status;
}

/* Another worker may have put a newer entry on the host than the one in this worker's memory. */
sc_lookup_status sc_lookup_recall(sc_lookup *lookup, sc_moment now)
{
    lookup->waited = false;
    if (sc_lookup_peek(lookup) == NULL || lookup->local == NULL) {
        return judge_on_host(lookup, now);
    }
    sc_lookup_status status = judge_found(lookup, now);
    if (lookup->is_of_catalog || (status != SC_LOOKUP_EXPIRED && status != SC_LOOKUP_OUTDATED)) {
        return status;
    }
    sc_local_entry *local = lookup->local;
    if (find_on_host(lookup)) {
        sc_local_drop(local);
        return judge_on_host(lookup, now);
    }
    lookup->local = local;
    lookup->found = sc_local_entry_of(local);
    return status;
}

static sc_lookup_status try_entry(sc_lookup *lookup, const sc_reply *reply)
{
    sc_clocks *clocks = lookup->cluster->clocks;
    sc_entry *entry = &lookup->entry;
    sc_moment now = sc_pool_now(lookup->cluster->pool);
    if (!sc_seal_open(&lookup->seal, reply->value, &lookup->opened) ||
        !sc_entry_decode(sc_buffer_text(&lookup->opened), reply->ttl, now, entry) ||
        entry->basis.clocks.length == 0) {
        return SC_LOOKUP_ABSENT;
    }
    if (!sc_entry_is_within(entry, sc_lookup_ttl(lookup, lookup->labels), now)) {
        return SC_LOOKUP_EXPIRED;
    }
    lookup->verdict = sc_clocks_check(clocks, &entry->basis, SC_RULES_ALL);
    lookup->is_excused = sc_entry_may_be_stale(entry, lookup->max_stale, now);
    if (!sc_verdict_holds(lookup->verdict) &&
        !(lookup->is_excused && sc_clocks_allow_stale(clocks, entry->basis))) {
        return status_of(lookup->verdict);
    }
    if (lookup->verdict.kind == SC_VERDICT_RENEWED) {
        sc_clocks_renew(clocks, &entry->basis.stamp);
    }
    return sc_unpack(entry->result, SC_LARGEST_RESULT, &lookup->bytes, &entry->result) ? SC_LOOKUP_FOUND
                                                                                       : SC_LOOKUP_ABSENT;
}

static void keep(sc_lookup *lookup)
{
    lookup->entry.identity = sc_buffer_text(&lookup->identity);
    lookup->entry.labels = lookup->labels;
    lookup->found = &lookup->entry;
    lookup->entry.arrived = sc_pool_now(lookup->cluster->pool);
    bool is_on_host = !lookup->is_private && sc_host_keep(&lookup->cluster->host, &lookup->entry);
    sc_local_drop(sc_local_find(lookup->memory, lookup->entry.identity));
    lookup->local =
        is_on_host && !lookup->wants_memory ? NULL : sc_local_keep(lookup->memory, &lookup->entry);
}

/* Rows from a cache server may be newer than their stamp, and a page must not see older ones after them. */
static sc_lookup_status take(sc_lookup *lookup)
{
    if (is_halted(lookup)) {
        return SC_LOOKUP_HALTED;
    }
    if (!lookup->is_of_catalog) {
        sc_clocks_end_reuse(lookup->cluster->clocks);
    }
    keep(lookup);
    return SC_LOOKUP_FOUND;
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

static void name_key(const sc_lookup *lookup, const char *kind, sc_key *key)
{
    sc_key_from_hash(key, lookup->cluster->key_namespace, kind, sc_seal_name(&lookup->seal), SC_TEXT(""));
}

static void name_entry(sc_lookup *lookup)
{
    lookup->seal = sc_seal_of(sc_buffer_text(&lookup->identity));
    name_key(lookup, SC_KEY_ENTRY, &lookup->lease.value_key);
    lookup->lease.pool = lookup->cluster->pool;
    lookup->is_untidy = true;
    lookup->batch = lookup->batch != NULL ? lookup->batch : sc_batch_create(lookup->cluster->pool);
}

static sc_node *home_of(const sc_lookup *lookup)
{
    const sc_cluster *cluster = lookup->cluster;
    sc_node *node = sc_ring_locate(cluster->ring, sc_key_text(&lookup->lease.value_key));
    for (size_t i = 0; lookup->is_of_catalog && i < sc_clocks_server_count(cluster->clocks); i++) {
        node = sc_node_is_backed_off(node) ? sc_clocks_server(cluster->clocks, i) : node;
    }
    return node;
}

/* Replaces the batch with one request about the entry. */
static void address(sc_lookup *lookup, sc_operation operation)
{
    lookup->labels.node = lookup->lease.node = home_of(lookup);
    sc_batch_clear(lookup->batch);
    sc_batch_add(lookup->batch, &(sc_request){.operation = operation,
                                              .node = lookup->lease.node,
                                              .key = sc_key_text(&lookup->lease.value_key),
                                              .wants_ttl = operation == SC_OPERATION_GET});
}

/* False if no clock server answered. */
static bool take_reading(sc_lookup *lookup, sc_batch *company)
{
    const sc_cluster *cluster = lookup->cluster;
    sc_clocks_read(cluster->clocks, sc_buffer_text(&lookup->basis.clocks), company);
    lookup->asked = sc_pool_now(cluster->pool);
    return sc_clocks_stamp_basis(cluster->clocks, &lookup->basis);
}

static sc_lookup_status fetch_from_home(sc_lookup *lookup)
{
    address(lookup, SC_OPERATION_GET);
    bool answered = take_reading(lookup, lookup->batch);
    sc_reply reply = sc_batch_reply(lookup->batch, 0);
    bool is_lost =
        reply.status == SC_REPLY_FAILED || (reply.status == SC_REPLY_RESET && lookup->is_of_catalog);
    sc_lookup_status status = reply.status == SC_REPLY_DONE ? try_entry(lookup, &reply)
                              : is_lost                     ? SC_LOOKUP_NO_SERVER
                                                            : SC_LOOKUP_ABSENT;
    if (status == SC_LOOKUP_FOUND) {
        save_renewal(lookup, reply.ttl);
    }
    return status == SC_LOOKUP_FOUND || answered ? status : SC_LOOKUP_NO_CLOCKS;
}

static void begin_miss(sc_lookup *lookup)
{
    assert(lookup->cluster->ring != NULL && !lookup->lease.held);
    lookup->age = 0;
    lookup->local = NULL;
    lookup->labels.node = NULL;
    lookup->lease.lease_key.length = 0;
    lookup->asked = sc_pool_now(lookup->cluster->pool);
    if (lookup->is_shared) {
        name_entry(lookup);
        lookup->labels.node = lookup->lease.node = home_of(lookup);
    }
}

bool sc_lookup_skip(sc_lookup *lookup)
{
    const sc_cluster *cluster = lookup->cluster;
    begin_miss(lookup);
    if (cluster->host.slots == NULL ||
        !sc_clocks_read_freely(cluster->clocks, sc_buffer_text(&lookup->basis.clocks),
                               lookup->asked - OLDEST_STAMP) ||
        is_halted(lookup)) {
        return false;
    }
    sc_clocks_stamp_basis(cluster->clocks, &lookup->basis);
    sc_basis basis = sc_basis_of(&lookup->basis);
    /* The tick of a write that is announced would outdate it at once. */
    return sc_verdict_holds(sc_clocks_judge(cluster->clocks, &basis, SC_RULES_ALL));
}

sc_lookup_status sc_lookup_fetch(sc_lookup *lookup)
{
    begin_miss(lookup);
    if (lookup->is_of_catalog && find_on_host(lookup) &&
        judge_on_host(lookup, sc_pool_now(lookup->cluster->pool)) == SC_LOOKUP_FOUND) {
        return SC_LOOKUP_FOUND;
    }
    lookup->local = NULL;
    sc_lookup_status status;
    if (lookup->is_shared) {
        status = fetch_from_home(lookup);
    } else {
        status = take_reading(lookup, NULL) ? SC_LOOKUP_ABSENT : SC_LOOKUP_NO_CLOCKS;
    }
    /* An old connection that breaks starts no back-off, so it can take two attempts to find a server dead. */
    for (int retries = 0; retries < 2 && status == SC_LOOKUP_NO_SERVER && lookup->is_of_catalog &&
                          !sc_node_is_backed_off(home_of(lookup));
         retries++) {
        status = fetch_from_home(lookup);
    }
    if (status == SC_LOOKUP_FOUND) {
        return take(lookup);
    }
    return status != SC_LOOKUP_NO_CLOCKS && is_halted(lookup) ? SC_LOOKUP_HALTED : status;
}

static bool accepts(void *work, const sc_reply *reply)
{
    return try_entry(((claim *)work)->lookup, reply) == SC_LOOKUP_FOUND;
}

/* A holder's label is its stamp. Nobody should wait for rows that a write has outdated already, so those who
 * find that they are all go on to one other lease. */
static bool awaits(void *context, sc_text label)
{
    claim *work = context;
    const sc_lookup *lookup = work->lookup;
    sc_basis basis = sc_basis_of(&lookup->basis);
    sc_basis_read_stamp(&basis, &(sc_reader){.rest = label});
    if (lookup->max_stale > 0 || label.length == 0 ||
        sc_verdict_holds(sc_clocks_check(lookup->cluster->clocks, &basis, SC_RULES_ALL))) {
        return true;
    }
    sc_key_from_hash(&work->next_lease, lookup->cluster->key_namespace, SC_KEY_LEASE,
                     sc_key_text(&lookup->lease.lease_key), label);
    return false;
}

sc_lookup_status sc_lookup_claim(sc_lookup *lookup)
{
    const sc_cluster *cluster = lookup->cluster;
    if (!lookup->is_shared) {
        return SC_LOOKUP_ABSENT;
    }
    sc_buffer label = {0};
    sc_basis own = sc_basis_of(&lookup->basis);
    sc_basis_write_stamp(&own, &label);
    claim work = {.lookup = lookup};
    sc_lease_terms terms = {.accepts = accepts,
                            .awaits = awaits,
                            .context = &work,
                            .label = sc_buffer_text(&label),
                            .deadline = sc_pool_now(cluster->pool) + cluster->lease_ms * SC_MILLISECOND};
    name_key(lookup, SC_KEY_LEASE, &work.next_lease);
    sc_lease_status status = SC_LEASE_DECLINED;
    for (int i = 0; i < MOST_LEASES && status == SC_LEASE_DECLINED; i++) {
        lookup->lease.lease_key = work.next_lease;
        status = sc_lease_await(&lookup->lease, lookup->batch, &terms);
    }
    sc_buffer_free(&label);
    lookup->asked = sc_pool_now(cluster->pool);
    return status == SC_LEASE_ACCEPTED ? take(lookup) : SC_LOOKUP_ABSENT;
}

bool sc_lookup_store(sc_lookup *lookup, sc_text result, uint64_t found_rows, unsigned traits)
{
    uint32_t ttl = sc_lookup_ttl(lookup, lookup->labels);
    assert(lookup->age == 0 || lookup->age < ttl);
    uint32_t life = ttl - lookup->age;
    sc_moment now = sc_pool_now(lookup->cluster->pool);
    lookup->entry = (sc_entry){.basis = sc_basis_of(&lookup->basis),
                               .result = result,
                               .found_rows = found_rows,
                               .traits = traits,
                               .ttl = ttl,
                               .query_time = now - lookup->asked,
                               .born = lookup->asked - lookup->age * SC_SECOND,
                               .expires = now + life * SC_SECOND};
    bool fits = result.length <= SC_LARGEST_RESULT;
    if (fits && lookup->is_shared) {
        sc_entry_encode(&lookup->entry, &lookup->bytes);
        sc_seal_close(&lookup->seal, &lookup->bytes);
        fits = lookup->bytes.length <= SC_LARGEST_ENTRY;
    }
    if (fits && lookup->is_shared) {
        sc_lease_fulfil(&lookup->lease, lookup->batch, sc_buffer_text(&lookup->bytes), life);
    }
    sc_lookup_abandon(lookup);
    sc_buffer_clear(&lookup->bytes);
    keep(lookup);
    return fits;
}

void sc_lookup_abandon(sc_lookup *lookup)
{
    sc_lease_abandon(&lookup->lease, lookup->batch);
}

sc_moment sc_lookup_expiry(const sc_lookup *lookup)
{
    const sc_entry *entry = lookup->found;
    uint32_t ttl = sc_lookup_ttl(lookup, entry->labels);
    sc_moment too_old = entry->born + ttl * SC_SECOND;
    return ttl < entry->ttl && too_old < entry->expires ? too_old : entry->expires;
}

bool sc_lookup_outdated_result(sc_lookup *lookup, sc_text *result)
{
    return sc_unpack(lookup->entry.result, SC_LARGEST_RESULT, &lookup->bytes, result);
}

void sc_lookup_discard(sc_lookup *lookup)
{
    assert(!lookup->lease.held);
    sc_local_drop(sc_local_find(lookup->memory, sc_buffer_text(&lookup->identity)));
    if (find_on_host(lookup)) {
        sc_host_drop(&lookup->copy);
    }
    name_entry(lookup);
    address(lookup, SC_OPERATION_DELETE);
    sc_batch_send(lookup->batch);
    sc_batch_clear(lookup->batch);
}

void sc_lookup_tidy(sc_lookup *lookup)
{
    sc_buffer_clear(&lookup->copy.bytes);
    if (lookup->is_untidy) {
        lookup->is_untidy = false;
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
    sc_buffer_free(&lookup->opened);
    sc_buffer_free(&lookup->copy.bytes);
    sc_buffer_free(&lookup->bytes);
}

void sc_basis_on_catalog(sc_owned_basis *basis, sc_text subjects)
{
    sc_buffer uses = {0};
    sc_uses_of_names(subjects, &uses);
    sc_buffer_assign(&basis->clocks, SC_CLOCKS_CATALOG);
    basis->uses.length = 0;
    sc_buffer_put_field(&basis->uses, sc_buffer_text(&uses));
    sc_buffer_free(&uses);
}
