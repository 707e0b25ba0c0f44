#!/bin/bash
# ./run breaks [NAME...]: the copy of the sources, and what is built from it, stay in $BUILD/breaks.
set -euo pipefail
source scripts/common.sh

install_packages build test
exec php tests/breaks/run.php "$@"
