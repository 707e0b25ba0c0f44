# shellcheck shell=bash
# The checks of ./run lint, which ./run test runs too.

arginfo_is_current() {
    # Each PHP's generator words the header differently, but all record the stub's hash.
    grep -q "Stub hash: $(sha1sum <ext/selectcache.stub.php | cut -d ' ' -f 1)" ext/selectcache_arginfo.h ||
        { echo "ext/selectcache_arginfo.h is out of date: run make arginfo" && false; }
}

run_linters() {
    check clang-format build check-format
    check phpcs phpcs
    check shellcheck shellcheck --external-sources run .ci/run ./*/*.sh
    check arginfo arginfo_is_current
    check 'build with -Werror' build BUILD="$BUILD/strict" WERROR=-Werror all
    check clang-tidy build --keep-going BUILD="$BUILD/strict" WERROR=-Werror tidy
}
