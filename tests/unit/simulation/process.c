#include "process.h"

#include <stdio.h>
#include <unistd.h>

#include "lib/base/memory.h"
#include "lib/cache/admission.h"
#include "network.h"

typedef struct {
    sc_silences silences;
    sc_board board;
    _Alignas(uint64_t) char tier[sizeof(sc_admission) + LARGEST_TIER];
} shared_memory;

static shared_memory hosts[HOSTS];

static bool has_died[1024]; /* by id */
static size_t started_count;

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
    started_count = 0;
    memset(hosts, 0, sizeof(hosts));
    for (unsigned host = 0; host < HOSTS; host++) {
        hosts[host].board.id = host + 1;
    }
    world_watch_roles(switch_process);
}

void host_share_tier(unsigned host, size_t size, sc_settings *settings)
{
    settings->shared_memory = hosts[host].tier;
    settings->shared_size = sizeof(sc_admission) + size;
}

void host_make_noise(unsigned host, uint32_t rarity)
{
    uint64_t *words = (uint64_t *)&hosts[host];
    for (size_t i = world_below(rarity); i < sizeof(hosts[host]) / sizeof(*words); i += rarity) {
        words[i] = (uint64_t)world_below(UINT32_MAX) << 32 | world_below(UINT32_MAX);
    }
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
    victim->is_killed = has_died[victim->id] = true;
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

static uint64_t simulated_process(void *self)
{
    return ((process *)self)->id;
}

static bool is_running(void *self, uint64_t id)
{
    (void)self;
    return !has_died[id];
}

void process_start(process *started, unsigned host, const char *name)
{
    *started = (process){.host = host, .name = name, .transport = network_transport()};
    started->id = started_count++ % SC_COUNT(has_died);
    has_died[started->id] = false;
    started->transport.context = started;
    started->transport.process = simulated_process;
    started->transport.is_running = is_running;
    started->transport.silences = &hosts[host].silences;
    started->transport.board = &hosts[host].board;
    started->transport.now = simulated_now;
    started->transport.sleep = simulated_sleep;
    process_enter(started);
}
