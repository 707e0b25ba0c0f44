/* What a reading says of something cached. */
#ifndef SC_CLOCKS_VERDICT_H
#define SC_CLOCKS_VERDICT_H

#include "lib/notes/changes.h"

/* Of several, the last in this list counts. */
typedef enum {
    SC_VERDICT_FRESH,
    SC_VERDICT_RENEWED,       /* the log has moved since its stamp, and no note overlaps it */
    SC_VERDICT_NEEDS_READING, /* it is newer than the reading, or older than the notes at hand */
    SC_VERDICT_UNDER_WAY,     /* a write that may overlap it is announced */
    SC_VERDICT_UNEXPLAINED,   /* a clock may have moved, and no note tells why */
    SC_VERDICT_CHANGED,
    SC_VERDICT_UNANSWERED,
} sc_verdict_kind;

typedef struct {
    sc_verdict_kind kind;
    sc_text clock;       /* that decided it, within the basis */
    sc_author author;    /* of the note that did */
    size_t notes_passed; /* that it was tested against */
} sc_verdict;

static inline bool sc_verdict_holds(sc_verdict verdict)
{
    return verdict.kind <= SC_VERDICT_RENEWED;
}

static inline void sc_verdict_worsen(sc_verdict *verdict, sc_verdict_kind kind, sc_text clock,
                                     sc_author author)
{
    if (kind > verdict->kind) {
        *verdict = (sc_verdict){kind, clock, author, verdict->notes_passed};
    }
}

#endif
