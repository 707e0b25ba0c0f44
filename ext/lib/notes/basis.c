#include "lib/notes/basis.h"

#include "lib/base/memory.h"
#include "lib/notes/overlap.h"

sc_basis sc_basis_take(sc_basis *rest, size_t count)
{
    sc_basis taken = *rest;
    for (sc_dependency on; count > 0 && sc_basis_next(rest, &on);) {
        count--;
    }
    taken.clocks.length -= rest->clocks.length;
    taken.uses.length -= rest->uses.length;
    taken.tokens.length -= rest->tokens.length;
    return taken;
}

void sc_basis_write_stamp(const sc_basis *basis, sc_buffer *out)
{
    for (size_t i = 0; i < SC_CLOCK_SERVERS; i++) {
        sc_buffer_put_number(out, basis->stamp.on[i].epoch);
        sc_buffer_put_number(out, basis->stamp.on[i].sequence);
    }
    sc_buffer_put_field(out, basis->tokens);
}

void sc_basis_read_stamp(sc_basis *basis, sc_reader *reader)
{
    for (size_t i = 0; i < SC_CLOCK_SERVERS; i++) {
        basis->stamp.on[i].epoch = sc_reader_number(reader);
        basis->stamp.on[i].sequence = sc_reader_number(reader);
    }
    basis->tokens = sc_reader_field(reader);
}

void sc_basis_assign(sc_owned_basis *owned, sc_basis basis)
{
    sc_buffer_assign(&owned->clocks, basis.clocks);
    sc_buffer_assign(&owned->uses, basis.uses);
    sc_buffer_assign(&owned->tokens, basis.tokens);
    owned->stamp = basis.stamp;
    owned->source = basis.source;
}

void sc_basis_free(sc_owned_basis *owned)
{
    sc_buffer_free(&owned->clocks);
    sc_buffer_free(&owned->uses);
    sc_buffer_free(&owned->tokens);
}

void sc_basis_begin(sc_owned_basis *basis, sc_text subjects)
{
    sc_buffer uses = {0};
    sc_buffer_assign(&basis->clocks, SC_CLOCKS_CATALOG);
    sc_tables_add_name(&basis->clocks, SC_CLOCK_EVERYTHING);
    basis->uses.length = 0;
    basis->source = SC_SOURCE_UNKNOWN;
    sc_uses_of_names(subjects, &uses);
    sc_buffer_put_field(&basis->uses, sc_buffer_text(&uses));
    sc_uses_of_names(SC_TEXT(""), &uses);
    sc_buffer_put_field(&basis->uses, sc_buffer_text(&uses));
    sc_buffer_free(&uses);
}

void sc_basis_begin_memo(sc_owned_basis *basis, sc_text tables)
{
    sc_buffer uses = {0};
    sc_basis_begin(basis, SC_TEXT(""));
    sc_tables_add_name(&basis->clocks, SC_CLOCK_INVALIDATED);
    sc_uses_of_names(tables, &uses);
    sc_buffer_put_field(&basis->uses, sc_buffer_text(&uses));
    sc_buffer_free(&uses);
}

typedef struct {
    sc_buffer uses;
    sc_tokens tokens;
} member;

static void join(sc_basis_union *all, const sc_dependency *on)
{
    member *known = sc_map_get(&all->by_clock, on->clock);
    if (known == NULL) {
        known = sc_allocate(sizeof(*known));
        known->tokens = on->tokens;
        sc_buffer_assign(&known->uses, on->uses);
        sc_map_put(&all->by_clock, on->clock, known);
        sc_buffer_append_text(&all->clocks, on->clock);
        sc_buffer_append_byte(&all->clocks, '\0');
        return;
    }
    sc_uses_merge(&known->uses, on->uses);
    for (size_t i = 0; i < SC_CLOCK_SERVERS; i++) {
        known->tokens.on[i] = known->tokens.on[i] == on->tokens.on[i] ? on->tokens.on[i] : 0;
    }
}

/* Of two places or tokens with no order between them, one is outdated, and zeros hold on no server. */
void sc_basis_union_add(sc_basis_union *all, sc_basis basis)
{
    for (size_t i = 0; i < SC_CLOCK_SERVERS; i++) {
        sc_position *kept = &all->stamp.on[i];
        sc_position other = basis.stamp.on[i];
        if (all->clocks.length > 0 && kept->epoch != other.epoch) {
            *kept = (sc_position){0};
        } else if (all->clocks.length == 0 || other.sequence < kept->sequence) {
            *kept = other;
        }
    }
    all->has_tokens |= basis.tokens.length > 0;
    for (sc_dependency on; sc_basis_next(&basis, &on);) {
        join(all, &on);
        if (sc_clock_has_sources(on.clock)) {
            all->source = !all->has_tables || all->source == basis.source ? basis.source : SC_SOURCE_UNKNOWN;
            all->has_tables = true;
        }
    }
}

void sc_basis_union_finish(sc_basis_union *all, sc_owned_basis *basis)
{
    sc_basis_free(basis);
    *basis = (sc_owned_basis){.clocks = all->clocks, .stamp = all->stamp, .source = all->source};
    for (sc_text rest = sc_buffer_text(&basis->clocks), clock; sc_tables_next(&rest, &clock);) {
        member *known = sc_map_get(&all->by_clock, clock);
        sc_buffer_put_field(&basis->uses, sc_buffer_text(&known->uses));
        if (all->has_tokens) {
            sc_buffer_append(&basis->tokens, &known->tokens, sizeof(known->tokens));
        }
        sc_buffer_free(&known->uses);
    }
    sc_map_free(&all->by_clock, free);
    *all = (sc_basis_union){0};
}
