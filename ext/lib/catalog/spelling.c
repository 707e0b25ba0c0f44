#include "lib/catalog/spelling.h"

#include "lib/catalog/loader.h"

/* clang-format off */
static const char ALIKE[] =
    SC_BYTES("TABLE_SCHEMA") ", " SC_BYTES("TABLE_NAME") " FROM information_schema.TABLES"
    " WHERE " SC_BYTES("LOWER(TABLE_SCHEMA)") " = " SC_BYTES("LOWER($)")
    " AND " SC_BYTES("LOWER(TABLE_NAME)") " = " SC_BYTES("LOWER(#)");
/* clang-format on */

static void add_name(void *found, const sc_text *columns, size_t count)
{
    if (count == 2 && columns[0].data != NULL && columns[1].data != NULL) {
        sc_buffer quoted = {0};
        sc_append_quoted_name(&quoted, columns[0], columns[1]);
        sc_buffer_put_field(found, sc_buffer_text(&quoted));
        sc_buffer_free(&quoted);
    }
}

bool sc_spelling_find(const sc_database *database, sc_text schema, sc_text name, sc_buffer *found)
{
    sc_loader loader = {.database = database, .key = {.schema = schema, .name = name}};
    sc_loader_select(&loader, ALIKE, add_name, found);
    return loader.status == SC_LOAD_DONE;
}
