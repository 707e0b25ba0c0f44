/* What all connections share: the settings, the store and the passwords. */
#ifndef SELECTCACHED_SERVICE_H
#define SELECTCACHED_SERVICE_H

#include <limits.h>

#include "../store/store.h"

/* Clients choose their features by the first three numbers, so those name the protocol that we speak. */
#define SERVICE_VERSION "1.6.18-selectcached-" SELECTCACHE_VERSION

#define SETTINGS_ADDRESSES_SIZE 1024

/* The names of files are empty if they were not given. */
struct tls_settings {
    bool enabled;
    bool has_options;
    char chain_path[PATH_MAX];
    char key_path[PATH_MAX];
    char ca_path[PATH_MAX];
    char ciphers[1024];
    bool key_is_der;
    unsigned verify_mode; /* 0 asks for no certificate, 1 checks one if it is given, 2 and 3 require it */
    unsigned min_version; /* the N of TLS 1.N */
    bool session_cache;
    bool kernel;
};

struct settings {
    char addresses[SETTINGS_ADDRESSES_SIZE]; /* separated by commas */
    unsigned port;
    const char *socket_path;
    unsigned socket_mode;
    unsigned backlog;
    unsigned threads;
    unsigned max_connections;
    unsigned requests_per_turn;
    unsigned idle_timeout;     /* seconds; 0 is never */
    unsigned tail_repair_time; /* seconds; 0 is never */
    size_t buffer_limit;       /* for all connections together; 0 chooses by the number of threads */
    unsigned verbosity;        /* at start */
    bool flush_enabled;
    bool automove; /* at start */
    bool daemonize;
    const char *user;
    const char *pid_path;
    const char *auth_path;
    struct tls_settings tls;
    struct store_config store;
};

struct service {
    const struct settings *settings;
    struct store *store;
    const struct credentials *credentials; /* NULL if no password is needed */
    uint32_t started_at;                   /* on the store's clock */
    _Atomic unsigned open_connections;
    _Atomic unsigned verbosity;
};

#endif
