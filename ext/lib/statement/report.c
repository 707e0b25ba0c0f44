#include "lib/statement/report.h"

void sc_report_explain(sc_report *report, sc_reason reason, const char *subject)
{
    report->reason = reason;
    if (subject != NULL) {
        SC_ERROR_SET(&report->detail, sc_reason_text(reason), subject);
        report->detailed = reason;
    }
}

void sc_report_reclassify(sc_report *report, sc_reason reason)
{
    report->reason = report->detailed = reason;
}

const char *sc_report_reason(const sc_report *report)
{
    return report->reason == report->detailed ? report->detail.message : sc_reason_text(report->reason);
}
