/* Words and numbers. The C library's conversions need a terminator, which the input does not have. */
#include "tokens.h"

struct token token_next(struct token *rest)
{
    const char *start = rest->bytes;
    const char *limit = start + rest->length;
    while (start < limit && *start == ' ')
        start++;
    const char *space = memchr(start, ' ', (size_t)(limit - start));
    const char *end = space ? space : limit;
    *rest = (struct token){end, (size_t)(limit - end)};
    return (struct token){start, (size_t)(end - start)};
}

static bool read_digits(struct token token, uint64_t limit, uint64_t *number)
{
    uint64_t value = 0;
    for (size_t index = 0; index < token.length; index++) {
        unsigned digit = (unsigned)(unsigned char)token.bytes[index] - '0';
        if (digit > 9 || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, digit, &value))
            return false;
    }
    *number = value;
    return token.length > 0 && value <= limit;
}

bool token_to_unsigned(struct token token, uint64_t limit, uint64_t *number)
{
    return read_digits(token.length > 0 && token.bytes[0] == '+' ? token_tail(token) : token, limit, number);
}

bool token_to_signed(struct token token, int64_t *number)
{
    uint64_t magnitude;
    bool negative = token.length > 0 && token.bytes[0] == '-';
    if (negative ? !read_digits(token_tail(token), INT64_MAX, &magnitude)
                 : !token_to_unsigned(token, INT64_MAX, &magnitude))
        return false;
    *number = negative ? -(int64_t)magnitude : (int64_t)magnitude;
    return true;
}
