#include "tests/unit/catalog/fixture.h"

static sc_grants read_lines(sc_grants grants, const char *lines)
{
    grants.schema = SC_TEXT("my_shop");
    grants.table = SC_TEXT("a`b");
    for (sc_text rest = sc_text_of(lines), line; sc_text_next_item(&rest, '\n', &line);) {
        sc_grants_read(&grants, line);
    }
    return grants;
}

/* What the lines give on the table a`b of the schema my_shop. */
static unsigned rights(sc_grants grants, const char *lines)
{
    grants = read_lines(grants, lines);
    return sc_grants_finish(&grants);
}

static uint64_t hash(const char *lines)
{
    sc_grants grants = read_lines((sc_grants){0}, lines);
    sc_grants_finish(&grants);
    return grants.hash;
}

#define assert_rights(lines, expected) assert_int_equal(rights((sc_grants){0}, lines), expected)
#define SELECT (SC_RIGHT_SELECT_SCHEMA | SC_RIGHT_SELECT_TABLE)
#define BOTH (SELECT | SC_RIGHT_TRIGGER)
#define ALL (BOTH | SC_RIGHT_TEMPORARY)

static void global_schema_and_table_grants_count(void **state)
{
    (void)state;
    assert_rights("GRANT ALL PRIVILEGES ON *.* TO `a`@`%` WITH GRANT OPTION", ALL | SC_RIGHT_PROCESS);
    assert_rights("GRANT PROCESS ON *.* TO a", SC_RIGHT_PROCESS);
    assert_rights("GRANT ALL ON my_shop.other TO a", 0);
    assert_rights("GRANT USAGE ON *.* TO a\nGRANT SELECT, SHOW VIEW, TRIGGER ON \"my_shop\".* TO a", BOTH);
    assert_rights("GRANT CREATE, CREATE TEMPORARY TABLES ON my_shop.* TO a", SC_RIGHT_TEMPORARY);
    assert_rights("GRANT SELECT, INSERT ON my_shop.* TO a", SELECT);
    assert_rights("GRANT SELECT, TRIGGER ON `my_shop`.`a``b` TO a", SC_RIGHT_SELECT_TABLE | SC_RIGHT_TRIGGER);
    assert_rights("GRANT ALL PRIVILEGES ON `other`.* TO a", 0);
}

static void names_that_look_like_privileges_give_nothing(void **state)
{
    (void)state;
    assert_rights("GRANT SELECT (id), INSERT ON `my_shop`.`a``b` TO a", 0);
    assert_rights("GRANT UPDATE (trigger, `all`) ON `my_shop`.`a``b` TO a", 0);
    assert_rights("GRANT `TRIGGER`@`%` TO `ON`@`%`", 0);
    assert_rights("GRANT ALL PRIVILEGES ON PROCEDURE `my_shop`.`a``b` TO a", 0);
    assert_rights("GRANT ALL PRIVILEGES ON `*`.* TO a", 0);
    assert_rights("GRANT PROXY ON ''@'%' TO a", 0);
}

static void patterns_match_as_the_server_matches_them(void **state)
{
    (void)state;
    assert_rights("GRANT ALL PRIVILEGES ON `my\\_%`.* TO a", ALL);
    assert_rights("GRANT ALL PRIVILEGES ON `my\\%`.* TO a", 0);
    assert_rights("GRANT ALL PRIVILEGES ON `MY_SHOP`.* TO a", 0);
    assert_int_equal(rights((sc_grants){.folds_names = true}, "GRANT ALL ON `MY_SHOP`.* TO a"), ALL);
}

static void only_one_matching_pattern_applies_to_each_grantee(void **state)
{
    (void)state;
    assert_rights("GRANT ALL ON `my%`.* TO a\nGRANT SELECT ON `my_shop`.* TO a", SELECT);
    assert_rights("GRANT SELECT ON `%`.* TO a\nGRANT ALL ON `my\\_shop`.* TO a", ALL);
    assert_rights("GRANT SELECT ON `my%`.* TO `a`@`%`\nGRANT TRIGGER ON `my_shop`.* TO some_role", BOTH);
}

static void roles_share_one_choice_of_pattern(void **state)
{
    (void)state;
    assert_rights("GRANT ALL ON `my%`.* TO outer_role\nGRANT SELECT ON `my\\_shop`.* TO inner_role", SELECT);
    assert_rights("GRANT TRIGGER ON `my%`.* TO outer_role\nGRANT SELECT ON `my%`.* TO inner_role", BOTH);
}

static void mysql_with_a_role_takes_escapes_for_wildcards(void **state)
{
    (void)state;
    const char *lines = "GRANT SELECT ON `my%`.* TO a@h\nGRANT ALL ON `my\\_shop`.* TO a@h\nGRANT r TO a@h";
    assert_rights(lines, SELECT);
    assert_int_equal(rights((sc_grants){.mariadb = true}, lines), ALL);
}

static void partial_revokes_take_away_and_end_wildcards(void **state)
{
    (void)state;
    sc_grants grants = {.partial_revokes = true};
    assert_int_equal(rights(grants, "GRANT ALL ON *.* TO a\nREVOKE TRIGGER ON `my_shop`.* FROM a"),
                     SELECT | SC_RIGHT_PROCESS | SC_RIGHT_TEMPORARY);
    assert_int_equal(rights(grants, "GRANT ALL ON `my%`.* TO a"), 0);
}

static void the_hash_follows_the_grants_and_not_the_password(void **state)
{
    (void)state;
    uint64_t first = hash("GRANT USAGE ON *.* TO a IDENTIFIED BY PASSWORD 'x'\nGRANT SELECT ON far.* TO a");
    assert_true(first ==
                hash("GRANT SELECT ON far.* TO a\nGRANT USAGE ON *.* TO a IDENTIFIED BY PASSWORD 'y'"));
    assert_true(first != hash("GRANT USAGE ON *.* TO a\nGRANT SELECT ON near.* TO a"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(global_schema_and_table_grants_count),
        cmocka_unit_test(names_that_look_like_privileges_give_nothing),
        cmocka_unit_test(patterns_match_as_the_server_matches_them),
        cmocka_unit_test(only_one_matching_pattern_applies_to_each_grantee),
        cmocka_unit_test(roles_share_one_choice_of_pattern),
        cmocka_unit_test(mysql_with_a_role_takes_escapes_for_wildcards),
        cmocka_unit_test(partial_revokes_take_away_and_end_wildcards),
        cmocka_unit_test(the_hash_follows_the_grants_and_not_the_password),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
