#include "lib/cache/local.h"

#include <assert.h>
#include <sys/queue.h>

#include "lib/base/map.h"
#include "lib/base/memory.h"

enum {
    /* The map's node and bucket, and malloc's headers. */
    BOOKKEEPING = 96,
};

typedef struct block {
    struct block *next_orphan;
    size_t size;
    uint64_t lent_in; /* a request's number */
    max_align_t data[];
} block;

struct sc_local_entry {
    TAILQ_ENTRY(sc_local_entry) by_use;
    sc_local *local;
    sc_entry kept;
    size_t size;
    block *attached;
    uint64_t refused_in; /* the request in which its block did not fit */
    void *value;
    size_t value_size;
    TAILQ_ENTRY(sc_local_entry) by_value_use;
    char bytes[];
};

struct sc_local {
    sc_map entries;
    TAILQ_HEAD(, sc_local_entry) by_use; /* least recently used first */
    block *orphans;                      /* lent, and their entries are gone */
    size_t budget;
    size_t used; /* by entries, all blocks and values */
    size_t lent;
    uint64_t request;

    TAILQ_HEAD(, sc_local_entry) holders; /* of values; least recently used first */
    size_t held, most_held;
    void (*release)(void *value);
};

sc_local *sc_local_create(void)
{
    sc_local *local = sc_allocate(sizeof(*local));
    TAILQ_INIT(&local->by_use);
    TAILQ_INIT(&local->holders);
    local->request = 1;
    return local;
}

static void free_block(sc_local *local, block *unused)
{
    local->used -= unused->size;
    free(unused);
}

static void release_value(sc_local_entry *entry)
{
    sc_local *local = entry->local;
    TAILQ_REMOVE(&local->holders, entry, by_value_use);
    local->held -= entry->value_size;
    local->used -= entry->value_size;
    local->release(entry->value);
    entry->value = NULL;
}

void sc_local_drop(sc_local_entry *entry)
{
    if (entry == NULL) {
        return;
    }
    sc_local *local = entry->local;
    if (entry->value != NULL) {
        release_value(entry);
    }
    if (entry->attached != NULL && entry->attached->lent_in == local->request) {
        entry->attached->next_orphan = local->orphans;
        local->orphans = entry->attached;
    } else if (entry->attached != NULL) {
        free_block(local, entry->attached);
    }
    TAILQ_REMOVE(&local->by_use, entry, by_use);
    sc_map_remove(&local->entries, entry->kept.identity);
    local->used -= entry->size;
    free(entry);
}

/* Drops entries until no more than `most` bytes are used, but stops at `spared`. */
static bool shrink_to(sc_local *local, size_t most, const sc_local_entry *spared)
{
    for (sc_local_entry *entry = TAILQ_FIRST(&local->by_use), *next;
         local->used > most && entry != NULL && entry != spared; entry = next) {
        next = TAILQ_NEXT(entry, by_use);
        sc_local_drop(entry);
    }
    return local->used <= most;
}

void sc_local_reset(sc_local *local, size_t budget)
{
    shrink_to(local, 0, NULL);
    local->budget = budget;
}

void sc_local_take_back(sc_local *local)
{
    while (local->orphans != NULL) {
        block *orphan = local->orphans;
        local->orphans = orphan->next_orphan;
        free_block(local, orphan);
    }
    local->lent = 0;
    local->request++;
}

void sc_local_destroy(sc_local *local)
{
    sc_local_reset(local, 0);
    sc_local_take_back(local);
    sc_map_free(&local->entries, NULL);
    free(local);
}

sc_local_usage sc_local_measure(const sc_local *local)
{
    return (sc_local_usage){local->used, local->entries.count};
}

static sc_text copy_to(char **out, sc_text text)
{
    sc_text copy = {*out, text.length};
    if (text.length > 0) {
        memcpy(*out, text.data, text.length);
    }
    *out += text.length;
    return copy;
}

sc_local_entry *sc_local_keep(sc_local *local, const sc_entry *source)
{
    sc_local_drop(sc_map_get(&local->entries, source->identity));
    size_t own_size = sizeof(sc_local_entry) + source->basis.tokens.length + source->basis.clocks.length +
                      source->basis.uses.length + source->result.length + source->ingredients.length;
    size_t size = own_size + source->identity.length + BOOKKEEPING;
    if (size > local->budget / 8 || !shrink_to(local, local->budget - size, NULL)) {
        return NULL;
    }
    sc_local_entry *entry = sc_reallocate(NULL, own_size);
    *entry = (sc_local_entry){.local = local, .kept = *source, .size = size};
    char *out = entry->bytes;
    entry->kept.basis.tokens = copy_to(&out, source->basis.tokens);
    entry->kept.basis.clocks = copy_to(&out, source->basis.clocks);
    entry->kept.basis.uses = copy_to(&out, source->basis.uses);
    entry->kept.result = copy_to(&out, source->result);
    entry->kept.ingredients = copy_to(&out, source->ingredients);
    entry->kept.identity = sc_map_put(&local->entries, source->identity, entry);
    TAILQ_INSERT_TAIL(&local->by_use, entry, by_use);
    local->used += size;
    return entry;
}

static sc_local_entry *note_use(sc_local *local, sc_local_entry *entry)
{
    if (entry != NULL) {
        TAILQ_REMOVE(&local->by_use, entry, by_use);
        TAILQ_INSERT_TAIL(&local->by_use, entry, by_use);
    }
    return entry;
}

sc_local_entry *sc_local_find(sc_local *local, sc_text identity)
{
    return note_use(local, sc_map_get(&local->entries, identity));
}

sc_local_entry *sc_local_find_by_hash(sc_local *local, uint64_t hash)
{
    return note_use(local, sc_map_get_by_hash(&local->entries, hash));
}

const sc_entry *sc_local_entry_of(const sc_local_entry *entry)
{
    return &entry->kept;
}

static sc_verdict renew(sc_local_entry *entry, const sc_clocks *clocks, sc_verdict verdict)
{
    if (verdict.kind == SC_VERDICT_RENEWED) {
        sc_clocks_renew(clocks, &entry->kept.basis.stamp);
    }
    return verdict;
}

sc_verdict sc_local_check(sc_local_entry *entry, sc_clocks *clocks)
{
    return renew(entry, clocks, sc_clocks_check(clocks, &entry->kept.basis, SC_RULES_ALL));
}

sc_verdict sc_local_judge(sc_local_entry *entry, sc_clocks *clocks)
{
    return renew(entry, clocks, sc_clocks_judge(clocks, &entry->kept.basis, SC_RULES_ALL));
}

static bool may_lend(const sc_local *local, size_t size)
{
    return size <= local->budget / 2 && local->lent <= local->budget / 2 - size;
}

void *sc_local_borrow(sc_local_entry *entry)
{
    sc_local *local = entry->local;
    block *attached = entry->attached;
    if (attached == NULL) {
        return NULL;
    }
    if (attached->lent_in != local->request) {
        if (!may_lend(local, attached->size)) {
            return NULL;
        }
        attached->lent_in = local->request;
        local->lent += attached->size;
    }
    return attached->data;
}

bool sc_local_may_attach(const sc_local_entry *entry)
{
    return entry->attached == NULL && entry->refused_in != entry->local->request &&
           entry->local->most_held == 0 && may_lend(entry->local, entry->kept.result.length);
}

void *sc_local_attach(sc_local_entry *entry, size_t size)
{
    sc_local *local = entry->local;
    size += sizeof(block);
    if (entry->attached != NULL || !may_lend(local, size) || !shrink_to(local, local->budget - size, entry)) {
        entry->refused_in = local->request;
        return NULL;
    }
    entry->attached = sc_reallocate(NULL, size);
    *entry->attached = (block){.size = size};
    local->used += size;
    return sc_local_borrow(entry);
}

static void release_values_to(sc_local *local, size_t most)
{
    while (local->held > most) {
        release_value(TAILQ_FIRST(&local->holders));
    }
}

void sc_local_use_values(sc_local *local, size_t most, void (*release)(void *value))
{
    release_values_to(local, most);
    local->most_held = most;
    local->release = release;
}

void *sc_local_value(sc_local_entry *entry)
{
    if (entry == NULL || entry->value == NULL) {
        return NULL;
    }
    TAILQ_REMOVE(&entry->local->holders, entry, by_value_use);
    TAILQ_INSERT_TAIL(&entry->local->holders, entry, by_value_use);
    return entry->value;
}

bool sc_local_hold(sc_local_entry *entry, void *value, size_t size)
{
    sc_local *local = entry->local;
    assert(entry->value == NULL && size > 0);
    size_t room = local->budget > local->lent ? (local->budget - local->lent) / 2 : 0;
    room = local->most_held < room ? local->most_held : room;
    if (size > room) {
        return false;
    }
    release_values_to(local, room - size);
    if (!shrink_to(local, local->budget - size, entry)) {
        return false;
    }
    entry->value = value;
    entry->value_size = size;
    TAILQ_INSERT_TAIL(&local->holders, entry, by_value_use);
    local->held += size;
    local->used += size;
    return true;
}
