#include "lib/base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

#include "lib/base/memory.h"

enum {
    KEPT_CAPACITY = 256 * 1024,
    LONGEST_NUMBER = 10,
    USUAL_PRINT = 128,
};

char *sc_buffer_reserve(sc_buffer *buffer, size_t size)
{
    if (buffer->data == NULL || size > buffer->capacity - buffer->length) {
        buffer->data = sc_grow(buffer->data, &buffer->capacity, buffer->length + size, 1);
    }
    return buffer->data + buffer->length;
}

void sc_buffer_append(sc_buffer *buffer, const void *bytes, size_t size)
{
    if (size > 0) {
        memcpy(sc_buffer_reserve(buffer, size), bytes, size);
        buffer->length += size;
    }
}

void sc_buffer_append_byte(sc_buffer *buffer, char byte)
{
    *sc_buffer_reserve(buffer, 1) = byte;
    buffer->length++;
}

void sc_buffer_append_text(sc_buffer *buffer, sc_text text)
{
    sc_buffer_append(buffer, text.data, text.length);
}

void sc_buffer_append_folded(sc_buffer *buffer, sc_text text)
{
    char *out = sc_buffer_reserve(buffer, text.length);
    for (size_t i = 0; i < text.length; i++) {
        out[i] = sc_fold(text.data[i]);
    }
    buffer->length += text.length;
}

void sc_buffer_append_on_one_line(sc_buffer *buffer, sc_text text)
{
    for (size_t i = 0; i < text.length; i++) {
        sc_buffer_append_byte(buffer, (char)((unsigned char)text.data[i] < ' ' ? ' ' : text.data[i]));
    }
}

void sc_buffer_printf(sc_buffer *buffer, const char *format, ...)
{
    for (size_t room = USUAL_PRINT;;) {
        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf(sc_buffer_reserve(buffer, room), room, format, arguments);
        va_end(arguments);
        if (length < 0) {
            return;
        }
        if ((size_t)length < room) {
            buffer->length += (size_t)length;
            return;
        }
        room = (size_t)length + 1;
    }
}

void sc_buffer_put_number(sc_buffer *buffer, uint64_t number)
{
    unsigned char *out = (unsigned char *)sc_buffer_reserve(buffer, LONGEST_NUMBER);
    size_t length = 0;
    for (; number >= 0x80; number >>= 7) {
        out[length++] = (unsigned char)(number | 0x80);
    }
    out[length++] = (unsigned char)number;
    buffer->length += length;
}

void sc_buffer_put_field(sc_buffer *buffer, sc_text field)
{
    sc_buffer_put_number(buffer, field.length);
    sc_buffer_append_text(buffer, field);
}

void sc_buffer_assign(sc_buffer *buffer, sc_text text)
{
    sc_buffer_clear(buffer);
    sc_buffer_append_text(buffer, text);
}

void sc_buffer_clear(sc_buffer *buffer)
{
    if (buffer->capacity > KEPT_CAPACITY) {
        sc_buffer_free(buffer);
    }
    buffer->length = 0;
}

void sc_buffer_free(sc_buffer *buffer)
{
    free(buffer->data);
    *buffer = (sc_buffer){0};
}
