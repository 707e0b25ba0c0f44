/* The journal commands, among the plain writes that are ticks too. */
#include "server_session.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t length)
{
    fuzz_session("j", NULL, data, length);
    return 0;
}
