/* A tie is a key and a CAS value, so the store need not know of it. See ties.h. */
#include "ties.h"

#include <stdlib.h>
#include <string.h>

struct tie {
    uint64_t cas;
    uint8_t length; /* 0 if it was never used */
    char key[STORE_KEY_MAX];
};

struct ties {
    struct tie items[TIES_MAX];
};

static struct store_key key_of(const struct tie *tie)
{
    return (struct store_key){tie->key, tie->length, false};
}

static bool find_cas(struct store_client *client, struct store_key key, uint64_t *cas)
{
    struct store_view view;
    if (store_get(client, key, &(struct store_get){.peek = true, .inspect = true}, &view) != STORE_OK)
        return false;
    *cas = view.cas;
    return true;
}

static bool is_in_force(struct store_client *client, const struct tie *tie)
{
    uint64_t cas;
    return tie->length > 0 && find_cas(client, key_of(tie), &cas) && cas == tie->cas;
}

enum store_status ties_add(struct store_client *client, struct ties **ties, struct store_key key)
{
    uint64_t cas;
    if (!find_cas(client, key, &cas))
        return STORE_NOT_FOUND;
    if (!*ties && !(*ties = calloc(1, sizeof **ties)))
        return STORE_NO_MEMORY;
    struct tie *room = NULL;
    for (struct tie *tie = (*ties)->items; tie < (*ties)->items + TIES_MAX; tie++) {
        bool is_same = tie->length == key.length && memcmp(tie->key, key.bytes, key.length) == 0;
        if (is_same || (!room && !is_in_force(client, tie)))
            room = tie;
    }
    if (!room)
        return STORE_NO_MEMORY;
    room->cas = cas;
    room->length = (uint8_t)key.length;
    memcpy(room->key, key.bytes, key.length);
    return STORE_OK;
}

void ties_end(struct store_client *client, struct ties *ties)
{
    for (size_t index = 0; ties && index < TIES_MAX; index++) {
        const struct tie *tie = &ties->items[index];
        if (is_in_force(client, tie))
            store_delete(client, key_of(tie), &(struct store_delete){.compare = true, .cas = tie->cas});
    }
    free(ties);
}
