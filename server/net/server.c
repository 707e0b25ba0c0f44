/* The master thread. See server.h. */
#include "server.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "worker.h"

#define ACCEPTS_PER_TURN 64

static const struct timeval upkeep_interval = {0, 100000};
static const struct timeval at_once = {0, 0};

/* A writer whose statement ends soon after its announcement relies on no restart fitting in between. */
static const struct timespec first_silence = {0, 20000000};

static int64_t milliseconds(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (int64_t)time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

/*
 * The store's clock is monotonic, so setting the system's time expires nothing. Its seconds begin when the
 * system's do, so an absolute expiry time is met exactly.
 */
uint64_t server_tell_time(const struct server *server, struct store_client *client)
{
    uint64_t elapsed = (uint64_t)(milliseconds(CLOCK_MONOTONIC_COARSE) - server->origin_ms);
    int64_t start_of_second = milliseconds(CLOCK_REALTIME_COARSE) - (int64_t)(elapsed % 1000);
    store_set_time(client, elapsed, (start_of_second + 500) / 1000);
    return elapsed;
}

void server_log(const struct server *server, unsigned level, const char *format, ...)
{
    if (server->service.verbosity < level)
        return;
    va_list arguments;
    va_start(arguments, format);
    vwarnx(format, arguments);
    va_end(arguments);
}

static void turn_away(struct server *server)
{
    server_tell_time(server, server->client);
    logs_turn_away(server->client);
}

static void refuse(struct server *server, int descriptor, const char *reason)
{
    static const char message[] = "ERROR Too many open connections\r\n";
    counter_add(server->client->counters, 0, COUNTER_rejected_connections, 1);
    turn_away(server);
    send(descriptor, message, sizeof message - 1, MSG_NOSIGNAL);
    /* So that a client that has already sent a request reads the message and an end, not a reset. */
    shutdown(descriptor, SHUT_WR);
    close(descriptor);
    server_log(server, 1, "refused a connection: %s", reason);
}

static SSL_CTX *tls_of(const struct listeners *listeners, int listener)
{
    unsigned index = 0;
    while (listeners->sockets[index] != listener)
        index++;
    return listeners->tls[index];
}

static void admit(struct server *server, int descriptor, SSL_CTX *tls)
{
    if (server->service.open_connections >= server->service.settings->max_connections)
        refuse(server, descriptor, "the limit of -c is reached");
    else if (!worker_hand_over(&server->workers[server->next_worker++ % server->worker_count], descriptor,
                               tls))
        refuse(server, descriptor, "out of memory");
}

static int accept_from(int listener)
{
    return accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
}

static void take_reserve(struct server *server)
{
    if (server->reserve_descriptor < 0)
        server->reserve_descriptor = open("/dev/null", O_RDONLY | O_CLOEXEC);
}

static void refuse_without_descriptors(struct server *server, int listener)
{
    close(server->reserve_descriptor);
    server->reserve_descriptor = -1;
    int descriptor = accept_from(listener);
    if (descriptor >= 0)
        refuse(server, descriptor, "no file descriptor is left; raise `ulimit -n`");
    take_reserve(server);
}

static void on_connection(evutil_socket_t listener, short events, void *context)
{
    (void)events;
    struct server *server = context;
    for (unsigned turn = 0; turn < ACCEPTS_PER_TURN; turn++) {
        int descriptor = accept_from(listener);
        if (descriptor >= 0) {
            admit(server, descriptor, tls_of(server->listeners, listener));
        } else if (errno == EAGAIN) {
            return;
        } else if (errno == EMFILE && server->reserve_descriptor >= 0) {
            refuse_without_descriptors(server, listener);
            return;
        } else if (errno != ECONNABORTED && errno != EINTR) {
            /* The connection stays in the backlog, so trying again at once would spin. Upkeep resumes. */
            server_log(server, 1, "cannot accept connections: %s", strerror(errno));
            counter_add(server->client->counters, 0, COUNTER_listen_disabled_num, 1);
            turn_away(server);
            event_del(event_base_get_running_event(server->base));
            return;
        }
    }
}

static void on_upkeep(evutil_socket_t unused, short events, void *context)
{
    (void)unused;
    (void)events;
    struct server *server = context;
    take_reserve(server);
    for (unsigned index = 0; index < SERVER_LISTENERS_MAX && server->accept_events[index]; index++)
        event_add(server->accept_events[index], NULL);
    server_tell_time(server, server->client);
    event_add(server->upkeep, store_maintain(server->client) ? &at_once : &upkeep_interval);
}

static void on_signal(evutil_socket_t number, short events, void *base)
{
    (void)number;
    (void)events;
    event_base_loopbreak(base);
}

static bool start_workers(struct server *server)
{
    unsigned count = server->service.settings->threads;
    server->workers = aligned_alloc(_Alignof(struct worker), count * sizeof *server->workers);
    /* No connection arrives before all have started, and only a connection makes one look at the others. */
    while (server->workers && server->worker_count < count &&
           worker_start(&server->workers[server->worker_count], server,
                        store_client(server->service.store, server->worker_count + 1)))
        server->worker_count++;
    return server->worker_count == count;
}

static bool watch_listeners(struct server *server, const struct listeners *listeners)
{
    for (unsigned index = 0; index < listeners->count; index++) {
        server->accept_events[index] =
            event_new(server->base, listeners->sockets[index], EV_READ | EV_PERSIST, on_connection, server);
        if (!server->accept_events[index])
            return false;
    }
    server->upkeep = evtimer_new(server->base, on_upkeep, server);
    return server->upkeep && event_add(server->upkeep, &at_once) == 0;
}

static void free_events(struct event **events, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        if (events[index])
            event_free(events[index]);
    }
}

static bool serve(struct server *server, const struct listeners *listeners)
{
    struct event *signals[] = {evsignal_new(server->base, SIGTERM, on_signal, server->base),
                               evsignal_new(server->base, SIGINT, on_signal, server->base)};
    bool started = signals[0] && signals[1] && event_add(signals[0], NULL) == 0 &&
                   event_add(signals[1], NULL) == 0 && start_workers(server) &&
                   watch_listeners(server, listeners);
    if (started) {
        /* They were blocked since the start, so that an early one also leads to a clean exit. */
        sigset_t none;
        sigemptyset(&none);
        pthread_sigmask(SIG_SETMASK, &none, NULL);
        server_log(server, 1, "serving with %u threads", server->worker_count);
        event_base_dispatch(server->base);
    } else {
        warn("cannot start %u threads", server->service.settings->threads);
    }

    for (unsigned index = 0; index < server->worker_count; index++)
        worker_stop(&server->workers[index]);
    free(server->workers);
    free_events(server->accept_events, SERVER_LISTENERS_MAX);
    free_events(&server->upkeep, 1);
    free_events(signals, 2);
    return started;
}

bool server_run(const struct service *service, const struct listeners *listeners)
{
    struct server server = {
        .service = *service,
        .origin_ms = milliseconds(CLOCK_MONOTONIC_COARSE) - milliseconds(CLOCK_REALTIME_COARSE) % 1000,
        .listeners = listeners,
        .client = store_client(service->store, 0),
        .base = event_base_new(),
        .reserve_descriptor = -1,
    };
    if (!server.base) {
        warn("cannot create an event loop");
        return false;
    }
    for (struct timespec left = first_silence; nanosleep(&left, &left) != 0 && errno == EINTR;)
        continue;
    server_tell_time(&server, server.client);
    server.service.started_at = server.client->now;
    bool served = serve(&server, listeners);
    if (server.reserve_descriptor >= 0)
        close(server.reserve_descriptor);
    event_base_free(server.base);
    return served;
}
