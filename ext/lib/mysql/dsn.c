/* The text is copied once and cut up in place, because a page parses its DSN on every request. */
#include "lib/mysql/dsn.h"

#include "lib/base/memory.h"

enum {
    DEFAULT_PORT = 3306
};

typedef enum {
    HOST,
    PORT,
    SOCKET,
    SCHEMA,
    CHARSET,
    USER,
    PASSWORD,
    PART_COUNT
} part;

static const char *const keys[PART_COUNT] = {"host",    "port", "unix_socket", "dbname",
                                             "charset", "user", "password"};

/* Ends the value at its semicolon and returns what follows that. */
static char *cut_value(char *value)
{
    char *in = value;
    char *out = value;
    while (*in != '\0' && !(in[0] == ';' && in[1] != ';')) {
        in += *in == ';';
        *out++ = *in++;
    }
    in += *in == ';';
    *out = '\0';
    return in;
}

static char *trim(char *value)
{
    sc_text trimmed = sc_text_trim(sc_text_of(value));
    value += trimmed.data - value;
    value[trimmed.length] = '\0';
    return value;
}

static bool split(char *rest, char *values[PART_COUNT], sc_error *error)
{
    while (*(rest += strspn(rest, "; \t\r\n")) != '\0') {
        size_t length = strcspn(rest, "=;:@/");
        if (rest[length] != '=') {
            SC_ERROR_SET(error, "Each part of a DSN must be key=value");
            return false;
        }
        sc_text key = sc_text_trim((sc_text){rest, length});
        part found = HOST;
        while (found < PART_COUNT && !sc_text_equal_folded(key, sc_text_of(keys[found]))) {
            found++;
        }
        if (found == PART_COUNT) {
            SC_ERROR_SET(
                error,
                "The DSN has the unknown key \"%.*s\"; the keys are host, port, unix_socket, dbname, "
                "charset, user and password",
                SC_TEXT_ARGUMENTS(key));
            return false;
        }
        char *value = rest + length + 1;
        rest = cut_value(value);
        value = found == PASSWORD ? value : trim(value);
        values[found] = *value != '\0' ? value : NULL;
    }
    return true;
}

/* PDO also takes "host=db:3307" and "host=[::1]:3307". */
static void split_host(char *values[PART_COUNT])
{
    char *host = values[HOST];
    char *bracket = host[0] == '[' ? strchr(host, ']') : NULL;
    char *colon = strchr(bracket != NULL ? bracket : host, ':');
    if (colon != NULL && strchr(colon + 1, ':') == NULL) {
        *colon = '\0';
        values[PORT] = colon + 1;
    }
    if (bracket != NULL && bracket[1] == '\0') {
        *bracket = '\0';
        values[HOST] = host + 1;
    }
}

static bool fill(sc_dsn *dsn, sc_error *error)
{
    char *values[PART_COUNT] = {0};
    if (!split(dsn->storage, values, error)) {
        return false;
    }
    dsn->host = "localhost";
    if (values[HOST] != NULL && !sc_text_equal_folded(sc_text_of(values[HOST]), SC_TEXT("localhost"))) {
        split_host(values);
        /* With a port joined to it, PDO reaches even localhost over TCP. */
        dsn->host = strcmp(values[HOST], "localhost") == 0 ? "127.0.0.1" : values[HOST];
    }
    uint64_t port = DEFAULT_PORT;
    if (values[PORT] != NULL && (!sc_text_to_number(sc_text_of(values[PORT]), &port) || port > UINT16_MAX)) {
        SC_ERROR_SET(error, "The DSN's port must be a number up to 65535");
        return false;
    }
    dsn->port = port != 0 ? (uint16_t)port : DEFAULT_PORT;
    dsn->socket = sc_dsn_is_local(dsn) ? values[SOCKET] : NULL;
    dsn->schema = values[SCHEMA];
    dsn->charset = values[CHARSET];
    dsn->user = values[USER];
    dsn->password = values[PASSWORD];
    return true;
}

bool sc_dsn_parse(sc_dsn *dsn, sc_text text, sc_error *error)
{
    const sc_text prefix = SC_TEXT("mysql:");
    *dsn = (sc_dsn){0};
    text = sc_text_trim(text);
    if (text.length < prefix.length || !sc_text_equal_folded((sc_text){text.data, prefix.length}, prefix)) {
        SC_ERROR_SET(error, "A DSN must begin with \"mysql:\", as in \"mysql:host=db;dbname=shop\"");
        return false;
    }
    if (memchr(text.data, '\0', text.length) != NULL) {
        SC_ERROR_SET(error, "A DSN cannot hold a NUL byte");
        return false;
    }
    dsn->storage = sc_text_copy((sc_text){text.data + prefix.length, text.length - prefix.length});
    if (!fill(dsn, error)) {
        sc_dsn_free(dsn);
        return false;
    }
    return true;
}

void sc_dsn_free(sc_dsn *dsn)
{
    free(dsn->storage);
    *dsn = (sc_dsn){0};
}

bool sc_dsn_is_local(const sc_dsn *dsn)
{
    return strcmp(dsn->host, "localhost") == 0;
}
