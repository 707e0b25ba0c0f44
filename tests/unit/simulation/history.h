/* Every state that the database has had, and the promise as a check of a read against them. */
#ifndef TESTS_SIMULATION_HISTORY_H
#define TESTS_SIMULATION_HISTORY_H

#include "statements.h"
#include "world.h"

enum {
    MOST_VERSIONS = 1024,
    DEFINITIONS = TABLES, /* they count as one more table */
    ALL_TABLES = (2 << DEFINITIONS) - 1,
};

/* For each version, the tables in which its commit counts. */
typedef struct {
    uint8_t tables[MOST_VERSIONS];
} commits;

/* What a page is owed. */
typedef struct {
    sc_moment since; /* every write that had returned by then */
    commits known;   /* and these: its own, and those that it has seen */
    /* It hears announcements. An announced commit then counts as returned at once, and seeing any commit
     * makes it known, with all before it that were announced. */
    bool learns;
} page;

/* The first version is number 0. */
void history_begin(const contents *first);
size_t history_latest(void);
const contents *history_at(size_t version);
size_t history_latest_by(sc_moment moment);

/* It is `announced` if an open announcement covers it. Returns its version. */
size_t history_commit(const contents *tables, bool announced);

/* From that moment on, no new page may get rows from before these commits. */
void history_note_returned(const commits *returned, sc_moment moment);

/* Whether every change to the definitions had returned by then. */
bool history_was_defined_by(sc_moment moment);

/* NULL, or how the result breaks the promise. */
const char *history_judge(page *reader, statement read, const result *given);

#endif
