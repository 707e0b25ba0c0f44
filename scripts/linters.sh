# shellcheck shell=bash
# The checks of ./run lint, which ./run test runs too.

# check_with PROGRAM COMMAND...
check_with() {
    if command -v "$1" >/dev/null; then check "$@"; else record SKIPPED "$1, which this system does not have"; fi
}

run_linters() {
    install_packages build lint
    if grep -q bookworm /etc/os-release; then
        install_packages style
    fi
    check_with clang-format-14 build check-format
    check_with phpcs phpcs
    check shellcheck shellcheck --external-sources run .ci/run ./*/*.sh
    check arginfo scripts/arginfo.sh --check
    check 'build with -Werror' build --always-make WERROR=-Werror all
    check clang-tidy build --keep-going tidy
}
