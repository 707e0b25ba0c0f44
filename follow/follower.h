/* The main thread's work: in rounds, it takes the changes that have been read, ticks their clocks, and
 * vouches.
 *
 * To vouch, it notes the time and where the binlog ends. Once everything up to there has been read, ticked
 * and echoed, it tells the clock servers so, for what is left of five seconds from that time. Whatever stops
 * the follower thus reaches readers with selectcache.require_follower within five seconds. */
#ifndef FOLLOW_FOLLOWER_H
#define FOLLOW_FOLLOWER_H

#include "follow/source.h"
#include "lib/clocks/clocks.h"
#include "lib/statement/settings.h"

/* Follows the binlog from its present end until there is trouble. True if it got as far as following. */
bool follow_until_trouble(const sc_login *login, const sc_settings *settings, sc_clocks *clocks,
                          follow_trouble *trouble);

#endif
