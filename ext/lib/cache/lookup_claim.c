/* A crowd settles among the workers of each host first, so only one of them polls the cache server. */
#include "lib/cache/lookup_steps.h"

#include <xxhash.h>

/* The others would find the entry in the host tier. */
static bool has_host_lease(const sc_lookup *lookup)
{
    return lookup->cluster->host.slots != NULL && !lookup->is_private;
}

static void name_lease(const sc_lookup *lookup, sc_lease *lease)
{
    const sc_cluster *cluster = lookup->cluster;
    if (lease->state != SC_LEASE_UNSOUGHT) {
        return;
    }
    lease->pool = cluster->pool;
    lease->key_namespace = cluster->key_namespace;
    lease->milliseconds = cluster->lease_ms;
    sc_text scope = {(const char *)&cluster->host.scope, lease->node == NULL ? sizeof(uint64_t) : 0};
    sc_key_from_hash(&lease->key, cluster->key_namespace, SC_KEY_LEASE,
                     lookup->is_shared ? sc_seal_name(&lookup->seal) : sc_buffer_text(&lookup->identity),
                     scope);
}

static bool may_go_to_server(const sc_lookup *lookup)
{
    return lookup->is_shared && (!has_host_lease(lookup) || sc_lease_may_compute(&lookup->host_lease));
}

bool sc_lookup_ask_for_leases(sc_lookup *lookup)
{
    if (has_host_lease(lookup)) {
        name_lease(lookup, &lookup->host_lease);
        sc_lease_ask(&lookup->host_lease);
    }
    if (!may_go_to_server(lookup)) {
        return false;
    }
    name_lease(lookup, &lookup->lease);
    sc_lease_ask(&lookup->lease);
    return true;
}

static sc_offer examine_reply(void *context, const sc_reply *reply)
{
    sc_lookup *lookup = context;
    if (XXH3_64bits(reply->value.data, reply->value.length) == lookup->refused_reply) {
        return SC_OFFER_NONE;
    }
    return sc_lookup_try_reply(lookup, reply) == SC_LOOKUP_FOUND ? SC_OFFER_ACCEPTED : SC_OFFER_REFUSED;
}

static sc_offer examine_host(void *context, const sc_reply *none)
{
    (void)none;
    sc_lookup *lookup = context;
    sc_entry *entry = &lookup->copy.entry;
    if (!sc_lookup_find_on_host(lookup) || entry->arrived == lookup->refused_arrival) {
        return SC_OFFER_NONE;
    }
    lookup->refused_arrival = entry->arrived;
    return sc_pool_now(lookup->cluster->pool) < entry->expires &&
                   sc_lookup_try_entry(lookup, entry) == SC_LOOKUP_FOUND
               ? SC_OFFER_ACCEPTED
               : SC_OFFER_REFUSED;
}

/* A holder's label is its stamp. Nobody should wait for rows that a write has outdated already. */
static bool awaits(void *context, sc_text label)
{
    const sc_lookup *lookup = context;
    sc_basis basis = sc_basis_of(&lookup->basis);
    sc_basis_read_stamp(&basis, &(sc_reader){.rest = label});
    return lookup->max_stale > 0 ||
           sc_verdict_holds(sc_clocks_check(lookup->cluster->clocks, &basis, SC_RULES_ALL));
}

sc_lookup_status sc_lookup_claim(sc_lookup *lookup)
{
    const sc_cluster *cluster = lookup->cluster;
    sc_buffer label = {0};
    sc_basis own = sc_basis_of(&lookup->basis);
    sc_basis_write_stamp(&own, &label);
    sc_lease_terms terms = {.awaits = awaits,
                            .context = lookup,
                            .label = sc_buffer_text(&label),
                            .deadline = sc_pool_now(cluster->pool) + cluster->lease_ms * SC_MILLISECOND};
    sc_entry *accepted = NULL;
    if (has_host_lease(lookup)) {
        name_lease(lookup, &lookup->host_lease);
        lookup->refused_arrival = 0;
        terms.examine = examine_host;
        accepted = sc_lease_await(&lookup->host_lease, &terms) ? &lookup->copy.entry : NULL;
    }
    if (accepted == NULL && may_go_to_server(lookup)) {
        name_lease(lookup, &lookup->lease);
        terms.examine = examine_reply;
        accepted = sc_lease_await(&lookup->lease, &terms) ? &lookup->entry : NULL;
    }
    sc_buffer_free(&label);
    lookup->asked = sc_pool_now(cluster->pool);
    return accepted != NULL ? sc_lookup_take(lookup, accepted) : SC_LOOKUP_ABSENT;
}

void sc_lookup_withdraw(sc_lookup *lookup)
{
    sc_lease_release(&lookup->lease);
    sc_lease_release(&lookup->host_lease);
}

void sc_lookup_abandon(sc_lookup *lookup)
{
    sc_lease_waive(&lookup->lease);
    sc_lease_waive(&lookup->host_lease);
}
