/* The names of everything that is kept on cache servers: "namespace:kind:rest". No kind can reach another's
 * keys. */
#ifndef SC_MEMCACHED_KEYS_H
#define SC_MEMCACHED_KEYS_H

#include "lib/base/text.h"

/* The digit in a kind is the version of its format. */
#define SC_KEY_CLOCK "clock"
#define SC_KEY_OPEN "open"
#define SC_KEY_ENTRY "entry5"
#define SC_KEY_LEASE "lease"
#define SC_KEY_ROSTER "roster"
#define SC_KEY_BADGE "badge2"
#define SC_KEY_TOTAL "total"
#define SC_KEY_SUMMARY "summary1"
#define SC_KEY_VALUE "value1"

typedef struct {
    char data[251];
    size_t length;
} sc_key;

/* `name` may be any bytes. It is kept readable where the protocol allows that, and hashed where it does not.
 */
void sc_key_from_name(sc_key *key, const char *key_namespace, const char *kind, sc_text name);

/* Always hashed: for names that hold users' data, and where the reader checks what it finds. */
void sc_key_from_hash(sc_key *key, const char *key_namespace, const char *kind, sc_text first,
                      sc_text second);

static inline sc_text sc_key_text(const sc_key *key)
{
    return (sc_text){key->data, key->length};
}

#endif
