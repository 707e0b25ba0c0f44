/*
 * Lists keys: `stats cachedump` and `lru_crawler metadump`.
 *
 * A dump takes one small part of the store per step, so it goes at its reader's pace and holds up nobody.
 */
#include <event2/http.h>
#include <inttypes.h>
#include <stdlib.h>

#include "../store/inspect.h"
#include "meta_flags.h"

static void write_brief(struct session *session, struct store_key key, const struct store_view *view,
                        int64_t expires)
{
    /* A key from the binary protocol may hold anything, and must not pass for more than a key. */
    for (size_t index = 0; index < key.length; index++)
        key.binary |= (unsigned char)key.bytes[index] <= ' ';
    output_text(&session->output, "ITEM ");
    meta_write_key(&session->output, key);
    output_format(&session->output, " [%zu b; %" PRId64 " s]\r\n", view->length, expires < 0 ? 0 : expires);
}

static void write_metadata(struct session *session, struct store_key key, const struct store_view *view,
                           int64_t expires)
{
    char *encoded = evhttp_uriencode(key.bytes, (ev_ssize_t)key.length, 0);
    if (!encoded) {
        session->output.failed = true;
        return;
    }
    output_format(&session->output,
                  "key=%s exp=%" PRId64 " la=%" PRId64 " cas=%" PRIu64 " fetch=%s cls=%u size=%zu\n", encoded,
                  expires, session->client->unix_time - view->idle_seconds, view->cas,
                  view->fetched ? "yes" : "no", view->class_id, view->size);
    free(encoded);
}

static void write_entry(void *context, struct store_key key, const struct store_view *view)
{
    struct session *session = context;
    if (session->dump.remaining == 0 ||
        !(session->dump.classes[view->class_id / 8] >> view->class_id % 8 & 1))
        return;
    session->dump.remaining--;
    int64_t expires = session->client->unix_time + view->expires - session->client->now;
    (session->dump.brief ? write_brief : write_metadata)(session, key, view,
                                                         view->expires == STORE_NEVER_EXPIRES ? -1 : expires);
}

static enum session_status dump_next(struct session *session)
{
    if (session->dump.remaining > 0 &&
        store_visit_part(session->client, session->dump.part++, write_entry, session))
        return SESSION_YIELDED;
    session->step = text_step;
    return text_reply(session, "END");
}

static void select_class(struct session *session, uint64_t class_id)
{
    session->dump.classes[class_id / 8] |= (uint8_t)(1 << class_id % 8);
}

enum session_status dump_class(struct session *session, struct command *command)
{
    uint64_t class_id;
    uint64_t limit;
    if (command->word_count < 4)
        return text_reply(session, "CLIENT_ERROR bad command line");
    if (!token_to_unsigned(command->words[2], UINT32_MAX, &class_id) ||
        !token_to_unsigned(command->words[3], UINT32_MAX, &limit))
        return text_reply(session, TEXT_BAD_FORMAT);
    if (class_id >= COUNTER_ROWS)
        return text_reply(session, "CLIENT_ERROR Illegal slab id");

    /* Tools ask for every class in turn, and most are empty. */
    uint64_t counters[COUNTER_COUNT] = {0};
    store_add_counters(session->service->store, (unsigned)class_id, counters);
    if (counters[COUNTER_curr_items] == 0)
        return text_reply(session, "END");

    memset(&session->dump, 0, sizeof session->dump);
    select_class(session, class_id);
    session->dump.remaining = limit > 0 ? limit : UINT64_MAX;
    session->dump.brief = true;
    session->step = dump_next;
    return SESSION_READY;
}

static bool select_classes(struct session *session, struct token list)
{
    if (token_is(list, "all") || token_is(list, "hash")) {
        memset(session->dump.classes, 0xff, sizeof session->dump.classes);
        return true;
    }
    while (list.length > 0) {
        const char *comma = memchr(list.bytes, ',', list.length);
        size_t length = comma ? (size_t)(comma - list.bytes) : list.length;
        uint64_t class_id;
        if (!token_to_unsigned((struct token){list.bytes, length}, COUNTER_ROWS - 1, &class_id) ||
            class_id == 0)
            return false;
        select_class(session, class_id);
        list = comma ? (struct token){comma + 1, list.length - length - 1} : (struct token){"", 0};
    }
    return true;
}

enum session_status dump_metadata(struct session *session, struct command *command)
{
    memset(&session->dump, 0, sizeof session->dump);
    if (!select_classes(session, command->words[2]))
        return text_reply(session, "BADCLASS invalid class id");
    session->dump.remaining = UINT64_MAX;
    session->step = dump_next;
    return SESSION_READY;
}
