/* Keeps an entry from being read, forged or moved to another key by whoever can reach a cache server. Its key
 * and its name there both come from its identity, so that must hold something that nobody else can guess.
 *
 * Sealed bytes are the ciphertext and tag of XChaCha20-Poly1305, and then the nonce. That is random, and long
 * enough never to repeat, so processes need not agree on it. */
#ifndef SC_CACHE_SEAL_H
#define SC_CACHE_SEAL_H

#include "lib/base/buffer.h"

enum {
    SC_SEAL_KEY_SIZE = 32,
    SC_SEAL_SIZE = 40, /* the bytes that sealing adds */
};

typedef struct {
    unsigned char key[SC_SEAL_KEY_SIZE];
    char name[16]; /* may be shown: it tells nothing of the key */
} sc_seal;

sc_seal sc_seal_of(sc_text identity);

/* The key is all that it takes to find the entry, to read it and to forge it. */
sc_seal sc_seal_of_key(sc_text key);

static inline sc_text sc_seal_key(const sc_seal *seal)
{
    return (sc_text){(const char *)seal->key, sizeof(seal->key)};
}

static inline sc_text sc_seal_name(const sc_seal *seal)
{
    return (sc_text){seal->name, sizeof(seal->name)};
}

/* In place. */
void sc_seal_close(const sc_seal *seal, sc_buffer *bytes);

/* Replaces the contents of `plain`. False for any bytes that this seal did not close. */
bool sc_seal_open(const sc_seal *seal, sc_text sealed, sc_buffer *plain);

#endif
