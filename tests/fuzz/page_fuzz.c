/* What a page is stored as, on what whoever knows the secret could seal, and the HTTP of a request. */
#include <stdlib.h>

#include "lib/cache/entry.h"
#include "lib/cache/packing.h"
#include "lib/page/response.h"
#include "lib/page/variants.h"

static void require(bool holds)
{
    if (!holds) {
        abort();
    }
}

static void read_name(sc_input input, sc_buffer *value)
{
    require(input.kind < SC_INPUT_ALL_SERVER);
    sc_buffer_append_text(value, input.name);
}

/* The request that has added a variant makes the same key from the list as it was stored. */
static void check_list(sc_text bytes)
{
    static sc_variants list;
    const sc_digest address = {0};
    const sc_input *difference = NULL;
    sc_variants_decode(&list, bytes, read_name);
    sc_variants_key(&list, sc_variants_nearest(&list, &difference), &address);

    sc_input inputs[] = {{SC_INPUT_COOKIE, SC_TEXT("a"), SC_TEXT("")}, {SC_INPUT_SERVER, bytes, SC_TEXT("")}};
    const sc_variant *added = sc_variants_add(&list, inputs, bytes.length % 3, 1, 2);
    if (added == NULL) {
        return;
    }
    sc_digest key = sc_variants_key(&list, added, &address);
    sc_buffer stored = {0};
    sc_variants_encode(&list, &stored);
    sc_variants_decode(&list, sc_buffer_text(&stored), read_name);
    sc_digest again = sc_variants_key(&list, sc_variants_nearest(&list, &difference), &address);
    require(difference == NULL && memcmp(&key, &again, sizeof(key)) == 0);
    sc_buffer_free(&stored);
}

static void check_headers(sc_text headers, sc_text other)
{
    sc_buffer removed = {0};
    sc_buffer added = {0};
    sc_http_objection(headers);
    sc_http_lifetime(headers, 1);
    require(sc_http_age(headers) >= 0);
    sc_http_is_unmodified(headers, other, other);
    sc_http_is_unmodified(headers, (sc_text){0}, other);
    sc_page_response_compare_headers(other, headers, &removed, &added);
    require(added.length <= headers.length);
    sc_buffer_free(&removed);
    sc_buffer_free(&added);
}

static void check_response(sc_text bytes)
{
    sc_page_response response;
    sc_buffer scratch = {0};
    if (sc_page_response_decode(bytes, &response)) {
        check_headers(response.headers, response.removed);
        sc_unpack(response.body, SC_LARGEST_RESULT, &scratch, &response.body);
    }
    sc_buffer_free(&scratch);
}

/* An address changes only if it has a click id, and then none is left. */
static void check_target(sc_text target)
{
    sc_buffer once = {0};
    sc_buffer twice = {0};
    bool had_any = sc_append_target(&once, target);
    require(had_any != sc_text_equal(sc_buffer_text(&once), target));
    require(!sc_append_target(&twice, sc_buffer_text(&once)));
    sc_buffer_free(&once);
    sc_buffer_free(&twice);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sc_text bytes = {(const char *)data, size};
    size_t half = size / 2;
    check_list(bytes);
    check_response(bytes);
    check_headers((sc_text){bytes.data, half}, (sc_text){bytes.data + half, size - half});
    check_target(bytes);
    return 0;
}
