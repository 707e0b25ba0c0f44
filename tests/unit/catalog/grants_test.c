#include "tests/unit/catalog/fixture.h"

#include "lib/base/reader.h"
#include "lib/catalog/grants.h"

/* What the lines give on the schema my_shop, such as "SELECT() TRIGGER(item)". */
static const char *rights(sc_grants grants, const char *lines)
{
    static char text[256];
    sc_buffer records = {0};
    grants.schema = SC_TEXT("my_shop");
    grants.out = &records;
    for (sc_text rest = sc_text_of(lines), line; sc_text_next_item(&rest, '\n', &line);) {
        sc_grants_read(&grants, line);
    }
    sc_grants_finish(&grants);
    text[0] = '\0';
    for (sc_reader reader = {.rest = sc_buffer_text(&records)};
         sc_reader_number(&reader) == SC_RECORD_GRANT;) {
        sc_text privilege = sc_reader_field(&reader);
        sc_text table = sc_reader_field(&reader);
        size_t length = strlen(text);
        snprintf(text + length, sizeof(text) - length, "%s%.*s(%.*s)", length > 0 ? " " : "",
                 SC_TEXT_ARGUMENTS(privilege), SC_TEXT_ARGUMENTS(table));
    }
    sc_buffer_free(&records);
    return text;
}

#define assert_rights(lines, expected) assert_string_equal(rights((sc_grants){0}, lines), expected)
#define BOTH "SELECT() TRIGGER()"

static void global_schema_and_table_grants_count(void **state)
{
    (void)state;
    assert_rights("GRANT ALL PRIVILEGES ON *.* TO `a`@`%` WITH GRANT OPTION", BOTH);
    assert_rights("GRANT USAGE ON *.* TO a\nGRANT SELECT, SHOW VIEW, TRIGGER ON \"my_shop\".* TO a", BOTH);
    assert_rights("GRANT SELECT, INSERT ON my_shop.* TO a", "SELECT()");
    assert_rights("GRANT SELECT, TRIGGER ON `my_shop`.`a``b` TO a", "TRIGGER(a`b)");
    assert_rights("GRANT ALL PRIVILEGES ON `other`.* TO a", "");
}

static void names_that_look_like_privileges_give_nothing(void **state)
{
    (void)state;
    assert_rights("GRANT UPDATE (trigger, `all`) ON `my_shop`.`item` TO a", "");
    assert_rights("GRANT `TRIGGER`@`%` TO `ON`@`%`", "");
    assert_rights("GRANT ALL PRIVILEGES ON PROCEDURE `my_shop`.`item` TO a", "");
    assert_rights("GRANT ALL PRIVILEGES ON `*`.* TO a", "");
    assert_rights("GRANT PROXY ON ''@'%' TO a", "");
}

static void patterns_match_as_the_server_matches_them(void **state)
{
    (void)state;
    assert_rights("GRANT ALL PRIVILEGES ON `my\\_%`.* TO a", BOTH);
    assert_rights("GRANT ALL PRIVILEGES ON `my\\%`.* TO a", "");
    assert_rights("GRANT ALL PRIVILEGES ON `MY_SHOP`.* TO a", "");
    assert_string_equal(rights((sc_grants){.folds_names = true}, "GRANT ALL ON `MY_SHOP`.* TO a"), BOTH);
}

static void only_one_matching_pattern_applies_to_each_grantee(void **state)
{
    (void)state;
    assert_rights("GRANT ALL ON `my%`.* TO a\nGRANT SELECT ON `my_shop`.* TO a", "SELECT()");
    assert_rights("GRANT SELECT ON `%`.* TO a\nGRANT ALL ON `my\\_shop`.* TO a", BOTH);
    assert_rights("GRANT SELECT ON `my%`.* TO a\nGRANT TRIGGER ON `my_shop`.* TO some_role", BOTH);
}

static void partial_revokes_take_away_and_end_wildcards(void **state)
{
    (void)state;
    sc_grants grants = {.partial_revokes = true};
    assert_string_equal(rights(grants, "GRANT ALL ON *.* TO a\nREVOKE TRIGGER ON `my_shop`.* FROM a"),
                        "SELECT()");
    assert_string_equal(rights(grants, "GRANT ALL ON `my%`.* TO a"), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(global_schema_and_table_grants_count),
        cmocka_unit_test(names_that_look_like_privileges_give_nothing),
        cmocka_unit_test(patterns_match_as_the_server_matches_them),
        cmocka_unit_test(only_one_matching_pattern_applies_to_each_grantee),
        cmocka_unit_test(partial_revokes_take_away_and_end_wildcards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
