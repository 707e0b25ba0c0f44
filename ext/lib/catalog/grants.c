#include "lib/catalog/grants.h"

#include <fnmatch.h>
#include <xxhash.h>

#include "lib/base/memory.h"
#include "lib/sql/lexer.h"

enum {
    SELECT_RIGHTS = SC_RIGHT_SELECT_SCHEMA | SC_RIGHT_SELECT_TABLE,
    SCHEMA_RIGHTS = SELECT_RIGHTS | SC_RIGHT_TRIGGER, /* all that a grant on a schema can give */
    TABLE_RIGHTS = SC_RIGHT_SELECT_TABLE | SC_RIGHT_TRIGGER,
};

/* Of the schema-level grants that match, the server applies only one for each user or role: one without
 * wildcards if there is any. So a right is sure only if every pattern gives it. */
typedef struct {
    bool has_exact;
    unsigned exact;
    unsigned common;
} grantee_rights;

/* GRANT privileges ON schema.table TO grantee, or REVOKE ... FROM. */
typedef struct {
    bool revokes;
    unsigned rights;
    sc_token schema;
    sc_token table;
    sc_text grantee;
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
        } else if (is(token, "PROCESS")) {
            *rights |= SC_RIGHT_PROCESS;
        }
        token = next;
    }
    return is(token, "ON");
}

/* False for the lines about roles, proxies and routines. */
static bool parse(sc_text text, grant_line *line)
{
    sc_dialect dialect = {.ansi_quotes = true};
    sc_lexer lexer = sc_lexer_start(&dialect, text);
    sc_token verb = sc_lexer_next(&lexer);
    line->revokes = is(verb, "REVOKE");
    if ((!line->revokes && !is(verb, "GRANT")) || !read_privileges(&lexer, &line->rights)) {
        return false;
    }
    line->schema = sc_lexer_next(&lexer);
    bool qualified = is(sc_lexer_next(&lexer), ".");
    line->table = sc_lexer_next(&lexer);
    sc_lexer_next(&lexer);
    line->grantee = sc_lexer_next(&lexer).text;
    return qualified;
}

/* For free(). */
static char *unquote(sc_token token)
{
    if (token.kind != SC_TOKEN_IDENTIFIER) {
        return sc_text_copy(token.text);
    }
    char *name = sc_allocate(token.text.length);
    for (size_t i = 1, length = 0; i + 1 < token.text.length; i++) {
        name[length++] = token.text.data[i];
        i += token.text.data[i] == token.text.data[0];
    }
    return name;
}

static bool is_named(const sc_grants *grants, sc_text wanted, const char *name)
{
    return (grants->folds_names ? sc_text_equal_folded : sc_text_equal)(sc_text_of(name), wanted);
}

static bool matches_pattern(const sc_grants *grants, const char *pattern, bool *exact)
{
    sc_buffer glob = {0};
    *exact = true;
    for (const char *next = pattern; *next != '\0'; next++) {
        if (*next == '%' || *next == '_') {
            sc_buffer_append_byte(&glob, *next == '%' ? '*' : '?');
            *exact = false;
        } else {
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
    bool exact = true;
    if (grants->partial_revokes ? !is_named(grants, grants->schema, pattern)
                                : !matches_pattern(grants, pattern, &exact)) {
        return;
    }
    grantee_rights *grantee = sc_map_get(&grants->grantees, line->grantee);
    if (grantee == NULL) {
        grantee = sc_allocate(sizeof(*grantee));
        grantee->common = SCHEMA_RIGHTS;
        sc_map_put(&grants->grantees, line->grantee, grantee);
    }
    grantee->common &= line->rights;
    if (exact) {
        grantee->has_exact = true;
        grantee->exact = line->rights & SCHEMA_RIGHTS;
    }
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
    if (!parse(text, &line)) {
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

static void add_rights(void *rights, sc_text name, void *value)
{
    (void)name;
    const grantee_rights *grantee = value;
    *(unsigned *)rights |= grantee->has_exact ? grantee->exact : grantee->common;
}

unsigned sc_grants_finish(sc_grants *grants)
{
    unsigned rights = (grants->global & ~grants->revoked) | grants->on_table;
    sc_map_each(&grants->grantees, add_rights, &rights);
    sc_map_free(&grants->grantees, free);
    return rights;
}
