#include "follow/effects.h"

#include "follow/notes.h"
#include "lib/analysis/cascades.h"
#include "lib/analysis/narrow.h"
#include "lib/base/memory.h"
#include "lib/base/reader.h"
#include "lib/catalog/lost.h"
#include "lib/clocks/clocks.h"
#include "lib/notes/overlap.h"

enum {
    WRITE_EVENTS = SC_NAME_INSERT | SC_NAME_UPDATE | SC_NAME_DELETE | SC_NAME_TRUNCATE,
};

static const sc_table *table_of_rows(const follow_write *write, const sc_records *records)
{
    const sc_name *name = &write->statement.names[0];
    return write->lacks_details ? NULL : sc_table_find(records, name->schema, name->name);
}

/* An update cascades only if it changes a column that a foreign key refers to. */
static void resolve_rows(const follow_write *write, const sc_resolver *resolver, sc_footprint *footprint)
{
    const sc_name *name = &write->statement.names[0];
    const sc_table *table = name->flags == SC_NAME_UPDATE ? table_of_rows(write, &resolver->records) : NULL;
    sc_name *columns = NULL;
    size_t count = 0;
    if (table != NULL) {
        columns = follow_changed_columns(table, sc_buffer_text(&write->details), &count);
    }
    sc_resolve_rows(resolver, name, columns, count, footprint);
    free(columns);
}

static sc_text schema_of(const follow_write *write, const sc_name *name)
{
    return name->schema.length > 0 ? name->schema : write->schema;
}

static bool is_among(void *tables, sc_text schema, sc_text table)
{
    sc_tables name = {0};
    sc_tables_add(&name, schema, table);
    bool yes = sc_tables_hold(sc_buffer_text(tables), sc_text_of(name.data));
    sc_buffer_free(&name);
    return yes;
}

/* The write has run, so a target that is missing was temporary, or DDL further on in the binlog tells of it.
 */
static void resolve_gone_targets(const follow_write *write, const sc_resolver *resolver,
                                 sc_footprint *footprint, sc_tables *gone)
{
    for (size_t i = 0; i < write->statement.name_count; i++) {
        const sc_name *name = &write->statement.names[i];
        sc_text schema = schema_of(write, name);
        if ((name->flags & WRITE_EVENTS) && (write->is_rows || (name->flags & SC_NAME_TABLE)) &&
            sc_table_is_gone(&resolver->records, schema, name->name)) {
            sc_resolve_lost(resolver, schema, name->name, footprint);
            sc_tables_add(&footprint->touched, schema, name->name);
            sc_tables_add(gone, schema, name->name);
        }
    }
}

void follow_effects_resolve(const follow_write *write, const sc_resolver *resolver, sc_footprint *footprint)
{
    const sc_name *first = &write->statement.names[0];
    sc_tables gone = {0};
    sc_resolver session = *resolver;
    session.schema = write->schema;
    session.dialect = &write->dialect;
    resolve_gone_targets(write, &session, footprint, &gone);
    if (!write->is_rows) {
        session.is_temporary = gone.length > 0 ? is_among : NULL;
        session.context = &gone;
        sc_resolve(&session, &write->statement, footprint);
    } else if (first->flags == SC_NAME_ALTERED) {
        sc_resolve_lost(&session, first->schema, first->name, footprint);
    } else if (gone.length == 0) {
        resolve_rows(write, &session, footprint);
    }
    if (write->uses_temporary) {
        sc_tables_add_all(&footprint->touched, sc_buffer_text(&footprint->writes));
    }
    sc_buffer_free(&gone);
}

/* The binlog has no rows of a cascade, so those follow from the parent's. */
static void add_rows(const follow_write *write, const sc_records *records, const sc_footprint *footprint,
                     sc_changes *changes)
{
    const sc_name *name = &write->statement.names[0];
    const sc_table *table = table_of_rows(write, records);
    sc_buffer note = {0};
    if (table != NULL) {
        follow_note_of_rows(table, name->flags, sc_buffer_text(&write->details), &note);
    }
    sc_tables own = {0};
    sc_tables_add(&own, name->schema, name->name);
    sc_changes logged = {0};
    sc_changes reached = {0};
    sc_changes_add(&logged, sc_text_of(own.data), sc_buffer_text(&note));
    sc_cascades_follow(records, footprint, &logged, &reached);
    sc_text rest = sc_buffer_text(&footprint->writes);
    for (sc_text clock; sc_tables_next(&rest, &clock);) {
        const sc_clock_change *change = sc_changes_find(&reached, clock);
        change = change != NULL ? change : sc_changes_find(&logged, clock);
        if (change == NULL || sc_tables_hold(sc_buffer_text(&footprint->indirect_writes), clock)) {
            sc_changes_add(changes, clock, SC_TEXT(""));
        } else if (!change->is_nothing) {
            sc_changes_add(changes, clock, sc_buffer_text(&change->note));
        }
    }
    sc_changes_free(&reached);
    sc_changes_free(&logged);
    sc_buffer_free(&own);
    sc_buffer_free(&note);
}

/* The binlog tells the first id that a statement generated, even in a trigger, and no count of rows. */
static bool tells_insert_id(const follow_write *write, const sc_footprint *footprint)
{
    unsigned events = 0;
    for (size_t i = 0; i < write->statement.name_count; i++) {
        events |= write->statement.names[i].flags & WRITE_EVENTS;
    }
    return events == SC_NAME_INSERT && footprint->indirect_writes.length == 0;
}

static void add_statements(const follow_write *write, const sc_records *records,
                           const sc_footprint *footprint, sc_changes *changes)
{
    sc_narrow_input input = {
        .dialect = &write->dialect, .schema = write->schema, .records = *records, .footprint = footprint};
    bool tells_id = tells_insert_id(write, footprint);
    sc_buffer note = {0};
    for (sc_reader details = {.rest = sc_buffer_text(&write->details)}; details.rest.length > 0;) {
        sc_write_outcome outcome = {.affected_rows = 1, .insert_id = sc_reader_number(&details)};
        input.sql = sc_reader_field(&details);
        sc_narrowing *narrowing = sc_narrow(&input);
        sc_text rest = sc_buffer_text(&footprint->writes);
        for (sc_text clock; sc_tables_next(&rest, &clock);) {
            if (sc_narrowing_note(narrowing, clock, tells_id && outcome.insert_id != 0 ? &outcome : NULL,
                                  &note)) {
                sc_changes_add(changes, clock, sc_buffer_text(&note));
            }
        }
        sc_narrowing_destroy(narrowing);
    }
    sc_buffer_free(&note);
}

static void add_targets(const follow_write *write, sc_changes *changes)
{
    sc_tables targets = {0};
    for (size_t i = 0; i < write->statement.name_count; i++) {
        const sc_name *name = &write->statement.names[i];
        if (name->flags & WRITE_EVENTS) {
            sc_tables_add(&targets, schema_of(write, name), name->name);
        }
    }
    sc_changes_add_whole(changes, sc_buffer_text(&targets));
    sc_buffer_free(&targets);
}

void follow_effects_add_merged(sc_changes *changes)
{
    sc_tables subject = {0};
    sc_buffer note = {0};
    sc_tables_add(&subject, SC_TEXT(""), SC_SUBJECT_MYISAM);
    sc_note_of_names(sc_buffer_text(&subject), &note);
    sc_changes_add(changes, SC_CLOCK_CATALOG, sc_buffer_text(&note));
    sc_changes_add(changes, SC_CLOCK_EVERYTHING, sc_buffer_text(&note));
    sc_buffer_free(&note);
    sc_buffer_free(&subject);
}

void follow_effects_add(const follow_write *write, const sc_records *records, const sc_footprint *footprint,
                        sc_changes *changes)
{
    if (footprint->touched.length > 0) {
        follow_effects_add_merged(changes);
    }
    if (footprint->writes_unknown && footprint->writes.length == 0) {
        add_targets(write, changes);
    } else if (write->is_rows) {
        add_rows(write, records, footprint, changes);
    } else if (write->lacks_details) {
        sc_changes_add_whole(changes, sc_buffer_text(&footprint->writes));
    } else {
        add_statements(write, records, footprint, changes);
    }
}
