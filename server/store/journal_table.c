/* Finds, creates, locks and evicts journals. See journal_table.h. */
#include <assert.h>
#include <stdlib.h>
#include <xxhash.h>

#include "internal.h"
#include "journal_memory.h"

#define CLOCK_MARK ":clock"
#define BUCKETS_PER_PAGE 256
#define SECOND_CHANCES 8
#define EVICTIONS_PER_UPKEEP 1024

/* A journal's place, with its shard locked. */
struct hold {
    struct journal_shard *shard;
    struct journal **link; /* to the journal, or where it would go */
};

bool journal_table_init(struct journal_table *table, const struct store_config *config)
{
    size_t count = BUCKETS_PER_PAGE;
    while (count < config->page_count * BUCKETS_PER_PAGE)
        count *= 2;
    for (struct journal_shard *shard = table->shards; shard < table->shards + JOURNAL_SHARDS; shard++) {
        pthread_mutex_init(&shard->lock, NULL);
        TAILQ_INIT(&shard->idle);
        TAILQ_INIT(&shard->busy);
        shard->due_ms = JOURNAL_NEVER;
    }
    table->due_ms = JOURNAL_NEVER;
    table->mask = count - 1;
    table->buckets = calloc(count, sizeof(struct journal *));
    return table->buckets != NULL;
}

static void destroy_list(struct store_client *client, struct journal_list *list)
{
    for (struct journal *journal = TAILQ_FIRST(list), *next; journal; journal = next) {
        next = TAILQ_NEXT(journal, link);
        journal_destroy(client, journal);
    }
}

void journal_table_destroy(struct journal_table *table, struct store_client *client)
{
    free(table->buckets);
    for (unsigned index = 0; index < JOURNAL_SHARDS; index++) {
        destroy_list(client, &table->shards[index].idle);
        destroy_list(client, &table->shards[index].busy);
    }
}

bool journals_accept(struct store_key key)
{
    const char *end = key.bytes + key.length;
    for (const char *colon = key.bytes; (colon = memchr(colon, ':', (size_t)(end - colon))); colon++) {
        if ((size_t)(end - colon) >= strlen(CLOCK_MARK) && memcmp(colon, CLOCK_MARK, strlen(CLOCK_MARK)) == 0)
            return true;
    }
    return false;
}

static size_t bucket_of(const struct store *store, struct store_key key)
{
    return table_slot(&store->table, key.bytes, key.length).hash & store->journals.mask;
}

static struct journal **find(struct journal **link, struct store_key key)
{
    while (*link && ((*link)->key_length != key.length || memcmp((*link)->key, key.bytes, key.length) != 0))
        link = &(*link)->chain;
    return link;
}

static struct journal_list *list_of(struct journal_shard *shard, const struct journal *journal)
{
    return journal->busy ? &shard->busy : &shard->idle;
}

static void move_to_end(struct journal_shard *shard, struct journal *journal, bool busy)
{
    TAILQ_REMOVE(list_of(shard, journal), journal, link);
    journal->busy = busy;
    TAILQ_INSERT_TAIL(list_of(shard, journal), journal, link);
}

static bool evict_idle(struct store_client *client, struct journal_shard *shard)
{
    struct journal *journal = TAILQ_FIRST(&shard->idle);
    if (!journal)
        return false;
    for (unsigned chance = 0; journal->used && chance < SECOND_CHANCES; chance++) {
        journal->used = false;
        move_to_end(shard, journal, false);
        journal = TAILQ_FIRST(&shard->idle);
    }
    struct store_key key = {journal->key, journal->key_length, false};
    *find(&client->store->journals.buckets[bucket_of(client->store, key)], key) = journal->chain;
    TAILQ_REMOVE(&shard->idle, journal, link);
    journal_destroy(client, journal);
    store_count(client, 0, COUNTER_journal_evictions);
    return true;
}

static bool trim_busy(struct store_client *client, struct journal_shard *shard)
{
    struct journal *journal = TAILQ_FIRST(&shard->busy);
    if (!journal)
        return false;
    bool had_history = journal->history.count > 0;
    journal_forget_history(client, journal);
    move_to_end(shard, journal, true);
    return had_history;
}

static bool in_some_shard(struct store_client *client,
                          bool (*release)(struct store_client *client, struct journal_shard *shard))
{
    struct journal_table *table = &client->store->journals;
    bool released = false;
    for (unsigned turn = 0; !released && turn < JOURNAL_SHARDS; turn++) {
        struct journal_shard *shard = &table->shards[table->eviction_cursor++ % JOURNAL_SHARDS];
        pthread_mutex_lock(&shard->lock);
        released = release(client, shard);
        pthread_mutex_unlock(&shard->lock);
    }
    return released;
}

static bool release_some(struct store_client *client)
{
    return in_some_shard(client, evict_idle) || in_some_shard(client, trim_busy);
}

static void make_room(struct store_client *client)
{
    while (journal_memory_is_short(client->store) && (journal_memory_grow(client) || release_some(client)))
        continue;
}

bool journal_table_maintain(struct store_client *client)
{
    for (unsigned count = 0; count < EVICTIONS_PER_UPKEEP; count++) {
        if (journal_memory_shrink(client->store))
            return true;
        if (!journal_memory_is_excessive(client->store) || !release_some(client))
            return false;
    }
    return true;
}

static void wake_by(struct journal_table *table, uint64_t due_ms)
{
    uint64_t known = table->due_ms;
    while (due_ms < known && !atomic_compare_exchange_weak(&table->due_ms, &known, due_ms))
        continue;
}

/* After anything that may have set or ended a timer. */
static void schedule(struct store_client *client, struct journal_shard *shard, struct journal *journal)
{
    uint64_t due_ms = journal_due_ms(journal);
    if (journal->busy != (due_ms != JOURNAL_NEVER))
        move_to_end(shard, journal, !journal->busy);
    if (due_ms < shard->due_ms) {
        shard->due_ms = due_ms;
        wake_by(&client->store->journals, due_ms);
    }
}

static void create(struct store_client *client, struct hold hold, struct store_key key)
{
    uint64_t number = client->store->journals.created++;
    uint64_t epoch = XXH3_64bits_withSeed(&number, sizeof number, client->store->config.cas_seed);
    struct journal *journal = *hold.link = journal_create(client, key, epoch != 0 ? epoch : 1);
    if (!journal)
        return;
    TAILQ_INSERT_TAIL(&hold.shard->idle, journal, link);
    if (hold.shard->unplaced.unsure_until_ms > client->now_ms) {
        journal->aftermath = hold.shard->unplaced;
        schedule(client, hold.shard, journal);
    }
}

static struct hold take_hold(struct store_client *client, struct store_key key, bool may_create)
{
    struct journal_table *table = &client->store->journals;
    make_room(client);
    size_t bucket = bucket_of(client->store, key);
    struct hold hold = {.shard = &table->shards[bucket % JOURNAL_SHARDS]};
    pthread_mutex_lock(&hold.shard->lock);
    hold.link = find(&table->buckets[bucket], key);
    if (!*hold.link && may_create)
        create(client, hold, key);
    else if (*hold.link && !(*hold.link)->used)
        (*hold.link)->used = true;
    return hold;
}

static enum store_status finish_write(struct store_client *client, struct hold hold, bool done)
{
    if (*hold.link)
        schedule(client, hold.shard, *hold.link);
    pthread_mutex_unlock(&hold.shard->lock);
    return done ? STORE_OK : STORE_NO_MEMORY;
}

enum store_status journals_read(struct store_client *client, struct store_key key,
                                const struct journal_read *request, journal_visitor *visitor, void *context)
{
    struct hold hold = take_hold(client, key, true);
    const struct journal *journal = *hold.link;
    if (journal) {
        struct journal_view view;
        journal_describe(client, journal, request, &view);
        visitor(context, &view);
    }
    pthread_mutex_unlock(&hold.shard->lock);
    store_count(client, 0, COUNTER_journal_reads);
    return journal ? STORE_OK : STORE_NO_MEMORY;
}

enum store_status journals_announce(struct store_client *client, struct store_key key,
                                    const struct journal_write *request)
{
    assert(journals_accept(key) && request->has_id);
    struct hold hold = take_hold(client, key, true);
    store_count(client, 0, COUNTER_journal_announcements);
    return finish_write(client, hold, *hold.link && journal_announce(client, *hold.link, request));
}

enum store_status journals_tick(struct store_client *client, struct store_key key,
                                const struct journal_write *request)
{
    assert(journals_accept(key));
    struct hold hold = take_hold(client, key, true);
    if (*hold.link)
        journal_tick(client, *hold.link, request);
    store_count(client, 0, COUNTER_journal_ticks);
    return finish_write(client, hold, *hold.link != NULL);
}

void journal_table_note_write(struct store_client *client, struct store_key key, const struct store_put *set)
{
    if (!journals_accept(key))
        return;
    struct hold hold = take_hold(client, key, set != NULL);
    struct journal *journal = *hold.link;
    if (set)
        journal_note_set(client, journal ? &journal->aftermath : &hold.shard->unplaced, set->expires);
    if (journal)
        journal_tick_plainly(client, journal);
    finish_write(client, hold, true);
}

static void flush_list(struct store_client *client, struct journal_list *list)
{
    for (struct journal *journal = TAILQ_FIRST(list); journal; journal = TAILQ_NEXT(journal, link)) {
        journal_forget_history(client, journal);
        journal_tick_plainly(client, journal);
    }
}

void journal_table_note_flush(struct store_client *client)
{
    for (unsigned index = 0; index < JOURNAL_SHARDS; index++) {
        struct journal_shard *shard = &client->store->journals.shards[index];
        pthread_mutex_lock(&shard->lock);
        flush_list(client, &shard->idle);
        flush_list(client, &shard->busy);
        pthread_mutex_unlock(&shard->lock);
    }
}

static void fire_shard(struct store_client *client, struct journal_shard *shard)
{
    shard->due_ms = JOURNAL_NEVER;
    for (struct journal *journal = TAILQ_FIRST(&shard->busy), *next; journal; journal = next) {
        next = TAILQ_NEXT(journal, link);
        journal_fire_timers(client, journal);
        schedule(client, shard, journal);
    }
}

void journal_table_fire_timers(struct store_client *client)
{
    struct journal_table *table = &client->store->journals;
    uint64_t due_ms = table->due_ms;
    /* One thread does it for all. To the others the timers are some microseconds late. */
    do {
        if (client->now_ms < due_ms)
            return;
    } while (!atomic_compare_exchange_weak(&table->due_ms, &due_ms, JOURNAL_NEVER));

    for (struct journal_shard *shard = table->shards; shard < table->shards + JOURNAL_SHARDS; shard++) {
        pthread_mutex_lock(&shard->lock);
        if (shard->due_ms <= client->now_ms)
            fire_shard(client, shard);
        wake_by(table, shard->due_ms);
        pthread_mutex_unlock(&shard->lock);
    }
}
