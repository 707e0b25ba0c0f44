#include "lib/catalog/audits.h"

#include "lib/catalog/record_data.h"
#include "lib/sql/lexer.h"

typedef struct {
    const sc_records *records;
    const sc_table *table;
    sc_arena *arena;
    sc_audit **audits;
} finder;

/* REPLACE and an upsert have a second event. */
static bool only_inserts(const sc_statement *body)
{
    bool inserts = body->kind != SC_STATEMENT_UNKNOWN && !body->writes_unknown;
    for (size_t i = 0; i < body->name_count; i++) {
        inserts &= !(body->names[i].flags & (SC_NAME_UPDATE | SC_NAME_DELETE | SC_NAME_TRUNCATE));
    }
    return inserts;
}

static bool is(sc_token token, const char *word)
{
    return (token.kind == SC_TOKEN_WORD || token.kind == SC_TOKEN_SYMBOL) && sc_is_one_of(token.text, word);
}

static bool add_audit(const finder *self, const sc_dialect *dialect, sc_text sql, bool sees_final_row)
{
    sc_audit *audit = sc_arena_allocate(self->arena, sizeof(sc_audit));
    *audit = (sc_audit){.sees_final_row = sees_final_row, .next = *self->audits};
    *self->audits = audit;
    if (!sc_parse(self->arena, dialect, sql, &audit->tree)) {
        return false;
    }
    const sc_from_item *named = audit->tree.block->from;
    sc_text schema = named->schema.length > 0 ? named->schema : self->table->schema;
    audit->target = sc_table_find(self->records, schema, named->name);
    return audit->target != NULL && !(audit->target->trigger_events & SC_NAME_INSERT);
}

/* The code may begin with CREATE TRIGGER ... AFTER INSERT ON, and INSERT() is a function. A variable or a
 * loop could be called NEW. */
static bool add_audits(const finder *self, const sc_code *code, bool is_after)
{
    sc_lexer lexer = sc_lexer_start(&code->dialect, code->text);
    for (sc_token token = sc_lexer_next(&lexer), next; token.kind != SC_TOKEN_END; token = next) {
        next = sc_lexer_next(&lexer);
        is_after &= !is(token, "declare") && (!is(token, "for") || is(next, "each"));
        if (!is(token, "insert") || is(next, "on (")) {
            continue;
        }
        sc_text sql = token.text;
        for (; next.kind != SC_TOKEN_END && !is(next, ";"); next = sc_lexer_next(&lexer)) {
            sql.length = (size_t)(next.text.data + next.text.length - sql.data);
        }
        if (!add_audit(self, &code->dialect, sql, is_after)) {
            return false;
        }
    }
    return true;
}

bool sc_audits_find(const sc_records *records, const sc_table *table, unsigned event, sc_arena *arena,
                    sc_audit **audits)
{
    finder self = {records, table, arena, audits};
    bool is_known = table->visible_triggers != NULL;
    for (sc_code *trigger = table->visible_triggers; trigger != NULL && is_known; trigger = trigger->next) {
        if (trigger->events & event) {
            sc_record_key key = {.kind = SC_RECORD_TRIGGER, .schema = table->schema, .name = trigger->name};
            const sc_record *exact = sc_may_be_garbled(trigger->text) ? sc_record_find(records, key) : NULL;
            sc_code *code = !sc_may_be_garbled(trigger->text) ? trigger : exact != NULL ? exact->code : NULL;
            is_known = code != NULL && code->text.length > 0 && only_inserts(sc_code_statement(code)) &&
                       add_audits(&self, code, trigger->is_after);
        }
    }
    return is_known;
}
