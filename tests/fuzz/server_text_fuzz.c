/* The classic text commands, and for one input in eight the login before them. */
#include "server_session.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t length)
{
    static struct credentials *credentials;
    if (!credentials) {
        const char *problem;
        FILE *file = fmemopen("a:b\n", 4, "r");
        credentials = auth_read(file, &problem);
        fclose(file);
    }
    fuzz_session(" ", length % 8 == 0 ? credentials : NULL, data, length);
    return 0;
}
