/* selectcache-follow: ticks the clocks of tables that are written outside PHP. It keeps no state, since every
 * start begins with a tick of everything; so it may be ended at any moment. */
#include <signal.h>
#include <sodium.h>
#include <unistd.h>

#include "follow/follower.h"
#include "follow/log.h"
#include "follow/options.h"
#include "lib/base/moment.h"

#define RECONNECT_PAUSE (500 * SC_MILLISECOND)

enum {
    EXIT_USAGE = 2,
};

static void end_at_once(int signal_number)
{
    (void)signal_number;
    _exit(EXIT_SUCCESS);
}

static void log_message(const char *message)
{
    follow_log("%s", message);
}

/* Returns only if it was set up wrongly from the start. Once it has worked, any trouble may pass. */
static void follow_for_ever(const follow_options *options, sc_clocks *clocks)
{
    bool has_worked = false;
    follow_trouble previous = {0};
    for (;;) {
        follow_trouble trouble = {0};
        bool followed = follow_until_trouble(&options->login, &options->settings, clocks, &trouble);
        has_worked |= followed;
        if (trouble.needs_operator && !has_worked) {
            follow_log("%s", trouble.message);
            return;
        }
        if (followed || strcmp(trouble.message, previous.message) != 0) {
            follow_log("%s (trying again)", trouble.message);
        }
        previous = trouble;
        nanosleep(&(struct timespec){.tv_nsec = RECONNECT_PAUSE}, NULL);
        if (sc_clocks_owe(clocks)) {
            sc_clocks_tick(clocks, &(sc_changes){0});
        }
    }
}

static void run(follow_options *options)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGTERM, end_at_once);
    signal(SIGINT, end_at_once);
    if (sodium_init() < 0) {
        follow_log("libsodium could not start");
        return;
    }
    sc_settings *settings = &options->settings;
    settings->log = log_message;
    sc_pool *pool = sc_pool_create(sc_system_transport());
    sc_pool_configure(
        pool, &(sc_pool_settings){settings->timeout_ms, settings->credentials, settings->log, settings->tls});
    sc_clocks *clocks = sc_clocks_create(pool);
    sc_clocks_configure(clocks, &(sc_clock_settings){.servers = settings->servers,
                                                     .clock_servers = settings->clock_servers,
                                                     .key_namespace = settings->key_namespace,
                                                     .log = settings->log});
    follow_for_ever(options, clocks);
    sc_clocks_destroy(clocks);
    sc_pool_destroy(pool);
}

int main(int count, char **arguments)
{
    follow_options options;
    follow_options_status status = follow_options_parse(&options, count, arguments);
    if (status == FOLLOW_OPTIONS_RUN) {
        run(&options);
    }
    follow_options_free(&options);
    return status == FOLLOW_OPTIONS_ANSWERED ? EXIT_SUCCESS
           : status == FOLLOW_OPTIONS_WRONG  ? EXIT_USAGE
                                             : EXIT_FAILURE;
}
