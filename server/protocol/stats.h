/* The reports of `stats`, for any protocol, under the names that monitoring tools know from memcached. */
#ifndef SELECTCACHED_STATS_H
#define SELECTCACHED_STATS_H

#include "session.h"
#include "tokens.h"

struct stats_sink {
    struct session *session;
    void (*write)(struct session *session, const void *context, const char *name, const char *value);
    const void *context;
};

/* `group` is empty, settings, slabs, items, sizes or reset. Returns false for any other. */
bool stats_report(const struct stats_sink *sink, struct token group);

#endif
