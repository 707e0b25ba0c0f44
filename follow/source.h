/* The connection on which the follower asks the database questions, beside the one that streams the binlog.
 */
#ifndef FOLLOW_SOURCE_H
#define FOLLOW_SOURCE_H

#include "follow/position.h"
#include "lib/base/buffer.h"
#include "lib/mysql/database.h"
#include "mysql/login.h"

/* Why following stopped, or could not start. */
typedef struct {
    bool happened;
    bool needs_operator; /* a setting, a grant or the password is wrong: trying again will not help */
    bool has_moved;      /* the address no longer leads to the same server */
    char message[900];
} follow_trouble;

/* Set the first two and zero the rest. */
typedef struct {
    const sc_login *login;
    follow_trouble *trouble; /* gets the first failure */
    MYSQL *mysql;
    sc_buffer server; /* what tells the one that it reached first from others */
    sc_buffer version;
    sc_buffer account; /* as GRANT spells it */
    bool mariadb;
    bool has_new_words; /* REPLICA and BINARY LOG, for SLAVE and MASTER */
    bool commits_in_order;
    bool logs_replicated_writes;
    bool is_filtered;        /* the server leaves some schemas out of its binlog */
    sc_buffer end_file;      /* the name that goes with the latest end */
    follow_position visible; /* MariaDB: what is known to be so */
} follow_source;

typedef enum {
    FOLLOW_VISIBLE,
    FOLLOW_NOT_YET_VISIBLE,
    FOLLOW_VISIBILITY_UNKNOWN, /* MySQL tells only by GTID */
} follow_visibility;

void follow_trouble_set(follow_trouble *trouble, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Records the error of `mysql`; if it is for want of a grant, the statement that gives it. */
void follow_source_fail(follow_source *source, MYSQL *mysql);

/* A source for another thread, bound to the same server and not yet open. */
follow_source follow_source_beside(const follow_source *source, follow_trouble *trouble);

/* A new connection to the same server as all earlier ones, or NULL. A balancer is tried until it gives that.
 */
MYSQL *follow_source_connect(follow_source *source);

/* Connects, in place of any earlier connection, and checks that the binlog is on. Call close either way. */
bool follow_source_open(follow_source *source);
void follow_source_close(follow_source *source);

/* It is trouble if the server is a replica whose binlog lacks the primary's writes, which a failover can make
 * it at any time. */
bool follow_source_check_role(follow_source *source);

/* Where the binlog ends now. */
bool follow_source_end(follow_source *source, follow_position *end);

/* Whether new snapshots see the marked transaction and all before it. */
follow_visibility follow_source_visibility(follow_source *source, const follow_mark *mark);

/* Whether no commit is under way, so that all that has been read is visible. It costs the database a
 * millisecond, and a busy one may say no for long. */
bool follow_source_is_settled(follow_source *source);

sc_database follow_source_database(follow_source *source);

#endif
