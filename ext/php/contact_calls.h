/* What runs around a call of each kind of contact, and notes what the request may have heard through it. */
#ifndef SC_PHP_CONTACT_CALLS_H
#define SC_PHP_CONTACT_CALLS_H

#include "php/contact.h"

/* For any kind but SC_CONTACT_NEVER. The wrapper's `detail` is the extension that owns the function. */
sc_wrapper_call *sc_contact_call(sc_contact_kind kind);

#endif
