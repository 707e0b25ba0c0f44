/* The promise, as a check of one read by a worker. */
#include <stdio.h>

#include "promises.h"
#include "worker.h"

#include "lib/link/deferred.h"

/* Definitions are no part of a snapshot, and a hit takes no lock that would hold them still. */
static bool snapshot_holds(const database_link *link, statement read, const result *given)
{
    for (size_t version = link->snapshot; version <= history_latest(); version++) {
        result held = database_peek(link, read, version);
        if (results_equal(&held, given)) {
            return true;
        }
    }
    return false;
}

static const char *find_violation(worker *self, statement read, const result *given)
{
    const database_link *link = &self->link;
    read.precision = link->wanted_precision;
    result own = database_peek(link, read, history_latest());
    if ((link->in_transaction || sc_link_begin_waits(sc_session_link(self->session))) &&
        !link->wants_committed) {
        return !link->has_snapshot                  ? "its transaction has no snapshot"
               : !snapshot_holds(link, read, given) ? "it is not what its transaction's snapshot holds"
                                                    : NULL;
    }
    /* Its lock has kept all other writers out since its first change. */
    bool shows_own_change = database_has_changed_tables_of(link, read);
    result committed = statement_evaluate(read, history_at(history_latest()));
    if (shows_own_change && (!results_equal(&own, &committed) || results_equal(&own, given))) {
        return results_equal(&own, given) ? NULL : "it lacks its transaction's own change";
    }
    if (link->route.reads_lag > 0) {
        return history_judge(&(page){.since = self->page.since - REPEAT_COVER}, read, given);
    }
    return history_judge(&self->page, read, given);
}

void worker_judge(worker *self, statement read, const result *given, const char *source)
{
    const char *violation = self->process.is_killed ? NULL : find_violation(self, read, given);
    if (violation != NULL && scene.violation[0] == '\0') {
        snprintf(scene.violation, sizeof(scene.violation), "%s got \"%s\" for %s (%s): %s",
                 self->process.name, given->text, statement_sql(read).text, source, violation);
        TRACE("BROKEN: %s", scene.violation);
    }
}
