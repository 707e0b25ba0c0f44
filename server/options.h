/* The command line, which is memcached's. */
#ifndef SELECTCACHED_OPTIONS_H
#define SELECTCACHED_OPTIONS_H

#include "protocol/service.h"

/* Exits after -h and -V, and with a message that names the flag if one is wrong or unsupported. */
void options_read(struct settings *settings, int count, char **arguments);

#endif
