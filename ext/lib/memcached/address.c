#include "lib/memcached/address.h"

#include <arpa/inet.h>
#include <sys/un.h>

enum {
    LONGEST_QUOTE = 80,
};

/* Each step returns what is wrong, or NULL. */

static const char *set_host(sc_address *address, sc_text host)
{
    if (host.length == 0) {
        return "the host is missing";
    }
    if (host.length > SC_LONGEST_HOST) {
        return "the host is too long";
    }
    if (memchr(host.data, '\0', host.length) != NULL) {
        return "it holds a NUL byte";
    }
    memcpy(address->host, host.data, host.length);
    return NULL;
}

static const char *parse_socket(sc_address *address, sc_text path)
{
    if (path.length >= sizeof(((struct sockaddr_un *)NULL)->sun_path)) {
        return "the socket's path is too long";
    }
    memcpy(address->name, path.data, path.length);
    return set_host(address, path);
}

/* Takes what comes before `separator` off `rest`, and leaves the separator there. */
static sc_text take_until(sc_text *rest, char separator)
{
    const char *end = memchr(rest->data, separator, rest->length);
    sc_text part = {rest->data, end != NULL ? (size_t)(end - rest->data) : rest->length};
    *rest = (sc_text){rest->data + part.length, rest->length - part.length};
    return sc_text_trim(part);
}

static bool take_byte(sc_text *rest, char byte)
{
    if (rest->length == 0 || rest->data[0] != byte) {
        return false;
    }
    *rest = sc_text_trim((sc_text){rest->data + 1, rest->length - 1});
    return true;
}

static bool is_ipv6(sc_text text)
{
    char bare[INET6_ADDRSTRLEN];
    struct in6_addr parsed;
    sc_text without_zone = take_until(&text, '%');
    return snprintf(bare, sizeof(bare), "%.*s", SC_TEXT_ARGUMENTS(without_zone)) < (int)sizeof(bare) &&
           inet_pton(AF_INET6, bare, &parsed) == 1;
}

static const char *take_host(sc_address *address, sc_text *rest)
{
    if (take_byte(rest, '[')) {
        sc_text host = take_until(rest, ']');
        if (!take_byte(rest, ']') || !is_ipv6(host)) {
            return "expected an IPv6 address between [ and ]";
        }
        return set_host(address, host);
    }
    if (is_ipv6(*rest)) {
        return "an IPv6 address needs brackets, as in [::1]:11211";
    }
    if (sc_text_contains_folded(*rest, "://")) {
        return "write host:port, tls://host:port or /socket";
    }
    const char *problem = set_host(address, take_until(rest, ':'));
    const char *allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_";
    if (problem == NULL && address->host[strspn(address->host, allowed)] != '\0') {
        return "expected a host name or an absolute path, with commas between servers";
    }
    if (problem == NULL && address->host[strspn(address->host, "-0123456789")] == '\0') {
        return "a number is no host; write host:port, with commas between servers";
    }
    return problem;
}

static const char *parse_network(sc_address *address, sc_text rest)
{
    sc_text scheme = SC_TEXT(SC_TLS_SCHEME);
    address->tls =
        rest.length >= scheme.length && sc_text_equal_folded((sc_text){rest.data, scheme.length}, scheme);
    if (address->tls) {
        rest = sc_text_trim((sc_text){rest.data + scheme.length, rest.length - scheme.length});
        if (rest.length > 0 && rest.data[0] == '/') {
            return "TLS needs a host, whose name the certificate bears";
        }
    }
    const char *problem = take_host(address, &rest);
    if (problem != NULL) {
        return problem;
    }
    uint64_t port = SC_DEFAULT_PORT;
    uint64_t weight = 1;
    if (take_byte(&rest, ':') &&
        (!sc_text_to_number(take_until(&rest, ':'), &port) || port == 0 || port > UINT16_MAX)) {
        return "the port must be a number from 1 to 65535, with commas between servers";
    }
    if (take_byte(&rest, ':') &&
        (!sc_text_to_number(take_until(&rest, ':'), &weight) || weight > INT32_MAX)) {
        return "the weight must be a whole number up to 2147483647";
    }
    if (rest.length > 0) {
        return "expected host:port or host:port:weight";
    }
    address->port = (uint16_t)port;
    address->weight = weight > 0 ? (uint32_t)weight : 1;
    snprintf(address->name, sizeof(address->name), strchr(address->host, ':') != NULL ? "[%s]:%u" : "%s:%u",
             address->host, (unsigned)address->port);
    return NULL;
}

bool sc_address_parse(sc_address *address, sc_text text, sc_error *error)
{
    *address = (sc_address){.weight = 1};
    bool is_socket = text.length > 0 && text.data[0] == '/';
    const char *problem = is_socket ? parse_socket(address, text) : parse_network(address, text);
    if (problem != NULL) {
        text.length = text.length < LONGEST_QUOTE ? text.length : LONGEST_QUOTE;
        SC_ERROR_SET(error, "bad cache server \"%.*s\": %s", SC_TEXT_ARGUMENTS(text), problem);
    }
    return problem == NULL;
}

sc_address_label sc_address_label_of(const sc_address *address)
{
    sc_address_label label;
    snprintf(label.text, sizeof(label.text), "%s%s", address->tls ? SC_TLS_SCHEME : "", address->name);
    return label;
}
