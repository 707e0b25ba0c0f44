/* A worker's connections to cache servers, one for each address. They last across requests; a forked child
 * leaves its parent's alone and opens its own. A pool belongs to one thread. */
#ifndef SC_MEMCACHED_POOL_H
#define SC_MEMCACHED_POOL_H

#include "lib/memcached/transport.h"

typedef struct sc_pool sc_pool;
typedef struct sc_node sc_node; /* one server; lives as long as its pool */

/* PEM files for servers whose address starts with tls://. Each may be NULL or empty. */
typedef struct {
    const char *ca; /* the authorities to trust, in place of the system's */
    const char *certificate;
    const char *key; /* if it is not in the certificate's file */
} sc_tls_files;

typedef struct {
    uint32_t timeout_ms;
    const char *credentials; /* "user:password" for servers started with -Y; empty for none */
    sc_logger log;
    sc_tls_files tls;
} sc_pool_settings;

typedef struct {
    uint64_t waits;    /* calls that had to wait for a reply */
    uint64_t failures; /* timeouts, and connections refused, broken or sending garbage */
    sc_moment wait_time;
} sc_pool_counters;

/* The transport must outlive the pool. */
sc_pool *sc_pool_create(const sc_transport *transport);
void sc_pool_configure(sc_pool *pool, const sc_pool_settings *settings); /* copies them */
sc_pool_counters sc_pool_count(const sc_pool *pool);

/* The process that used it last, which tells of a fork without a system call. */
pid_t sc_pool_owner(const sc_pool *pool);

/* Lets go of the connections that were inherited through a fork. Every use of one does this first. */
void sc_pool_claim(sc_pool *pool);

sc_board *sc_pool_board(const sc_pool *pool);

/* The time, for all who use the pool. */
sc_moment sc_pool_now(const sc_pool *pool);
bool sc_pool_may_sleep(const sc_pool *pool);
void sc_pool_sleep(const sc_pool *pool, sc_moment duration);

/* See sc_transport. */
uint64_t sc_pool_process(const sc_pool *pool);
bool sc_pool_is_running(const sc_pool *pool, uint64_t process);

/* For before a worker goes idle: moves on, without waiting, what was sent to servers that are backed off
 * from. */
void sc_pool_attend(sc_pool *pool);

/* Sees out, within one timeout, what was sent to healthy servers without waiting. */
void sc_pool_destroy(sc_pool *pool);

/* "host:port", "[v6]:port" or "/socket", with or without TLS. */
const char *sc_node_name(const sc_node *node);

typedef enum {
    SC_PLACE_UNKNOWN,  /* its name has not been looked up, or was not found */
    SC_PLACE_LOOPBACK, /* or a socket: no other host reaches it by this address */
    SC_PLACE_NETWORK,
} sc_place;

sc_place sc_node_place(const sc_node *node);

/* How many of its connections have ended. What is learned of a server holds until this moves. */
uint64_t sc_node_breaks(const sc_node *node);

/* True for one second after a failure, and for two after each further one in a row; and while
 * other workers find the server silent (silence.h). */
bool sc_node_is_backed_off(const sc_node *node);

#endif
