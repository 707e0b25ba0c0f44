#include "lib/link/settings.h"

#include "lib/base/memory.h"
#include "lib/base/reader.h"

static void renew_context(sc_link *link)
{
    sc_text parts[] = {sc_digest_text(&link->login), sc_buffer_text(&link->origin),
                       sc_buffer_text(&link->named_schema), sc_buffer_text(&link->variables)};
    link->context = sc_digest_of(NULL, parts, SC_COUNT(parts));
}

sc_text sc_link_variable(const sc_link *link, sc_text name)
{
    for (sc_reader reader = {.rest = sc_buffer_text(&link->variables)}; reader.rest.length > 0;) {
        sc_text other = sc_reader_field(&reader);
        sc_text value = sc_reader_field(&reader);
        if (sc_text_equal(other, name)) {
            return value;
        }
    }
    return SC_TEXT("");
}

static sc_text role_of(const sc_link *link)
{
    return sc_link_variable(link, SC_TEXT("role"));
}

sc_digest sc_link_account(const sc_link *link)
{
    sc_text role = role_of(link);
    return role.length > 0 ? sc_digest_of(NULL, (sc_text[]){sc_digest_text(&link->login), role}, 2)
                           : link->login;
}

sc_digest sc_link_catalog(const sc_link *link)
{
    uint64_t id = sc_instance_id(link->instance);
    sc_text parts[] = {sc_digest_text(&link->login), role_of(link), {(const char *)&id, sizeof(id)}};
    return sc_digest_of(NULL, parts, SC_COUNT(parts));
}

bool sc_link_may_have_set_role(const sc_link *link)
{
    return link->is_atypical || role_of(link).length > 0;
}

void sc_link_set_instance(sc_link *link, sc_instance instance, sc_moment asked)
{
    if (sc_instance_id(instance) != sc_instance_id(link->instance)) {
        link->knowledge = SC_PROFILE_UNKNOWN;
    }
    link->instance = instance;
    link->instance_at = asked;
}

void sc_link_set_profile(sc_link *link, const sc_profile *profile, sc_profile_knowledge knowledge)
{
    sc_text schema = {profile->schema, profile->schema_length};
    if (profile->init_varies && !link->init_varied) {
        link->init_varied = true;
        sc_link_obscure(link, SC_UNSEEN_TEMPORARIES);
    }
    if (link->schema_state == SC_SCHEMA_MAY_BE_OTHER || profile->init_varies ||
        (schema.length == 0 && link->named_schema.length > 0)) {
        sc_link_use(link, schema);
    }
    sc_buffer_assign(&link->schema, schema);
    link->schema_state = SC_SCHEMA_KNOWN;
    link->levels.session = knowledge >= SC_PROFILE_OWN ? profile->isolation : link->levels.session;
    link->profile = *profile;
    link->knowledge = knowledge;
    link->had_profile = true;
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

void sc_link_set(sc_link *link, sc_text name, sc_text value)
{
    sc_buffer updated = {0};
    sc_text family = family_of(name);
    bool placed = false;
    for (sc_reader reader = {.rest = sc_buffer_text(&link->variables)}; reader.rest.length > 0;) {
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
    sc_buffer_free(&link->variables);
    link->variables = updated;
    renew_context(link);
}

/* Takes `variables` up to this assignment, or leaves them as they are. */
static bool pass_through(sc_text *variables, sc_text name, sc_text value)
{
    for (sc_reader reader = {.rest = *variables}; reader.rest.length > 0;) {
        bool is_named = sc_text_equal(sc_reader_field(&reader), name);
        if (sc_text_equal(sc_reader_field(&reader), value) && is_named) {
            *variables = reader.rest;
            return true;
        }
    }
    return false;
}

/* Once a variable has to be set, so have those of its family that follow. */
void sc_link_changes_since(const sc_link *link, sc_text earlier, sc_buffer *changes)
{
    sc_text changed_family = SC_TEXT("");
    for (sc_reader reader = {.rest = sc_buffer_text(&link->variables)}; reader.rest.length > 0;) {
        sc_text name = sc_reader_field(&reader);
        sc_text value = sc_reader_field(&reader);
        if (sc_text_equal(family_of(name), changed_family) || !pass_through(&earlier, name, value)) {
            changed_family = family_of(name);
            put_variable(changes, name, value);
        }
    }
}

bool sc_is_plain_schema(sc_text name)
{
    for (size_t i = 0; i < name.length; i++) {
        char byte = sc_fold(name.data[i]);
        if (!(byte >= 'a' && byte <= 'z') && !(byte >= '0' && byte <= '9') && byte != '_' && byte != '-' &&
            byte != '$' && byte != '.') {
            return false;
        }
    }
    return name.length > 0;
}

void sc_link_use(sc_link *link, sc_text schema)
{
    sc_buffer_assign(&link->named_schema, schema);
    sc_buffer_assign(&link->schema, schema);
    renew_context(link);
    if (link->schema_state == SC_SCHEMA_MAY_BE_OTHER) {
        link->schema_state = SC_SCHEMA_MAY_BE_GONE;
    }
    /* Any other name is in the connection's character set, and catalogs are in UTF-8. */
    if (!sc_text_is_ascii(schema)) {
        link->knowledge = SC_PROFILE_UNKNOWN;
    }
}

void sc_link_obscure(sc_link *link, sc_unseen unseen)
{
    /* Code that may make temporary tables may run SET TRANSACTION too. */
    if (unseen == SC_UNSEEN_TEMPORARIES || link->transaction != SC_TRANSACTION_NONE ||
        link->levels.is_apart) {
        sc_levels_set_apart(&link->levels, SC_ISOLATION_UNKNOWN);
    }
    if (unseen == SC_UNSEEN_TEMPORARIES) {
        sc_temporaries_obscure(&link->temporaries);
    }
    link->levels.session = SC_ISOLATION_UNKNOWN;
    link->unseen = unseen > link->unseen ? unseen : link->unseen;
    link->is_atypical = true;
    link->knowledge = SC_PROFILE_UNKNOWN;
}

static void assign(sc_link *link, sc_statement_kind kind, const sc_assignment *assignment)
{
    bool sets_level = sc_text_equal(assignment->name, SC_TEXT("transaction_isolation"));
    if (sets_level && kind == SC_STATEMENT_NEXT_TRANSACTION) {
        sc_levels_set_apart(&link->levels, sc_isolation_named(assignment->value));
    } else if (sets_level && kind == SC_STATEMENT_SET) {
        sc_levels_set_session(&link->levels, sc_isolation_named(assignment->value),
                              sc_link_in_transaction(link));
    }
    /* Autocommit changes no result, and most programs that switch it do so again and again. */
    if (kind != SC_STATEMENT_SET || sc_text_equal(assignment->name, SC_TEXT("autocommit"))) {
        return;
    }
    sc_link_set(link, assignment->name, assignment->value);
    if (sc_text_equal(assignment->name, SC_TEXT("character set"))) {
        /* That form takes the collation from the schema that is current now. */
        sc_link_set(link, SC_TEXT("character set of"), sc_buffer_text(&link->named_schema));
    }
    link->knowledge = SC_PROFILE_UNKNOWN;
}

void sc_link_apply(sc_link *link, const sc_statement *statement)
{
    for (size_t i = 0; i < statement->assignment_count; i++) {
        assign(link, statement->kind, &statement->assignments[i]);
    }
    if (statement->kind == SC_STATEMENT_USE) {
        sc_link_use(link, statement->subject);
    } else if (statement->kind == SC_STATEMENT_DDL &&
               !sc_temporaries_apply(&link->temporaries, sc_buffer_text(&link->schema), statement)) {
        sc_link_obscure(link, SC_UNSEEN_TEMPORARIES);
    }
}

sc_preparation *sc_link_prepare(const sc_link *link)
{
    sc_text schema = sc_link_schema(link, NULL);
    sc_preparation *preparation = sc_allocate(sizeof(*preparation) + schema.length);
    preparation->context = link->context;
    preparation->is_unknown = link->unseen != SC_UNSEEN_NOTHING;
    preparation->presumes_schema = !link->had_profile;
    preparation->schema_length = schema.length;
    memcpy(preparation->schema, schema.data, schema.length);
    return preparation;
}

sc_text sc_link_schema(const sc_link *link, const sc_preparation *preparation)
{
    if (preparation == NULL) {
        return link->schema_state == SC_SCHEMA_MAY_BE_OTHER ? SC_TEXT("") : sc_buffer_text(&link->schema);
    }
    bool is_unsure = preparation->presumes_schema && link->init_varied;
    return is_unsure ? SC_TEXT("") : (sc_text){preparation->schema, preparation->schema_length};
}
