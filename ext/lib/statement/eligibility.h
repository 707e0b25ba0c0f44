/* Which statements may be cached, and the reason for each that may not. No I/O. */
#ifndef SC_STATEMENT_ELIGIBILITY_H
#define SC_STATEMENT_ELIGIBILITY_H

#include "lib/statement/planner.h"

/* What rules out any read on the link just now. */
sc_reason sc_eligibility_of_link(const sc_link *link, bool caches_transactions);

/* What rules out this one, before its SQL is read. */
sc_reason sc_eligibility_of_query(const sc_planner *planner);

/* Whether anything does once it is planned. If so, the report says what. */
bool sc_eligibility_rules_out(const sc_planner *planner, sc_report *report);

/* What rules out storing its result. MySQL warns of so many `ill_formed` strings, which does not. */
sc_reason sc_eligibility_of_result(const sc_planner *planner, const sc_ending *ending, size_t ill_formed);

#endif
