#include "lib/base/text.h"

#include "lib/base/memory.h"

bool sc_text_equal_folded(sc_text left, sc_text right)
{
    if (left.length != right.length) {
        return false;
    }
    for (size_t i = 0; i < left.length; i++) {
        if (sc_fold(left.data[i]) != sc_fold(right.data[i])) {
            return false;
        }
    }
    return true;
}

bool sc_text_starts_with_folded(sc_text text, const char *start)
{
    sc_text wanted = sc_text_of(start);
    return text.length >= wanted.length && sc_text_equal_folded((sc_text){text.data, wanted.length}, wanted);
}

bool sc_text_contains_folded(sc_text text, const char *word)
{
    sc_text wanted = sc_text_of(word);
    for (size_t i = 0; i + wanted.length <= text.length; i++) {
        if (sc_text_equal_folded((sc_text){text.data + i, wanted.length}, wanted)) {
            return true;
        }
    }
    return false;
}

static bool is_space(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

sc_text sc_text_trim(sc_text text)
{
    while (text.length > 0 && is_space(text.data[0])) {
        text.data++;
        text.length--;
    }
    while (text.length > 0 && is_space(text.data[text.length - 1])) {
        text.length--;
    }
    return text;
}

bool sc_text_next_item(sc_text *rest, char separator, sc_text *item)
{
    while (rest->length > 0) {
        const char *end = memchr(rest->data, separator, rest->length);
        size_t length = end != NULL ? (size_t)(end - rest->data) : rest->length;
        size_t taken = end != NULL ? length + 1 : length;
        *item = sc_text_trim((sc_text){rest->data, length});
        rest->data += taken;
        rest->length -= taken;
        if (item->length > 0) {
            return true;
        }
    }
    return false;
}

bool sc_text_to_number(sc_text text, uint64_t *number)
{
    uint64_t value = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] < '0' || text.data[i] > '9' || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, (uint64_t)(text.data[i] - '0'), &value)) {
            return false;
        }
    }
    *number = value;
    return text.length > 0;
}

char *sc_text_copy(sc_text text)
{
    char *copy = sc_allocate(text.length + 1);
    if (text.length > 0) {
        memcpy(copy, text.data, text.length);
    }
    return copy;
}
