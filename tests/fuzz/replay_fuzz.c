/* Whatever a cache server returns, checking it must be safe, and what passes must pass again unchanged. */
#include <assert.h>

#include "lib/mysql/replay.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const sc_response_kind kinds[] = {SC_RESPONSE_TO_QUERY, SC_RESPONSE_TO_EXECUTE, SC_RESPONSE_TO_PREPARE};
    sc_buffer first = {0};
    sc_buffer second = {0};

    for (size_t i = 0; i < sizeof(kinds) / sizeof(kinds[0]); i++) {
        if (sc_replay_recorded(&first, (sc_text){(const char *)data, size}, kinds[i], 2)) {
            bool again = sc_replay_recorded(&second, sc_buffer_text(&first), kinds[i], 2);
            assert(again && first.length == size &&
                   sc_text_equal(sc_buffer_text(&first), sc_buffer_text(&second)));
        } else {
            assert(first.length == 0);
        }
    }
    sc_buffer_free(&first);
    sc_buffer_free(&second);
    return 0;
}
