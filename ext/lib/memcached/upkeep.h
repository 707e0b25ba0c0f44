/* When a node's connection is opened, looked at and replaced. Private to this folder. */
#ifndef SC_MEMCACHED_UPKEEP_H
#define SC_MEMCACHED_UPKEEP_H

#include "lib/memcached/node.h"

/* Whether a wait that starts now may be spent on it. */
bool sc_node_admit(sc_node *node);

/* Makes sure of a connection, which may still be under way; false if there can be none. With `check`, an
 * existing one is read first, so that no request is spent on learning that the server has closed it. */
bool sc_node_prepare(sc_node *node, bool backed_off, bool check);

/* Neither blocks. The first moves on what was sent during a back-off, since no wait will. The second asks a
 * silent server whether it is back, if it is this worker's turn. */
void sc_node_attend(sc_node *node);
void sc_node_probe(sc_node *node);

#endif
