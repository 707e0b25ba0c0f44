#include "php/query_info.h"

#include <zend_enum.h>

ZEND_METHOD(SelectCache_QueryInfo, __construct)
{
    ZEND_PARSE_PARAMETERS_NONE();
}

static void list_tables(sc_text clocks, zval *list)
{
    array_init(list);
    for (sc_text name; sc_tables_next(&clocks, &name);) {
        if (memchr(name.data, '.', name.length) != NULL) {
            add_next_index_stringl(list, name.data, name.length);
        }
    }
}

void sc_query_info_create(const sc_report *report, zval *info)
{
    static const char *const cases[] = {
        [SC_OUTCOME_HIT] = "Hit", [SC_OUTCOME_MISS] = "Miss", [SC_OUTCOME_BYPASS] = "Bypass"};
    zval values[5];
    ZVAL_OBJ_COPY(&values[0], zend_enum_get_case_cstr(sc_outcome_class, cases[report->outcome]));
    ZVAL_STRING(&values[1], sc_report_reason(report));
    list_tables(sc_buffer_text(&report->clocks), &values[2]);
    if (report->node != NULL) {
        ZVAL_STRING(&values[3], sc_node_name(report->node));
    } else {
        ZVAL_NULL(&values[3]);
    }
    ZVAL_DOUBLE(&values[4], (double)report->time / SC_SECOND);

    object_init_ex(info, sc_query_info_class);
    for (int i = 0; i < 5; i++) {
        sc_php_initialise_property(Z_OBJ_P(info), i, &values[i]);
    }
}
