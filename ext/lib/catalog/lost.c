#include "lib/catalog/lost.h"

#include "lib/catalog/resolve_walk.h"

bool sc_table_is_gone(const sc_records *records, sc_text schema, sc_text name)
{
    const sc_record *record = sc_record_of_table(records, schema, name);
    return record != NULL && !record->exists && (record->rights & SC_RIGHT_SELECT_TABLE);
}

void sc_resolve_lost(const sc_resolver *resolver, sc_text schema, sc_text name, sc_footprint *footprint)
{
    sc_walk walk = {.resolver = resolver, .footprint = footprint};
    sc_record_key key = {.kind = SC_RECORD_TABLE, .schema = schema, .name = name};
    const sc_record *present = sc_may_have_record(schema, name) ? sc_walk_record(&walk, key, false) : NULL;
    if (present == NULL) {
        sc_walk_object(&walk, SC_OBJECTION_EFFECTS, "it is not known which keys referred to " SC_TABLE_FORMAT,
                       SC_TABLE_ARGUMENTS(schema, name));
        return;
    }
    sc_record unknown = {.server = present->server,
                         .rights = present->rights,
                         .rights_hash = present->rights_hash,
                         .engine = SC_TEXT("InnoDB"),
                         .table = {.schema = schema, .name = name, .is_transactional = true}};
    sc_walk_write(&walk, &unknown,
                  &(sc_row_write){.events = SC_NAME_UPDATE | SC_NAME_DELETE, .any_column = true});
    sc_map_free(&walk.visited, NULL);
}
