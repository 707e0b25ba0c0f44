/* A message for the user that names the cause of a failure. */
#ifndef SC_BASE_ERROR_H
#define SC_BASE_ERROR_H

#include <stdio.h>

typedef struct {
    char message[256];
} sc_error;

#define SC_ERROR_SET(error, ...) ((void)snprintf((error)->message, sizeof((error)->message), __VA_ARGS__))

/* Where the library reports trouble that fails no call, such as a server that stopped answering. */
typedef void (*sc_logger)(const char *message);

#endif
