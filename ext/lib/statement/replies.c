#include "lib/statement/replies.h"

#include <xxhash.h>

#define REPLY_LIFE (60 * SC_SECOND)

static uint64_t era_key(const sc_link *link)
{
    return XXH3_64bits_withSeed("era", 3, link->address);
}

sc_moment sc_replies_era(sc_board *board, const sc_link *link, sc_instance instance, sc_moment now)
{
    sc_posting era = sc_board_read(board, era_key(link));
    if (era.number != sc_instance_id(instance)) {
        era = (sc_posting){sc_instance_id(instance), now};
        sc_board_post(board, era_key(link), era);
    }
    return era.time;
}

void sc_replies_end_era(sc_board *board, const sc_link *link)
{
    sc_board_post(board, era_key(link), (sc_posting){0});
}

static bool counts(sc_question question, sc_moment time)
{
    return time >= question.era && (question.is_unconnected || question.asked - time < REPLY_LIFE);
}

void sc_replies_note_success(sc_board *board, sc_question question, uint16_t warnings)
{
    sc_board_post(board, question.key, (sc_posting){warnings + 1U, question.asked});
}

bool sc_replies_know_success(sc_board *board, sc_question question, uint16_t *warnings)
{
    sc_posting posted = sc_board_read(board, question.key);
    *warnings = (uint16_t)(posted.number - 1);
    return posted.number != 0 && counts(question, posted.time);
}

static struct sc_recording *find(sc_recordings *recordings, uint64_t key)
{
    for (size_t i = 0; i < SC_RECORDINGS; i++) {
        if (recordings->slots[i].key == key) {
            return &recordings->slots[i];
        }
    }
    return NULL;
}

void sc_replies_record(sc_recordings *recordings, sc_question question, sc_text bytes)
{
    if (bytes.length > SC_LONGEST_RECORDING) {
        return;
    }
    struct sc_recording *slot = find(recordings, question.key);
    slot = slot != NULL ? slot : &recordings->slots[recordings->next++ % SC_RECORDINGS];
    slot->key = question.key;
    slot->time = question.asked;
    slot->length = bytes.length;
    memcpy(slot->bytes, bytes.data, bytes.length);
}

sc_text sc_replies_recall(sc_recordings *recordings, sc_question question)
{
    const struct sc_recording *slot = find(recordings, question.key);
    return slot != NULL && counts(question, slot->time) ? (sc_text){slot->bytes, slot->length} : (sc_text){0};
}
