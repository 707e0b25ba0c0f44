#!/bin/sh
# Runs the page benchmark. Its files go to a volume that nginx serves, since this container does not last.
set -eu
SELECTCACHE_BUILD=/results php /shop/bench/run.php pages --url http://web:8080 "$@"
echo "The chart is at $SHOP_URL/bench/pages.svg"
