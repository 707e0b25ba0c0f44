/* What the visitor and the operator are told of a page. */
#include "lib/page/state.h"

/* The subjects of these are HTTP's words, ours or the site's own. Others name its files, inputs and tables.
 */
static bool is_public(sc_reason reason)
{
    return reason == SC_REASON_PAGE_LATE || reason == SC_REASON_PAGE_STATUS ||
           reason == SC_REASON_PAGE_HEADER || reason == SC_REASON_PAGE_CANCELLED ||
           reason == SC_REASON_EVERYTHING_CHANGED;
}

static void append_reason(sc_buffer *out, const char *prefix, const sc_report *report, bool names)
{
    if (report->reason == SC_REASON_NONE) {
        return;
    }
    sc_buffer_append_text(out, sc_text_of(prefix));
    const char *text = sc_reason_text(report->reason);
    const char *subject = strchr(text, '%');
    if (names || subject == NULL || is_public(report->reason)) {
        sc_buffer_append_on_one_line(out, sc_text_of(sc_report_reason(report)));
    } else if (strcmp(text, "%s") == 0) {
        sc_buffer_append_folded(out, sc_text_of(sc_reason_name(report->reason)));
    } else {
        sc_buffer_printf(out, "%.*s...%s", (int)(subject - text), text, strchr(subject, 's') + 1);
    }
}

void sc_page_explain(const sc_page *page, bool names, sc_buffer *out)
{
    sc_buffer_append_text(out, sc_text_of(sc_outcome_name(page->missed.outcome)));
    append_reason(out, "; ", &page->missed, names);
    if (page->refused.reason != SC_REASON_NONE) {
        append_reason(out, "; ", &page->refused, names);
    } else if (page->missed.outcome == SC_OUTCOME_MISS) {
        append_reason(out, "; last time ", &page->earlier, names);
    }
}

void sc_page_count(const sc_page *page)
{
    sc_page_figures figures = {.outcome = page->missed.outcome,
                               .is_stored = page->is_stored,
                               .saved = page->saved,
                               .spent = page->spent,
                               .missed = {page->missed.reason, sc_report_reason(&page->missed)},
                               .refused = {page->refused.reason, sc_report_reason(&page->refused)}};
    sc_statistics_count_page(page->engine->statistics, figures, page->started);
}
