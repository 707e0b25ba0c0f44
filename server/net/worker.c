/* Worker threads, and the rules by which they give up on a connection. See worker.h. */
#include "worker.h"

#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "tls.h"

static const struct timeval check_interval = {0, 250000};

static void count(struct worker *worker, enum counter counter)
{
    counter_add(worker->client->counters, 0, counter, 1);
}

static void close_connection(struct worker *worker, struct connection *connection, unsigned log_level,
                             const char *reason)
{
    server_log(worker->server, log_level, "closed connection %d: %s", connection->descriptor, reason);
    TAILQ_REMOVE(&worker->connections, connection, link);
    budget_forget(&worker->budget, connection);
    event_del(&connection->event);
    session_destroy(&connection->session);
    worker->server->service.open_connections--;
    tls_close(connection->tls);
    close(connection->descriptor);
    free(connection);
}

static void enlist(struct worker *worker, struct connection *connection)
{
    connection->active_at_ms = worker->now_ms;
    TAILQ_INSERT_TAIL(&worker->connections, connection, link);
}

static void note_activity(struct worker *worker, struct connection *connection)
{
    TAILQ_REMOVE(&worker->connections, connection, link);
    enlist(worker, connection);
}

static bool has_been_inactive(const struct connection *connection, uint64_t now_ms, unsigned seconds)
{
    return seconds > 0 && connection->active_at_ms + (uint64_t)seconds * 1000 <= now_ms;
}

static void close_idle(struct worker *worker)
{
    struct connection *connection = TAILQ_FIRST(&worker->connections);
    while (connection &&
           has_been_inactive(connection, worker->now_ms, worker->server->service.settings->idle_timeout)) {
        struct connection *next = TAILQ_NEXT(connection, link);
        if (connection->session.writer.has_announced) {
            note_activity(worker, connection);
        } else if (!connection->waiting) {
            count(worker, COUNTER_idle_kicks);
            close_connection(worker, connection, 1, "it was idle");
        }
        connection = next;
    }
}

/* Only the owner may close a connection, so this cuts it off, which wakes the owner. Needs the owner's lock.
 */
static bool cut_off_borrowers(struct worker *owner, struct worker *caller)
{
    bool recalled = false;
    for (struct connection *connection = TAILQ_FIRST(&owner->connections);
         connection &&
         has_been_inactive(connection, caller->now_ms, caller->server->service.settings->tail_repair_time);
         connection = TAILQ_NEXT(connection, link)) {
        if (connection == owner->current || connection->session.output.lent_length == 0 ||
            connection->session.writer.has_announced)
            continue;
        server_log(caller->server, 1, "cut off connection %d: it stalled holding an item",
                   connection->descriptor);
        shutdown(connection->descriptor, SHUT_RDWR);
        output_discard(&connection->session.output, caller->client);
        connection->state = CONNECTION_CLOSING;
        recalled = true;
    }
    return recalled;
}

static bool recall_loans(void *context)
{
    struct worker *worker = context;
    bool recalled = false;
    /* Holding one worker's lock at a time lets two of them do this at once. */
    pthread_mutex_unlock(&worker->lock);
    for (unsigned index = 0; index < worker->server->service.settings->threads; index++) {
        struct worker *owner = &worker->server->workers[index];
        pthread_mutex_lock(&owner->lock);
        recalled |= cut_off_borrowers(owner, worker);
        pthread_mutex_unlock(&owner->lock);
    }
    pthread_mutex_lock(&worker->lock);
    return recalled;
}

static void begin_turn(struct worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    worker->now_ms = server_tell_time(worker->server, worker->client);
}

static void on_ready(evutil_socket_t descriptor, short events, void *context);

/* Closes the connection if it cannot be watched. */
static void watch(struct connection *connection)
{
    short events = EV_PERSIST;
    if (!connection->waiting)
        events |= connection_waits_for_input(connection) ? EV_READ : EV_WRITE;
    if (event_initialized(&connection->event)) {
        if (event_get_events(&connection->event) == events)
            return;
        event_del(&connection->event);
    }
    event_assign(&connection->event, connection->worker->base, connection->descriptor, events, on_ready,
                 connection);
    if (event_add(&connection->event, NULL) != 0)
        close_connection(connection->worker, connection, 1, "it could not be watched");
}

static void end_turn(struct worker *worker)
{
    struct connection *connection;
    while ((connection = budget_next_to_close(&worker->budget, worker->now_ms))) {
        count(worker, COUNTER_shed_connections);
        close_connection(worker, connection, 1, "it stalled while buffer memory was short");
    }
    while ((connection = budget_next_to_resume(&worker->budget, worker->now_ms))) {
        note_activity(worker, connection);
        watch(connection);
    }
    pthread_mutex_unlock(&worker->lock);
}

static void on_ready(evutil_socket_t descriptor, short events, void *context)
{
    (void)descriptor;
    (void)events;
    struct connection *connection = context;
    struct worker *worker = connection->worker;
    begin_turn(worker);
    note_activity(worker, connection);

    worker->current = connection;
    bool open = connection_serve(connection);
    worker->current = NULL;
    if (open) {
        budget_note(&worker->budget, connection);
        watch(connection);
    } else {
        close_connection(worker, connection, 2, "it ended");
    }
    end_turn(worker);
}

static void on_wake(evutil_socket_t descriptor, short events, void *context)
{
    (void)events;
    struct worker *worker = context;
    eventfd_t ignored;
    eventfd_read(descriptor, &ignored);

    struct connection_list arrivals = TAILQ_HEAD_INITIALIZER(arrivals);
    pthread_mutex_lock(&worker->arrivals_lock);
    TAILQ_CONCAT(&arrivals, &worker->arrivals, link);
    if (worker->stopping)
        event_base_loopbreak(worker->base);
    pthread_mutex_unlock(&worker->arrivals_lock);

    begin_turn(worker);
    for (struct connection *connection = TAILQ_FIRST(&arrivals), *next; connection; connection = next) {
        next = TAILQ_NEXT(connection, link);
        enlist(worker, connection);
        count(worker, COUNTER_total_connections);
        server_log(worker->server, 2, "opened connection %d", connection->descriptor);
        watch(connection);
    }
    close_idle(worker);
    end_turn(worker);
}

static void *run(void *context)
{
    struct worker *worker = context;
    event_base_dispatch(worker->base);

    pthread_mutex_lock(&worker->lock);
    for (struct connection *connection = TAILQ_FIRST(&worker->connections), *next; connection;
         connection = next) {
        next = TAILQ_NEXT(connection, link);
        close_connection(worker, connection, 2, "the server is stopping");
    }
    pthread_mutex_unlock(&worker->lock);
    return NULL;
}

static void release(struct worker *worker)
{
    buffer_free(&worker->spare_input);
    buffer_free(&worker->spare_output);
    if (worker->base)
        event_base_free(worker->base);
    if (worker->wake_descriptor >= 0)
        close(worker->wake_descriptor);
}

bool worker_start(struct worker *worker, struct server *server, struct store_client *client)
{
    *worker = (struct worker){
        .arrivals_lock = PTHREAD_MUTEX_INITIALIZER,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .server = server,
        .client = client,
        .wake_descriptor = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC),
        .base = event_base_new(),
    };
    TAILQ_INIT(&worker->arrivals);
    TAILQ_INIT(&worker->connections);
    budget_init(&worker->budget, server->service.settings->buffer_limit / server->service.settings->threads);
    client->recall_loans = recall_loans;
    client->recall_context = worker;

    bool started = worker->wake_descriptor >= 0 && worker->base &&
                   event_assign(&worker->wake_event, worker->base, worker->wake_descriptor,
                                EV_READ | EV_PERSIST, on_wake, worker) == 0 &&
                   event_add(&worker->wake_event, &check_interval) == 0 &&
                   pthread_create(&worker->thread, NULL, run, worker) == 0;
    if (!started)
        release(worker);
    return started;
}

void worker_stop(struct worker *worker)
{
    pthread_mutex_lock(&worker->arrivals_lock);
    worker->stopping = true;
    pthread_mutex_unlock(&worker->arrivals_lock);
    eventfd_write(worker->wake_descriptor, 1);
    pthread_join(worker->thread, NULL);
    release(worker);
}

bool worker_hand_over(struct worker *worker, int descriptor, SSL_CTX *tls)
{
    struct connection *connection = calloc(1, sizeof *connection);
    if (!connection || (tls && !(connection->tls = tls_accept(tls, descriptor)))) {
        free(connection);
        return false;
    }
    connection->worker = worker;
    connection->descriptor = descriptor;
    session_init(&connection->session, &worker->server->service, worker->client);
    worker->server->service.open_connections++;

    pthread_mutex_lock(&worker->arrivals_lock);
    TAILQ_INSERT_TAIL(&worker->arrivals, connection, link);
    pthread_mutex_unlock(&worker->arrivals_lock);
    eventfd_write(worker->wake_descriptor, 1);
    return true;
}
