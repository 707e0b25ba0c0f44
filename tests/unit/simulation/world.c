#include "world.h"

#include <assert.h>
#include <sanitizer/asan_interface.h>
#include <sodium.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <ucontext.h>

#include "lib/base/memory.h"

enum {
    MOST_ACTORS = 32,
    MOST_EVENTS = 16384,
    STACK_SIZE = 256 * 1024,
};

static const sc_moment BEGINNING = 1000 * SC_SECOND;
static const sc_moment FOR_EVER = 100000 * SC_SECOND;

struct actor {
    ucontext_t context;
    const void *stack;
    size_t stack_size;
    void (*live)(void *context);
    void *argument;
    size_t waits; /* tells the alarm of this wait from those of earlier ones */
    bool dozes;
    void *role;
};

typedef struct {
    sc_moment moment;
    uint64_t order;
    void (*happen)(void *subject, size_t detail); /* NULL: the subject is an actor to resume */
    void *subject;
    size_t detail;
} event;

bool world_traces;

static struct {
    uint64_t random;
    bool jitter;
    sc_moment now;
    uint64_t order;
    size_t event_count, actor_count, living;
    actor *running;
    void (*watch)(void *role);
} world;

static event events[MOST_EVENTS]; /* a heap */
static actor actors[MOST_ACTORS];
static _Alignas(4096) char stacks[MOST_ACTORS][STACK_SIZE];

static uint32_t draw(void)
{
    world.random = world.random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((world.random ^ world.random >> 22) >> (22 + (world.random >> 61)));
}

static void draw_bytes(void *const bytes, const size_t size)
{
    for (size_t i = 0; i < size; i++) {
        ((unsigned char *)bytes)[i] = (unsigned char)draw();
    }
}

void world_begin(uint64_t seed, bool jitter)
{
    static randombytes_implementation seeded = {.random = draw, .buf = draw_bytes};
    if (world.running == NULL) {
        randombytes_set_implementation(&seeded);
        if (sodium_init() < 0) {
            abort();
        }
        prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0); /* or each new store would clear megabytes */
    }
    world = (__typeof__(world)){.random = seed * 0x9e3779b97f4a7c15U,
                                .jitter = jitter,
                                .now = BEGINNING,
                                .actor_count = 1,
                                .running = &actors[0]};
    actors[0].role = NULL;
}

sc_moment world_now(void)
{
    return world.now;
}

uint32_t world_below(uint32_t limit)
{
    return (uint32_t)((uint64_t)draw() * limit >> 32);
}

bool world_one_in(uint32_t odds)
{
    return world_below(odds) == 0;
}

bool world_rarely(uint32_t odds)
{
    return world.jitter && world_one_in(odds);
}

sc_moment world_delay(sc_moment usual, sc_moment longest)
{
    if (!world.jitter) {
        return usual;
    }
    sc_moment limit = 2 * usual;
    while (limit < longest && world_one_in(3)) {
        limit *= 4;
    }
    return 1 + (limit < longest ? limit : longest) / 1024 * world_below(1024);
}

static bool precedes(const event *left, const event *right)
{
    return left->moment != right->moment ? left->moment < right->moment : left->order < right->order;
}

void world_at(sc_moment moment, void (*happen)(void *subject, size_t detail), void *subject, size_t detail)
{
    assert(moment >= world.now && world.event_count < MOST_EVENTS);
    event added = {moment, world.order++, happen, subject, detail};
    size_t place = world.event_count++;
    for (; place > 0 && precedes(&added, &events[(place - 1) / 2]); place = (place - 1) / 2) {
        events[place] = events[(place - 1) / 2];
    }
    events[place] = added;
}

static event take_earliest(void)
{
    assert(world.event_count > 0);
    event earliest = events[0];
    event last = events[--world.event_count];
    size_t place = 0;
    for (size_t child = 1; child < world.event_count; place = child, child = 2 * child + 1) {
        child += child + 1 < world.event_count && precedes(&events[child + 1], &events[child]);
        if (!precedes(&events[child], &last)) {
            break;
        }
        events[place] = events[child];
    }
    events[place] = last;
    return earliest;
}

/* AddressSanitizer must be told of each change of stack. */
#ifndef __SANITIZE_ADDRESS__
#define __sanitizer_start_switch_fiber(saved, bottom, size) ((void)(saved))
#define __sanitizer_finish_switch_fiber(saved, bottom, size) ((void)(bottom), (void)(size))
#endif

static actor *previous;

/* swapcontext() would do, but the sanitizer clears a whole stack's shadow on each call of it. */
static void switch_to(actor *next, bool for_good)
{
    void *saved = NULL;
    volatile bool is_back = false;
    previous = world.running;
    world.running = next;
    __sanitizer_start_switch_fiber(for_good ? NULL : &saved, next->stack, next->stack_size);
    getcontext(&previous->context);
    if (!is_back) {
        is_back = true;
        setcontext(&world.running->context);
    }
    __sanitizer_finish_switch_fiber(saved, &previous->stack, &previous->stack_size);
}

/* Lets events happen until one resumes an actor. */
static void yield(bool for_good)
{
    world.watch(NULL);
    for (;;) {
        event next = take_earliest();
        world.now = next.moment;
        actor *sleeper = next.subject;
        if (next.happen != NULL) {
            next.happen(next.subject, next.detail);
        } else if (sleeper->waits == next.detail) {
            sleeper->waits++;
            sleeper->dozes = false;
            if (sleeper != world.running) {
                switch_to(sleeper, for_good);
            }
            world.watch(world.running->role);
            return;
        }
    }
}

actor *world_self(void)
{
    return world.running;
}

void world_play(void *role)
{
    world.running->role = role;
    world.watch(role);
}

void *world_role(void)
{
    return world.running->role;
}

void world_watch_roles(void (*watch)(void *role))
{
    world.watch = watch;
}

void world_sleep(sc_moment duration)
{
    world_at(world.now + duration, NULL, world.running, world.running->waits);
    yield(false);
}

void world_doze(sc_moment duration)
{
    world.running->dozes = true;
    world_sleep(duration);
}

void world_wake(actor *dozer)
{
    if (dozer != NULL && dozer->dozes) {
        dozer->dozes = false;
        world_at(world.now, NULL, dozer, dozer->waits);
    }
}

static void enter(void)
{
    __sanitizer_finish_switch_fiber(NULL, &previous->stack, &previous->stack_size);
    world.running->live(world.running->argument);
    if (--world.living == 0) {
        world_wake(&actors[0]);
    }
    yield(true);
}

void world_spawn(void (*live)(void *context), void *context)
{
    assert(world.actor_count < MOST_ACTORS);
    char *stack = stacks[world.actor_count];
    ASAN_UNPOISON_MEMORY_REGION(stack, STACK_SIZE); /* its last owner never returned */
    actor *born = &actors[world.actor_count++];
    *born = (actor){.stack = stack, .stack_size = STACK_SIZE, .live = live, .argument = context};
    getcontext(&born->context);
    born->context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_SIZE};
    makecontext(&born->context, enter, 0);
    world.living++;
    world_at(world.now, NULL, born, 0);
}

void world_join(void)
{
    while (world.living > 0) {
        world_doze(FOR_EVER);
    }
}

void world_trace(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("%11.6f ", (double)(world.now - BEGINNING) / (double)SC_SECOND);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
}
