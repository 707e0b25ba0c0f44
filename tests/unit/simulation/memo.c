#include "memo.h"

#include <assert.h>
#include <stdio.h>

enum {
    DEEPEST = 4,
};

static void append(memo_value *value, const char *text, const char *end)
{
    size_t length = strlen(value->text);
    snprintf(value->text + length, sizeof(value->text) - length, "%s%s", text, end);
}

/* Returns what follows the recipe's results. */
static const char *judge_parts(worker *self, const recipe *code, const char *parts)
{
    parts = code->inner != NULL ? judge_parts(self, code->inner, parts) : parts;
    for (size_t i = 0; i < code->read_count; i++) {
        result given;
        size_t length = strcspn(parts, "|");
        snprintf(given.text, sizeof(given.text), "%.*s", (int)length, parts);
        worker_judge(self, code->reads[i], &given, code->key);
        parts += length + (parts[length] != '\0');
    }
    return parts;
}

static memo_value compute(worker *self, const recipe *code, sc_memo *memo)
{
    sc_memos outer = self->memos;
    sc_memo *items[DEEPEST];
    assert(outer.count < DEEPEST);
    for (size_t i = 0; i < outer.count; i++) {
        items[i] = outer.items[i];
    }
    items[outer.count] = memo;
    self->memos = (sc_memos){items, outer.count + 1};
    memo_value value = code->inner != NULL ? worker_memoize(self, code->inner) : (memo_value){""};
    for (size_t i = 0; i < code->read_count; i++) {
        append(&value, worker_run(self, code->reads[i]).text, "|");
    }
    self->memos = outer;
    return value;
}

memo_value worker_memoize(worker *self, const recipe *code)
{
    /* A memo's scope holds the login, but not the account that the database picks for it by the host. */
    sc_memo_request request = {.key = sc_text_of(code->key),
                               .file = SC_TEXT("index.php"),
                               .host = self->link.has_account_of_host ? SC_TEXT("intranet") : SC_TEXT("shop"),
                               .ttl = 300,
                               .outer = self->memos};
    worker_begin_call(self, code->key);
    sc_text found;
    sc_memo *memo = sc_memo_begin(self->engine, &request, &found);
    memo_value value;
    scene.memos++;
    if (found.data != NULL) {
        snprintf(value.text, sizeof(value.text), "%.*s", SC_TEXT_ARGUMENTS(found));
        scene.memo_hits++;
        scene.revivals += sc_memo_report(memo)->reason == SC_REASON_MEMO_REVIVED;
        judge_parts(self, code, value.text);
    } else {
        value = compute(self, code, memo);
        sc_memo_end(memo, sc_text_of(value.text), SC_REASON_NONE);
    }
    TRACE("%s has \"%s\" for %s: %s", self->process.name, value.text, code->key,
          sc_report_reason(sc_memo_report(memo)));
    sc_memo_release(memo);
    return value;
}
