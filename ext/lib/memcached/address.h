/* One item of a list of servers, as the user wrote it. */
#ifndef SC_MEMCACHED_ADDRESS_H
#define SC_MEMCACHED_ADDRESS_H

#include "lib/base/error.h"
#include "lib/base/text.h"

#define SC_TLS_SCHEME "tls://"

enum {
    SC_DEFAULT_PORT = 11211,
    SC_LONGEST_HOST = 253,
};

typedef struct {
    char host[SC_LONGEST_HOST + 1];                  /* a name, an IP address or a socket's path */
    char name[SC_LONGEST_HOST + sizeof("[]:65535")]; /* "host:port", "[v6]:port" or "/socket" */
    uint16_t port;                                   /* 0 for a socket */
    bool tls;
    uint32_t weight; /* at least 1 */
} sc_address;

/* `text` is host[:port[:weight]] or [v6][:port[:weight]], which tls:// may precede, or /socket. */
bool sc_address_parse(sc_address *address, sc_text text, sc_error *error);

/* Its name after its scheme, if it has one. Connections are told apart by this, and servers by the name
 * alone. */
typedef struct {
    char text[sizeof(SC_TLS_SCHEME) + sizeof(((sc_address *)NULL)->name)];
} sc_address_label;

sc_address_label sc_address_label_of(const sc_address *address);

#endif
