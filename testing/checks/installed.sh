#!/bin/sh
# Builds and runs the example against the installed package, with the shared library and with the static one.
set -e
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
export PKG_CONFIG_PATH="$libdir/pkgconfig" LD_LIBRARY_PATH="$libdir:$LD_LIBRARY_PATH"

"$bindir/pk-test" gemm --n 5
[ -f "$includedir/polykern/droutines.h" ] || exit 0 # the example is in double precision

try() {
    $CC -std=c11 -Wall -Wextra -pedantic -Werror "$srcdir/examples/square.c" $(pkg-config --cflags polykern) "$@" -o "$folder/square"
    [ "$("$folder/square" "$srcdir/examples/example.mtx")" = "the square's first element is 5" ]
}
[ ! -f "$libdir/libpolykern.so" ] || try $(pkg-config --libs polykern)
[ ! -f "$libdir/libpolykern.a" ] || try $(pkg-config --static --libs polykern | sed 's/-lpolykern/-l:libpolykern.a/')
