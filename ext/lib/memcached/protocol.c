#include "lib/memcached/protocol.h"

#include "lib/base/memory.h"

enum {
    LONGEST_LINE = 256,
    LONGEST_COMMAND = 96, /* without its key and value */
};

static char *put_text(char *out, sc_text text)
{
    if (text.length > 0) {
        memcpy(out, text.data, text.length);
    }
    return out + text.length;
}

/* By hand, because printf would cost more than all the rest of a small GET. */
static char *put_number(char *out, sc_text prefix, uint64_t number)
{
    char digits[20];
    size_t first = sizeof(digits);
    do {
        digits[--first] = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    out = put_text(out, prefix);
    while (first < sizeof(digits)) {
        *out++ = digits[first++];
    }
    return out;
}

static char *put_command(char *out, const sc_request *request)
{
    switch (request->operation) {
    case SC_OPERATION_GET:
        out = put_text(put_text(out, SC_TEXT("mg ")), request->key);
        return request->wants_ttl ? put_text(out, SC_TEXT(" v t")) : put_text(out, SC_TEXT(" v"));
    case SC_OPERATION_SET:
    case SC_OPERATION_ADD:
        out = put_text(put_text(out, SC_TEXT("ms ")), request->key);
        out = put_number(out, SC_TEXT(" "), request->value.length);
        out = put_number(out, SC_TEXT(" T"), request->ttl);
        return request->operation == SC_OPERATION_ADD ? put_text(out, SC_TEXT(" ME")) : out;
    case SC_OPERATION_DELETE:
        return put_text(put_text(out, SC_TEXT("md ")), request->key);
    case SC_OPERATION_INCREMENT:
        out = put_text(put_text(out, SC_TEXT("ma ")), request->key);
        out = put_text(put_text(out, SC_TEXT(" v D")), request->value);
        out = put_text(put_text(out, SC_TEXT(" J")), request->value);
        return put_number(out, SC_TEXT(" N"), request->ttl);
    case SC_OPERATION_TIE:
        return put_text(put_text(out, SC_TEXT("tie ")), request->key);
    case SC_OPERATION_LOG:
        return put_text(out, request->value);
    }
    return out;
}

sc_protocol_question sc_protocol_write_request(sc_buffer *out, const sc_request *request, uint16_t tag)
{
    size_t copies = request->operation == SC_OPERATION_INCREMENT ? 2 : 1;
    char *end =
        sc_buffer_reserve(out, LONGEST_COMMAND + request->key.length + copies * request->value.length);
    end = put_command(end, request);
    end = put_text(put_number(end, SC_TEXT(" O"), tag), SC_TEXT("\r\n"));
    if (request->operation == SC_OPERATION_SET || request->operation == SC_OPERATION_ADD) {
        end = put_text(put_text(end, request->value), SC_TEXT("\r\n"));
    }
    out->length = (size_t)(end - out->data);
    return (sc_protocol_question){request->operation, tag,
                                  request->operation == SC_OPERATION_GET && request->wants_ttl};
}

void sc_protocol_write_login(sc_buffer *out, sc_text credentials)
{
    /* A server that asks for no password takes this as a real set; the negative TTL keeps it from being read.
     */
    sc_buffer_printf(out, "set login 0 -1 %zu\r\n", credentials.length);
    size_t start = out->length;
    sc_buffer_append_text(out, credentials);
    char *colon = memchr(out->data + start, ':', credentials.length);
    if (colon != NULL) {
        *colon = ' ';
    }
    sc_buffer_append_text(out, SC_TEXT("\r\n"));
}

static sc_text after(sc_text text, size_t count)
{
    return (sc_text){text.data + count, text.length - count};
}

static sc_parse_status take_line(sc_text *rest, sc_text *line)
{
    const char *end = memchr(rest->data, '\n', rest->length < LONGEST_LINE ? rest->length : LONGEST_LINE);
    if (end == NULL) {
        return rest->length < LONGEST_LINE ? SC_PARSE_PARTIAL : SC_PARSE_GARBAGE;
    }
    if (end == rest->data || end[-1] != '\r') {
        return SC_PARSE_GARBAGE;
    }
    *line = (sc_text){rest->data, (size_t)(end - rest->data) - 1};
    *rest = after(*rest, line->length + 2);
    return SC_PARSE_COMPLETE;
}

/* Empty at the end of the line. */
static sc_text take_word(sc_text *line)
{
    sc_text word = {line->data, 0};
    while (word.length < line->length && line->data[word.length] != ' ') {
        word.length++;
    }
    *line = after(*line, word.length < line->length ? word.length + 1 : word.length);
    return word;
}

#define BIT(operation) (1U << SC_OPERATION_##operation)

typedef struct {
    char name[2];
    unsigned operations; /* those that it can answer */
    sc_reply_status status;
    bool has_value;
    bool needs_tag;
} reply_code;

static const reply_code codes[] = {
    {{'V', 'A'}, BIT(GET) | BIT(INCREMENT) | BIT(LOG), SC_REPLY_DONE, true, true},
    {{'E', 'N'}, BIT(GET), SC_REPLY_NO, false, false},
    {{'H', 'D'}, BIT(SET) | BIT(ADD) | BIT(DELETE) | BIT(TIE) | BIT(LOG), SC_REPLY_DONE, false, true},
    {{'N', 'S'}, BIT(ADD), SC_REPLY_NO, false, true},
    {{'N', 'S'}, BIT(SET) | BIT(INCREMENT), SC_REPLY_REFUSED, false, false},
    {{'N', 'F'}, BIT(DELETE) | BIT(TIE), SC_REPLY_NO, false, true},
};

static const reply_code *find_code(sc_text word, sc_operation operation)
{
    for (size_t i = 0; word.length == 2 && i < SC_COUNT(codes); i++) {
        if (memcmp(word.data, codes[i].name, 2) == 0 && (codes[i].operations & (1U << operation)) != 0) {
            return &codes[i];
        }
    }
    return NULL;
}

static bool read_ttl(sc_text text, int64_t *ttl)
{
    uint64_t seconds = 0;
    if (sc_text_equal(text, SC_TEXT("-1"))) {
        *ttl = -1;
        return true;
    }
    if (!sc_text_to_number(text, &seconds) || seconds > UINT32_MAX) {
        return false;
    }
    /* memcached's unsigned subtraction wraps if its clock moves while it writes the reply. */
    *ttl = seconds > INT32_MAX ? 0 : (int64_t)seconds;
    return true;
}

static bool read_flags(sc_text line, sc_protocol_question question, const reply_code *code, sc_reply *reply)
{
    bool lacks_tag = code->needs_tag;
    bool lacks_ttl = code->has_value && question.wants_ttl;
    while (line.length > 0) {
        sc_text flag = take_word(&line);
        uint64_t tag = 0;
        if (sc_text_take_start(&flag, SC_TEXT("O"))) {
            if (!sc_text_to_number(flag, &tag) || tag != question.tag) {
                return false;
            }
            lacks_tag = false;
        } else if (sc_text_take_start(&flag, SC_TEXT("t"))) {
            if (!read_ttl(flag, &reply->ttl)) {
                return false;
            }
            lacks_ttl = false;
        }
    }
    return !lacks_tag && !lacks_ttl;
}

/* After any other error, the server may have read a value's bytes as commands. */
static sc_parse_status read_error(sc_text line, sc_operation operation, sc_reply *reply)
{
    if (sc_text_starts_with(line, SC_TEXT("SERVER_ERROR "))) {
        reply->status = SC_REPLY_REFUSED;
        return SC_PARSE_COMPLETE;
    }
    if ((operation == SC_OPERATION_LOG || operation == SC_OPERATION_TIE) &&
        sc_text_equal(line, SC_TEXT("ERROR"))) {
        reply->status = SC_REPLY_UNKNOWN_COMMAND;
        return SC_PARSE_COMPLETE;
    }
    if (operation == SC_OPERATION_INCREMENT &&
        sc_text_starts_with(line, SC_TEXT("CLIENT_ERROR cannot increment"))) {
        reply->status = SC_REPLY_NO;
        return SC_PARSE_COMPLETE;
    }
    return SC_PARSE_GARBAGE;
}

static sc_parse_status take_value(sc_text *rest, size_t size, sc_text *value)
{
    if (rest->length < size + 2) {
        return SC_PARSE_PARTIAL;
    }
    if (!sc_text_starts_with(after(*rest, size), SC_TEXT("\r\n"))) {
        return SC_PARSE_GARBAGE;
    }
    *value = (sc_text){rest->data, size};
    *rest = after(*rest, size + 2);
    return SC_PARSE_COMPLETE;
}

static sc_parse_status take_reply(sc_text *rest, sc_text line, sc_protocol_question question, sc_reply *reply)
{
    sc_text words = line;
    const reply_code *code = find_code(take_word(&words), question.operation);
    if (code == NULL) {
        return read_error(line, question.operation, reply);
    }
    uint64_t size = 0;
    if (code->has_value && (!sc_text_to_number(take_word(&words), &size) || size > SC_LARGEST_VALUE)) {
        return SC_PARSE_GARBAGE;
    }
    if (!read_flags(words, question, code, reply)) {
        return SC_PARSE_GARBAGE;
    }
    reply->status = code->status;
    return code->has_value ? take_value(rest, size, &reply->value) : SC_PARSE_COMPLETE;
}

sc_parse_status sc_protocol_read_reply(sc_text *input, sc_protocol_question question, sc_reply *reply)
{
    sc_text rest = *input;
    sc_text line;
    *reply = (sc_reply){.value = SC_TEXT(""), .ttl = -1};
    sc_parse_status status = take_line(&rest, &line);
    if (status == SC_PARSE_COMPLETE) {
        status = take_reply(&rest, line, question, reply);
    }
    if (status == SC_PARSE_COMPLETE) {
        *input = rest;
    }
    return status;
}

sc_parse_status sc_protocol_read_login(sc_text *input)
{
    sc_text rest = *input;
    sc_text line;
    sc_parse_status status = take_line(&rest, &line);
    if (status != SC_PARSE_COMPLETE) {
        return status;
    }
    if (!sc_text_equal(line, SC_TEXT("STORED"))) {
        return SC_PARSE_GARBAGE;
    }
    *input = rest;
    return SC_PARSE_COMPLETE;
}
