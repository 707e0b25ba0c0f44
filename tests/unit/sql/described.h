/* A classification as one line of text, for tests to compare.
 *
 * The kind comes first, then flags, then each name with a letter for each of its uses (Table, Insert, Update,
 * Delete, trunCate, Function, Procedure, coLumn, + created, - removed, ~ altered, = redefined), then
 * assignments. */
#ifndef TESTS_SQL_DESCRIBED_H
#define TESTS_SQL_DESCRIBED_H

#include "lib/sql/statement.h"

static inline void describe_names(const sc_statement *statement, sc_buffer *out)
{
    static const char letters[] = "TIUDCFPL+-~=";
    for (size_t i = 0; i < statement->name_count; i++) {
        const sc_name *name = &statement->names[i];
        sc_buffer_printf(out, " %.*s%s%.*s:", SC_TEXT_ARGUMENTS(name->schema),
                         name->schema.length > 0 ? "." : "", SC_TEXT_ARGUMENTS(name->name));
        for (size_t bit = 0; letters[bit] != '\0'; bit++) {
            sc_buffer_append(out, &letters[bit], (name->flags >> bit) & 1);
        }
    }
}

/* Replaces the contents of `out`, and returns them with a NUL at the end. */
static inline const char *describe(const sc_statement *statement, sc_buffer *out)
{
    static const char *const kinds[] = {"unknown",   "read", "write", "truncate", "ddl",
                                        "call",      "set",  "use",   "begin",    "end",
                                        "savepoint", "next", "lock",  "unlock",   "harmless"};
    static const char *const diagnostics[] = {"", " diagnostics", " found_rows", " only_found_rows"};
    sc_buffer_assign(out, sc_text_of(kinds[statement->kind]));
    if (statement->kind != SC_STATEMENT_UNKNOWN) {
        bool uncacheable = statement->kind == SC_STATEMENT_READ && statement->uncacheable != NULL;
        sc_buffer_printf(out, "%s%s%s%s%s%s%s", uncacheable ? " uncacheable" : "",
                         statement->writes_unknown ? " anything" : "",
                         statement->temporary ? " temporary" : "", statement->computed ? " computed" : "",
                         statement->counts_found_rows ? " counts" : "", statement->skips_rows ? " skips" : "",
                         diagnostics[statement->diagnostics]);
        sc_buffer_printf(out, "%s%s%s", statement->uses_present_time ? " now" : "",
                         statement->locks_rows ? " locks" : "", statement->opens_snapshot ? " snapshot" : "");
        sc_buffer_printf(out, "%s%s", statement->changes_keys ? " keys" : "",
                         statement->may_commit ? " commits" : "");
        describe_names(statement, out);
        for (size_t i = 0; i < statement->assignment_count; i++) {
            sc_buffer_printf(out, " %.*s=%.*s", SC_TEXT_ARGUMENTS(statement->assignments[i].name),
                             SC_TEXT_ARGUMENTS(statement->assignments[i].value));
        }
        if (statement->subject.length > 0) {
            sc_buffer_printf(out, " <%.*s>", SC_TEXT_ARGUMENTS(statement->subject));
        }
    }
    if (statement->rest.length > 0) {
        sc_buffer_printf(out, " |%.*s", SC_TEXT_ARGUMENTS(statement->rest));
    }
    sc_buffer_append_byte(out, '\0');
    return out->data;
}

#endif
