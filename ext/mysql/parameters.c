/* One pass over the lexer's tokens copies the text between placeholders and writes a value at each. */
#include "mysql/parameters.h"

#include "lib/base/map.h"
#include "lib/base/memory.h"
#include "lib/base/reader.h"
#include "lib/sql/lexer.h"
#include "mysql/tuples.h"

typedef struct {
    sc_item_kind kind;
    sc_text bytes;
    size_t size;
} item;

typedef struct {
    sc_text name;
    sc_reader value;
    bool used;
} parameter;

typedef struct {
    sc_lexer lexer;
    sc_token before[2]; /* the token before the current one, and the one before that */
    sc_token current;
    sc_token after;
    bool has_lists;
    sc_tuples tuples; /* followed only if it has lists */
    bool in_limit;
    bool past_semicolon;
    bool quoting_matters;
    parameter *parameters;
    size_t count;
    size_t positions_seen;
    sc_map by_name; /* empty if they are positional */
    sc_buffer *out;
    sc_error *error;
} renderer;

static item read_item(sc_reader *reader)
{
    item read = {.kind = (sc_item_kind)sc_reader_fixed(reader, 1)};
    read.size = sc_reader_fixed(reader, SC_ITEM_HEAD - 1);
    read.bytes = sc_reader_bytes(reader, read.kind == SC_ITEM_LIST ? 0 : read.size);
    return read;
}

static void index_parameters(renderer *self, sc_text bytes)
{
    size_t capacity = 0;
    bool named = bytes.length > 0 && bytes.data[0] == SC_ITEM_NAME;
    for (sc_reader reader = {bytes, false}; reader.rest.length > 0 && !reader.failed;) {
        sc_text name = named ? read_item(&reader).bytes : SC_TEXT("");
        self->parameters = sc_grow(self->parameters, &capacity, self->count + 1, sizeof(parameter));
        self->parameters[self->count++] = (parameter){name, reader, false};
        for (size_t left = 1; left > 0 && !reader.failed; left--) {
            item value = read_item(&reader);
            self->has_lists |= value.kind == SC_ITEM_LIST;
            left += value.kind == SC_ITEM_LIST ? value.size : 0;
        }
    }
    for (size_t i = 0; named && i < self->count; i++) {
        sc_map_put(&self->by_name, self->parameters[i].name, &self->parameters[i]);
    }
}

static bool is(sc_token token, const char *spelling)
{
    return sc_text_equal_folded(token.text, sc_text_of(spelling));
}

static bool is_one_of(char byte, const char *set)
{
    return byte != '\0' && strchr(set, byte) != NULL;
}

static bool advance(renderer *self)
{
    sc_token passed = self->current;
    self->before[1] = self->before[0];
    self->before[0] = passed;
    self->current = self->after;
    self->after = sc_lexer_next(&self->lexer);
    if (self->has_lists) {
        sc_tuples_pass(&self->tuples, self->before[1], passed);
    }
    self->past_semicolon |= is(passed, ";");
    self->in_limit = is(passed, "limit") || (self->in_limit && (passed.kind == SC_TOKEN_NUMBER ||
                                                                passed.kind == SC_TOKEN_PLACEHOLDER ||
                                                                is(passed, ",") || is(passed, "offset")));
    return self->current.kind != SC_TOKEN_END;
}

static parameter *find_parameter(renderer *self)
{
    sc_text text = self->current.text;
    bool positional = text.data[0] == '?';
    if (self->count > 0 && positional != (self->by_name.count == 0)) {
        SC_ERROR_SET(self->error,
                     "The statement has %.*s, but the parameters are %s; the two styles do not mix",
                     SC_TEXT_ARGUMENTS(text), positional ? "named" : "a list");
        return NULL;
    }
    if (positional && self->positions_seen == self->count) {
        SC_ERROR_SET(self->error, "The statement has more placeholders than the %zu given", self->count);
        return NULL;
    }
    parameter *found = positional ? &self->parameters[self->positions_seen++]
                                  : sc_map_get(&self->by_name, (sc_text){text.data + 1, text.length - 1});
    if (found == NULL) {
        SC_ERROR_SET(self->error, "No parameter is given for %.*s", SC_TEXT_ARGUMENTS(text));
    }
    return found;
}

static void put_scalar(renderer *self, item value)
{
    uint64_t number;
    /* LIMIT takes no string, and a page number from a form is one. */
    if (value.kind == SC_ITEM_LITERAL || (self->in_limit && sc_text_to_number(value.bytes, &number))) {
        sc_buffer_append_text(self->out, value.bytes);
        return;
    }
    self->quoting_matters |= !sc_dialect_quotes_alike(value.bytes);
    sc_dialect_quote(self->lexer.dialect, value.bytes, self->out);
}

static void put_scalars(renderer *self, sc_reader *reader, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sc_buffer_append(self->out, ",", i > 0);
        put_scalar(self, read_item(reader));
    }
}

static void put_rows(renderer *self, sc_reader *reader, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sc_buffer_append_text(self->out, i > 0 ? SC_TEXT(",(") : SC_TEXT("("));
        put_scalars(self, reader, read_item(reader).size);
        sc_buffer_append_byte(self->out, ')');
    }
}

/* SQL has no empty list, and NULL in its place would make NOT IN match nothing. */
static void put_empty_list(renderer *self)
{
    for (size_t i = 0; i < sc_tuples_width(&self->tuples); i++) {
        sc_buffer_append_text(self->out, i > 0 ? SC_TEXT(",NULL") : SC_TEXT("SELECT NULL"));
    }
    sc_buffer_append_text(self->out, SC_TEXT(" FROM DUAL WHERE FALSE"));
}

/* `row_size` is 0 unless the list is of rows. Anywhere else, an array from a form would add arguments or
 * columns. */
static bool list_fits(const renderer *self, size_t row_size)
{
    if (is(self->before[0], "values")) {
        SC_ERROR_SET(self->error, "VALUES takes a list of at least one row, such as [[1, 'a'], [2, 'b']]");
        return row_size > 0;
    }
    if (!is(self->before[1], "in") || !is(self->before[0], "(") || !is(self->after, ")")) {
        sc_text name = self->current.text;
        SC_ERROR_SET(self->error,
                     "An array can stand only for the whole list of IN (%.*s), or in VALUES %.*s",
                     SC_TEXT_ARGUMENTS(name), SC_TEXT_ARGUMENTS(name));
        return false;
    }
    size_t width = sc_tuples_width(&self->tuples);
    if (row_size > 0 && width == 1) {
        SC_ERROR_SET(self->error, "A list of rows needs a tuple before IN, as in (a, b) IN (?)");
        return false;
    }
    if (row_size > 0 && row_size != width) {
        SC_ERROR_SET(self->error, "The tuple before IN has %zu columns, but each row has %zu", width,
                     row_size);
        return false;
    }
    return true;
}

static bool put_value(renderer *self, sc_reader reader)
{
    item value = read_item(&reader);
    if (value.kind != SC_ITEM_LIST) {
        put_scalar(self, value);
        return true;
    }
    sc_reader ahead = reader;
    item first = value.size > 0 ? read_item(&ahead) : (item){.kind = SC_ITEM_LITERAL};
    if (!list_fits(self, first.kind == SC_ITEM_LIST ? first.size : 0)) {
        return false;
    }
    if (value.size == 0) {
        put_empty_list(self);
    } else if (first.kind == SC_ITEM_LIST) {
        put_rows(self, &reader, value.size);
    } else {
        put_scalars(self, &reader, value.size);
    }
    return true;
}

static bool may_stand_here(const renderer *self)
{
    if (self->before[0].kind == SC_TOKEN_STRING || self->after.kind == SC_TOKEN_STRING ||
        self->after.kind == SC_TOKEN_PLACEHOLDER) {
        SC_ERROR_SET(self->error, "A placeholder cannot stand next to a string or another placeholder, "
                                  "because MySQL would join them");
        return false;
    }
    if (self->past_semicolon) {
        SC_ERROR_SET(self->error, "Only the first of several statements can have placeholders, "
                                  "because it may change how the others are read");
        return false;
    }
    return true;
}

/* A space keeps a value from fusing with a neighbour, as in x? or LIMIT?. There is none where none is needed:
 * it would show in a column's name, and after "--" it would begin a comment. */
static bool put_placeholder(renderer *self, const char *end)
{
    static const char separate[] = " \t\r\n(),;=<>+-*/";
    parameter *found = may_stand_here(self) ? find_parameter(self) : NULL;
    if (found == NULL) {
        return false;
    }
    found->used = true;
    sc_buffer *out = self->out;
    const char *next = self->current.text.data + self->current.text.length;
    sc_buffer_append(out, " ", out->length > 0 && !is_one_of(out->data[out->length - 1], separate));
    bool put = put_value(self, found->value);
    sc_buffer_append(out, " ", next < end && !is_one_of(*next, separate));
    return put;
}

static bool all_used(const renderer *self)
{
    for (size_t i = 0; i < self->count; i++) {
        if (self->parameters[i].used) {
            continue;
        }
        if (self->by_name.count == 0) {
            SC_ERROR_SET(self->error, "The statement has placeholders for %zu of the %zu parameters", i,
                         self->count);
        } else {
            SC_ERROR_SET(self->error, "No placeholder takes the parameter :%.*s",
                         SC_TEXT_ARGUMENTS(self->parameters[i].name));
        }
        return false;
    }
    return true;
}

static bool render(renderer *self, sc_text sql)
{
    const char *copied = sql.data;
    const char *end = sql.data + sql.length;
    self->after = sc_lexer_next(&self->lexer);
    while (advance(self)) {
        if (self->current.kind != SC_TOKEN_PLACEHOLDER) {
            continue;
        }
        sc_buffer_append(self->out, copied, (size_t)(self->current.text.data - copied));
        copied = self->current.text.data + self->current.text.length;
        if (!put_placeholder(self, end)) {
            return false;
        }
    }
    sc_buffer_append(self->out, copied, (size_t)(end - copied));
    return all_used(self);
}

sc_render_status sc_parameters_render(const sc_dialect *dialect, sc_text sql, sc_text parameters,
                                      sc_buffer *out, sc_error *error)
{
    static const sc_dialect assumed = {0};
    renderer self = {
        .lexer = sc_lexer_start(dialect != NULL ? dialect : &assumed, sql), .out = out, .error = error};
    out->length = 0;
    index_parameters(&self, parameters);
    bool done = render(&self, sql);
    free(self.parameters);
    free(self.tuples.commas);
    sc_map_free(&self.by_name, NULL);
    /* With no parameters the text goes out as it came, and the server is the judge of it. */
    bool is_disputed = self.lexer.dialect_matters && (self.count > 0 || !done);
    if (dialect == NULL && (is_disputed || (done && self.quoting_matters))) {
        return SC_RENDER_NEEDS_DIALECT;
    }
    return done ? SC_RENDER_DONE : SC_RENDER_REFUSED;
}
