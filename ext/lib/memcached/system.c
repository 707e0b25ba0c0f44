/* The transport that is not a test's. */
#include "lib/memcached/transport.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <signal.h>
#include <sodium.h>
#include <sys/mman.h>
#include <sys/stat.h>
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

/* Its id, below that of the namespace in which the id means something. */
static uint64_t system_process(void *context)
{
    (void)context;
    static _Atomic uint64_t known;
    uint64_t process = known;
    uint32_t id = (uint32_t)getpid();
    if ((uint32_t)process != id) {
        struct stat space;
        known = process = (stat("/proc/self/ns/pid", &space) == 0 ? (uint64_t)space.st_ino << 32 : 0) | id;
    }
    return process;
}

/* A zombie still takes signals, and only /proc tells it apart. That may be absent, or hide other users. */
static bool system_is_running(void *context, uint64_t process)
{
    pid_t id = (pid_t)(process & INT32_MAX);
    if (process >> 32 != system_process(context) >> 32 || id == 0) {
        return true;
    }
    char text[128];
    snprintf(text, sizeof(text), "/proc/%d/stat", (int)id);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return kill(id, 0) == 0 || errno != ESRCH;
    }
    ssize_t length = read(file, text, sizeof(text) - 1);
    close(file);
    text[length > 0 ? length : 0] = '\0';
    const char *name_end = strrchr(text, ')');
    return name_end != NULL && name_end[1] == ' ' && strchr("ZXT", name_end[2]) == NULL;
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
    .process = system_process,
    .is_running = system_is_running,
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
