#include "mysqlnd/late_login.h"

#include <unistd.h>

#include "lib/base/memory.h"
#include "mysqlnd/handshake.h"

#define OPTIONAL_RETRY_TIME SC_SECOND

enum {
    ERROR_STATE_OFFSET = 4, /* in the payload of an error; the message follows the state */
};

static sc_board *board(void)
{
    return sc_mysqlnd_extension.engine()->board;
}

static sc_text text_or_none(const char *string)
{
    return sc_text_of(string != NULL ? string : "");
}

/* A socket may log a user in by who runs the process. */
static sc_digest identify(const sc_proxy *proxy, const sc_engine *engine)
{
    const MYSQLND_CONN_DATA *connection = proxy->connection;
    const MYSQLND_VIO_OPTIONS *tls = &connection->vio->data->options;
    const uint64_t numbers[] = {engine->board->id, geteuid(), proxy->client_flags, tls->ssl_verify_peer};
    const sc_text parts[] = {
        {(const char *)numbers, sizeof(numbers)},
        sc_buffer_text(&proxy->address),
        sc_buffer_text(&proxy->login.user),
        sc_buffer_text(&proxy->login.password),
        sc_buffer_text(&proxy->login.schema),
        text_or_none(connection->options->charset_name),
        text_or_none(connection->protocol_frame_codec->data->sha256_server_public_key),
        text_or_none(tls->ssl_key),
        text_or_none(tls->ssl_cert),
        text_or_none(tls->ssl_ca),
        text_or_none(tls->ssl_capath),
        text_or_none(tls->ssl_cipher),
    };
    return sc_digest_of(sc_engine_secret(engine), parts, SC_COUNT(parts));
}

static void forget_password(sc_proxy *proxy)
{
    sc_buffer *password = &proxy->login.password;
    if (password->length > 0) {
        explicit_bzero(password->data, password->length);
    }
    sc_buffer_free(password);
}

static void give_error_to_connection(const sc_proxy *proxy)
{
    sc_text payload = sc_buffer_text(&proxy->login.error);
    char state[MYSQLND_SQLSTATE_LENGTH + 1] = "";
    char message[MYSQLND_ERRMSG_SIZE + 1];
    size_t start = ERROR_STATE_OFFSET + MYSQLND_SQLSTATE_LENGTH;
    memcpy(state, payload.data + ERROR_STATE_OFFSET, MYSQLND_SQLSTATE_LENGTH);
    (void)snprintf(message, sizeof(message), "%.*s", (int)(payload.length - start), payload.data + start);
    SET_EMPTY_ERROR(proxy->connection->error_info);
    SET_CLIENT_ERROR(proxy->connection->error_info, sc_packet_error_number(payload), state, message);
}

static bool found_outage(const sc_proxy *proxy)
{
    return sc_error_is_outage(sc_packet_error_number(sc_buffer_text(&proxy->login.error)));
}

/* Tells the host how it went. */
static bool attempt(sc_proxy *proxy, bool is_optional, sc_greeting *greeting)
{
    sc_late_login *login = &proxy->login;
    proxy->connected = sc_now();
    login->state = SC_LOGIN_UNDER_WAY;
    bool succeeded = sc_handshake_run_aside(proxy, is_optional, greeting);
    login->state = succeeded ? SC_LOGIN_MADE : SC_LOGIN_DEFERRED;
    if (succeeded) {
        if (greeting->version[0] != '\0') {
            sc_greetings_remember(board(), &login->identity, greeting);
        }
        return true;
    }
    login->failed_at = sc_now();
    login->has_failed = !is_optional || !found_outage(proxy);
    (found_outage(proxy) ? sc_greetings_extend : sc_greetings_forget)(board(), &login->identity);
    return false;
}

static bool begin_at_once(sc_proxy *proxy, bool remembers)
{
    sc_greeting greeting;
    bool succeeded = sc_handshake_run(proxy);
    if (remembers && succeeded && sc_handshake_greeting(proxy, &greeting)) {
        sc_greetings_remember(board(), &proxy->login.identity, &greeting);
    } else if (remembers && !sc_error_is_outage(proxy->connection->error_info->error_no)) {
        sc_greetings_forget(board(), &proxy->login.identity);
    }
    return succeeded;
}

static bool begin_by_greeting(sc_proxy *proxy, sc_greeting_age age)
{
    sc_late_login *login = &proxy->login;
    login->state = SC_LOGIN_DEFERRED;
    proxy->connection->thread_id = 0;
    if (age == SC_GREETING_OLD && !attempt(proxy, true, &login->greeting) && !found_outage(proxy)) {
        give_error_to_connection(proxy);
        login->state = SC_LOGIN_MADE;
        return false;
    }
    if (login->greeting.version[0] == '\0') {
        proxy->connection->protocol_frame_codec->data->ssl = false;
        return begin_at_once(proxy, true);
    }
    sc_handshake_assume(proxy, &login->greeting);
    return true;
}

/* Coroutines keep their connections, and so have nothing to gain. */
bool sc_late_login_begin(sc_proxy *proxy, sc_text user, sc_text password, sc_text schema)
{
    sc_late_login *login = &proxy->login;
    sc_late_login_free(proxy);
    sc_buffer_assign(&login->user, user);
    sc_buffer_assign(&login->password, password);
    sc_buffer_assign(&login->schema, schema);

    const sc_engine *engine = sc_mysqlnd_extension.engine();
    bool may_defer = engine->settings.defers_connect && sc_engine_has_servers(engine) &&
                     sc_handshake_may_be_late() && sc_pool_may_sleep(engine->cluster.pool);
    sc_greeting_age age = SC_GREETING_UNKNOWN;
    if (may_defer) {
        login->identity = identify(proxy, engine);
        age = sc_greetings_recall(engine->board, &login->identity, &login->greeting);
    }
    bool succeeded =
        age == SC_GREETING_UNKNOWN ? begin_at_once(proxy, may_defer) : begin_by_greeting(proxy, age);
    if (!sc_late_login_is_deferred(proxy)) {
        forget_password(proxy);
    }
    return succeeded;
}

/* Whether all that the application and the core have gone by is so. Text that was escaped for the other kind
 * of server could end its string early. */
static bool is_as_assumed(const sc_late_login *login, const sc_greeting *real)
{
    const sc_greeting *assumed = &login->greeting;
    unsigned flags = SC_STATUS_AUTOCOMMIT | (login->has_escaped ? SC_STATUS_NO_BACKSLASH_ESCAPES : 0);
    unsigned changes = (real->status ^ assumed->status) | (real->first_status ^ assumed->first_status);
    return (changes & flags) == 0 && real->charset == assumed->charset &&
           strcmp(real->version, assumed->version) == 0;
}

static void log_in_late(sc_proxy *proxy, bool is_optional)
{
    sc_greeting real;
    if (!attempt(proxy, is_optional, &real)) {
        return;
    }
    forget_password(proxy);
    if (!is_as_assumed(&proxy->login, &real)) {
        sc_mysqlnd_extension.log("the database's version or defaults changed before a deferred login, so the "
                                 "connection was given up");
        proxy->broken = true;
    }
    unsigned *shown = &proxy->connection->upsert_status->server_status;
    *shown ^= (*shown ^ real.status) & SC_STATUS_NO_BACKSLASH_ESCAPES;
    proxy->status = real.status;
    proxy->last_sent = sc_now();
    sc_session_note_login(proxy->session, proxy->connected);
    sc_session_observe(proxy->session, proxy->status);
}

bool sc_late_login_ensure(sc_proxy *proxy, bool is_optional)
{
    const sc_late_login *login = &proxy->login;
    if (!sc_late_login_is_deferred(proxy)) {
        return true;
    }
    proxy->broken |= login->state == SC_LOGIN_UNDER_WAY || proxy->connection->state.state == CONN_QUIT_SENT;
    bool rests = is_optional ? login->failed_at != 0 && sc_now() - login->failed_at < OPTIONAL_RETRY_TIME
                             : login->has_failed;
    if (!rests && !proxy->broken) {
        log_in_late(proxy, is_optional);
    }
    if (sc_late_login_is_deferred(proxy)) {
        sc_buffer_assign(&proxy->own_error, sc_buffer_text(&login->error));
    }
    return !sc_late_login_is_deferred(proxy);
}

bool sc_late_login_ensure_for_call(sc_proxy *proxy)
{
    sc_late_login_allow_retry(proxy);
    if (sc_late_login_ensure(proxy, false) || proxy->broken) {
        return true; /* mysqlnd finds out that it is broken */
    }
    give_error_to_connection(proxy);
    return false;
}

void sc_late_login_free(sc_proxy *proxy)
{
    sc_late_login *login = &proxy->login;
    forget_password(proxy);
    sc_buffer_free(&login->user);
    sc_buffer_free(&login->schema);
    sc_buffer_free(&login->error);
    *login = (sc_late_login){0};
}
