#include "lib/statement/session_private.h"

#include <assert.h>
#include <limits.h>
#include <unistd.h>

#include "lib/base/memory.h"
#include "lib/link/probe.h"

/* Should a login share a profile from just before a change, the repeat of that change's tick outdates it. */
#define SHARING_TIME (5 * SC_SECOND)

enum {
    MOST_COPIES = 1024,
};

typedef struct {
    sc_profile profile;
    sc_stamp stamp; /* of the catalog's clock */
    sc_moment born;
    sc_moment held_at; /* by the reading that last confirmed it */
} copy;

void sc_profiles_free(sc_profiles *profiles)
{
    sc_map_free(&profiles->copies, free);
    sc_buffer_free(&profiles->host);
}

static bool may_remember(const sc_session *session)
{
    return sc_engine_has_servers(session->engine) && !session->state.is_singular &&
           !session->state.probe_is_due;
}

static bool is_connected(const sc_session *session)
{
    return session->connect == NULL;
}

static bool shares(const sc_session *session)
{
    sc_moment logged_in = session->state.logged_in;
    return logged_in == 0 || (session->work.started - logged_in < SHARING_TIME &&
                              logged_in > session->engine->profiles.changed_after);
}

/* The key in the worker, and the entry's identity. A socket may log a user in by who runs the process. */
static void write_name(sc_session *session, sc_buffer *name)
{
    sc_buffer *host = &session->engine->profiles.host;
    if (host->length == 0) {
        char machine[HOST_NAME_MAX + 1] = "";
        (void)gethostname(machine, sizeof(machine) - 1);
        sc_buffer_printf(host, "profile %u@%s", (unsigned)geteuid(), machine);
    }
    sc_buffer_assign(name, sc_digest_text(sc_state_context(&session->state)));
    sc_buffer_put_number(name, sc_instance_id(session->state.instance));
    sc_buffer_append_byte(name, (char)session->state.is_reused);
    sc_buffer_put_number(name, shares(session) ? 0 : (uint64_t)session->state.logged_in);
    sc_buffer_append_text(name, sc_buffer_text(host));
}

/* It names no table, so only a tick of the whole catalog outdates it. */
static void describe_basis(sc_owned_basis *basis)
{
    sc_buffer uses = {0};
    sc_uses_of_names(SC_TEXT(""), &uses);
    sc_buffer_assign(&basis->clocks, SC_CLOCKS_CATALOG);
    sc_buffer_put_field(&basis->uses, sc_buffer_text(&uses));
    sc_buffer_free(&uses);
}

static sc_basis basis_of(const copy *held, const sc_lookup *lookup)
{
    sc_basis basis = sc_basis_of(&lookup->basis);
    basis.stamps = (sc_text){(const char *)&held->stamp, sizeof(held->stamp)};
    return basis;
}

static bool still_holds(sc_engine *engine, copy *held, sc_lookup *lookup)
{
    sc_readings *readings = engine->cluster.readings;
    sc_verdict verdict = sc_readings_check(readings, basis_of(held, lookup), SC_RULES_ALL);
    if (sc_verdict_holds(verdict)) {
        sc_readings_stamp(readings, SC_CLOCKS_CATALOG, &held->stamp);
        held->held_at = sc_engine_now(engine);
    } else if (verdict.kind != SC_VERDICT_UNANSWERED) {
        sc_moment *changed_after = &engine->profiles.changed_after;
        *changed_after = held->held_at > *changed_after ? held->held_at : *changed_after;
        return false;
    }
    return true;
}

/* An older one will do for a look-up, so that it lasts as long as the entries that were filled under it. Of a
 * change to sql_mode that no tick told of, the status flags show the part that most changes how SQL is read.
 */
static bool adopt(sc_session *session, const copy *held, bool confirms)
{
    bool is_recent = session->work.started - held->born < session->engine->settings.ttl * SC_SECOND;
    if ((confirms || is_connected(session)) &&
        held->profile.dialect.no_backslash_escapes != session->state.no_backslash_escapes) {
        return false;
    }
    /* The server's default level may have changed since. A snapshot that is taken for READ COMMITTED would
     * have its old rows shared, while the reverse only costs hits. */
    sc_profile profile = held->profile;
    if (profile.isolation == SC_ISOLATION_READ_COMMITTED &&
        session->state.levels.session != profile.isolation) {
        profile.isolation = SC_ISOLATION_REPEATABLE_READ;
    }
    sc_state_adopt(&session->state, &profile, confirms || (is_recent && is_connected(session)));
    return true;
}

static bool recall(sc_session *session, sc_lookup *lookup, bool confirms)
{
    sc_map *copies = &session->engine->profiles.copies;
    write_name(session, &lookup->identity);
    copy *held = sc_map_get(copies, sc_buffer_text(&lookup->identity));
    if (held == NULL) {
        return false;
    }
    if (!still_holds(session->engine, held, lookup)) {
        free(sc_map_remove(copies, sc_buffer_text(&lookup->identity)));
        write_name(session, &lookup->identity); /* its login may have turned out to be from before a change */
        return false;
    }
    return session->work.started - held->born < lookup->ttl * SC_SECOND && adopt(session, held, confirms);
}

static const copy *keep(sc_engine *engine, const sc_lookup *lookup, copy made, sc_text stamp)
{
    sc_map *copies = &engine->profiles.copies;
    assert(stamp.length == sizeof(made.stamp));
    if (copies->count >= MOST_COPIES) {
        sc_map_free(copies, free);
    }
    copy *kept = sc_allocate(sizeof(*kept));
    *kept = made;
    kept->held_at = sc_engine_now(engine);
    memcpy(&kept->stamp, stamp.data, sizeof(kept->stamp));
    free(sc_map_remove(copies, sc_buffer_text(&lookup->identity)));
    sc_map_put(copies, sc_buffer_text(&lookup->identity), kept);
    return kept;
}

static bool fetch(sc_session *session, sc_lookup *lookup, bool confirms)
{
    const sc_entry *entry = &lookup->entry;
    copy made = {0};
    if (!shares(session) || sc_lookup_find(&session->engine->cluster, lookup) != SC_LOOKUP_FOUND ||
        entry->basis.stamps.length != sizeof(made.stamp) ||
        !sc_profile_decode(entry->result, &made.profile)) {
        return false;
    }
    made.born = entry->born;
    return adopt(session, keep(session->engine, lookup, made, entry->basis.stamps), confirms);
}

/* With a look-up, it is remembered under a stamp from before the probe. */
static bool ask(sc_session *session, sc_lookup *lookup)
{
    sc_engine *engine = session->engine;
    bool is_stamped = lookup != NULL && sc_readings_stamp_anew(engine->cluster.readings, &lookup->basis);
    bool is_shared = is_stamped && shares(session) && lookup->batch != NULL;
    sc_buffer bytes = {0};
    copy made = {.born = sc_engine_now(engine)};
    bool answered = sc_probe(&session->state, &session->database, &bytes) &&
                    sc_profile_decode(sc_buffer_text(&bytes), &made.profile);
    bool holds_for_others = answered && !made.profile.init_varies;
    if (holds_for_others && is_stamped) {
        keep(engine, lookup, made, sc_buffer_text(&lookup->basis.stamps));
    }
    if (holds_for_others && is_shared) {
        lookup->ttl = SC_LONGEST_TTL;
        sc_lookup_store(lookup, sc_buffer_text(&bytes), 0);
    }
    if (answered) {
        sc_state_adopt(&session->state, &made.profile, true);
        session->state.was_asked = true;
    }
    sc_buffer_free(&bytes);
    return answered;
}

static sc_lookup start_lookup(const sc_session *session, uint32_t result_ttl)
{
    uint32_t ttl = session->engine->settings.ttl + result_ttl;
    sc_lookup lookup = {.is_shared = session->state.login_is_secret,
                        .ttl = ttl < SC_LONGEST_TTL ? ttl : SC_LONGEST_TTL,
                        .fails_over = true};
    describe_basis(&lookup.basis);
    return lookup;
}

bool sc_profiles_recall(sc_session *session, uint32_t ttl)
{
    sc_lookup lookup = start_lookup(session, ttl);
    bool found = may_remember(session) && recall(session, &lookup, false);
    sc_lookup_free(&lookup);
    return found;
}

bool sc_profiles_find(sc_session *session, uint32_t ttl)
{
    if (is_connected(session) && !shares(session)) {
        return sc_profiles_confirm(session);
    }
    sc_lookup lookup = start_lookup(session, ttl);
    bool found = may_remember(session) && (recall(session, &lookup, false) || fetch(session, &lookup, false));
    bool is_asked = !found && may_remember(session) && is_connected(session);
    found = found || (is_asked ? ask(session, &lookup) : sc_profiles_confirm(session));
    sc_lookup_free(&lookup);
    return found;
}

bool sc_profiles_confirm(sc_session *session)
{
    if (!is_connected(session) && !session->connect(session->door.link, false)) {
        return false;
    }
    if (!may_remember(session)) {
        return ask(session, NULL);
    }
    sc_lookup lookup = start_lookup(session, 0);
    bool found = recall(session, &lookup, true) || fetch(session, &lookup, true) || ask(session, &lookup);
    sc_lookup_free(&lookup);
    return found;
}

/* None is kept of a login whose init_connect may change the schema. */
static bool has_current_copy(sc_session *session)
{
    sc_engine *engine = session->engine;
    sc_lookup lookup = start_lookup(session, 0);
    write_name(session, &lookup.identity);
    const copy *held = sc_map_get(&engine->profiles.copies, sc_buffer_text(&lookup.identity));
    bool is_current = held != NULL && session->work.started - held->born < lookup.ttl * SC_SECOND;
    if (is_current) {
        sc_verdict verdict =
            sc_readings_judge(engine->cluster.readings, basis_of(held, &lookup), SC_RULES_ALL);
        is_current = sc_verdict_holds(verdict) || verdict.kind == SC_VERDICT_UNANSWERED;
    }
    sc_lookup_free(&lookup);
    return is_current;
}

bool sc_profiles_know_schema(sc_session *session)
{
    return session->state.had_profile || (may_remember(session) && has_current_copy(session));
}

bool sc_profiles_ask(sc_session *session)
{
    return ask(session, NULL);
}
