#include "statements.h"

#include <stdio.h>

sql statement_sql(statement asked)
{
    sql made = {""};
    char table = (char)('a' + asked.table);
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
    const row *rows = tables->rows[read.table];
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
    } else if (read.verb == READ_JOINED && left->exists && right->exists) {
        stpcpy(put_cell(put_cell(end, left->qty), right->qty), ";");
    }
    return made;
}

bool statement_apply(statement write, contents *tables)
{
    row *target = &tables->rows[write.table][write.id];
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
    return target->exists != before.exists || target->kind != before.kind || target->qty != before.qty;
}
