/*
 * Moves pages between size classes, so that memory follows demand.
 *
 * The thread whose writes cause evictions does the moving, so pages move as fast as the demand for them
 * grows. A class takes a page from one that has a page's worth of unused chunks, or whose items have been
 * idle clearly longer than its own. Call these with no lock held.
 */
#ifndef SELECTCACHED_MOVER_H
#define SELECTCACHED_MOVER_H

#include "internal.h"

/* For a class that is evicting: gets it a page if another class needs one less. */
void mover_rebalance(struct store_client *client, unsigned class_id);
/* For a class that has nothing to evict: gets it a page wherever one can be had. */
bool mover_rescue(struct store_client *client, unsigned class_id);
/* Returns to the pool one page that its class has no use for. */
bool mover_release_spare(struct store_client *client);
/* Takes one page out of use, evicting for it if need be. Needs the limit lock. */
bool mover_shelve_page(struct store_client *client);
/* Takes one page out of use, or back into use, if the page limit has changed. */
bool mover_approach_limit(struct store_client *client);

/*
 * Takes a page out of a class (drain.c). It evicts by the LRU, not by what happens to lie on that page, and
 * relocates the page's items into the gaps. Fails if lent items are in the way. Needs the mover's lock.
 */
bool mover_drain(struct store_client *client, unsigned class_id, uint32_t *page);
/* Moves the items of a class that is marked as closing into larger chunks (drain.c). */
void mover_evacuate(struct store_client *client, unsigned class_id);

#endif
