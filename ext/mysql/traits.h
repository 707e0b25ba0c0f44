/* What a statement means for the life of its connection. What it means for the cache is the core's business.
 */
#ifndef SC_MYSQL_TRAITS_H
#define SC_MYSQL_TRAITS_H

#include "lib/base/text.h"

typedef struct {
    bool leaves_state; /* it may leave something that a new connection would lack, other than a transaction */
    bool looks_back;   /* it asks about earlier statements, as LAST_INSERT_ID() does */
    bool inserts;
    bool selects;
} sc_traits;

sc_traits sc_traits_of(sc_text sql);

/* Whether its first word is SET. */
bool sc_traits_is_set(sc_text sql);

#endif
