/* Items that are to go when a connection ends, unless they have been stored again since they were tied. */
#ifndef SELECTCACHED_TIES_H
#define SELECTCACHED_TIES_H

#include "../store/store.h"

#define TIES_MAX 8

struct ties;

/* `*ties` is NULL at first. NO_MEMORY if TIES_MAX others are still in force. */
enum store_status ties_add(struct store_client *client, struct ties **ties, struct store_key key);
/* Deletes the items, and frees `ties`, which may be NULL. */
void ties_end(struct store_client *client, struct ties *ties);

#endif
