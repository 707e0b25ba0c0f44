/* Password authentication, as with memcached's -Y. */
#ifndef SELECTCACHED_AUTH_H
#define SELECTCACHED_AUTH_H

#include <stdio.h>

struct credentials;

struct auth_problem {
    const char *cause;
    unsigned line; /* 0 if it concerns the whole file */
};

/* Reads lines of user:password, and passes over comments and blank ones. NULL if there is a problem. */
struct credentials *auth_read(FILE *file, struct auth_problem *problem);
void auth_free(struct credentials *credentials);

#endif
