/* The state of one PHP thread. Only the module's own files see it; the doors go through module.h. */
#ifndef SC_PHP_GLOBALS_H
#define SC_PHP_GLOBALS_H

#include "lib/base/map.h"
#include "lib/statement/engine.h"
#include "php/contact.h"
#include "php/module.h"
#include "php/page.h"

/* The cached(), uncached() or memoize() call that a fiber's or coroutine's code is inside. */
typedef struct sc_scope_frame {
    struct sc_scope_frame *outer;
    const void *fiber;
    const void *stack; /* see coroutine.h */
    bool caches;
    uint32_t ttl; /* 0 for selectcache.ttl */
    uint32_t max_stale;
    bool has_now_ttl; /* else selectcache.now_ttl counts */
    uint32_t now_ttl;
    sc_memo *memo; /* held, if it computes a value */
    bool is_loose; /* it is a Memo's, which no call's return ends */
} sc_scope_frame;

ZEND_BEGIN_MODULE_GLOBALS(selectcache)
sc_engine *engine;
sc_settings settings;
sc_map setting_texts;  /* owns the settings' texts, by the address of their field */
sc_map setting_faults; /* an sc_error for each setting with a bad value, by name */
sc_error fault;        /* the one that the engine reports */
bool settings_changed;
sc_mysqlnd_mode mysqlnd_mode;
const char *log_path;
int log_file;
bool server_timing;
uint64_t requests;   /* calls of beginRequest() in this request of PHP's */
bool marks_requests; /* one of them was outside a coroutine, where clocks can be reused */
sc_contacts contacts;
sc_scope_frame *scopes; /* innermost first */
sc_memos memos;         /* room for sc_scope_memos() */
size_t memo_capacity;
sc_memo *last_memo;
bool caches_pages;
sc_inputs inputs;
sc_php_page page;
ZEND_END_MODULE_GLOBALS(selectcache)

ZEND_EXTERN_MODULE_GLOBALS(selectcache)

#define SELECTCACHE_G(name) ZEND_MODULE_GLOBALS_ACCESSOR(selectcache, name)

#if defined(ZTS) && defined(COMPILE_DL_SELECTCACHE)
ZEND_TSRMLS_CACHE_EXTERN()
#endif

/* module.c: hooks mysqlnd, once, if the mode asks for it; and says why the door is not open, or NULL. */
void sc_php_open_mysqlnd_door(void);
const char *sc_php_mysqlnd_obstacle(void);

/* ini.c */
void sc_ini_startup(int type, int module_number);
sc_settings sc_ini_settings(void); /* as the engine should have them, with their fault */

/* ini_files.c: the first is for before the settings are registered, and the second, which gives a name that
 * is like ours but is none of them, or NULL, for after. */
void sc_ini_files_mend(void);
const zend_string *sc_ini_files_find_unknown(void);

/* info.c: the first says why nothing can be cached now, or is NULL. It asks the clock servers. */
const char *sc_info_obstacle(sc_engine *engine, sc_error *cause);
void sc_info_print(ZEND_MODULE_INFO_FUNC_ARGS);

/* hosts.c: tells the statistics which PHP this is. */
void sc_hosts_introduce(sc_engine *engine);

/* scope.c */
sc_scope_frame *sc_scope_enter(sc_scope_frame settings);
void sc_scope_leave(sc_scope_frame *scope);
const sc_scope_frame *sc_scope_current(void); /* NULL outside of any */
sc_memos sc_scope_memos(void);   /* that the running code computes for; they last until the next call */
void sc_scope_leave_loose(void); /* those of the running code */
void sc_scope_end_request(void);

/* observing.c: the statement log and the Server-Timing header. */
void sc_observing_startup(void);
void sc_observing_shutdown(void);
void sc_observing_log(const sc_report *report);

#endif
