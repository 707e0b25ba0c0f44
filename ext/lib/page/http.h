/* What HTTP lets a shared cache do with a response (RFC 9111). `headers` are lines that each end in "\n". */
#ifndef SC_PAGE_HTTP_H
#define SC_PAGE_HTTP_H

#include <time.h>

#include "lib/base/buffer.h"

enum {
    SC_HTTP_NOT_MODIFIED = 304,
};

typedef struct {
    sc_text line, name, value;
} sc_header;

/* Takes the next header off `rest`, or with a name the next that has it. False when none is left. */
bool sc_http_next(sc_text *rest, const char *name, sc_header *header);

static inline bool sc_http_has(sc_text headers, const char *name)
{
    return sc_http_next(&headers, name, &(sc_header){0});
}

bool sc_http_may_store_status(int status);

static inline bool sc_http_is_redirect(int status)
{
    return status >= 300 && status < 400;
}

/* Words for the header that rules out storing the response, or NULL. */
const char *sc_http_objection(sc_text headers);

/* The seconds from `now` for which the response says that it is fresh; INT64_MAX if it does not say. */
int64_t sc_http_lifetime(sc_text headers, time_t now);

/* The seconds that the response says it has spent in other caches. */
int64_t sc_http_age(sc_text headers);

/* Whether a request with these If-None-Match and If-Modified-Since, which have NULL data if they are absent,
 * has the response already. */
bool sc_http_is_unmodified(sc_text headers, sc_text if_none_match, sc_text if_modified_since);

#endif
