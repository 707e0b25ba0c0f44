#include "plot.h"

#include "lib/base/memory.h"

enum {
    MOST_LOST_WRITES = 2,
};

schedule_plot plot;

static bool is_by_id(verb chosen)
{
    return chosen != READ_KIND && chosen != COUNT_KIND;
}

/* The fields that a verb does not use are zero, so that equal reads are equal statements. */
static statement random_read(verb chosen)
{
    statement read = {.verb = chosen};
    read.table = chosen == READ_JOINED ? 0 : (int)world_below(TABLES);
    read.id = is_by_id(chosen) ? (int)world_below(IDS) : 0;
    read.kind = is_by_id(chosen) ? 0 : (int)world_below(KINDS);
    return read;
}

statement any_read(void)
{
    static const verb verbs[] = {READ_ROW, READ_KIND, COUNT_KIND, READ_JOINED};
    return random_read(verbs[world_below(SC_COUNT(verbs))]);
}

statement favourite_read(void)
{
    return plot.reads[world_below(FAVOURITE_READS)];
}

/* Half of them aim at what is being read. */
statement random_write(verb chosen)
{
    statement target = world_one_in(2) ? favourite_read() : any_read();
    statement write = {.verb = chosen, .qty = ++plot.qty};
    bool has_any_table = target.verb == READ_JOINED || target.table == VIEW;
    write.table = has_any_table ? (int)world_below(TABLES) : target.table;
    write.id = is_by_id(target.verb) ? target.id : (int)world_below(IDS);
    write.kind = (int)world_below(KINDS);
    return write;
}

statement any_write(void)
{
    static const verb verbs[] = {SET_QTY, SET_QTY, SET_QTY, SET_KIND, INSERT_IGNORE, DELETE_ROW};
    if (plot.mix == MIX_DEFINITIONS && !world_one_in(3)) {
        bool is_through_view = plot.redefines_view && world_one_in(3);
        int table = is_through_view ? VIEW : plot.redefines_trigger ? 0 : (int)world_below(TABLES);
        return (statement){.verb = SET_QTY, .table = table, .id = plot.reads[0].id, .qty = ++plot.qty};
    }
    return random_write(verbs[world_below(SC_COUNT(verbs))]);
}

/* It changes what is there now, though another may get in first. */
statement any_definition(void)
{
    definitions now = history_at(history_latest())->defined;
    if (plot.redefines_view && (!plot.redefines_trigger || world_one_in(2))) {
        return (statement){.verb = DEFINE_VIEW, .table = 1 - now.viewed};
    }
    return (statement){.verb = now.has_trigger ? DROP_TRIGGER : CREATE_TRIGGER};
}

static void choose_reads(void)
{
    for (size_t i = 0; i < FAVOURITE_READS; i++) {
        plot.reads[i] = any_read();
    }
    if (plot.has_settings) {
        plot.reads[2] = random_read(READ_QUOTIENT);
    }
    if (plot.races_to_insert) {
        plot.reads[0] = plot.reads[1] = (statement){.verb = READ_ROW, .id = IDS - 1}; /* missing at first */
    } else if (plot.mix == MIX_DEFINITIONS) {
        int id = (int)world_below(IDS - 1);
        plot.reads[0] = (statement){.verb = READ_ROW, .table = plot.redefines_view ? VIEW : 1, .id = id};
        plot.reads[1] = (statement){.verb = READ_ROW, .table = (int)world_below(TABLES), .id = id};
    }
    plot.recipes[0] = (recipe){"the first memo", NULL, {plot.reads[0], plot.reads[1]}, 2};
    plot.recipes[1] = (recipe){"the second memo", &plot.recipes[0], {plot.reads[2]}, 1};
    plot.recipes[2] = (recipe){"the third memo", &plot.recipes[1], {any_read()}, 1};
}

static void choose_trouble(void)
{
    bool has_spare = plot.mix != MIX_ONE_CLOCK_SERVER;
    plot.victim = has_spare ? world_below(2 * SERVERS - 1) / 2 : 0;
    if (plot.mix == MIX_FAILOVER) {
        plot.victim %= 2;
        return;
    }
    plot.has_faults = world_one_in(2);
    plot.fills_both = plot.mix == MIX_ROWS && world_one_in(6);
    bool is_calm = world_one_in(4); /* so entries outlive the writes that spare them */
    if (has_spare && !plot.fills_both && !is_calm) {
        plot.has_kills = world_one_in(3);
        plot.has_stops = world_one_in(3);
        plot.has_lock_waits = world_one_in(4);
        plot.losses_left = world_one_in(6) ? MOST_LOST_WRITES : 0;
        bool has_slow_writes =
            plot.has_kills || plot.has_stops || plot.has_lock_waits || plot.losses_left > 0;
        plot.is_leisurely = has_slow_writes && world_one_in(2);
    }
}

void plot_choose(mix chosen)
{
    plot = (schedule_plot){.mix = chosen};
    if (chosen == MIX_DEFINITIONS) {
        plot.redefines_view = !world_one_in(3);
        plot.redefines_trigger = !plot.redefines_view || world_one_in(3);
    }
    plot.races_to_insert = chosen != MIX_DEFINITIONS && world_one_in(5);
    plot.has_memos = world_one_in(3);
    plot.has_settings = world_one_in(3);
    plot.has_ambushes = chosen == MIX_DEFINITIONS || world_one_in(2);
    plot.delay_odds = 2 + world_below(6);
    choose_reads();
    choose_trouble();
}
