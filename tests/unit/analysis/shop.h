/* A few tables, and statements narrowed against them as Database would send them. */
#ifndef SC_TESTS_ANALYSIS_SHOP_H
#define SC_TESTS_ANALYSIS_SHOP_H

#include "lib/analysis/narrow.h"

/* In the schema `shop`:
 *
 *     shelf (id PRIMARY KEY, label)
 *     part  (id AUTO_INCREMENT PRIMARY KEY, sku UNIQUE, shelf_id, qty, size ENUM, worth GENERATED,
 *            touched ON UPDATE)
 *     page  (id PRIMARY KEY, hidden INVISIBLE, space TINYINT, title VARBINARY(8), word in a Roman collation,
 *            UNIQUE (space, title))
 *     tag   (name, qty, UNIQUE (name(3)))
 *     audit (id PRIMARY KEY, qty), with triggers
 *
 * Any other name is a view, and no projection. */
sc_narrowing *shop_narrow(sc_narrow_input input, const char *indirect_table);

extern const sc_dialect shop_mysql, shop_mariadb;
extern const char shop_tables[];
extern const size_t shop_tables_size;

#endif
