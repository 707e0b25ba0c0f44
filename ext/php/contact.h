/* A contact is a call through which a request may hear from another process: a lock, a socket, a sleep,
 * another store. What it hears may follow a write, so clocks that were read before a contact are not reused
 * after it.
 *
 * PHP code reaches the outside only through internal functions. After start-up, the handler of each one that
 * is not known to be quiet is wrapped. The rest run untouched, and the compiler and the JIT see no
 * difference. */
#ifndef SC_PHP_CONTACT_H
#define SC_PHP_CONTACT_H

#include "php/wrapper.h"

enum {
    SC_MOST_PROCESSES = 8,
    SC_WATCHED_FUNCTIONS = 6,
};

/* A zeroed one is ready for a request. */
typedef struct {
    bool is_settled;         /* no contact has ended since sc_contact_take() */
    const char *blindness;   /* how the request came by a way to hear that no wrapper sees, or NULL */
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

    const zend_execute_data *covered_frames[SC_WATCHED_FUNCTIONS]; /* see contact_replacements.c */
} sc_contacts;

/* In MINIT. */
void sc_contact_startup(void);

/* Why the running code may hear from another process at any moment, or NULL. */
const char *sc_contact_obstacle(void);

/* For beginRequest(). A server such as FrankenPHP runs each request inside a call of its own. That call hears
 * only between requests, so those that are under way now no longer count against the code that runs in them.
 */
void sc_contact_begin_request(void);

/* Whether the request may have heard from another process since the last call. */
bool sc_contact_take(void);

typedef enum {
    SC_CONTACT_NEVER,
    SC_CONTACT_LOCAL, /* always, though it hears only of files and the time, which a page may use */
    SC_CONTACT_ALWAYS,
    SC_CONTACT_UNKNOWN,          /* always, and its objects may hear without a call, through their handlers */
    SC_CONTACT_STARTS_PROCESS,   /* always, and at any moment while the resource that it returns is open */
    SC_CONTACT_STARTS_COROUTINE, /* always, and a value that is being memoized may get rows from it unseen */
    SC_CONTACT_READS_FILE,       /* if the file or stream in its first argument is news */
    SC_CONTACT_TESTS_FILE,  /* the same, except that PHP source is never news, which spares autoloaders */
    SC_CONTACT_FILE_OBJECT, /* if the file or folder that its SplFileInfo stands for is news */
    SC_CONTACT_DATABASE,  /* unless the mysqlnd door is open, which sees for itself what reaches the server */
    SC_CONTACT_OPENS_PDO, /* the same, and it blinds if its driver does not go through that door */
} sc_contact_kind;

/* A handler that runs `inner` as a contact of this kind, or NULL; see sc_wrapper_make(). */
zif_handler sc_contact_wrap(zif_handler inner, sc_contact_kind kind, const zend_module_entry *owner);

/* For the end of start-up: puts `call` around the function with this name, if there is one. */
void sc_contact_wrap_function(const char *name, sc_wrapper_call *call);

/* contact_replacements.c: the first is for the end of start-up, with the extension that has coroutines, if
 * any. The second says why a handler that has replaced a wrapper since then stays unseen, or is NULL. */
void sc_contact_watch(const zend_module_entry *coroutines);
const char *sc_contact_cover_replacements(void);

/* contact_kinds.c */
sc_contact_kind sc_contact_kind_of(const zend_internal_function *function);

/* contact_files.c: the first counts a contact if the path, stream or SplFileInfo that was just used could
 * tell of something that happened during this request. The second, for the end of start-up, has that done for
 * included files and for loops over folders. */
void sc_contact_judge_file(const zval *file, bool spares_source);
void sc_contact_watch_files(void);

#endif
