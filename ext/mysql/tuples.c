#include "mysql/tuples.h"

#include "lib/base/memory.h"

/* In place of the commas of a parenthesis that holds arguments or a subquery. */
#define NO_TUPLE SIZE_MAX

static bool is_among(sc_token token, const char *const *spellings)
{
    while (*spellings != NULL && !sc_text_equal_folded(token.text, sc_text_of(*spellings))) {
        spellings++;
    }
    return *spellings != NULL;
}

#define IS(token, ...) is_among(token, (const char *const[]){__VA_ARGS__, NULL})

static bool may_open_tuple(sc_token previous)
{
    return previous.kind == SC_TOKEN_SYMBOL ||
           IS(previous, "where", "and", "or", "xor", "not", "on", "having", "row", "select", "distinct", "by",
              "case", "when", "then", "else");
}

void sc_tuples_pass(sc_tuples *tuples, sc_token previous, sc_token token)
{
    size_t *open = tuples->depth > 0 ? &tuples->commas[tuples->depth - 1] : NULL;
    if (IS(token, "(")) {
        tuples->commas = sc_grow(tuples->commas, &tuples->capacity, tuples->depth + 1, sizeof(size_t));
        tuples->commas[tuples->depth++] = may_open_tuple(previous) ? 0 : NO_TUPLE;
    } else if (IS(token, ")") && open != NULL) {
        tuples->depth--;
        tuples->closed_commas = *open == NO_TUPLE ? 0 : *open;
    } else if (!IS(token, "not", "in")) {
        tuples->closed_commas = 0;
        if (open != NULL && *open != NO_TUPLE) {
            *open = IS(token, "select", "with") ? NO_TUPLE : *open + IS(token, ",");
        }
    }
}
