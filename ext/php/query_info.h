/* SelectCache\QueryInfo. */
#ifndef SC_PHP_QUERY_INFO_H
#define SC_PHP_QUERY_INFO_H

#include "lib/statement/report.h"
#include "php/module.h"

void sc_query_info_create(const sc_report *report, zval *info);

#endif
