/* A growing run of bytes. A zeroed one is empty and ready. */
#ifndef SC_BASE_BUFFER_H
#define SC_BASE_BUFFER_H

#include "lib/base/text.h"

typedef struct {
    char *data;
    size_t length;
    size_t capacity;
} sc_buffer;

/* Makes room for `size` more bytes and returns where they go; the caller adds what it wrote to `length`. */
char *sc_buffer_reserve(sc_buffer *buffer, size_t size);

void sc_buffer_append(sc_buffer *buffer, const void *bytes, size_t size);
void sc_buffer_append_byte(sc_buffer *buffer, char byte);
void sc_buffer_append_text(sc_buffer *buffer, sc_text text);
void sc_buffer_append_folded(sc_buffer *buffer, sc_text text);
void sc_buffer_append_on_one_line(sc_buffer *buffer, sc_text text); /* a space for each byte below it */
void sc_buffer_printf(sc_buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The two pieces of our stored formats, read back by sc_reader: a LEB128 number, and bytes after their
 * length. */
void sc_buffer_put_number(sc_buffer *buffer, uint64_t number);
void sc_buffer_put_field(sc_buffer *buffer, sc_text field);

/* Replaces the contents with `text`, which must lie elsewhere. */
void sc_buffer_assign(sc_buffer *buffer, sc_text text);

/* Empties it, and gives the memory back if it has grown large, so that one big result does not stay with a
 * worker. */
void sc_buffer_clear(sc_buffer *buffer);
void sc_buffer_free(sc_buffer *buffer);

static inline sc_text sc_buffer_text(const sc_buffer *buffer)
{
    return (sc_text){buffer->data != NULL ? buffer->data : "", buffer->length};
}

#endif
