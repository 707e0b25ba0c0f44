# shellcheck shell=bash
# The checks of ./run lint, which ./run test runs too.

run_linters() {
    check clang-format build check-format
    check phpcs phpcs
    check shellcheck shellcheck --external-sources run .ci/run ./*/*.sh
    check arginfo scripts/arginfo.sh --check
    check 'build with -Werror' build BUILD="$BUILD/strict" WERROR=-Werror all
    check clang-tidy build --keep-going BUILD="$BUILD/strict" WERROR=-Werror tidy
}
