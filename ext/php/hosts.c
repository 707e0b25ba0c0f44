/* SelectCache\Hosts: what the selectcache command needs of the extension. */
#include "config.h"

#include "php/globals.h"

#include <SAPI.h>

#include "lib/observe/survey.h"
#include "lib/statement/foresight.h"
#include "lib/statement/invalidation.h"
#include "php/database.h"
#include "php/table_names.h"

void sc_hosts_introduce(sc_engine *engine)
{
    static const char *const modes[] = {
        [SC_MYSQLND_OFF] = "off", [SC_MYSQLND_MARKED] = "marked", [SC_MYSQLND_ALL] = "all"};
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof(host) - 1);
    sc_buffer worker = {0};
    sc_buffer_printf(&worker, "%s\t%s\t%s\t%s\t%s\t", host, sapi_module.name, SELECTCACHE_VERSION,
                     modes[SELECTCACHE_G(mysqlnd_mode)],
                     engine->settings.invalidates_rows ? "rows" : "tables");
    for (size_t i = 0; i < sc_clocks_server_count(engine->cluster.clocks); i++) {
        sc_buffer_printf(&worker, "%s%s", i > 0 ? "," : "",
                         sc_node_name(sc_clocks_server(engine->cluster.clocks, i)));
    }
    sc_statistics_introduce(engine->statistics, sc_buffer_text(&worker));
    sc_buffer_free(&worker);
}

/* NULL, after throwing, if it names no server. */
static sc_engine *engine_with_servers(void)
{
    sc_engine *engine = sc_php_engine();
    if (sc_engine_has_servers(engine)) {
        return engine;
    }
    const char *fault = engine->settings.fault;
    zend_throw_exception(sc_configuration_exception, fault != NULL ? fault : "selectcache.servers is empty",
                         0);
    return NULL;
}

ZEND_METHOD(SelectCache_Hosts, obstacle)
{
    ZEND_PARSE_PARAMETERS_NONE();
    sc_error cause;
    const char *obstacle = sc_info_obstacle(sc_php_engine(), &cause);
    if (obstacle != NULL) {
        RETURN_STRING(obstacle);
    }
}

ZEND_METHOD(SelectCache_Hosts, fault)
{
    ZEND_PARSE_PARAMETERS_NONE();
    sc_error cause;
    const char *obstacle = sc_info_obstacle(sc_php_engine(), &cause);
    if (obstacle != NULL && obstacle != sc_reason_text(SC_REASON_CACHE_PAUSED) &&
        obstacle != sc_reason_text(SC_REASON_NO_FOLLOWER)) {
        RETURN_STRING(obstacle);
    }
}

static void add_server(void *servers, const sc_server_state *state)
{
    zval server;
    array_init(&server);
    add_assoc_string(&server, "name", sc_node_name(state->node));
    add_assoc_bool(&server, "keepsClocks", state->keeps_clocks);
    add_assoc_bool(&server, "answers", state->clock.answers);
    add_assoc_bool(&server, "keepsLog", state->clock.keeps_log);
    add_assoc_bool(&server, "isLocal", state->is_local);
    add_assoc_bool(&server, "isPaused", state->clock.is_paused);
    add_assoc_bool(&server, "hasFollower", state->clock.has_follower);
    add_assoc_long(&server, "trip", (zend_long)(state->trip / 1000));
    zval totals;
    array_init(&totals);
    for (sc_count i = 0; state->keeps_clocks && state->clock.answers && i < SC_COUNTS; i++) {
        add_assoc_long(&totals, sc_count_names[i], (zend_long)(state->totals[i] & ZEND_LONG_MAX));
    }
    add_assoc_zval(&server, "totals", &totals);
    add_next_index_zval(servers, &server);
}

ZEND_METHOD(SelectCache_Hosts, servers)
{
    ZEND_PARSE_PARAMETERS_NONE();
    sc_engine *engine = engine_with_servers();
    if (engine != NULL) {
        array_init(return_value);
        sc_survey(&engine->cluster, add_server, return_value);
    }
}

static void add_summary(void *summaries, sc_summary found)
{
    zval summary;
    array_init(&summary);
    add_assoc_long(&summary, "age", (zend_long)found.age);
    add_assoc_long(&summary, "server", (zend_long)found.server);
    add_assoc_stringl(&summary, "text", found.text.data, found.text.length);
    add_next_index_zval(summaries, &summary);
}

ZEND_METHOD(SelectCache_Hosts, summaries)
{
    ZEND_PARSE_PARAMETERS_NONE();
    sc_engine *engine = engine_with_servers();
    if (engine != NULL) {
        array_init(return_value);
        sc_summaries_visit(&engine->cluster, add_summary, return_value);
    }
}

ZEND_METHOD(SelectCache_Hosts, setPaused)
{
    bool paused = false;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "b", &paused) == FAILURE) {
        RETURN_THROWS();
    }
    sc_engine *engine = engine_with_servers();
    if (engine != NULL) {
        sc_agreement_begin(engine->agreement, sc_engine_now(engine));
        RETURN_BOOL(sc_clocks_pause(engine->cluster.clocks, paused));
    }
}

ZEND_METHOD(SelectCache_Hosts, hasTable)
{
    zend_string *written = NULL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "S", &written) == FAILURE) {
        RETURN_THROWS();
    }
    sc_table_name name;
    sc_error error;
    if (!sc_table_names_read(sc_php_text(written), &name, &error)) {
        zend_throw_exception(sc_argument_exception, error.message, 0);
        RETURN_THROWS();
    }
    sc_engine *engine = engine_with_servers();
    if (engine == NULL) {
        RETURN_THROWS();
    }
    sc_database_start_sessions(engine);
    sc_tables clocks = {0};
    sc_name_status status = sc_find_name(engine, name, &clocks);
    sc_buffer_free(&clocks);
    if (status == SC_NAME_FOUND || status == SC_NAME_MISSING) {
        RETURN_BOOL(status == SC_NAME_FOUND);
    }
}

ZEND_METHOD(SelectCache_Hosts, foresee)
{
    zval *database = NULL;
    zend_string *sql = NULL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "OS", &database, sc_database_class, &sql) == FAILURE) {
        RETURN_THROWS();
    }
    sc_engine *engine = engine_with_servers();
    sc_client *client = engine != NULL ? sc_database_client(database) : NULL;
    sc_foreseen found;
    if (client != NULL &&
        !sc_foresee(engine, sc_session_link(sc_client_session(client, engine)), sc_php_text(sql), &found)) {
        array_init(return_value);
        add_assoc_string(return_value, "cause", found.cause.message);
        add_assoc_bool(return_value, "lacksGrant", found.lacks_grant);
        add_assoc_string(return_value, "schema", found.hidden_schema.message);
    }
}
