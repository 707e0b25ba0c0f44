/* What the user configures, already checked. The texts are copied by whoever keeps them. */
#ifndef SC_SESSION_SETTINGS_H
#define SC_SESSION_SETTINGS_H

#include "lib/memcached/ring.h"

#define SC_DEFAULT_NAMESPACE "sc"

enum {
    SC_LONGEST_TTL = 30 * 24 * 3600, /* memcached reads anything longer as a date */
    SC_LONGEST_NAMESPACE = 64,
    SC_CLOCK_SERVERS = 2,
};

typedef struct {
    const char *servers;
    const char *clock_servers; /* empty: the first two of `servers` */
    sc_distribution distribution;
    const char *credentials;
    const char *key_namespace;
    const char *secret;
    const char *exclude_tables;
    uint32_t ttl; /* the default for results, and the life of catalogs */
    uint32_t timeout_ms;
    uint32_t lease_ms;
    uint32_t clock_reuse_ms;
    size_t local_size;
    bool require_follower;
    bool assume_no_hidden_effects;
    sc_logger log;
} sc_settings;

/* Each is false, with the cause, for a value that the setting cannot have. */
bool sc_settings_check_servers(sc_text servers, sc_error *error);
bool sc_settings_check_clock_servers(sc_text servers, sc_error *error);
bool sc_settings_check_namespace(sc_text key_namespace, sc_error *error);

#endif
