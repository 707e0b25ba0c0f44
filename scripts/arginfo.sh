#!/bin/bash
# Prints the arginfo header of ext/selectcache.stub.php. With --check, tells whether the committed one is current.
set -euo pipefail
cd "$(dirname "$0")/../ext"

# The stub as PHP's generator can read it: without declare(), and without the generic types meant for editors.
plain_stub() {
    sed -E '/^declare\(/d; s/@(param|return|var) [a-z]+<.*>//' selectcache.stub.php
}

if [[ ${1:-} == --check ]]; then
    # Each PHP's generator words the header differently, but all record the stub's hash.
    grep -q "Stub hash: $(plain_stub | sha1sum | cut -d ' ' -f 1)" selectcache_arginfo.h && exit
    echo "ext/selectcache_arginfo.h is out of date: run make arginfo" >&2
    exit 1
fi

# The generator downloads its parser unless one lies beside it, so a copy runs next to Debian's.
generator=$(php-config --extension-dir)/build/gen_stub.php
parser_version=$(sed -n 's/^ *[$]version = "\(.*\)";/\1/p' "$generator")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cp "$generator" "$scratch"
plain_stub >"$scratch/selectcache.stub.php"
mkdir "$scratch/PHP-Parser-$parser_version"
ln -s /usr/share/php "$scratch/PHP-Parser-$parser_version/lib"
php "$scratch/gen_stub.php" "$scratch/selectcache.stub.php" | sed '/^Saved /d' >&2
cat "$scratch/selectcache_arginfo.h"
