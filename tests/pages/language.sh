#!/bin/bash
# Runs PHP's own language tests with selectcache.pages = 1, and fails if one of them passes only without it.
# Those that send a request need php-cgi.
# After `make`: tests/pages/language.sh PHP_SOURCE [-d NAME=VALUE]...
set -euo pipefail

[[ -f ${1:-}/run-tests.php ]] || {
    echo "Usage: $0 PHP_SOURCE [-d NAME=VALUE]..., where PHP_SOURCE is the source folder of this PHP's version" >&2
    exit 2
}
extension=$(realpath "${SELECTCACHE_EXTENSION:-build/selectcache.so}")
php=$(command -v "${SELECTCACHE_PHP:-php}")
settings=("${@:2}")
"$php" -n -d "extension=$extension" -r 'exit((int) !extension_loaded("selectcache"));'
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$1"

# failures PAGES LIST
failures() {
    "$php" run-tests.php -q -p "$php" -j"${JOBS:-$(nproc)}" -n -d "extension=$extension" -d "selectcache.pages=$1" \
        "${settings[@]}" -r "$2" -W "$work/results$1" >"$work/log" || true
    sed -En 's/^(FAILED|BORKED|LEAKED)\t//p' "$work/results$1" | sort
}

{
    find Zend/tests tests/{basic,classes,func,lang,output} ext/filter/tests -name '*.phpt'
    grep -rlE --include='*.phpt' -e '[$](_GET|_COOKIE|_SERVER|_REQUEST|_ENV|GLOBALS|[$])' \
        -e '(assert|compact|extract|getenv|key_exists|get_defined_vars)[(]' \
        ext/standard/tests/{array,assert,general_functions,strings}
} >"$work/tests"

failures 1 "$work/tests" >"$work/with"
passed=$(grep -c ^PASSED "$work/results1")
: >"$work/without"
[[ ! -s $work/with ]] || failures 0 "$work/with" >"$work/without"
echo "$passed passed, $(wc -l <"$work/without") fail with pages = 0 too"
! comm -23 "$work/with" "$work/without" | sed 's/^/fails only with pages = 1: /' | grep .
