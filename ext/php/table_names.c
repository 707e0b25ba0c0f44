#include "php/table_names.h"

#include "php/ini_values.h"

enum {
    LONGEST_QUOTE = 100,
};

/* Whether it has at most one dot and none of `strays`, apart from what stands in backticks. */
static bool is_one_name(sc_text written, const char *strays)
{
    bool quoted = false;
    size_t dots = 0;
    for (size_t i = 0; i < written.length; i++) {
        char byte = written.data[i];
        quoted = quoted != (byte == '`');
        dots += !quoted && byte == '.';
        if (byte == '\0' || (!quoted && strchr(strays, byte) != NULL)) {
            return false;
        }
    }
    return !quoted && dots <= 1;
}

static bool refuse(sc_text written, const char *demand, sc_error *error)
{
    written.length = written.length < LONGEST_QUOTE ? written.length : LONGEST_QUOTE;
    SC_ERROR_SET(error, "\"%.*s\" %s", SC_TEXT_ARGUMENTS(written), demand);
    return false;
}

bool sc_table_names_read(sc_text written, sc_table_name *name, sc_error *error)
{
    if (!is_one_name(written, ",;*%'\"")) {
        return refuse(written, "must name one table, without wildcards, and with no quotes but backticks",
                      error);
    }
    return sc_table_name_read(written, SC_TEXT(""), name) ||
           refuse(written, "must name its schema, as in \"shop.products\"", error);
}

bool sc_table_names_check_patterns(sc_text list, sc_error *error)
{
    sc_tables patterns = {0};
    bool valid = true;
    for (sc_text item; valid && sc_text_next_item(&list, ',', &item);) {
        valid = (is_one_name(item, " \t\r\n;%'\"&|^~!()") && !sc_ini_may_be_computed(item) &&
                 sc_tables_add_written(&patterns, item, SC_TEXT("*"))) ||
                refuse(item, "must be like shop.sessions or log_*, with commas between tables", error);
    }
    sc_buffer_free(&patterns);
    return valid;
}
