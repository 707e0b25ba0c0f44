/* Storing an entry, and what follows a look-up. */
#include "lib/cache/lookup_steps.h"

#include <assert.h>

#include "lib/cache/packing.h"
#include "lib/notes/overlap.h"

bool sc_lookup_keep(sc_lookup *lookup)
{
    lookup->entry.identity = sc_buffer_text(&lookup->identity);
    lookup->entry.labels = lookup->labels;
    lookup->found = &lookup->entry;
    lookup->entry.arrived = sc_pool_now(lookup->cluster->pool);
    bool is_on_host = !lookup->is_private && sc_host_keep(&lookup->cluster->host, &lookup->entry);
    sc_local_drop(sc_local_find(lookup->memory, lookup->entry.identity));
    lookup->local =
        is_on_host && !lookup->wants_memory ? NULL : sc_local_keep(lookup->memory, &lookup->entry);
    return is_on_host;
}

void sc_lookup_rename(sc_lookup *lookup, sc_text identity)
{
    if (sc_text_equal(identity, sc_buffer_text(&lookup->identity))) {
        return;
    }
    sc_lookup_abandon(lookup);
    sc_buffer_assign(&lookup->identity, identity);
    if (lookup->is_shared) {
        sc_lookup_address(lookup);
    }
}

/* A memo that fits only without its ingredients goes without them. */
bool sc_lookup_send(sc_lookup *lookup, uint32_t life)
{
    sc_buffer *bytes = &lookup->bytes;
    sc_entry_encode(&lookup->entry, bytes);
    if (bytes->length + SC_SEAL_SIZE > SC_LARGEST_ENTRY && lookup->entry.ingredients.length > 0) {
        sc_entry bare = lookup->entry;
        bare.ingredients.length = 0;
        sc_entry_encode(&bare, bytes);
    }
    bool fits = bytes->length + SC_SEAL_SIZE <= SC_LARGEST_ENTRY;
    if (fits) {
        sc_seal_close(&lookup->seal, bytes);
        sc_lease_fulfil(&lookup->lease, sc_buffer_text(bytes), life);
    }
    sc_buffer_clear(bytes);
    return fits;
}

void sc_lookup_time(sc_lookup *lookup, sc_saving run, sc_moment least)
{
    sc_moment time = run.time > 0 ? run.time : 0;
    sc_moment borne_out = lookup->earlier_run > least ? lookup->earlier_run : least;
    sc_moment sure = time - run.unsure < borne_out ? time - run.unsure : borne_out;
    lookup->saving = (sc_saving){time, sure < 0 ? time : sure < time ? time - sure : 0};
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
                               .saving = lookup->saving,
                               .born = lookup->asked - lookup->age * SC_SECOND,
                               .expires = now + life * SC_SECOND};
    if (lookup->ingredients != NULL) {
        sc_ingredients_write(lookup->ingredients, &lookup->entry, &lookup->list);
    }
    bool fits = result.length <= SC_LARGEST_RESULT && (!lookup->is_shared || sc_lookup_send(lookup, life));
    if (sc_lookup_keep(lookup)) {
        sc_lease_release(&lookup->host_lease);
    }
    sc_lookup_abandon(lookup);
    return fits;
}

void sc_lookup_replace(sc_lookup *lookup, sc_text result)
{
    lookup->asked = sc_pool_now(lookup->cluster->pool);
    if (lookup->is_shared) {
        sc_lookup_address(lookup);
    }
    sc_lookup_store(lookup, result, 0, 0);
}

sc_moment sc_lookup_expiry(const sc_lookup *lookup)
{
    return sc_entry_expiry(lookup->found, sc_lookup_ttl(lookup, lookup->found->labels));
}

sc_text sc_lookup_ingredients(sc_lookup *lookup)
{
    if (!sc_lookup_is_from_host(lookup)) {
        return lookup->found->ingredients;
    }
    sc_host_read_ingredients(&lookup->cluster->host, &lookup->copy, &lookup->list);
    return sc_buffer_text(&lookup->list);
}

bool sc_lookup_outdated_result(sc_lookup *lookup, sc_text *result)
{
    return sc_unpack(lookup->entry.result, SC_LARGEST_RESULT, &lookup->bytes, result);
}

void sc_lookup_discard(sc_lookup *lookup)
{
    assert(lookup->lease.state == SC_LEASE_UNSOUGHT);
    sc_local_drop(sc_local_find(lookup->memory, sc_buffer_text(&lookup->identity)));
    if (sc_lookup_find_on_host(lookup)) {
        sc_host_drop(&lookup->copy);
    }
    sc_lookup_address(lookup);
    sc_batch_add(lookup->lease.batch, &(sc_request){.operation = SC_OPERATION_DELETE,
                                                    .node = lookup->lease.node,
                                                    .key = sc_key_text(&lookup->lease.value_key)});
    sc_batch_send(lookup->lease.batch);
    sc_batch_clear(lookup->lease.batch);
}

void sc_lookup_tidy(sc_lookup *lookup)
{
    sc_buffer_clear(&lookup->copy.bytes);
    if (lookup->is_untidy) {
        lookup->is_untidy = false;
        sc_batch_clear(lookup->lease.batch);
        sc_buffer_clear(&lookup->opened);
        sc_buffer_clear(&lookup->bytes);
    }
}

void sc_lookup_free(sc_lookup *lookup)
{
    sc_lookup_withdraw(lookup);
    sc_batch_destroy(lookup->lease.batch);
    sc_lease_free(&lookup->lease);
    sc_lease_free(&lookup->host_lease);
    sc_buffer_free(&lookup->identity);
    sc_basis_free(&lookup->basis);
    sc_buffer_free(&lookup->opened);
    sc_buffer_free(&lookup->copy.bytes);
    sc_buffer_free(&lookup->bytes);
    sc_buffer_free(&lookup->list);
    sc_buffer_free(&lookup->revived);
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
