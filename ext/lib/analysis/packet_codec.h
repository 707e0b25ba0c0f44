/* Parameters and results as MySQL's protocol carries them, which is how the mysqlnd door keeps them. */
#ifndef SC_ANALYSIS_PACKET_CODEC_H
#define SC_ANALYSIS_PACKET_CODEC_H

#include "lib/analysis/codec.h"

/* For COM_QUERY, which has no parameters. */
extern const sc_codec sc_text_packet_codec;

/* For COM_STMT_EXECUTE, whose parameters are all that follows its flags. None may have gone as long data. */
extern const sc_codec sc_binary_packet_codec;

#endif
