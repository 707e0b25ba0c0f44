/* Opens the listening sockets: a Unix socket, or TCP on every address that each -l name stands for. */
#include <err.h>
#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "server.h"

static void enable(int descriptor, int level, int option)
{
    int on = 1;
    setsockopt(descriptor, level, option, &on, sizeof on);
}

/* On failure errno says why. */
static bool listen_on(struct listeners *listeners, const struct sockaddr *address, socklen_t length,
                      unsigned backlog)
{
    errno = E2BIG;
    if (listeners->count == SERVER_LISTENERS_MAX)
        return false;
    int descriptor = socket(address->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (descriptor < 0)
        return false;
    if (address->sa_family != AF_UNIX) {
        enable(descriptor, SOL_SOCKET, SO_REUSEADDR);
        /* Accepted sockets inherit these two. */
        enable(descriptor, SOL_SOCKET, SO_KEEPALIVE);
        enable(descriptor, IPPROTO_TCP, TCP_NODELAY);
    }
    if (address->sa_family == AF_INET6)
        enable(descriptor, IPPROTO_IPV6, IPV6_V6ONLY);
    if (bind(descriptor, address, length) != 0 || listen(descriptor, (int)backlog) != 0) {
        int error = errno;
        close(descriptor);
        errno = error;
        return false;
    }
    listeners->sockets[listeners->count++] = descriptor;
    return true;
}

/* A socket file that a killed server left behind may be replaced; a live one, or another kind of file, not.
 */
static bool is_abandoned(const struct sockaddr_un *address)
{
    struct stat status;
    if (lstat(address->sun_path, &status) != 0 || !S_ISSOCK(status.st_mode))
        return false;
    int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (probe < 0)
        return false;
    bool refused =
        connect(probe, (const struct sockaddr *)address, sizeof *address) != 0 && errno == ECONNREFUSED;
    close(probe);
    return refused;
}

static bool open_unix(struct listeners *listeners, const struct settings *settings)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t length = strlen(settings->socket_path);
    if (length >= sizeof address.sun_path) {
        warnx("the socket path is longer than %zu bytes: %s", sizeof address.sun_path - 1,
              settings->socket_path);
        return false;
    }
    memcpy(address.sun_path, settings->socket_path, length);
    if (is_abandoned(&address))
        unlink(address.sun_path);

    mode_t old_mask = umask(~settings->socket_mode & 0777);
    bool opened = listen_on(listeners, (const struct sockaddr *)&address, sizeof address, settings->backlog);
    umask(old_mask);
    if (!opened)
        warn("cannot listen on %s", settings->socket_path);
    return opened;
}

/* Takes host, host:port, a bare IPv6 address, [address] or [address]:port, and cuts `entry` up. */
static bool split_entry(char *entry, const char **host, const char **port)
{
    char *colon = strrchr(entry, ':');
    char *bracket = entry[0] == '[' ? strchr(entry, ']') : NULL;
    *host = bracket ? entry + 1 : entry;
    if (bracket && bracket[1] != '\0' && colon != bracket + 1)
        return false;
    bool has_port = bracket ? colon == bracket + 1 : colon && colon == strchr(entry, ':');
    if (bracket)
        *bracket = '\0';
    if (!has_port)
        return true;

    *colon = '\0';
    *port = colon + 1;
    char *end;
    long number = strtol(*port, &end, 10);
    return *end == '\0' && number > 0 && number <= UINT16_MAX;
}

static bool open_tcp(struct listeners *listeners, const struct settings *settings, char *entry)
{
    char default_port[16];
    snprintf(default_port, sizeof default_port, "%u", settings->port);
    const char *host;
    const char *port = default_port;
    if (!split_entry(entry, &host, &port)) {
        warnx("-l: the port of %s must be a number from 1 to 65535", host);
        return false;
    }

    struct addrinfo hints = {.ai_flags = AI_PASSIVE | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    struct addrinfo *addresses;
    int lookup = getaddrinfo(strcmp(host, "*") == 0 ? NULL : host, port, &hints, &addresses);
    if (lookup != 0) {
        warnx("-l: cannot resolve %s: %s", host, gai_strerror(lookup));
        return false;
    }
    unsigned count_before = listeners->count;
    bool failed = false;
    for (const struct addrinfo *address = addresses; address && !failed; address = address->ai_next) {
        /* A name such as localhost may also stand for an address of a kind that this host lacks. */
        failed = !listen_on(listeners, address->ai_addr, address->ai_addrlen, settings->backlog) &&
                 errno != EAFNOSUPPORT && errno != EADDRNOTAVAIL;
    }
    failed |= listeners->count == count_before;
    if (failed)
        warn("cannot listen on %s port %s", host, port);
    freeaddrinfo(addresses);
    return !failed;
}

static bool is_loopback(int descriptor)
{
    union {
        struct sockaddr any;
        struct sockaddr_in four;
        struct sockaddr_in6 six;
    } own = {.six = {0}};
    if (getsockname(descriptor, &own.any, &(socklen_t){sizeof own}) != 0)
        return false;
    return own.any.sa_family == AF_INET
               ? ntohl(own.four.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET
               : IN6_IS_ADDR_LOOPBACK(&own.six.sin6_addr);
}

/* A client certificate that is required is as good as a login. */
static void warn_if_open_to_all(const struct listeners *listeners, const struct settings *settings)
{
    for (unsigned index = 0; !settings->auth_path && index < listeners->count; index++) {
        bool needs_certificate = listeners->tls[index] && settings->tls.verify_mode > 1;
        if (!needs_certificate && !is_loopback(listeners->sockets[index])) {
            warnx("listening beyond loopback with no login: whoever reaches the port can change or flush the "
                  "cache. Require one with -Y FILE, or keep the port behind a firewall.");
            return;
        }
    }
}

bool listeners_open(struct listeners *listeners, const struct settings *settings, SSL_CTX *tls)
{
    static const char exemption[] = "notls:";
    *listeners = (struct listeners){0};
    if (settings->socket_path)
        return open_unix(listeners, settings);

    char list[sizeof settings->addresses];
    memcpy(list, settings->addresses, sizeof list);
    char *rest;
    for (char *entry = strtok_r(list, ", ", &rest); entry; entry = strtok_r(NULL, ", ", &rest)) {
        bool exempt = strncasecmp(entry, exemption, strlen(exemption)) == 0;
        unsigned first = listeners->count;
        if (!open_tcp(listeners, settings, exempt ? entry + strlen(exemption) : entry)) {
            listeners_close(listeners, settings);
            return false;
        }
        for (unsigned index = first; index < listeners->count; index++)
            listeners->tls[index] = exempt ? NULL : tls;
    }
    warn_if_open_to_all(listeners, settings);
    return true;
}

void listeners_close(struct listeners *listeners, const struct settings *settings)
{
    if (settings->socket_path && listeners->count > 0)
        unlink(settings->socket_path);
    while (listeners->count > 0)
        close(listeners->sockets[--listeners->count]);
}
