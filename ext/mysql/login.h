/* Logs in to MySQL through libmysqlclient. It needs neither PHP nor the core, so the follower uses it too. */
#ifndef SC_MYSQL_LOGIN_H
#define SC_MYSQL_LOGIN_H

#include <mysql.h>

#include "lib/mysql/dsn.h"

typedef struct {
    bool required;   /* the rest counts only with this */
    bool unverified; /* take any certificate, for any host name */
    const char *ca;  /* NULL: the system's authorities */
    const char *certificate;
    const char *key;
} sc_tls;

typedef struct {
    sc_dsn dsn;
    const char *user; /* NULL: the DSN's */
    const char *password;
    sc_tls tls;
    unsigned connect_timeout; /* seconds; 0 is none */
    unsigned read_timeout;
    bool multi_statements;
    bool local_infile;
} sc_login;

/* What went wrong, in MySQL's terms. */
typedef struct {
    unsigned code;
    char state[SQLSTATE_LENGTH + 1];
    char message[MYSQL_ERRMSG_SIZE + 128];
} sc_failure;

/* A connection that never reconnects by itself, for mysql_close(); or NULL, with the cause. */
MYSQL *sc_login_connect(const sc_login *login, sc_failure *failure);

/* Never NULL. */
const char *sc_login_user(const sc_login *login);
const char *sc_login_password(const sc_login *login);

void sc_failure_take(sc_failure *failure, MYSQL *mysql);
void sc_failure_set(sc_failure *failure, unsigned code, const char *message);

#endif
