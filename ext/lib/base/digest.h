/* A cryptographic digest (BLAKE2b), for what must not be readable or forgeable in a key or an entry. */
#ifndef SC_BASE_DIGEST_H
#define SC_BASE_DIGEST_H

#include "lib/base/text.h"

typedef struct {
    char bytes[32];
} sc_digest;

/* Of a list of texts, whose boundaries count. `key` may be NULL. */
sc_digest sc_digest_of(const sc_digest *key, const sc_text *texts, size_t count);

static inline sc_text sc_digest_text(const sc_digest *digest)
{
    return (sc_text){digest->bytes, sizeof(digest->bytes)};
}

#endif
