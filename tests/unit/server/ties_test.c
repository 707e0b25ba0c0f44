/* Items that end with a connection. */
#include "conversation.h"

#define SAYS(requests, expected) assert_string_equal(conversation_say(talk, requests), expected)

static void a_tied_item_goes_with_its_connection_and_no_other(void **state)
{
    struct conversation *talk = *state;
    SAYS("ms a 1|x|ms b 1|y|tie a O7 k|tie c O8|tie|tie a !",
         "HD|HD|HD O7 ka|NF O8|ERROR|CLIENT_ERROR invalid or duplicate flag|");
    talk->session = &talk->sessions[1];
    conversation_hang_up(talk);
    SAYS("mg a", "HD|");
    talk->session = &talk->sessions[0];
    conversation_hang_up(talk);
    SAYS("mg a|mg b", "EN|HD|");
}

static void storing_it_again_ends_the_tie(void **state)
{
    struct conversation *talk = *state;
    SAYS("ms a 1 q|x|tie a q|ms a 1 q|y|ms b 1 q|x|tie b q|md b q|ms b 1 q|y|ms c 1 q|x|tie c q|ms c 1 "
         "q|y|tie c",
         "HD|");
    conversation_hang_up(talk);
    SAYS("mg a|mg b|mg c", "HD|HD|EN|");
}

static void only_ties_in_force_count_towards_the_limit(void **state)
{
    struct conversation *talk = *state;
    for (int index = 0; index < TIES_MAX; index++)
        assert_string_equal(conversation_say(talk, "ms k%d 1 q|x|tie k%d", index, index), "HD|");
    SAYS("ms more 1 q|x|tie more|tie k0|md k3 q|tie more", "SERVER_ERROR too many ties|HD|HD|");
    conversation_hang_up(talk);
    SAYS("mg k0|mg k7|mg more", "EN|EN|EN|");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, conversation_open, conversation_close)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_tied_item_goes_with_its_connection_and_no_other),
        TEST(storing_it_again_ends_the_tie),
        TEST(only_ties_in_force_count_towards_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
