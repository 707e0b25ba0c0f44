#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/statement/engine.h"
#include "lib/statement/session.h"

/* ASan fails this if the engine ends too soon, or never. */
static void an_engine_ends_with_its_last_session(void **state)
{
    (void)state;
    sc_text none = SC_TEXT("");
    sc_origin origin = {
        .address = none, .user = none, .password = none, .schema = none, .charset = none, .options = none};
    sc_engine *engine = sc_engine_create(sc_system_transport());
    sc_session *first = sc_session_create(engine, &origin, (sc_database){0});
    sc_session *second = sc_session_create(engine, &origin, (sc_database){0});
    sc_engine_destroy(engine);
    sc_session_destroy(first);
    assert_ptr_equal(&LIST_FIRST(&engine->sessions)->link, sc_session_link(second));
    sc_session_destroy(second);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_engine_ends_with_its_last_session)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
