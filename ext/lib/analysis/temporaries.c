#include "lib/analysis/temporaries.h"

#include "lib/base/memory.h"

enum {
    TARGET = SC_NAME_CREATED | SC_NAME_REMOVED | SC_NAME_ALTERED,
};

typedef struct {
    sc_buffer exact, folded;
} spelling;

static spelling spell(sc_text schema, const sc_name *name)
{
    spelling spelled = {0};
    sc_buffer_append_text(&spelled.exact, name->schema.length > 0 ? name->schema : schema);
    sc_buffer_append_byte(&spelled.exact, '\0');
    sc_buffer_append_text(&spelled.exact, name->name);
    sc_buffer_append_folded(&spelled.folded, sc_buffer_text(&spelled.exact));
    return spelled;
}

static void free_spelling(spelling *spelled)
{
    sc_buffer_free(&spelled->exact);
    sc_buffer_free(&spelled->folded);
}

static bool holds(const sc_temporaries *temporaries, sc_text schema, const sc_name *name, bool surely)
{
    if (temporaries->possible.count == 0) {
        return false;
    }
    spelling spelled = spell(schema, name);
    bool held = surely ? sc_map_get(&temporaries->certain, sc_buffer_text(&spelled.exact)) != NULL
                       : sc_map_get(&temporaries->possible, sc_buffer_text(&spelled.folded)) != NULL;
    free_spelling(&spelled);
    return held;
}

bool sc_temporaries_may_hold(const sc_temporaries *temporaries, sc_text schema, sc_text table)
{
    return holds(temporaries, schema, &(sc_name){.name = table}, false);
}

bool sc_temporaries_may_link(const sc_temporaries *temporaries, sc_text schema, sc_text table)
{
    return temporaries->has_link &&
           (temporaries->may_lack_some || sc_temporaries_may_hold(temporaries, schema, table));
}

bool sc_temporaries_cover(const sc_temporaries *temporaries, sc_text schema, const sc_statement *ddl)
{
    if (ddl->temporary) {
        return true;
    }
    bool any = false;
    for (size_t i = 0; i < ddl->name_count; i++) {
        const sc_name *name = &ddl->names[i];
        if ((name->flags & TARGET) != 0) {
            if ((name->flags & SC_NAME_CREATED) != 0 || !holds(temporaries, schema, name, true)) {
                return false;
            }
            any = true;
        }
    }
    return any;
}

static void add(sc_temporaries *temporaries, const spelling *spelled)
{
    if (sc_map_get(&temporaries->certain, sc_buffer_text(&spelled->exact)) != NULL) {
        return;
    }
    temporaries->has_link &= temporaries->may_lack_some || temporaries->possible.count > 0;
    sc_map_put(&temporaries->certain, sc_buffer_text(&spelled->exact), temporaries);
    size_t *count = sc_map_get(&temporaries->possible, sc_buffer_text(&spelled->folded));
    if (count == NULL) {
        count = sc_allocate(sizeof(*count));
        sc_map_put(&temporaries->possible, sc_buffer_text(&spelled->folded), count);
    }
    ++*count;
}

static void remove_one(sc_temporaries *temporaries, const spelling *spelled)
{
    if (sc_map_remove(&temporaries->certain, sc_buffer_text(&spelled->exact)) != NULL) {
        size_t *count = sc_map_get(&temporaries->possible, sc_buffer_text(&spelled->folded));
        if (--*count == 0) {
            free(sc_map_remove(&temporaries->possible, sc_buffer_text(&spelled->folded)));
        }
    }
}

bool sc_temporaries_apply(sc_temporaries *temporaries, sc_text schema, const sc_statement *ddl)
{
    bool names_one = false;
    bool creates = false;
    bool legible = sc_text_is_ascii(schema);
    for (size_t i = 0; i < ddl->name_count; i++) {
        const sc_name *name = &ddl->names[i];
        if ((name->flags & TARGET) == 0) {
            continue;
        }
        creates = creates || (name->flags & SC_NAME_CREATED) != 0;
        names_one = names_one || ((name->flags & ~SC_NAME_CREATED & TARGET) != 0 &&
                                  holds(temporaries, schema, name, false));
        legible = legible && sc_text_is_ascii(name->schema) && sc_text_is_ascii(name->name);
        spelling spelled = spell(schema, name);
        if (ddl->temporary && (name->flags & SC_NAME_CREATED) != 0) {
            add(temporaries, &spelled);
        } else if ((name->flags & SC_NAME_REMOVED) != 0) {
            remove_one(temporaries, &spelled);
        }
        free_spelling(&spelled);
    }
    /* Not followed: a renamed one, and a name whose bytes depend on the character set. */
    return ddl->temporary ? legible : !(names_one && creates);
}

void sc_temporaries_obscure(sc_temporaries *temporaries)
{
    temporaries->may_lack_some = true;
    sc_map_free(&temporaries->certain, NULL);
}

void sc_temporaries_free(sc_temporaries *temporaries)
{
    sc_map_free(&temporaries->certain, NULL);
    sc_map_free(&temporaries->possible, free);
}
