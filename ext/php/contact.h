/* A contact is a call through which a request may hear from another process: a lock, a socket, a sleep,
 * another store. What it hears may follow a write, so clocks that were read before a contact are not reused
 * after it.
 *
 * PHP code reaches the outside only through internal functions. After start-up, the handler of each one that
 * is not known to be quiet is wrapped. The rest run untouched, and the compiler and the JIT see no
 * difference. */
#ifndef SC_PHP_CONTACT_H
#define SC_PHP_CONTACT_H

#include <php.h>

enum {
    SC_MOST_PROCESSES = 8,
};

/* A zeroed one is ready for a request. */
typedef struct {
    bool is_settled;         /* no contact has ended since sc_contact_take() */
    bool is_blind;           /* the request has a way to hear that no wrapper sees */
    uint32_t running;        /* calls under way, which may hear and then call back; in any fiber */
    uint64_t unseen_queries; /* calls of PDO and mysqli while their door is shut */

    /* Of resources that stand for a child process. Freeing one waits for it, without a call. */
    zend_long processes[SC_MOST_PROCESSES];
    size_t process_count;

    /* The latest beginRequest(). */
    uint64_t request;
    time_t began;      /* 0 before the first */
    const void *stack; /* that it was called on */
    uint32_t hosts;    /* of `running`, those that were under way then */
} sc_contacts;

/* In MINIT. */
void sc_contact_startup(void);

/* Why contacts cannot be seen in this process, or NULL. */
const char *sc_contact_obstacle(void);

/* For beginRequest(). A server such as FrankenPHP runs each request inside a call of its own. That call hears
 * only between requests, so those that are under way now no longer count against the code that runs in them.
 */
void sc_contact_begin_request(void);

/* Whether the request may have heard from another process since the last call. */
bool sc_contact_take(void);

typedef enum {
    SC_CONTACT_NEVER,
    SC_CONTACT_ALWAYS,
    SC_CONTACT_UNKNOWN,          /* always, and its objects may hear without a call, through their handlers */
    SC_CONTACT_BLINDS,           /* after it, the request can hear without any call that is wrapped */
    SC_CONTACT_STARTS_PROCESS,   /* the same, for as long as the resource that it returns is open */
    SC_CONTACT_STARTS_COROUTINE, /* always, and a value that is being memoized may get rows from it unseen */
    SC_CONTACT_READS_FILE,       /* if the file or stream in its first argument is news */
    SC_CONTACT_TESTS_FILE, /* the same, except that PHP source is never news, which spares autoloaders */
    SC_CONTACT_DATABASE,  /* unless the mysqlnd door is open, which sees for itself what reaches the server */
    SC_CONTACT_OPENS_PDO, /* the same, and it blinds if its driver does not go through that door */
} sc_contact_kind;

/* contact_kinds.c */
sc_contact_kind sc_contact_kind_of(const zend_internal_function *function);

/* contact_files.c: whether a path or a stream could tell of something that happened during this request. */
bool sc_contact_file_is_news(zval *file, bool spares_source);

#endif
