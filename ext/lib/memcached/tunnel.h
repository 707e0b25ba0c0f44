/* TLS on bytes alone, through OpenSSL. Private to this folder. As it never touches the socket, it can neither
 * block nor raise SIGPIPE, and a forked child can drop its copy without a word to the server. */
#ifndef SC_MEMCACHED_TUNNEL_H
#define SC_MEMCACHED_TUNNEL_H

#include "lib/base/buffer.h"
#include "lib/memcached/pool.h"

typedef struct ssl_st sc_tunnel;

/* Whom a pool's connections trust, and what they present. A zeroed one names no file. */
typedef struct {
    char *ca, *certificate, *key; /* NULL for none */
    struct ssl_ctx_st *loaded;
    sc_moment loaded_at;
} sc_trust;

/* Copies the names. True if they changed. */
bool sc_trust_configure(sc_trust *trust, const sc_tls_files *files);
void sc_trust_free(sc_trust *trust);

/* To a server that must prove that it is `host`. NULL, with the cause, if the files cannot be used. They are
 * read when first needed, and again once they are a minute old, so renewed ones need no restart. */
sc_tunnel *sc_tunnel_create(sc_trust *trust, const char *host, sc_moment now, sc_error *error);
void sc_tunnel_destroy(sc_tunnel *tunnel);

/* Appends to `sealed` what is to be sent next: a step of the handshake, or the start of `plain`, which it
 * takes off. False, with the cause, if the tunnel is broken. */
bool sc_tunnel_seal(sc_tunnel *tunnel, sc_text *plain, sc_buffer *sealed, sc_error *error);

/* Appends the close notice, unless the handshake is unfinished or the tunnel broken. */
void sc_tunnel_end(sc_tunnel *tunnel, sc_buffer *sealed);

/* Takes bytes from the server, and appends to `plain` all that they complete. They may lie in its spare room.
 * Seal next, as the handshake may have more to say. */
bool sc_tunnel_open(sc_tunnel *tunnel, sc_text sealed, sc_buffer *plain, sc_error *error);

bool sc_tunnel_is_established(const sc_tunnel *tunnel);

#endif
