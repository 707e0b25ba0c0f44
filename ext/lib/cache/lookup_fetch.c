/* The trip to an entry's cache server, and doing without it. */
#include "lib/cache/lookup_steps.h"

#include <assert.h>
#include <xxhash.h>

#include "lib/cache/packing.h"

enum {
    /* An entry that took this many notes to renew is stored again, to spare the next reader the work. */
    NOTES_WORTH_SAVING = 128,
};

sc_lookup_status sc_lookup_try_entry(sc_lookup *lookup, sc_entry *entry)
{
    sc_clocks *clocks = lookup->cluster->clocks;
    sc_moment now = sc_pool_now(lookup->cluster->pool);
    uint32_t ttl = sc_lookup_serving_ttl(lookup, lookup->labels);
    if (ttl == 0 || !sc_entry_is_within(entry, ttl, now)) {
        return SC_LOOKUP_EXPIRED;
    }
    lookup->verdict = sc_clocks_check(clocks, &entry->basis, SC_RULES_ALL);
    lookup->is_excused = sc_entry_may_be_stale(entry, lookup->max_stale, now);
    if (!sc_verdict_holds(lookup->verdict) &&
        !(lookup->is_excused && sc_clocks_allow_stale(clocks, entry->basis))) {
        return sc_lookup_status_of(lookup->verdict);
    }
    if (lookup->verdict.kind == SC_VERDICT_RENEWED) {
        sc_clocks_renew(clocks, &entry->basis.stamp);
    }
    return SC_LOOKUP_FOUND;
}

sc_lookup_status sc_lookup_try_reply(sc_lookup *lookup, const sc_reply *reply)
{
    sc_entry *entry = &lookup->entry;
    bool is_entry = sc_seal_open(&lookup->seal, reply->value, &lookup->opened) &&
                    sc_entry_decode(sc_buffer_text(&lookup->opened), reply->ttl,
                                    sc_pool_now(lookup->cluster->pool), entry) &&
                    entry->basis.clocks.length > 0;
    sc_lookup_status status = is_entry ? sc_lookup_try_entry(lookup, entry) : SC_LOOKUP_ABSENT;
    if (status != SC_LOOKUP_FOUND) {
        lookup->refused_reply = XXH3_64bits(reply->value.data, reply->value.length);
        return status;
    }
    return sc_unpack(entry->result, SC_LARGEST_RESULT, &lookup->bytes, &entry->result) ? SC_LOOKUP_FOUND
                                                                                       : SC_LOOKUP_ABSENT;
}

/* Its rows may be newer than their stamp, and a page must not see older ones after them. */
sc_lookup_status sc_lookup_take(sc_lookup *lookup, sc_entry *entry)
{
    bool is_halted = sc_lookup_is_halted(lookup);
    if (!is_halted && !lookup->is_of_catalog) {
        sc_clocks_end_reuse(lookup->cluster->clocks);
    }
    if (!is_halted && entry == &lookup->entry) {
        sc_lookup_keep(lookup);
    } else if (!is_halted && lookup->wants_memory) {
        lookup->local = sc_local_keep(lookup->memory, entry);
    }
    sc_lookup_withdraw(lookup);
    return is_halted ? SC_LOOKUP_HALTED : SC_LOOKUP_FOUND;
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
    sc_batch_add(lookup->lease.batch, &(sc_request){.operation = SC_OPERATION_SET,
                                                    .node = lookup->lease.node,
                                                    .key = sc_key_text(&lookup->lease.value_key),
                                                    .value = sc_buffer_text(&bytes),
                                                    .ttl = (uint32_t)ttl_left - 1});
    sc_batch_send(lookup->lease.batch);
    sc_buffer_free(&bytes);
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

void sc_lookup_name_entry(const sc_cluster *cluster, const sc_seal *seal, sc_key *key)
{
    sc_key_from_hash(key, cluster->key_namespace, SC_KEY_ENTRY, sc_seal_name(seal), SC_TEXT(""));
}

void sc_lookup_address(sc_lookup *lookup)
{
    const sc_cluster *cluster = lookup->cluster;
    lookup->seal = sc_seal_of(sc_buffer_text(&lookup->identity));
    sc_lookup_name_entry(cluster, &lookup->seal, &lookup->lease.value_key);
    lookup->labels.node = lookup->lease.node = home_of(lookup);
    lookup->is_untidy = true;
    lookup->lease.batch = lookup->lease.batch != NULL ? lookup->lease.batch : sc_batch_create(cluster->pool);
    sc_batch_clear(lookup->lease.batch);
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
    bool asks_for_lease = lookup->will_claim && sc_lookup_ask_for_leases(lookup);
    size_t index =
        sc_batch_add(lookup->lease.batch, &(sc_request){.operation = SC_OPERATION_GET,
                                                        .node = lookup->lease.node,
                                                        .key = sc_key_text(&lookup->lease.value_key),
                                                        .wants_ttl = true});
    bool answered = take_reading(lookup, lookup->lease.batch);
    if (asks_for_lease) {
        sc_lease_hear(&lookup->lease);
    }
    sc_reply reply = sc_batch_reply(lookup->lease.batch, index);
    bool is_lost =
        reply.status == SC_REPLY_FAILED || (reply.status == SC_REPLY_RESET && lookup->is_of_catalog);
    sc_lookup_status status = reply.status == SC_REPLY_DONE ? sc_lookup_try_reply(lookup, &reply)
                              : is_lost                     ? SC_LOOKUP_NO_SERVER
                                                            : SC_LOOKUP_ABSENT;
    if (status == SC_LOOKUP_FOUND) {
        save_renewal(lookup, reply.ttl);
    }
    return status == SC_LOOKUP_FOUND || answered ? status : SC_LOOKUP_NO_CLOCKS;
}

static void begin_miss(sc_lookup *lookup)
{
    assert(lookup->cluster->ring != NULL);
    sc_lookup_withdraw(lookup);
    lookup->age = 0;
    lookup->local = NULL;
    lookup->labels.node = NULL;
    lookup->refused_reply = 0;
    lookup->asked = sc_pool_now(lookup->cluster->pool);
    if (lookup->is_shared) {
        sc_lookup_address(lookup);
    }
}

bool sc_lookup_skip(sc_lookup *lookup)
{
    const sc_cluster *cluster = lookup->cluster;
    begin_miss(lookup);
    if (cluster->host.slots == NULL ||
        !sc_clocks_read_freely(cluster->clocks, sc_buffer_text(&lookup->basis.clocks),
                               lookup->asked - SC_OLDEST_READING) ||
        sc_lookup_is_halted(lookup)) {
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
    if (lookup->is_of_catalog && sc_lookup_find_on_host(lookup) &&
        sc_lookup_judge_on_host(lookup, sc_pool_now(lookup->cluster->pool)) == SC_LOOKUP_FOUND) {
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
        begin_miss(lookup);
        status = fetch_from_home(lookup);
    }
    if (status == SC_LOOKUP_FOUND) {
        return sc_lookup_take(lookup, &lookup->entry);
    }
    status = status != SC_LOOKUP_NO_CLOCKS && sc_lookup_is_halted(lookup) ? SC_LOOKUP_HALTED : status;
    if (status >= SC_LOOKUP_NO_CLOCKS) {
        sc_lookup_withdraw(lookup);
    }
    return status;
}
