#include "lib/statement/report.h"

#define ROW(name, text) {#name, text},
static const struct {
    const char *name, *text;
} REASONS[] = {SC_REASONS(ROW)};

const char *sc_reason_name(sc_reason reason)
{
    return REASONS[reason].name;
}

const char *sc_reason_text(sc_reason reason)
{
    return REASONS[reason].text;
}

void sc_report_explain(sc_report *report, sc_reason reason, const char *subject)
{
    report->reason = reason;
    if (subject != NULL) {
        SC_ERROR_SET(&report->detail, REASONS[reason].text, subject);
        report->detailed = reason;
    }
}

void sc_report_reclassify(sc_report *report, sc_reason reason)
{
    report->reason = report->detailed = reason;
}

const char *sc_report_reason(const sc_report *report)
{
    return report->reason == report->detailed ? report->detail.message : REASONS[report->reason].text;
}

const char *sc_outcome_name(sc_outcome outcome)
{
    static const char *const names[] = {"hit", "miss", "bypass", "own"};
    return names[outcome];
}
