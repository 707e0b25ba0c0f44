#include "lib/analysis/narrow.h"

sc_narrowing *sc_narrow(const sc_narrow_input *input)
{
    (void)input;
    return NULL;
}

void sc_narrowing_destroy(sc_narrowing *narrowing)
{
    (void)narrowing;
}

bool sc_narrowing_needs_dialect(const sc_narrowing *narrowing)
{
    (void)narrowing;
    return false;
}

void sc_narrowing_uses(const sc_narrowing *narrowing, sc_text table, sc_text result, sc_buffer *out)
{
    (void)narrowing, (void)table, (void)result;
    out->length = 0;
}

bool sc_narrowing_note(const sc_narrowing *narrowing, sc_text table, const sc_write_outcome *outcome,
                       sc_buffer *out)
{
    (void)narrowing, (void)table, (void)outcome;
    out->length = 0;
    return true;
}
