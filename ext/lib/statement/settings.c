#include "lib/statement/settings.h"

enum {
    MOST_SALVAGED_BYTES = 2048, /* each server is checked with all before it, and only the first two matter */
};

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

static bool keep_if_valid(sc_text server, sc_settings_check check, sc_buffer *kept)
{
    size_t length = kept->length;
    if (length > MOST_SALVAGED_BYTES) {
        return false;
    }
    sc_error error;
    uint64_t stray_port = 0;
    sc_buffer_append_text(kept, server);
    sc_buffer_append_byte(kept, ',');
    if (sc_text_to_number(server, &stray_port) || !check(sc_buffer_text(kept), &error)) {
        kept->length = length;
    }
    return kept->length > length;
}

/* An item that is no server may be several, with spaces or semicolons between them. */
static bool salvage(sc_text servers, sc_settings_check check, sc_buffer *kept)
{
    for (sc_text item; sc_text_next_item(&servers, ',', &item);) {
        if (keep_if_valid(item, check, kept)) {
            continue;
        }
        for (sc_text part; sc_text_next_item(&item, ';', &part);) {
            for (sc_text word; sc_text_next_item(&part, ' ', &word);) {
                keep_if_valid(word, check, kept);
            }
        }
    }
    return kept->length > 0;
}

bool sc_settings_salvage_servers(sc_text servers, sc_buffer *kept)
{
    return salvage(servers, sc_settings_check_servers, kept);
}

bool sc_settings_salvage_clock_servers(sc_text servers, sc_buffer *kept)
{
    return salvage(servers, sc_settings_check_clock_servers, kept);
}
