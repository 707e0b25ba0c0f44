/* Reads a setting's line as its writer meant it. PHP's parser knows no # comment, computes `a|b`, turns On
 * into 1, and gives up on the rest of the file at `a==` or `a!`. */
#ifndef SC_PHP_INI_LINES_H
#define SC_PHP_INI_LINES_H

#include "lib/base/buffer.h"

/* Appends the value that stands behind a line's "=". False if only PHP's reading of the whole file can tell
 * it. With `keeps_semicolons`, `a;b` is one value, since a real comment has a space before it or in it. */
bool sc_ini_line_value(sc_text written, bool keeps_semicolons, sc_buffer *value);

/* Appends a value that has been through PHP's parser, less the # and // comments that this left in it. */
void sc_ini_append_without_comments(sc_buffer *clean, sc_text value);

#endif
