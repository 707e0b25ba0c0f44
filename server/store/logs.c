/* The way into the logs: the lock, the read that needs none, and writes that find no memory. See logs.h. */
#include <stdlib.h>
#include <xxhash.h>

#include "log_state.h"

#define BUCKETS_PER_PAGE 1024
#define BUCKETS_MAX ((size_t)1 << 22)
#define EVICTIONS_PER_UPKEEP 4096
/* By then an announcement without a writer would have had its tick and the repeat. */
#define UNKEPT_MS (LOG_LINGER_MS + LOG_REPEAT_MS)

struct logs *logs_create(struct store *store)
{
    struct logs *logs = aligned_alloc(_Alignof(struct logs), sizeof *logs);
    if (!logs)
        return NULL;
    size_t count = BUCKETS_PER_PAGE;
    while (count < store->config.page_count * BUCKETS_PER_PAGE && count < BUCKETS_MAX)
        count *= 2;
    *logs = (struct logs){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .store = store,
        .reply = log_reply_create(),
        .buckets = calloc(count, sizeof(struct log_entry *)),
        .mask = count - 1,
        .next_raise_ms = LOG_NEVER,
    };
    TAILQ_INIT(&logs->all_logs);
    TAILQ_INIT(&logs->all_tables);
    TAILQ_INIT(&logs->repeats);
    TAILQ_INIT(&logs->orphans);
    if (logs->reply && logs->buckets)
        return logs;
    logs_destroy(logs);
    return NULL;
}

static void free_notes(struct note_list *notes)
{
    for (struct note *note = TAILQ_FIRST(notes), *next; note; note = next) {
        next = TAILQ_NEXT(note, link);
        free(note);
    }
}

void logs_destroy(struct logs *logs)
{
    free_notes(&logs->repeats);
    for (struct log_table *table = TAILQ_FIRST(&logs->all_tables); table; table = TAILQ_NEXT(table, in_all))
        free_notes(&table->history);
    for (struct announcement *open = TAILQ_FIRST(&logs->orphans); open; open = TAILQ_NEXT(open, in_orphans))
        free(open->note);
    for (size_t bucket = 0; logs->log_count > 0 && bucket <= logs->mask; bucket++) {
        for (struct log_entry *entry = logs->buckets[bucket], *next; entry; entry = next) {
            next = entry->next;
            free(entry);
        }
    }
    free(logs->buckets);
    free(logs->reply);
    free(logs);
}

static struct logs *enter(struct store_client *client)
{
    struct logs *logs = client->store->logs;
    pthread_mutex_lock(&logs->lock);
    logs->client = client;
    logs_pass_time(logs, client->now_ms);
    return logs;
}

static void leave_changed(struct logs *logs)
{
    logs->version++;
    pthread_mutex_unlock(&logs->lock);
}

/* The seed is secret, so 128 bits stand for the key. */
static void name_log(const struct store_client *client, struct store_key key, uint64_t name[2])
{
    XXH128_hash_t hash = XXH3_128bits_withSeed(key.bytes, key.length, client->store->config.hash_seed);
    name[0] = hash.low64;
    name[1] = hash.high64;
}

/* Only to create a log does a read or a flag need room. */
static struct log *open_to_read(struct logs *logs, const uint64_t name[2])
{
    if (!log_entry_find(logs, name[0], name[1]))
        logs_make_room(logs);
    return log_open(logs, name);
}

/* When time alone will next change what the log's readers are told. */
static uint64_t next_change_ms(const struct logs *logs, const struct log *log)
{
    uint64_t ends_ms[LOG_RAISABLE_FLAGS + 2] = {logs->store->started_ms + LOG_LINGER_MS,
                                                logs->lossy_until_ms};
    memcpy(ends_ms + 2, log->flag_ends_ms, sizeof log->flag_ends_ms);
    uint64_t change_ms = logs_next_timer_ms(logs);
    for (size_t index = 0; index < sizeof ends_ms / sizeof ends_ms[0]; index++) {
        if (ends_ms[index] > logs->now_ms && ends_ms[index] < change_ms)
            change_ms = ends_ms[index];
    }
    return change_ms;
}

static bool asks_nothing_new(const struct log_read *request, const struct last_log *last)
{
    return request->wanted_count == 0 && request->position.epoch == last->epoch &&
           request->position.sequence == last->sequence;
}

enum store_status logs_read(struct store_client *client, struct store_key key, const struct log_read *request,
                            log_visitor *visitor, void *context)
{
    uint64_t name[2];
    name_log(client, key, name);
    store_count(client, 0, COUNTER_log_reads);
    struct last_log *last = &client->last_log;
    if (asks_nothing_new(request, last) && name[0] == last->name[0] && name[1] == last->name[1] &&
        client->now_ms < last->until_ms && client->store->logs->version == last->version) {
        visitor(context, NULL, 0);
        return STORE_OK;
    }

    struct logs *logs = enter(client);
    const struct log *log = open_to_read(logs, name);
    if (log) {
        *last = (struct last_log){{name[0], name[1]},
                                  log->position.epoch,
                                  log->position.sequence,
                                  logs->version,
                                  next_change_ms(logs, log)};
        if (asks_nothing_new(request, last))
            visitor(context, NULL, 0);
        else
            log_reply_send(logs, log, request, visitor, context);
    }
    pthread_mutex_unlock(&logs->lock);
    return log ? STORE_OK : STORE_NO_MEMORY;
}

enum store_status logs_raise_flag(struct store_client *client, struct store_key key, unsigned bit,
                                  int32_t seconds)
{
    uint64_t name[2];
    name_log(client, key, name);
    struct logs *logs = enter(client);
    struct log *log = open_to_read(logs, name);
    if (log) {
        log->flag_ends_ms[bit] = seconds < 0 ? LOG_NEVER : logs->now_ms + (uint64_t)seconds * 1000;
        log_update_flags(logs, log);
    }
    leave_changed(logs);
    return log ? STORE_OK : STORE_NO_MEMORY;
}

static void lose_write(struct logs *logs)
{
    logs->lossy_until_ms = logs->now_ms + LOG_LINGER_MS;
    logs_raise_floors(logs);
}

static struct log *open_to_write(struct logs *logs, const uint64_t name[2])
{
    logs_make_room(logs);
    struct log *log = log_open(logs, name);
    if (!log)
        lose_write(logs);
    return log;
}

/* Never 0. */
static uint64_t name_announcement(const uint64_t log_name[2], const struct log_write *request)
{
    uint64_t parts[] = {log_name[0], request->clock, request->id};
    return XXH3_64bits_withSeed(parts, sizeof parts, log_name[1]) | (uint64_t)1 << 63;
}

static bool has_unkept(const struct log_writer *writer)
{
    return writer->unkept_count > 0 || writer->has_more_unkept;
}

static void stay_overfull(struct logs *logs, uint64_t duration_ms)
{
    if (logs->overfull_until_ms < logs->now_ms + duration_ms)
        logs->overfull_until_ms = logs->now_ms + duration_ms;
}

/* The logs are overfull until the writer has ticked it, or else for as long as it would have been open. */
static void add_unkept(struct logs *logs, struct log_writer *writer, uint64_t name)
{
    stay_overfull(logs, writer ? 1 : UNKEPT_MS);
    if (!writer)
        return;
    logs->unkept_writers += !has_unkept(writer);
    if (writer->unkept_count < LOG_UNKEPT_MAX)
        writer->unkept[writer->unkept_count++] = name;
    else
        writer->has_more_unkept = true;
}

static void remove_unkept(struct logs *logs, struct log_writer *writer, uint64_t name)
{
    for (unsigned index = 0; index < writer->unkept_count; index++) {
        if (writer->unkept[index] == name) {
            writer->unkept[index] = writer->unkept[--writer->unkept_count];
            logs->unkept_writers -= !has_unkept(writer);
            return;
        }
    }
}

void logs_announce(struct store_client *client, struct store_key key, struct log_writer *writer,
                   const struct log_write *request)
{
    uint64_t log_name[2];
    name_log(client, key, log_name);
    uint64_t name = name_announcement(log_name, request);
    struct log_writer *owner = request->given_up ? NULL : writer;
    writer->has_announced = true;
    store_count(client, 0, COUNTER_log_announcements);

    struct logs *logs = enter(client);
    struct log *log = open_to_write(logs, log_name);
    remove_unkept(logs, writer, name);
    bool is_late = logs->early_ticks[name % LOG_EARLY_TICKS] == name;
    if (!is_late && !(log && log_announce(logs, log, owner, request)))
        add_unkept(logs, owner, name);
    leave_changed(logs);
}

void logs_tick(struct store_client *client, struct store_key key, struct log_writer *writer,
               const struct log_write *request)
{
    uint64_t log_name[2];
    name_log(client, key, log_name);
    uint64_t name = name_announcement(log_name, request);
    store_count(client, 0, COUNTER_log_ticks);

    struct logs *logs = enter(client);
    struct log *log = open_to_write(logs, log_name);
    bool found = log && log_tick(logs, log, request);
    if (request->has_id)
        remove_unkept(logs, writer, name);
    if (request->has_id && !found)
        logs->early_ticks[name % LOG_EARLY_TICKS] = name;
    leave_changed(logs);
}

void logs_end_writer(struct store_client *client, struct log_writer *writer)
{
    if (!writer->has_announced)
        return;
    struct logs *logs = enter(client);
    log_orphan_all(logs, writer);
    if (has_unkept(writer)) {
        logs->unkept_writers--;
        stay_overfull(logs, UNKEPT_MS);
    }
    *writer = (struct log_writer){0};
    leave_changed(logs);
}

void logs_turn_away(struct store_client *client)
{
    struct logs *logs = enter(client);
    lose_write(logs);
    leave_changed(logs);
}

void logs_flush(struct store_client *client)
{
    struct logs *logs = enter(client);
    logs->floor_raises++;
    leave_changed(logs);
}

bool logs_maintain(struct store_client *client)
{
    struct logs *logs = enter(client);
    bool more = true;
    for (unsigned count = 0; more && count < EVICTIONS_PER_UPKEEP && !log_memory_return_page(logs); count++)
        more = log_memory_is_excessive(logs) && logs_evict(logs);
    pthread_mutex_unlock(&logs->lock);
    return more;
}
