/* FOUND_ROWS(), ROW_COUNT() and warnings after a result that the server did not send. */
#ifndef SC_SESSION_DIAGNOSTICS_H
#define SC_SESSION_DIAGNOSTICS_H

#include "lib/session/session.h"

/* How far the server's account of the latest result is behind. */
typedef struct {
    const char *stand_in; /* a statement that leaves the same warnings and ROW_COUNT(), or NULL */
    bool count_is_behind; /* FOUND_ROWS() outlasts the rest */
    uint64_t found_rows;
} sc_arrears;

void sc_diagnostics_fall_behind(sc_session *session, uint64_t found_rows);
bool sc_diagnostics_answer(sc_session *session, const sc_query *query, sc_answer *answer);
bool sc_diagnostics_count(sc_session *session, uint64_t *found_rows);
void sc_diagnostics_catch_up(sc_session *session);

#endif
