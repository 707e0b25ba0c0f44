/* Memoized values whose code runs some reads. A value that is found is judged as those reads would be. */
#ifndef TESTS_SIMULATION_MEMO_H
#define TESTS_SIMULATION_MEMO_H

#include "worker.h"

typedef struct recipe {
    const char *key;
    const struct recipe *inner; /* NULL, or a memo that its code asks for first */
    statement reads[2];
    size_t read_count;
} recipe;

/* The results of all its reads in order, with a bar after each. */
typedef struct {
    char text[8 * sizeof(result)];
} memo_value;

memo_value worker_memoize(worker *self, const recipe *code);

#endif
