/* What phpinfo() and `php --ri selectcache` show. */
#include "config.h"

#include "php/globals.h"

#include <ext/standard/info.h>

const char *sc_info_obstacle(sc_engine *engine, sc_error *cause)
{
    if (engine->settings.fault != NULL) {
        return engine->settings.fault;
    }
    if (!sc_engine_has_servers(engine)) {
        return "selectcache.servers is empty";
    }
    sc_error lists;
    if (sc_agreement_is_broken(engine->agreement, &lists)) {
        SC_ERROR_SET(cause, "hosts have no clock server in common: %.210s", lists.message);
        return cause->message;
    }
    if (!sc_clocks_state(engine->cluster.clocks).answers) {
        return "no clock server answers";
    }
    sc_reason halt = sc_engine_halt(engine);
    return halt != SC_REASON_NONE ? sc_reason_text(halt) : NULL;
}

static void print_state(const char *title, const char *obstacle)
{
    sc_buffer line = {0};
    sc_buffer_printf(&line, "%s%s",
                     obstacle == NULL ? "active" : "inactive: ", obstacle == NULL ? "" : obstacle);
    php_info_print_table_row(2, title, line.data);
    sc_buffer_free(&line);
}

static void print_clock_servers(const sc_clocks *clocks)
{
    sc_buffer names = {0};
    for (size_t i = 0; i < sc_clocks_server_count(clocks); i++) {
        sc_buffer_printf(&names, "%s%s", i > 0 ? ", " : "", sc_node_name(sc_clocks_server(clocks, i)));
    }
    php_info_print_table_row(2, "Clock servers", names.length > 0 ? names.data : "none");
    sc_buffer_free(&names);
}

static void print_clock_reuse(uint32_t milliseconds)
{
    const char *obstacle = sc_contact_obstacle();
    if (SELECTCACHE_G(settings).clock_reuse_ms == 0) {
        obstacle = "selectcache.clock_reuse_ms is 0";
    } else if (obstacle == NULL && milliseconds == 0) {
        obstacle = "this is no web request, and the script has not called beginRequest()";
    }
    sc_error line;
    if (obstacle != NULL) {
        SC_ERROR_SET(&line, "off, because %s", obstacle);
    } else {
        SC_ERROR_SET(&line, "%u ms", milliseconds);
    }
    php_info_print_table_row(2, "Clock reuse", line.message);
}

void sc_info_print(ZEND_MODULE_INFO_FUNC_ARGS)
{
    sc_engine *engine = sc_php_engine();
    sc_error cause;
    const char *obstacle = sc_info_obstacle(engine, &cause);
    const char *door_obstacle = sc_php_mysqlnd_obstacle();
    php_info_print_table_start();
    php_info_print_table_row(2, "selectcache support", "enabled");
    php_info_print_table_row(2, "Version", SELECTCACHE_VERSION);
    print_state("Query cache", obstacle);
    print_state("PDO and mysqli (mysqlnd)", door_obstacle != NULL ? door_obstacle : obstacle);
    print_state("Page cache", sc_php_page_obstacle() != NULL ? sc_php_page_obstacle() : obstacle);
    print_clock_servers(engine->cluster.clocks);
    print_clock_reuse(engine->settings.clock_reuse_ms);
    php_info_print_table_end();
    DISPLAY_INI_ENTRIES();
}
