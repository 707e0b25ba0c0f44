#include "lib/cache/seal.h"

#include <assert.h>
#include <sodium.h>

enum {
    TAG_SIZE = crypto_aead_xchacha20poly1305_ietf_ABYTES,
    NONCE_SIZE = crypto_aead_xchacha20poly1305_ietf_NPUBBYTES,
};

static_assert(sizeof((sc_seal){0}.key) == crypto_aead_xchacha20poly1305_ietf_KEYBYTES, "a whole key");
static_assert(SC_SEAL_SIZE == TAG_SIZE + NONCE_SIZE, "all that is added");
static_assert(sizeof((sc_seal){0}.name) == crypto_shorthash_siphashx24_BYTES, "a whole hash");

sc_seal sc_seal_of(sc_text identity)
{
    unsigned char key[SC_SEAL_KEY_SIZE];
    crypto_generichash(key, sizeof(key), (const unsigned char *)identity.data, identity.length, NULL, 0);
    return sc_seal_of_key((sc_text){(const char *)key, sizeof(key)});
}

/* The name is SipHash of one half of the key under the other. */
sc_seal sc_seal_of_key(sc_text key)
{
    enum {
        HALF = crypto_shorthash_siphashx24_KEYBYTES
    };
    sc_seal seal;
    assert(key.length == sizeof(seal.key));
    memcpy(seal.key, key.data, sizeof(seal.key));
    crypto_shorthash_siphashx24((unsigned char *)seal.name, seal.key + HALF, sizeof(seal.key) - HALF,
                                seal.key);
    return seal;
}

void sc_seal_close(const sc_seal *seal, sc_buffer *bytes)
{
    unsigned char *nonce = (unsigned char *)sc_buffer_reserve(bytes, TAG_SIZE + NONCE_SIZE) + TAG_SIZE;
    unsigned char *text = (unsigned char *)bytes->data;
    randombytes_buf(nonce, NONCE_SIZE);
    crypto_aead_xchacha20poly1305_ietf_encrypt(text, NULL, text, bytes->length, NULL, 0, NULL, nonce,
                                               seal->key);
    bytes->length += TAG_SIZE + NONCE_SIZE;
}

bool sc_seal_open(const sc_seal *seal, sc_text sealed, sc_buffer *plain)
{
    sc_buffer_clear(plain);
    if (sealed.length < TAG_SIZE + NONCE_SIZE) {
        return false;
    }
    const unsigned char *text = (const unsigned char *)sealed.data;
    size_t length = sealed.length - NONCE_SIZE;
    unsigned char *out = (unsigned char *)sc_buffer_reserve(plain, length);
    if (crypto_aead_xchacha20poly1305_ietf_decrypt(out, NULL, NULL, text, length, NULL, 0, text + length,
                                                   seal->key) != 0) {
        return false;
    }
    plain->length = length - TAG_SIZE;
    return true;
}
