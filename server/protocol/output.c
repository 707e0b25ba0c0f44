/* The queue of replies. See output.h. */
#include "output.h"

#include <stdarg.h>
#include <stdio.h>

/* These bound what a client that does not read can hold, apart from one last reply. */
#define COPIED_MAX 65536
#define LENT_MAX 262144

struct output_loan {
    size_t position; /* it goes before the copied byte at this position */
    struct item *item;
    size_t length;
    size_t sent;
};

static size_t loan_count(const struct output *output)
{
    return buffer_length(&output->loans) / sizeof(struct output_loan);
}

static struct output_loan *loan_at(const struct output *output, size_t index)
{
    return index < loan_count(output) ? (struct output_loan *)buffer_head(&output->loans) + index : NULL;
}

/* Every hit prints two or three numbers, and snprintf() would take longer than the look-up. */
void output_number(struct output *output, uint64_t number)
{
    char digits[20];
    size_t start = sizeof digits;
    do {
        digits[--start] = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    output_bytes(output, digits + start, sizeof digits - start);
}

void output_format(struct output *output, const char *format, ...)
{
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (length < 0 || (size_t)length >= sizeof line)
        output->failed = true;
    else
        output_bytes(output, line, (size_t)length);
}

void output_value(struct output *output, struct store_client *client, const struct store_view *view)
{
    if (!view->loan) {
        output_bytes(output, view->value, view->length);
        return;
    }
    struct output_loan loan = {output->bytes_sent + buffer_length(&output->bytes), view->loan, view->length,
                               0};
    if (buffer_append(&output->loans, &loan, sizeof loan)) {
        output->lent_length += view->length;
    } else {
        store_loan_return(client, view->loan);
        output->failed = true;
    }
}

bool output_is_full(const struct output *output)
{
    return buffer_length(&output->bytes) >= COPIED_MAX || output->lent_length >= LENT_MAX;
}

/* How many of the unsent copied bytes come before this loan; all of them for NULL. */
static size_t bytes_before(const struct output *output, const struct output_loan *loan)
{
    return loan ? loan->position - output->bytes_sent : buffer_length(&output->bytes);
}

size_t output_gather(const struct output *output, const struct store *store, struct iovec *pieces,
                     size_t limit)
{
    size_t count = 0;
    size_t gathered = 0;
    for (size_t index = 0; count < limit; index++) {
        const struct output_loan *loan = loan_at(output, index);
        size_t before = bytes_before(output, loan);
        if (before > gathered)
            pieces[count++] = (struct iovec){buffer_head(&output->bytes) + gathered, before - gathered};
        gathered = before;
        if (!loan)
            break;
        for (size_t offset = loan->sent, length; offset < loan->length && count < limit; offset += length) {
            const char *piece = store_loan_piece(store, loan->item, offset, &length);
            pieces[count++] = (struct iovec){(void *)piece, length};
        }
    }
    return count;
}

static size_t smaller(size_t first, size_t second)
{
    return first < second ? first : second;
}

void output_consume(struct output *output, struct store_client *client, size_t length)
{
    while (length > 0) {
        struct output_loan *loan = loan_at(output, 0);
        size_t copied = smaller(length, bytes_before(output, loan));
        buffer_consume(&output->bytes, copied);
        output->bytes_sent += copied;
        length -= copied;
        if (!loan)
            break;

        size_t lent = smaller(length, loan->length - loan->sent);
        loan->sent += lent;
        output->lent_length -= lent;
        length -= lent;
        if (loan->sent == loan->length) {
            store_loan_return(client, loan->item);
            buffer_consume(&output->loans, sizeof *loan);
        }
    }
}

void output_discard(struct output *output, struct store_client *client)
{
    output_consume(output, client, output_length(output));
    buffer_free(&output->bytes);
    buffer_free(&output->loans);
}
