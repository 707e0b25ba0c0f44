#include "lib/cache/profiles.h"

#include <limits.h>
#include <unistd.h>

#include "lib/base/memory.h"
#include "lib/link/probe.h"
#include "lib/link/settings.h"

/* Should a login share a profile from just before a change, the repeat of that change's tick outdates it. */
#define SHARING_TIME (5 * SC_SECOND)

enum {
    MOST_BYTES = 1024 * 1024,
};

/* The value that a profile's entry holds. */
typedef struct {
    sc_profile profile;
    sc_moment held_at; /* by the reading that last confirmed it */
} copy;

typedef struct {
    sc_profiles *profiles;
    sc_link *link;
    sc_moment now;
    uint32_t ttl;
    bool confirms; /* the profile is to count as the link's own */
    sc_lookup lookup;
} search;

void sc_profiles_reset(sc_profiles *profiles, const sc_cluster *cluster)
{
    profiles->cluster = cluster;
    profiles->memory = profiles->memory != NULL ? profiles->memory : sc_local_create();
    sc_local_reset(profiles->memory, MOST_BYTES);
    sc_local_use_values(profiles->memory, MOST_BYTES, free);
    sc_buffer_free(&profiles->host);
}

void sc_profiles_free(sc_profiles *profiles)
{
    sc_local_destroy(profiles->memory);
    sc_buffer_free(&profiles->host);
}

void sc_profiles_note_change(sc_profiles *profiles, sc_moment moment)
{
    profiles->changed_after = moment > profiles->changed_after ? moment : profiles->changed_after;
}

static bool may_remember(const sc_profiles *profiles, const sc_link *link)
{
    return profiles->cluster->ring != NULL && !link->is_atypical && link->schema_state == SC_SCHEMA_KNOWN;
}

static bool shares(const sc_profiles *profiles, const sc_link *link, sc_moment now)
{
    return link->logged_in == 0 ||
           (now - link->logged_in < SHARING_TIME && link->logged_in > profiles->changed_after);
}

/* A socket may log a user in by who runs the process. */
static void identify(search *work)
{
    const sc_link *link = work->link;
    sc_buffer *host = &work->profiles->host;
    if (host->length == 0) {
        char machine[HOST_NAME_MAX + 1] = "";
        (void)gethostname(machine, sizeof(machine) - 1);
        sc_buffer_printf(host, "profile %u@%s", (unsigned)geteuid(), machine);
    }
    bool is_common = shares(work->profiles, link, work->now);
    sc_buffer *identity = &work->lookup.identity;
    sc_buffer_assign(identity, sc_digest_text(&link->context));
    sc_buffer_put_number(identity, sc_instance_id(link->instance));
    sc_buffer_append_byte(identity, (char)link->is_reused);
    sc_buffer_put_number(identity, is_common ? 0 : (uint64_t)link->logged_in);
    sc_buffer_append_text(identity, sc_buffer_text(host));
    work->lookup.is_private = !is_common;
    work->lookup.is_shared = is_common && link->login_is_secret;
}

/* An older profile will do for a look-up, so that it lasts as long as the entries that were filled under it.
 * So the TTL is not the entry's, and is applied here. */
static void start(search *work, sc_profiles *profiles, sc_link *link, sc_moment now, uint32_t result_ttl)
{
    uint32_t ttl = profiles->cluster->catalog_ttl + result_ttl;
    *work = (search){profiles, link, now, .ttl = ttl < SC_LONGEST_TTL ? ttl : SC_LONGEST_TTL};
    work->lookup.cluster = profiles->cluster;
    work->lookup.memory = profiles->memory;
    work->lookup.is_of_catalog = work->lookup.wants_memory = true;
    work->lookup.ttl = SC_LONGEST_TTL;
    identify(work);
}

static bool is_younger(const search *work, const sc_local_entry *local, uint32_t seconds)
{
    return work->now - sc_local_entry_of(local)->born < seconds * SC_SECOND;
}

static bool adopt(const search *work, sc_local_entry *local)
{
    const copy *held = sc_local_value(local);
    if (held == NULL || !is_younger(work, local, work->ttl)) {
        return false;
    }
    sc_link *link = work->link;
    sc_profile profile = held->profile;
    /* Of a change to sql_mode that no tick told of, the flags show the part that most changes how SQL is
     * read. */
    bool is_connected = work->confirms || link->connect == NULL;
    if ((is_connected || link->has_flags) &&
        profile.dialect.no_backslash_escapes != link->no_backslash_escapes) {
        return false;
    }
    /* The server's default level may have changed since. A snapshot that is taken for READ COMMITTED would
     * have its old rows shared, while the reverse only costs hits. */
    if (profile.isolation == SC_ISOLATION_READ_COMMITTED && link->levels.session != profile.isolation) {
        profile.isolation = SC_ISOLATION_REPEATABLE_READ;
    }
    bool is_own = is_connected && is_younger(work, local, work->profiles->cluster->catalog_ttl);
    sc_link_set_profile(link, &profile, is_own ? SC_PROFILE_OWN : SC_PROFILE_OF_LOGIN);
    return true;
}

static bool recall(search *work)
{
    sc_lookup_status status = sc_lookup_recall(&work->lookup, work->now);
    copy *held = sc_local_value(work->lookup.local);
    if (held == NULL) {
        return false;
    }
    if (status == SC_LOOKUP_FOUND) {
        held->held_at = sc_pool_now(work->profiles->cluster->pool);
    } else if (status != SC_LOOKUP_NO_CLOCKS) {
        sc_profiles_note_change(work->profiles, held->held_at);
        sc_local_drop(work->lookup.local);
        identify(work); /* its login may have turned out to be from before that change */
        return false;
    }
    return adopt(work, work->lookup.local);
}

/* Gives the entry that was just fetched or stored its value. */
static void decode(const sc_lookup *lookup)
{
    copy *made = sc_allocate(sizeof(*made));
    made->held_at = sc_pool_now(lookup->cluster->pool);
    if (lookup->local == NULL || !sc_profile_decode(lookup->found->result, &made->profile) ||
        !sc_local_hold(lookup->local, made, sizeof(*made))) {
        free(made);
    }
}

static bool fetch(search *work)
{
    sc_basis_on_catalog(&work->lookup.basis, SC_TEXT("")); /* it names no table */
    if (!shares(work->profiles, work->link, work->now) || sc_lookup_fetch(&work->lookup) != SC_LOOKUP_FOUND) {
        return false;
    }
    decode(&work->lookup);
    return adopt(work, work->lookup.local);
}

/* After the fetch. It is stored under a stamp from before the probe. */
static bool probe(search *work)
{
    sc_lookup *lookup = &work->lookup;
    bool is_stamped = sc_clocks_stamp_basis(lookup->cluster->clocks, &lookup->basis);
    lookup->asked = sc_pool_now(lookup->cluster->pool);
    sc_buffer bytes = {0};
    bool answered = sc_probe(work->link, &bytes);
    if (answered && is_stamped && !work->link->profile.init_varies) {
        sc_lookup_store(lookup, sc_buffer_text(&bytes), 0, 0);
        decode(lookup);
    }
    sc_buffer_free(&bytes);
    return answered;
}

bool sc_profiles_recall(sc_profiles *profiles, sc_link *link, sc_moment now, uint32_t ttl)
{
    search work;
    start(&work, profiles, link, now, ttl);
    bool found = may_remember(profiles, link) && recall(&work);
    sc_lookup_free(&work.lookup);
    return found;
}

bool sc_profiles_find(sc_profiles *profiles, sc_link *link, sc_moment now, uint32_t ttl)
{
    bool is_connected = link->connect == NULL;
    if (!may_remember(profiles, link) || (is_connected && !shares(profiles, link, now))) {
        return sc_profiles_confirm(profiles, link, now);
    }
    search work;
    start(&work, profiles, link, now, ttl);
    bool found = recall(&work) || fetch(&work) ||
                 (is_connected ? probe(&work) : sc_profiles_confirm(profiles, link, now));
    sc_lookup_free(&work.lookup);
    return found;
}

bool sc_profiles_confirm(sc_profiles *profiles, sc_link *link, sc_moment now)
{
    if (!sc_link_connect(link, false)) {
        return false;
    }
    search work;
    start(&work, profiles, link, now, 0);
    work.confirms = true;
    bool found =
        may_remember(profiles, link) ? recall(&work) || fetch(&work) || probe(&work) : sc_probe(link, NULL);
    sc_lookup_free(&work.lookup);
    return found;
}

/* None is kept of a login whose init_connect may change the schema. */
bool sc_profiles_know_schema(sc_profiles *profiles, sc_link *link, sc_moment now)
{
    if (link->had_profile || !may_remember(profiles, link)) {
        return link->had_profile;
    }
    search work;
    start(&work, profiles, link, now, 0);
    sc_local_entry *local = sc_local_find(profiles->memory, sc_buffer_text(&work.lookup.identity));
    sc_lookup_free(&work.lookup);
    if (sc_local_value(local) == NULL || !is_younger(&work, local, work.ttl)) {
        return false;
    }
    sc_verdict verdict = sc_local_judge(local, profiles->cluster->clocks);
    return sc_verdict_holds(verdict) || verdict.kind == SC_VERDICT_UNANSWERED;
}
