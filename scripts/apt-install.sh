#!/bin/bash
# Installs Debian packages, as root, without starting the services that come with them.
set -euo pipefail

policy=/usr/sbin/policy-rc.d
if [[ ! -e $policy ]]; then
    trap 'rm -f "$policy"' EXIT
    printf '#!/bin/sh\nexit 101\n' >"$policy"
    chmod +x "$policy"
fi

export DEBIAN_FRONTEND=noninteractive
# A broken third-party source fails the update, though Debian's own lists have arrived.
apt-get update || true
apt-get -o DPkg::Lock::Timeout=300 install --yes --no-install-recommends --no-remove "$@"
