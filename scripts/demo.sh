#!/bin/bash
# ./run demo
set -euo pipefail
source scripts/common.sh

install_packages build demo
echo "Building"
build all
exec php scripts/demo.php "$@"
