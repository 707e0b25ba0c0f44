#include "lib/mysql/variables.h"

#include "lib/base/reader.h"
#include "lib/mysql/packet.h"

enum {
    FIRST_MYSQL_ERROR = 1000,
};

static void put_value(void *storage, const sc_text *columns, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sc_buffer_put_field(storage, columns[i].data != NULL ? columns[i] : SC_TEXT(""));
    }
}

sc_variables_status sc_variables_read(const sc_database *database, sc_text sql, sc_buffer *storage,
                                      sc_text *values, size_t count)
{
    storage->length = 0;
    if (!database->query(database->link, sql, put_value, storage)) {
        unsigned error = database->error_number != NULL ? database->error_number(database->link) : 0;
        return error == SC_ERROR_SYNTAX || (error > 0 && error < FIRST_MYSQL_ERROR)
                   ? SC_VARIABLES_NOT_UNDERSTOOD
                   : SC_VARIABLES_FAILED;
    }
    sc_reader reader = {.rest = sc_buffer_text(storage)};
    for (size_t i = 0; i < count; i++) {
        values[i] = sc_reader_field(&reader);
    }
    return reader.failed || reader.rest.length > 0 ? SC_VARIABLES_NOT_UNDERSTOOD : SC_VARIABLES_READ;
}
