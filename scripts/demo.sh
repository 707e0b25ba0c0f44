#!/bin/bash
# ./run demo
set -euo pipefail
source scripts/common.sh

usage='Usage: ./run demo [--port PORT]'
port=
case $* in
'') ;;
-h | --help) echo "$usage" && exit ;;
--port[=\ ]*)
    port=$*
    port=${port#--port?}
    [[ $port =~ ^[1-9][0-9]{0,4}$ && $port -le 65535 ]] || fail "--port needs a number from 1 to 65535, not '$port'"
    ;;
*) fail "demo does not understand '$*'. $usage" ;;
esac

install_packages build demo
hide_installed_extension
echo "Building"
build all
exec php scripts/demo.php ${port:+"$port"}
