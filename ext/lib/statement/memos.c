/* What the code that runs inside some memos does to them. */
#include "lib/base/memory.h"
#include "lib/statement/memo_state.h"

void sc_memos_limit(sc_memos memos, sc_moment expires)
{
    for (size_t i = 0; i < memos.count; i++) {
        memos.items[i]->expires = expires < memos.items[i]->expires ? expires : memos.items[i]->expires;
    }
}

sc_memos sc_memos_copy(sc_memos memos)
{
    sc_memos copy = {memos.count > 0 ? sc_allocate(memos.count * sizeof(void *)) : NULL, memos.count};
    for (size_t i = 0; i < copy.count; i++) {
        copy.items[i] = sc_memo_hold(memos.items[i]);
    }
    return copy;
}

void sc_memos_free(sc_memos *memos)
{
    for (size_t i = 0; i < memos->count; i++) {
        sc_memo_release(memos->items[i]);
    }
    free(memos->items);
    *memos = (sc_memos){0};
}

/* Nothing tells a memo that its login has ceased to reach a replica, so it does not outlast those rows. */
void sc_memos_depend(sc_memos memos, const sc_lookup *read, const sc_link *link)
{
    const sc_entry *entry = read->found;
    sc_seal seal;
    sc_ingredient ingredient = {0};
    for (size_t i = 0; i < memos.count; i++) {
        sc_memo *memo = memos.items[i];
        if (!sc_memo_may_store(memo)) {
            continue;
        }
        if (ingredient.ttl == 0) {
            seal = sc_seal_of(entry->identity);
            ingredient = (sc_ingredient){.hash = sc_map_hash(entry->identity),
                                         .fingerprint = sc_ingredient_fingerprint_of(&seal, entry),
                                         .ttl = sc_lookup_ttl(read, entry->labels),
                                         .expires = sc_lookup_expiry(read)};
            sc_ingredient_rest_on(&ingredient, entry->basis);
        }
        bool may_fetch = link->login_is_secret && sc_memo_scope_has_password(&memo->scope, link);
        ingredient.key = may_fetch ? sc_seal_key(&seal) : SC_TEXT("");
        sc_ingredients_add(&memo->ingredients, &ingredient);
        sc_basis_union_add(&memo->reads, entry->basis);
    }
    if (link->instance & SC_INSTANCE_REPLICA) {
        sc_memos_limit(memos, sc_lookup_expiry(read));
    }
}

void sc_memos_depend_on_memo(sc_memos memos, sc_memo *inner)
{
    const sc_entry *entry = inner->lookup.found;
    for (size_t i = 0; i < memos.count; i++) {
        sc_memo *outer = memos.items[i];
        if (!sc_memo_scope_has_scope(&outer->scope, &inner->scope)) {
            sc_memo_spoil(outer, SC_REASON_MEMO_OTHER_LOGIN, NULL);
        }
        if (sc_memo_may_store(outer)) {
            sc_basis_union_add(&outer->reads, entry->basis);
            sc_ingredients_add_list(&outer->ingredients, entry, sc_lookup_ingredients(&inner->lookup),
                                    sc_memo_scope_has_passwords(&outer->scope, &inner->scope));
        }
    }
    sc_memos_limit(memos, sc_lookup_expiry(&inner->lookup));
}

void sc_memos_spoil(sc_memos memos, sc_reason reason, const char *subject)
{
    for (size_t i = 0; i < memos.count; i++) {
        sc_memo_spoil(memos.items[i], reason, subject);
    }
}

bool sc_memos_verify(sc_memos memos, double share)
{
    for (size_t i = 0; share > 0 && i < memos.count; i++) {
        if (memos.items[i]->is_verified && memos.items[i]->is_open) {
            return true;
        }
    }
    return share > 0 && sc_verify_picks(share);
}

void sc_memos_discard(sc_memos memos)
{
    for (size_t i = 0; i < memos.count; i++) {
        sc_memo_spoil(memos.items[i], SC_REASON_MEMO_READ_WRONG, NULL);
        if (memos.items[i]->is_verified) {
            sc_lookup_discard(&memos.items[i]->lookup);
        }
    }
}

void sc_memos_await(sc_memos memos, int change)
{
    for (size_t i = 0; i < memos.count; i++) {
        memos.items[i]->unfinished_reads += change;
    }
}

/* Another tenant's code may begin in the same scope, and then connect to its own database. */
void sc_memos_check_connection(sc_memos memos, const sc_link *link)
{
    for (size_t i = 0; i < memos.count; i++) {
        sc_memo *memo = memos.items[i];
        if (!sc_memo_scope_has_connection(&memo->scope, link)) {
            sc_memo_spoil(memo, SC_REASON_MEMO_OTHER_LOGIN, NULL);
        } else if ((link->instance & SC_INSTANCE_REPLICA) &&
                   sc_memo_scope_may_have_primary(&memo->scope, link)) {
            sc_memo_spoil(memo, SC_REASON_MEMO_REPLICA, NULL);
        }
    }
}
