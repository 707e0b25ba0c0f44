/* Turns a column's value into the hash that a pin holds. Two values that the server takes for equal get the
 * same hash, or one of them gets none and so matches everything. */
#ifndef SC_ANALYSIS_VALUES_H
#define SC_ANALYSIS_VALUES_H

#include "lib/catalog/table.h"

/* A string is compared with an integer as a double, which is exact only below this. */
#define SC_FIRST_INEXACT_DOUBLE ((uint64_t)1 << 53)

enum {
    SC_HASH_OF_NULL = 0,
};

typedef enum {
    SC_VALUE_UNKNOWN, /* a fraction, a time, an expression; a result's keeps its bits in the other fields */
    SC_VALUE_NULL,
    SC_VALUE_INTEGER,
    SC_VALUE_STRING,
    SC_VALUE_BYTES, /* a string that has no character set, as x'41' */
    SC_VALUE_DATE,  /* its magnitude is 20200131 or the like */
} sc_value_kind;

typedef struct {
    sc_value_kind kind;
    bool negative;    /* an integer is a sign and a magnitude, to hold both BIGINT and BIGINT UNSIGNED */
    bool is_verbatim; /* BYTES: no setting of the connection can change them */
    uint64_t magnitude;
    sc_text string;
} sc_value;

static inline sc_value sc_value_of_signed(int64_t number)
{
    return (sc_value){.kind = SC_VALUE_INTEGER,
                      .negative = number < 0,
                      .magnitude = number < 0 ? 0 - (uint64_t)number : (uint64_t)number};
}

static inline sc_value sc_value_of_unsigned(uint64_t number)
{
    return (sc_value){.kind = SC_VALUE_INTEGER, .magnitude = number};
}

static inline sc_value sc_value_of_string(sc_text string)
{
    return (sc_value){.kind = SC_VALUE_STRING, .string = string};
}

static inline sc_value sc_value_of_date(uint64_t year, uint64_t month, uint64_t day)
{
    return (sc_value){.kind = SC_VALUE_DATE, .magnitude = year * 10000 + month * 100 + day};
}

/* An integer if it is digits, perhaps after a minus; otherwise unknown. */
sc_value sc_value_of_digits(sc_text digits);

/* Reads a string as digits, and leaves any other value as it is. */
static inline sc_value sc_value_as_integer(sc_value value)
{
    return value.kind == SC_VALUE_STRING ? sc_value_of_digits(value.string) : value;
}

typedef enum {
    SC_DOMAIN_NONE, /* no value of the column pins */
    SC_DOMAIN_INTEGER,
    SC_DOMAIN_BYTES,
    SC_DOMAIN_TEXT,
    SC_DOMAIN_ENUM,
    SC_DOMAIN_DATE,
} sc_domain_kind;

static inline bool sc_domain_holds_text(sc_domain_kind kind)
{
    return kind == SC_DOMAIN_TEXT || kind == SC_DOMAIN_ENUM;
}

/* The values of one column that can pin. Work it out once for many values. */
typedef struct {
    sc_domain_kind kind;
    uint64_t most;          /* the greatest integer, or the longest string */
    uint64_t most_negative; /* as a magnitude */
    bool has_null;
} sc_domain;

sc_domain sc_domain_of(const sc_column *column);

/* Whether the server compares the two columns with each other as each with itself, so that equal values of
 * them have one hash, and a value of one equals at most one of the other's. */
bool sc_columns_compare_alike(const sc_column *left, const sc_column *right);

/* Whether they also have the same values, but for NULL. */
bool sc_columns_hold_alike(const sc_column *left, const sc_column *right);

/* False if the value matches everything: it may not fit the column, or its equality is not certain. */
bool sc_value_hash(const sc_domain *domain, sc_value value, uint32_t *hash);

/* The columns that an update may change without assigning them, as sc_column_bit() gives them. */
uint64_t sc_columns_set_implicitly(const sc_table *table);

/* A hash of all that gives a column's index and its values their meaning. */
uint32_t sc_layout_of(const sc_table *table);

#endif
