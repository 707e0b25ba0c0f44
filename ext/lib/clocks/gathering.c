#include "lib/clocks/gathering.h"

#include "lib/base/memory.h"
#include "lib/notes/overlap.h"

typedef struct {
    sc_buffer uses;
    sc_stamp stamp;
} gathered;

/* Of two places with no order between them, one is outdated, and zeros hold on no server. */
static void keep_earlier(sc_position *kept, const sc_position *other)
{
    if (!sc_position_shares_epoch(kept, other)) {
        *kept = (sc_position){{0}, {0}};
    } else if (sc_position_sequence(other) < sc_position_sequence(kept)) {
        *kept = *other;
    }
}

void sc_gathering_add(sc_gathering *gathering, sc_basis basis)
{
    for (sc_dependency on; sc_basis_next(&basis, &on);) {
        sc_stamp stamp = on.stamp != NULL ? *on.stamp : (sc_stamp){0};
        gathered *item = sc_map_get(&gathering->by_clock, on.clock);
        if (item != NULL) {
            sc_uses_merge(&item->uses, on.uses);
            for (size_t i = 0; i < SC_CLOCK_SERVERS; i++) {
                keep_earlier(&item->stamp.on[i], &stamp.on[i]);
            }
            continue;
        }
        item = sc_allocate(sizeof(*item));
        item->stamp = stamp;
        sc_buffer_assign(&item->uses, on.uses);
        sc_map_put(&gathering->by_clock, on.clock, item);
        sc_buffer_append_text(&gathering->clocks, on.clock);
        sc_buffer_append_byte(&gathering->clocks, '\0');
    }
}

void sc_gathering_finish(sc_gathering *gathering, sc_owned_basis *basis)
{
    sc_basis_free(basis);
    basis->clocks = gathering->clocks;
    for (sc_text rest = sc_buffer_text(&basis->clocks), clock; sc_tables_next(&rest, &clock);) {
        gathered *item = sc_map_get(&gathering->by_clock, clock);
        sc_buffer_put_field(&basis->uses, sc_buffer_text(&item->uses));
        sc_buffer_append(&basis->stamps, &item->stamp, sizeof(item->stamp));
        sc_buffer_free(&item->uses);
    }
    sc_map_free(&gathering->by_clock, free);
    *gathering = (sc_gathering){0};
}

void sc_basis_begin(sc_owned_basis *basis, sc_text subjects)
{
    sc_buffer uses = {0};
    sc_buffer_assign(&basis->clocks, SC_CLOCKS_CATALOG);
    sc_tables_add_name(&basis->clocks, SC_CLOCK_EVERYTHING);
    basis->uses.length = 0;
    sc_uses_of_names(subjects, &uses);
    sc_buffer_put_field(&basis->uses, sc_buffer_text(&uses));
    sc_uses_of_names(SC_TEXT(""), &uses);
    sc_buffer_put_field(&basis->uses, sc_buffer_text(&uses));
    sc_buffer_free(&uses);
}
