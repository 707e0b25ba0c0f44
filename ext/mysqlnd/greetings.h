/* A greeting is what mysqlnd learns from a login. A host remembers the latest for each address, account and
 * set of options, so that the next connection can do without one for a while. */
#ifndef SC_MYSQLND_GREETINGS_H
#define SC_MYSQLND_GREETINGS_H

#include "lib/base/board.h"
#include "lib/base/digest.h"

/* It has no padding, and `version` is filled up with zeros, so that two can be compared as bytes. */
typedef struct {
    uint32_t capabilities;
    uint16_t protocol;
    uint16_t server_charset, charset;
    uint16_t first_status, status; /* the flags before the account is known, and after */
    char version[114];
} sc_greeting;

typedef enum {
    SC_GREETING_UNKNOWN, /* or it has changed lately, as behind a balancer with servers that differ */
    SC_GREETING_OLD,     /* it will do only while the database is out of reach */
    SC_GREETING_RECENT,
} sc_greeting_age;

/* `login` is a digest of all that decides whether a login succeeds. Whoever is told OLD is to log in, and
 * then to call one of the other three. */
sc_greeting_age sc_greetings_recall(sc_board *board, const sc_digest *login, sc_greeting *greeting);

/* For a login that succeeded, one that the server refused, and one that found it down or full. */
void sc_greetings_remember(sc_board *board, const sc_digest *login, const sc_greeting *greeting);
void sc_greetings_forget(sc_board *board, const sc_digest *login);
void sc_greetings_extend(sc_board *board, const sc_digest *login);

#endif
