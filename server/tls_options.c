/* See tls_options.h. */
#include "tls_options.h"

#include <err.h>
#include <stdio.h>
#include <string.h>
#include <sysexits.h>

void tls_options_print_help(void)
{
    puts("\nFor -o, with -Z:\n"
         "  ssl_chain_cert=FILE       the server's certificate and its chain, as PEM\n"
         "  ssl_key=FILE              its key, if that is not in the same file\n"
         "  ssl_keyformat=PEM|DER     the key's format (PEM)\n"
         "  ssl_verify_mode=0|1|2     clients' certificates: not asked for, checked if given, required (0)\n"
         "  ssl_ca_cert=FILE          the authorities that may sign those\n"
         "  ssl_min_version=VERSION   tlsv1.0 to tlsv1.3, or 0 to 3 (tlsv1.2)\n"
         "  ssl_ciphers=LIST          OpenSSL's cipher list, for versions before 1.3\n"
         "  ssl_session_cache         let clients resume sessions\n"
         "  ssl_kernel_tls            let the kernel encrypt, where it can");
}

static void copy_text(char *field, size_t size, const char *name, const char *text)
{
    text += strspn(text, " ");
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == ' ')
        length--;
    if (length == 0 || length >= size)
        errx(EX_USAGE, "%s needs a value of 1 to %zu bytes", name, size - 1);
    snprintf(field, size, "%.*s", (int)length, text);
}

bool tls_options_read_file(struct tls_settings *tls, const char *item)
{
    const struct {
        const char *name;
        char *path;
    } files[] = {
        {"ssl_chain_cert", tls->chain_path}, {"ssl_key", tls->key_path}, {"ssl_ca_cert", tls->ca_path}};
    size_t length = strcspn(item, " =");
    const char *rest = item + length + strspn(item + length, " ");
    for (size_t index = 0; index < sizeof files / sizeof files[0]; index++) {
        if (strlen(files[index].name) == length && strncmp(item, files[index].name, length) == 0) {
            if (files[index].path == tls->ca_path && tls->ca_path[0] != '\0')
                errx(EX_USAGE, "ssl_ca_cert is given twice, and takes only one value");
            copy_text(files[index].path, PATH_MAX, files[index].name, *rest == '=' ? rest + 1 : "");
            tls->has_options = true;
            return true;
        }
    }
    return false;
}

/* A choice may be given by its word or by its digit, of which the first is `first_digit`. */
static unsigned read_choice(const char *name, const char *text, char first_digit, const char *const *words)
{
    unsigned count = 0;
    for (; words[count]; count++) {
        if (strcasecmp(text, words[count]) == 0 || (text[0] == first_digit + (int)count && text[1] == '\0'))
            return count;
    }
    errx(EX_USAGE, "%s must be from %c (%s) to %c (%s), not '%s'", name, first_digit, words[0],
         first_digit + (int)count - 1, words[count - 1], text);
}

bool tls_options_read(struct tls_settings *tls, const char *name, const char *text)
{
    static const char *const formats[] = {"PEM", "DER", NULL};
    static const char *const modes[] = {"none", "request", "require", "once", NULL};
    static const char *const versions[] = {"tlsv1.0", "tlsv1.1", "tlsv1.2", "tlsv1.3", NULL};
    static const char *const switches[] = {"off", "on", NULL};
    if (strcmp(name, "ssl_keyformat") == 0)
        tls->key_is_der = read_choice(name, text, '1', formats) == 1;
    else if (strcmp(name, "ssl_verify_mode") == 0)
        tls->verify_mode = read_choice(name, text, '0', modes);
    else if (strcmp(name, "ssl_min_version") == 0)
        tls->min_version = read_choice(name, text, '0', versions);
    else if (strcmp(name, "ssl_ciphers") == 0)
        copy_text(tls->ciphers, sizeof tls->ciphers, name, text);
    else if (strcmp(name, "ssl_session_cache") == 0)
        tls->session_cache = *text == '\0' || read_choice(name, text, '0', switches) == 1;
    else if (strcmp(name, "ssl_kernel_tls") == 0)
        tls->kernel = *text == '\0' || read_choice(name, text, '0', switches) == 1;
    else if (strcmp(name, "ssl_wbuf_size") != 0) /* no connection has such a buffer here */
        return false;
    tls->has_options = true;
    return true;
}

void tls_options_check(const struct settings *settings)
{
    const struct tls_settings *tls = &settings->tls;
    if (!tls->enabled && tls->has_options)
        errx(EX_USAGE, "the ssl_ options need -Z, which turns TLS on");
    if (tls->enabled && tls->chain_path[0] == '\0')
        errx(EX_USAGE, "-Z needs -o ssl_chain_cert=FILE");
    if (tls->enabled && settings->socket_path)
        errx(EX_USAGE, "-Z is for TCP, so it cannot go with -s");
    if (tls->verify_mode > 0 && tls->ca_path[0] == '\0')
        errx(EX_USAGE, "ssl_verify_mode needs ssl_ca_cert=FILE, the authorities that may sign for clients");
    if (tls->verify_mode == 0 && tls->ca_path[0] != '\0')
        warnx("ssl_ca_cert has no effect without ssl_verify_mode: clients need no certificate");
}
