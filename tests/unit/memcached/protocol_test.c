#include "peer.h"

#include "lib/base/memory.h"
#include "lib/memcached/protocol.h"

static const sc_protocol_question GET = {SC_OPERATION_GET, 7, false};
static const sc_protocol_question GET_WITH_TTL = {SC_OPERATION_GET, 7, true};
static const sc_protocol_question SET = {SC_OPERATION_SET, 7, false};
static const sc_protocol_question ADD = {SC_OPERATION_ADD, 7, false};
static const sc_protocol_question DELETE = {SC_OPERATION_DELETE, 7, false};
static const sc_protocol_question INCREMENT = {SC_OPERATION_INCREMENT, 7, false};

TEST(requests_are_standard_meta_commands)
{
    sc_buffer out = {0};
    for (sc_operation operation = SC_OPERATION_GET; operation <= SC_OPERATION_INCREMENT; operation++) {
        sc_protocol_write_request(
            &out, &(sc_request){operation, NULL, SC_TEXT("k"), SC_TEXT("12"), 60, true, false}, 7);
    }
    sc_protocol_write_login(&out, SC_TEXT("me:pass:word"));
    sc_buffer_append_byte(&out, '\0');
    assert_string_equal(out.data,
                        "mg k v t O7\r\nms k 2 T60 O7\r\n12\r\nms k 2 T60 ME O7\r\n12\r\nmd k O7\r\n"
                        "ma k v D12 J12 N60 O7\r\nset login 0 -1 12\r\nme pass:word\r\n");
    sc_buffer_free(&out);
}

TEST(replies_are_read_once_they_are_whole)
{
    const struct {
        const char *bytes;
        sc_protocol_question question;
        sc_reply reply;
    } cases[] = {
        {"VA 6 O7\r\n\r\nEN\r\n\r\n", GET, {SC_REPLY_DONE, SC_TEXT("\r\nEN\r\n"), -1}},
        {"VA 0 t59 O7 W\r\n\r\n", GET_WITH_TTL, {SC_REPLY_DONE, SC_TEXT(""), 59}},
        {"VA 1 O7 t-1\r\nx\r\n", GET_WITH_TTL, {SC_REPLY_DONE, SC_TEXT("x"), -1}},
        {"VA 1 t4294967295 O7\r\nx\r\n", GET_WITH_TTL, {SC_REPLY_DONE, SC_TEXT("x"), 0}},
        {"EN O7\r\n", GET_WITH_TTL, {SC_REPLY_NO, SC_TEXT(""), -1}},
        {"EN\r\n", GET, {SC_REPLY_NO, SC_TEXT(""), -1}},
        {"HD O7\r\n", SET, {SC_REPLY_DONE, SC_TEXT(""), -1}},
        {"NS O7\r\n", ADD, {SC_REPLY_NO, SC_TEXT(""), -1}},
        {"NF O7\r\n", DELETE, {SC_REPLY_NO, SC_TEXT(""), -1}},
        {"SERVER_ERROR out of memory storing object\r\n", SET, {SC_REPLY_REFUSED, SC_TEXT(""), -1}},
        {"CLIENT_ERROR cannot increment or decrement\r\n", INCREMENT, {SC_REPLY_NO, SC_TEXT(""), -1}},
    };
    for (size_t i = 0; i < SC_COUNT(cases); i++) {
        sc_reply reply;
        for (size_t length = 0; length < strlen(cases[i].bytes); length++) {
            sc_text part = {cases[i].bytes, length};
            assert_int_equal(sc_protocol_read_reply(&part, cases[i].question, &reply), SC_PARSE_PARTIAL);
            assert_int_equal(part.length, length);
        }
        sc_text whole = sc_text_of(cases[i].bytes);
        assert_int_equal(sc_protocol_read_reply(&whole, cases[i].question, &reply), SC_PARSE_COMPLETE);
        assert_int_equal(whole.length, 0);
        assert_int_equal(reply.status, cases[i].reply.status);
        assert_int_equal(reply.ttl, cases[i].reply.ttl);
        assert_true(sc_text_equal(reply.value, cases[i].reply.value));
    }
}

TEST(a_reply_that_does_not_fit_its_request_is_garbage)
{
    char endless[300] = "";
    memset(endless, 'V', sizeof(endless) - 1);
    const struct {
        const char *bytes;
        sc_protocol_question question;
    } cases[] = {
        {"VA 1 O8\r\nx\r\n", GET},
        {"VA 1\r\nx\r\n", GET},
        {"VA 1 O7\r\nx\r\n", GET_WITH_TTL},
        {"VA 1 O7\r\nxy\r\n", GET},
        {"VA 1 O7\r\nx\r\n", SET},
        {"VA -1 O7\r\n", GET},
        {"VA 33554433 O7\r\n", GET},
        {"VA 1 tx O7\r\n", GET},
        {"VA 99999999999999999999999 O7\r\n", GET},
        {"EN O6\r\n", GET},
        {"HD O7\r\n", GET},
        {"HD\r\n", SET},
        {"HD O7\n", SET},
        {"\n", SET},
        {"\r\n", SET},
        {"ERROR\r\n", GET},
        {"CLIENT_ERROR bad\r\n", SET},
        {endless, GET},
    };
    for (size_t i = 0; i < SC_COUNT(cases); i++) {
        sc_reply reply;
        sc_text bytes = sc_text_of(cases[i].bytes);
        assert_int_equal(sc_protocol_read_reply(&bytes, cases[i].question, &reply), SC_PARSE_GARBAGE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(requests_are_standard_meta_commands),
        cmocka_unit_test(replies_are_read_once_they_are_whole),
        cmocka_unit_test(a_reply_that_does_not_fit_its_request_is_garbage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
