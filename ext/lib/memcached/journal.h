/* The client's side of selectcached's journal commands, which docs/journals.md specifies. A server without
 * them gives SC_REPLY_UNKNOWN_COMMAND. */
#ifndef SC_MEMCACHED_JOURNAL_H
#define SC_MEMCACHED_JOURNAL_H

#include "lib/memcached/batch.h"

/* A place in a journal, in the protocol's bytes. Places of different epochs have no order. */
typedef struct {
    char epoch[8];
    unsigned char sequence[8];
} sc_position;

static inline uint64_t sc_position_sequence(const sc_position *position)
{
    uint64_t sequence = 0;
    for (size_t i = 0; i < sizeof(position->sequence); i++) {
        sequence = sequence << 8 | position->sequence[i];
    }
    return sequence;
}

static inline bool sc_position_shares_epoch(const sc_position *left, const sc_position *right)
{
    return memcmp(left->epoch, right->epoch, sizeof(left->epoch)) == 0;
}

typedef struct {
    sc_node *node;
    sc_text key;
    bool is_sole; /* the node is the only clock server */
} sc_journal;

/* Each returns the request's index in the batch. An empty note stands for the whole table. */

/* Asks for the notes after `since`, if they fit in `limit` bytes; 0 is the server's own limit. */
size_t sc_journal_get(sc_batch *batch, sc_journal journal, const sc_position *since, uint32_t limit);
size_t sc_journal_announce(sc_batch *batch, sc_journal journal, uint64_t id, sc_text note);
/* Closes the announcement `id`, unless that is 0. Without a note, nothing changed. A final note is not
 * repeated. */
size_t sc_journal_tick(sc_batch *batch, sc_journal journal, uint64_t id, const sc_text *note, bool is_final);

/* The lists are runs of fields, for sc_reader_field(). */
typedef struct {
    sc_position position;
    bool is_unsure; /* a write that was not announced may be under way */
    sc_text announced;
    sc_text notes; /* the latest ones, oldest first */
    size_t note_count;
} sc_journal_news;

/* Reads the value of a reply to sc_journal_get(), which has none if there is no news. False if malformed. */
bool sc_journal_parse(sc_text value, sc_journal_news *news);

#endif
