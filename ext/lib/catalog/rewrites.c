/* Which columns a BEFORE UPDATE trigger may assign: those that it names after `NEW.`. This reads the bare
 * text, since information_schema may garble the quotes in it. Any other use of that word stands for every
 * column. */
#include "lib/catalog/record_data.h"

static bool is_letter(char byte)
{
    return (sc_fold(byte) >= 'a' && sc_fold(byte) <= 'z') || byte == '_';
}

/* A question mark may stand for a letter outside ASCII. */
static bool may_be_in_name(char byte)
{
    return is_letter(byte) || (byte >= '0' && byte <= '9') || byte == '$' || byte == '?' ||
           (unsigned char)byte > 127;
}

static bool take(sc_text *rest, char byte)
{
    bool is_there = rest->length > 0 && rest->data[0] == byte;
    *rest = is_there ? (sc_text){rest->data + 1, rest->length - 1} : *rest;
    return is_there;
}

/* From what follows the word NEW; SC_NO_COLUMN unless that is plainly a dot and a column. */
static size_t column_after(const sc_table *table, sc_text rest)
{
    take(&rest, '`');
    bool has_dot = take(&rest, '.');
    bool is_quoted = take(&rest, '`');
    sc_text name = {rest.data, 0};
    while (rest.length > 0 && may_be_in_name(rest.data[0]) && take(&rest, rest.data[0])) {
        name.length++;
    }
    bool is_whole = !is_quoted || take(&rest, '`');
    return has_dot && is_whole ? sc_table_column(table, name) : SC_NO_COLUMN;
}

static bool mark_named(const sc_table *table, sc_column *columns, sc_text body)
{
    sc_text word = SC_TEXT("new");
    for (size_t at = 0, end = word.length; end <= body.length; at++, end++) {
        bool is_word = sc_text_equal_folded((sc_text){body.data + at, word.length}, word) &&
                       (at == 0 || !is_letter(body.data[at - 1])) &&
                       (end == body.length || !is_letter(body.data[end]));
        size_t column = is_word ? column_after(table, (sc_text){body.data + end, body.length - end}) : 0;
        if (column == SC_NO_COLUMN) {
            return false;
        }
        columns[column].is_rewritten |= is_word;
    }
    return body.length > 0;
}

void sc_mark_rewritten(const sc_record *record, sc_column *columns)
{
    bool are_named = record->rights & SC_RIGHT_TRIGGER;
    for (const sc_code *trigger = record->triggers; trigger != NULL && are_named; trigger = trigger->next) {
        are_named = trigger->is_after || !(trigger->events & SC_NAME_UPDATE) ||
                    mark_named(&record->table, columns, trigger->text);
    }
    for (size_t i = 0; i < record->table.column_count; i++) {
        bool is_garbled = record->rewrites_updates && sc_text_contains_folded(columns[i].name, "`");
        columns[i].is_rewritten |= !are_named || is_garbled;
    }
}
