/* A borrowed run of bytes. It may hold NULs and need not end in one. */
#ifndef SC_BASE_TEXT_H
#define SC_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t length;
} sc_text;

#define SC_TEXT(literal) ((sc_text){"" literal, sizeof(literal) - 1})

/* The two arguments of printf's "%.*s". */
#define SC_TEXT_ARGUMENTS(text) (int)(text).length, (text).length > 0 ? (text).data : ""

static inline sc_text sc_text_of(const char *string)
{
    return (sc_text){string, strlen(string)};
}

static inline bool sc_text_equal(sc_text left, sc_text right)
{
    return left.length == right.length &&
           (left.length == 0 || memcmp(left.data, right.data, left.length) == 0);
}

static inline bool sc_text_starts_with(sc_text text, sc_text start)
{
    return text.length >= start.length && sc_text_equal((sc_text){text.data, start.length}, start);
}

/* Takes `start` off the text, if it starts with that. */
static inline bool sc_text_take_start(sc_text *text, sc_text start)
{
    bool has_it = sc_text_starts_with(*text, start);
    *text = has_it ? (sc_text){text->data + start.length, text->length - start.length} : *text;
    return has_it;
}

static inline bool sc_text_is_ascii(sc_text text)
{
    for (size_t i = 0; i < text.length; i++) {
        if ((unsigned char)text.data[i] >= 0x80) {
            return false;
        }
    }
    return true;
}

/* Letter case is ASCII's throughout, whatever locale the application has set. */
static inline char sc_fold(char byte)
{
    return (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
}

bool sc_text_equal_folded(sc_text left, sc_text right);
bool sc_text_starts_with_folded(sc_text text, const char *start);
bool sc_text_contains_folded(sc_text text, const char *word);
sc_text sc_text_trim(sc_text text);

/* Takes the next item of a list off `rest`, trimmed, passing over empty ones. False when none is left. */
bool sc_text_next_item(sc_text *rest, char separator, sc_text *item);

/* Decimal digits only; false for anything else and on overflow. */
bool sc_text_to_number(sc_text text, uint64_t *number);

/* A NUL-terminated copy, for free(). */
char *sc_text_copy(sc_text text);

#endif
