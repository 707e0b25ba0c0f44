#include "lib/link/deferred.h"

#include <assert.h>

#include "lib/base/memory.h"
#include "lib/base/reader.h"
#include "lib/link/diagnostics.h"
#include "lib/link/settings.h"
#include "lib/link/transaction.h"
#include "lib/mysql/packet.h"
#include "lib/sql/words.h"

/* Not wait_timeout, for one, which acts on an idle connection; nor autocommit, which can commit. */
#define PATIENT_VARIABLES                                                                                    \
    "names character_set_client character_set_connection character_set_results collation_connection "        \
    "sql_mode time_zone lc_time_names transaction_isolation group_concat_max_len div_precision_increment "   \
    "sql_big_selects sql_safe_updates sql_auto_is_null foreign_key_checks unique_checks "                    \
    "innodb_lock_wait_timeout lock_wait_timeout max_execution_time max_statement_time"

static bool is_plain_value(sc_text value)
{
    for (size_t i = 0; i < value.length; i++) {
        char byte = sc_fold(value.data[i]);
        if (!(byte >= 'a' && byte <= 'z') && !(byte >= '0' && byte <= '9') &&
            (byte == '\0' || strchr("_' ,+-:/.", byte) == NULL)) {
            return false;
        }
    }
    return !sc_text_contains_folded(value, "--") && !sc_text_contains_folded(value, "default");
}

static bool is_level(sc_text name)
{
    return sc_text_equal(name, SC_TEXT("transaction_isolation"));
}

bool sc_settings_may_wait(const sc_statement *statement)
{
    bool may_wait = statement->assignment_count > 0 && !statement->computed && !statement->sets_user_variable;
    for (size_t i = 0; may_wait && i < statement->assignment_count; i++) {
        const sc_assignment *assignment = &statement->assignments[i];
        may_wait =
            sc_is_one_of(assignment->name, PATIENT_VARIABLES) && is_plain_value(assignment->value) &&
            (!is_level(assignment->name) || sc_isolation_named(assignment->value) != SC_ISOLATION_UNKNOWN);
    }
    return may_wait;
}

static void queue(sc_deferred *deferred, sc_buffer *sql)
{
    if (sql->length > 0) {
        sc_buffer_put_field(&deferred->commands, sc_buffer_text(sql));
    }
    sc_buffer_free(sql);
}

/* The level has a statement to itself, because the servers have different names for its variable. */
static void queue_variables(sc_deferred *deferred, sc_text changes)
{
    sc_buffer set = {0};
    sc_buffer level = {0};
    for (sc_reader reader = {.rest = changes}; reader.rest.length > 0;) {
        sc_text name = sc_reader_field(&reader);
        sc_text value = sc_reader_field(&reader);
        const char *lead = set.length == 0 ? "SET" : ",";
        if (is_level(name)) {
            sc_buffer_printf(&level, "SET SESSION TRANSACTION ISOLATION LEVEL %s",
                             sc_isolation_name(sc_isolation_named(value)));
        } else if (sc_text_equal(name, SC_TEXT("names"))) {
            sc_buffer_printf(&set, "%s NAMES %.*s", lead, SC_TEXT_ARGUMENTS(value));
        } else {
            sc_buffer_printf(&set, "%s SESSION %.*s = %.*s", lead, SC_TEXT_ARGUMENTS(name),
                             SC_TEXT_ARGUMENTS(value));
        }
    }
    queue(deferred, &set);
    queue(deferred, &level);
}

static void queue_difference(sc_link *link)
{
    sc_deferred *deferred = &link->deferred;
    if (!deferred->may_differ) {
        return;
    }
    sc_buffer changes = {0};
    sc_link_changes_since(link, sc_buffer_text(&deferred->variables), &changes);
    queue_variables(deferred, sc_buffer_text(&changes));
    sc_buffer_free(&changes);

    sc_text schema = sc_buffer_text(&link->named_schema);
    if (schema.length > 0 && !sc_text_equal(schema, sc_buffer_text(&deferred->schema))) {
        sc_buffer use = {0};
        sc_buffer_printf(&use, "USE `%.*s`", SC_TEXT_ARGUMENTS(schema));
        queue(deferred, &use);
    }
    deferred->may_differ = false;
}

/* MariaDB refuses an empty mode under EMPTY_STRING_IS_NULL, so the one before it cannot be left out. */
static bool depends_on_earlier_mode(const sc_link *link, const sc_statement *statement)
{
    for (size_t i = 0; i < statement->assignment_count; i++) {
        if (sc_text_equal(statement->assignments[i].value, SC_TEXT("''"))) {
            return sc_link_variable(link, SC_TEXT("sql_mode")).length > 0;
        }
    }
    return false;
}

/* Any USE puts these back. */
static bool overrides_schema_charset(const sc_link *link)
{
    return sc_link_variable(link, SC_TEXT("character_set_database")).length > 0 ||
           sc_link_variable(link, SC_TEXT("collation_database")).length > 0;
}

void sc_link_defer_setting(sc_link *link, const sc_statement *statement, bool is_in_schema,
                           bool keeps_warnings)
{
    sc_deferred *deferred = &link->deferred;
    assert(!sc_link_in_transaction(link));
    if (depends_on_earlier_mode(link, statement)) {
        queue_difference(link);
    }
    if (!deferred->may_differ) {
        sc_buffer_assign(&deferred->variables, sc_buffer_text(&link->variables));
        sc_buffer_assign(&deferred->schema, sc_buffer_text(&link->named_schema));
        deferred->may_differ = true;
    }
    if (statement->kind == SC_STATEMENT_USE && (!is_in_schema || overrides_schema_charset(link))) {
        deferred->schema.length = 0;
    }
    deferred->has_held_settings = true;
    /* A USE has a stand-in, since select_db() may leave its schema before the diagnostics are asked for. */
    if (!keeps_warnings || !link->last.has_warnings) {
        sc_buffer_assign(&link->unsent,
                         statement->kind == SC_STATEMENT_USE ? SC_TEXT(SC_EMPTY_STATEMENT) : statement->text);
    }
}

void sc_link_defer_begin(sc_link *link, sc_text sql)
{
    sc_buffer_assign(&link->deferred.begin, sql);
    link->unsent.length = 0;
}

static bool give_up(sc_link *link)
{
    sc_deferred_free(&link->deferred);
    link->door.disconnect(link->door.link);
    return false;
}

bool sc_link_collect(sc_link *link)
{
    sc_deferred *deferred = &link->deferred;
    size_t due = deferred->due;
    deferred->due = 0;
    for (size_t i = 0; i < due; i++) {
        uint16_t status;
        bool is_ok = link->door.receive(link->door.link, &status);
        if (!is_ok || (status & SC_STATUS_OF_LINK) != deferred->expected[i]) {
            unsigned error = link->database.error_number(link);
            if (is_ok || (error != 0 && !sc_error_is_outage(error))) {
                link->listener.was_refused(link->listener.context, link);
            }
            return give_up(link);
        }
    }
    return true;
}

static bool wait_for_replies(sc_link *link)
{
    if (link->deferred.due > 0) {
        link->listener.waits(link->listener.context);
    }
    return sc_link_collect(link);
}

static bool has_room(const sc_link *link)
{
    return link->deferred.due < (sc_link_may_overlap(link) ? SC_COUNT(link->deferred.expected) : 1);
}

static bool dispatch(sc_link *link, sc_text sql, bool leaves_transaction_open)
{
    sc_deferred *deferred = &link->deferred;
    if (!has_room(link) && !wait_for_replies(link)) {
        return false;
    }
    if (!link->door.send(link->door.link, sql)) {
        return give_up(link);
    }
    deferred->expected[deferred->due++] = sc_link_status(link, leaves_transaction_open);
    return true;
}

static bool send_setting(sc_link *link)
{
    sc_buffer *commands = &link->deferred.commands;
    sc_reader reader = {.rest = sc_buffer_text(commands)};
    if (!dispatch(link, sc_reader_field(&reader), false)) {
        return false;
    }
    memmove(commands->data, reader.rest.data, reader.rest.length);
    commands->length = reader.rest.length;
    return true;
}

/* While there is no connection to be had, the settings go on waiting for one, but a transaction is lost. */
bool sc_link_catch_up(sc_link *link, sc_purpose purpose)
{
    sc_deferred *deferred = &link->deferred;
    queue_difference(link);
    if (purpose != SC_FOR_OWN && sc_link_begin_waits(link) && !sc_link_connect(link, false)) {
        return give_up(link);
    }
    if (deferred->commands.length > 0 && !sc_link_connect(link, false)) {
        return false;
    }
    while (deferred->commands.length > 0) {
        if (!send_setting(link)) {
            return false;
        }
    }
    if (purpose != SC_FOR_OWN && sc_link_begin_waits(link)) {
        if (!dispatch(link, sc_buffer_text(&deferred->begin), true)) {
            return false;
        }
        deferred->begin.length = 0;
    }
    return (purpose == SC_FOR_READ && sc_link_may_overlap(link)) || wait_for_replies(link);
}

void sc_link_send_ahead(sc_link *link)
{
    sc_deferred *deferred = &link->deferred;
    if (link->connect != NULL) {
        return;
    }
    queue_difference(link);
    while (deferred->commands.length > 0 &&
           (has_room(link) || (deferred->due == 1 && link->door.has_reply(link->door.link)))) {
        send_setting(link);
    }
}

void sc_link_defer_end(sc_link *link, sc_text sql)
{
    if (sc_link_begin_waits(link) || sc_link_is_idle(link)) {
        link->deferred.begin.length = 0;
        sc_buffer_assign(&link->unsent, sql);
    } else if (sc_link_catch_up(link, SC_FOR_READ)) {
        dispatch(link, sql, false);
        link->unsent.length = 0;
    }
}

void sc_deferred_free(sc_deferred *deferred)
{
    sc_buffer_free(&deferred->variables);
    sc_buffer_free(&deferred->schema);
    sc_buffer_free(&deferred->commands);
    sc_buffer_free(&deferred->begin);
    *deferred = (sc_deferred){0};
}
