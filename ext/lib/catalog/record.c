#include "lib/catalog/catalog_data.h"
#include "lib/catalog/table.h"

void sc_record_subjects(const sc_record *record, sc_tables *subjects)
{
    sc_tables_add(subjects, record->schema, SC_TEXT(""));
}

uint32_t sc_record_life(const sc_record *record, uint32_t ttl)
{
    (void)record;
    return ttl;
}

const sc_table *sc_table_find(const sc_records *records, sc_text schema, sc_text name)
{
    (void)records;
    (void)schema;
    (void)name;
    return NULL;
}
