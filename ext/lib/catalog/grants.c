#include "lib/catalog/grants.h"

#include <fnmatch.h>
#include <xxhash.h>

#include "lib/base/memory.h"
#include "lib/sql/lexer.h"

enum {
    SELECT_RIGHTS = SC_RIGHT_SELECT_SCHEMA | SC_RIGHT_SELECT_TABLE,
    SCHEMA_RIGHTS = SELECT_RIGHTS | SC_RIGHT_TRIGGER | SC_RIGHT_TEMPORARY, /* that a grant on one gives */
    TABLE_RIGHTS = SC_RIGHT_SELECT_TABLE | SC_RIGHT_TRIGGER,
};

/* How a schema-level grant names its schema, from the closest match on. */
typedef enum {
    LITERALLY,
    BY_ESCAPES, /* `my\_shop` */
    BY_WILDCARDS,
    SPELLINGS,
} spelling;

/* All the lines with one pattern, for the user or for its roles. The server merges those of roles. */
typedef struct {
    bool is_for_roles;
    spelling spelled;
    unsigned rights;
} schema_grant;

/* GRANT privileges ON schema.table TO grantee, or REVOKE ... FROM. */
typedef struct {
    bool revokes;
    unsigned rights;
    sc_token schema;
    sc_token table;
    bool is_for_role; /* on MariaDB; MySQL shows what roles give as the user's own */
} grant_line;

static bool is(sc_token token, const char *text)
{
    return sc_text_equal_folded(token.text, sc_text_of(text));
}

/* Reads up to ON. False for a line without it, which grants a role. */
static bool read_privileges(sc_lexer *lexer, unsigned *rights)
{
    sc_token token = sc_lexer_next(lexer);
    while (token.kind != SC_TOKEN_END && token.kind != SC_TOKEN_BROKEN && !is(token, "ON")) {
        sc_token next = sc_lexer_next(lexer);
        if (is(next, "(")) {
            while (next.kind != SC_TOKEN_END && next.kind != SC_TOKEN_BROKEN && !is(next, ")")) {
                next = sc_lexer_next(lexer);
            }
        } else if (is(token, "ALL")) {
            *rights |= SCHEMA_RIGHTS | SC_RIGHT_PROCESS;
        } else if (is(token, "SELECT")) {
            *rights |= SELECT_RIGHTS;
        } else if (is(token, "TRIGGER")) {
            *rights |= SC_RIGHT_TRIGGER;
        } else if (is(token, "TEMPORARY")) {
            *rights |= SC_RIGHT_TEMPORARY;
        } else if (is(token, "PROCESS")) {
            *rights |= SC_RIGHT_PROCESS;
        }
        token = next;
    }
    return is(token, "ON");
}

/* False for the lines about roles, proxies and routines. */
static bool parse(sc_grants *grants, sc_text text, grant_line *line)
{
    sc_dialect dialect = {.ansi_quotes = true};
    sc_lexer lexer = sc_lexer_start(&dialect, text);
    sc_token verb = sc_lexer_next(&lexer);
    line->revokes = is(verb, "REVOKE");
    if (!line->revokes && !is(verb, "GRANT")) {
        return false;
    }
    if (!read_privileges(&lexer, &line->rights)) {
        grants->has_roles = true;
        return false;
    }
    line->schema = sc_lexer_next(&lexer);
    bool qualified = is(sc_lexer_next(&lexer), ".");
    line->table = sc_lexer_next(&lexer);
    sc_lexer_next(&lexer);
    sc_lexer_next(&lexer);
    sc_text host = sc_lexer_next(&lexer).text;
    line->is_for_role = host.length == 0 || host.data[0] != '@';
    return qualified;
}

/* For free(). */
static char *unquote(sc_token token)
{
    if (token.kind != SC_TOKEN_IDENTIFIER) {
        return sc_text_copy(token.text);
    }
    char *name = sc_allocate(token.text.length);
    sc_string_unquote(token.text, false, name);
    return name;
}

static bool is_named(const sc_grants *grants, sc_text wanted, const char *name)
{
    return (grants->folds_names ? sc_text_equal_folded : sc_text_equal)(sc_text_of(name), wanted);
}

static bool matches_pattern(const sc_grants *grants, const char *pattern, spelling *spelled)
{
    sc_buffer glob = {0};
    for (const char *next = pattern; *next != '\0'; next++) {
        if (*next == '%' || *next == '_') {
            sc_buffer_append_byte(&glob, *next == '%' ? '*' : '?');
            *spelled = BY_WILDCARDS;
        } else {
            *spelled = next[0] == '\\' && *spelled == LITERALLY ? BY_ESCAPES : *spelled;
            next += next[0] == '\\' && next[1] != '\0';
            sc_buffer_append(&glob, (char[]){'\\', *next}, 2);
        }
    }
    sc_buffer_append_byte(&glob, '\0');
    char *schema = sc_text_copy(grants->schema);
    bool matches = fnmatch(glob.data, schema, grants->folds_names ? FNM_CASEFOLD : 0) == 0;
    free(schema);
    sc_buffer_free(&glob);
    return matches;
}

static void read_schema_grant(sc_grants *grants, const grant_line *line, const char *pattern)
{
    spelling spelled = LITERALLY;
    if (grants->partial_revokes ? !is_named(grants, grants->schema, pattern)
                                : !matches_pattern(grants, pattern, &spelled)) {
        return;
    }
    sc_buffer key = {0};
    sc_buffer_printf(&key, "%d%s", line->is_for_role, pattern);
    schema_grant *grant = sc_map_get(&grants->on_schema, sc_buffer_text(&key));
    if (grant == NULL) {
        grant = sc_allocate(sizeof(*grant));
        *grant = (schema_grant){.is_for_roles = line->is_for_role, .spelled = spelled};
        sc_map_put(&grants->on_schema, sc_buffer_text(&key), grant);
    }
    grant->rights |= line->rights & SCHEMA_RIGHTS;
    sc_buffer_free(&key);
}

/* It leaves out the rest of the line, where MariaDB shows the password's hash. Lines may come in any order.
 */
static uint64_t hash_of(const grant_line *line)
{
    uint64_t hash = XXH3_64bits_withSeed(line->schema.text.data, line->schema.text.length,
                                         line->rights << 1 | line->revokes);
    return XXH3_64bits_withSeed(line->table.text.data, line->table.text.length, hash);
}

void sc_grants_read(sc_grants *grants, sc_text text)
{
    grant_line line = {0};
    if (!parse(grants, text, &line)) {
        return;
    }
    grants->hash += hash_of(&line);
    char *schema = unquote(line.schema);
    char *table = unquote(line.table);
    if (line.revokes) {
        /* The line is in the connection's character set, so a name beyond ASCII may be this one. */
        bool applies = is_named(grants, grants->schema, schema) || !sc_text_is_ascii(grants->schema);
        grants->revoked |= applies ? line.rights & SCHEMA_RIGHTS : 0;
    } else if (is(line.schema, "*")) {
        grants->global |= line.rights;
    } else if (is(line.table, "*")) {
        read_schema_grant(grants, &line, schema);
    } else if (is_named(grants, grants->schema, schema) && is_named(grants, grants->table, table)) {
        grants->on_table |= line.rights & TABLE_RIGHTS;
    }
    free(schema);
    free(table);
}

/* Of the grants that match, the server applies only one of the user's and one of its roles': the closest.
 * Among equals a right is sure only if all give it. */
typedef struct {
    bool ranks_escapes_last; /* as MySQL does while a role is active */
    schema_grant user, roles;
} choice;

static void weigh(void *context, sc_text key, void *value)
{
    (void)key;
    choice *chosen = context;
    const schema_grant *grant = value;
    spelling spelled =
        grant->spelled == BY_ESCAPES && chosen->ranks_escapes_last ? BY_WILDCARDS : grant->spelled;
    schema_grant *best = grant->is_for_roles ? &chosen->roles : &chosen->user;
    if (spelled < best->spelled) {
        *best = (schema_grant){.spelled = spelled, .rights = grant->rights};
    } else if (spelled == best->spelled) {
        best->rights &= grant->rights;
    }
}

unsigned sc_grants_finish(sc_grants *grants)
{
    choice chosen = {.ranks_escapes_last = !grants->mariadb && grants->has_roles,
                     .user.spelled = SPELLINGS,
                     .roles.spelled = SPELLINGS};
    sc_map_each(&grants->on_schema, weigh, &chosen);
    sc_map_free(&grants->on_schema, free);
    return (grants->global & ~grants->revoked) | grants->on_table | chosen.user.rights | chosen.roles.rights;
}
