#include "lib/observe/reason.h"

#define ROW(name, text) {#name, text},
static const struct {
    const char *name, *text;
} REASONS[] = {SC_REASONS(ROW)};

const char *sc_reason_name(sc_reason reason)
{
    return REASONS[reason].name;
}

const char *sc_reason_text(sc_reason reason)
{
    return REASONS[reason].text;
}

const char *sc_outcome_name(sc_outcome outcome)
{
    static const char *const names[] = {"hit", "miss", "bypass", "own"};
    return names[outcome];
}
