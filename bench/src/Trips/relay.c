/*
 * Stands before servers on 127.0.0.1 as a network would, and counts the round trips that a pool of PHP-FPM
 * workers waits for, one request at a time. Relay.php is the other half.
 *
 *     relay PORT:SERVER_PORT...
 *
 * Each line of standard input, "MICROSECONDS [PID...]", sets the length of a trip, and the workers to watch.
 * It is answered with what they have sent since the line before, each piece as "TRIP PORT SIZE\n" and its
 * bytes, and then "TRIPS 0 0\n". A piece without bytes is a new connection, whose handshake takes a trip too.
 *
 * Trips are counted in logical time. A reply has its request's time plus one, and is held until the worker
 * sleeps, which then takes over that time. So trips that overlap count once, a reply that is still held when
 * the worker goes back to accept() counts for none, and the speed of the machine does not matter.
 */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/select.h>
#include <time.h>
#include <unistd.h>

#define MICROSECOND INT64_C(1000)
#define SECOND INT64_C(1000000000)
#define NEVER INT64_MAX
/* Waking up takes about this long, so the end of a trip is spent awake. */
#define WAKING (60 * MICROSECOND)
#define BETWEEN_LOOKS (200 * MICROSECOND)

enum {
    MOST_WORKERS = 256,
    MOST_DESCRIPTORS = 4096
};

typedef struct piece {
    struct piece *next;
    int64_t due;
    int64_t time;
    size_t size; /* 0 when the server has hung up */
    char bytes[];
} piece;

typedef struct link_pair {
    int client;
    int server; /* -1 once it has hung up */
    int port;
    int64_t time;
    bool is_new;
    piece *held;
    struct link_pair *next_holding;
} link_pair;

/* What a descriptor is: one end of a link, or else a listener. */
typedef struct {
    link_pair *link;
    int port;
    int server_port;
} endpoint;

typedef enum {
    WORKER_IDLE,
    WORKER_RUNNING,
    WORKER_WAITING
} worker_state;

static int events;
static endpoint endpoints[MOST_DESCRIPTORS];
static link_pair *holding;
static int workers[MOST_WORKERS]; /* each one's /proc/PID/wchan */
static size_t worker_count;
static int64_t trip_length, logical_time, first_time;
static FILE *record;
static char *record_bytes;
static size_t record_size;
static char buffer[1 << 18];

static int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * SECOND + time.tv_nsec;
}

static int open_socket(int port, bool listens)
{
    struct sockaddr_in local = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    const struct sockaddr *address = (const struct sockaddr *)&local;
    int opened = socket(AF_INET, SOCK_STREAM, 0);
    setsockopt(opened, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(opened, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (listens ? bind(opened, address, sizeof(local)) != 0 || listen(opened, SOMAXCONN) != 0
                : connect(opened, address, sizeof(local)) != 0) {
        err(1, "port %d", port);
    }
    return opened;
}

static void note_sent(const link_pair *link, size_t size)
{
    if (worker_count > 0) {
        fprintf(record, "%ld %d %zu\n", (long)(link->time - first_time), link->port, size);
        fwrite(buffer, 1, size, record);
    }
}

static void attend(int descriptor, endpoint role)
{
    struct epoll_event event = {.events = EPOLLIN, .data.fd = descriptor};
    if (descriptor >= MOST_DESCRIPTORS || epoll_ctl(events, EPOLL_CTL_ADD, descriptor, &event) != 0) {
        errx(1, "too many connections");
    }
    endpoints[descriptor] = role;
}

static void *allocate(size_t size)
{
    void *memory = malloc(size);
    if (memory == NULL) {
        err(1, "memory");
    }
    return memory;
}

static void open_link(int listener)
{
    link_pair *link = allocate(sizeof(*link));
    *link = (link_pair){.client = accept(listener, NULL, NULL),
                        .server = open_socket(endpoints[listener].server_port, false),
                        .port = endpoints[listener].port,
                        .time = logical_time,
                        .is_new = true};
    attend(link->client, (endpoint){.link = link});
    attend(link->server, (endpoint){.link = link});
    note_sent(link, 0);
    link->time++;
}

static void drop_piece(link_pair *link)
{
    piece *first = link->held;
    link->held = first->next;
    free(first);
    if (link->held == NULL) {
        link_pair **place = &holding;
        while (*place != link) {
            place = &(*place)->next_holding;
        }
        *place = link->next_holding;
    }
}

static void close_link(link_pair *link)
{
    while (link->held != NULL) {
        drop_piece(link);
    }
    close(link->client);
    close(link->server);
    free(link);
}

static void pass_request(link_pair *link)
{
    ssize_t size = read(link->client, buffer, sizeof(buffer));
    if (size <= 0) {
        close_link(link);
        return;
    }
    link->time = link->time > logical_time ? link->time : logical_time;
    send(link->server, buffer, (size_t)size, MSG_NOSIGNAL);
    note_sent(link, (size_t)size);
}

static void hold_reply(link_pair *link)
{
    int64_t due = now() + (link->is_new ? 2 : 1) * trip_length;
    ssize_t count = read(link->server, buffer, sizeof(buffer));
    size_t size = count > 0 ? (size_t)count : 0;
    if (link->held == NULL) {
        link->next_holding = holding;
        holding = link;
    }
    piece **end = &link->held;
    while (*end != NULL) {
        end = &(*end)->next;
    }
    *end = allocate(sizeof(piece) + size);
    **end = (piece){.due = due, .time = link->time + 1, .size = size};
    memcpy((*end)->bytes, buffer, size);
    link->is_new = false;
    if (size == 0) {
        close(link->server);
        link->server = -1;
    }
}

static void watch_workers(char *pids)
{
    while (worker_count > 0) {
        close(workers[--worker_count]);
    }
    for (long pid; worker_count < MOST_WORKERS && (pid = strtol(pids, &pids, 10)) > 0;) {
        char path[64];
        snprintf(path, sizeof(path), "/proc/%ld/wchan", pid);
        if ((workers[worker_count++] = open(path, O_RDONLY)) < 0) {
            err(1, "%s", path);
        }
    }
}

static void obey(void)
{
    char line[4096], *pids;
    if (fgets(line, sizeof(line), stdin) == NULL) {
        exit(0);
    }
    trip_length = strtol(line, &pids, 10) * MICROSECOND;
    watch_workers(pids);
    fflush(record);
    fwrite(record_bytes, 1, record_size, stdout);
    printf("%ld 0 0\n", (long)(logical_time - first_time));
    fflush(stdout);
    rewind(record);
    /* Past the time of any reply that is still to come, a new connection's included. */
    first_time = logical_time += 2;
}

/* Takes all that has arrived. */
static void receive(void)
{
    for (struct epoll_event event; epoll_wait(events, &event, 1, 0) == 1;) {
        link_pair *link = endpoints[event.data.fd].link;
        if (event.data.fd == STDIN_FILENO) {
            obey();
        } else if (link == NULL) {
            open_link(event.data.fd);
        } else if (event.data.fd == link->client) {
            pass_request(link);
        } else {
            hold_reply(link);
        }
    }
}

/* That of the one worker that has a request, by the kernel function in which it sleeps. */
static worker_state look_at_workers(void)
{
    static size_t busy;
    for (size_t i = 0; i < worker_count; i++, busy++) {
        char place[128] = "";
        if (pread(workers[busy % worker_count], place, sizeof(place) - 1, 0) <= 0) {
            errx(1, "a worker has ended");
        }
        if (strstr(place, "wait_for_more_packets") == NULL && strstr(place, "accept") == NULL) {
            /* Only the web server is at a Unix socket. */
            return strcmp(place, "0") == 0 || strstr(place, "unix_") != NULL ? WORKER_RUNNING
                                                                             : WORKER_WAITING;
        }
    }
    return WORKER_IDLE;
}

static link_pair *first_due(void)
{
    link_pair *first = holding;
    for (link_pair *link = holding; link != NULL; link = link->next_holding) {
        first = link->held->due < first->held->due ? link : first;
    }
    return first;
}

/* Passes on a reply that is due, and returns when to try again. */
static int64_t deliver(void)
{
    if (holding == NULL || first_due()->held->due > now()) {
        return holding == NULL ? NEVER : first_due()->held->due - WAKING;
    }
    worker_state state = look_at_workers();
    if (state == WORKER_RUNNING) {
        return now() + BETWEEN_LOOKS;
    }
    if (state == WORKER_WAITING) {
        /* What it sent before it slept must not get the new time. */
        receive();
    }
    link_pair *link = first_due();
    if (link == NULL || link->held->due > now()) {
        return 0;
    }
    if (link->held->size == 0) {
        close_link(link);
        return 0;
    }
    if (state == WORKER_WAITING && link->held->time > logical_time) {
        logical_time = link->held->time;
    }
    send(link->client, link->held->bytes, link->held->size, MSG_NOSIGNAL);
    drop_piece(link);
    return 0;
}

/* Or until something arrives. epoll_wait() would round up to a millisecond. */
static void sleep_until(int64_t deadline)
{
    int64_t left = deadline - now();
    if (left > 0) {
        fd_set set;
        FD_ZERO(&set);
        FD_SET(events, &set);
        struct timespec timeout = {left / SECOND, left % SECOND};
        pselect(events + 1, &set, NULL, NULL, deadline == NEVER ? NULL : &timeout, NULL);
    }
}

int main(int count, char **arguments)
{
    closefrom(STDERR_FILENO + 1);
    prctl(PR_SET_TIMERSLACK, 1);
    events = epoll_create1(0);
    record = open_memstream(&record_bytes, &record_size);
    attend(STDIN_FILENO, (endpoint){0});
    for (int i = 1; i < count; i++) {
        endpoint listener = {0};
        if (sscanf(arguments[i], "%d:%d", &listener.port, &listener.server_port) != 2) {
            errx(2, "usage: relay PORT:SERVER_PORT...");
        }
        attend(open_socket(listener.port, true), listener);
    }
    for (;;) {
        receive();
        sleep_until(deliver());
    }
}
