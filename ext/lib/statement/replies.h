/* Remembers how a database has answered statements that read no table, so that they need not wait for it.
 *
 * A reply counts only within its *era*. A new one begins when another instance answers at the address, when
 * this host runs DDL there, and when a statement fails that was known to succeed. After a minute it counts
 * only for a link that has not connected, whose hits are to go on while the database is down. */
#ifndef SC_STATEMENT_REPLIES_H
#define SC_STATEMENT_REPLIES_H

#include "lib/base/board.h"
#include "lib/link/link.h"

enum {
    SC_RECORDINGS = 16,
    SC_LONGEST_RECORDING = 1024,
};

/* A worker's. A zeroed one is empty. */
typedef struct {
    struct sc_recording {
        uint64_t key;
        sc_moment time;
        size_t length;
        char bytes[SC_LONGEST_RECORDING];
    } slots[SC_RECORDINGS];
    size_t next;
} sc_recordings;

/* What a statement's reply is remembered by. */
typedef struct {
    uint64_t key;
    sc_moment era; /* when that began */
    sc_moment asked;
    bool is_unconnected;
} sc_question;

/* When the present era began. */
sc_moment sc_replies_era(sc_board *board, const sc_link *link, sc_instance instance, sc_moment now);
void sc_replies_end_era(sc_board *board, const sc_link *link);

/* An OK, which the whole host remembers. */
void sc_replies_note_success(sc_board *board, sc_question question, uint16_t warnings);
bool sc_replies_know_success(sc_board *board, sc_question question, uint16_t *warnings);

/* Any other reply, in a door's own bytes. The second gives a text with NULL data if there is none. */
void sc_replies_record(sc_recordings *recordings, sc_question question, sc_text bytes);
sc_text sc_replies_recall(sc_recordings *recordings, sc_question question);

#endif
