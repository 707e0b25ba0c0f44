#include "lib/sql/dialect.h"

#include "lib/sql/words.h"

static sc_charset charset_named(sc_text name)
{
    return sc_is_one_of(name, "utf8mb4 utf8mb3 utf8") ? SC_CHARSET_UTF8
           : sc_is_one_of(name, "big5")               ? SC_CHARSET_BIG5
           : sc_is_one_of(name, "gbk")                ? SC_CHARSET_GBK
           : sc_is_one_of(name, "gb18030")            ? SC_CHARSET_GB18030
           : sc_is_one_of(name, "sjis cp932")         ? SC_CHARSET_SJIS
                                                      : SC_CHARSET_OTHER;
}

/* "10.11.6-MariaDB-log" gives 101106. */
static uint32_t version_number(sc_text version)
{
    uint32_t number = 0;
    size_t at = 0;
    for (int part = 0; part < 3; part++, at++) {
        uint32_t value = 0;
        for (; at < version.length && version.data[at] >= '0' && version.data[at] <= '9'; at++) {
            value = value * 10 + (uint32_t)(version.data[at] - '0');
        }
        number = number * 100 + value;
    }
    return number;
}

/* The server spells out combination modes such as ANSI, so looking for their members is enough. */
sc_dialect sc_dialect_of(sc_text version, sc_text sql_mode, sc_text charset)
{
    bool mariadb = sc_text_contains_folded(version, "mariadb");
    return (sc_dialect){
        .version = version_number(version),
        .mariadb = mariadb,
        .ansi_quotes = sc_text_contains_folded(sql_mode, "ansi_quotes"),
        .no_backslash_escapes = sc_text_contains_folded(sql_mode, "no_backslash_escapes"),
        .ignore_space = sc_text_contains_folded(sql_mode, "ignore_space"),
        .brackets_quote = mariadb && sc_text_contains_folded(sql_mode, "mssql"),
        .oracle = mariadb && sc_text_contains_folded(sql_mode, "oracle"),
        .charset = charset_named(charset),
    };
}

/* swe7 has letters in place of some punctuation, and the others have no character of one byte. */
static bool extends_ascii(sc_text charset)
{
    return !sc_is_one_of(charset, "swe7 ucs2 utf16 utf16le utf32");
}

void sc_dialect_note_conversions(sc_dialect *dialect, sc_text client, sc_text connection, sc_text results)
{
    dialect->converts_strings = !sc_text_equal_folded(client, connection) || !extends_ascii(client);
    dialect->garbles_results = !extends_ascii(results);
}

static bool within(unsigned char byte, unsigned char first, unsigned char last)
{
    return byte >= first && byte <= last;
}

/* GB18030's four-byte characters hold only digits besides high bytes, so they can be passed byte by byte. */
bool sc_dialect_is_pair(const sc_dialect *dialect, const char *at, const char *end)
{
    if (end - at < 2) {
        return false;
    }
    unsigned char lead = (unsigned char)at[0];
    unsigned char trail = (unsigned char)at[1];
    bool low_trail = within(trail, 0x40, 0x7e);
    switch (dialect->charset) {
    case SC_CHARSET_BIG5:
        return within(lead, 0xa1, 0xf9) && (low_trail || within(trail, 0xa1, 0xfe));
    case SC_CHARSET_GBK:
    case SC_CHARSET_GB18030:
        return within(lead, 0x81, 0xfe) && (low_trail || within(trail, 0x80, 0xfe));
    case SC_CHARSET_SJIS:
        return (within(lead, 0x81, 0x9f) || within(lead, 0xe0, 0xfc)) &&
               (low_trail || within(trail, 0x80, 0xfc));
    default:
        return false;
    }
}

/* A quote is doubled, never escaped with a backslash, which a stray lead byte before it could swallow. */
void sc_dialect_quote(const sc_dialect *dialect, sc_text value, sc_buffer *out)
{
    char *start = sc_buffer_reserve(out, value.length * 2 + 2);
    char *to = start;
    *to++ = '\'';
    for (size_t i = 0; i < value.length; i++) {
        char byte = value.data[i];
        *to++ = byte;
        if (byte == '\'' || (byte == '\\' && !dialect->no_backslash_escapes)) {
            *to++ = byte;
        } else if (sc_dialect_is_pair(dialect, value.data + i, value.data + value.length)) {
            *to++ = value.data[++i];
        }
    }
    *to++ = '\'';
    out->length += (size_t)(to - start);
}

bool sc_dialect_quotes_alike(sc_text value)
{
    return value.length == 0 || memchr(value.data, '\\', value.length) == NULL;
}
