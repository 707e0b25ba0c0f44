#include "lib/page/response.h"

#include "lib/base/reader.h"
#include "lib/cache/packing.h"

static bool has_name(sc_text headers, sc_text name)
{
    for (sc_header header; sc_http_next(&headers, NULL, &header);) {
        if (sc_text_equal_folded(header.name, name)) {
            return true;
        }
    }
    return false;
}

/* PHP keeps headers in the order in which they were set, and removes all of a name at once. So the earlier
 * ones that are left come first. */
void sc_page_response_compare_headers(sc_text earlier, sc_text sent, sc_buffer *removed, sc_buffer *headers)
{
    sc_text earlier_left = earlier;
    sc_text sent_left = sent;
    for (sc_header old, kept; sc_http_next(&earlier_left, NULL, &old);) {
        if (!has_name(sc_buffer_text(removed), old.name) &&
            !(sc_http_next(&sent_left, NULL, &kept) && sc_text_equal(kept.line, old.line))) {
            sc_buffer_append_text(removed, old.name);
            sc_buffer_append_text(removed, SC_TEXT(":\n")); /* so that an empty name has a line too */
            earlier_left = earlier; /* one of that name may have been taken for kept */
            sent_left = sent;
        }
    }
    sc_buffer_append_text(headers, sent_left);
}

void sc_page_response_encode(const sc_page_response *response, sc_buffer *out)
{
    sc_buffer_put_number(out, (uint64_t)response->status);
    sc_buffer_put_field(out, response->status_line);
    sc_buffer_put_field(out, response->removed);
    sc_buffer_put_field(out, response->headers);
    sc_buffer_put_number(out, response->reads_conditions);
    sc_buffer_put_number(out, (uint64_t)response->born);
    sc_pack(response->body, out);
}

bool sc_page_response_decode(sc_text bytes, sc_page_response *response)
{
    sc_reader reader = {.rest = bytes};
    response->status = (int)sc_reader_number(&reader);
    response->status_line = sc_reader_field(&reader);
    response->removed = sc_reader_field(&reader);
    response->headers = sc_reader_field(&reader);
    response->reads_conditions = sc_reader_number(&reader) != 0;
    response->born = (sc_moment)sc_reader_number(&reader);
    response->body = reader.rest;
    return !reader.failed && sc_http_may_store_status(response->status);
}
