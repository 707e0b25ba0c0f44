#!/bin/bash
# Prints the arginfo header of ext/selectcache.stub.php.
# PHP's generator downloads its parser unless one lies beside it, so a copy runs next to Debian's.
set -euo pipefail

generator=$(php-config --extension-dir)/build/gen_stub.php
parser_version=$(sed -n 's/^ *[$]version = "\(.*\)";/\1/p' "$generator")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cp "$generator" "$(dirname "$0")/../ext/selectcache.stub.php" "$scratch"
mkdir "$scratch/PHP-Parser-$parser_version"
ln -s /usr/share/php "$scratch/PHP-Parser-$parser_version/lib"
php "$scratch/gen_stub.php" "$scratch/selectcache.stub.php" | sed '/^Saved /d' >&2
cat "$scratch/selectcache_arginfo.h"
