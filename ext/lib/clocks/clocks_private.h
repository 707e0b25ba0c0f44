/* What clocks.c, messages.c and signs.c share. */
#ifndef SC_CLOCKS_CLOCKS_PRIVATE_H
#define SC_CLOCKS_CLOCKS_PRIVATE_H

#include "lib/clocks/clocks.h"

/* A server, as the keeper of one namespace's clocks. */
typedef struct {
    sc_node *node;
    sc_changes debt; /* to be paid as whole tables */
    bool debt_is_logged;
    bool lacks_journals; /* on the connection that followed this many breaks: */
    uint64_t breaks;
} sc_clock_server;

struct sc_clocks {
    sc_pool *pool;
    sc_batch *batch;
    sc_map known_servers; /* by name and namespace */
    sc_clock_server *servers[SC_CLOCK_SERVERS];
    size_t server_count;
    char *key_namespace;
    bool ignores_journals;
    sc_logger log;

    /* The latest tick, if every server confirmed it. */
    uint64_t ticked; /* a hash of its clocks */
    sc_moment ticked_at;
};

#endif
