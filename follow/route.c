#include "follow/route.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

#include "lib/base/memory.h"
#include "lib/base/moment.h"

#define INTERVAL SC_SECOND

struct follow_route {
    pthread_t thread;
    sem_t closing;
    follow_source source;
    follow_trouble trouble; /* the thread's, until it has set `has_moved` */
    atomic_bool has_moved;
};

static bool pause_unless_closed(follow_route *route)
{
    sc_moment deadline = sc_now() + INTERVAL;
    struct timespec until = {deadline / SC_SECOND, deadline % SC_SECOND};
    return sem_clockwait(&route->closing, CLOCK_MONOTONIC, &until) != 0;
}

/* A login that fails says nothing: the connections that are open may be sound. */
static void *watch(void *context)
{
    follow_route *route = context;
    while (!route->has_moved && pause_unless_closed(route)) {
        route->trouble = (follow_trouble){0};
        MYSQL *mysql = follow_source_connect(&route->source);
        if (mysql != NULL) {
            mysql_close(mysql);
        }
        route->has_moved = route->trouble.has_moved;
    }
    return NULL;
}

static void release(follow_route *route)
{
    follow_source_close(&route->source);
    sem_destroy(&route->closing);
    free(route);
}

follow_route *follow_route_open(const follow_source *source)
{
    follow_route *route = sc_allocate(sizeof(*route));
    route->source = follow_source_beside(source, &route->trouble);
    sem_init(&route->closing, 0, 0);
    if (pthread_create(&route->thread, NULL, watch, route) != 0) {
        release(route);
        return NULL;
    }
    return route;
}

void follow_route_close(follow_route *route)
{
    if (route != NULL) {
        sem_post(&route->closing);
        pthread_join(route->thread, NULL);
        release(route);
    }
}

void follow_route_check(follow_route *route, follow_trouble *trouble)
{
    if (route->has_moved) {
        follow_trouble_set(trouble, "%s", route->trouble.message);
    }
}
