/* libmariadb's own event reader refuses several valid streams, so only its packets are used. */
#include "follow/stream.h"

#include <mariadb_rpl.h>
#include <pthread.h>
#include <sodium.h>
#include <sys/socket.h>
#include <unistd.h>

#include "follow/events.h"
#include "lib/base/memory.h"

/* The server accepts only a replica that knows of checksums; NONE keeps one off the event that it sends ahead
 * of the format description. Heartbeats, in nanoseconds, tell a quiet database from a hung one. */
static const char REPLICA_SETTINGS[] =
    "SET @master_binlog_checksum = 'NONE', @source_binlog_checksum = 'NONE', "
    "@master_heartbeat_period = 1000000000, "
    "@source_heartbeat_period = 1000000000, @mariadb_slave_capability = 4";

struct follow_stream {
    follow_source *source;
    pthread_t thread;
    int socket; /* a duplicate: the library closes its own on an error, and the number may be used again */

    /* The reading thread's, until it has ended. */
    MYSQL *mysql;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t news;
    pthread_cond_t taken;
    follow_events events;
    follow_writes writes;
    bool ended;
    bool is_closing;
};

static bool read_packet(follow_stream *stream)
{
    unsigned long length = mysql_net_read_packet(stream->mysql);
    const char *packet = (const char *)stream->mysql->net.read_pos;
    bool is_event = length != packet_error && length > 0 && packet[0] == 0;

    pthread_mutex_lock(&stream->lock);
    if (is_event) {
        follow_events_read(&stream->events, (sc_text){packet + 1, length - 1}, &stream->writes);
    }
    stream->ended = !is_event;
    if (stream->ended || !follow_writes_is_empty(&stream->writes)) {
        pthread_cond_signal(&stream->news);
    }
    while (stream->writes.touched.length > 0 && !stream->is_closing) {
        pthread_cond_wait(&stream->taken, &stream->lock);
    }
    bool goes_on = is_event && !stream->is_closing;
    pthread_mutex_unlock(&stream->lock);
    return goes_on;
}

static void *read_packets(void *stream)
{
    while (read_packet(stream)) {
    }
    return NULL;
}

static bool request_binlog(MYSQL *mysql, sc_text file, uint64_t offset)
{
    MARIADB_RPL *request = mysql_query(mysql, REPLICA_SETTINGS) == 0 ? mariadb_rpl_init(mysql) : NULL;
    if (request == NULL) {
        return false;
    }
    /* The server drops a replica when another comes with its id, so take one far from those people choose. */
    unsigned server_id = randombytes_random() | 1U << 31;
    mariadb_rpl_optionsv(request, MARIADB_RPL_SERVER_ID, server_id);
    mariadb_rpl_optionsv(request, MARIADB_RPL_FILENAME, file.data, file.length);
    mariadb_rpl_optionsv(request, MARIADB_RPL_START, (unsigned long)offset);
    bool sent = mariadb_rpl_open(request) == 0;
    mariadb_rpl_close(request);
    return sent;
}

static void destroy(follow_stream *stream)
{
    if (stream->socket >= 0) {
        close(stream->socket);
    }
    mysql_close(stream->mysql);
    follow_events_free(&stream->events);
    follow_writes_clear(&stream->writes);
    pthread_cond_destroy(&stream->news);
    pthread_cond_destroy(&stream->taken);
    pthread_mutex_destroy(&stream->lock);
    free(stream);
}

follow_stream *follow_stream_open(follow_source *source, follow_position start)
{
    MYSQL *mysql = follow_source_connect(source);
    if (mysql == NULL) {
        return NULL;
    }
    follow_stream *stream = sc_allocate(sizeof(*stream));
    stream->source = source;
    stream->mysql = mysql;
    stream->socket = dup(mysql_get_socket(mysql));
    stream->events = (follow_events){.version = sc_buffer_text(&source->version), .mark.position = start};
    pthread_mutex_init(&stream->lock, NULL);
    pthread_cond_init(&stream->news, NULL);
    pthread_cond_init(&stream->taken, NULL);

    /* A refusal comes in place of the first event. */
    if (!request_binlog(mysql, sc_buffer_text(&source->end_file), start.offset) || !read_packet(stream)) {
        follow_source_fail(source, mysql);
    } else if (stream->socket < 0 || pthread_create(&stream->thread, NULL, read_packets, stream) != 0) {
        follow_trouble_set(source->trouble, "out of threads or file descriptors");
    } else {
        return stream;
    }
    destroy(stream);
    return NULL;
}

void follow_stream_close(follow_stream *stream)
{
    if (stream == NULL) {
        return;
    }
    pthread_mutex_lock(&stream->lock);
    stream->is_closing = true;
    pthread_cond_signal(&stream->taken);
    pthread_mutex_unlock(&stream->lock);
    shutdown(stream->socket, SHUT_RDWR);
    pthread_join(stream->thread, NULL);
    destroy(stream);
}

follow_position follow_stream_take(follow_stream *stream, sc_moment deadline, follow_writes *writes)
{
    struct timespec until = {deadline / SC_SECOND, deadline % SC_SECOND};
    pthread_mutex_lock(&stream->lock);
    while (!stream->ended && follow_writes_is_empty(&stream->writes) &&
           pthread_cond_clockwait(&stream->news, &stream->lock, CLOCK_MONOTONIC, &until) == 0) {
    }
    *writes = stream->writes;
    stream->writes = (follow_writes){0};
    pthread_cond_signal(&stream->taken);
    follow_position position = stream->events.mark.position;
    if (stream->ended) {
        follow_source_fail(stream->source, stream->mysql);
    }
    pthread_mutex_unlock(&stream->lock);
    return position;
}
