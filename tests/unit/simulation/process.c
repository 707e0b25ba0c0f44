#include "process.h"

#include <stdio.h>
#include <unistd.h>

#include "network.h"

typedef struct {
    sc_silences silences;
    sc_board board;
} shared_memory;

static shared_memory hosts[HOSTS];

/* While the code of a killed process runs: its host's memory, and what that is put back to. */
static shared_memory *borrowed;
static shared_memory original;

static void switch_process(void *next)
{
    const process *self = next;
    if (borrowed != NULL) {
        memcpy(borrowed, &original, sizeof(original));
    }
    borrowed = self != NULL && self->is_killed ? &hosts[self->host] : NULL;
    if (borrowed != NULL) {
        memcpy(&original, borrowed, sizeof(original));
    }
}

void hosts_begin(void)
{
    borrowed = NULL;
    memset(hosts, 0, sizeof(hosts));
    for (unsigned host = 0; host < HOSTS; host++) {
        hosts[host].board.id = host + 1;
    }
    world_watch_roles(switch_process);
}

void process_enter(process *self)
{
    world_play(self);
}

/* In place of the C library's, since the hosts must not pass for one. */
int gethostname(char *name, size_t size)
{
    const process *self = world_role();
    snprintf(name, size, "web%u", self != NULL ? self->host : 0);
    return 0;
}

void process_step(process *self)
{
    if (self->steps_to_fate > 0 && --self->steps_to_fate == 0) {
        self->fate(self);
    }
}

void process_sleep(process *self, sc_moment duration)
{
    if (self->is_killed) {
        self->afterlife += duration;
    } else {
        world_sleep(duration);
    }
}

void process_kill(process *victim)
{
    TRACE("%s is killed", victim->name);
    victim->is_killed = true;
    network_close_all(victim);
    world_wake(victim->waiter);
    if (world_role() == victim) {
        process_enter(victim);
    }
}

static void simulated_sleep(void *self, sc_moment duration)
{
    process_sleep(self, duration);
}

sc_moment host_clock_lead(unsigned host)
{
    return host * 7777 * SC_SECOND;
}

/* A process may be stopped with the time in its hand. */
static sc_moment simulated_now(void *context)
{
    process *self = context;
    sc_moment now = world_now() + self->afterlife + host_clock_lead(self->host);
    process_step(self);
    return now;
}

void process_start(process *started, unsigned host, const char *name)
{
    *started = (process){.host = host, .name = name, .transport = network_transport()};
    started->transport.context = started;
    started->transport.silences = &hosts[host].silences;
    started->transport.board = &hosts[host].board;
    started->transport.now = simulated_now;
    started->transport.sleep = simulated_sleep;
    process_enter(started);
}
