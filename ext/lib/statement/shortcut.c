#include "lib/statement/shortcut.h"

#include <unistd.h>
#include <xxhash.h>

#include "lib/link/deferred.h"
#include "lib/link/transaction.h"
#include "lib/sql/lexer.h"
#include "lib/sql/words.h"
#include "lib/statement/instances.h"

/* For so long after a page has needed its settings, others of its login send theirs ahead. */
#define NEED_LIFE (10 * SC_SECOND)

/* A USE takes up changed grants, so on an older connection it is never left out. */
#define NEW_LOGIN_TIME SC_SECOND

static bool is_last(sc_lexer *lexer, sc_token token)
{
    token = sc_text_equal(token.text, SC_TEXT(";")) ? sc_lexer_next(lexer) : token;
    return token.kind == SC_TOKEN_END && !lexer->dialect_matters;
}

/* SELECT @@sql_mode, with or without a scope and an alias. */
static bool asks_for_mode(const sc_planner *planner)
{
    sc_lexer lexer = sc_lexer_start(&planner->link->profile.dialect, planner->query->sql);
    if (!sc_text_equal_folded(sc_lexer_next(&lexer).text, SC_TEXT("select")) ||
        !sc_is_one_of(sc_lexer_next(&lexer).text, "@@sql_mode @@session.sql_mode @@local.sql_mode")) {
        return false;
    }
    sc_token token = sc_lexer_next(&lexer);
    token = sc_text_equal_folded(token.text, SC_TEXT("as")) ? sc_lexer_next(&lexer) : token;
    bool is_alias = token.kind == SC_TOKEN_WORD || token.kind == SC_TOKEN_IDENTIFIER;
    return is_last(&lexer, is_alias ? sc_lexer_next(&lexer) : token);
}

static bool ends_plainly(const sc_planner *planner)
{
    sc_lexer lexer = sc_lexer_start(&planner->link->profile.dialect, planner->query->sql);
    return sc_is_one_of(sc_lexer_next(&lexer).text, "commit rollback") &&
           is_last(&lexer, sc_lexer_next(&lexer));
}

static bool uses_plainly(const sc_planner *planner)
{
    sc_text schema = planner->plan.statement.subject;
    const sc_link *link = planner->link;
    bool would_lose_warnings =
        planner->query->keeps_warnings && link->last.has_warnings && link->unsent.length == 0;
    return sc_planner_begins_with(planner, "use") && sc_is_plain_schema(schema) && !would_lose_warnings;
}

/* Under SERIALIZABLE any read locks rows, which another connection of the page may want at once. */
static bool has_only_read(const sc_link *link, const sc_writes *writes)
{
    return !link->may_hold_rows && !sc_link_is_unsure(link) && !link->in_xa && link->locks == SC_LOCKS_NONE &&
           sc_levels_present(&link->levels) != SC_ISOLATION_SERIALIZABLE && writes->uncommitted.count == 0 &&
           writes->postponed.length == 0;
}

static sc_shortcut_kind kind_of(const sc_planner *planner, const sc_writes *writes)
{
    const sc_link *link = planner->link;
    const sc_statement *statement = &planner->plan.statement;
    bool is_idle = sc_link_is_idle(link) && writes->uncommitted.count == 0;
    switch (statement->kind) {
    case SC_STATEMENT_SET:
        return !is_idle || !sc_settings_may_wait(statement) ? SC_SHORTCUT_NONE
               : planner->describes                         ? SC_SHORTCUT_RECORDED
                                                            : SC_SHORTCUT_SETTING;
    case SC_STATEMENT_USE:
        return is_idle && !planner->describes && uses_plainly(planner) ? SC_SHORTCUT_SETTING
                                                                       : SC_SHORTCUT_NONE;
    case SC_STATEMENT_BEGIN:
        return is_idle && !planner->describes && statement->begins_plainly ? SC_SHORTCUT_BEGIN
                                                                           : SC_SHORTCUT_NONE;
    case SC_STATEMENT_END:
        return !planner->describes && has_only_read(link, writes) && ends_plainly(planner) ? SC_SHORTCUT_END
                                                                                           : SC_SHORTCUT_NONE;
    case SC_STATEMENT_READ:
        /* MariaDB would keep the warnings, where a hit clears them. */
        return is_idle && !link->last.has_warnings && planner->query->refusal != SC_REASON_EXECUTE &&
                       asks_for_mode(planner)
                   ? SC_SHORTCUT_RECORDED
                   : SC_SHORTCUT_NONE;
    default:
        return SC_SHORTCUT_NONE;
    }
}

/* The context of a link that is atypical does not tell its settings, and code that could not be followed may
 * have run SET TRANSACTION. A child may end without a word, and leave the connection to its parent. */
static bool is_allowed(const sc_planner *planner)
{
    const sc_engine *engine = planner->engine;
    const sc_link *link = planner->link;
    const struct sc_effects *effects = &planner->plan.effects;
    sc_reason refusal = planner->query->refusal;
    return (refusal == SC_REASON_NONE || refusal == SC_REASON_OUTSIDE_CACHED ||
            refusal == SC_REASON_EXECUTE) &&
           !effects->several && !effects->dialect_matters && !effects->writes_unknown && !link->is_atypical &&
           link->count_table.length == 0 && link->schema_state == SC_SCHEMA_KNOWN &&
           sc_engine_has_servers(engine) && engine->settings.fault == NULL &&
           !sc_clocks_state(engine->cluster.clocks).is_paused && link->process == getpid();
}

/* Comments are left out, since some programs put the user's name in each. A column is named by its text. */
static uint64_t key_of(const sc_planner *planner, uint16_t status, bool describes)
{
    const sc_link *link = planner->link;
    const sc_query *query = planner->query;
    bool is_read = planner->plan.statement.kind == SC_STATEMENT_READ;
    uint16_t facts[] = {status, describes ? 0 : (uint16_t)query->format,
                        query->keeps_warnings ? link->last.warnings + 1 : 0};
    uint64_t key = XXH3_64bits_withSeed(&link->context, sizeof(sc_digest), XXH3_64bits(facts, sizeof(facts)));
    sc_lexer lexer = sc_lexer_start(&link->profile.dialect, query->sql);
    for (sc_token token; !is_read && (token = sc_lexer_next(&lexer)).kind != SC_TOKEN_END;) {
        key = XXH3_64bits_withSeed(token.text.data, token.text.length, key);
    }
    return is_read ? XXH3_64bits_withSeed(query->sql.data, query->sql.length, key) : key;
}

/* A connection keeps the mode that the server had at its login, unless init_connect gave it another. */
static bool has_usual_mode(const sc_planner *planner, const sc_shortcut *shortcut)
{
    const sc_link *link = planner->link;
    return !(shortcut->instance & SC_INSTANCE_RUNS_INIT) &&
           (link->logged_in == 0 || link->logged_in > shortcut->question.era) &&
           !sc_link_prepared_otherwise(link, planner->query->preparation);
}

/* MySQL warns of a SET's words when it is prepared, and would again when it gets the text in its place. */
static bool equals_its_text(const sc_planner *planner, const sc_shortcut *shortcut)
{
    if (planner->query->preparation == NULL || shortcut->kind != SC_SHORTCUT_SETTING) {
        return true;
    }
    sc_question prepare = shortcut->question;
    prepare.key = key_of(planner, shortcut->status, true);
    return sc_replies_recall(&planner->engine->recordings, prepare).data != NULL;
}

/* MySQL warns of some modes and character sets, until the next statement. MariaDB warns of a number that is
 * out of range, and keeps that for longer. */
static bool may_warn(const sc_planner *planner)
{
    const sc_statement *statement = &planner->plan.statement;
    if (planner->query->keeps_warnings) {
        return planner->link->last.warnings > 0;
    }
    bool may = statement->assignment_count > 0;
    for (size_t i = 0; i < statement->assignment_count; i++) {
        may &= sc_is_one_of(statement->assignments[i].name, "names sql_mode");
    }
    return may;
}

static sc_shortcut look_up(const sc_planner *planner, const sc_writes *writes)
{
    sc_engine *engine = planner->engine;
    const sc_link *link = planner->link;
    sc_shortcut found = {.kind = kind_of(planner, writes)};
    if (found.kind == SC_SHORTCUT_NONE || !is_allowed(planner)) {
        return (sc_shortcut){0};
    }
    found.instance = sc_instances_latest(engine, link, planner->started);
    bool knows_flags = link->has_statement_flags || !(found.instance & SC_INSTANCE_RUNS_INIT);
    if (sc_instance_id(found.instance) == 0 || !knows_flags) {
        return (sc_shortcut){0};
    }
    found.status = sc_link_status(link, found.kind == SC_SHORTCUT_BEGIN);
    found.question =
        (sc_question){.key = key_of(planner, found.status, planner->describes),
                      .era = sc_replies_era(engine->board, link, found.instance, planner->started),
                      .asked = planner->started,
                      .is_unconnected = link->connect != NULL};
    if (found.kind != SC_SHORTCUT_RECORDED) {
        found.is_known = sc_replies_know_success(engine->board, found.question, &found.warnings) &&
                         equals_its_text(planner, &found);
        found.may_warn = found.kind == SC_SHORTCUT_SETTING && may_warn(planner);
    } else if (planner->plan.statement.kind != SC_STATEMENT_READ || has_usual_mode(planner, &found)) {
        found.recorded = sc_replies_recall(&engine->recordings, found.question);
        found.is_known = found.recorded.data != NULL;
    } else {
        found.kind = SC_SHORTCUT_NONE;
    }
    return found;
}

sc_shortcut sc_shortcut_find(sc_planner *planner, const sc_writes *writes)
{
    sc_link *link = planner->link;
    sc_shortcut found = look_up(planner, writes);
    if (!found.is_known) {
        return found;
    }
    /* No rows are served by an old answer about the instance, and the page's first read would ask anyway. */
    if (planner->plan.statement.kind == SC_STATEMENT_READ && !planner->progress.has_recent_instance) {
        return sc_instances_ask(planner->engine, link) ? look_up(planner, writes) : (sc_shortcut){0};
    }
    found.is_known = found.kind == SC_SHORTCUT_RECORDED ||
                     link->door.may_defer(link->door.link, found.kind == SC_SHORTCUT_SETTING);
    return found;
}

void sc_shortcut_defer(const sc_shortcut *shortcut, const sc_planner *planner)
{
    sc_link *link = planner->link;
    if (shortcut->kind == SC_SHORTCUT_BEGIN) {
        sc_link_defer_begin(link, planner->query->sql);
    } else if (shortcut->kind == SC_SHORTCUT_END) {
        sc_link_defer_end(link, planner->query->sql);
    } else {
        bool is_new = link->logged_in == 0 || planner->started - link->logged_in < NEW_LOGIN_TIME;
        sc_link_defer_setting(link, &planner->plan.statement,
                              is_new && !(shortcut->instance & SC_INSTANCE_RUNS_INIT),
                              planner->query->keeps_warnings);
    }
}

/* One that changes the flags is never known: quote() learns of NO_BACKSLASH_ESCAPES from the reply, and
 * completion_type may chain a transaction. */
void sc_shortcut_learn(const sc_shortcut *shortcut, const sc_planner *planner, const sc_ending *ending)
{
    if (shortcut->kind == SC_SHORTCUT_NONE || ending->kind != SC_ENDING_DONE ||
        (ending->status & SC_STATUS_OF_LINK) != shortcut->status ||
        (ending->warnings > 0 && !shortcut->may_warn)) {
        return;
    }
    if (shortcut->kind != SC_SHORTCUT_RECORDED) {
        sc_replies_note_success(planner->engine->board, shortcut->question, ending->warnings);
    } else if (ending->result.data != NULL) {
        sc_replies_record(&planner->engine->recordings, shortcut->question, ending->result);
    }
}

static uint64_t need_key(const sc_link *link)
{
    return XXH3_64bits_withSeed("need", 4, XXH3_64bits(&link->login, sizeof(link->login)));
}

/* More settings may be about to follow these statements, and would then take a command of their own. */
static bool is_part_of_setup(const sc_planner *planner)
{
    return sc_planner_begins_with(planner, "set use") || asks_for_mode(planner);
}

void sc_shortcut_send_ahead(const sc_planner *planner)
{
    if (planner->link->instance == 0 || sc_link_may_overlap(planner->link)) {
        return;
    }
    sc_posting need = sc_board_read(planner->engine->board, need_key(planner->link));
    if (need.number != 0 && planner->started - need.time < NEED_LIFE && !is_part_of_setup(planner)) {
        sc_link_send_ahead(planner->link);
    }
}

void sc_shortcut_note_need(const sc_planner *planner)
{
    sc_link *link = planner->link;
    if (link->deferred.has_held_settings && !is_part_of_setup(planner)) {
        sc_board_post(planner->engine->board, need_key(link), (sc_posting){1, planner->started});
    }
}
