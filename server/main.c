/*
 * selectcached: a cache server that speaks memcached's protocols. Includes point one way: net (threads and
 * sockets) -> protocol (bytes in, bytes out) -> store (items).
 *
 * Whatever can go wrong at the start happens before -d detaches, so that the caller sees the message.
 */
#include <err.h>
#include <grp.h>
#include <pwd.h>
#include <signal.h>
#include <sodium.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sysexits.h>
#include <unistd.h>

#include "net/server.h"
#include "net/tls.h"
#include "options.h"
#include "protocol/auth.h"

static struct credentials *read_credentials(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        err(EX_NOINPUT, "-Y: cannot read %s", path);
    struct auth_problem problem;
    struct credentials *credentials = auth_read(file, &problem);
    fclose(file);
    if (!credentials && problem.line > 0)
        errx(EX_DATAERR, "-Y: cannot use %s: line %u: %s", path, problem.line, problem.cause);
    if (!credentials)
        errx(EX_DATAERR, "-Y: cannot use %s: %s", path, problem.cause);
    return credentials;
}

static void raise_descriptor_limit(const struct settings *settings)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    if (limit.rlim_max < settings->max_connections && settings->verbosity > 0)
        warnx("`ulimit -n` allows fewer than the %u connections of -c", settings->max_connections);
}

static void become(const char *name)
{
    const struct passwd *user = getpwnam(name);
    if (!user)
        errx(EX_NOUSER, "-u: there is no user '%s'", name);
    if (initgroups(name, user->pw_gid) != 0 || setgid(user->pw_gid) != 0 || setuid(user->pw_uid) != 0)
        err(EX_OSERR, "-u: cannot become '%s'", name);
}

static bool write_pid_file(const char *path, pid_t pid)
{
    FILE *file = fopen(path, "we");
    if (file)
        fprintf(file, "%ld\n", (long)pid);
    if (file && fclose(file) == 0)
        return true;
    warn("-P: cannot write %s", path);
    return false;
}

/* The parent writes the pid file, so that the file is there when the command returns. */
static bool detach(const struct settings *settings)
{
    pid_t child = fork();
    if (child < 0) {
        warn("-d: cannot fork");
        return false;
    }
    if (child > 0) {
        if (!settings->pid_path || write_pid_file(settings->pid_path, child))
            _exit(EXIT_SUCCESS);
        kill(child, SIGTERM);
        _exit(EX_CANTCREAT);
    }
    setsid();
    return freopen("/dev/null", "r", stdin) && freopen("/dev/null", "w", stdout) &&
           (settings->verbosity > 0 || freopen("/dev/null", "w", stderr));
}

static bool serve(const struct service *service, SSL_CTX *tls)
{
    const struct settings *settings = service->settings;
    struct listeners listeners;
    if (!listeners_open(&listeners, settings, tls))
        return false;
    bool announced = settings->daemonize
                         ? detach(settings)
                         : !settings->pid_path || write_pid_file(settings->pid_path, getpid());
    bool served = announced && server_run(service, &listeners);
    if (announced && settings->pid_path)
        unlink(settings->pid_path);
    listeners_close(&listeners, settings);
    return served;
}

static void hold_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    /* Log rotation sends it to memcached, which carries on. */
    signal(SIGHUP, SIG_IGN);
}

int main(int count, char **arguments)
{
    struct settings settings;
    options_read(&settings, count, arguments);
    if (sodium_init() < 0)
        errx(EX_OSERR, "cannot get random numbers");
    randombytes_buf(&settings.store.hash_seed, sizeof settings.store.hash_seed);
    randombytes_buf(&settings.store.cas_seed, sizeof settings.store.cas_seed);

    /* Read as root, so that the files need not be open to the server's user. */
    struct credentials *credentials = settings.auth_path ? read_credentials(settings.auth_path) : NULL;
    SSL_CTX *tls = settings.tls.enabled ? tls_load(&settings.tls) : NULL;
    if (settings.tls.enabled && !tls)
        exit(EX_CONFIG);
    raise_descriptor_limit(&settings);
    if (settings.user && geteuid() == 0)
        become(settings.user);
    hold_signals();

    struct store *store = store_create(&settings.store);
    if (!store)
        err(EX_OSERR, "-m: cannot reserve %zu MB", settings.store.page_count);
    store_set_automove(store, settings.automove);
    struct service service = {
        .settings = &settings, .store = store, .credentials = credentials, .verbosity = settings.verbosity};
    bool served = serve(&service, tls);
    store_destroy(store);
    auth_free(credentials);
    SSL_CTX_free(tls);
    return served ? EXIT_SUCCESS : EX_OSERR;
}
