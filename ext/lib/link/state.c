#include "lib/link/state.h"

#include <unistd.h>
#include <xxhash.h>

#include "lib/base/memory.h"
#include "lib/base/reader.h"

void sc_state_start(sc_state *state, const sc_origin *origin, const sc_digest *secret)
{
    *state = (sc_state){
        .login = sc_digest_of(secret, (sc_text[]){origin->address, origin->user, origin->password}, 3),
        .login_is_secret = secret != NULL || origin->password.length > 0,
        .address = XXH3_64bits(origin->address.data, origin->address.length),
        .logged_in = origin->logged_in,
        .process = getpid(),
        .is_reused = origin->is_reused,
        .is_singular = origin->may_keep_role};
    sc_buffer_put_field(&state->origin, origin->charset);
    sc_buffer_append_text(&state->origin, origin->options);
    sc_state_use(state, origin->schema);
}

void sc_state_free(sc_state *state)
{
    sc_buffer_free(&state->origin);
    sc_buffer_free(&state->named_schema);
    sc_buffer_free(&state->variables);
    sc_buffer_free(&state->schema);
    sc_buffer_free(&state->texts);
    sc_temporaries_free(&state->temporaries);
}

const sc_digest *sc_state_context(sc_state *state)
{
    if (!state->context_is_current) {
        sc_text parts[] = {sc_digest_text(&state->login), sc_buffer_text(&state->origin),
                           sc_buffer_text(&state->named_schema), sc_buffer_text(&state->variables)};
        state->context = sc_digest_of(NULL, parts, SC_COUNT(parts));
        state->context_is_current = true;
    }
    return &state->context;
}

/* Empty unless one was set. */
static sc_text role_of(const sc_state *state)
{
    for (sc_reader reader = {.rest = sc_buffer_text(&state->variables)}; reader.rest.length > 0;) {
        sc_text name = sc_reader_field(&reader);
        sc_text value = sc_reader_field(&reader);
        if (sc_text_equal(name, SC_TEXT("role"))) {
            return value;
        }
    }
    return SC_TEXT("");
}

sc_digest sc_state_account(const sc_state *state)
{
    sc_text role = role_of(state);
    return role.length > 0 ? sc_digest_of(NULL, (sc_text[]){sc_digest_text(&state->login), role}, 2)
                           : state->login;
}

sc_digest sc_state_catalog(const sc_state *state)
{
    uint64_t id = sc_instance_id(state->instance);
    sc_text parts[] = {sc_digest_text(&state->login), role_of(state), {(const char *)&id, sizeof(id)}};
    return sc_digest_of(NULL, parts, SC_COUNT(parts));
}

bool sc_state_may_have_set_role(const sc_state *state)
{
    return state->is_singular || role_of(state).length > 0;
}

static void forget_profile(sc_state *state)
{
    state->has_profile = state->probed = state->was_asked = false;
}

void sc_state_set_instance(sc_state *state, sc_instance instance, sc_moment asked)
{
    if (sc_instance_id(instance) != sc_instance_id(state->instance)) {
        forget_profile(state);
    }
    state->instance = instance;
    state->instance_at = asked;
}

static const char *unfitness_of(const sc_profile *profile)
{
    if (sc_dialect_is_too_old(&profile->dialect)) {
        return "the database is older than MySQL 8.0 or MariaDB 10.3";
    }
    if (profile->isolation == SC_ISOLATION_READ_UNCOMMITTED) {
        return "the isolation level is READ UNCOMMITTED";
    }
    return profile->auto_is_null ? "sql_auto_is_null is on" : NULL;
}

void sc_state_adopt(sc_state *state, const sc_profile *profile, bool describes_this_connection)
{
    sc_text schema = {profile->schema, profile->schema_length};
    if (profile->init_varies && !state->init_is_followed) {
        state->init_is_followed = true;
        sc_state_obscure_temporaries(state);
    }
    if (state->schema_is_unsure || profile->init_varies ||
        (schema.length == 0 && state->named_schema.length > 0)) {
        sc_state_use(state, schema);
    }
    sc_buffer_assign(&state->schema, schema);
    state->profile = profile->digest;
    state->dialect = profile->dialect;
    state->unfit = unfitness_of(profile);
    state->limits_rows = profile->limits_rows;
    state->levels.session = describes_this_connection ? profile->isolation : state->levels.session;
    state->has_profile = state->had_profile = true;
    state->probed = describes_this_connection;
    state->probe_is_due = false;
}

/* Variables of one family overwrite each other, so among them the order of the SETs counts. */
static sc_text family_of(sc_text name)
{
    static const char *const families[][2] = {
        {"names", "character"},     {"character", "character"},   {"collation", "character"},
        {"isolation", "isolation"}, {"big_selects", "join_size"}, {"join_size", "join_size"},
    };
    for (size_t i = 0; i < SC_COUNT(families); i++) {
        if (sc_text_contains_folded(name, families[i][0])) {
            return sc_text_of(families[i][1]);
        }
    }
    return name;
}

static bool sorts_after(sc_text left, sc_text right)
{
    return left.length != right.length ? left.length > right.length
                                       : memcmp(left.data, right.data, left.length) > 0;
}

static void put_variable(sc_buffer *variables, sc_text name, sc_text value)
{
    sc_buffer_put_field(variables, name);
    sc_buffer_put_field(variables, value);
}

void sc_state_set(sc_state *state, sc_text name, sc_text value)
{
    sc_buffer updated = {0};
    sc_text family = family_of(name);
    bool placed = false;
    for (sc_reader reader = {.rest = sc_buffer_text(&state->variables)}; reader.rest.length > 0;) {
        sc_text other = sc_reader_field(&reader);
        sc_text other_value = sc_reader_field(&reader);
        if (!placed && sorts_after(family_of(other), family)) {
            put_variable(&updated, name, value);
            placed = true;
        }
        if (!sc_text_equal(other, name)) {
            put_variable(&updated, other, other_value);
        }
    }
    if (!placed) {
        put_variable(&updated, name, value);
    }
    sc_buffer_free(&state->variables);
    state->variables = updated;
    state->context_is_current = false;
}

void sc_state_use(sc_state *state, sc_text schema)
{
    sc_buffer_assign(&state->named_schema, schema);
    sc_buffer_assign(&state->schema, schema);
    state->context_is_current = false;
    state->schema_is_unsure = false;
    /* Any other name is in the connection's character set, and catalogs are in UTF-8. */
    if (!sc_text_is_ascii(schema)) {
        forget_profile(state);
    }
}

void sc_state_observe(sc_state *state, uint16_t status)
{
    state->in_transaction = (status & SC_STATUS_IN_TRANSACTION) != 0;
    state->autocommit_is_off = (status & SC_STATUS_AUTOCOMMIT) == 0;
    state->no_backslash_escapes = (status & SC_STATUS_NO_BACKSLASH_ESCAPES) != 0;
    state->status_is_unsure = false;
}

void sc_state_obscure_settings(sc_state *state)
{
    if (state->in_transaction || state->status_is_unsure || state->levels.is_apart) {
        sc_levels_set_apart(&state->levels, SC_ISOLATION_UNKNOWN);
    }
    state->levels.session = SC_ISOLATION_UNKNOWN;
    state->opaque = state->is_singular = true;
    forget_profile(state);
}

void sc_state_obscure_temporaries(sc_state *state)
{
    sc_state_obscure_settings(state);
    sc_levels_set_apart(&state->levels, SC_ISOLATION_UNKNOWN); /* such code may run SET TRANSACTION too */
    state->may_have_unseen_temporaries = true;
    sc_temporaries_obscure(&state->temporaries);
}

const char *sc_state_obstacle(const sc_state *state, bool caches_transactions)
{
    if (state->in_transaction && !caches_transactions) {
        return "in a transaction";
    }
    if (state->autocommit_is_off && !caches_transactions) {
        return "autocommit is off";
    }
    if (state->status_is_unsure) {
        return "a transaction may be open after an error";
    }
    if (state->in_xa) {
        return "in an XA transaction";
    }
    if (state->locks_tables) {
        return "under LOCK TABLES";
    }
    if (state->next_transaction_is_set && !state->in_transaction && !state->autocommit_is_off) {
        return "after SET TRANSACTION";
    }
    return state->has_profile && state->unfit != NULL ? state->unfit : state->ruined;
}

bool sc_state_is_idle(const sc_state *state)
{
    return !state->in_transaction && !state->autocommit_is_off && !state->status_is_unsure &&
           !state->locks_tables && !state->next_transaction_is_set;
}

static void apply_assignments(sc_state *state, const sc_statement *statement)
{
    for (size_t i = 0; i < statement->assignment_count; i++) {
        const sc_assignment *assignment = &statement->assignments[i];
        /* Reads are cached only while it is on, and most programs that switch it do so again and again. */
        if (sc_text_equal(assignment->name, SC_TEXT("autocommit"))) {
            continue;
        }
        sc_state_set(state, assignment->name, assignment->value);
        if (sc_text_equal(assignment->name, SC_TEXT("character set"))) {
            /* That form takes the collation from the schema that is current now. */
            sc_state_set(state, SC_TEXT("character set of"), sc_buffer_text(&state->named_schema));
        }
        forget_profile(state);
    }
}

static void apply_isolation(sc_state *state, const sc_statement *statement)
{
    for (size_t i = 0; i < statement->assignment_count; i++) {
        if (!sc_text_equal(statement->assignments[i].name, SC_TEXT("transaction_isolation"))) {
            continue;
        }
        sc_isolation level = sc_isolation_named(statement->assignments[i].value);
        if (statement->kind == SC_STATEMENT_NEXT_TRANSACTION) {
            sc_levels_set_apart(&state->levels, level);
        } else if (statement->kind == SC_STATEMENT_SET) {
            sc_levels_set_session(&state->levels, level, state->in_transaction);
        }
    }
}

void sc_state_follow_isolation(sc_state *state, sc_statement_kind kind, bool hides_set_transaction)
{
    sc_levels_follow(&state->levels, kind, state->in_transaction);
    if (hides_set_transaction) {
        sc_levels_set_apart(&state->levels, SC_ISOLATION_UNKNOWN);
    }
}

sc_isolation sc_state_isolation(const sc_state *state)
{
    return sc_levels_present(&state->levels);
}

void sc_state_apply(sc_state *state, const sc_statement *statement)
{
    apply_isolation(state, statement);
    if (statement->kind == SC_STATEMENT_SET) {
        apply_assignments(state, statement);
    } else if (statement->kind == SC_STATEMENT_USE) {
        sc_state_use(state, statement->subject);
    } else if (statement->kind == SC_STATEMENT_DDL &&
               !sc_temporaries_apply(&state->temporaries, sc_buffer_text(&state->schema), statement)) {
        sc_state_obscure_temporaries(state);
    }
}
