/* Database's parameters (parameters.h) and rows (rows.h), as values for the analysis. */
#ifndef SC_MYSQL_CODEC_H
#define SC_MYSQL_CODEC_H

#include "lib/analysis/codec.h"

extern const sc_codec sc_database_codec;

#endif
