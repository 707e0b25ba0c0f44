#include "lib/session/lookup.h"

#include "lib/session/engine.h"
#include "lib/store/packing.h"

typedef struct {
    sc_engine *engine;
    const sc_lookup *lookup;
    sc_entry *entry;
    bool clocks_answered;
} trial;

static bool will_do(void *context, const sc_reply *reply)
{
    const trial *asked = context;
    const sc_lookup *lookup = asked->lookup;
    sc_entry *entry = asked->entry;
    sc_moment now = sc_now();
    if (!sc_entry_decode(reply->value, reply->ttl, now, entry) ||
        !sc_text_equal(entry->identity, sc_buffer_text(&lookup->identity)) ||
        !sc_entry_is_within(entry, lookup->ttl, now)) {
        return false;
    }
    bool fresh = asked->clocks_answered && sc_text_equal(entry->clocks, sc_buffer_text(&lookup->clocks)) &&
                 sc_stamp_holds(entry->stamp, sc_buffer_text(&lookup->stamp));
    return (fresh || sc_entry_may_be_stale(entry, lookup->max_stale, now)) &&
           sc_unpack(entry->result, SC_LARGEST_RESULT, &asked->engine->unpacked, &entry->result);
}

sc_lookup_status sc_lookup_find(sc_engine *engine, sc_lookup *lookup, sc_entry *entry)
{
    sc_lease *lease = &lookup->lease;
    sc_key_from_hash(&lease->value_key, engine->settings.key_namespace, SC_KEY_ENTRY,
                     sc_buffer_text(&lookup->identity), SC_TEXT(""));
    lease->node = sc_ring_locate(engine->ring, sc_key_text(&lease->value_key));
    lease->held = false;

    sc_batch_clear(engine->batch);
    size_t index = sc_batch_add(engine->batch, &(sc_request){.operation = SC_OPERATION_GET,
                                                             .node = lease->node,
                                                             .key = sc_key_text(&lease->value_key),
                                                             .wants_ttl = true});
    bool answered =
        sc_readings_take(engine->readings, sc_buffer_text(&lookup->clocks), engine->batch, &lookup->stamp);
    sc_reply reply = sc_batch_reply(engine->batch, index);
    /* A lease is for one stamp: nobody should wait for rows that a write has outdated already. */
    sc_key_from_hash(&lease->lease_key, engine->settings.key_namespace, SC_KEY_LEASE,
                     sc_buffer_text(&lookup->identity),
                     lookup->max_stale > 0 ? SC_TEXT("") : sc_buffer_text(&lookup->stamp));
    lookup->asked = sc_now();
    if (reply.status == SC_REPLY_DONE && will_do(&(trial){engine, lookup, entry, answered}, &reply)) {
        return SC_LOOKUP_FOUND;
    }
    if (!answered) {
        return SC_LOOKUP_NO_CLOCKS;
    }
    if (reply.status == SC_REPLY_DONE) {
        return SC_LOOKUP_OUTDATED;
    }
    return reply.status == SC_REPLY_FAILED ? SC_LOOKUP_NO_SERVER : SC_LOOKUP_ABSENT;
}

sc_lookup_status sc_lookup_claim(sc_engine *engine, sc_lookup *lookup, sc_entry *entry)
{
    if (sc_readings_in_doubt(engine->readings, sc_buffer_text(&lookup->clocks))) {
        return SC_LOOKUP_IN_DOUBT;
    }
    if (sc_lease_await(&lookup->lease, engine->batch, engine->settings.lease_ms, will_do,
                       &(trial){engine, lookup, entry, true})) {
        return SC_LOOKUP_FOUND;
    }
    lookup->asked = sc_now();
    return SC_LOOKUP_ABSENT;
}

bool sc_lookup_store(sc_engine *engine, sc_lookup *lookup, sc_text result, uint64_t found_rows,
                     sc_entry *entry)
{
    sc_moment now = sc_now();
    *entry = (sc_entry){.identity = sc_buffer_text(&lookup->identity),
                        .clocks = sc_buffer_text(&lookup->clocks),
                        .stamp = sc_buffer_text(&lookup->stamp),
                        .result = result,
                        .found_rows = found_rows,
                        .ttl = lookup->ttl,
                        .born = lookup->asked,
                        .expires = now + lookup->ttl * SC_SECOND};
    bool fits = result.length <= SC_LARGEST_RESULT;
    if (fits) {
        sc_entry_encode(entry, now, &engine->encoded);
        fits = engine->encoded.length <= SC_LARGEST_ENTRY;
    }
    if (fits) {
        sc_lease_fulfil(&lookup->lease, engine->batch, sc_buffer_text(&engine->encoded), lookup->ttl);
    } else {
        sc_lookup_abandon(engine, lookup);
    }
    sc_buffer_clear(&engine->encoded);
    return fits;
}

void sc_lookup_abandon(sc_engine *engine, sc_lookup *lookup)
{
    sc_lease_abandon(&lookup->lease, engine->batch);
}

void sc_lookup_free(sc_lookup *lookup)
{
    sc_buffer_free(&lookup->identity);
    sc_buffer_free(&lookup->clocks);
    sc_buffer_free(&lookup->stamp);
}
