#include "lib/analysis/values.h"

#include <endian.h>
#include <xxhash.h>

#include "lib/base/memory.h"
#include "lib/notes/region.h"
#include "lib/sql/statement.h"

enum {
    LONGEST_PINNED_STRING = 255,
};

static const struct {
    const char *name;
    sc_domain_kind kind;
    unsigned bits;
} types[] = {
    {"int", SC_DOMAIN_INTEGER, 32},       {"bigint", SC_DOMAIN_INTEGER, 64},
    {"tinyint", SC_DOMAIN_INTEGER, 8},    {"smallint", SC_DOMAIN_INTEGER, 16},
    {"mediumint", SC_DOMAIN_INTEGER, 24}, {"varchar", SC_DOMAIN_TEXT, 0},
    {"char", SC_DOMAIN_TEXT, 0},          {"tinytext", SC_DOMAIN_TEXT, 0},
    {"text", SC_DOMAIN_TEXT, 0},          {"mediumtext", SC_DOMAIN_TEXT, 0},
    {"longtext", SC_DOMAIN_TEXT, 0},      {"varbinary", SC_DOMAIN_BYTES, 0},
    {"binary", SC_DOMAIN_BYTES, 0},       {"tinyblob", SC_DOMAIN_BYTES, 0},
    {"blob", SC_DOMAIN_BYTES, 0},         {"mediumblob", SC_DOMAIN_BYTES, 0},
    {"longblob", SC_DOMAIN_BYTES, 0},     {"enum", SC_DOMAIN_ENUM, 0},
    {"date", SC_DOMAIN_DATE, 0},
};

/* In these, two strings of printable ASCII are equal only if they differ by no more than letter case and
 * trailing spaces. That is not so in all: utf8mb4_roman_ci has 'i' = 'j'. A test checks each on a server. */
static const char *const plain_collations[] = {
    "utf8mb4_general_ci", "utf8mb4_unicode_ci", "utf8mb4_unicode_520_ci", "utf8mb4_bin",
    "utf8mb4_0900_ai_ci", "utf8mb4_0900_as_ci", "utf8mb4_0900_as_cs",     "utf8mb4_0900_bin",
    "utf8mb3_general_ci", "utf8mb3_unicode_ci", "utf8mb3_unicode_520_ci", "utf8mb3_bin",
    "utf8_general_ci",    "utf8_unicode_ci",    "utf8_unicode_520_ci",    "utf8_bin",
    "latin1_swedish_ci",  "latin1_general_ci",  "latin1_general_cs",      "latin1_bin",
    "ascii_general_ci",   "ascii_bin",          "utf8mb4_uca1400_ai_ci",  "utf8mb3_uca1400_ai_ci",
};

static bool is_plain(sc_text collation)
{
    for (size_t i = 0; i < SC_COUNT(plain_collations); i++) {
        if (sc_text_equal(collation, sc_text_of(plain_collations[i]))) {
            return true;
        }
    }
    return false;
}

sc_domain sc_domain_of(const sc_column *column)
{
    size_t type = 0;
    while (type < SC_COUNT(types) && !sc_text_equal(column->data_type, sc_text_of(types[type].name))) {
        type++;
    }
    /* A virtual column may be worked out differently in each session. */
    if (type == SC_COUNT(types) || column->is_generated ||
        (sc_domain_holds_text(types[type].kind) && !is_plain(column->collation))) {
        return (sc_domain){.kind = SC_DOMAIN_NONE};
    }
    sc_domain domain = {.kind = types[type].kind, .has_null = column->is_nullable};
    if (domain.kind == SC_DOMAIN_INTEGER) {
        uint64_t half = (uint64_t)1 << (types[type].bits - 1);
        domain.most = column->is_unsigned ? half - 1 + half : half - 1;
        domain.most_negative = column->is_unsigned ? 0 : half;
    } else {
        domain.most = column->length < LONGEST_PINNED_STRING ? column->length : LONGEST_PINNED_STRING;
    }
    return domain;
}

/* Keys compare an ENUM's members by their numbers, and conditions by their text. */
bool sc_columns_compare_alike(const sc_column *left, const sc_column *right)
{
    sc_domain_kind kind = sc_domain_of(left).kind;
    return kind != SC_DOMAIN_NONE && kind != SC_DOMAIN_ENUM && kind == sc_domain_of(right).kind &&
           sc_text_equal(left->collation, right->collation);
}

bool sc_columns_hold_alike(const sc_column *left, const sc_column *right)
{
    return sc_columns_compare_alike(left, right) && sc_text_equal(left->data_type, right->data_type) &&
           left->is_unsigned == right->is_unsigned && left->length == right->length;
}

sc_value sc_value_of_digits(sc_text digits)
{
    bool minus = digits.length > 0 && digits.data[0] == '-';
    sc_value value = {.kind = SC_VALUE_INTEGER};
    if (!sc_text_to_number(minus ? (sc_text){digits.data + 1, digits.length - 1} : digits,
                           &value.magnitude)) {
        return (sc_value){.kind = SC_VALUE_UNKNOWN};
    }
    value.negative = minus && value.magnitude > 0;
    return value;
}

/* 7, '7' and '007' are one value. '7 apples' and 7.0 equal it too, and get no hash. Nor does 300 for a
 * TINYINT, which may be stored as 127. */
static bool hash_integer(const sc_domain *domain, sc_value value, uint32_t *hash)
{
    if (value.kind == SC_VALUE_STRING) {
        value = sc_value_of_digits(value.string);
        if (value.magnitude >= SC_FIRST_INEXACT_DOUBLE) {
            return false;
        }
    }
    if (value.kind != SC_VALUE_INTEGER ||
        value.magnitude > (value.negative ? domain->most_negative : domain->most)) {
        return false;
    }
    uint64_t bits = htole64(value.negative ? 0 - value.magnitude : value.magnitude);
    *hash = (uint32_t)XXH3_64bits(&bits, sizeof(bits));
    return true;
}

/* 'Bolt ' and 'bolt' are one text. 'bölt' may equal them, and gets no hash. A string that is too long may be
 * stored cut short. BINARY pads with NULs as CHAR does with spaces. */
static bool hash_string(const sc_domain *domain, sc_text string, uint32_t *hash)
{
    bool is_text = sc_domain_holds_text(domain->kind);
    while (string.length > 0 && string.data[string.length - 1] == (is_text ? ' ' : '\0')) {
        string.length--;
    }
    if (string.length > domain->most) {
        return false;
    }
    char folded[LONGEST_PINNED_STRING] = {0};
    for (size_t i = 0; is_text && i < string.length; i++) {
        if (string.data[i] < ' ' || string.data[i] > '~') {
            return false;
        }
        folded[i] = sc_fold(string.data[i]);
    }
    *hash = (uint32_t)XXH3_64bits(is_text ? folded : string.data, string.length);
    return true;
}

/* An ENUM takes '2' for its second member, and may store '' in place of a word that it lacks. So only words
 * have a hash, and '' has none. */
static bool starts_with_letter(sc_text string)
{
    return string.length > 0 && sc_fold(string.data[0]) >= 'a' && sc_fold(string.data[0]) <= 'z';
}

/* '2020-01-31' and '2020-01-31 00:00:00'. Other spellings, such as '20-1-31', are left unknown. */
static sc_value date_in(sc_text text)
{
    static const char pattern[] = "####-##-## 00:00:00";
    sc_value date = {.kind = SC_VALUE_DATE};
    bool fits = text.length == strlen("####-##-##") || text.length == strlen(pattern);
    for (size_t i = 0; fits && i < text.length; i++) {
        unsigned digit = (unsigned)(text.data[i] - '0');
        fits = pattern[i] == '#' ? digit <= 9 : text.data[i] == pattern[i];
        date.magnitude = pattern[i] == '#' ? date.magnitude * 10 + digit : date.magnitude;
    }
    return fits ? date : (sc_value){.kind = SC_VALUE_UNKNOWN};
}

/* What is stored for '2021-02-30' or '2021-00-00' depends on sql_mode. */
static bool hash_date(sc_value value, uint32_t *hash)
{
    static const uint8_t lengths[] = {0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    value = value.kind == SC_VALUE_STRING ? date_in(value.string) : value;
    uint64_t year = value.magnitude / 10000;
    uint64_t month = value.magnitude / 100 % 100;
    uint64_t day = value.magnitude % 100;
    bool has_leap_day = month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    *hash = (uint32_t)value.magnitude;
    return value.kind == SC_VALUE_DATE && year >= 1000 && month < SC_COUNT(lengths) && day >= 1 &&
           day <= (uint64_t)lengths[month] + has_leap_day;
}

/* A string column is compared with a number as a number, '07' = 7, and text with x'41' in ways that differ.
 */
bool sc_value_hash(const sc_domain *domain, sc_value value, uint32_t *hash)
{
    if (value.kind == SC_VALUE_NULL) {
        *hash = SC_HASH_OF_NULL;
        return domain->has_null; /* otherwise it may be stored as 0 or '' */
    }
    bool is_string = value.kind == SC_VALUE_STRING;
    switch (domain->kind) {
    case SC_DOMAIN_INTEGER:
        return hash_integer(domain, value, hash);
    case SC_DOMAIN_BYTES:
        return (is_string || value.kind == SC_VALUE_BYTES) && hash_string(domain, value.string, hash);
    case SC_DOMAIN_TEXT:
        return is_string && hash_string(domain, value.string, hash);
    case SC_DOMAIN_ENUM:
        return is_string && starts_with_letter(value.string) && hash_string(domain, value.string, hash);
    case SC_DOMAIN_DATE:
        return hash_date(value, hash);
    default:
        return false;
    }
}

/* An AFTER trigger can assign none, and the server lets no trigger write to its own table. */
uint64_t sc_columns_set_implicitly(const sc_table *table)
{
    uint64_t columns = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        const sc_column *column = &table->columns[i];
        columns |=
            column->is_generated || column->changes_on_update || column->is_rewritten ? sc_column_bit(i) : 0;
    }
    return columns;
}

uint32_t sc_layout_of(const sc_table *table)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        const sc_column *column = &table->columns[i];
        hash = XXH3_64bits_withSeed(column->name.data, column->name.length, hash + column->is_unsigned);
        hash = XXH3_64bits_withSeed(column->data_type.data, column->data_type.length, hash);
        hash = XXH3_64bits_withSeed(column->collation.data, column->collation.length, hash);
        if (column->members.length > 0) {
            hash = XXH3_64bits_withSeed(column->members.data, column->members.length, hash);
        }
    }
    return (uint32_t)hash;
}
