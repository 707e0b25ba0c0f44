#!/bin/bash
# ./run bench
set -euo pipefail
source scripts/common.sh

install_packages build demo peers
echo "Building"
build all
exec php -d extension="$SELECTCACHE_BUILD/selectcache.so" bench/run.php "$@"
