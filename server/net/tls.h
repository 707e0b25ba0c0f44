/* TLS on a connection's socket, through OpenSSL. The handshake is a part of the first reads. */
#ifndef SELECTCACHED_TLS_H
#define SELECTCACHED_TLS_H

#include <openssl/ssl.h>

#include "connection.h"

/* Reads the files. Returns NULL, having said why, if they cannot be used. */
SSL_CTX *tls_load(const struct tls_settings *settings);

/* Returns NULL without memory. */
SSL *tls_accept(SSL_CTX *context, int descriptor);

/* Sends the close notice if the socket has room, waits for no answer, and frees `tls`, which may be NULL. */
void tls_close(SSL *tls);

/* Each returns false if the connection is finished. The input must have room for `wanted` bytes. */
bool tls_receive(struct connection *connection, size_t wanted);
bool tls_transmit(struct connection *connection);

#endif
