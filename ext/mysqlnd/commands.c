#include "mysqlnd/commands.h"

#include "lib/link/deferred.h"
#include "mysqlnd/exchange.h"
#include "mysqlnd/late_login.h"
#include "mysqlnd/prepared.h"

void sc_commands_end_session(sc_proxy *proxy)
{
    sc_exchange_abandon(proxy);
    sc_prepared_forget_all(proxy);
    if (proxy->session != NULL) {
        sc_session_destroy(proxy->session);
        proxy->session = NULL;
    }
    proxy->refusal = SC_REASON_NONE;
    proxy->owes_error = false;
}

static bool run_query(sc_proxy *proxy, sc_command command, sc_text sql)
{
    sc_query query = {.sql = sql, .keeps_warnings = command.packet[SC_PACKET_HEADER_SIZE] == COM_INIT_DB};
    sc_exchange_step step = sc_exchange_begin(proxy, query, SC_RESPONSE_TO_QUERY);
    if (step == SC_EXCHANGE_CHANGES_CONTEXT) {
        sc_prepared_catch_up(proxy);
    }
    return step == SC_EXCHANGE_ANSWERED || sc_exchange_send(proxy, command);
}

/* The core takes it for a USE. */
static bool select_schema(sc_proxy *proxy, sc_command command)
{
    sc_buffer sql = {0};
    sc_buffer_printf(&sql, "USE `%.*s`", SC_TEXT_ARGUMENTS(sc_command_argument(command)));
    proxy->synchronous = true;
    bool succeeded = run_query(proxy, command, sc_buffer_text(&sql));
    proxy->synchronous = false;
    sc_buffer_free(&sql);
    return succeeded;
}

/* For a command that passes the core by. A ping tells mysqlnd whether a transaction is open, and a change of
 * user that fails keeps the schema, unless it was to renew a persistent link. */
static void catch_up(const sc_proxy *proxy, char code, bool was_put_away)
{
    sc_link *link = sc_session_link(proxy->session);
    bool needs_nothing = code == COM_QUIT || (code == COM_CHANGE_USER && was_put_away) ||
                         ((code == COM_PING || code == COM_STMT_RESET) && !sc_link_begin_waits(link));
    if (needs_nothing) {
        sc_link_collect(link);
    } else {
        sc_link_catch_up(link, SC_FOR_ANY);
    }
}

bool sc_commands_run(sc_proxy *proxy, sc_command command)
{
    sc_exchange_abandon(proxy);
    if (proxy->broken) {
        return false;
    }
    bool was_put_away =
        sc_session_put_away(proxy->session, false); /* PDO pings a link that it takes up again */
    char code = command.packet[SC_PACKET_HEADER_SIZE];
    if (code == COM_INIT_DB && sc_is_plain_schema(sc_command_argument(command))) {
        return select_schema(proxy, command);
    }
    if (code != COM_QUERY && code != COM_STMT_PREPARE && code != COM_STMT_EXECUTE && code != COM_STMT_CLOSE) {
        catch_up(proxy, code, was_put_away);
    }
    switch (code) {
    case COM_QUERY:
        return run_query(proxy, command, sc_command_argument(command));
    case COM_REFRESH: /* it commits an open transaction */
        return run_query(proxy, command, SC_TEXT("COMMIT"));
    case COM_STMT_PREPARE:
        return sc_prepared_prepare(proxy, command);
    case COM_STMT_EXECUTE:
        return sc_prepared_execute(proxy, command);
    case COM_STMT_SEND_LONG_DATA:
    case COM_STMT_FETCH:
    case COM_STMT_RESET:
    case COM_STMT_CLOSE:
        return sc_prepared_forward(proxy, command);
    case COM_INIT_DB:
        sc_prepared_catch_up(proxy);
        proxy->owes_error |= !sc_late_login_ensure(proxy, false);
        if (proxy->owes_error) {
            return sc_exchange_fail(proxy, SC_TEXT(""));
        }
        break;
    case COM_CHANGE_USER:
        proxy->is_reused = true;
        proxy->may_keep_role |= sc_link_may_have_set_role(sc_session_link(proxy->session));
        sc_commands_end_session(proxy);
        break;
    default:
        break;
    }
    return sc_proxy_send(proxy, command);
}
