#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "lib/mysql/dsn.h"

static const char *shown(const char *part)
{
    return part != NULL ? part : "-";
}

static void expect(const char *text, const char *parts)
{
    sc_dsn dsn;
    sc_error error;
    char found[256];
    assert_true(sc_dsn_parse(&dsn, sc_text_of(text), &error));
    (void)snprintf(found, sizeof(found), "%s %u %s %s %s %s %s", dsn.host, dsn.port, shown(dsn.socket),
                   shown(dsn.schema), shown(dsn.charset), shown(dsn.user), shown(dsn.password));
    sc_dsn_free(&dsn);
    assert_string_equal(found, parts);
}

static void expect_refusal(sc_text text, const char *cause)
{
    sc_dsn dsn;
    sc_error error;
    assert_false(sc_dsn_parse(&dsn, text, &error));
    assert_non_null(strstr(error.message, cause));
    assert_null(strstr(error.message, "hunter2"));
}

static void reads_what_pdo_reads(void **state)
{
    (void)state;
    expect("mysql:", "localhost 3306 - - - - -");
    expect("mysql:host=db;port=3307;dbname=shop;charset=utf8mb4", "db 3307 - shop utf8mb4 - -");
    expect("mysql:unix_socket=/run/a.sock;dbname=", "localhost 3306 /run/a.sock - - - -");
    expect("mysql:host=db;unix_socket=/run/a.sock", "db 3306 - - - - -");
    expect("mysql:user=ann;password=a;;b=c;host=a;host=b", "b 3306 - - - ann a;b=c");
}

static void reads_a_port_joined_to_the_host(void **state)
{
    (void)state;
    expect("mysql:host=db:3307", "db 3307 - - - - -");
    expect("mysql:host=localhost:3307", "127.0.0.1 3307 - - - - -");
    expect("mysql:host=[::1]:3307", "::1 3307 - - - - -");
    expect("mysql:host=[::1];port=1", "::1 1 - - - - -");
    expect("mysql:host=::1", "::1 3306 - - - - -");
}

static void forgives_spaces_and_letter_case(void **state)
{
    (void)state;
    expect(" MySQL: Host = db ; DBName=Shop; \n", "db 3306 - Shop - - -");
    expect("mysql:password= a ;host=LocalHost", "localhost 3306 - - - -  a ");
}

static void names_the_fault_and_no_secret(void **state)
{
    (void)state;
    expect_refusal(SC_TEXT("pgsql:password=hunter2"), "mysql:");
    expect_refusal(SC_TEXT(""), "mysql:");
    expect_refusal(SC_TEXT("mysql://ann:hunter2@db/shop"), "key=value");
    expect_refusal(SC_TEXT("mysql://ann:hunter2@db/shop?charset=utf8"), "key=value");
    expect_refusal(SC_TEXT("mysql:database=hunter2"), "\"database\"");
    expect_refusal(SC_TEXT("mysql:port=65536"), "port");
    expect_refusal(SC_TEXT("mysql:host=db:x"), "port");
    expect_refusal(SC_TEXT("mysql:host=a\0b"), "NUL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_what_pdo_reads),
        cmocka_unit_test(reads_a_port_joined_to_the_host),
        cmocka_unit_test(forgives_spaces_and_letter_case),
        cmocka_unit_test(names_the_fault_and_no_secret),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
