/* The transport that is not a test's. */
#include "lib/memcached/transport.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <sodium.h>
#include <sys/mman.h>
#include <sys/un.h>
#include <unistd.h>

static void add_endpoint(sc_endpoints *endpoints, const void *address, socklen_t length)
{
    sc_endpoint *endpoint = &endpoints->items[endpoints->count++];
    memcpy(&endpoint->address, address, length);
    endpoint->length = length;
}

static const char *system_resolve(void *context, const sc_address *address, sc_endpoints *found)
{
    (void)context;
    if (address->port == 0) {
        struct sockaddr_un local = {.sun_family = AF_UNIX};
        memcpy(local.sun_path, address->host, strnlen(address->host, sizeof(local.sun_path) - 1));
        add_endpoint(found, &local, sizeof(local));
        return NULL;
    }
    char port[sizeof("65535")];
    snprintf(port, sizeof(port), "%u", (unsigned)address->port);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *list = NULL;
    int status = getaddrinfo(address->host, port, &hints, &list);
    if (status != 0) {
        return gai_strerror(status);
    }
    for (struct addrinfo *each = list; each != NULL && found->count < SC_MOST_ENDPOINTS;
         each = each->ai_next) {
        add_endpoint(found, each->ai_addr, each->ai_addrlen);
    }
    freeaddrinfo(list);
    return NULL;
}

static int system_connect(void *context, const sc_endpoint *endpoint)
{
    (void)context;
    int opened = socket(endpoint->address.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (opened < 0) {
        return -errno;
    }
    if (endpoint->address.ss_family != AF_UNIX) {
        setsockopt(opened, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    }
    if (connect(opened, (const struct sockaddr *)&endpoint->address, endpoint->length) == 0 ||
        errno == EINPROGRESS || errno == EINTR) {
        return opened;
    }
    int failure = errno;
    close(opened);
    return -failure;
}

static ssize_t system_write(void *context, int socket, sc_text bytes)
{
    (void)context;
    ssize_t count = send(socket, bytes.data, bytes.length, MSG_NOSIGNAL);
    return count >= 0 ? count : -errno;
}

static ssize_t system_read(void *context, int socket, char *room, size_t size)
{
    (void)context;
    ssize_t count = recv(socket, room, size, 0);
    return count >= 0 ? count : -errno;
}

static void system_close(void *context, int socket)
{
    (void)context;
    close(socket);
}

static void system_poll(void *context, struct pollfd *sockets, size_t count, int milliseconds)
{
    (void)context;
    poll(sockets, count, milliseconds);
}

static sc_moment system_now(void *context)
{
    (void)context;
    return sc_now();
}

static void system_sleep(void *context, sc_moment duration)
{
    (void)context;
    nanosleep(&(struct timespec){duration / SC_SECOND, duration % SC_SECOND}, NULL);
}

static sc_transport system_transport = {
    .resolve = system_resolve,
    .connect = system_connect,
    .write = system_write,
    .read = system_read,
    .close = system_close,
    .poll = system_poll,
    .now = system_now,
    .sleep = system_sleep,
};

static struct {
    sc_silences silences;
    sc_board board;
} * shared;

static void map_shared(void)
{
    void *memory = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        abort(); /* as when any other memory is out */
    }
    shared = memory;
    randombytes_buf(&shared->board.id, sizeof(shared->board.id));
    system_transport.silences = &shared->silences;
    system_transport.board = &shared->board;
}

const sc_transport *sc_system_transport(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, map_shared);
    return &system_transport;
}

/* Apache unloads and loads the extension at each graceful restart. */
__attribute__((destructor)) static void unmap_shared(void)
{
    if (shared != NULL) {
        munmap(shared, sizeof(*shared));
    }
}
