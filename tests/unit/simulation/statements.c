#include "statements.h"

#include <stdio.h>

sql statement_sql(statement asked)
{
    sql made = {""};
    char table = "abv"[asked.table];
#define WRITE_SQL(...) snprintf(made.text, sizeof(made.text), __VA_ARGS__)
    switch (asked.verb) {
    case READ_ROW:
        WRITE_SQL("SELECT qty FROM %c WHERE id = %d", table, asked.id);
        break;
    case READ_KIND:
        WRITE_SQL("SELECT id, qty FROM %c WHERE kind = %d ORDER BY id", table, asked.kind);
        break;
    case COUNT_KIND:
        WRITE_SQL("SELECT COUNT(*) FROM %c WHERE kind = %d", table, asked.kind);
        break;
    case READ_QUOTIENT:
        WRITE_SQL("SELECT qty / 1 FROM %c WHERE id = %d", table, asked.id);
        break;
    case READ_JOINED:
        WRITE_SQL("SELECT a.qty, b.qty FROM a, b WHERE a.id = %d AND b.id = %d", asked.id, asked.id);
        break;
    case SET_QTY:
        WRITE_SQL("UPDATE %c SET qty = %d WHERE id = %d", table, asked.qty, asked.id);
        break;
    case SET_KIND:
        WRITE_SQL("UPDATE %c SET kind = %d WHERE id = %d", table, asked.kind, asked.id);
        break;
    case INSERT_IGNORE:
        WRITE_SQL("INSERT IGNORE INTO %c (id, kind, qty) VALUES (%d, %d, %d)", table, asked.id, asked.kind,
                  asked.qty);
        break;
    case DELETE_ROW:
        WRITE_SQL("DELETE FROM %c WHERE id = %d", table, asked.id);
        break;
    case DEFINE_VIEW:
        WRITE_SQL("CREATE OR REPLACE VIEW v AS SELECT id, kind, qty FROM %c", table);
        break;
    case CREATE_TRIGGER:
        WRITE_SQL("CREATE OR REPLACE " TRIGGER_TEXT);
        break;
    case DROP_TRIGGER:
        WRITE_SQL("DROP TRIGGER IF EXISTS mirror");
        break;
    case SET_PRECISION:
        WRITE_SQL("SET div_precision_increment = %d", asked.precision);
        break;
    case READ_COMMITTED:
        WRITE_SQL("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
        break;
    default:
        WRITE_SQL("%s", asked.verb == BEGIN ? "BEGIN" : asked.verb == COMMIT ? "COMMIT" : "ROLLBACK");
    }
    return made;
}

/* Without printf, as the checks evaluate each read many times. Values are below 1000. */
static char *put_cell(char *end, int value)
{
    for (int unit = value >= 100 ? 100 : value >= 10 ? 10 : 1; unit > 0; unit /= 10) {
        *end++ = (char)('0' + value / unit % 10);
    }
    *end++ = ' ';
    return end;
}

result statement_evaluate(statement read, const contents *tables)
{
    result made = {""};
    char *end = made.text;
    const row *rows = tables->rows[table_of(read, tables)];
    const row *left = &tables->rows[0][read.id];
    const row *right = &tables->rows[1][read.id];
    int count = 0;
    for (int id = 0; id < IDS; id++) {
        bool is_of_kind = rows[id].exists && rows[id].kind == read.kind;
        count += is_of_kind;
        if (read.verb == READ_KIND && is_of_kind) {
            end = stpcpy(put_cell(put_cell(end, id), rows[id].qty), ";");
        }
    }
    if (read.verb == COUNT_KIND) {
        stpcpy(put_cell(end, count), ";");
    } else if (read.verb == READ_ROW && rows[read.id].exists) {
        stpcpy(put_cell(end, rows[read.id].qty), ";");
    } else if (read.verb == READ_QUOTIENT && rows[read.id].exists) {
        end = put_cell(end, rows[read.id].qty);
        end[-1] = '.';
        memset(end, '0', (size_t)read.precision);
        stpcpy(end + read.precision, " ;");
    } else if (read.verb == READ_JOINED && left->exists && right->exists) {
        stpcpy(put_cell(put_cell(end, left->qty), right->qty), ";");
    }
    return made;
}

static bool define(statement definition, definitions *defined)
{
    definitions before = *defined;
    if (definition.verb == DEFINE_VIEW) {
        defined->viewed = definition.table;
    } else {
        defined->has_trigger = definition.verb == CREATE_TRIGGER;
    }
    return defined->viewed != before.viewed || defined->has_trigger != before.has_trigger;
}

bool statement_apply(statement write, contents *tables)
{
    if (is_definition(write)) {
        return define(write, &tables->defined);
    }
    int table = table_of(write, tables);
    row *target = &tables->rows[table][write.id];
    row *mirrored = &tables->rows[1][write.id];
    row before = *target;
    if (write.verb == INSERT_IGNORE && !before.exists) {
        *target = (row){true, write.kind, write.qty};
    } else if (write.verb == DELETE_ROW) {
        *target = (row){0};
    } else if (write.verb == SET_QTY && before.exists) {
        target->qty = write.qty;
    } else if (write.verb == SET_KIND && before.exists) {
        target->kind = write.kind;
    }
    bool updates = (write.verb == SET_QTY || write.verb == SET_KIND) && before.exists;
    if (updates && table == 0 && tables->defined.has_trigger && mirrored->exists) {
        mirrored->qty = target->qty;
    }
    return !rows_equal(*target, before);
}
