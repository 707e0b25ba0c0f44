#include "lib/statement/overtaking.h"

static bool holds(const sc_writes *writes, sc_clocks *clocks, sc_judge by,
                  void (*uses_of)(sc_text, sc_buffer *))
{
    sc_buffer uses = {0};
    sc_buffer field = {0};
    uses_of(sc_buffer_text(&writes->subjects), &uses);
    sc_buffer_put_field(&field, sc_buffer_text(&uses));
    sc_verdict verdict = by(
        clocks, &(sc_basis){SC_CLOCKS_CATALOG, sc_buffer_text(&field), .stamp = writes->stamp}, SC_RULES_ALL);
    sc_buffer_free(&uses);
    sc_buffer_free(&field);
    return sc_verdict_holds(verdict);
}

bool sc_writes_are_overtaken(const sc_writes *writes, sc_clocks *clocks, sc_judge by)
{
    return writes->subjects.length > 0 && !holds(writes, clocks, by, sc_uses_of_names);
}

bool sc_writes_allow_for_ddl(const sc_writes *writes, sc_clocks *clocks, sc_judge by, sc_changes *changes)
{
    const sc_clock_change *everything = sc_changes_find(changes, SC_CLOCK_EVERYTHING);
    if ((everything != NULL && !everything->is_nothing) || !sc_writes_are_overtaken(writes, clocks, by)) {
        return false;
    }
    if (!holds(writes, clocks, by, sc_uses_of_reach)) {
        sc_changes_add(changes, SC_CLOCK_EVERYTHING, SC_TEXT(""));
        return true;
    }
    for (size_t i = 0; i < changes->count; i++) {
        if (!sc_text_equal(changes->items[i]->clock, SC_CLOCK_CATALOG)) {
            sc_changes_add(changes, changes->items[i]->clock, SC_TEXT(""));
        }
    }
    return true;
}
