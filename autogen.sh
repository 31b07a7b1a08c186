#!/bin/sh
# Makes ./configure in a checkout. A release tarball has it already.
set -e
cd "$(dirname "$0")"
for tool in autoreconf:autoconf automake:automake libtoolize:libtool; do
    command -v "${tool%:*}" >/dev/null || {
        echo "autogen.sh: ${tool%:*} is missing; install the package ${tool#*:}" >&2
        exit 1
    }
done
autoreconf --install
