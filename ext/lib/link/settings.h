/* What decides a link's results besides the data: its login, schema, variables, instance and profile. */
#ifndef SC_LINK_SETTINGS_H
#define SC_LINK_SETTINGS_H

#include "lib/link/link.h"

/* The login and its role; and those with the instance, which decide what information_schema shows. */
sc_digest sc_link_account(const sc_link *link);
sc_digest sc_link_catalog(const sc_link *link);

/* Whether it may have another role than its login gave it. A role outlives a change of user. */
bool sc_link_may_have_set_role(const sc_link *link);

void sc_link_set_instance(sc_link *link, sc_instance instance, sc_moment asked);
void sc_link_set_profile(sc_link *link, const sc_profile *profile, sc_profile_knowledge knowledge);
void sc_link_use(sc_link *link, sc_text schema);

/* Whether the name, in backticks, reads the same in every dialect. */
bool sc_is_plain_schema(sc_text name);

/* For this folder. The first is empty unless the variable was set. The second gives the fewest assignments
 * that lead from an earlier value of `variables` to the present one, in the same form. */
sc_text sc_link_variable(const sc_link *link, sc_text name);
void sc_link_changes_since(const sc_link *link, sc_text earlier, sc_buffer *changes);

/* For this folder: a variable was set, or something happened that could not be followed. */
void sc_link_set(sc_link *link, sc_text name, sc_text value);
void sc_link_obscure(sc_link *link, sc_unseen unseen);

/* For this folder: follows a SET, USE or DDL statement that succeeded. */
void sc_link_apply(sc_link *link, const sc_statement *statement);

/* The schema and settings that a statement was prepared under. */
typedef struct {
    sc_digest context;
    bool is_unknown;
    bool presumes_schema; /* to be the login's, which init_connect may have changed */
    size_t schema_length;
    char schema[];
} sc_preparation;

/* Release it with free(). */
sc_preparation *sc_link_prepare(const sc_link *link);

/* Whether there is a preparation, and it was made in another context than the present one. */
static inline bool sc_link_prepared_otherwise(const sc_link *link, const sc_preparation *preparation)
{
    return preparation != NULL && memcmp(&preparation->context, &link->context, sizeof(sc_digest)) != 0;
}

/* Whether preparing that statement now would surely meet the same schema and settings. */
static inline bool sc_link_is_as_prepared(const sc_link *link, const sc_preparation *preparation)
{
    return link->unseen == SC_UNSEEN_NOTHING && link->schema_state != SC_SCHEMA_MAY_BE_OTHER &&
           !sc_link_prepared_otherwise(link, preparation);
}

/* The one that a statement's names are in; empty if that is not known. `preparation` may be NULL. */
sc_text sc_link_schema(const sc_link *link, const sc_preparation *preparation);

#endif
