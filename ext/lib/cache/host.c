#include "lib/cache/host.h"

#include <stdatomic.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    WAYS = 4,
    BYTES_PER_SLOT = 512,
    TAG_BITS = 16,
    NO_NODE = UINT32_MAX,
};

/* The parts of a slot's word: the lower bits of an entry's place, whether it has been used there, and some of
 * its identity's hash. */
#define PLACES (UINT64_MAX >> TAG_BITS)
#define USED (PLACES + 1)
#define TAGS (~(PLACES | USED))

struct sc_host_slot {
    _Atomic uint64_t word;
    _Atomic uint64_t renewed[sizeof(sc_stamp) / sizeof(uint64_t)];
    _Atomic uint64_t check; /* of that stamp, and of which entry it is for */
};

/* In the feed it is followed by the texts, in the order below. */
typedef struct {
    uint64_t scope;
    sc_entry entry; /* of its texts only the lengths count, and `node` stands in for its node */
    uint32_t node;
    uint64_t ingredients_place, ingredients_hash; /* they are appended by themselves, just before it */
} head;

#define TEXTS_OF(entry)                                                                                      \
    {                                                                                                        \
        &(entry)->identity, &(entry)->basis.clocks, &(entry)->basis.uses, &(entry)->basis.tokens,            \
            &(entry)->result                                                                                 \
    }

enum {
    TEXT_COUNT = 5,
};

sc_host sc_host_open(void *memory, size_t size, uint64_t scope, const sc_ring *ring)
{
    size_t bucket_count = size / BYTES_PER_SLOT / WAYS;
    size_t index_size = bucket_count * WAYS * sizeof(sc_host_slot);
    if (bucket_count == 0 || ring == NULL) {
        return (sc_host){0};
    }
    return (sc_host){sc_feed_open((char *)memory + index_size, size - index_size), memory, bucket_count,
                     scope, ring};
}

static sc_host_slot *bucket_of(const sc_host *host, uint64_t hash)
{
    return host->slots + (uint32_t)hash % host->bucket_count * WAYS;
}

static uint64_t tag_of(uint64_t hash)
{
    return (hash & TAGS) | USED << 1; /* never 0, so that no word in use is */
}

/* How many bytes have been appended since the entry began. */
static uint64_t age_of(const sc_host *host, uint64_t word)
{
    return word == 0 ? UINT64_MAX : (*host->feed.end - word) & PLACES;
}

static uint32_t index_of(const sc_ring *ring, const sc_node *node)
{
    for (uint32_t i = 0; node != NULL && i < sc_ring_size(ring); i++) {
        if (sc_ring_node(ring, i) == node) {
            return i;
        }
    }
    return NO_NODE;
}

/* Slots go first that are empty or lead nowhere, and then those of entries that nobody has used. */
static uint64_t idleness_of(const sc_host *host, uint64_t word)
{
    uint64_t age = age_of(host, word);
    return age > host->feed.size ? UINT64_MAX : (word & USED) != 0 ? age : age + host->feed.size;
}

static sc_host_slot *choose_slot(const sc_host *host, uint64_t hash)
{
    sc_host_slot *bucket = bucket_of(host, hash);
    sc_host_slot *idlest = bucket;
    for (sc_host_slot *slot = bucket; slot < bucket + WAYS; slot++) {
        if ((slot->word & TAGS) == tag_of(hash)) {
            return slot;
        }
        idlest = idleness_of(host, slot->word) > idleness_of(host, idlest->word) ? slot : idlest;
    }
    return idlest;
}

bool sc_host_keep(const sc_host *host, const sc_entry *entry)
{
    const sc_text *texts[TEXT_COUNT] = TEXTS_OF(entry);
    size_t size = sizeof(head);
    for (size_t i = 0; i < TEXT_COUNT; i++) {
        size += texts[i]->length;
    }
    if (size > sc_feed_longest(host->feed)) {
        return false;
    }
    sc_buffer bytes = {0};
    head *front = memset(sc_buffer_reserve(&bytes, size), 0, sizeof(head));
    front->scope = host->scope;
    front->entry = *entry;
    front->node = index_of(host->ring, entry->labels.node);
    if (entry->ingredients.length > 0 && entry->ingredients.length <= sc_feed_longest(host->feed)) {
        front->ingredients_place = sc_feed_append(host->feed, entry->ingredients);
        front->ingredients_hash = sc_map_hash(entry->ingredients) | 1;
    }
    bytes.length = sizeof(head);
    for (size_t i = 0; i < TEXT_COUNT; i++) {
        sc_buffer_append_text(&bytes, *texts[i]);
    }
    uint64_t hash = sc_map_hash(entry->identity) ^ host->scope;
    uint64_t place = sc_feed_append(host->feed, sc_buffer_text(&bytes));
    choose_slot(host, hash)->word = tag_of(hash) | (place & PLACES);
    sc_buffer_free(&bytes);
    return true;
}

size_t sc_host_bytes(const sc_host *host)
{
    uint64_t appended = host->slots != NULL ? *host->feed.end : 0;
    return appended < host->feed.size ? appended : host->feed.size;
}

/* Bytes that pass the feed's check are those that a worker appended. */
static bool read_entry(const sc_host *host, sc_host_copy *copy)
{
    if (!sc_feed_read(host->feed, &(uint64_t){copy->place}, &copy->bytes)) {
        return false;
    }
    const head *front = (const head *)copy->bytes.data;
    const char *next = (const char *)(front + 1);
    sc_text *texts[TEXT_COUNT] = TEXTS_OF(&copy->entry);
    copy->entry = front->entry;
    copy->entry.ingredients = SC_TEXT("");
    for (size_t i = 0; i < TEXT_COUNT; next += texts[i++]->length) {
        texts[i]->data = next;
    }
    bool is_ours = front->scope == host->scope;
    copy->entry.labels.node =
        is_ours && front->node != NO_NODE ? sc_ring_node(host->ring, front->node) : NULL;
    return is_ours;
}

/* The place alone would not do, since noise can turn the feed back. */
static uint64_t check_of(const sc_stamp *stamp, const sc_host_copy *copy)
{
    return XXH3_64bits_withSeed(stamp, sizeof(*stamp), copy->place ^ (uint64_t)copy->entry.arrived << 16);
}

static void read_renewal(sc_host_copy *copy)
{
    const sc_host_slot *slot = copy->slot;
    for (size_t i = 0; i < SC_CLOCK_SERVERS; i++) {
        copy->renewed.on[i] = (sc_position){slot->renewed[2 * i], slot->renewed[2 * i + 1]};
    }
    if (slot->check != check_of(&copy->renewed, copy)) {
        copy->renewed = copy->entry.basis.stamp;
    }
}

/* `identity` may be NULL. */
static bool find(const sc_host *host, uint64_t of_identity, const sc_text *identity, sc_host_copy *copy)
{
    if (host->slots == NULL) {
        return false;
    }
    uint64_t hash = of_identity ^ host->scope;
    sc_host_slot *bucket = bucket_of(host, hash);
    for (copy->slot = bucket; copy->slot < bucket + WAYS; copy->slot++) {
        uint64_t word = copy->slot->word;
        uint64_t end = *host->feed.end;
        copy->place = end - ((end - word) & PLACES);
        if ((word & TAGS) == tag_of(hash) && read_entry(host, copy) &&
            (identity != NULL ? sc_text_equal(copy->entry.identity, *identity)
                              : sc_map_hash(copy->entry.identity) == of_identity)) {
            read_renewal(copy);
            return true;
        }
    }
    return false;
}

bool sc_host_find(const sc_host *host, sc_text identity, sc_host_copy *copy)
{
    return find(host, sc_map_hash(identity), &identity, copy);
}

bool sc_host_find_by_hash(const sc_host *host, uint64_t hash, sc_host_copy *copy)
{
    return find(host, hash, NULL, copy);
}

bool sc_host_has_ingredients(const sc_host_copy *copy)
{
    return ((const head *)copy->bytes.data)->ingredients_hash != 0;
}

void sc_host_read_ingredients(const sc_host *host, const sc_host_copy *copy, sc_buffer *list)
{
    const head *front = (const head *)copy->bytes.data;
    if (!sc_host_has_ingredients(copy) ||
        !sc_feed_read(host->feed, &(uint64_t){front->ingredients_place}, list) ||
        (sc_map_hash(sc_buffer_text(list)) | 1) != front->ingredients_hash) {
        list->length = 0;
    }
}

static void append_again(const sc_host *host, const sc_host_copy *copy)
{
    sc_buffer list = {0};
    sc_entry entry = copy->entry;
    sc_host_read_ingredients(host, copy, &list);
    entry.ingredients = sc_buffer_text(&list);
    sc_host_keep(host, &entry);
    sc_buffer_free(&list);
}

static bool is_in_place(const sc_host_copy *copy, uint64_t word)
{
    return word != 0 && (word & PLACES) == (copy->place & PLACES);
}

void sc_host_renew(const sc_host *host, const sc_host_copy *copy)
{
    const sc_stamp *stamp = &copy->entry.basis.stamp;
    sc_host_slot *slot = copy->slot;
    uint64_t word = slot->word;
    if (!is_in_place(copy, word)) {
        return;
    }
    if ((word & USED) == 0) {
        atomic_compare_exchange_strong(&slot->word, &word, word | USED);
    }
    if (age_of(host, word) > host->feed.size / 4 * 3) {
        append_again(host, copy);
        return;
    }
    bool is_newer = false;
    for (size_t i = 0; i < SC_CLOCK_SERVERS; i++) {
        is_newer |= stamp->on[i].sequence > copy->renewed.on[i].sequence;
    }
    for (size_t i = 0; is_newer && i < SC_CLOCK_SERVERS; i++) {
        atomic_store_explicit(&slot->renewed[2 * i], stamp->on[i].epoch, memory_order_relaxed);
        atomic_store_explicit(&slot->renewed[2 * i + 1], stamp->on[i].sequence, memory_order_relaxed);
    }
    if (is_newer) {
        atomic_store_explicit(&slot->check, check_of(stamp, copy), memory_order_release);
    }
}

void sc_host_drop(const sc_host_copy *copy)
{
    uint64_t word = copy->slot->word;
    if (is_in_place(copy, word)) {
        atomic_compare_exchange_strong(&copy->slot->word, &word, 0);
    }
}
