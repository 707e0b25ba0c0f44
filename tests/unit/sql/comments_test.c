#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/base/memory.h"
#include "lib/sql/comments.h"

static void check(const char *sql, const char *expected)
{
    char *kept = sc_text_copy(sc_sql_between_comments(&(sc_dialect){.version = 80402}, sc_text_of(sql)));
    assert_string_equal(kept, expected != NULL ? expected : sql);
    free(kept);
}

static void comments_at_both_ends_go(void **unused)
{
    (void)unused;
    check("/* a */ # b\n SELECT c FROM t /*d='e'*/ -- f", "SELECT c FROM t");
    check("SELECT c FROM t WHERE d = 'it\\'s' /*e*/;\n", "SELECT c FROM t WHERE d = 'it\\'s'");
    check("/* a */ SELECT /* b */ c + /* d */ 1 FROM t", "SELECT /* b */ c + /* d */ 1 FROM t");
    check("/* a */", "");
}

static void what_could_change_the_result_stays(void **unused)
{
    (void)unused;
    check("/*!80000 SELECT */ c FROM t /*M! LIMIT 1 */", NULL);
    check("/*+ a */ SELECT c FROM t /*!99999 LIMIT 1 */", NULL);
    check("SELECT c FROM t /*! LIMIT 1 */", NULL);
    check("SELECT (SELECT c FROM t) + 1 /* a */", NULL);
    check("SELECT c FROM t; /* a */", NULL);
    check("SELECT c FROM t /* a", NULL);
    check("SELECT c FROM t WHERE d = 'a /* 1' -- */", "SELECT c FROM t WHERE d = 'a /* 1'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(comments_at_both_ends_go),
        cmocka_unit_test(what_could_change_the_result_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
