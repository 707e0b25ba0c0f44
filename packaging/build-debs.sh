#!/bin/bash
# Builds the Debian packages into the given folder, from a copy of the sources.
set -euo pipefail

command -v dh_php >/dev/null || { echo "make deb needs: apt install build-essential debhelper dh-php" >&2 && exit 1; }

output=$1
tree=$output/selectcache
rm -rf "$tree"
mkdir -p "$tree"
cp -a CHANGELOG.md Makefile README.md VERSION cli docs ext follow scripts server wordpress packaging/debian "$tree"
cp LICENSE "$tree/debian/copyright"
cat >"$tree/debian/changelog" <<TEXT
selectcache ($(cat VERSION)) unstable; urgency=medium

  * Release $(cat VERSION).

 -- $(sed -n 's/^Maintainer: //p' packaging/debian/control)  $(date -R -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")
TEXT

# The outer make's variables, BUILD among them, are not meant for the copy.
env -C "$tree" -u MAKEFLAGS -u BUILD dpkg-buildpackage --build=binary --no-sign
rm -rf "$tree"
ls "$output"/*.deb
