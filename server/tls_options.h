/* memcached's -o ssl_* options. Each function exits with a message that names what is wrong. */
#ifndef SELECTCACHED_TLS_OPTIONS_H
#define SELECTCACHED_TLS_OPTIONS_H

#include "protocol/service.h"

void tls_options_print_help(void);

/* Both return false for an option that is not theirs. The first takes NAME=FILE, where FILE may hold spaces.
 */
bool tls_options_read_file(struct tls_settings *tls, const char *item);
bool tls_options_read(struct tls_settings *tls, const char *name, const char *text);

/* Once all flags are read. */
void tls_options_check(const struct settings *settings);

#endif
