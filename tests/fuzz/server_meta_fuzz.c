/* The meta commands. */
#include "server_session.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t length)
{
    fuzz_session("m", NULL, data, length);
    return 0;
}
