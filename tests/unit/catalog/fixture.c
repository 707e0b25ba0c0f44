#include "tests/unit/catalog/fixture.h"

#include "lib/base/memory.h"

typedef struct {
    sc_buffer facts;
    sc_record *record;
    unsigned asked_in;
} stored;

static sc_map records;
static unsigned resolution;
static sc_statement statement;
static sc_footprint footprint;
static const sc_dialect UTF8;

const char *server_version;
unsigned account_rights;
sc_resolver resolver;
sc_buffer asked;
sc_tables consulted;

static stored *stored_for(sc_record_key key)
{
    sc_buffer bytes = {0};
    key.rights = SC_TEXT("");
    sc_record_key_put(&bytes, &key);
    stored *found = sc_map_get(&records, sc_buffer_text(&bytes));
    if (found == NULL) {
        found = sc_allocate(sizeof(*found));
        sc_map_put(&records, sc_buffer_text(&bytes), found);
    }
    sc_buffer_free(&bytes);
    return found;
}

static sc_record_key key_for(sc_record_kind kind, const char *name)
{
    const char *dot = strchr(name, '.');
    sc_text schema = dot != NULL ? (sc_text){name, (size_t)(dot - name)} : SC_TEXT("shop");
    return (sc_record_key){.kind = kind, .schema = schema, .name = sc_text_of(dot != NULL ? dot + 1 : name)};
}

#define PARTS(key) SC_TEXT_ARGUMENTS((key).schema), SC_TEXT_ARGUMENTS((key).name)

void add(sc_record_kind kind, const char *name, sc_fact_kind fact, const char *fields, ...)
{
    char line[512];
    va_list arguments;
    va_start(arguments, fields);
    vsnprintf(line, sizeof(line), fields, arguments);
    va_end(arguments);
    sc_text texts[SC_MOST_FACT_FIELDS];
    size_t count = 0;
    for (char *rest = line; rest != NULL;) {
        texts[count++] = sc_text_of(strsep(&rest, "|"));
    }
    sc_fact_put(&stored_for(key_for(kind, name))->facts, fact, texts, count);
}

void add_tables(const char *names)
{
    for (sc_text rest = sc_text_of(names), item; sc_text_next_item(&rest, ' ', &item);) {
        char *name = sc_text_copy(item);
        add(SC_RECORD_TABLE, name, SC_FACT_TABLE, "%.*s|%.*s|BASE TABLE|InnoDB", PARTS(key_for(0, name)));
        add(SC_RECORD_TABLE, name, SC_FACT_COLUMN, "id|1|int|||int|NO");
        add(SC_RECORD_TABLE, name, SC_FACT_COLUMN, "name|2|text|utf8mb4_bin|65535|text|YES");
        add(SC_RECORD_TABLE, name, SC_FACT_INDEX_PART, "PRIMARY|0|1|id");
        free(name);
    }
}

void add_view(const char *name, const char *text)
{
    add(SC_RECORD_TABLE, name, SC_FACT_TABLE, "%.*s|%.*s|VIEW", PARTS(key_for(0, name)));
    add(SC_RECORD_TABLE, name, SC_FACT_VIEW, "%s", text);
}

void add_trigger(const char *table, const char *name, const char *timing, const char *event, const char *body)
{
    add(SC_RECORD_TABLE, table, SC_FACT_TRIGGER, "%s||%s|%s|%s", body, name, event, timing);
}

void add_function(const char *name, const char *body)
{
    add(SC_RECORD_FUNCTION, name, SC_FACT_PROGRAM, "CREATE FUNCTION f(x INT) RETURNS INT %s||utf8mb4", body);
}

void add_procedure(const char *name, const char *body)
{
    add(SC_RECORD_PROCEDURE, name, SC_FACT_PROGRAM, "CREATE PROCEDURE p(OUT x INT) %s||utf8mb4", body);
}

void add_key(const char *child, const char *column, const char *parent, const char *rules)
{
    for (sc_record_kind kind = SC_RECORD_CHILDREN; kind <= SC_RECORD_ALL_KEYS; kind++) {
        const char *name = kind == SC_RECORD_CHILDREN ? parent : ".";
        add(kind, name, SC_FACT_KEY_PART, "%.*s|%.*s|%s|%s|%.*s|%.*s|id", PARTS(key_for(0, child)), column,
            column, PARTS(key_for(0, parent)));
        add(kind, name, SC_FACT_KEY_RULES, "%.*s|%.*s|%s|%s", PARTS(key_for(0, child)), column, rules);
    }
}

static sc_record *decode(sc_text key, sc_text facts)
{
    sc_buffer bytes = {0};
    char rights[16];
    snprintf(rights, sizeof(rights), "%u", account_rights);
    sc_fact_put(&bytes, SC_FACT_HEADING, (sc_text[]){key, sc_text_of(server_version)}, 2);
    sc_fact_put(&bytes, SC_FACT_RIGHTS, (sc_text[]){sc_text_of(rights)}, 1);
    sc_buffer_append_text(&bytes, facts);
    sc_fact_put(&bytes, SC_FACT_END, NULL, 0);
    sc_record *record = sc_record_decode(sc_buffer_text(&bytes));
    assert_non_null(record);
    sc_buffer_free(&bytes);
    return record;
}

static const sc_record *find(void *context, sc_text bytes)
{
    (void)context;
    static const char *const kinds[] = {"table", "function", "procedure", "trigger", "children", "keys"};
    sc_record_key key;
    assert_true(sc_record_key_read(bytes, &key));
    stored *found = stored_for(key);
    bool is_new = found->asked_in != resolution;
    found->asked_in = resolution;
    if (is_new) {
        sc_buffer_printf(&asked, " %s:%.*s", kinds[key.kind], SC_TEXT_ARGUMENTS(key.name));
    }
    if (sc_text_contains_folded(key.name, "unloaded")) {
        return NULL;
    }
    if (found->record == NULL) {
        found->record = decode(bytes, sc_buffer_text(&found->facts));
    }
    if (is_new) {
        sc_record_subjects(found->record, &consulted);
    }
    return found->record;
}

const sc_footprint *resolve(const char *sql)
{
    resolution++;
    sc_buffer_clear(&asked);
    sc_buffer_clear(&consulted);
    sc_footprint_clear(&footprint);
    sc_statement_classify(&statement, resolver.dialect, sc_text_of(sql));
    sc_resolve(&resolver, &statement, &footprint);
    sc_buffer_append_byte(&asked, '\0');
    return &footprint;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

const char *list(const sc_tables *tables)
{
    static char text[1024];
    const char *names[32];
    size_t count = 0;
    for (sc_text rest = sc_buffer_text(tables), name; count < 32 && sc_tables_next(&rest, &name);) {
        names[count++] = name.data;
    }
    qsort(names, count, sizeof(names[0]), compare_names);
    text[0] = '\0';
    for (size_t i = 0, length = 0; i < count; i++) {
        length += (size_t)snprintf(text + length, sizeof(text) - length, "%s%s", i > 0 ? " " : "", names[i]);
    }
    return text;
}

void assert_reads(const char *sql, const char *tables)
{
    const sc_footprint *found = resolve(sql);
    assert_string_equal(found->uncacheable ? found->reason.message : list(&found->reads), tables);
}

void assert_writes(const char *sql, const char *tables)
{
    const sc_footprint *found = resolve(sql);
    assert_string_equal(found->writes_unknown ? found->reason.message : list(&found->writes), tables);
}

void assert_objection(const char *sql, bool writes_unknown, const char *reason)
{
    const sc_footprint *found = resolve(sql);
    if (!found->uncacheable || found->writes_unknown != writes_unknown ||
        !strstr(found->reason.message, reason) || found->lacks_grant != (strstr(reason, " grant") != NULL)) {
        fail_msg("%s: writes_unknown is %d, lacks_grant %d, the reason \"%s\"", sql, found->writes_unknown,
                 found->lacks_grant, found->reason.message);
    }
}

static void free_stored(void *value)
{
    stored *record = value;
    sc_buffer_free(&record->facts);
    sc_record_destroy(record->record);
    free(record);
}

int reset_fixture(void **state)
{
    (void)state;
    sc_map_free(&records, free_stored);
    server_version = "10.11.6-MariaDB";
    account_rights = SC_RIGHT_SELECT_SCHEMA | SC_RIGHT_SELECT_TABLE | SC_RIGHT_TRIGGER | SC_RIGHT_PROCESS;
    resolver = (sc_resolver){.records = {find}, .schema = SC_TEXT("shop"), .dialect = &UTF8};
    return 0;
}
