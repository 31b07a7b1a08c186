#!/bin/sh
# Builds and runs the examples against the installed package alone.
set -e
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
export PKG_CONFIG_PATH="$libdir/pkgconfig" LD_LIBRARY_PATH="$libdir:$LD_LIBRARY_PATH"

"$bindir/pk-test" gemm --n 5

cp "$srcdir"/examples/kernel/z* "$srcdir/examples/kernel/Makefile" "$folder"
PATH="$bindir:$PATH" MAKEFLAGS='' make -s -C "$folder" >"$folder/log"
[ "$(grep -c 'on the CPU: right' "$folder/log")" = "$("$bindir/pk-generate" --list-types | tr , '\n' | wc -l)" ]

[ -f "$includedir/polykern/droutines.h" ] || exit 0 # the example is in double precision

try() {
    $CC -std=c11 -Wall -Wextra -pedantic -Werror "$srcdir/examples/square.c" $(pkg-config --cflags polykern) "$@" -o "$folder/square"
    [ "$("$folder/square" "$srcdir/examples/example.mtx")" = "the square's first element is 5" ]
}
[ ! -f "$libdir/libpolykern.so" ] || try $(pkg-config --libs polykern)
[ ! -f "$libdir/libpolykern.a" ] || try $(pkg-config --static --libs polykern | sed 's/-lpolykern/-l:libpolykern.a/')
