/* Processes, which can be killed and stopped, and the hosts whose memory they share. */
#ifndef TESTS_SIMULATION_PROCESS_H
#define TESTS_SIMULATION_PROCESS_H

#include "lib/memcached/transport.h"
#include "lib/statement/settings.h"
#include "world.h"

enum {
    HOSTS = 2,
    LARGEST_TIER = 64 * 1024,
};

typedef struct process {
    sc_transport transport;
    unsigned host;
    size_t id;
    const char *name;
    actor *waiter;
    bool is_killed;      /* its code runs on to free its memory, but nothing that it does has any effect */
    sc_moment afterlife; /* the time that has passed for it alone since then */

    /* A step is any use of a socket, of the time or of the database. */
    unsigned steps_to_fate; /* 0: none awaits it */
    void (*fate)(struct process *self);
} process;

/* Empties their shared memory. */
void hosts_begin(void);

/* Gives a worker of that host a tier of this size, which must be the same for all of them. */
void host_share_tier(unsigned host, size_t size, sc_settings *settings);

/* Overwrites one in so many words of all that its workers share. */
void host_make_noise(unsigned host, uint32_t rarity);

/* Each has a clock of its own, which is this far ahead of the world's. */
sc_moment host_clock_lead(unsigned host);

/* It must not move afterwards. */
void process_start(process *started, unsigned host, const char *name);

/* The calling actor runs this process's code from now on, or nobody's. */
void process_enter(process *self);

void process_step(process *self);
void process_sleep(process *self, sc_moment duration);
void process_kill(process *victim);

#endif
