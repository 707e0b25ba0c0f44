/* Entries that the worker or its host has already. */
#include "lib/cache/lookup_steps.h"

#include "lib/cache/admission.h"

bool sc_lookup_find_on_host(sc_lookup *lookup)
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
        sc_lookup_find_on_host(lookup);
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
    uint32_t ttl = entry != NULL ? sc_lookup_serving_ttl(lookup, entry->labels) : 0;
    if (ttl == 0) {
        return SC_LOOKUP_ABSENT;
    }
    lookup->earlier_run = entry->saving.time;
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
    return sc_lookup_is_halted(lookup) ? SC_LOOKUP_HALTED : sc_lookup_status_of(lookup->verdict);
}

/* The outdated entry of a slow query stays, to tell the rest of a crowd that it is worth a lease. So does
 * a memo, which may yet be revived. */
sc_lookup_status sc_lookup_judge_on_host(sc_lookup *lookup, sc_moment now)
{
    sc_lookup_status status = judge_found(lookup, now);
    if (status == SC_LOOKUP_FOUND && lookup->wants_memory) {
        lookup->local = sc_local_keep(lookup->memory, lookup->found);
    } else if (status == SC_LOOKUP_OUTDATED && lookup->verdict.kind == SC_VERDICT_CHANGED &&
               lookup->found->query_time <= SC_ALWAYS_QUICK && !sc_host_has_ingredients(&lookup->copy)) {
        sc_host_drop(&lookup->copy);
    }
    return status;
}

/* Another worker may have put a newer entry on the host than the one in this worker's memory. */
sc_lookup_status sc_lookup_recall(sc_lookup *lookup, sc_moment now)
{
    lookup->waited = false;
    if (sc_lookup_peek(lookup) == NULL || lookup->local == NULL) {
        return sc_lookup_judge_on_host(lookup, now);
    }
    sc_lookup_status status = judge_found(lookup, now);
    if (lookup->is_of_catalog || (status != SC_LOOKUP_EXPIRED && status != SC_LOOKUP_OUTDATED)) {
        return status;
    }
    sc_local_entry *local = lookup->local;
    if (sc_lookup_find_on_host(lookup)) {
        sc_local_drop(local);
        return sc_lookup_judge_on_host(lookup, now);
    }
    lookup->local = local;
    lookup->found = sc_local_entry_of(local);
    return status;
}
