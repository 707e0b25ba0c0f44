/* A copy of a log takes any bytes within bounds. And from a server that tells the truth, however little of it
 * and in whatever order it is overheard, no entry holds past a note, and none is changed without one. */
#include <assert.h>

#include "lib/clocks/log.h"

enum {
    TABLES = 3,
    MOST_NOTES = 255,
    NO_TABLE = TABLES,
};

static const char NAMES[TABLES][4] = {"s.a", "s.b", "s.c"};

/* Every note is of a whole table. */
typedef struct {
    uint64_t epoch, floor, sequence;
    uint8_t table_at[MOST_NOTES + 1];
    uint8_t announced;
} true_log;

static uint8_t next(sc_reader *input)
{
    return (uint8_t)sc_reader_fixed(input, 1);
}

static uint64_t clock_of(size_t table)
{
    return sc_log_clock(sc_text_of(NAMES[table]));
}

static size_t count_notes(const true_log *log, size_t table, uint64_t after)
{
    size_t count = 0;
    for (uint64_t sequence = after + 1; sequence <= log->sequence; sequence++) {
        count += log->table_at[sequence] == table;
    }
    return count;
}

static void put_table(sc_buffer *out, const true_log *log, size_t table, uint64_t since, size_t budget)
{
    uint64_t after = log->sequence;
    while (after > log->floor && (log->table_at[after] != table || (after > since && budget-- > 0))) {
        after--;
    }
    sc_buffer_put_number(out, clock_of(table));
    sc_buffer_put_number(out, after);
    sc_buffer_put_number(out, count_notes(log, table, after));
    for (uint64_t sequence = after + 1; sequence <= log->sequence; sequence++) {
        if (log->table_at[sequence] == table) {
            sc_buffer_put_number(out, sequence - after);
            sc_buffer_put_field(out, SC_TEXT(""));
            after = sequence;
        }
    }
}

static bool is_wanted(const sc_log_copy *copy, size_t table)
{
    bool found = false;
    for (size_t i = 0; i < copy->wanted_count; i++) {
        found |= copy->wanted[i] == clock_of(table);
    }
    return found;
}

static void answer(sc_buffer *out, const true_log *log, const sc_log_copy *copy, uint8_t choice)
{
    bool is_known = copy->position.epoch == log->epoch && choice < 240;
    uint64_t from = is_known ? copy->position.sequence : log->sequence;
    from = from > log->floor ? from : log->floor;
    uint64_t head[] = {log->epoch, log->floor, from, log->sequence, 0, log->announced != NO_TABLE};
    out->length = 0;
    for (size_t i = 0; i < sizeof(head) / sizeof(*head); i++) {
        sc_buffer_put_number(out, head[i]);
    }
    if (log->announced != NO_TABLE) {
        sc_buffer_put_number(out, clock_of(log->announced));
        sc_buffer_put_field(out, SC_TEXT(""));
    }
    size_t count_at = out->length;
    sc_buffer_put_number(out, 0);
    for (size_t table = 0; table < TABLES; table++) {
        bool looks_back = is_wanted(copy, table) && copy->looks_back && copy->since < from;
        if (is_wanted(copy, table) || count_notes(log, table, from) > 0) {
            put_table(out, log, table, looks_back ? copy->since : from, choice % 16);
            out->data[count_at]++;
        }
    }
}

static sc_verdict_kind judge(sc_log_copy *copy, size_t table, sc_position stamp)
{
    sc_verdict verdict = {0};
    sc_log_copy_judge(copy, (sc_basis){.clocks = {NAMES[table], sizeof(*NAMES)}}, stamp, SC_RULES_ALL,
                      &verdict);
    return verdict.kind;
}

/* The copy is at the log's position. */
static void check(sc_log_copy *copy, const true_log *log, size_t table, uint64_t since)
{
    sc_verdict_kind kind = judge(copy, table, (sc_position){log->epoch, since});
    bool is_changed = count_notes(log, table, since) > 0;
    assert(kind > SC_VERDICT_RENEWED || (!is_changed && since >= log->floor && log->announced != table));
    assert(kind != SC_VERDICT_CHANGED || is_changed);
    assert(kind != SC_VERDICT_UNDER_WAY || log->announced == table);
    assert(since < log->sequence || log->announced == table || kind == SC_VERDICT_FRESH);
}

static void change(true_log *log, uint8_t choice)
{
    if (choice == 255 || log->sequence == MOST_NOTES) {
        *log = (true_log){.epoch = log->epoch + 1, .announced = NO_TABLE};
        return;
    }
    log->table_at[++log->sequence] = choice < 200 ? choice % TABLES : NO_TABLE;
    log->announced = choice >= 200 ? choice % (TABLES + 1) : log->announced;
    log->floor = choice >= 250 ? log->sequence : log->floor;
}

static void follow_true_log(sc_reader input)
{
    true_log log = {.epoch = 1, .announced = NO_TABLE};
    sc_log_copy copies[2] = {0};
    sc_buffer replies[4] = {0};
    while (input.rest.length > 0) {
        uint8_t step = next(&input);
        uint8_t choice = next(&input);
        sc_log_copy *copy = &copies[step >> 3 & 1];
        sc_buffer *reply = &replies[step >> 4 & 3];
        if (step % 8 < 3) {
            change(&log, choice);
        } else if (step % 8 == 3) {
            answer(reply, &log, copy, choice);
            assert(sc_log_copy_take(copy, sc_buffer_text(reply)));
            assert(copy->position.epoch == log.epoch && copy->position.sequence == log.sequence);
        } else if (step % 8 == 4) {
            sc_position before = copy->position;
            sc_log_copy_overhear(copy, sc_buffer_text(reply));
            assert(copy->position.epoch == before.epoch && copy->position.sequence >= before.sequence);
        } else if (step % 8 == 5) {
            sc_log_copy_want(copy, (sc_text){NAMES[choice % TABLES], sizeof(*NAMES)});
        } else if (copy->position.epoch == log.epoch && copy->position.sequence == log.sequence) {
            check(copy, &log, (step >> 4) % TABLES, choice % (log.sequence + 1));
        }
    }
    for (size_t i = 0; i < 4; i++) {
        sc_log_copy_free(&copies[i % 2]);
        sc_buffer_free(&replies[i]);
    }
}

/* Each is a byte that says what to do, and a field. */
static void take_any_replies(sc_reader input)
{
    sc_log_copy copy = {0};
    while (input.rest.length > 0 && !input.failed) {
        uint8_t step = next(&input);
        sc_text reply = sc_reader_field(&input);
        if (step & 1) {
            sc_log_copy_overhear(&copy, reply);
        } else {
            bool is_taken = sc_log_copy_take(&copy, reply);
            assert(is_taken == (copy.position.epoch != 0));
        }
        assert(copy.floor <= copy.position.sequence);
        for (size_t table = 0; table < TABLES; table++) {
            judge(&copy, table, (sc_position){copy.position.epoch, step >> 1});
        }
    }
    sc_log_copy_free(&copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sc_reader input = {.rest = {(const char *)data, size}};
    follow_true_log(input);
    take_any_replies(input);
    return 0;
}
