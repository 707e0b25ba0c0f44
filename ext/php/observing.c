/* What an operator can see without touching the application: a log of statements, and a Server-Timing header.
 */
#include "php/globals.h"

#include <SAPI.h>
#include <fcntl.h>
#include <sys/time.h>

enum {
    LONGEST_LOGGED_SHAPE = 2000,
    LOG_UNOPENED = -1,
    LOG_FAILED = -2,
};

static int (*next_send_headers)(sapi_headers_struct *headers);

static int log_file(void)
{
    if (SELECTCACHE_G(log_file) == LOG_UNOPENED) {
        int file = open(SELECTCACHE_G(log_path), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0640);
        SELECTCACHE_G(log_file) = file >= 0 ? file : LOG_FAILED;
        if (file < 0) {
            sc_error error;
            SC_ERROR_SET(&error, "cannot open selectcache.log %s: %s", SELECTCACHE_G(log_path),
                         strerror(errno));
            SELECTCACHE_G(settings).log(error.message);
        }
    }
    return SELECTCACHE_G(log_file);
}

/* Names in a statement may hold tabs and line breaks. */
static void append_column(sc_buffer *line, sc_text text, char end)
{
    text.length = text.length < LONGEST_LOGGED_SHAPE ? text.length : LONGEST_LOGGED_SHAPE;
    sc_buffer_append_on_one_line(line, text);
    sc_buffer_append_byte(line, end);
}

/* One write to a file opened for appending, so that the workers' lines do not mix. */
void sc_observing_log(const sc_report *report)
{
    int file = log_file();
    if (file < 0) {
        return;
    }
    char date[sizeof("2000-01-01T00:00:00Z")];
    time_t now = time(NULL);
    struct tm parts;
    (void)strftime(date, sizeof(date), "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts));

    sc_buffer line = {0};
    sc_buffer_printf(&line, "%s\t%d\t%s\t%" PRId64 "\t", date, (int)getpid(),
                     sc_outcome_name(report->outcome), report->time / 1000);
    append_column(&line, sc_text_of(sc_report_reason(report)), '\t');
    append_column(&line, sc_buffer_text(&report->shape), '\n');
    php_ignore_value(write(file, line.data, line.length));
    sc_buffer_free(&line);
}

/* None of the application's code runs after a hit, so only we can tell what the request took. */
static void add_page_timing(sc_buffer *line)
{
    const sc_page *page = SELECTCACHE_G(page).page;
    if (page == NULL || sc_page_outcome(page) != SC_OUTCOME_HIT) {
        return;
    }
    double start = sapi_get_request_time();
    struct timeval now;
    gettimeofday(&now, NULL);
    char milliseconds[32];
    slprintf(milliseconds, sizeof(milliseconds), "%.3F",
             ((double)now.tv_sec - start) * 1e3 + (double)now.tv_usec / 1e3);
    sc_buffer_printf(line, ", selectcache-page;dur=%s", milliseconds);
}

static int send_headers(sapi_headers_struct *headers)
{
    sc_page_output_finish_headers();
    if (SELECTCACHE_G(server_timing)) {
        const sc_totals *totals = &SELECTCACHE_G(engine)->totals;
        sc_buffer line = {0};
        char milliseconds[32];
        slprintf(milliseconds, sizeof(milliseconds), "%.3F", (double)totals->time / SC_MILLISECOND);
        sc_buffer_printf(&line, "Server-Timing: selectcache;dur=%s;desc=\"hits=%d misses=%d bypasses=%d\"",
                         milliseconds, (int)totals->outcomes[SC_OUTCOME_HIT],
                         (int)totals->outcomes[SC_OUTCOME_MISS], (int)totals->outcomes[SC_OUTCOME_BYPASS]);
        add_page_timing(&line);
        sc_php_add_header(sc_buffer_text(&line));
        sc_buffer_free(&line);
    }
    int result = next_send_headers != NULL ? next_send_headers(headers) : SAPI_HEADER_DO_SEND;
    sc_page_output_begin_body();
    return result;
}

void sc_observing_startup(void)
{
    next_send_headers = sapi_module.send_headers;
    sapi_module.send_headers = send_headers;
}

void sc_observing_shutdown(void)
{
    if (sapi_module.send_headers == send_headers) {
        sapi_module.send_headers = next_send_headers;
    }
}
