#include "php/database_options.h"

#include <zend_exceptions.h>

#include "lib/base/memory.h"
#include "php/module.h"

enum {
    DEFAULT_CONNECT_TIMEOUT = 10,
    LONGEST_TIMEOUT = 24 * 24 * 3600, /* the library counts milliseconds in an int */
};

typedef struct {
    bool persistent;
    bool tls;
    bool tls_verify;
    sc_login login;
} choices;

typedef enum {
    SWITCH,
    SECONDS,
    FILE_NAME
} option_kind;

typedef struct {
    const char *name;
    option_kind kind;
    size_t offset;
} option;

static const option options[] = {
    {"persistent", SWITCH, offsetof(choices, persistent)},
    {"connectTimeout", SECONDS, offsetof(choices, login.connect_timeout)},
    {"readTimeout", SECONDS, offsetof(choices, login.read_timeout)},
    {"tls", SWITCH, offsetof(choices, tls)},
    {"tlsCa", FILE_NAME, offsetof(choices, login.tls.ca)},
    {"tlsCert", FILE_NAME, offsetof(choices, login.tls.certificate)},
    {"tlsKey", FILE_NAME, offsetof(choices, login.tls.key)},
    {"tlsVerify", SWITCH, offsetof(choices, tls_verify)},
    {"multiStatements", SWITCH, offsetof(choices, login.multi_statements)},
    {"localInfile", SWITCH, offsetof(choices, login.local_infile)},
};

static bool refuse(const char *name, const char *demand)
{
    zend_throw_exception_ex(sc_argument_exception, 0, "%s %s", name, demand);
    return false;
}

static bool hold(sc_login_texts *texts, const char *name, zend_string *string, const char **place)
{
    if (string == NULL) {
        return true;
    }
    if (zend_str_has_nul_byte(string)) {
        return refuse(name, "cannot hold a NUL byte");
    }
    ZEND_ASSERT(texts->count < SC_LOGIN_TEXTS);
    texts->held[texts->count++] = zend_string_copy(string);
    *place = ZSTR_VAL(string);
    return true;
}

static const option *find_option(const zend_string *name)
{
    for (size_t i = 0; name != NULL && i < SC_COUNT(options); i++) {
        if (sc_text_equal(sc_php_text(name), sc_text_of(options[i].name))) {
            return &options[i];
        }
    }
    sc_buffer names = {0};
    for (size_t i = 0; i < SC_COUNT(options); i++) {
        sc_buffer_printf(&names, "%s%s", i > 0 ? ", " : "", options[i].name);
    }
    zend_throw_exception_ex(sc_argument_exception, 0, "%s is not an option; the options are %.*s",
                            name != NULL ? ZSTR_VAL(name) : "A number, such as one of PDO's attributes,",
                            SC_TEXT_ARGUMENTS(names));
    sc_buffer_free(&names);
    return NULL;
}

/* Options often come from the environment, where everything is a string. */
static bool read_number(const zval *value, uint64_t *number)
{
    if (Z_TYPE_P(value) == IS_LONG) {
        *number = (uint64_t)Z_LVAL_P(value);
        return Z_LVAL_P(value) >= 0;
    }
    return Z_TYPE_P(value) == IS_STRING &&
           sc_text_to_number(sc_text_trim(sc_php_text(Z_STR_P(value))), number);
}

static bool set_option(choices *chosen, sc_login_texts *texts, const option *known, const zval *value)
{
    void *place = (char *)chosen + known->offset;
    uint64_t number = 0;
    switch (known->kind) {
    case SWITCH:
        number = Z_TYPE_P(value) == IS_TRUE;
        if (Z_TYPE_P(value) != IS_TRUE && Z_TYPE_P(value) != IS_FALSE &&
            (!read_number(value, &number) || number > 1)) {
            return refuse(known->name, "must be true or false");
        }
        *(bool *)place = number == 1;
        return true;
    case SECONDS:
        if (!read_number(value, &number) || number > LONGEST_TIMEOUT) {
            return refuse(known->name, "must be whole seconds, from 0 (no limit) to 24 days");
        }
        *(unsigned *)place = (unsigned)number;
        return true;
    default:
        if (Z_TYPE_P(value) != IS_STRING || Z_STRLEN_P(value) == 0) {
            return refuse(known->name, "must be the path of a file");
        }
        return hold(texts, known->name, Z_STR_P(value), place);
    }
}

static bool is_given(HashTable *given, const char *name)
{
    zval *value = zend_hash_str_find_deref(given, name, strlen(name));
    return value != NULL && Z_TYPE_P(value) != IS_NULL;
}

/* Any option about TLS asks for it, so that a missing 'tls' => true cannot send a password in the clear. */
static bool settle(choices *chosen, HashTable *given)
{
    sc_tls *tls = &chosen->login.tls;
    bool implied =
        tls->ca != NULL || tls->certificate != NULL || tls->key != NULL || is_given(given, "tlsVerify");
    tls->required = chosen->tls || (implied && !is_given(given, "tls"));
    tls->unverified = !chosen->tls_verify;
    if ((tls->certificate == NULL) != (tls->key == NULL)) {
        return refuse("tlsCert and tlsKey", "must be given together");
    }
    if (chosen->login.local_infile && PG(open_basedir) != NULL && PG(open_basedir)[0] != '\0') {
        return refuse("localInfile", "cannot be used under open_basedir");
    }
    return true;
}

static bool read_options(choices *chosen, sc_login_texts *texts, HashTable *given)
{
    zend_string *name;
    zval *value;
    ZEND_HASH_FOREACH_STR_KEY_VAL(given, name, value)
    {
        ZVAL_DEREF(value);
        const option *known = find_option(name);
        if (known == NULL || (Z_TYPE_P(value) != IS_NULL && !set_option(chosen, texts, known, value))) {
            return false;
        }
    }
    ZEND_HASH_FOREACH_END();
    return settle(chosen, given);
}

/* "localhost" means the socket that it means to PDO. */
static bool find_socket(sc_dsn *dsn, sc_login_texts *texts)
{
    if (!sc_dsn_is_local(dsn) || dsn->socket != NULL) {
        return true;
    }
    const zend_ini_entry *entry =
        zend_hash_str_find_ptr(EG(ini_directives), ZEND_STRL("pdo_mysql.default_socket"));
    return entry == NULL || entry->value == NULL || ZSTR_LEN(entry->value) == 0 ||
           hold(texts, "pdo_mysql.default_socket", entry->value, &dsn->socket);
}

bool sc_login_read(sc_login *login, sc_login_texts *texts, bool *persistent,
                   const sc_login_arguments *arguments)
{
    choices chosen = {.tls_verify = true, .login.connect_timeout = DEFAULT_CONNECT_TIMEOUT};
    if (arguments->options != NULL && !read_options(&chosen, texts, arguments->options)) {
        return false;
    }
    *login = chosen.login;
    *persistent = chosen.persistent;
    sc_error error;
    if (!sc_dsn_parse(&login->dsn, sc_php_text(arguments->dsn), &error)) {
        zend_throw_exception(sc_argument_exception, error.message, 0);
        return false;
    }
    return hold(texts, "The user", arguments->user, &login->user) &&
           hold(texts, "The password", arguments->password, &login->password) &&
           find_socket(&login->dsn, texts);
}

void sc_login_texts_free(sc_login_texts *texts)
{
    while (texts->count > 0) {
        zend_string_release(texts->held[--texts->count]);
    }
}
