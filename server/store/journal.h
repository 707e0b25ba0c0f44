/*
 * The rules of one journal. All need the lock of its shard.
 *
 * A tick cannot fail. Without memory for its note the history is forgotten, and without memory for its repeat
 * the whole table is ticked instead, so a shortage costs readers precision and nothing else.
 */
#ifndef SELECTCACHED_JOURNAL_H
#define SELECTCACHED_JOURNAL_H

#include "journals.h"

#define JOURNAL_UNSURE_MS 60000
#define JOURNAL_NEVER UINT64_MAX

struct note_queue {
    TAILQ_HEAD(note_list, note) list; /* oldest first */
    size_t count;
    size_t size;
};

/* What plain sets leave behind. 0 is past. */
struct journal_aftermath {
    uint64_t unsure_until_ms;
    uint64_t expires_ms;
};

struct journal {
    struct journal_position position;
    struct journal_aftermath aftermath;
    uint64_t lapsed_id; /* the latest lapse, which leaves it unsure until then or until its writer ticks */
    uint64_t lapsed_until_ms;
    struct note_queue open;
    struct note_queue history; /* the newest note is that of the present position */
    struct note_queue repeats;
    uint64_t wide_from_ms; /* between these two, whole-table ticks stand in for repeats; 0 is none */
    uint64_t wide_until_ms;
    bool is_clock; /* it has had a tick of its own, so its item is no other client's data */

    /* For the table of journals. */
    TAILQ_ENTRY(journal) link;
    struct journal *chain;
    bool busy;
    bool used;
    uint8_t key_length;
    char key[];
};

/* Returns NULL if there is no room. */
struct journal *journal_create(struct store_client *client, struct store_key key, uint64_t epoch);
void journal_destroy(struct store_client *client, struct journal *journal);

void journal_describe(const struct store_client *client, const struct journal *journal,
                      const struct journal_read *request, struct journal_view *view);
bool journal_announce(struct store_client *client, struct journal *journal,
                      const struct journal_write *request);
void journal_tick(struct store_client *client, struct journal *journal, const struct journal_write *request);
/* The empty note, with no repeat, for a change that the item has had already. */
void journal_tick_plainly(struct store_client *client, struct journal *journal);
/* Readers who are behind then get no notes. */
void journal_forget_history(struct store_client *client, struct journal *journal);

/* When its state next changes by itself. JOURNAL_NEVER means that it is idle, and may be evicted. */
uint64_t journal_due_ms(const struct journal *journal);
void journal_fire_timers(struct store_client *client, struct journal *journal);

/* `expires` is the item's. */
void journal_note_set(const struct store_client *client, struct journal_aftermath *aftermath,
                      uint32_t expires);

#endif
