#include "lib/cache/revival.h"

#include "lib/base/memory.h"
#include "lib/cache/lookup_steps.h"
#include "lib/cache/packing.h"

enum {
    MOST_READINGS = 2, /* for notes that turn out to be wanted */
};

typedef struct {
    sc_ingredient ingredient;
    sc_verdict verdict;
    bool is_replaced;
    sc_owned_basis replacement; /* that entry's */
} part;

typedef struct {
    const sc_cluster *cluster;
    sc_local *memory;
    sc_basis basis; /* the memo's */
    sc_ingredient_reader reader;
    part *parts;
    size_t count, capacity;
    bool was_overlapped; /* some ingredient */
    const part *culprit; /* that could not be replaced */
} revival;

static sc_verdict judge(const revival *work, sc_basis basis)
{
    return sc_clocks_judge(work->cluster->clocks, &basis, SC_RULES_ALL);
}

static sc_basis basis_of(const revival *work, const part *one)
{
    sc_basis own = one->ingredient.tables;
    own.stamp = work->basis.stamp;
    own.source = work->basis.source;
    return one->is_replaced ? sc_basis_of(&one->replacement) : own;
}

/* Gives each part its verdict, all by one reading. False if no entry could help. */
static bool judge_all(revival *work)
{
    sc_clocks *clocks = work->cluster->clocks;
    sc_basis rest = work->basis;
    sc_basis common = sc_basis_take(&rest, SC_COMMON_CLOCKS);
    sc_basis calls = sc_basis_take(&rest, 1);
    sc_verdict of_common, of_calls;
    sc_clocks_refresh(clocks, work->basis.clocks);
    for (int readings = 0;; readings++) {
        of_common = judge(work, common);
        of_calls = judge(work, calls);
        if (of_common.kind > SC_VERDICT_NEEDS_READING || of_calls.kind == SC_VERDICT_CHANGED) {
            return false;
        }
        bool needs_reading =
            of_common.kind == SC_VERDICT_NEEDS_READING || of_calls.kind == SC_VERDICT_NEEDS_READING;
        for (part *one = work->parts; one < work->parts + work->count; one++) {
            one->verdict = judge(work, basis_of(work, one));
            needs_reading |= one->verdict.kind == SC_VERDICT_NEEDS_READING;
        }
        if (!needs_reading || readings == MOST_READINGS) {
            break;
        }
        sc_clocks_read(clocks, work->basis.clocks, NULL);
    }
    for (size_t i = 0; i < work->count; i++) {
        work->was_overlapped |= !sc_verdict_holds(work->parts[i].verdict);
    }
    /* A token does not tell which tables invalidate() named, but those have had a tick of their own. */
    return sc_verdict_holds(of_common) && (sc_verdict_holds(of_calls) || !work->was_overlapped) &&
           !sc_cluster_is_halted(work->cluster);
}

static bool stands(const part *one, sc_moment now)
{
    return sc_verdict_holds(one->verdict) && now < one->ingredient.expires;
}

typedef enum {
    OFFER_TAKEN,
    OFFER_USELESS, /* there is none, or it is outdated too */
    OFFER_REFUSED, /* its rows are others, or are being written */
} offer;

/* One that is newer than the reading is taken on trust, until all are judged again. */
static offer examine(const revival *work, part *one, const sc_entry *entry, const sc_seal *seal)
{
    sc_moment now = sc_pool_now(work->cluster->pool);
    sc_moment expires = sc_entry_expiry(entry, one->ingredient.ttl);
    sc_verdict_kind kind = judge(work, entry->basis).kind;
    if (now >= expires || kind > SC_VERDICT_UNDER_WAY) {
        return OFFER_USELESS;
    }
    sc_ingredient_fingerprint fingerprint = sc_ingredient_fingerprint_of(seal, entry);
    if (kind == SC_VERDICT_UNDER_WAY ||
        memcmp(&fingerprint, &one->ingredient.fingerprint, sizeof(fingerprint)) != 0) {
        return OFFER_REFUSED;
    }
    one->is_replaced = true;
    one->ingredient.expires = expires;
    sc_basis_assign(&one->replacement, entry->basis);
    /* Its rows can be newer than its stamp, and so than what the reading says of the other ingredients. */
    sc_clocks_require_after(work->cluster->clocks, entry->arrived);
    return OFFER_TAKEN;
}

static offer examine_recalled(const revival *work, part *one, const sc_entry *entry)
{
    sc_seal seal = sc_seal_of(entry->identity);
    return examine(work, one, entry, &seal);
}

/* Unless the part stands, it looks on this host, and leaves the last entry that it saw in `seen`. The host
 * tier goes first, since it has what any of its workers stored last. */
static offer seek(const revival *work, part *one, sc_moment now, sc_host_copy *copy, const sc_entry **seen)
{
    if (stands(one, now) || one->verdict.kind == SC_VERDICT_UNDER_WAY) {
        return stands(one, now) ? OFFER_TAKEN : OFFER_REFUSED;
    }
    const sc_cluster *cluster = work->cluster;
    offer found = OFFER_USELESS;
    if (sc_host_find_by_hash(&cluster->host, one->ingredient.hash, copy)) {
        sc_clocks_renew_to(cluster->clocks, &copy->entry.basis.stamp, &copy->renewed);
        found = examine_recalled(work, one, *seen = &copy->entry);
    }
    if (found == OFFER_TAKEN) {
        sc_host_renew(&cluster->host, copy); /* other memos will want it too */
    }
    const sc_local_entry *local =
        found == OFFER_USELESS ? sc_local_find_by_hash(work->memory, one->ingredient.hash) : NULL;
    return local != NULL ? examine_recalled(work, one, *seen = sc_local_entry_of(local)) : found;
}

static void add_request(const sc_cluster *cluster, sc_batch *batch, const part *one)
{
    sc_seal seal = sc_seal_of_key(one->ingredient.key);
    sc_key key;
    sc_lookup_name_entry(cluster, &seal, &key);
    sc_batch_add(batch, &(sc_request){.operation = SC_OPERATION_GET,
                                      .node = sc_ring_locate(cluster->ring, sc_key_text(&key)),
                                      .key = sc_key_text(&key),
                                      .wants_ttl = true});
}

static bool take_reply(const revival *work, part *one, sc_reply reply)
{
    sc_seal seal = sc_seal_of_key(one->ingredient.key);
    sc_buffer opened = {0};
    sc_buffer unpacked = {0};
    sc_entry entry = {.arrived = sc_pool_now(work->cluster->pool)};
    bool is_taken = reply.status == SC_REPLY_DONE && sc_seal_open(&seal, reply.value, &opened) &&
                    sc_entry_decode(sc_buffer_text(&opened), reply.ttl, entry.arrived, &entry) &&
                    sc_unpack(entry.result, SC_LARGEST_RESULT, &unpacked, &entry.result) &&
                    examine(work, one, &entry, &seal) == OFFER_TAKEN;
    sc_buffer_free(&opened);
    sc_buffer_free(&unpacked);
    return is_taken;
}

/* Whether each part that does not stand has been replaced. The cache servers are asked only if they can
 * settle it, and for all at once. */
static bool replace(revival *work)
{
    sc_moment now = sc_pool_now(work->cluster->pool);
    sc_host_copy copy = {0};
    sc_batch *batch = sc_batch_create(work->cluster->pool);
    bool is_possible = true;
    for (part *one = work->parts; is_possible && one < work->parts + work->count; one++) {
        const sc_entry *seen = NULL;
        offer found = seek(work, one, now, &copy, &seen);
        is_possible = found == OFFER_TAKEN || (found == OFFER_USELESS && one->ingredient.key.length > 0);
        work->culprit = is_possible ? NULL : one;
        if (is_possible && found == OFFER_USELESS) {
            add_request(work->cluster, batch, one);
        }
    }
    if (is_possible && sc_batch_count(batch) > 0) {
        sc_batch_wait(batch);
    }
    for (size_t i = 0, asked = 0; is_possible && i < work->count; i++) {
        part *one = &work->parts[i];
        is_possible =
            one->is_replaced || stands(one, now) || take_reply(work, one, sc_batch_reply(batch, asked++));
        work->culprit = is_possible ? NULL : one;
    }
    sc_batch_destroy(batch);
    sc_buffer_free(&copy.bytes);
    return is_possible;
}

/* By a reading from after the memo arrived, and after each entry that it takes over. */
static bool all_stand(revival *work, sc_moment arrived)
{
    sc_clocks_require_after(work->cluster->clocks, arrived);
    bool all = judge_all(work);
    sc_moment now = sc_pool_now(work->cluster->pool);
    for (size_t i = 0; all && i < work->count; i++) {
        all = stands(&work->parts[i], now);
    }
    return all;
}

/* What the memo used stays in its basis. All of that is known to hold up to the reading. */
static void gather(const revival *work, sc_owned_basis *basis, sc_ingredients *ingredients)
{
    const sc_clocks *clocks = work->cluster->clocks;
    sc_basis_union all = {0};
    sc_basis_assign(basis, work->basis);
    sc_clocks_stamp_basis(clocks, basis);
    basis->stamp = work->basis.stamp;
    sc_clocks_renew(clocks, &basis->stamp);
    sc_basis_union_add(&all, sc_basis_of(basis));
    for (part *one = work->parts; one < work->parts + work->count; one++) {
        if (one->is_replaced) {
            sc_clocks_renew(clocks, &one->replacement.stamp);
            sc_basis_union_add(&all, sc_basis_of(&one->replacement));
            sc_ingredient_rest_on(&one->ingredient, sc_basis_of(&one->replacement));
        }
        sc_ingredients_add(ingredients, &one->ingredient);
    }
    sc_basis_union_finish(&all, basis);
}

/* The verdict outlasts the list, so it is given the name in the memo's own basis. */
static sc_verdict blame(const revival *work)
{
    sc_verdict verdict = work->culprit->verdict;
    verdict.clock = SC_CLOCK_EVERYTHING;
    for (sc_text rest = work->basis.clocks, clock; sc_tables_next(&rest, &clock);) {
        verdict.clock = sc_text_equal(clock, work->culprit->verdict.clock) ? clock : verdict.clock;
    }
    return verdict;
}

/* False if no entry could help. The parts last until finish(). */
static bool start(revival *work, const sc_entry *memo, sc_text list)
{
    work->basis = memo->basis;
    work->reader = sc_ingredient_reader_open(memo, list);
    for (sc_ingredient ingredient; sc_ingredient_reader_next(&work->reader, &ingredient);) {
        work->parts = sc_grow(work->parts, &work->capacity, work->count + 1, sizeof(part));
        work->parts[work->count++] = (part){.ingredient = ingredient};
    }
    return !work->reader.rest.failed && judge_all(work);
}

static void finish(revival *work)
{
    for (size_t i = 0; i < work->count; i++) {
        sc_basis_free(&work->parts[i].replacement);
    }
    free(work->parts);
    sc_ingredient_reader_close(&work->reader);
}

bool sc_revive(const sc_cluster *cluster, sc_local *memory, const sc_entry *memo, sc_text list,
               sc_revival *result)
{
    revival work = {.cluster = cluster, .memory = memory};
    bool is_revived = start(&work, memo, list) && replace(&work) && all_stand(&work, memo->arrived);
    if (is_revived) {
        gather(&work, &result->basis, &result->ingredients);
    } else if (work.culprit != NULL) {
        result->has_culprit = true;
        result->verdict = blame(&work);
    }
    finish(&work);
    return is_revived;
}

void sc_revival_list_doubts(const sc_cluster *cluster, sc_local *memory, const sc_entry *memo, sc_text list,
                            sc_buffer *identities)
{
    revival work = {.cluster = cluster, .memory = memory};
    sc_host_copy copy = {0};
    bool is_possible = start(&work, memo, list);
    sc_moment now = sc_pool_now(cluster->pool);
    for (part *one = work.parts; is_possible && one < work.parts + work.count; one++) {
        const sc_entry *old = NULL;
        offer found = seek(&work, one, now, &copy, &old);
        is_possible = found == OFFER_TAKEN || (found == OFFER_USELESS && old != NULL);
        if (is_possible && found == OFFER_USELESS) {
            sc_buffer_put_field(identities, old->identity);
        }
    }
    identities->length = is_possible ? identities->length : 0;
    sc_buffer_free(&copy.bytes);
    finish(&work);
}
