#include "lib/catalog/facts.h"

#include "lib/base/memory.h"

static const uint8_t FIELD_COUNTS[] = {
    [SC_FACT_HEADING] = 2,    [SC_FACT_RIGHTS] = 2,    [SC_FACT_TABLE] = 5,   [SC_FACT_COLUMN] = 9,
    [SC_FACT_INDEX_PART] = 7, [SC_FACT_VIEW] = 1,      [SC_FACT_TRIGGER] = 5, [SC_FACT_PROGRAM] = 3,
    [SC_FACT_KEY_PART] = 7,   [SC_FACT_KEY_RULES] = 5, [SC_FACT_SCHEMA] = 1,  [SC_FACT_REFERRING] = 1,
};

static size_t field_count(uint64_t kind)
{
    return kind < SC_COUNT(FIELD_COUNTS) ? FIELD_COUNTS[kind] : 0;
}

void sc_record_key_put(sc_buffer *out, const sc_record_key *key)
{
    sc_buffer_put_number(out, key->kind);
    sc_buffer_put_field(out, key->schema);
    sc_buffer_put_field(out, key->name);
    sc_buffer_put_field(out, key->rights);
}

bool sc_record_key_read(sc_text bytes, sc_record_key *key)
{
    sc_reader reader = {.rest = bytes};
    uint64_t kind = sc_reader_number(&reader);
    key->kind = (sc_record_kind)(kind % SC_RECORD_KINDS);
    key->schema = sc_reader_field(&reader);
    key->name = sc_reader_field(&reader);
    key->rights = sc_reader_field(&reader);
    return kind < SC_RECORD_KINDS && !reader.failed && reader.rest.length == 0;
}

void sc_fact_put(sc_buffer *out, sc_fact_kind kind, const sc_text *fields, size_t count)
{
    sc_buffer_put_number(out, kind);
    for (size_t i = 0; i < field_count(kind); i++) {
        sc_buffer_put_field(out, i < count && fields[i].data != NULL ? fields[i] : SC_TEXT(""));
    }
}

bool sc_fact_next(sc_reader *reader, sc_fact *fact)
{
    uint64_t kind = sc_reader_number(reader);
    size_t count = field_count(kind);
    if (count == 0) {
        reader->failed |= kind != SC_FACT_END || reader->rest.length > 0;
        return false;
    }
    fact->kind = (sc_fact_kind)kind;
    for (size_t i = 0; i < count; i++) {
        fact->fields[i] = sc_reader_field(reader);
    }
    return !reader->failed;
}
