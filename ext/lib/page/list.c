/* An address's list of variants is kept in the scope of its pages. It outlives them, so that it can tell a
 * miss which key to wait for, and why the page is gone. */
#include "lib/page/state.h"

#include "lib/base/reader.h"

static void decode(sc_page *page, bool is_found)
{
    sc_buffer_assign(&page->list_bytes, is_found ? page->list_lookup.found->result : SC_TEXT(""));
    sc_variants_decode(&page->list, sc_buffer_text(&page->list_bytes), page->request.read);
    sc_reader refusal = {.rest = page->list.refusal};
    uint64_t reason = sc_reader_number(&refusal);
    sc_report *earlier = &page->earlier;
    sc_report_reclassify(earlier, reason < SC_REASON_COUNT ? (sc_reason)reason : SC_REASON_NONE);
    SC_ERROR_SET(&earlier->detail, "%.*s", SC_TEXT_ARGUMENTS(refusal.rest));
}

static bool recall(sc_page *page)
{
    return sc_lookup_recall(&page->list_lookup, sc_engine_now(page->engine)) == SC_LOOKUP_FOUND;
}

void sc_page_recall_list(sc_page *page)
{
    if (recall(page)) {
        decode(page, true);
    }
}

static bool identify(sc_page *page, const sc_memo_request *memo)
{
    sc_lookup *lookup = &page->list_lookup;
    sc_memo_scope scope = {0};
    sc_text place[] = {memo->file, SC_TEXT("variants")};
    bool is_known = sc_memo_scope_find(&scope, page->engine, place, memo->login, false);
    sc_memo_scope_aim(&scope, page->engine, sc_digest_text(&page->request.address), lookup);
    lookup->ttl = memo->ttl < SC_LONGEST_TTL / 2 ? 2 * memo->ttl : SC_LONGEST_TTL;
    sc_memo_scope_free(&scope);
    return is_known;
}

static bool fetch(sc_page *page, bool only_looks)
{
    sc_lookup *lookup = &page->list_lookup;
    sc_basis_on_catalog(&lookup->basis, SC_TEXT(""));
    lookup->will_claim = !only_looks;
    sc_lookup_status status = sc_lookup_fetch(lookup);
    if (status != SC_LOOKUP_FOUND && status < SC_LOOKUP_NO_CLOCKS && !only_looks) {
        status = sc_lookup_claim(lookup);
    }
    return status == SC_LOOKUP_FOUND;
}

bool sc_page_find_list(sc_page *page, const sc_memo_request *memo)
{
    bool is_known = identify(page, memo);
    decode(page, is_known && (recall(page) || fetch(page, memo->only_looks)));
    return is_known;
}

void sc_page_store_list(sc_page *page)
{
    sc_lookup *lookup = &page->list_lookup;
    const sc_cluster *cluster = lookup->cluster;
    sc_buffer refusal = {0};
    sc_buffer bytes = {0};
    sc_buffer_put_number(&refusal, page->refused.reason);
    sc_buffer_append_text(&refusal, sc_text_of(sc_report_reason(&page->refused)));
    page->list.refusal = sc_buffer_text(&refusal);
    sc_variants_encode(&page->list, &bytes);
    page->list.refusal = SC_TEXT("");

    sc_basis_on_catalog(&lookup->basis, SC_TEXT(""));
    if (sc_clocks_stamp_basis(cluster->clocks, &lookup->basis)) {
        sc_lookup_replace(lookup, sc_buffer_text(&bytes));
    }
    sc_lookup_abandon(lookup);
    sc_buffer_free(&refusal);
    sc_buffer_free(&bytes);
}
