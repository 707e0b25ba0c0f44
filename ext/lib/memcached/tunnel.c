#include "lib/memcached/tunnel.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "lib/base/memory.h"

enum {
    SEALED_AT_ONCE = 64 * 1024,
};

static const sc_moment FILES_LIFE = 60 * SC_SECOND;

/* Empties the thread's queue of errors, which PHP's own use of OpenSSL shares. */
static const char *take_reason(void)
{
    unsigned long code = ERR_get_error();
    ERR_clear_error();
    const char *reason =
        ERR_SYSTEM_ERROR(code) ? strerror(ERR_GET_REASON(code)) : ERR_reason_error_string(code);
    return reason != NULL ? reason : "OpenSSL gave no reason";
}

static bool replace_name(char **kept, const char *name)
{
    name = name != NULL ? name : "";
    if (strcmp(name, *kept != NULL ? *kept : "") == 0) {
        return false;
    }
    free(*kept);
    *kept = name[0] != '\0' ? sc_text_copy(sc_text_of(name)) : NULL;
    return true;
}

static void unload(sc_trust *trust)
{
    SSL_CTX_free(trust->loaded);
    trust->loaded = NULL;
}

bool sc_trust_configure(sc_trust *trust, const sc_tls_files *files)
{
    bool changed = replace_name(&trust->ca, files->ca);
    changed |= replace_name(&trust->certificate, files->certificate);
    changed |= replace_name(&trust->key, files->key);
    if (changed) {
        unload(trust);
    }
    return changed;
}

void sc_trust_free(sc_trust *trust)
{
    sc_trust_configure(trust, &(sc_tls_files){0});
    unload(trust);
}

static bool refuse_file(sc_error *error, const char *role, const char *path)
{
    SC_ERROR_SET(error, "cannot use the TLS %s \"%.120s\": %s", role, path, take_reason());
    return false;
}

static bool read_files(SSL_CTX *context, const sc_trust *trust, sc_error *error)
{
    if (trust->ca == NULL) {
        SSL_CTX_set_default_verify_paths(context);
    } else if (SSL_CTX_load_verify_file(context, trust->ca) != 1) {
        return refuse_file(error, "authorities", trust->ca);
    }
    if (trust->certificate == NULL) {
        SC_ERROR_SET(error, "there is a TLS key but no certificate");
        return trust->key == NULL;
    }
    if (SSL_CTX_use_certificate_chain_file(context, trust->certificate) != 1) {
        return refuse_file(error, "certificate", trust->certificate);
    }
    const char *key = trust->key != NULL ? trust->key : trust->certificate;
    return (SSL_CTX_use_PrivateKey_file(context, key, SSL_FILETYPE_PEM) == 1 &&
            SSL_CTX_check_private_key(context) == 1) ||
           refuse_file(error, "key", key);
}

static bool load(sc_trust *trust, sc_moment now, sc_error *error)
{
    unload(trust);
    SSL_CTX *context = SSL_CTX_new(TLS_client_method());
    if (context == NULL) {
        SC_ERROR_SET(error, "cannot start TLS: %s", take_reason());
        return false;
    }
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
    /* Without a passphrase, an encrypted key would make OpenSSL ask the terminal for one. */
    SSL_CTX_set_default_passwd_cb_userdata(context, "");
    if (!read_files(context, trust, error)) {
        SSL_CTX_free(context);
        return false;
    }
    trust->loaded = context;
    trust->loaded_at = now;
    return true;
}

static bool expect_host(SSL *tunnel, const char *host)
{
    char bare[SC_LONGEST_HOST + 1]; /* without an IPv6 address's zone, or a name's last dot */
    size_t length = strcspn(host, "%");
    snprintf(bare, sizeof(bare), "%.*s", (int)(length > 1 && host[length - 1] == '.' ? length - 1 : length),
             host);
    SSL_set_hostflags(tunnel, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    /* To OpenSSL, a name that starts with a dot stands for all below it. */
    return X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(tunnel), bare) == 1 ||
           (bare[0] != '.' && SSL_set1_host(tunnel, bare) == 1 &&
            SSL_set_tlsext_host_name(tunnel, bare) == 1);
}

sc_tunnel *sc_tunnel_create(sc_trust *trust, const char *host, sc_moment now, sc_error *error)
{
    ERR_clear_error();
    if ((trust->loaded == NULL || now - trust->loaded_at > FILES_LIFE) && !load(trust, now, error)) {
        return NULL;
    }
    SSL *tunnel = SSL_new(trust->loaded);
    if (tunnel != NULL) {
        SSL_set_bio(tunnel, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
        SSL_set_connect_state(tunnel);
        if (SSL_get_rbio(tunnel) != NULL && SSL_get_wbio(tunnel) != NULL && expect_host(tunnel, host)) {
            return tunnel;
        }
    }
    SC_ERROR_SET(error, "cannot start TLS: %s", take_reason());
    SSL_free(tunnel);
    return NULL;
}

void sc_tunnel_destroy(sc_tunnel *tunnel)
{
    SSL_free(tunnel);
}

bool sc_tunnel_is_established(const sc_tunnel *tunnel)
{
    return SSL_is_init_finished(tunnel);
}

/* After a read or write that did nothing. The server's goodbye is no fault: the end of the stream follows. */
static bool is_sound(const SSL *tunnel, sc_error *error)
{
    int status = SSL_get_error(tunnel, 0);
    if (status == SSL_ERROR_WANT_READ || status == SSL_ERROR_ZERO_RETURN) {
        return true;
    }
    const char *reason = take_reason();
    long verdict = SSL_get_verify_result(tunnel);
    if (verdict != X509_V_OK) {
        SC_ERROR_SET(error, "its TLS certificate is refused: %s", X509_verify_cert_error_string(verdict));
    } else {
        SC_ERROR_SET(error, "TLS failed: %s", reason);
    }
    return false;
}

static void take_sealed(sc_tunnel *tunnel, sc_buffer *sealed)
{
    size_t pending = BIO_ctrl_pending(SSL_get_wbio(tunnel));
    if (pending > 0) {
        BIO_read_ex(SSL_get_wbio(tunnel), sc_buffer_reserve(sealed, pending), pending, &pending);
        sealed->length += pending;
    }
}

void sc_tunnel_end(sc_tunnel *tunnel, sc_buffer *sealed)
{
    if (SSL_is_init_finished(tunnel)) {
        SSL_shutdown(tunnel);
        ERR_clear_error();
        take_sealed(tunnel, sealed);
    }
}

bool sc_tunnel_seal(sc_tunnel *tunnel, sc_text *plain, sc_buffer *sealed, sc_error *error)
{
    if (!SSL_is_init_finished(tunnel)) {
        ERR_clear_error();
        if (SSL_do_handshake(tunnel) != 1 && !is_sound(tunnel, error)) {
            return false;
        }
    }
    if (plain->length > 0 && SSL_is_init_finished(tunnel)) {
        size_t taken = 0;
        ERR_clear_error();
        if (SSL_write_ex(tunnel, plain->data, plain->length < SEALED_AT_ONCE ? plain->length : SEALED_AT_ONCE,
                         &taken) != 1 &&
            !is_sound(tunnel, error)) {
            return false;
        }
        *plain = (sc_text){plain->data + taken, plain->length - taken};
    }
    take_sealed(tunnel, sealed);
    return true;
}

bool sc_tunnel_open(sc_tunnel *tunnel, sc_text sealed, sc_buffer *plain, sc_error *error)
{
    size_t count = 0;
    ERR_clear_error();
    if (BIO_write_ex(SSL_get_rbio(tunnel), sealed.data, sealed.length, &count) != 1) {
        SC_ERROR_SET(error, "TLS failed: %s", take_reason());
        return false;
    }
    /* The room is that of a whole record, so OpenSSL holds nothing back. */
    while (BIO_ctrl_pending(SSL_get_rbio(tunnel)) > 0) {
        char *room = sc_buffer_reserve(plain, SSL3_RT_MAX_PLAIN_LENGTH);
        if (SSL_read_ex(tunnel, room, SSL3_RT_MAX_PLAIN_LENGTH, &count) != 1) {
            return is_sound(tunnel, error);
        }
        plain->length += count;
    }
    return true;
}
