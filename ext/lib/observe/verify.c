#include "lib/observe/verify.h"

#include <sodium.h>

#include "lib/analysis/fingerprint.h"

bool sc_verify_picks(double share)
{
    return share >= 1 || randombytes_random() < share * UINT32_MAX;
}

void sc_verify_expect(sc_expectation *expected, const sc_codec *codec, sc_text result, sc_basis basis)
{
    expected->is_set = true;
    expected->codec = codec;
    expected->fingerprint = sc_fingerprint(codec, result);
    sc_basis_assign(&expected->basis, basis);
}

/* By a reading from after the database's rows. */
static bool may_have_met_write(const sc_cluster *cluster, sc_basis basis)
{
    return basis.clocks.length > 0 &&
           (!sc_verdict_holds(sc_clocks_check(cluster->clocks, &basis, SC_RULES_ALL)) ||
            sc_clocks_suspect_write(cluster->clocks, basis.clocks));
}

sc_comparison sc_verify_compare(const sc_expectation *expected, const sc_cluster *cluster, sc_text result)
{
    if (!expected->is_set || result.data == NULL || cluster->ring == NULL) {
        return SC_NOT_COMPARED;
    }
    bool agree = sc_fingerprint(expected->codec, result) == expected->fingerprint ||
                 may_have_met_write(cluster, sc_basis_of(&expected->basis));
    return agree ? SC_ROWS_AGREE : SC_ROWS_DIFFER;
}
