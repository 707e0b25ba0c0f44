/* The command line, and the secrets from the environment. */
#ifndef FOLLOW_OPTIONS_H
#define FOLLOW_OPTIONS_H

#include "lib/statement/settings.h"
#include "mysql/login.h"

typedef struct {
    sc_login login;
    sc_settings settings;
    sc_buffer servers, clock_servers; /* the settings point here */
} follow_options;

typedef enum {
    FOLLOW_OPTIONS_RUN,
    FOLLOW_OPTIONS_ANSWERED, /* the help or the version was printed */
    FOLLOW_OPTIONS_WRONG,    /* the cause was printed */
} follow_options_status;

/* The options point into `arguments` and the environment. Free them whatever it returns. */
follow_options_status follow_options_parse(follow_options *options, int count, char **arguments);
void follow_options_free(follow_options *options);

#endif
