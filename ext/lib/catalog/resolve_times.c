/* Gives sql/times.h the texts of a read and the types of its tables' columns. Most reads have no TIME
 * anywhere, and are not looked at again. */
#include "lib/catalog/resolve_walk.h"

#include "lib/base/memory.h"
#include "lib/sql/times.h"

static unsigned of_table(const sc_table *table, sc_text name)
{
    unsigned findings = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        if (name.length == 0 || sc_text_equal_folded(name, table->columns[i].name)) {
            findings |= sc_times_of_type(table->columns[i].data_type);
        }
    }
    return findings;
}

static unsigned of_column(void *context, sc_text name)
{
    const sc_walk *walk = context;
    unsigned findings = 0;
    for (size_t i = 0; i < walk->source_count; i++) {
        findings |= walk->sources[i].record != NULL ? of_table(&walk->sources[i].record->table, name) : 0;
    }
    return findings;
}

void sc_walk_add_source(sc_walk *walk, sc_time_source source)
{
    walk->sources = sc_grow(walk->sources, &walk->source_capacity, walk->source_count + 1, sizeof(source));
    walk->sources[walk->source_count++] = source;
    walk->has_times |= source.record != NULL
                           ? (of_table(&source.record->table, SC_TEXT("")) & SC_TIMES_TIME) != 0
                           : sc_code_statement(source.code)->names_time;
}

static bool has_formula_that_takes_today(const sc_record *record, sc_times_columns columns)
{
    for (const sc_code *formula = record->formulas; formula != NULL; formula = formula->next) {
        if (sc_times_take_today(sc_times_find(&formula->dialect, formula->text, false, columns))) {
            return true;
        }
    }
    return false;
}

bool sc_walk_takes_today(sc_walk *walk, const sc_statement *statement)
{
    if (statement->kind != SC_STATEMENT_READ || !(walk->has_times || statement->names_time)) {
        return false;
    }
    sc_times_columns columns = {of_column, walk};
    sc_text text = {statement->text.data, statement->text.length - statement->rest.length};
    unsigned findings = sc_times_find(walk->resolver->dialect, text, false, columns);
    for (size_t i = 0; i < walk->source_count; i++) {
        const sc_time_source *source = &walk->sources[i];
        if (source->code != NULL) {
            findings |= sc_times_find(&source->code->dialect, source->code->text, true, columns);
        } else if (has_formula_that_takes_today(source->record, columns)) {
            return true;
        }
    }
    return sc_times_take_today(findings);
}
