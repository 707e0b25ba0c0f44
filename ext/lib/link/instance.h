/* An instance is one database server from its start until it stops or gets other defaults for its logins. An
 * address does not tell which one answers: there may have been a failover or a restore, and a copy of this
 * host may reach another by the same name. */
#ifndef SC_LINK_INSTANCE_H
#define SC_LINK_INSTANCE_H

#include "lib/mysql/database.h"
#include "lib/notes/source.h"

/* A hash, with these flags in its lowest bits. 0 stands for none. */
typedef uint64_t sc_instance;

enum {
    SC_INSTANCE_REPLICA = 1,    /* it is read-only, or its latest change was replicated */
    SC_INSTANCE_ELSEWHERE = 2,  /* it is not surely on this host */
    SC_INSTANCE_FOREIGN = 4,    /* it only speaks MySQL's protocol, as Sphinx does */
    SC_INSTANCE_PROXIED = 8,    /* something in between reads the commands */
    SC_INSTANCE_RUNS_INIT = 16, /* it has an init_connect */
    /* It listens at the address itself, on this host. So every connection to that address reaches it, and
     * so does every statement. */
    SC_INSTANCE_OWNS_ADDRESS = 32,
    SC_INSTANCE_FLAGS = 63,
    /* Those that tell of the way to it. */
    SC_INSTANCE_ROUTE = SC_INSTANCE_ELSEWHERE | SC_INSTANCE_PROXIED | SC_INSTANCE_OWNS_ADDRESS,
};

/* What tells it from all others. The flags may change while it runs. */
static inline uint64_t sc_instance_id(sc_instance instance)
{
    return instance & ~(uint64_t)SC_INSTANCE_FLAGS;
}

static inline sc_source sc_instance_source(sc_instance instance)
{
    return instance & SC_INSTANCE_OWNS_ADDRESS ? sc_instance_id(instance) : SC_SOURCE_UNKNOWN;
}

/* One cheap trip, which reads no table. 0 if the database failed. `address` is the origin's. */
sc_instance sc_instance_ask(const sc_database *database, sc_text address);

#endif
