#!/bin/bash
# ./run bench
set -euo pipefail
source scripts/common.sh

if [[ $* == -h || $* == --help ]]; then
    command -v php >/dev/null || install_packages build
    exec php bench/run.php --help
fi

install_packages build demo peers applications
hide_installed_extension
echo "Building"
build all
exec php -d extension="$SELECTCACHE_BUILD/selectcache.so" bench/run.php "$@"
