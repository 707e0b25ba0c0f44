/* Reads the values of settings as people type them. */
#ifndef SC_PHP_INI_VALUES_H
#define SC_PHP_INI_VALUES_H

#include "lib/base/error.h"
#include "lib/base/text.h"

/* Sets `field`; or leaves it alone and returns false, with the cause. */
typedef bool sc_ini_read(sc_text value, void *field, const void *detail, sc_error *error);
typedef sc_ini_read *sc_ini_reader;

typedef struct {
    uint32_t least, most;
    const char *unit; /* that may follow the number */
} sc_ini_range;

sc_ini_read sc_ini_read_number;       /* a uint32_t; `detail` is its sc_ini_range */
sc_ini_read sc_ini_read_switch;       /* a bool */
sc_ini_read sc_ini_read_size;         /* a size_t; `detail` points to the smallest besides 0 */
sc_ini_read sc_ini_read_share;        /* a double */
sc_ini_read sc_ini_read_clock_reuse;  /* a uint32_t, which may be SC_INI_AUTO */
sc_ini_read sc_ini_read_distribution; /* an sc_distribution */
sc_ini_read sc_ini_read_invalidation; /* a bool: whether by rows */
sc_ini_read sc_ini_read_mysqlnd;      /* an sc_mysqlnd_mode */

/* Each is an sc_settings_check. */
bool sc_ini_check_secret(sc_text value, sc_error *error);
bool sc_ini_check_credentials(sc_text value, sc_error *error);
bool sc_ini_check_file(sc_text value, sc_error *error);
bool sc_ini_check_log(sc_text value, sc_error *error);

bool sc_ini_is_off(sc_text value);

/* Whether it is a number that PHP may have made of text such as `On` or `a|b`. */
bool sc_ini_may_be_computed(sc_text value);

#define SC_INI_AUTO UINT32_MAX

/* What selectcache.clock_reuse_ms = auto stands for. */
uint32_t sc_ini_automatic_reuse(bool marks_requests);

#endif
