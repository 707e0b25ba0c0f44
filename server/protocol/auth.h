/* Password authentication, as with memcached's -Y. */
#ifndef SELECTCACHED_AUTH_H
#define SELECTCACHED_AUTH_H

#include <stdio.h>

struct credentials;

/* Reads lines of user:password. Returns NULL, and says why in `problem`, if they are not all that. */
struct credentials *auth_read(FILE *file, const char **problem);
void auth_free(struct credentials *credentials);

#endif
