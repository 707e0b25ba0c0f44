#!/bin/bash
# Installs Debian packages, as root, without starting the services that come with them, now or at boot.
set -euo pipefail

policy=/usr/sbin/policy-rc.d
if [[ ! -e $policy ]]; then
    trap 'rm -f "$policy"' EXIT
    printf '#!/bin/sh\nexit 101\n' >"$policy"
    chmod +x "$policy"
fi

services_at_boot() {
    find /etc/systemd/system -path '*/multi-user.target.wants/*.service' 2>/dev/null || true
}

already_enabled=$(services_at_boot)
export DEBIAN_FRONTEND=noninteractive
# A broken third-party source fails the update, though Debian's own lists have arrived.
apt-get update || true
apt-get -o DPkg::Lock::Timeout=300 install --yes --no-install-recommends --no-remove "$@"
# Otherwise nginx would listen on port 80 of every interface after the next boot.
services_at_boot | { grep -vxF "$already_enabled" || true; } | xargs -r rm --verbose
