/* The strict parser, the analysis and the doors' codecs. The input is a byte of options, then SQL, parameters
 * and a result, with "\1\2" between them. */
#include <assert.h>

#include "lib/analysis/packet_codec.h"
#include "mysql/codec.c"
#include "mysql/rows.c"
#include "tests/unit/analysis/shop.c"

static sc_text take_piece(sc_text *rest)
{
    const char *end = memmem(rest->data, rest->length, "\1\2", 2);
    sc_text piece = {rest->data, end != NULL ? (size_t)(end - rest->data) : rest->length};
    size_t taken = piece.length + (end != NULL ? 2 : 0);
    *rest = (sc_text){rest->data + taken, rest->length - taken};
    return piece;
}

/* Nothing can overlap a list with no parts, so if it does, it is malformed. */
static void check_form(const sc_buffer *bytes, size_t largest)
{
    sc_text whole = sc_buffer_text(bytes);
    assert(whole.length <= largest);
    assert(whole.length == 0 || largest != SC_LARGEST_NOTE ||
           !sc_overlaps(whole, (sc_text){whole.data, 5}, SC_RULES_ALL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0) {
        return 0;
    }
    const sc_codec *codecs[] = {&sc_database_codec, &sc_text_packet_codec, &sc_binary_packet_codec, NULL};
    const sc_dialect dialects[] = {
        shop_mysql,
        shop_mariadb,
        {0},
        {.version = 80402, .ansi_quotes = true, .no_backslash_escapes = true, .charset = SC_CHARSET_GBK},
    };
    sc_text rest = {(const char *)data + 1, size - 1};
    sc_narrow_input input = {.codec = codecs[data[0] & 3], .dialect = &dialects[data[0] >> 2 & 3]};
    input.sql = take_piece(&rest);
    input.parameters = take_piece(&rest);
    sc_narrowing *narrowing = shop_narrow(input, NULL);

    sc_write_outcome outcome = {data[0] >> 4 & 3, data[0] >> 6};
    sc_buffer out = {0};
    for (sc_text names = {shop_tables, shop_tables_size}, name; sc_tables_next(&names, &name);) {
        sc_narrowing_uses(narrowing, name, rest, &out);
        check_form(&out, SC_LARGEST_USES);
        bool may_change = sc_narrowing_note(narrowing, name, NULL, &out);
        check_form(&out, SC_LARGEST_NOTE);
        bool did_change = sc_narrowing_note(narrowing, name, &outcome, &out);
        check_form(&out, SC_LARGEST_NOTE);
        assert(may_change || !did_change);
    }
    sc_buffer_free(&out);
    sc_narrowing_destroy(narrowing);
    return 0;
}
