#!/bin/bash
# ./run lint
set -euo pipefail
source scripts/common.sh
source scripts/results.sh
source scripts/linters.sh

(($# == 0)) || fail "lint takes no arguments"
run_linters
summarize
