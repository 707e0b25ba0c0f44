#include "follow/options.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <unistd.h>

#include "follow/log.h"
#include "lib/base/memory.h"

enum {
    DEFAULT_TIMEOUT_MS = 250,
    LONGEST_TIMEOUT_MS = 60000,
    CONNECT_TIMEOUT_SECONDS = 5,
    READ_TIMEOUT_SECONDS = 15, /* long enough for the catalog of a very large server */
};

static const char HELP[] =
    "Usage: selectcache-follow --dsn DSN --user NAME --servers LIST [OPTION]...\n"
    "Follows a MySQL or MariaDB binlog and invalidates the cached reads of what changed.\n"
    "\n"
    "  --dsn DSN             the primary, as for PDO: 'mysql:host=db;port=3306'\n"
    "  --user NAME           its account\n"
    "  --servers LIST        as selectcache.servers in PHP; repeat it, or use commas\n"
    "  --clock-servers LIST  as selectcache.clock_servers (default: the first two servers)\n"
    "  --namespace NAME      as selectcache.namespace (default: " SC_DEFAULT_NAMESPACE ")\n"
    "  --timeout-ms N        how long to wait for a cache server (default: 250)\n"
    "  --cache-tls-ca FILE, --cache-tls-cert FILE, --cache-tls-key FILE\n"
    "                        for tls:// cache servers: as selectcache.tls_ca, tls_cert, tls_key\n"
    "  --assume-no-hidden-effects\n"
    "                        missing grants hide no trigger or cascading key\n"
    "  --tls                 require TLS to the database, and verify its certificate\n"
    "  --tls-ca FILE         the authority to trust (default: the system's)\n"
    "  --tls-cert FILE       a client certificate\n"
    "  --tls-key FILE        its key\n"
    "  --tls-no-verify       require TLS, but take any certificate\n"
    "  -h, --help            print this help\n"
    "  -V, --version         print the version\n"
    "\n"
    "Environment:\n"
    "  SELECTCACHE_DB_PASSWORD  the account's password\n"
    "  SELECTCACHE_CREDENTIALS  user:password, for cache servers started with -Y\n";

enum {
    OPTION_DSN = 256,
    OPTION_USER,
    OPTION_PASSWORD,
    OPTION_SERVERS,
    OPTION_CLOCK_SERVERS,
    OPTION_NAMESPACE,
    OPTION_TIMEOUT,
    OPTION_CACHE_CA,
    OPTION_CACHE_CERTIFICATE,
    OPTION_CACHE_KEY,
    OPTION_NO_HIDDEN_EFFECTS,
    OPTION_TLS,
    OPTION_TLS_CA,
    OPTION_TLS_CERTIFICATE,
    OPTION_TLS_KEY,
    OPTION_TLS_NO_VERIFY,
};

static const struct option OPTIONS[] = {
    {"dsn", required_argument, NULL, OPTION_DSN},
    {"user", required_argument, NULL, OPTION_USER},
    {"password", optional_argument, NULL, OPTION_PASSWORD},
    {"servers", required_argument, NULL, OPTION_SERVERS},
    {"clock-servers", required_argument, NULL, OPTION_CLOCK_SERVERS},
    {"namespace", required_argument, NULL, OPTION_NAMESPACE},
    {"timeout-ms", required_argument, NULL, OPTION_TIMEOUT},
    {"cache-tls-ca", required_argument, NULL, OPTION_CACHE_CA},
    {"cache-tls-cert", required_argument, NULL, OPTION_CACHE_CERTIFICATE},
    {"cache-tls-key", required_argument, NULL, OPTION_CACHE_KEY},
    {"assume-no-hidden-effects", no_argument, NULL, OPTION_NO_HIDDEN_EFFECTS},
    {"tls", no_argument, NULL, OPTION_TLS},
    {"tls-ca", required_argument, NULL, OPTION_TLS_CA},
    {"tls-cert", required_argument, NULL, OPTION_TLS_CERTIFICATE},
    {"tls-key", required_argument, NULL, OPTION_TLS_KEY},
    {"tls-no-verify", no_argument, NULL, OPTION_TLS_NO_VERIFY},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {0},
};

static bool refuse_password(void)
{
    follow_log("anyone on this host can read a command line: put the password in SELECTCACHE_DB_PASSWORD");
    return false;
}

static bool set_dsn(sc_dsn *dsn, const char *value)
{
    sc_dsn_free(dsn);
    sc_error error;
    if (!sc_dsn_parse(dsn, sc_text_of(value), &error)) {
        follow_log("--dsn: %s", error.message);
        return false;
    }
    /* The whole server is followed, and names are compared in UTF-8. */
    dsn->schema = NULL;
    dsn->charset = "utf8mb4";
    return dsn->password == NULL || refuse_password();
}

static bool set_checked(const char **setting, const char *flag, bool (*check)(sc_text, sc_error *),
                        const char *value)
{
    sc_error error;
    if (!check(sc_text_of(value), &error)) {
        follow_log("%s: %s", flag, error.message);
        return false;
    }
    *setting = value;
    return true;
}

static const char *extend(sc_buffer *list, const char *items)
{
    sc_buffer_printf(list, "%s%s", list->length > 0 ? "," : "", items);
    *sc_buffer_reserve(list, 1) = '\0';
    return list->data;
}

static bool set_timeout(uint32_t *timeout_ms, const char *value)
{
    uint64_t number = 0;
    if (!sc_text_to_number(sc_text_trim(sc_text_of(value)), &number) || number < 1 ||
        number > LONGEST_TIMEOUT_MS) {
        follow_log("--timeout-ms must be a number of milliseconds from 1 to %d", LONGEST_TIMEOUT_MS);
        return false;
    }
    *timeout_ms = (uint32_t)number;
    return true;
}

/* The libraries' own errors would come later, and might not name the file. */
static bool set_file(const char **setting, const char *path)
{
    if (access(path, R_OK) != 0) {
        follow_log("cannot read %s: %s", path, strerror(errno));
        return false;
    }
    *setting = path;
    return true;
}

static bool set_tls(sc_tls *tls, int option, const char *value)
{
    tls->required = true;
    tls->unverified |= option == OPTION_TLS_NO_VERIFY;
    switch (option) {
    case OPTION_TLS_CA:
        return set_file(&tls->ca, value);
    case OPTION_TLS_CERTIFICATE:
        return set_file(&tls->certificate, value);
    case OPTION_TLS_KEY:
        return set_file(&tls->key, value);
    default:
        return true;
    }
}

static bool set_option(follow_options *options, int option, const char *value)
{
    sc_settings *settings = &options->settings;
    switch (option) {
    case OPTION_DSN:
        return set_dsn(&options->login.dsn, value);
    case OPTION_USER:
        options->login.user = value;
        return true;
    case OPTION_PASSWORD:
    case 'p':
        return refuse_password();
    case OPTION_SERVERS:
        return set_checked(&settings->servers, "--servers", sc_settings_check_servers,
                           extend(&options->servers, value));
    case OPTION_CLOCK_SERVERS:
        return set_checked(&settings->clock_servers, "--clock-servers", sc_settings_check_clock_servers,
                           extend(&options->clock_servers, value));
    case OPTION_NAMESPACE:
        return set_checked(&settings->key_namespace, "--namespace", sc_settings_check_namespace, value);
    case OPTION_TIMEOUT:
        return set_timeout(&settings->timeout_ms, value);
    case OPTION_CACHE_CA:
        return set_file(&settings->tls.ca, value);
    case OPTION_CACHE_CERTIFICATE:
        return set_file(&settings->tls.certificate, value);
    case OPTION_CACHE_KEY:
        return set_file(&settings->tls.key, value);
    case OPTION_NO_HIDDEN_EFFECTS:
        settings->assume_no_hidden_effects = true;
        return true;
    case OPTION_TLS:
    case OPTION_TLS_CA:
    case OPTION_TLS_CERTIFICATE:
    case OPTION_TLS_KEY:
    case OPTION_TLS_NO_VERIFY:
        return set_tls(&options->login.tls, option, value);
    default:
        follow_log("--help lists the options");
        return false;
    }
}

/* `values` has what each of OPTIONS was given so far. */
static bool is_only_value(const char **values, int index, const char *value)
{
    if (index < 0 || value == NULL || OPTIONS[index].val == OPTION_SERVERS ||
        OPTIONS[index].val == OPTION_CLOCK_SERVERS) {
        return true;
    }
    if (values[index] != NULL && strcmp(values[index], value) != 0) {
        follow_log("--%s is given twice, and takes only one value", OPTIONS[index].name);
        return false;
    }
    values[index] = value;
    return true;
}

static const char *missing_flag(const follow_options *options)
{
    sc_text servers = sc_text_of(options->settings.servers);
    sc_text first;
    if (options->login.dsn.host == NULL) {
        return "--dsn";
    }
    if (options->login.user == NULL && options->login.dsn.user == NULL) {
        return "--user";
    }
    return sc_text_next_item(&servers, ',', &first) ? NULL : "--servers";
}

follow_options_status follow_options_parse(follow_options *options, int count, char **arguments)
{
    const char *credentials = getenv("SELECTCACHE_CREDENTIALS");
    *options = (follow_options){
        .login = {.password = getenv("SELECTCACHE_DB_PASSWORD"),
                  .connect_timeout = CONNECT_TIMEOUT_SECONDS,
                  .read_timeout = READ_TIMEOUT_SECONDS},
        .settings = {.servers = "",
                     .clock_servers = "",
                     .key_namespace = SC_DEFAULT_NAMESPACE,
                     .credentials = credentials != NULL ? credentials : "",
                     .timeout_ms = DEFAULT_TIMEOUT_MS},
    };
    const char *values[SC_COUNT(OPTIONS)] = {0};
    for (int option, index = -1; (option = getopt_long(count, arguments, "hVp::", OPTIONS, &index)) != -1;
         index = -1) {
        if (option == 'h' || option == 'V') {
            fputs(option == 'h' ? HELP : "selectcache-follow " SELECTCACHE_VERSION "\n", stdout);
            return FOLLOW_OPTIONS_ANSWERED;
        }
        if (!is_only_value(values, index, optarg) || !set_option(options, option, optarg)) {
            return FOLLOW_OPTIONS_WRONG;
        }
    }
    if (optind < count) {
        follow_log("an argument belongs to no option: quote a list of servers that has spaces in it");
        return FOLLOW_OPTIONS_WRONG;
    }
    if (missing_flag(options) != NULL) {
        follow_log("%s is required; --help lists the options", missing_flag(options));
        return FOLLOW_OPTIONS_WRONG;
    }
    return FOLLOW_OPTIONS_RUN;
}

void follow_options_free(follow_options *options)
{
    sc_dsn_free(&options->login.dsn);
    sc_buffer_free(&options->servers);
    sc_buffer_free(&options->clock_servers);
}
