/* The requests and replies of one reading. Private to this folder. */
#ifndef SC_CLOCKS_ASKING_H
#define SC_CLOCKS_ASKING_H

#include "lib/clocks/readings_private.h"

/* Fills in the signs and the views of the clocks that are asked for, starting those that are missing. False
 * if no server answered. */
bool sc_asking_run(sc_readings *readings, const sc_message *message, sc_batch *company);

#endif
