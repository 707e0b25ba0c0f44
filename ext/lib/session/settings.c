#include "lib/session/settings.h"

static bool check_list(sc_text servers, size_t *size, sc_error *error)
{
    sc_pool *pool = sc_pool_create(sc_system_transport());
    sc_ring *ring = sc_ring_create(pool, servers, SC_DISTRIBUTION_MODULO, error);
    bool valid = ring != NULL;
    if (valid) {
        *size = sc_ring_size(ring);
        sc_ring_destroy(ring);
    }
    sc_pool_destroy(pool);
    return valid;
}

bool sc_settings_check_servers(sc_text servers, sc_error *error)
{
    size_t size = 0;
    return check_list(servers, &size, error);
}

bool sc_settings_check_clock_servers(sc_text servers, sc_error *error)
{
    size_t size = 0;
    if (!check_list(servers, &size, error)) {
        return false;
    }
    if (size > SC_CLOCK_SERVERS) {
        SC_ERROR_SET(error, "at most %d clock servers can be named, not %zu", SC_CLOCK_SERVERS, size);
        return false;
    }
    return true;
}

bool sc_settings_check_namespace(sc_text key_namespace, sc_error *error)
{
    bool valid = key_namespace.length >= 1 && key_namespace.length <= SC_LONGEST_NAMESPACE;
    for (size_t i = 0; valid && i < key_namespace.length; i++) {
        char byte = sc_fold(key_namespace.data[i]);
        valid = (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9') || byte == '_' || byte == '-' ||
                byte == '.';
    }
    if (!valid) {
        SC_ERROR_SET(error, "a namespace is 1 to %d letters, digits, '_', '-' or '.'", SC_LONGEST_NAMESPACE);
    }
    return valid;
}
