/* invalidate(), invalidateAll(), lastQuery() and stats(). */
#include "php/globals.h"

#include "lib/base/memory.h"
#include "lib/statement/invalidation.h"
#include "php/database.h"
#include "php/query_info.h"
#include "php/table_names.h"

static bool read_name(const zval *argument, uint32_t position, sc_table_name *name)
{
    if (Z_TYPE_P(argument) != IS_STRING) {
        zend_argument_type_error(position, "must be of type string, %s given", zend_zval_type_name(argument));
        return false;
    }
    sc_error error;
    if (!sc_table_names_read(sc_php_text(Z_STR_P(argument)), name, &error)) {
        zend_throw_exception(sc_argument_exception, error.message, 0);
        return false;
    }
    return true;
}

ZEND_FUNCTION(SelectCache_invalidate)
{
    zval *arguments = NULL;
    uint32_t count = 0;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "+", &arguments, &count) == FAILURE) {
        RETURN_THROWS();
    }
    sc_table_name *names = sc_allocate(count * sizeof(*names));
    bool valid = true;
    for (uint32_t i = 0; valid && i < count; i++) {
        valid = read_name(&arguments[i], i + 1, &names[i]);
    }
    if (valid) {
        sc_engine *engine = sc_php_engine();
        sc_moment started = sc_engine_now(engine);
        sc_database_start_sessions(engine);
        RETVAL_BOOL(sc_invalidate(engine, names, count));
        sc_engine_charge(engine, started, SC_NO_SAVING);
    }
    free(names);
}

ZEND_FUNCTION(SelectCache_invalidateAll)
{
    ZEND_PARSE_PARAMETERS_NONE();
    sc_engine *engine = sc_php_engine();
    sc_moment started = sc_engine_now(engine);
    RETVAL_BOOL(sc_engine_tick(engine, SC_CLOCKS_ALL));
    sc_engine_charge(engine, started, SC_NO_SAVING);
}

ZEND_FUNCTION(SelectCache_lastQuery)
{
    ZEND_PARSE_PARAMETERS_NONE();
    const sc_engine *engine = SELECTCACHE_G(engine);
    if (engine->has_last) {
        sc_query_info_create(&engine->last, return_value);
    }
}

ZEND_FUNCTION(SelectCache_stats)
{
    ZEND_PARSE_PARAMETERS_NONE();
    const sc_engine *engine = SELECTCACHE_G(engine);
    const sc_totals *totals = &engine->totals;
    sc_pool_counters counters = sc_pool_count(engine->cluster.pool);
    sc_local_usage local = sc_local_measure(engine->local);
    array_init(return_value);
    add_assoc_long(return_value, "hits", (zend_long)totals->outcomes[SC_OUTCOME_HIT]);
    add_assoc_long(return_value, "local_hits", (zend_long)totals->local_hits);
    add_assoc_long(return_value, "misses", (zend_long)totals->outcomes[SC_OUTCOME_MISS]);
    add_assoc_long(return_value, "bypasses", (zend_long)totals->outcomes[SC_OUTCOME_BYPASS]);
    add_assoc_long(return_value, "ticks", (zend_long)totals->ticks);
    add_assoc_long(return_value, "waits", (zend_long)(counters.waits - engine->counters_before.waits));
    add_assoc_long(return_value, "failures",
                   (zend_long)(counters.failures - engine->counters_before.failures));
    add_assoc_double(return_value, "time", (double)totals->time / SC_SECOND);
    add_assoc_long(return_value, "local_bytes", (zend_long)local.bytes);
    add_assoc_long(return_value, "local_entries", (zend_long)local.entries);
    add_assoc_long(return_value, "host_bytes", (zend_long)sc_host_bytes(&engine->cluster.host));
    add_assoc_long(return_value, "host_size", (zend_long)engine->cluster.host.feed.size);
    add_assoc_long(return_value, "memo_hits", (zend_long)totals->memos[SC_OUTCOME_HIT]);
    add_assoc_long(return_value, "memo_misses",
                   (zend_long)(totals->memos[SC_OUTCOME_MISS] + totals->memos[SC_OUTCOME_BYPASS]));
    add_assoc_long(return_value, "verified", (zend_long)totals->verified);
    add_assoc_long(return_value, "differences", (zend_long)totals->differences);
}
