#!/bin/bash
# ./run test: everything that CI runs, or just the named tests.
set -euo pipefail
source scripts/common.sh
source scripts/results.sh

# The commit of the last release.
RELEASE=9fab178

usage() {
    cat <<'TEXT'
Usage: ./run test [OPTION...] [PATH...]
A PATH is a .phpt file, a NAME_test.c file, or a folder of them. Without one, everything runs.

  --slow             also run the tests that are too slow for CI
  --mysql            use MySQL 8.4, installed from conda-forge with micromamba
  --mysqld PROGRAM   use this MySQL or MariaDB server
  --memcached        use stock memcached in place of selectcached
  --valgrind         run PHP under valgrind
  --php-config PATH  build the extension for this PHP, and test with it
TEXT
}

use_mysql() {
    local prefix=$SELECTCACHE_BUILD/mysql-8.4
    if [[ ! -x $prefix/bin/mysqld ]]; then
        command -v micromamba >/dev/null || fail "--mysql needs micromamba; or name a server with --mysqld"
        micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge mysql-server=8.4
    fi
    export SELECTCACHE_MYSQLD=$prefix/bin/mysqld
}

# The harness starts every program through setpriv, and puts only PHP under valgrind itself.
use_valgrind() {
    export SELECTCACHE_VALGRIND=1
    export VALGRIND_OPTS="--trace-children-skip=*/setpriv --suppressions=$PWD/tests/valgrind.supp"
}

program() {
    command -v "$1" || fail "there is no program '$1'"
}

parse_options() {
    while (($# > 0)); do
        case $1 in
        --*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" && continue ;;
        --slow) export SELECTCACHE_SLOW_TESTS=1 ;;
        --mysql) use_mysql ;;
        --mysqld)
            SELECTCACHE_MYSQLD=$(program "${2:-}")
            SELECTCACHE_MYSQLD=$(realpath "$SELECTCACHE_MYSQLD")
            export SELECTCACHE_MYSQLD
            shift
            ;;
        --memcached) export SELECTCACHE_MEMCACHED=1 ;;
        --valgrind) use_valgrind ;;
        --php-config)
            php_config=$(program "${2:-}")
            shift
            ;;
        -h | --help) usage && exit ;;
        -*) fail "unknown option '$1'; ./run test --help lists them" ;;
        *) if [[ -e $1 ]]; then paths+=("$(realpath --relative-to=. "$1")"); else fail "there is no test '$1'"; fi ;;
        esac
        shift
    done
}

build_product() {
    local folder=$SELECTCACHE_BUILD
    [[ $php_config == php-config ]] || folder+=/php-$("$php_config" --version)
    SELECTCACHE_PHP=$("$php_config" --php-binary)
    export SELECTCACHE_PHP SELECTCACHE_PHP_CONFIG=$php_config SELECTCACHE_EXTENSION=$folder/selectcache.so
    build programs && build BUILD="$(realpath -m --relative-to=. "$folder")" PHP_CONFIG="$php_config" extension
}

# Builds the last release, once, for the tests of the upgrade from it. They skip without it.
build_release() {
    [[ ! -f $SELECTCACHE_RELEASE/selectcache.so ]] || return 0
    git cat-file -e "$RELEASE^{commit}" 2>/dev/null || return 0
    mkdir -p "$SELECTCACHE_RELEASE/source"
    git archive "$RELEASE" | tar -xC "$SELECTCACHE_RELEASE/source"
    build -C "$SELECTCACHE_RELEASE/source" BUILD=build PHP_CONFIG="$php_config" CFLAGS=-O1 all &&
        cp "$SELECTCACHE_RELEASE"/source/build/selectcache{d,.so} "$SELECTCACHE_RELEASE"
}

run_unit_test() {
    local program=$BUILD/${1%.c} output
    if output=$(build "$program" 2>&1 && "$program" 2>&1); then
        sed -n "s|^\[ *OK \] |PASSED\t$1: |p" <<<"$output" >>"$RESULTS"
        echo "PASSED $1"
        grep -v '^\[' <<<"$output" | sed 's/^/    /' || true
    else
        echo "$output"
        record FAILED "$1"
    fi
}

run_unit_tests() {
    local sources source
    mapfile -t sources < <(find "$@" -name '*_test.c' | sort)
    ((${#sources[@]} > 0)) || return 0
    # All at once, to use every core. One that does not build is reported when its turn comes.
    source=("${sources[@]/#/$BUILD/}")
    build --keep-going "${source[@]%.c}" &>/dev/null || true
    for source in "${sources[@]}"; do
        run_unit_test "$source"
    done
}

# Drops what PHP's runner says about itself, and its totals, which are only a part of ours.
without_banners() {
    sed -Eu '1,/^Running selected tests/d; /^(={69}|-{69})$/d; /^(Number of tests|Tests [a-z]+|Time taken) +:/d'
}

# run_phpt LABEL PATH...
run_phpt() {
    local tests runner status=0 results=$RESULTS.$BASHPID
    mapfile -t tests < <(find "${@:2}" -name '*.phpt' | sort)
    ((${#tests[@]} > 0)) || return 0
    # The runner writes beside itself, which only root may do where it is installed.
    runner=$results.runner/run-tests.php
    install -D "$(php-config --extension-dir)/build/run-tests.php" "$runner"
    : >"$results"
    php scripts/phpt.php "$runner" "$results" "${tests[@]}" | without_banners || status=$?
    ((status < 128)) || exit $status
    sed "s|\t$PWD/|\t|; s|\$|$1|" "$results" >>"$RESULTS"
    (($(wc -l <"$results") >= ${#tests[@]})) || record FAILED "the .phpt runner ended early$1"
}

run_everything() {
    build_release &
    local release_build=$!

    source scripts/linters.sh
    run_linters
    check build build_product
    run_unit_tests tests
    wait $release_build || record FAILED 'building the last release'
    run_phpt '' tests
    if [[ -z ${SELECTCACHE_MEMCACHED:-} ]]; then
        echo "The tests of freshness and of the cache servers again, on stock memcached"
        SELECTCACHE_MEMCACHED=1 run_phpt ' on memcached' tests/pages/one_render_* \
            tests/ext/{cache,differential,faults,freshness,host,memoize,race,sealing,stampedes,transactions}
    fi
}

paths=()
php_config=php-config
parse_options "$@"
install_packages build demo peers test ${SELECTCACHE_VALGRIND:+valgrind} ${SELECTCACHE_SLOW_TESTS:+slow}
[[ $php_config != php-config ]] || hide_installed_extension
export SELECTCACHE_RELEASE=${SELECTCACHE_RELEASE:-$SELECTCACHE_BUILD/$RELEASE-php-$("$php_config" --version)}

if ((${#paths[@]} == 0)); then
    run_everything
else
    [[ -n $(find "${paths[@]}" -name '*.phpt' -o -name '*_test.c') ]] || fail "there is no test in ${paths[*]}"
    run_unit_tests "${paths[@]}"
    if [[ -n $(find "${paths[@]}" -name '*.phpt') ]]; then
        if grep -rq 'Release::' "${paths[@]}"; then
            build_release || record FAILED 'building the last release'
        fi
        if build_product; then run_phpt '' "${paths[@]}"; else record FAILED build; fi
    fi
fi
summarize
