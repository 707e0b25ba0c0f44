/* INSERT, REPLACE, UPDATE, DELETE and LOAD: which tables they change, and by which events. */
#include "lib/sql/scan.h"

static void skip_options(sc_scan *scan)
{
    while (sc_scan_take(scan, SC_WORD_LOW_PRIORITY) || sc_scan_take(scan, SC_WORD_HIGH_PRIORITY) ||
           sc_scan_take(scan, SC_WORD_DELAYED) || sc_scan_take(scan, SC_WORD_IGNORE)) {
        /* MySQL takes the word and ignores it. */
        scan->statement->lands_later |=
            scan->previous.keyword == SC_WORD_DELAYED && sc_scan_dialect(scan)->mariadb;
    }
}

/* Gives `events` to the members that `qualifier` may mean: all of them if it is empty or fits none. */
static void mark_members(sc_scan *scan, sc_text qualifier, unsigned events)
{
    sc_name *names = scan->statement->names;
    bool found = false;
    for (size_t i = 0; i < scan->member_count && qualifier.length > 0; i++) {
        const sc_member *member = &scan->members[i];
        bool fits = sc_text_equal_folded(qualifier, member->alias) ||
                    sc_text_equal_folded(qualifier, names[member->name].name);
        names[member->name].flags |= fits || member->alias_unknown ? events : 0;
        found |= fits;
    }
    for (size_t i = 0; i < scan->member_count && !found; i++) {
        names[scan->members[i].name].flags |= events;
    }
}

/* Reads `column = value, ...` and all that follows it. */
static void scan_assignments(sc_scan *scan, unsigned events)
{
    do {
        if (!sc_scan_is_name(&scan->token) && scan->token.symbol != '.') {
            break; /* what follows MariaDB's RETURNING looks like more of the list */
        }
        if (scan->next.symbol != '(') {
            sc_name column = sc_scan_take_name(scan);
            mark_members(scan, column.schema, events);
            sc_scan_add_name(scan, (sc_name){SC_TEXT(""), column.name, 0},
                             scan->token.symbol == '(' ? SC_NAME_FUNCTION : SC_NAME_COLUMN);
        }
        sc_scan_query(scan, SC_STOP_COMMA | SC_STOP_CLAUSE);
    } while (sc_scan_take_symbol(scan, ','));
    sc_scan_query(scan, 0);
}

static void scan_insert(sc_scan *scan, unsigned events)
{
    skip_options(scan);
    sc_scan_take(scan, SC_WORD_INTO);
    scan->in_target = true;
    size_t target = sc_scan_add_name(scan, sc_scan_take_name(scan), SC_NAME_TABLE | events);
    scan->in_target = false;
    sc_scan_query(scan, SC_STOP_CHANGE);
    if (sc_scan_take(scan, SC_WORD_UPDATE)) {
        scan->statement->names[target].flags |= SC_NAME_UPDATE;
        scan->member_count = 0;
        scan_assignments(scan, 0);
    }
}

/* FOR PORTION OF cuts rows in pieces, and inserts the pieces that lie outside the period. */
static unsigned portion_events(const sc_scan *scan)
{
    sc_lexer ahead = scan->lexer;
    sc_token token = {scan->next.kind, scan->next.text};
    for (int i = 0; i < 5; i++, token = sc_lexer_next(&ahead)) {
        if (sc_text_equal_folded(token.text, SC_TEXT("portion"))) {
            return SC_NAME_INSERT | SC_NAME_UPDATE;
        }
    }
    return 0;
}

static void scan_update(sc_scan *scan)
{
    skip_options(scan);
    unsigned events = SC_NAME_UPDATE | portion_events(scan);
    sc_scan_join(scan, SC_STOP_SET);
    sc_scan_expect(scan, sc_scan_take(scan, SC_WORD_SET));
    scan_assignments(scan, events);
}

/* `a, b.*, s.c`: aliases or tables of the join that follows. Gives the last, and how many there were. */
static size_t take_targets(sc_scan *scan, sc_name_list *targets, sc_name *last)
{
    size_t count = 0;
    do {
        *last = sc_scan_take_name(scan);
        sc_scan_take_symbol(scan, '*');
        sc_name_list_add(targets, last->name);
        count++;
    } while (sc_scan_take_symbol(scan, ','));
    return count;
}

static void scan_delete(sc_scan *scan)
{
    do {
        skip_options(scan);
    } while (sc_scan_take(scan, SC_WORD_QUICK));
    bool from_first = sc_scan_take(scan, SC_WORD_FROM);
    sc_name_list targets;
    targets.count = 0;
    sc_name last;
    scan->lost |= take_targets(scan, &targets, &last) > SC_SCAN_MOST_NAMES;
    /* MariaDB's DELETE HISTORY FROM t reads as a target that fits no table, and so means them all. */
    if (sc_scan_take(scan, from_first ? SC_WORD_USING : SC_WORD_FROM)) {
        sc_scan_join(scan, 0);
        for (size_t i = 0; i < targets.count; i++) {
            mark_members(scan, targets.names[i], SC_NAME_DELETE);
        }
        return;
    }
    bool portion = scan->token.keyword == SC_WORD_FOR;
    sc_scan_expect(scan, from_first && targets.count <= 1);
    sc_scan_add_name(scan, last,
                     SC_NAME_TABLE | SC_NAME_DELETE | (portion ? SC_NAME_INSERT | SC_NAME_UPDATE : 0));
    sc_scan_query(scan, 0);
}

static sc_statement_kind scan_load(sc_scan *scan)
{
    if (scan->token.keyword == SC_WORD_INDEX) {
        return SC_STATEMENT_HARMLESS;
    }
    unsigned events = SC_NAME_INSERT;
    for (; !sc_scan_at_end(scan) && !sc_scan_take(scan, SC_WORD_TABLE); sc_scan_advance(scan)) {
        events |= scan->token.keyword == SC_WORD_REPLACE ? SC_NAME_DELETE : 0;
    }
    sc_scan_add_name(scan, sc_scan_take_name(scan), SC_NAME_TABLE | events);
    while (sc_scan_skip_to(scan, SC_WORD_SET) &&
           (scan->previous.keyword == SC_WORD_CHARACTER || scan->previous.keyword == SC_WORD_CHAR)) {
        sc_scan_advance(scan);
    }
    sc_scan_query(scan, 0);
    return SC_STATEMENT_WRITE;
}

sc_statement_kind sc_scan_change(sc_scan *scan)
{
    sc_keyword verb = scan->token.keyword;
    scan->statement->inserts = verb != SC_WORD_UPDATE && verb != SC_WORD_DELETE;
    sc_scan_advance(scan);
    switch (verb) {
    case SC_WORD_LOAD:
        return scan_load(scan);
    case SC_WORD_UPDATE:
        scan_update(scan);
        break;
    case SC_WORD_DELETE:
        scan_delete(scan);
        break;
    default:
        scan_insert(scan, verb == SC_WORD_REPLACE ? SC_NAME_INSERT | SC_NAME_DELETE : SC_NAME_INSERT);
    }
    return SC_STATEMENT_WRITE;
}
