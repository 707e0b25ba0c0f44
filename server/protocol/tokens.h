/* The words of a command line. They point into the input, which is never changed. */
#ifndef SELECTCACHED_TOKENS_H
#define SELECTCACHED_TOKENS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct token {
    const char *bytes;
    size_t length;
};

/* Takes the next word off the front of `rest`; it is empty if none is left. Only spaces separate words. */
struct token token_next(struct token *rest);
/* Decimal digits, after an optional sign. */
bool token_to_unsigned(struct token token, uint64_t limit, uint64_t *number);
bool token_to_signed(struct token token, int64_t *number);

static inline bool token_is(struct token token, const char *word)
{
    return token.length == strlen(word) && memcmp(token.bytes, word, token.length) == 0;
}

/* Without its first byte. */
static inline struct token token_tail(struct token token)
{
    return (struct token){token.bytes + 1, token.length - 1};
}

#endif
