/* memoize(), SelectCache\Memo and lastMemo(). */
#ifndef SC_PHP_MEMO_H
#define SC_PHP_MEMO_H

#include <php.h>

enum {
    SC_LONGEST_MEMO_KEY = 65536,
};

/* In MINIT, with the class Memo. */
void sc_memo_startup(zend_class_entry *class);

/* When a request is over. */
void sc_memo_forget_last(void);

#endif
