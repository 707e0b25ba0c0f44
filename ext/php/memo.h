/* memoize(), SelectCache\Memo and lastMemo(). */
#ifndef SC_PHP_MEMO_H
#define SC_PHP_MEMO_H

#include <php.h>

#include "lib/statement/memo_scope.h"

enum {
    SC_LONGEST_MEMO_KEY = 65536,
};

/* In MINIT, with the class Memo. */
void sc_memo_startup(zend_class_entry *class);

/* Reads a `login` argument; throws and returns false if it is none. */
bool sc_php_read_login(HashTable *list, sc_memo_login *login);

/* When a request is over. */
void sc_memo_forget_last(void);

#endif
