#include "lib/analysis/postponed.h"

#include "lib/base/memory.h"
#include "lib/base/reader.h"

static sc_name read_name(sc_reader *reader)
{
    sc_name name = {.flags = (unsigned)sc_reader_number(reader)};
    name.schema = sc_reader_field(reader);
    name.name = sc_reader_field(reader);
    return name;
}

static bool holds(const sc_postponed *postponed, sc_name name)
{
    for (sc_reader reader = {.rest = sc_buffer_text(postponed)}; reader.rest.length > 0;) {
        sc_name other = read_name(&reader);
        if (other.flags == name.flags && sc_text_equal(other.name, name.name) &&
            sc_text_equal(other.schema, name.schema)) {
            return true;
        }
    }
    return false;
}

void sc_postponed_add(sc_postponed *postponed, const sc_statement *statement, sc_text schema,
                      const sc_temporaries *temporaries)
{
    for (size_t i = 0; i < statement->name_count; i++) {
        sc_name name = statement->names[i];
        name.schema = name.schema.length > 0 ? name.schema : schema;
        if (sc_temporaries_may_hold(temporaries, name.schema, name.name)) {
            name.flags &= ~(unsigned)SC_NAME_TABLE; /* it may be gone by then */
        }
        if (!holds(postponed, name)) {
            sc_buffer_put_number(postponed, name.flags);
            sc_buffer_put_field(postponed, name.schema);
            sc_buffer_put_field(postponed, name.name);
        }
    }
}

void sc_postponed_resolve(sc_text postponed, sc_resolver resolver, sc_footprint *footprint)
{
    sc_statement all = {.kind = SC_STATEMENT_CALL, .text = SC_TEXT("")}; /* what they read does not matter */
    for (sc_reader reader = {.rest = postponed}; reader.rest.length > 0;) {
        all.names = sc_grow(all.names, &all.name_capacity, all.name_count + 1, sizeof(sc_name));
        all.names[all.name_count++] = read_name(&reader);
    }
    resolver.schema = SC_TEXT("");
    sc_resolve(&resolver, &all, footprint);
    footprint->names_nothing = false;             /* the server found them */
    footprint->diagnostics = SC_DIAGNOSTICS_NONE; /* and their code has run */
    footprint->lacks_routine = false;
    sc_statement_free(&all);
}

/* Empty unless the SET gives it one. */
static sc_text autocommit_value(const sc_statement *statement)
{
    sc_text value = SC_TEXT("");
    for (size_t i = 0; i < statement->assignment_count; i++) {
        if (sc_text_equal(statement->assignments[i].name, SC_TEXT("autocommit"))) {
            value = statement->assignments[i].value;
        }
    }
    return value;
}

static sc_commitment commitment_of_set(const sc_statement *statement, bool autocommit_is_off)
{
    sc_text value = autocommit_value(statement);
    bool turns_on = sc_text_equal(value, SC_TEXT("1")) || sc_text_equal_folded(value, SC_TEXT("on"));
    bool leaves_off = value.length == 0 || sc_text_equal(value, SC_TEXT("0"));
    return autocommit_is_off && turns_on                      ? SC_ENDS_TRANSACTION
           : !statement->computed && (leaves_off || turns_on) ? SC_KEEPS_TRANSACTION
                                                              : SC_MAY_END_TRANSACTION;
}

/* Other DDL has room for a syntax error that is not seen here, and then commits nothing. */
static bool drops_table(const sc_statement *ddl)
{
    return !ddl->writes_unknown && ddl->name_count == 1 && (ddl->names[0].flags & SC_NAME_REMOVED);
}

sc_commitment sc_commitment_of(const sc_statement *statement, bool autocommit_is_off, bool locks_tables)
{
    switch (statement->kind) {
    case SC_STATEMENT_BEGIN:
    case SC_STATEMENT_END:
    case SC_STATEMENT_TRUNCATE:
    case SC_STATEMENT_LOCK:
        return SC_ENDS_TRANSACTION;
    case SC_STATEMENT_UNLOCK:
        return locks_tables ? SC_ENDS_TRANSACTION : SC_KEEPS_TRANSACTION;
    case SC_STATEMENT_DDL:
        return statement->temporary     ? SC_KEEPS_TRANSACTION
               : drops_table(statement) ? SC_ENDS_TRANSACTION
                                        : SC_MAY_END_TRANSACTION;
    case SC_STATEMENT_SET:
        return commitment_of_set(statement, autocommit_is_off);
    case SC_STATEMENT_HARMLESS:
        return statement->commits_nothing ? SC_KEEPS_TRANSACTION : SC_MAY_END_TRANSACTION;
    case SC_STATEMENT_UNKNOWN:
        return SC_MAY_END_TRANSACTION;
    default:
        return SC_KEEPS_TRANSACTION;
    }
}
