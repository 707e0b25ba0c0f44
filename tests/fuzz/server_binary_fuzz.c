/* The binary protocol. */
#include "server_session.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t length)
{
    fuzz_session("\x80", NULL, data, length);
    return 0;
}
