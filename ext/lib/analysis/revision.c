/* Changes what a plan takes to be unknown, by what only the session or the server can tell. */
#include "lib/analysis/plan.h"

#include <assert.h>

#include "lib/base/memory.h"
#include "lib/mysql/packet.h"

enum {
    NEVER_SENT = 0,
    NO_SCHEMA = 1046,
    DUPLICATE_KEY = 1062,
    NO_ROUTINE = 1305,
    NO_RIGHT_TO_ROUTINE = 1370,
    MISSPACED_FUNCTION = 1630,
};

/* Those that the server finds while it parses a statement and looks up its names: a missing grant, schema,
 * table, column or routine, a name that is ambiguous or no name, and wrong arguments to a built-in. */
static bool is_about_names(unsigned error)
{
    static const unsigned errors[] = {1044, 1049, 1052, 1054, 1059, 1066, 1102, 1103, 1109, 1142, 1143,
                                      1146, 1166, 1300, 1305, 1370, 1458, 1582, 1583, 1584, 1630};
    for (size_t i = 0; i < SC_COUNT(errors); i++) {
        if (errors[i] == error) {
            return true;
        }
    }
    return false;
}

/* Stored code can meet the same errors after it has written, so they prove nothing of most statements. Only a
 * procedure can parse more SQL. */
static bool shows_refusal(const sc_plan *plan, size_t index, unsigned error)
{
    const sc_plan_part *part = &plan->parts[index];
    if (error == SC_ERROR_SYNTAX || error == NO_SCHEMA) {
        return part->is_suspect || part->is_plain;
    }
    /* A function that was only hidden has run, unless the server says that it could not. */
    bool may_have_run = plan->footprint.through_code && error != NO_ROUTINE && error != NO_RIGHT_TO_ROUTINE &&
                        error != MISSPACED_FUNCTION;
    return error == NEVER_SENT || (is_about_names(error) && ((part->is_suspect && !may_have_run) ||
                                                             (part->is_postponed && part->is_plain)));
}

void sc_plan_trust(sc_plan *plan)
{
    assert(plan->part_count == 1);
    struct sc_effects *effects = &plan->effects;
    plan->parts[0].writes_unknown = plan->parts[0].changes_catalog = false;
    effects->writes_unknown = effects->may_change_schema = false;
    effects->changes_definitions = plan->parts[0].defines;
    effects->obscures_settings = effects->obscures_temporaries = false;
}

void sc_plan_postpone(sc_plan *plan)
{
    sc_plan_part *part = &plan->parts[0];
    if (plan->part_count == 1 && part->writes_unknown && !part->may_commit && !part->changes_catalog &&
        !plan->statement.writes_unknown) {
        part->is_postponed = true;
        part->writes_unknown = plan->effects.writes_unknown = false;
    }
}

bool sc_plan_refuse(sc_plan *plan, size_t index, unsigned error)
{
    assert(index < plan->part_count);
    if (!shows_refusal(plan, index, error)) {
        return false;
    }
    for (size_t i = index; i < plan->part_count; i++) {
        plan->parts[i].writes_unknown = plan->parts[i].changes_catalog = false;
    }
    if (plan->part_count == 1) {
        sc_plan_trust(plan);
    }
    return true;
}

bool sc_plan_error_spares_transaction(const sc_plan *plan, unsigned error)
{
    if (plan->effects.several) {
        return false;
    }
    return error == SC_ERROR_SYNTAX
               ? shows_refusal(plan, 0, error)
               : plan->effects.plain && (error == DUPLICATE_KEY || is_about_names(error));
}

void sc_plan_distrust(sc_plan *plan)
{
    plan->effects.writes_unknown = true;
    sc_buffer_clear(&plan->texts);
    for (size_t i = 0; i < plan->part_count; i++) {
        plan->parts[i].writes_unknown = true;
        plan->parts[i].changes_catalog |= plan->parts[i].defines;
        plan->parts[i].is_suspect = false;
    }
}
