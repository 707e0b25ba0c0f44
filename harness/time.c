/*
 * Preloaded into the programs of a test that moves the time; Time.php is the other half. It adds an offset to
 * every monotonic clock. The offset is in the file that SELECTCACHE_TIME names, which all those programs map.
 */
#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define SECOND 1000000000
#define ORIGINAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

/* A write to a file is not atomic. So the test fills the offset that is not in use, and then changes one
 * byte. */
static struct {
    int64_t offsets[2];
    atomic_uchar in_use;
} * shared;

static int (*original_clock_gettime)(clockid_t, struct timespec *);

/* Another library's constructor may ask for the time before this one's turn. */
__attribute__((constructor)) static void prepare(void)
{
    if (shared != NULL) {
        return;
    }
    const char *path = getenv("SELECTCACHE_TIME");
    int file = path == NULL ? -1 : open(path, O_RDONLY);
    shared = mmap(NULL, sizeof(*shared), PROT_READ, MAP_SHARED, file, 0);
    if (shared == MAP_FAILED) {
        err(EXIT_FAILURE, "cannot map the file that SELECTCACHE_TIME names");
    }
    close(file);
    original_clock_gettime = ORIGINAL(clock_gettime);
}

static int64_t offset_of(clockid_t clock)
{
    int is_monotonic =
        clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_COARSE || clock == CLOCK_MONOTONIC_RAW;
    return is_monotonic ? shared->offsets[shared->in_use] : 0;
}

static int64_t nanoseconds(const struct timespec *time)
{
    return time->tv_sec * SECOND + time->tv_nsec;
}

static struct timespec moved(const struct timespec *time, int64_t by)
{
    int64_t sum = nanoseconds(time) + by;
    return (struct timespec){sum / SECOND, sum % SECOND};
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
    prepare();
    int status = original_clock_gettime(clock, time);
    if (status == 0) {
        *time = moved(time, offset_of(clock));
    }
    return status;
}

/* Deadlines go back to the kernel's time. */
int sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *deadline)
{
    struct timespec until = moved(deadline, -offset_of(clock));
    return ORIGINAL(sem_clockwait)(semaphore, clock, &until);
}

/* Wakes often for no reason, as a condition may, so that its caller notices when the time has moved. */
int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *lock, clockid_t clock,
                           const struct timespec *deadline)
{
    struct timespec now;
    original_clock_gettime(clock, &now);
    struct timespec soon = moved(&now, SECOND / 200), until = moved(deadline, -offset_of(clock));
    if (nanoseconds(&until) <= nanoseconds(&soon)) {
        return ORIGINAL(pthread_cond_clockwait)(condition, lock, clock, &until);
    }
    ORIGINAL(pthread_cond_clockwait)(condition, lock, clock, &soon);
    return 0;
}

/* PHP loads its extensions with RTLD_DEEPBIND, which would lead them past this library to the C library's
 * clock. */
void *dlopen(const char *path, int flags)
{
    return ORIGINAL(dlopen)(path, flags & ~RTLD_DEEPBIND);
}
