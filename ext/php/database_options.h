/* Turns the arguments of Database's constructor into a login. */
#ifndef SC_PHP_DATABASE_OPTIONS_H
#define SC_PHP_DATABASE_OPTIONS_H

#include <php.h>

#include "mysql/login.h"

enum {
    SC_LOGIN_TEXTS = 6
};

/* The strings that a login points into. */
typedef struct {
    zend_string *held[SC_LOGIN_TEXTS];
    size_t count;
} sc_login_texts;

typedef struct {
    zend_string *dsn;
    zend_string *user;
    zend_string *password;
    HashTable *options; /* may be NULL, as may the two before */
} sc_login_arguments;

/* Throws and returns false if an argument is wrong. Either way, `texts` and the login's DSN are to be freed.
 */
bool sc_login_read(sc_login *login, sc_login_texts *texts, bool *persistent,
                   const sc_login_arguments *arguments);
void sc_login_texts_free(sc_login_texts *texts);

#endif
