#include "lib/sql/lexer.h"

static char escaped(char letter)
{
    static const char letters[] = "0bnrtZ";
    const char *found = letter != '\0' ? strchr(letters, letter) : NULL;
    return (char)(found != NULL ? "\0\b\n\r\t\x1a"[found - letters] : letter);
}

sc_text sc_string_unquote(sc_text literal, bool escapes, char *bytes)
{
    size_t length = 0;
    for (const char *at = literal.data + 1; at < literal.data + literal.length - 1; at++) {
        if (escapes && *at == '\\' && at[1] != '%' && at[1] != '_') {
            bytes[length++] = escaped(*++at);
        } else {
            bytes[length++] = *at;
            at += *at == literal.data[0];
        }
    }
    return (sc_text){bytes, length};
}
