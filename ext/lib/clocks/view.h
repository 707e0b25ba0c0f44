/* What a worker knows of one clock on one server: where it stands, what is announced, and a window of its
 * latest notes. A zeroed view knows nothing. No I/O. */
#ifndef SC_CLOCKS_VIEW_H
#define SC_CLOCKS_VIEW_H

#include "lib/notes/changes.h"
#include "lib/notes/overlap.h"

enum {
    SC_LONGEST_LOOK_BACK = 64 * 1024, /* bytes of notes that are fetched to renew an entry */
};

/* What a reading says of something cached. Of several, the last in this list counts. */
typedef enum {
    SC_VERDICT_FRESH,
    SC_VERDICT_RENEWED,       /* there were ticks since its stamp, and none overlaps it */
    SC_VERDICT_NEEDS_READING, /* it is newer than the reading, or older than the window */
    SC_VERDICT_UNDER_WAY,     /* a write that may overlap it is announced */
    SC_VERDICT_UNEXPLAINED,   /* the clock has moved, and no journal tells why */
    SC_VERDICT_CHANGED,
    SC_VERDICT_UNANSWERED, /* no server gave one of its clocks */
} sc_verdict_kind;

typedef struct {
    sc_verdict_kind kind;
    sc_text clock;       /* that decided it, within the basis */
    sc_author author;    /* of the note that did */
    size_t notes_passed; /* that it was tested against */
} sc_verdict;

typedef struct {
    bool answered; /* in the latest reading; the rest is kept from earlier ones */
    bool is_journal;
    bool is_missing; /* a plain clock, which has to be started */
    bool is_unsure;
    sc_position position;
    sc_buffer announced;

    sc_buffer notes;  /* fields, the last of which brought it to `position` */
    uint32_t *starts; /* of each in `notes` */
    size_t note_count, capacity;

    bool looks_back; /* the next reading should fetch the notes after `wanted` */
    sc_position wanted;
    uint64_t horizon; /* the server would not give the notes after any sequence below this */
} sc_view;

/* Each takes in a reply. The first is for a server without journals, and the last for `wanted`. */
void sc_view_take_value(sc_view *view, sc_text value);
void sc_view_take_news(sc_view *view, const sc_journal_news *news);
void sc_view_take_no_news(sc_view *view);
void sc_view_take_history(sc_view *view, const sc_journal_news *news);

/* The usual case of a warm page, which needs no judging. */
static inline bool sc_view_is_quiet_at(const sc_view *view, const sc_position *stamp)
{
    return view->announced.length == 0 && memcmp(stamp, &view->position, sizeof(*stamp)) == 0;
}

/* Of an answered view, and without the clock's name. It may set `looks_back`. */
sc_verdict sc_view_judge(sc_view *view, const sc_position *stamp, sc_text uses, sc_rules rules);

void sc_view_drop_window(sc_view *view);
void sc_view_free(sc_view *view);

#endif
