/* Why a statement or a memo was answered as it was. Users see the text, in which %s stands for a subject.
 * Programs go by the name, which is in the workers' summaries, and so must stay as it is. */
#ifndef SC_OBSERVE_REASON_H
#define SC_OBSERVE_REASON_H

/* clang-format off */
#define SC_REASONS(X) \
    X(NONE, "") \
    /* Hits, and statements that are not the application's. */ \
    X(FROM_WORKER, "from the local tier") \
    X(FROM_WORKER_STALE, "from the local tier, within maxStale") \
    X(FROM_HOST, "from the host tier") \
    X(FROM_HOST_STALE, "from the host tier, within maxStale") \
    X(FROM_SERVER, "from a cache server") \
    X(FROM_SERVER_AFTER_WAIT, "from a cache server, after waiting for another process") \
    X(COUNT_WITH_ROWS, "the count came with the rows") \
    X(REMEMBERED, "as the database has answered it before") \
    X(VERIFIED, "run on the database too, for selectcache.verify") \
    X(ROWS_DIFFERED, "its cached rows differed from the database's") \
    X(OWN, "the cache's own statement") \
    X(OWN_FAILED, "the cache's own statement, which failed") \
    /* Misses. */ \
    X(NOT_CACHED, "not in the cache") \
    X(NOT_SHARED, "not on this host; to share the entries of a login with no password, set selectcache.secret") \
    X(EXPIRED, "the entry expired") \
    X(SERVER_DOWN, "its cache server is down") \
    X(CHANGED, "a change to %s invalidated it") \
    X(CHANGED_BY_TABLE, "a change to %s invalidated it, by table") \
    X(CHANGED_WITHOUT_LOG, "a change to %s invalidated it, by table, as a clock server keeps no log") \
    X(CHANGE_MISSED, "a change to %s may have been missed, as the log does not reach back to it") \
    X(CHANGE_UNDER_WAY, "a change to %s is under way") \
    X(EVERYTHING_CHANGED, "%s") /* one of those five, of everything or the catalog */ \
    /* The settings and the servers. */ \
    X(BAD_SETTING, "%s") \
    X(NO_SERVERS, "selectcache.servers is empty") \
    X(NO_CLOCKS, "no clock server answered") \
    X(CACHE_PAUSED, "the cache is paused; selectcache resume ends that") \
    X(HOSTS_DISAGREE, "hosts of this namespace disagree on the clock servers; PHP's error log has both lists") \
    X(NO_FOLLOWER, "selectcache.require_follower is on and no follower is up to date") \
    X(EXCLUDED, "%s is in selectcache.exclude_tables") \
    X(KEEPS_MISSING, "queries of this shape keep missing, so only a few are tried for now") \
    /* The database and the connection. */ \
    X(FOREIGN_SERVER, "the server is neither MySQL nor MariaDB") \
    X(OLD_SERVER, "the database is older than MySQL 8.0 or MariaDB 10.3") \
    X(UNKNOWN_SERVER, "the database did not say which server it is") \
    X(REPLICA, "the database is a replica, and selectcache.replica_ttl is 0") \
    X(NOT_SINGLE_HOST, "the clock servers are on this host, and the database is not: set selectcache.single_host = 1 " \
        "if no other web host uses it, or else name servers that all hosts share in selectcache.servers") \
    X(UNKNOWN_SETTINGS, "the connection's settings could not be read") \
    X(UNKNOWN_PREPARATION, "it was prepared under settings that are not known") \
    X(UNKNOWN_VARIABLES, "the session's variables cannot be read back under sql_select_limit") \
    X(UNKNOWN_TEMPORARIES, "this connection may have temporary tables that the cache did not see made") \
    X(AUTO_IS_NULL, "sql_auto_is_null is on") \
    X(LOCK_TABLES, "under LOCK TABLES") \
    X(OWN_ATTEMPT, "this connection has just tried to change what it reads") \
    /* Transactions. */ \
    X(IN_TRANSACTION, "in a transaction") \
    X(AUTOCOMMIT_OFF, "autocommit is off") \
    X(MAYBE_IN_TRANSACTION, "a transaction may be open after an error") \
    X(XA, "in an XA transaction") \
    X(SET_TRANSACTION, "after SET TRANSACTION") \
    X(READ_UNCOMMITTED, "the isolation level is READ UNCOMMITTED") \
    X(SERIALIZABLE, "in a SERIALIZABLE transaction") \
    X(UNKNOWN_ISOLATION, "the transaction's isolation level is not known") \
    X(OWN_CHANGE, "its transaction may have changed what it reads") \
    X(OWN_WRITE, "its transaction has written to a table that it reads") \
    X(SNAPSHOT_ON_REPLICA, "in a transaction on a replica, whose changes arrive unannounced") \
    X(SNAPSHOT_UNANNOUNCED, "in a transaction, while a write to its tables may be under way unannounced") \
    X(SNAPSHOT_CHANGED, "its rows may have changed since the transaction began") \
    X(SNAPSHOT_TOO_OLD, "its transaction is older than the TTL") \
    X(SNAPSHOT_NO_TABLE, "it is the transaction's first read, and names no table to open the snapshot with") \
    X(SNAPSHOT_FAILED, "the transaction's snapshot could not be opened") \
    X(SNAPSHOT_UNSURE, "only the database can tell whether it opens the transaction's snapshot") \
    /* The statement. */ \
    X(WRITE, "a write") \
    X(DDL, "DDL") \
    X(NOT_SELECT, "not a SELECT") \
    X(DEFERRED, "answered without waiting for the database") \
    X(SEVERAL, "several statements at once") \
    X(UNCACHEABLE, "%s") /* in the words of the analysis */ \
    X(WRITES_UNKNOWN, "%.220s, so it invalidates everything") \
    X(LACKS_GRANT, "%s") /* one of those two, which a grant would end */ \
    X(PRESENT_TIME, "it uses the present time") \
    X(SHOWS_DEFINITIONS, "it shows definitions, in a transaction or beside temporary tables") \
    X(PING, "it reads no table, and may be a test of the connection") \
    X(TOO_LONG, "the statement is longer than 256 KB") \
    X(TOO_MANY_TABLES, "it reads more than 256 tables") \
    X(DEFINITION_CHANGING, "the definition of one of its tables is being changed") \
    /* The application and the doors. */ \
    X(INSIDE_UNCACHED, "inside uncached()") \
    X(OUTSIDE_CACHED, "outside cached()") \
    X(EXECUTE, "execute() does not cache") \
    X(ASYNCHRONOUS, "it is asynchronous") \
    X(CURSOR, "it opens a cursor") \
    X(LONG_DATA, "a parameter was sent as long data") \
    X(PARAMETER_TYPE, "a parameter had another type in an earlier execution") \
    X(USER_CHANGE_FAILED, "a change of user failed on this connection") \
    X(DAMAGED_ROWS, "its cached rows are damaged") \
    X(DAMAGED_PACKETS, "its entry is not a result that mysqlnd can safely read") \
    /* Results that were not stored. */ \
    X(FAILED, "not stored: the statement failed") \
    X(WARNINGS, "not stored: it raised warnings") \
    X(NOT_READ_WHOLE, "not stored: the result was not read whole") \
    X(NOT_ONE_RESULT, "not stored: it did not give one result set") \
    X(SHOWS_NOTHING, "not stored: it shows nothing") \
    X(NO_FOUND_ROWS, "not stored: FOUND_ROWS() could not be read") \
    X(ROWS_TOO_LARGE, "not stored: the result is too large") \
    X(PACKETS_TOO_LARGE, "not stored: the result is larger than 8 MB") \
    X(ENTRY_TOO_LARGE, "not stored: the result is too large for a cache server") \
    /* Memos. */ \
    X(MEMO_REVIVED, "its reads have been run again, and gave the same rows") \
    X(MEMO_INVALIDATED, "invalidate() may have named one of its tables") \
    X(MEMO_NOT_SHARED, "not on this host; to share values where no login has a password, set selectcache.secret") \
    X(MEMO_IN_TRANSACTION, "a transaction is open") \
    X(MEMO_UNKNOWN_SCHEMA, "the schema of an open connection is not known") \
    X(MEMO_VERIFIED, "computed again, for selectcache.verify") \
    X(MEMO_WROTE, "not stored: a statement inside it may have written: %.180s") \
    X(MEMO_BYPASSED, "not stored: a statement inside it was not cached: %.180s") \
    X(MEMO_READ_NOT_STORED, "not stored: a read inside it was not cached: %.180s") \
    X(MEMO_READ_WRONG, "not stored: a read inside it was wrong in the cache: selectcache.verify found that") \
    X(MEMO_READ_UNFINISHED, "not stored: a result inside it had not been read to its end") \
    X(MEMO_FAILURE, "not stored: something inside it failed: %s") \
    X(MEMO_OTHER_LOGIN, "not stored: it used a login or schema that was not in use when it began: " \
        "connect before it, or give it the argument login") \
    X(MEMO_REPLICA, "not stored: it used a replica: code with the same connections may use the primary") \
    X(MEMO_COROUTINE, "not stored: it started a coroutine: what that reads is not followed") \
    X(MEMO_OTHER_FIBER, "not stored: it was begun in another fiber or coroutine") \
    X(MEMO_UNSEEN_QUERIES, "not stored: it used PDO or mysqli, which are not seen while selectcache.mysqlnd is off") \
    X(MEMO_EXPIRING, "not stored: something that it read expires within a second") \
    X(MEMO_UNSERIALIZABLE, "not stored: the value is too large, or cannot be serialized") \
    X(MEMO_TOO_LARGE, "not stored: the value is too large for a cache server") \
    X(MEMO_EXCEPTION, "not stored: an exception was thrown") \
    X(MEMO_CANCELLED, "not stored: it was cancelled") \
    X(MEMO_NOT_ENDED, "not stored: it was never ended") \
    /* Pages. */ \
    X(PAGE_OFF, "selectcache.pages was not 1 when PHP started, or is off for this pool") \
    X(PAGE_METHOD, "the request is not a GET or HEAD, or has a body") \
    X(PAGE_WORKER, "the script is a long-lived worker") \
    X(PAGE_LATE, "cachePage() was called %s") \
    X(PAGE_NEW, "no page is stored for this address") \
    X(PAGE_GONE, "the page has expired or was evicted") \
    X(PAGE_SPLIT, "the request differs from those that were stored in %s") \
    X(PAGE_REDIRECT, "the stored redirect would lose the click id") \
    X(PAGE_CLICK_ID, "not stored: the address has a click id") \
    X(PAGE_HEAD, "not stored: the request is a HEAD") \
    X(PAGE_AUTHORIZATION, "not stored: the request has an Authorization header") \
    X(PAGE_CONDITION, "its code reads the request's If-None-Match or If-Modified-Since") \
    X(PAGE_STATUS, "not stored: its status is %s") \
    X(PAGE_HEADER, "not stored: it has %s") \
    X(PAGE_EXPIRED, "not stored: its own lifetime is over") \
    X(PAGE_UNFINISHED, "not stored: it was cut short by exit, an error or the visitor") \
    X(PAGE_WHOLE_SERVER, "not stored: it uses %s") \
    X(PAGE_OUTSIDE, "not stored: it uses something whose changes are not seen: %s") \
    X(PAGE_UNNOTED, "not stored: it ran code that was compiled without selectcache.pages: %s") \
    X(PAGE_TOO_MANY_INPUTS, "not stored: it reads more than 256 parts of the request") \
    X(PAGE_TOO_MANY_VARIANTS, "not stored: its address has 32 variants already") \
    X(PAGE_TOO_LARGE, "not stored: it is larger than 8 MB") \
    X(PAGE_CANCELLED, "not stored: it was cancelled: %s")
/* clang-format on */

#define SC_REASON_CONSTANT(name, text) SC_REASON_##name,
typedef enum {
    SC_REASONS(SC_REASON_CONSTANT)
} sc_reason;

#define SC_REASON_ONE(name, text) +1 /* NOLINT(bugprone-macro-parentheses) */
enum {
    SC_REASON_COUNT = SC_REASONS(SC_REASON_ONE),
};

typedef enum {
    SC_OUTCOME_HIT,
    SC_OUTCOME_MISS,
    SC_OUTCOME_BYPASS,
    SC_OUTCOME_OWN, /* the cache ran it for itself; only the observer hears of these */
} sc_outcome;

const char *sc_outcome_name(sc_outcome outcome);
const char *sc_reason_name(sc_reason reason);
const char *sc_reason_text(sc_reason reason);

#endif
