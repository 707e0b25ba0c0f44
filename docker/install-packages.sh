#!/bin/sh
# Installs Debian packages in an image, and leaves no lists or archives in the layer.
set -eu
apt-get update --quiet=2 --option Acquire::Languages=none
DEBIAN_FRONTEND=noninteractive apt-get install --quiet=2 --no-install-recommends \
    --option Dpkg::Options::=--force-unsafe-io "$@" >/dev/null
apt-get clean
rm -rf /var/lib/apt/lists/*
