/* Tokens are written as a letter for their kind and then their text, with a space between them. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/base/memory.h"
#include "lib/sql/lexer.h"
#include "lib/sql/words.h"

static const sc_dialect mysql = {.version = 80402};
static const sc_dialect mariadb = {.version = 101106, .mariadb = true};

static void check_tokens(const sc_dialect *dialect, const char *sql, const char *expected)
{
    sc_buffer out = {0};
    sc_lexer lexer = sc_lexer_start(dialect, sc_text_of(sql));
    for (sc_token token; (token = sc_lexer_next(&lexer)).kind != SC_TOKEN_END;) {
        sc_buffer_printf(&out, "%s%c:%.*s", out.length > 0 ? " " : "", "EwisnvpyB"[token.kind],
                         SC_TEXT_ARGUMENTS(token.text));
    }
    sc_buffer_append_byte(&out, '\0');
    assert_string_equal(out.data, expected);
    sc_buffer_free(&out);
}

static bool dialect_matters(const char *sql)
{
    sc_lexer lexer = sc_lexer_start(&(sc_dialect){0}, sc_text_of(sql));
    while (sc_lexer_next(&lexer).kind != SC_TOKEN_END) {
    }
    return lexer.dialect_matters;
}

static void two_dashes_start_a_comment_only_before_a_blank(void **state)
{
    (void)state;
    check_tokens(&mysql, "1--1", "n:1 y:- y:- n:1");
    check_tokens(&mysql, "a-- x\nb--\tx\nc--\177x\nd#x\re\nf--", "w:a w:b w:c w:d w:f");
}

static void plain_comments_and_hints_do_not_nest(void **state)
{
    (void)state;
    check_tokens(&mysql, "a/* /* ' */b/*+ BKA(t) */c/***/d", "w:a w:b w:c w:d");
    check_tokens(&mysql, "a /*/ b", "w:a B:/*/ b");
}

static void executable_comments_run_by_vendor_and_version(void **state)
{
    (void)state;
    const char *sql =
        "/*!a*/ /*!40101 b*/ /*!80000 c*/ /*!90000 d*/ /*M! e*/ /*M!100500 f*/ /*!110000 g*/ /*!123*/";
    check_tokens(&mysql, sql, "w:a w:b w:c n:123");
    check_tokens(&mariadb, sql, "w:a w:b w:e w:f n:123");
    check_tokens(&mysql, "/*!800001*/ /*!080000 2*/", "n:1 n:2");
    check_tokens(&mysql, "/*!99999 /* a */ b */ c /*! d /* e */ '*/' */ f", "w:c w:d s:'*/' w:f");
    check_tokens(&mysql, "/*! a", "w:a B:");
}

static void quotes_follow_the_sql_mode(void **state)
{
    (void)state;
    check_tokens(&mysql, "'a''b\\'c' \"d\\\"\" `e``\\`", "s:'a''b\\'c' s:\"d\\\"\" i:`e``\\`");
    check_tokens(&(sc_dialect){.no_backslash_escapes = true}, "'a\\' b", "s:'a\\' w:b");
    check_tokens(&(sc_dialect){.ansi_quotes = true}, "\"a\\\" b", "i:\"a\\\" w:b");
    check_tokens(&(sc_dialect){.brackets_quote = true}, "[a]]'] b", "i:[a]]'] w:b");
    check_tokens(&mysql, "x'1f' B'01' n'a' 0x1F 0b10 'a", "s:x'1f' s:B'01' s:n'a' s:0x1F s:0b10 B:'a");
    check_tokens(&mysql, "$a$ ' $a$ b$$", "s:$a$ ' $a$ w:b$$");
    check_tokens(&mariadb, "$a$ b $a$", "w:$a$ w:b w:$a$");
}

static void a_second_byte_is_never_a_backslash_or_a_backtick(void **state)
{
    (void)state;
    check_tokens(&(sc_dialect){.charset = SC_CHARSET_GBK}, "'\xbf\\' \xbf` a", "s:'\xbf\\' w:\xbf` w:a");
    check_tokens(&(sc_dialect){.charset = SC_CHARSET_SJIS}, "`\x95`` '\xb1\\''", "i:`\x95`` s:'\xb1\\''");
    check_tokens(&(sc_dialect){.charset = SC_CHARSET_BIG5}, "'\\\xb3\\''", "s:'\\\xb3\\''");
    check_tokens(&mysql, "'\xbf\\' a", "B:'\xbf\\' a");
}

static void numbers_and_names_part_where_the_server_parts_them(void **state)
{
    (void)state;
    check_tokens(&mysql, "1e0FROM 1.FROM .5e-3x", "n:1e0 w:FROM n:1. w:FROM n:.5e-3 w:x");
    check_tokens(&mysql, "1FROM 1e 0x1G 0X1 t.1e5.2", "w:1FROM w:1e w:0x1G w:0X1 w:t y:. w:1e5 y:. w:2");
    check_tokens(&mariadb, "\\NFROM 1..2", "n:\\N w:FROM n:1 y:.. n:2");
}

static void variables_and_placeholders_are_whole_tokens(void **state)
{
    (void)state;
    check_tokens(&mysql, "@a.b:=@@session.x @'?' ?,:id l:LOOP",
                 "v:@a.b y::= v:@@session.x v:@'?' p:? y:, p::id w:l y:: w:LOOP");
}

static void the_dialect_matters_only_where_it_could_split_otherwise(void **state)
{
    (void)state;
    const char *alike[] = {"'\xc3\xa9' \"a\" `b`", "'a\\n\\\"b\\\\'", "/*!40101 a */",
                           "/* \xc3\xa9 [ */ a$b$"};
    const char *disputed[] = {"'a\\'b'", "'\xbf\\\\'",  "`\xc3\xa9`", "\xc3\xa9",
                              "[a]",     "/*!80000 */", "/*M! */",    "$$"};
    for (size_t i = 0; i < SC_COUNT(alike); i++) {
        assert_false(dialect_matters(alike[i]));
    }
    for (size_t i = 0; i < SC_COUNT(disputed); i++) {
        assert_true(dialect_matters(disputed[i]));
    }
}

static void the_dialect_is_read_from_the_server_variables(void **state)
{
    (void)state;
    sc_dialect found = sc_dialect_of(SC_TEXT("10.11.6-MariaDB-0+deb12u1"),
                                     SC_TEXT("ANSI_QUOTES,IGNORE_SPACE,MSSQL"), SC_TEXT("cp932"));
    assert_int_equal(found.version, 101106);
    assert_int_equal(found.charset, SC_CHARSET_SJIS);
    assert_true(found.mariadb && found.ansi_quotes && found.ignore_space && found.brackets_quote);
    assert_false(found.no_backslash_escapes || found.oracle);
    found = sc_dialect_of(SC_TEXT("8.4.2"), SC_TEXT(""), SC_TEXT("utf8mb4"));
    assert_int_equal(found.version, 80402);
    assert_int_equal(found.charset, SC_CHARSET_UTF8);
    assert_false(found.mariadb || found.ansi_quotes || found.ignore_space || found.brackets_quote);
}

static void check_shape(const char *sql, const char *expected)
{
    sc_buffer out = {0};
    sc_sql_shape(&mysql, sc_text_of(sql), &out);
    sc_buffer_append_byte(&out, '\0');
    assert_string_equal(out.data, expected);
    sc_buffer_free(&out);
}

static void a_shape_holds_no_value_and_no_line_break(void **state)
{
    (void)state;
    check_shape(" SELECT `a\nb` /* secret */\n FROM t WHERE a IN (1, -2,'x') AND b=\"y\"",
                "SELECT `a b` FROM t WHERE a IN (?) AND b=?");
    check_shape("INSERT t VALUES (1, 'a'), (2, 0x1f),(3,'b')", "INSERT t VALUES (?)");
    check_shape("INSERT t VALUES (1), ('unclosed", "INSERT t VALUES (?), (?");
    check_shape("SELECT 1 FROM t WHERE a = 'O'Brien or O'Hara' AND b", "SELECT ? FROM t WHERE a = ? ...");
    check_shape("SELECT 1 FROM t WHERE a = 'James' secret' AND b", "SELECT ? FROM t WHERE a = ? ...");
}

static void a_list_holds_only_its_whole_words(void **state)
{
    (void)state;
    const char *list = "inner in <= join";
    assert_true(sc_is_one_of(SC_TEXT("INNER"), list));
    assert_true(sc_is_one_of(SC_TEXT("In"), list));
    assert_true(sc_is_one_of(SC_TEXT("join"), list));
    assert_false(sc_is_one_of(SC_TEXT("<"), list));
    assert_false(sc_is_one_of(SC_TEXT("oin"), list));
    assert_false(sc_is_one_of(SC_TEXT("inner in"), list));
    assert_false(sc_is_one_of(SC_TEXT("in\0<="), list));
    assert_false(sc_is_one_of(SC_TEXT(""), list));
    assert_false(sc_is_one_of(SC_TEXT("a_word_that_is_longer_than_any_in_a_list"), list));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_dashes_start_a_comment_only_before_a_blank),
        cmocka_unit_test(plain_comments_and_hints_do_not_nest),
        cmocka_unit_test(executable_comments_run_by_vendor_and_version),
        cmocka_unit_test(quotes_follow_the_sql_mode),
        cmocka_unit_test(a_second_byte_is_never_a_backslash_or_a_backtick),
        cmocka_unit_test(numbers_and_names_part_where_the_server_parts_them),
        cmocka_unit_test(variables_and_placeholders_are_whole_tokens),
        cmocka_unit_test(the_dialect_matters_only_where_it_could_split_otherwise),
        cmocka_unit_test(the_dialect_is_read_from_the_server_variables),
        cmocka_unit_test(a_shape_holds_no_value_and_no_line_break),
        cmocka_unit_test(a_list_holds_only_its_whole_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
