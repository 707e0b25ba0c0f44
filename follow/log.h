/* Lines on standard error. */
#ifndef FOLLOW_LOG_H
#define FOLLOW_LOG_H

void follow_log(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
