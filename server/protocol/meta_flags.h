/* The flags of the meta commands, which all share one syntax: reading them, and answering those that ask. */
#ifndef SELECTCACHED_META_FLAGS_H
#define SELECTCACHED_META_FLAGS_H

#include "text.h"

struct meta_flags {
    const struct token *words;
    size_t word_count;
    uint64_t present; /* a bit for each letter from 'A' on */

    struct store_key key;    /* decoded if it came in base64 */
    uint32_t ttl_expires;    /* T */
    uint32_t create_expires; /* N */
    uint32_t recache_before; /* R */
    uint64_t client_flags;   /* F */
    uint64_t cas;            /* C */
    uint64_t initial;        /* J */
    uint64_t delta;          /* D */
    char mode;               /* M */
    bool opaque_too_long;
    char decoded_key[STORE_KEY_MAX];
};

/* Reads the key and the flags from word `first` on. Returns NULL, or the error line. */
const char *meta_flags_read(struct meta_flags *flags, const struct session *session,
                            const struct command *command, size_t first);
/* Whether both flags are present, in this order. Flags take effect from left to right. */
bool meta_flags_ordered(const struct meta_flags *flags, char earlier, char later);
/* The expiry of an item that the command creates. */
uint32_t meta_flags_create_expiry(const struct meta_flags *flags);
/* Appends the answers to those of the request's flags that are among `letters`. Only k and O need no view. */
void meta_flags_answer(struct session *session, const struct meta_flags *flags, const char *letters,
                       const struct store_view *view);
void meta_write_key(struct output *output, struct store_key key);
void meta_write_ttl(struct session *session, uint32_t expires);

static inline bool meta_flags_has(const struct meta_flags *flags, char letter)
{
    return flags->present >> (letter - 'A') & 1;
}

#endif
