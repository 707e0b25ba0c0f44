#include "lib/base/digest.h"

#include <sodium.h>

sc_digest sc_digest_of(const sc_digest *key, const sc_text *texts, size_t count)
{
    sc_digest digest;
    crypto_generichash_state state;
    crypto_generichash_init(&state, key != NULL ? (const unsigned char *)key->bytes : NULL,
                            key != NULL ? sizeof(key->bytes) : 0, sizeof(digest.bytes));
    for (size_t i = 0; i < count; i++) {
        size_t size = texts[i].length;
        unsigned char length[] = {size & 0xff, (size >> 8) & 0xff, (size >> 16) & 0xff, (size >> 24) & 0xff};
        crypto_generichash_update(&state, length, sizeof(length));
        if (size > 0) {
            crypto_generichash_update(&state, (const unsigned char *)texts[i].data, size);
        }
    }
    crypto_generichash_final(&state, (unsigned char *)digest.bytes, sizeof(digest.bytes));
    return digest;
}
