/* What the user configures, already checked. The texts are copied by whoever keeps them. */
#ifndef SC_STATEMENT_SETTINGS_H
#define SC_STATEMENT_SETTINGS_H

#include "lib/base/buffer.h"
#include "lib/memcached/ring.h"
#include "lib/notes/basis.h"

#define SC_DEFAULT_NAMESPACE "sc"

enum {
    SC_LONGEST_NAMESPACE = 64,
    SC_SMALLEST_SHARED_SIZE = 1024 * 1024,
};

typedef struct {
    const char *servers;
    const char *clock_servers; /* empty: the first two of `servers` */
    sc_distribution distribution;
    const char *credentials;
    const char *key_namespace;
    const char *secret;
    const char *exclude_tables;
    sc_tls_files tls; /* for the pool alone, which copies them */
    uint32_t ttl;     /* the default for results, and the life of catalogs */
    uint32_t timeout_ms;
    uint32_t lease_ms;
    uint32_t clock_reuse_ms;
    size_t local_size;
    void *
        shared_memory; /* the host tier's: zeroed at first, and the same for the workers of a host; or NULL */
    size_t shared_size;
    bool require_follower;
    bool assume_no_hidden_effects;
    bool assume_no_replicas;
    bool is_single_host;   /* no other web host uses the database */
    uint32_t replica_ttl;  /* the most seconds that rows from a replica are kept; may be 0 */
    bool invalidates_rows; /* else a write invalidates every read of its tables */
    bool caches_transactions;
    bool defers_connect; /* for PDO and mysqli */
    double verify;       /* the share of hits that are run on the database too */
    bool ignores_comments;
    uint32_t now_ttl;
    /* NULL, or what is wrong with the settings: then nothing is served or stored, and writes still
     * invalidate. Unlike the other texts it is not copied, and lasts as long as the thread. */
    const char *fault;
    sc_logger log;
} sc_settings;

/* Each is false, with the cause, for a value that the setting cannot have. */
typedef bool (*sc_settings_check)(sc_text value, sc_error *error);
bool sc_settings_check_servers(sc_text servers, sc_error *error);
bool sc_settings_check_clock_servers(sc_text servers, sc_error *error);
bool sc_settings_check_namespace(sc_text key_namespace, sc_error *error);

/* Appends to `kept` the servers that can be made out in a bad list. False if there are none. */
bool sc_settings_salvage_servers(sc_text servers, sc_buffer *kept);
bool sc_settings_salvage_clock_servers(sc_text servers, sc_buffer *kept);

#endif
