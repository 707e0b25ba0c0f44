/* A memo that is revived within its own TTL is stored again, so that the next hit is a plain one. */
#include "lib/cache/lookup_steps.h"

#include "lib/cache/packing.h"
#include "lib/cache/revival.h"

/* The entry in the worker's memory goes when another is kept, so its value is copied first. */
static bool store_again(sc_lookup *lookup, sc_entry memo, const sc_revival *revival, bool is_fetched)
{
    if (is_fetched && !sc_unpack(memo.result, SC_LARGEST_RESULT, &lookup->revived, &memo.result)) {
        return false;
    }
    if (lookup->local != NULL) {
        sc_buffer_assign(&lookup->revived, memo.result);
        memo.result = sc_buffer_text(&lookup->revived);
    }
    sc_basis_assign(&lookup->basis, sc_basis_of(&revival->basis));
    lookup->entry = memo;
    lookup->entry.basis = sc_basis_of(&lookup->basis);
    sc_ingredients_write(&revival->ingredients, &lookup->entry, &lookup->list);
    sc_moment life = (memo.expires - sc_pool_now(lookup->cluster->pool)) / SC_SECOND;
    if (lookup->is_shared && life > 0) {
        sc_lookup_address(lookup);
        sc_lookup_send(lookup, (uint32_t)life);
    }
    sc_lookup_keep(lookup);
    sc_lookup_withdraw(lookup);
    return true;
}

static sc_entry renewed(const sc_lookup *lookup)
{
    sc_entry memo = *lookup->found;
    if (sc_lookup_is_from_host(lookup)) {
        sc_clocks_refresh(lookup->cluster->clocks, memo.basis.clocks);
        sc_clocks_renew_to(lookup->cluster->clocks, &memo.basis.stamp, &lookup->copy.renewed);
    }
    return memo;
}

/* Empty once the memo's own TTL has ended it. */
static sc_text list_of(sc_lookup *lookup)
{
    bool is_alive = sc_pool_now(lookup->cluster->pool) < sc_lookup_expiry(lookup);
    return is_alive ? sc_lookup_ingredients(lookup) : SC_TEXT("");
}

static sc_lookup_status attempt(sc_lookup *lookup, sc_text list, sc_lookup_status status, bool is_fetched)
{
    sc_entry memo = renewed(lookup);
    sc_revival revival = {0};
    if (sc_revive(lookup->cluster, lookup->memory, &memo, list, &revival) &&
        store_again(lookup, memo, &revival, is_fetched)) {
        status = SC_LOOKUP_FOUND;
    } else if (revival.has_culprit) {
        lookup->verdict = revival.verdict;
        status = sc_verdict_holds(revival.verdict) ? SC_LOOKUP_EXPIRED : sc_lookup_status_of(revival.verdict);
    }
    sc_basis_free(&revival.basis);
    sc_ingredients_free(&revival.ingredients);
    return status;
}

sc_lookup_status sc_lookup_revive(sc_lookup *lookup, sc_lookup_status status, bool is_fetched)
{
    if (status != SC_LOOKUP_EXPIRED && status != SC_LOOKUP_OUTDATED) {
        return status;
    }
    if (is_fetched) {
        lookup->entry.arrived = sc_pool_now(lookup->cluster->pool);
        lookup->found = &lookup->entry;
    }
    sc_text list = list_of(lookup);
    if (list.length == 0) {
        return status;
    }
    uint64_t tried = lookup->tried_list;
    lookup->tried_list = sc_map_hash(list);
    return lookup->tried_list != tried ? attempt(lookup, list, status, is_fetched) : SC_LOOKUP_ABSENT;
}

void sc_lookup_list_doubts(sc_lookup *lookup, sc_buffer *identities)
{
    sc_text list = sc_lookup_peek(lookup) != NULL ? list_of(lookup) : SC_TEXT("");
    if (list.length > 0) {
        sc_entry memo = renewed(lookup);
        sc_revival_list_doubts(lookup->cluster, lookup->memory, &memo, list, identities);
    }
    lookup->tried_list = 0;
}
