#include "lib/memcached/keys.h"

#include <sodium.h>
#include <xxhash.h>

enum {
    /* With the longest namespace and kind this stays within memcached's 250 bytes. */
    LONGEST_READABLE = 160,
    DIGEST_SIZE = 20,
};

static void append(sc_key *key, sc_text text)
{
    memcpy(key->data + key->length, text.data, text.length);
    key->length += text.length;
    key->data[key->length] = '\0';
}

static void append_hex(sc_key *key, const unsigned char *bytes, size_t size)
{
    sodium_bin2hex(key->data + key->length, sizeof(key->data) - key->length, bytes, size);
    key->length += 2 * size;
}

/* A readable name follows ':' and a hashed one '#', so that no name can be written to look like another's
 * hash. */
static void start(sc_key *key, const char *key_namespace, const char *kind, sc_text separator)
{
    key->length = 0;
    append(key, sc_text_of(key_namespace));
    append(key, SC_TEXT(":"));
    append(key, sc_text_of(kind));
    append(key, separator);
}

static bool is_readable(sc_text name)
{
    if (name.length == 0 || name.length > LONGEST_READABLE) {
        return false;
    }
    for (size_t i = 0; i < name.length; i++) {
        if ((unsigned char)name.data[i] <= ' ' || (unsigned char)name.data[i] > '~') {
            return false;
        }
    }
    return true;
}

void sc_key_from_name(sc_key *key, const char *key_namespace, const char *kind, sc_text name)
{
    if (is_readable(name)) {
        start(key, key_namespace, kind, SC_TEXT(":"));
        append(key, name);
        return;
    }
    /* Nothing checks the name again, so the hash must be one that nobody can find collisions in. */
    unsigned char digest[DIGEST_SIZE];
    crypto_generichash(digest, sizeof(digest), (const unsigned char *)name.data, name.length, NULL, 0);
    start(key, key_namespace, kind, SC_TEXT("#"));
    append_hex(key, digest, sizeof(digest));
}

void sc_key_from_hash(sc_key *key, const char *key_namespace, const char *kind, sc_text first, sc_text second)
{
    XXH128_canonical_t hash;
    XXH128_canonicalFromHash(
        &hash, XXH3_128bits_withSeed(first.data, first.length, XXH3_64bits(second.data, second.length)));
    start(key, key_namespace, kind, SC_TEXT("#"));
    append_hex(key, hash.digest, sizeof(hash.digest));
}
