/* The binlog connection and the thread that reads it. Writes pile up until the main thread takes them, so the
 * slower the ticks are, the more each one covers. Only DDL makes the thread wait for that, since the writes
 * before and after it need different records. */
#ifndef FOLLOW_STREAM_H
#define FOLLOW_STREAM_H

#include "follow/source.h"
#include "follow/writes.h"
#include "lib/base/moment.h"

typedef struct follow_stream follow_stream;

/* Starts at the source's latest end. NULL, with the source's trouble set, if it cannot. */
follow_stream *follow_stream_open(follow_source *source, follow_position start);
void follow_stream_close(follow_stream *stream);

/* Waits until there are writes, or `deadline`. Moves them into the empty `writes`, and returns how far the
 * binlog has been read. If the stream has ended, it sets the source's trouble. */
follow_position follow_stream_take(follow_stream *stream, sc_moment deadline, follow_writes *writes);

#endif
