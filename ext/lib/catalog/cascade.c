#include "lib/catalog/cascade.h"

void sc_cascade_put(sc_buffer *list, const sc_cascade *cascade)
{
    sc_buffer_put_field(list, cascade->parent_schema);
    sc_buffer_put_field(list, cascade->parent_name);
    sc_buffer_put_field(list, cascade->child_schema);
    sc_buffer_put_field(list, cascade->child_name);
    sc_buffer_put_field(list, cascade->columns);
    sc_buffer_put_number(list, cascade->on_update);
    sc_buffer_put_number(list, cascade->on_delete);
    sc_buffer_put_number(list, cascade->may_set_default);
}

bool sc_cascade_next(sc_reader *list, sc_cascade *cascade)
{
    if (list->rest.length == 0) {
        return false;
    }
    cascade->parent_schema = sc_reader_field(list);
    cascade->parent_name = sc_reader_field(list);
    cascade->child_schema = sc_reader_field(list);
    cascade->child_name = sc_reader_field(list);
    cascade->columns = sc_reader_field(list);
    cascade->on_update = (unsigned)sc_reader_number(list);
    cascade->on_delete = (unsigned)sc_reader_number(list);
    cascade->may_set_default = sc_reader_number(list) != 0;
    return !list->failed;
}
