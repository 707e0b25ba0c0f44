/* Tells the memos that some code runs inside what it did. */
#include "lib/statement/memo_private.h"

#include "lib/base/memory.h"

void sc_memos_limit_lives(sc_memos memos, sc_moment expires)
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

void sc_memos_depend(sc_memos memos, sc_basis basis, sc_moment expires)
{
    for (size_t i = 0; i < memos.count; i++) {
        if (sc_memo_may_store(memos.items[i])) {
            sc_gathering_add(&memos.items[i]->gathering, basis);
        }
    }
    sc_memos_limit_lives(memos, expires);
}

/* Those who wait for the value are let go at once. */
void sc_memos_spoil(sc_memos memos, const char *what, const char *why)
{
    for (size_t i = 0; i < memos.count; i++) {
        sc_memo *memo = memos.items[i];
        if (sc_memo_may_store(memo)) {
            memo->is_spoiled = true;
            memo->report.reason = NULL;
            SC_ERROR_SET(&memo->report.detail, "not stored: %s: %.180s", what, why);
            sc_lookup_abandon(&memo->lookup);
        }
    }
}

bool sc_memos_are_verified(sc_memos memos)
{
    for (size_t i = 0; i < memos.count; i++) {
        if (memos.items[i]->is_verified && memos.items[i]->is_open) {
            return true;
        }
    }
    return false;
}

void sc_memos_discard(sc_memos memos)
{
    sc_memos_spoil(memos, "a read inside it was wrong in the cache", "selectcache.verify found that");
    for (size_t i = 0; i < memos.count; i++) {
        if (memos.items[i]->is_verified) {
            sc_verifying_discard(memos.items[i]->engine, sc_buffer_text(&memos.items[i]->lookup.identity));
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
static void spoil_unless(bool is_in_scope, sc_memo *memo)
{
    if (!is_in_scope) {
        sc_memos_spoil((sc_memos){&memo, 1}, "it used a login or schema that was not in use when it began",
                       "connect before it, or give it the argument login");
    }
}

void sc_memos_check_connection(sc_memos memos, const sc_state *state)
{
    for (size_t i = 0; i < memos.count; i++) {
        sc_memo *memo = memos.items[i];
        spoil_unless(sc_memo_scope_has_connection(&memo->scope, state), memo);
        if ((state->instance & SC_INSTANCE_REPLICA) && sc_memo_scope_may_have_primary(&memo->scope, state)) {
            sc_memos_spoil((sc_memos){&memo, 1}, "it used a replica",
                           "code with the same connections may use the primary");
        }
    }
}

void sc_memos_check_scope(sc_memos memos, const sc_memo *found)
{
    for (size_t i = 0; i < memos.count; i++) {
        spoil_unless(sc_memo_scope_has_scope(&memos.items[i]->scope, &found->scope), memos.items[i]);
    }
}
