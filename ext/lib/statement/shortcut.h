/* Statements that are answered at once, with the reply that the database has given them before: see replies.h
 * for how that is remembered, and link/deferred.h for how they reach the database later. */
#ifndef SC_STATEMENT_SHORTCUT_H
#define SC_STATEMENT_SHORTCUT_H

#include "lib/statement/write.h"

typedef enum {
    SC_SHORTCUT_NONE,
    SC_SHORTCUT_SETTING,  /* SET or USE */
    SC_SHORTCUT_BEGIN,    /* of the default kind */
    SC_SHORTCUT_END,      /* of a transaction that only read */
    SC_SHORTCUT_RECORDED, /* SELECT @@sql_mode, and the PREPARE of that or of a SET */
} sc_shortcut_kind;

/* The way of one statement. A zeroed one has none. */
typedef struct {
    sc_shortcut_kind kind;
    sc_question question;
    sc_instance instance;
    uint16_t status; /* that it must leave */
    bool may_warn;
    bool is_known;     /* it need not be run, and has this reply: */
    uint16_t warnings; /* those of an OK */
    sc_text recorded;
} sc_shortcut;

/* For a planned statement that is not cached. It may ask which instance the link reaches. */
sc_shortcut sc_shortcut_find(sc_planner *planner, const sc_writes *writes);

/* For one that is known, and whose reply is an OK: tells the link, which is then to follow that reply. */
void sc_shortcut_defer(const sc_shortcut *shortcut, const sc_planner *planner);

/* For the first result of one that was run. */
void sc_shortcut_learn(const sc_shortcut *shortcut, const sc_planner *planner, const sc_ending *ending);

/* Before any statement, while settings wait that could not go out with a miss. If the login's pages tend to
 * reach the database, it sends one, whose reply comes while the page does something else. The second is for a
 * page that has reached it. */
void sc_shortcut_send_ahead(const sc_planner *planner);
void sc_shortcut_note_need(const sc_planner *planner);

#endif
