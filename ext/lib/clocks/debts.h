/* What a host owes one clock server for one namespace: the ticks, and the writes that were given up, which
 * that server did not confirm. They keep their notes, and lie in shared memory, so that any worker can pay
 * them. */
#ifndef SC_CLOCKS_DEBTS_H
#define SC_CLOCKS_DEBTS_H

#include "lib/clocks/message.h"

typedef struct {
    sc_feed feed;
    _Atomic uint64_t *latest; /* 0 if nothing is owed, or else the ticket of a text that holds it all */
} sc_debts;

void sc_debts_add(sc_debts debts, const sc_message *message);

/* Calls `send` for each message that is owed. Once the server has confirmed them, pass the result on. */
uint64_t sc_debts_pay(sc_debts debts, sc_sender send, sc_destination to);
void sc_debts_settle(sc_debts debts, uint64_t paid);

#endif
