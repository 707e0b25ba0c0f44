#include "lib/statement/memo_scope.h"

#include <xxhash.h>

#include "lib/base/memory.h"
#include "lib/link/settings.h"
#include "lib/statement/instances.h"

static sc_digest login_of(const sc_link *link)
{
    sc_digest account = sc_link_account(link);
    return sc_digest_of(NULL, (sc_text[]){sc_digest_text(&account), sc_buffer_text(&link->named_schema)}, 2);
}

/* What an earlier memo's code has set does not count, since a request in which that one hits lacks it. */
static const sc_digest *settings_of(sc_session_state *session, bool is_nested)
{
    if (!is_nested && !session->has_outer_context) {
        session->outer_context = session->link.context;
        session->has_outer_context = true;
    }
    return is_nested ? &session->link.context : &session->outer_context;
}

static void add(sc_memo_scope *scope, sc_scope_member member)
{
    size_t at = 0;
    while (at < scope->count && memcmp(&scope->members[at], &member, sizeof(member)) < 0) {
        at++;
    }
    if (at == scope->count || memcmp(&scope->members[at], &member, sizeof(member)) != 0) {
        scope->members = sc_grow(scope->members, &scope->capacity, scope->count + 1, sizeof(member));
        memmove(&scope->members[at + 1], &scope->members[at], (scope->count++ - at) * sizeof(member));
        scope->members[at] = member;
    }
}

static size_t count_in_use(const sc_engine *engine)
{
    size_t count = 0;
    const sc_session_state *session = NULL;
    LIST_FOREACH(session, &engine->sessions, siblings)
    {
        count += !session->is_put_away;
    }
    return count;
}

bool sc_memo_scope_find(sc_memo_scope *scope, sc_engine *engine, const sc_text place[2],
                        const sc_memo_login *login, bool is_nested)
{
    const sc_digest *secret = sc_engine_secret(engine);
    scope->is_secret = secret != NULL;
    bool knows_instances = login == NULL;
    /* Of several, the application may never use one, so none is connected for a memo's sake. */
    bool may_connect = count_in_use(engine) == 1;
    sc_session_state *session = NULL;
    LIST_FOREACH(session, &engine->sessions, siblings)
    {
        if (session->is_put_away) {
            continue;
        }
        if (session->link.schema_state == SC_SCHEMA_MAY_BE_OTHER) {
            return false;
        }
        sc_instance instance = sc_instances_find_aside(engine, session, may_connect);
        add(scope, (sc_scope_member){login_of(&session->link), *settings_of(session, is_nested),
                                     instance & ~(sc_instance)SC_INSTANCE_ROUTE, session->link.password});
        knows_instances &= instance != 0;
        scope->is_secret |= session->link.login_is_secret;
    }
    if (login != NULL) {
        sc_text parts[] = {login->dsn, login->user, login->password};
        add(scope, (sc_scope_member){.login = sc_digest_of(NULL, parts, SC_COUNT(parts)),
                                     .password = XXH3_64bits(login->password.data, login->password.length)});
        scope->is_secret |= login->password.length > 0;
        scope->names_login = true;
    }
    sc_text members = {(const char *)scope->members, scope->count * sizeof(*scope->members)};
    /* The workers that share a board see any change of instance, and then invalidate everything. */
    uint64_t pool = knows_instances ? 0 : engine->board->id;
    sc_text parts[] = {SC_TEXT("memo"), place[0], place[1], members, {(const char *)&pool, sizeof(pool)}};
    scope->digest = sc_digest_of(secret, parts, SC_COUNT(parts));
    return true;
}

void sc_memo_scope_identify(const sc_memo_scope *scope, sc_text key, sc_buffer *identity)
{
    sc_buffer_assign(identity, sc_digest_text(&scope->digest));
    sc_buffer_append_text(identity, key);
}

void sc_memo_scope_aim(const sc_memo_scope *scope, sc_engine *engine, sc_text key, sc_lookup *lookup)
{
    lookup->cluster = &engine->cluster;
    lookup->memory = engine->local;
    lookup->is_shared = scope->is_secret;
    sc_memo_scope_identify(scope, key, &lookup->identity);
}

static bool has_login(const sc_memo_scope *scope, sc_digest login)
{
    for (size_t i = 0; i < scope->count; i++) {
        if (memcmp(&scope->members[i].login, &login, sizeof(login)) == 0) {
            return true;
        }
    }
    return scope->names_login;
}

bool sc_memo_scope_has_connection(const sc_memo_scope *scope, const sc_link *link)
{
    return has_login(scope, login_of(link));
}

bool sc_memo_scope_may_have_primary(const sc_memo_scope *scope, const sc_link *besides)
{
    sc_digest own = login_of(besides);
    for (size_t i = 0; i < scope->count && !scope->names_login; i++) {
        if (!(scope->members[i].instance & (SC_INSTANCE_REPLICA | SC_INSTANCE_FOREIGN)) &&
            memcmp(&scope->members[i].login, &own, sizeof(own)) != 0) {
            return true;
        }
    }
    return false;
}

bool sc_memo_scope_has_scope(const sc_memo_scope *scope, const sc_memo_scope *inner)
{
    for (size_t i = 0; i < inner->count; i++) {
        if (!has_login(scope, inner->members[i].login)) {
            return false;
        }
    }
    return true;
}

static bool has_password(const sc_memo_scope *scope, uint64_t password)
{
    for (size_t i = 0; i < scope->count; i++) {
        if (scope->members[i].password == password) {
            return true;
        }
    }
    return false;
}

bool sc_memo_scope_has_password(const sc_memo_scope *scope, const sc_link *link)
{
    return has_password(scope, link->password);
}

bool sc_memo_scope_has_passwords(const sc_memo_scope *scope, const sc_memo_scope *inner)
{
    for (size_t i = 0; i < inner->count; i++) {
        if (!has_password(scope, inner->members[i].password)) {
            return false;
        }
    }
    return true;
}

void sc_memo_scope_free(sc_memo_scope *scope)
{
    free(scope->members);
}
