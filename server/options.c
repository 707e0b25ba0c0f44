/* Each flag is declared once, in a table that feeds both getopt and the help text. */
#include "options.h"

#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sysexits.h>

#include "tls_options.h"

#define KILOBYTE ((size_t)1 << 10)
#define MEGABYTE ((size_t)1 << 20)
#define GIGABYTE ((size_t)1 << 30)
#define THREADS_MAX 256
#define BUFFERS_PER_THREAD (32 * MEGABYTE)

static const struct flag {
    char letter;
    const char *name;
    const char *argument;
    const char *help;
} flags[] = {
    {'l', "listen", "ADDRESS", "host[:port] or [IPv6][:port]; repeat it or use commas (127.0.0.1)"},
    {'p', "port", "PORT", "TCP port (11211)"},
    {'s', "unix-socket", "PATH", "listen on a Unix socket instead of TCP"},
    {'a', "unix-mask", "MODE", "its permissions, in octal (700)"},
    {'m', "memory-limit", "SIZE", "memory for items, in megabytes or with M or G (64)"},
    {'t', "threads", "COUNT", "worker threads (one per core)"},
    {'c', "conn-limit", "COUNT", "most connections at once (16384)"},
    {'I', "max-item-size", "SIZE", "largest item, from 1k to 1G (1M)"},
    {'f', "slab-growth-factor", "FACTOR", "ratio between coarse size classes (1.25)"},
    {'n', "slab-min-size", "BYTES", "room for key and value in the smallest class (20)"},
    {'M', "disable-evictions", NULL, "answer out-of-memory instead of evicting"},
    {'F', "disable-flush-all", NULL, "refuse flush_all"},
    {'Y', "auth-file", "FILE", "require a login; FILE has lines of user:password"},
    {'Z', "enable-ssl", NULL, "require TLS, but on addresses that start with notls:"},
    {'u', "user", "USER", "when started as root, run as this user"},
    {'d', "daemon", NULL, "run in the background"},
    {'P', "pidfile", "FILE", "write the process id to FILE"},
    {'b', "listen-backlog", "COUNT", "connections that may wait to be accepted (1024)"},
    {'R', "max-reqs-per-event", "COUNT", "requests served before another connection's turn (512)"},
    {'U', "udp-port", "0", "there is no UDP, so only 0 is accepted"},
    {'o', "extended", "NAME=VALUE,...", "see below"},
    {'v', "verbose", NULL, "log refused and dropped connections; twice, all connections"},
    {'h', "help", NULL, "print this help"},
    {'V', "version", NULL, "print the version"},
};

#define FLAG_COUNT (sizeof flags / sizeof flags[0])

static void print_help(void)
{
    puts("Usage: selectcached [OPTION]...\nA cache server that speaks memcached's protocols.\n");
    for (const struct flag *flag = flags; flag < flags + FLAG_COUNT; flag++) {
        char usage[64];
        snprintf(usage, sizeof usage, "%s%s%s", flag->name, flag->argument ? "=" : "",
                 flag->argument ? flag->argument : "");
        printf("  -%c, --%-26s %s\n", flag->letter, usage, flag->help);
    }
    puts("\nFor -o:\n"
         "  idle_timeout=SECONDS      close connections that are idle this long (0: never)\n"
         "  tail_repair_time=SECONDS  when memory is needed, close readers stalled this long (10800)\n"
         "  read_buf_mem_limit=SIZE   memory for unfinished requests and replies (32M per thread)\n"
         "  slab_automove=0|1         move pages to the size classes that need them (1)");
    tls_options_print_help();
}

static unsigned read_number(const char *flag, const char *text, int base, unsigned least, unsigned most)
{
    char *end;
    long long number = strtoll(text, &end, base);
    if (end == text || end[strspn(end, " ")] != '\0' || number < least || number > most)
        errx(EX_USAGE,
             base == 8 ? "%s must be an octal number from %o to %o, not '%s'"
                       : "%s must be a whole number from %u to %u, not '%s'",
             flag, least, most, text);
    return (unsigned)number;
}

/* A number of `unit`s, or one with K, M or G, which B or iB may follow. */
static size_t read_size(const char *flag, const char *text, size_t unit, size_t least, size_t most,
                        const char *range)
{
    char *suffix;
    double number = strtod(text, &suffix);
    bool has_number = suffix != text;
    suffix += strspn(suffix, " ");
    static const char letters[] = "kmg";
    const char *letter = *suffix ? strchr(letters, tolower((unsigned char)*suffix)) : NULL;
    if (letter) {
        unit = KILOBYTE << (10 * (letter - letters));
        suffix++;
        suffix += strncasecmp(suffix, "ib", 2) == 0 ? 2 : strncasecmp(suffix, "b", 1) == 0;
    }
    double bytes = number * (double)unit;
    if (!has_number || suffix[strspn(suffix, " ")] != '\0' ||
        !(bytes >= (double)least && bytes <= (double)most))
        errx(EX_USAGE, "%s must be a size %s, not '%s'", flag, range, text);
    return (size_t)bytes;
}

static size_t read_megabytes(const char *flag, const char *text)
{
    return read_size(flag, text, MEGABYTE, MEGABYTE, SIZE_MAX / 2 < 1LL << 42 ? SIZE_MAX / 2 : 1LL << 42,
                     "of at least 1M, such as 64, 64M or 2G");
}

static double read_factor(const char *text)
{
    char *end;
    double factor = strtod(text, &end);
    if (*end != '\0' || !(factor > 1 && factor <= 1024))
        errx(EX_USAGE, "-f must be a number above 1, such as 1.25, not '%s'", text);
    return factor;
}

/* As with memcached, a later flag replaces an earlier one. These would seem to add to it. */
static void set_once(const char **setting, const char *flag, const char *text)
{
    if (*setting && strcmp(*setting, text) != 0)
        errx(EX_USAGE, "%s is given twice, and takes only one value", flag);
    *setting = text;
}

static void add_address(struct settings *settings, const char *address)
{
    size_t used = strlen(settings->addresses);
    size_t room = sizeof settings->addresses - used;
    if (address[strspn(address, ", ")] == '\0')
        errx(EX_USAGE, "-l needs an address");
    if ((size_t)snprintf(settings->addresses + used, room, "%s%s", used ? "," : "", address) >= room)
        errx(EX_USAGE, "-l: the addresses are longer than %zu bytes in all", sizeof settings->addresses - 1);
}

static void read_words(struct settings *settings, char *words)
{
    char *rest;
    for (char *value = strtok_r(words, " ", &rest); value; value = strtok_r(NULL, " ", &rest)) {
        const char *name = strsep(&value, "=");
        const char *text = value ? value : "";
        if (strcmp(name, "idle_timeout") == 0)
            settings->idle_timeout = read_number(name, text, 10, 0, INT_MAX);
        else if (strcmp(name, "tail_repair_time") == 0)
            settings->tail_repair_time = read_number(name, text, 10, 0, INT_MAX);
        else if (strcmp(name, "read_buf_mem_limit") == 0)
            settings->buffer_limit = read_megabytes(name, text);
        else if (strcmp(name, "slab_automove") == 0)
            settings->automove = !value || read_number(name, text, 10, 0, 2) > 0;
        else if (!tls_options_read(&settings->tls, name, text) &&
                 strcmp(name, "modern") != 0) /* memcached's defaults */
            errx(EX_USAGE, "-o %s is not supported; -h lists what is", name);
    }
}

/* Spaces separate options as commas do, but for those in the name of a file. */
static void read_extended(struct settings *settings, const char *list)
{
    char *rest = strdupa(list);
    for (char *item; (item = strsep(&rest, ","));) {
        item += strspn(item, " ");
        if (!tls_options_read_file(&settings->tls, item))
            read_words(settings, item);
    }
}

static void apply_store_flag(struct store_config *store, int letter, const char *text)
{
    if (letter == 'm')
        store->page_count = read_megabytes("-m", text) / STORE_PAGE_SIZE;
    else if (letter == 'I')
        store->item_size_max = read_size("-I", text, 1, KILOBYTE, GIGABYTE, "from 1k to 1G");
    else if (letter == 'f')
        store->growth_factor = read_factor(text);
    else if (letter == 'n')
        store->smallest_payload = read_number("-n", text, 10, 1, STORE_PAGE_SIZE / 4);
    else if (letter == 'M')
        store->evict = false;
}

static void apply_network_flag(struct settings *settings, int letter, const char *text)
{
    if (letter == 'l')
        add_address(settings, text);
    else if (letter == 'p')
        settings->port = read_number("-p", text, 10, 0, UINT16_MAX);
    else if (letter == 's')
        set_once(&settings->socket_path, "-s", text);
    else if (letter == 'a')
        settings->socket_mode = read_number("-a", text, 8, 0, 0777);
    else if (letter == 'c')
        settings->max_connections = read_number("-c", text, 10, 1, INT_MAX);
    else if (letter == 'b')
        settings->backlog = read_number("-b", text, 10, 1, INT_MAX);
    else if (letter == 'R')
        settings->requests_per_turn = read_number("-R", text, 10, 1, INT_MAX);
    else if (letter == 'Z')
        settings->tls.enabled = true;
    else if (letter == 'U' && strcmp(text, "0") != 0)
        errx(EX_USAGE, "-U %s is not supported: there is no UDP, so only -U 0 is accepted", text);
}

static void apply_process_flag(struct settings *settings, int letter, const char *text)
{
    if (letter == 't')
        settings->threads = read_number("-t", text, 10, 1, THREADS_MAX);
    else if (letter == 'F')
        settings->flush_enabled = false;
    else if (letter == 'Y')
        set_once(&settings->auth_path, "-Y", text);
    else if (letter == 'u')
        settings->user = text;
    else if (letter == 'd')
        settings->daemonize = true;
    else if (letter == 'P')
        settings->pid_path = text;
    else if (letter == 'o')
        read_extended(settings, text);
    else if (letter == 'v')
        settings->verbosity++;
}

static void exit_if_asked(int letter, const char *word)
{
    if (letter == 'h')
        print_help();
    else if (letter == 'V')
        puts("selectcached " SELECTCACHE_VERSION);
    else if (letter == ':')
        errx(EX_USAGE, "%s needs a value", word);
    else if (letter == '?' && optopt != 0 && strncmp(word, "--", 2) != 0)
        errx(EX_USAGE, "-%c is not supported; -h lists what is", optopt);
    else if (letter == '?')
        errx(EX_USAGE, "%s is not supported; -h lists what is", word);
    else
        return;
    exit(EXIT_SUCCESS);
}

static unsigned core_count(void)
{
    cpu_set_t cores;
    int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    return count < THREADS_MAX ? (unsigned)count : THREADS_MAX;
}

static void complete(struct settings *settings)
{
    struct store_config *store = &settings->store;
    if (store->item_size_max > STORE_PAGE_SIZE &&
        store->item_size_max > store->page_count * STORE_PAGE_SIZE / 2)
        errx(EX_USAGE, "-I may be at most half of -m");
    if (settings->port == 0 && !settings->socket_path)
        errx(EX_USAGE, "-p 0 turns TCP off, so it needs -s");
    tls_options_check(settings);
    if (settings->addresses[0] == '\0')
        add_address(settings, "127.0.0.1");
    if (settings->buffer_limit == 0)
        settings->buffer_limit = settings->threads * (BUFFERS_PER_THREAD + 4 * store->item_size_max);
    store->client_count = settings->threads + 1;
}

void options_read(struct settings *settings, int count, char **arguments)
{
    *settings = (struct settings){
        .port = 11211,
        .socket_mode = 0700,
        .backlog = 1024,
        .threads = core_count(),
        .max_connections = 16384,
        .requests_per_turn = 512,
        .tail_repair_time = 3 * 60 * 60,
        .flush_enabled = true,
        .automove = true,
        .tls = {.min_version = 2},
        .store = {.page_count = 64,
                  .item_size_max = MEGABYTE,
                  .smallest_payload = 20,
                  .growth_factor = 1.25,
                  .evict = true},
    };

    char letters[2 * FLAG_COUNT + 2] = ":";
    struct option long_options[FLAG_COUNT + 1] = {0};
    for (size_t index = 0, length = 1; index < FLAG_COUNT; index++) {
        long_options[index] =
            (struct option){flags[index].name, flags[index].argument != NULL, NULL, flags[index].letter};
        letters[length++] = flags[index].letter;
        if (flags[index].argument)
            letters[length++] = ':';
    }
    for (int letter; (letter = getopt_long(count, arguments, letters, long_options, NULL)) != -1;) {
        exit_if_asked(letter, arguments[optind - 1]);
        apply_store_flag(&settings->store, letter, optarg);
        apply_network_flag(settings, letter, optarg);
        apply_process_flag(settings, letter, optarg);
    }
    if (optind < count)
        errx(EX_USAGE, "unexpected argument '%s'; -h lists the flags", arguments[optind]);
    complete(settings);
}
