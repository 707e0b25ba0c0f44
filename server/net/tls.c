/* See tls.h. */
#include "tls.h"

#include <err.h>
#include <openssl/err.h>

#include "worker.h"

#define RECORD_SIZE SSL3_RT_MAX_PLAIN_LENGTH
#define PIECES_PER_RECORD 16

static const char *take_reason(void)
{
    unsigned long code = ERR_get_error();
    ERR_clear_error();
    const char *reason =
        ERR_SYSTEM_ERROR(code) ? strerror(ERR_GET_REASON(code)) : ERR_reason_error_string(code);
    return reason ? reason : "OpenSSL gave no reason";
}

static bool refuse(const char *option, const char *value)
{
    warnx("%s: cannot use %s: %s", option, value, take_reason());
    return false;
}

static bool load_identity(SSL_CTX *context, const struct tls_settings *settings)
{
    /* Without a passphrase, an encrypted key would make OpenSSL ask the terminal for one. */
    SSL_CTX_set_default_passwd_cb_userdata(context, "");
    if (SSL_CTX_use_certificate_chain_file(context, settings->chain_path) != 1)
        return refuse("ssl_chain_cert", settings->chain_path);
    const char *key = settings->key_path[0] ? settings->key_path : settings->chain_path;
    if (SSL_CTX_use_PrivateKey_file(context, key,
                                    settings->key_is_der ? SSL_FILETYPE_ASN1 : SSL_FILETYPE_PEM) != 1 ||
        SSL_CTX_check_private_key(context) != 1)
        return refuse("ssl_key", key);
    return true;
}

static bool load_authorities(SSL_CTX *context, const struct tls_settings *settings)
{
    if (settings->verify_mode == 0)
        return true;
    SSL_CTX_set_verify(
        context, SSL_VERIFY_PEER | (settings->verify_mode > 1 ? SSL_VERIFY_FAIL_IF_NO_PEER_CERT : 0), NULL);
    if (SSL_CTX_load_verify_file(context, settings->ca_path) != 1)
        return refuse("ssl_ca_cert", settings->ca_path);
    SSL_CTX_set_client_CA_list(context, SSL_load_client_CA_file(settings->ca_path));
    return true;
}

static void set_behaviour(SSL_CTX *context, const struct tls_settings *settings)
{
    static const unsigned char name[] = "selectcached";
    SSL_CTX_set_min_proto_version(context, TLS1_VERSION + (int)settings->min_version);
    SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_IGNORE_UNEXPECTED_EOF |
                                     (settings->kernel ? SSL_OP_ENABLE_KTLS : 0));
    SSL_CTX_set_mode(context, SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER | SSL_MODE_RELEASE_BUFFERS);
    SSL_CTX_set_session_id_context(context, name, sizeof name - 1);
    if (!settings->session_cache) {
        SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
        SSL_CTX_set_options(context, SSL_OP_NO_TICKET);
        SSL_CTX_set_num_tickets(context, 0);
    }
}

SSL_CTX *tls_load(const struct tls_settings *settings)
{
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());
    if (!context) {
        refuse("-Z", "OpenSSL");
        return NULL;
    }
    set_behaviour(context, settings);
    if (load_identity(context, settings) && load_authorities(context, settings) &&
        (!settings->ciphers[0] || SSL_CTX_set_cipher_list(context, settings->ciphers) == 1 ||
         refuse("ssl_ciphers", settings->ciphers)))
        return context;
    SSL_CTX_free(context);
    return NULL;
}

SSL *tls_accept(SSL_CTX *context, int descriptor)
{
    SSL *tls = SSL_new(context);
    if (!tls || SSL_set_fd(tls, descriptor) != 1) {
        SSL_free(tls);
        return NULL;
    }
    SSL_set_accept_state(tls);
    return tls;
}

/* The socket does not block, so this is one try. A fatal error has sent its own alert. */
void tls_close(SSL *tls)
{
    if (tls && SSL_is_init_finished(tls))
        SSL_shutdown(tls);
    SSL_free(tls);
}

/* After a read or write that did nothing. */
static bool may_try_again(struct connection *connection)
{
    int status = SSL_get_error(connection->tls, 0);
    connection->tls_must_write = status == SSL_ERROR_WANT_WRITE;
    if (status == SSL_ERROR_SSL) {
        if (SSL_get_state(connection->tls) != TLS_ST_OK)
            session_count(&connection->session, COUNTER_ssl_handshake_errors);
        server_log(connection->worker->server, 1, "TLS failed on connection %d: %s", connection->descriptor,
                   take_reason());
    }
    return status == SSL_ERROR_WANT_READ || status == SSL_ERROR_WANT_WRITE;
}

bool tls_receive(struct connection *connection, size_t wanted)
{
    struct session *session = &connection->session;
    connection->tls_must_write = false;
    ERR_clear_error();
    /* The socket would not wake us for the rest of a record that OpenSSL has already read. */
    for (; wanted > 0; wanted = (size_t)SSL_pending(connection->tls)) {
        size_t length;
        if (!buffer_reserve(&session->input, wanted))
            return false;
        if (SSL_read_ex(connection->tls, buffer_tail(&session->input), wanted, &length) != 1)
            return may_try_again(connection);
        session->input.end += length;
        counter_add(session->client->counters, 0, COUNTER_bytes_read, (int64_t)length);
    }
    return true;
}

static size_t gather_record(const struct session *session, char *record)
{
    struct iovec pieces[PIECES_PER_RECORD];
    size_t count = output_gather(&session->output, session->service->store, pieces, PIECES_PER_RECORD);
    size_t length = 0;
    for (size_t index = 0; index < count && length < RECORD_SIZE; index++) {
        size_t part =
            pieces[index].iov_len < RECORD_SIZE - length ? pieces[index].iov_len : RECORD_SIZE - length;
        memcpy(record + length, pieces[index].iov_base, part);
        length += part;
    }
    return length;
}

/* A write that is tried again must start with the same bytes. It does, as nothing is consumed until it is
 * sent. */
bool tls_transmit(struct connection *connection)
{
    struct session *session = &connection->session;
    char record[RECORD_SIZE];
    for (size_t length; (length = gather_record(session, record)) > 0;) {
        ERR_clear_error();
        if (SSL_write_ex(connection->tls, record, length, &length) != 1)
            return may_try_again(connection);
        connection->tls_must_write = false;
        output_consume(&session->output, session->client, length);
        counter_add(session->client->counters, 0, COUNTER_bytes_written, (int64_t)length);
    }
    return true;
}
