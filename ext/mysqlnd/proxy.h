/* A proxy stands between mysqlnd and one of its connections, inside the process and above TLS and
 * compression. mysqlnd hands it each command, and reads each response from the proxy's inbox, which is filled
 * from the cache or from the server. mysqlnd cannot tell which, so every way of fetching rows works
 * unchanged.
 *
 *     door.c      the hooks
 *     commands.c  where each command goes
 *     prepared.c  prepared statements, which the server meets only when it must
 *     exchange.c  one statement's way through the core
 *     proxy.c     packets to and from the server
 *     late_login.c, with handshake.c and greetings.c: connections that log in only when they must */
#ifndef SC_MYSQLND_PROXY_H
#define SC_MYSQLND_PROXY_H

#include <php.h>

#include <ext/mysqlnd/mysqlnd.h>

#include "lib/base/buffer.h"
#include "lib/base/map.h"
#include "lib/mysql/response.h"
#include "mysqlnd/door.h"
#include "mysqlnd/greetings.h"

typedef struct {
    enum {
        SC_LOGIN_MADE, /* or it is mysqlnd's own affair */
        SC_LOGIN_DEFERRED,
        SC_LOGIN_UNDER_WAY,
    } state;
    sc_buffer user, password, schema;
    sc_digest identity;
    sc_greeting greeting; /* that mysqlnd was given */
    bool has_escaped;     /* a string, by that */
    sc_buffer error;      /* of the latest attempt, as a payload */
    sc_moment failed_at;
    bool has_failed; /* for the present command */
} sc_late_login;

typedef struct {
    MYSQLND_CONN_DATA *connection;
    sc_buffer address;
    unsigned client_flags;
    sc_late_login login;
    sc_session *session; /* NULL while it logs in */
    sc_reason refusal;   /* why nothing is cached on it */
    uint16_t status;     /* the server's latest flags */
    sc_moment last_sent;
    sc_moment connected;
    sc_buffer user;
    bool is_reused;     /* its user has been changed, if only to the same */
    bool may_keep_role; /* which the present login would not have given it */
    bool busy;          /* inside mysqlnd's own send or receive */
    bool broken;        /* out of step with the server, for good */
    bool synchronous;   /* the caller of the query being sent reads the response at once, without polling */

    /* The statement in progress. */
    sc_response response;
    bool owes_ending; /* to the core */
    bool recording;
    bool may_write;
    bool unreaped;       /* it is asynchronous, and the application has not asked for its response */
    sc_buffer own_error; /* the payload of the latest error in a command of ours */
    bool owes_error;     /* the application's statement must fail with that */
    sc_buffer inbox;
    size_t delivered; /* of the inbox */

    /* Prepared statements, by the id that mysqlnd knows them by. */
    sc_map statements;
    uint32_t last_id;
} sc_proxy;

/* A command as mysqlnd hands it over: room for a header, the command's code, and its argument. */
typedef struct {
    char *packet;
    size_t payload_size;
} sc_command;

extern sc_mysqlnd_host sc_mysqlnd_extension;

/* The codec's methods as they were before the hooks. */
extern MYSQLND_CLASS_METHODS_TYPE(mysqlnd_protocol_packet_frame_codec) sc_mysqlnd_codec;

static inline sc_text sc_command_argument(sc_command command)
{
    return (sc_text){command.packet + SC_PACKET_HEADER_SIZE + 1, command.payload_size - 1};
}

/* Sends a command, and takes the replies that come before its own. False if the proxy is, or is now, broken.
 */
bool sc_proxy_send(sc_proxy *proxy, sc_command command);

/* Appends the next packet of `response` to `packets`. MALFORMED also stands for a lost connection; it breaks
 * the proxy. */
sc_packet_kind sc_proxy_read(sc_proxy *proxy, sc_response *response, sc_buffer *packets);

/* Prepares a statement unseen by mysqlnd. Returns the server's id for it, or 0. An error that ended a wait is
 * then owed, and the payload of any other is in `failure`. */
uint32_t sc_proxy_prepare(sc_proxy *proxy, sc_text sql, sc_buffer *failure);

/* Gives the proxy a new session, for a login that has just been made. */
void sc_proxy_start_session(sc_proxy *proxy, sc_text user, sc_text password, sc_text schema);

#endif
