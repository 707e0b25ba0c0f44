/* Watches whether the database's address still leads to the server that is being followed. A failover may
 * leave that one running, with its connections open. A thread asks, so that no tick waits for a login. */
#ifndef FOLLOW_ROUTE_H
#define FOLLOW_ROUTE_H

#include "follow/source.h"

typedef struct follow_route follow_route;

/* NULL if the system has no thread to give. */
follow_route *follow_route_open(const follow_source *source);
void follow_route_close(follow_route *route);

/* Sets `trouble` if the address has been found to lead only elsewhere. */
void follow_route_check(follow_route *route, follow_trouble *trouble);

#endif
