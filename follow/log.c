#include "follow/log.h"

#include <stdarg.h>
#include <stdio.h>

void follow_log(const char *format, ...)
{
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof(line), format, arguments);
    va_end(arguments);
    /* A table's name may hold anything. */
    for (char *byte = line; *byte != '\0'; byte++) {
        if ((unsigned char)*byte < ' ') {
            *byte = ' ';
        }
    }
    fprintf(stderr, "selectcache-follow: %s\n", line);
}
