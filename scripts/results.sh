# shellcheck shell=bash
# Counts results. Each is a line of $RESULTS: PASSED, SKIPPED or a kind of failure, a tab, and a name.

RESULTS=$(mktemp)
trap 'rm -rf "$RESULTS" "$RESULTS".*' EXIT

record() {
    printf '%s\t%s\n' "$1" "$2" >>"$RESULTS"
}

# check NAME COMMAND...: one result, which is the command's.
check() {
    local outcome=PASSED started=$SECONDS
    "${@:2}" || outcome=FAILED
    echo "$outcome $1 ($((SECONDS - started)) s)"
    record $outcome "$1"
}

# Prints the totals, and succeeds if something ran and nothing failed.
summarize() {
    awk -F '\t' '
        $1 == "PASSED" { passed++; next }
        { print }
        $1 == "SKIPPED" { skipped++; next }
        { failed++ }
        END {
            if (skipped) print skipped " skipped"
            print passed + 0 " passed, " failed + 0 " failed"
            exit failed || !(passed + skipped)
        }' "$RESULTS"
}
