#include "mysql/login.h"

#include <errmsg.h>
#include <fcntl.h>

/* libmariadb's value for "send a file only in answer to a LOAD statement". */
enum {
    LOCAL_INFILE_ON_LOAD = 2
};

void sc_failure_set(sc_failure *failure, unsigned code, const char *message)
{
    failure->code = code;
    (void)snprintf(failure->state, sizeof(failure->state), "HY000");
    (void)snprintf(failure->message, sizeof(failure->message), "%s", message);
}

void sc_failure_take(sc_failure *failure, MYSQL *mysql)
{
    sc_failure_set(failure, mysql_errno(mysql), mysql_error(mysql));
    /* The library leaves some errors of its own with the state of success. */
    if (strcmp(mysql_sqlstate(mysql), "00000") != 0) {
        (void)snprintf(failure->state, sizeof(failure->state), "%s", mysql_sqlstate(mysql));
    }
}

static const char *first_given(const char *argument, const char *from_dsn)
{
    /* Given NULL, the library would take a password from the environment. */
    return argument != NULL ? argument : from_dsn != NULL ? from_dsn : "";
}

const char *sc_login_user(const sc_login *login)
{
    return first_given(login->user, login->dsn.user);
}

const char *sc_login_password(const sc_login *login)
{
    return first_given(login->password, login->dsn.password);
}

/* Both switches are always set, because their defaults differ between releases of the library. */
static void set_tls(MYSQL *mysql, const sc_tls *tls)
{
    my_bool required = (my_bool)tls->required;
    my_bool verified = (my_bool)(tls->required && !tls->unverified);
    if (required) {
        mysql_ssl_set(mysql, tls->key, tls->certificate, verified ? tls->ca : NULL, NULL, NULL);
    }
    mysql_options(mysql, MYSQL_OPT_SSL_ENFORCE, &required);
    mysql_options(mysql, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &verified);
}

static void set_options(MYSQL *mysql, const sc_login *login)
{
    unsigned local_infile = login->local_infile ? LOCAL_INFILE_ON_LOAD : 0;
    mysql_options(mysql, MYSQL_OPT_LOCAL_INFILE, &local_infile);
    mysql_options(mysql, MYSQL_OPT_CONNECT_TIMEOUT, &login->connect_timeout);
    mysql_options(mysql, MYSQL_OPT_READ_TIMEOUT, &login->read_timeout);
    mysql_options(mysql, MYSQL_OPT_WRITE_TIMEOUT, &login->read_timeout);
    if (login->dsn.charset != NULL) {
        mysql_options(mysql, MYSQL_SET_CHARSET_NAME, login->dsn.charset);
    }
    set_tls(mysql, &login->tls);
}

MYSQL *sc_login_connect(const sc_login *login, sc_failure *failure)
{
    MYSQL *mysql = mysql_init(NULL);
    if (mysql == NULL) {
        sc_failure_set(failure, CR_OUT_OF_MEMORY, "libmysqlclient could not start");
        return NULL;
    }
    set_options(mysql, login);
    const sc_dsn *dsn = &login->dsn;
    unsigned long flags = CLIENT_MULTI_RESULTS | (login->multi_statements ? CLIENT_MULTI_STATEMENTS : 0);
    if (mysql_real_connect(mysql, dsn->host, sc_login_user(login), sc_login_password(login), dsn->schema,
                           dsn->port, dsn->socket, flags) == NULL) {
        sc_failure_take(failure, mysql);
    } else if (login->tls.required && mysql_get_ssl_cipher(mysql) == NULL) {
        /* The library insists on TLS only when it verifies. */
        sc_failure_set(failure, CR_SSL_CONNECTION_ERROR, "TLS is required, but the server does not offer it");
    } else {
        (void)fcntl(mysql_get_socket(mysql), F_SETFD, FD_CLOEXEC);
        return mysql;
    }
    mysql_close(mysql);
    return NULL;
}
