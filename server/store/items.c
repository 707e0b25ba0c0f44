/*
 * Creates and removes items, and lends their values out.
 *
 * A lent item never changes or moves; if it is removed, its chunk is freed when the last loan ends. An item
 * larger than a page continues in further chunks of the last class, which the page table links.
 */
#include "items.h"

#include "lru.h"

#define CONTINUATION_SIZE (STORE_PAGE_SIZE - ITEM_HEADER_SIZE)

static size_t continuation_count(size_t size)
{
    return size <= STORE_PAGE_SIZE ? 0 : (size - STORE_PAGE_SIZE + CONTINUATION_SIZE - 1) / CONTINUATION_SIZE;
}

static struct item *next_continuation(const struct slabs *slabs, const struct item *chunk)
{
    return slabs_chunk(slabs, slabs->pages[slabs_page_of(slabs, chunk)].next, 0);
}

static void free_chunks(struct slabs *slabs, struct item *chunk, size_t continuations)
{
    struct slab_class *class = &slabs->classes[slabs_class_of(slabs, chunk)];
    slabs_give(slabs, class, chunk);
    for (; continuations > 0; continuations--) {
        chunk = next_continuation(slabs, chunk);
        slabs_give(slabs, class, chunk);
    }
}

static struct item *take_chunks(struct store_client *client, unsigned class_id, size_t size,
                                struct lru_holding holding)
{
    struct slabs *slabs = &client->store->slabs;
    struct item *first = lru_take_chunk(client, class_id, holding);
    struct item *last = first;
    for (size_t taken = 0; first && taken < continuation_count(size); taken++) {
        struct item *next = lru_take_chunk(client, class_id, holding);
        if (!next) {
            free_chunks(slabs, first, taken);
            return NULL;
        }
        next->place = PLACE_CONTINUATION;
        slabs->pages[slabs_page_of(slabs, last)].next = slabs_page_of(slabs, next);
        last = next;
    }
    return first;
}

static void account(struct store_client *client, const struct item *item, int direction)
{
    struct slabs *slabs = &client->store->slabs;
    unsigned class_id = slabs_class_of(slabs, item);
    size_t size = item_size(item);
    counter_add(client->counters, class_id, COUNTER_curr_items, direction);
    counter_add(client->counters, class_id, COUNTER_bytes, direction * (int64_t)size);
    slabs_note_fit(slabs, class_id, size, direction);
}

static void apply_draft(struct store_client *client, struct slot slot, struct item *item,
                        const struct item_draft *draft)
{
    item->cas = table_next_cas(slot.shard);
    item->length = (uint32_t)draft->length;
    item->has_flags = draft->flags != 0;
    item->marks = draft->marks | (draft->key.binary ? MARK_BINARY_KEY : 0);
    table_set_expiry(slot.shard, item, draft->expires);
    if (draft->flags)
        memcpy(item->key + item->key_length, &draft->flags, sizeof draft->flags);
    if (draft->length >= STORE_LEND_MIN)
        item_set_loans(item, 0);
    atomic_store_explicit(&item->used_at, client->ticks, memory_order_relaxed);
    account(client, item, +1);
}

static size_t draft_size(const struct item_draft *draft)
{
    return item_size_for(draft->key.length, draft->flags != 0, draft->length);
}

struct item *items_create(struct store_client *client, struct slot slot, const struct item_draft *draft,
                          struct item *old)
{
    struct slabs *slabs = &client->store->slabs;
    unsigned class_id = slabs_choose_class(slabs, draft_size(draft));
    struct slab_class *class = &slabs->classes[class_id];
    bool known = old ? (old->marks & MARK_FETCHED) || item_hits(old) > 0 : table_take_ghost(slot);

    pthread_mutex_lock(&class->lock);
    struct item *item =
        take_chunks(client, class_id, draft_size(draft), (struct lru_holding){slot.shard, old});
    if (item) {
        item->key_length = (uint8_t)draft->key.length;
        memcpy(item->key, draft->key.bytes, draft->key.length);
        lru_admit(client, class, item, known);
    }
    pthread_mutex_unlock(&class->lock);

    if (!item) {
        client->starved_class = class_id;
        return NULL;
    }
    apply_draft(client, slot, item, draft);
    table_insert(&client->store->table, slot, item);
    return item;
}

struct item *items_replace(struct store_client *client, struct slot slot, const struct item_draft *draft,
                           struct item *old)
{
    struct slabs *slabs = &client->store->slabs;
    size_t size = draft_size(draft);
    if (old && item_loans(old) == 0 && slabs_choose_class(slabs, size) == slabs_class_of(slabs, old) &&
        continuation_count(size) == continuation_count(item_size(old))) {
        account(client, old, -1);
        apply_draft(client, slot, old, draft);
        lru_note_rewrite(old);
        return old;
    }
    struct item *item = items_create(client, slot, draft, old);
    if (item && old)
        items_remove(client, slot, old);
    return item;
}

void items_move(struct store_client *client, struct slot slot, struct item *item)
{
    struct item_draft draft = {
        {item->key, item->key_length, false}, item->length, item_flags(item), item->expires, item->marks};
    struct item *copy = items_create(client, slot, &draft, item);
    if (!copy)
        return;
    memcpy(item_value(copy), item_value(item), item->length);
    copy->cas = item->cas;
    copy->used_at = item->used_at;
    item_set_hits(copy, item_hits(item));
    items_remove(client, slot, item);
}

void items_remove_locked(struct store_client *client, struct slot slot, struct item *item)
{
    struct slabs *slabs = &client->store->slabs;
    table_remove(&client->store->table, slot, item);
    account(client, item, -1);
    slabs_dequeue(slabs, &slabs->classes[slabs_class_of(slabs, item)], item);
    if (item_loans(item) > 0) {
        item->marks |= MARK_REMOVED;
        item->place = PLACE_LENT;
    } else {
        free_chunks(slabs, item, continuation_count(item_size(item)));
    }
}

static pthread_mutex_t *class_lock_of(struct store *store, const struct item *item)
{
    return &store->slabs.classes[slabs_class_of(&store->slabs, item)].lock;
}

void items_remove(struct store_client *client, struct slot slot, struct item *item)
{
    pthread_mutex_t *lock = class_lock_of(client->store, item);
    pthread_mutex_lock(lock);
    items_remove_locked(client, slot, item);
    pthread_mutex_unlock(lock);
}

void items_count_invalid(struct store_client *client, const struct item *item, enum counter counter)
{
    unsigned class_id = slabs_class_of(&client->store->slabs, item);
    store_count(client, class_id, counter);
    if (!(item->marks & MARK_FETCHED))
        store_count(client, class_id, COUNTER_expired_unfetched);
}

void items_describe(const struct store_client *client, const struct item *item, struct store_view *view)
{
    *view = (struct store_view){
        .length = item->length,
        .cas = item->cas,
        .flags = item_flags(item),
        .expires = item->expires,
        .idle_seconds = item_idle_ticks(item, client->ticks) / ITEM_TICKS_PER_SECOND,
        .class_id = slabs_class_of(&client->store->slabs, item),
        .size = item_size(item),
        .binary_key = item->marks & MARK_BINARY_KEY,
        .fetched = item->marks & MARK_FETCHED,
        .stale = item->marks & MARK_STALE,
        .already_won = item->marks & MARK_WON,
    };
}

/* `position` counts from the start of the item. */
static char *piece_at(const struct store *store, struct item *item, size_t position, size_t *length)
{
    if (position < STORE_PAGE_SIZE) {
        *length = STORE_PAGE_SIZE - position;
        return (char *)item + position;
    }
    position -= STORE_PAGE_SIZE;
    struct item *chunk = next_continuation(&store->slabs, item);
    for (; position >= CONTINUATION_SIZE; position -= CONTINUATION_SIZE)
        chunk = next_continuation(&store->slabs, chunk);
    *length = CONTINUATION_SIZE - position;
    return (char *)chunk + ITEM_HEADER_SIZE + position;
}

static char *value_piece(const struct store *store, struct item *item, size_t offset, size_t *length)
{
    char *piece = piece_at(store, item, item_size(item) - item->length + offset, length);
    if (*length > item->length - offset)
        *length = item->length - offset;
    return piece;
}

void items_write(const struct store *store, struct item *item, size_t offset, const char *bytes,
                 size_t length)
{
    for (size_t done = 0, room; done < length; done += room) {
        char *piece = value_piece(store, item, offset + done, &room);
        room = room < length - done ? room : length - done;
        if (bytes)
            memcpy(piece, bytes + done, room);
        else
            memset(piece, ' ', room);
    }
}

const char *store_loan_piece(const struct store *store, struct item *loan, size_t offset, size_t *length)
{
    return value_piece(store, loan, offset, length);
}

void store_loan_return(struct store_client *client, struct item *loan)
{
    struct store *store = client->store;
    struct shard *shard = table_slot_of(&store->table, loan).shard;
    pthread_mutex_lock(&shard->lock);
    item_set_loans(loan, item_loans(loan) - 1);
    if (item_loans(loan) == 0 && (loan->marks & MARK_REMOVED)) {
        pthread_mutex_t *lock = class_lock_of(store, loan);
        pthread_mutex_lock(lock);
        free_chunks(&store->slabs, loan, continuation_count(item_size(loan)));
        pthread_mutex_unlock(lock);
    }
    pthread_mutex_unlock(&shard->lock);
}
