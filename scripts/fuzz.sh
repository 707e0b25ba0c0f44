#!/bin/bash
# ./run fuzz [SECONDS] [NAME...]: what a target learns, and any input that breaks it, stays in $BUILD/corpus.
set -euo pipefail
source scripts/common.sh
source scripts/results.sh

fuzz() {
    local program=$BUILD/tests/fuzz/$1_fuzz corpus=$BUILD/corpus/$1 extras=()
    [[ ! -d tests/fuzz/seeds/$1 ]] || extras+=("tests/fuzz/seeds/$1")
    [[ ! -f tests/fuzz/$1.dict ]] || extras+=("-dict=tests/fuzz/$1.dict")
    mkdir -p "$corpus"
    build "$program" &&
        "$program" -max_total_time="$seconds" -timeout=20 -verbosity=0 -print_funcs=0 -print_final_stats=1 \
            -artifact_prefix="$corpus-" "$corpus" "${extras[@]}"
}

seconds=300
if [[ ${1:-} =~ ^[1-9][0-9]*$ ]]; then
    seconds=$1
    shift
fi
(($# > 0)) || set -- tests/fuzz/*_fuzz.c

install_packages build fuzz
for target in "$@"; do
    name=$(basename "${target%.c}" _fuzz)
    [[ -f tests/fuzz/${name}_fuzz.c ]] || fail "there is no tests/fuzz/${name}_fuzz.c"
    check "$name" fuzz "$name"
done
summarize
