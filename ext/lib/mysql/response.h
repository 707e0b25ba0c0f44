/* Follows a server's response, packet by packet, to tell what each packet is and where each result ends.
 * It knows the protocol as mysqlnd speaks it: with EOF packets, and without session tracking. */
#ifndef SC_MYSQL_RESPONSE_H
#define SC_MYSQL_RESPONSE_H

#include "lib/mysql/packet.h"

typedef enum {
    SC_RESPONSE_TO_QUERY,   /* results whose rows are text */
    SC_RESPONSE_TO_EXECUTE, /* results whose rows are binary */
    SC_RESPONSE_TO_CURSOR,  /* the same, but the server may keep the rows to be fetched */
    SC_RESPONSE_TO_PREPARE,
} sc_response_kind;

typedef enum {
    SC_AWAITS_NOTHING,
    SC_AWAITS_RESULT,
    SC_AWAITS_UPLOAD, /* the client sends a file, and then the result comes */
    SC_AWAITS_DEFINITION,
    SC_AWAITS_DEFINITIONS_END,
    SC_AWAITS_ROW,
} sc_response_phase;

typedef enum {
    SC_PACKET_OPENING, /* a count of columns, or the first answer to PREPARE */
    SC_PACKET_DEFINITION,
    SC_PACKET_ROW,
    SC_PACKET_ROW_PART, /* of a row that takes several packets */
    SC_PACKET_EOF,
    SC_PACKET_OK,
    SC_PACKET_ERROR,
    SC_PACKET_UPLOAD_REQUEST,
    SC_PACKET_MALFORMED,
} sc_packet_kind;

/* A zeroed one awaits nothing. */
typedef struct {
    sc_response_kind kind;
    sc_response_phase phase;
    bool result_ended; /* by the latest packet */
    bool row_continues;
    uint16_t status; /* from the latest OK or EOF */
    uint16_t warnings;
    unsigned error; /* the number of the one that ended it */
    uint64_t columns;
    uint64_t rows;
    uint64_t affected_rows, insert_id; /* from the latest OK */
    uint64_t definitions_left;
    uint64_t definitions_after; /* PREPARE describes the parameters, and then the columns */
    uint32_t statement_id;
} sc_response;

enum {
    SC_PREPARED_ID_OFFSET = 1, /* in the first payload of the response to PREPARE */
    SC_PREPARED_PARAMETERS_OFFSET = 7,
    SC_STATEMENT_ID_SIZE = 4,
};

/* `status` is the connection's so far; it stands until a packet brings another. */
static inline sc_response sc_response_expect(sc_response_kind kind, uint16_t status)
{
    return (sc_response){.kind = kind, .phase = SC_AWAITS_RESULT, .status = status};
}

/* Takes the next packet's payload. After an ERROR or a MALFORMED one, the response awaits nothing. */
sc_packet_kind sc_response_follow(sc_response *response, sc_text payload);

#endif
