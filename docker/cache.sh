#!/bin/sh
# Starts selectcached on the stack's network, for those who have its login.
set -eu
umask 077
echo "$SELECTCACHE_CREDENTIALS" >/tmp/logins
exec selectcached -l 0.0.0.0 -Y /tmp/logins "$@"
