#!/bin/sh
# Builds and runs the examples against the installed package alone.
set -e
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
export PKG_CONFIG_PATH="$libdir/pkgconfig" LD_LIBRARY_PATH="$libdir:$LD_LIBRARY_PATH"

c="$CC -std=c11 -Wall -Wextra -pedantic -Werror"
also=
expect() { # COMPILER PACKAGE EXAMPLE OUTPUT [LAUNCHER...]: with the shared libraries, and with the static ones
    compile="$1 $srcdir/examples/$3 -o $folder/example $(pkg-config --cflags "$2")"
    package=$2 output=$4
    shift 4
    for suffix in so a; do
        [ -f "$libdir/libpolykern.$suffix" ] || continue
        libraries=$(pkg-config --libs "$package")
        [ $suffix = so ] || libraries=$(pkg-config --static --libs "$package" | sed 's/-l\(polykern[a-z_]*\)/-l:lib\1.a/g')
        $compile $libraries $also
        [ "$("$@" "$folder/example")" = "$output" ] || { echo "FAILED: $compile $libraries"; exit 1; }
    done
}

if [ -n "$TESTERS" ]; then
    "$bindir/pk-test" gemm --n 5
    [ "$("$bindir/pk-generate" --version)" = "$("$bindir/pk-test" --version)" ]
fi
[ -f "$docdir/LICENSE" ] && [ -f "$docdir/docs/reference.md" ] || { echo "FAILED: the licence or the manual is missing"; exit 1; }
[ ! -f "$includedir/polykern/dualroutines.h" ] || expect "$c" polykern types/slope.c "x^2 = 9, with the slope 6"

cp "$srcdir"/examples/kernel/z* "$srcdir/examples/kernel/Makefile" "$folder"
PATH="$bindir:$PATH" MAKEFLAGS='' make -s -C "$folder" >"$folder/log"
[ "$(grep -c 'on the CPU: right' "$folder/log")" = "$("$bindir/pk-generate" --list-types | tr , '\n' | wc -l)" ]

[ -f "$includedir/polykern/droutines.h" ] || exit 0 # the other examples run in double precision

mkdir "$folder/cg"
cp "$srcdir"/examples/cg/*.[ch] "$srcdir/examples/cg/Makefile" "$folder/cg"
PATH="$bindir:$PATH" MAKEFLAGS='' make -s -C "$folder/cg"
cg() { # TYPE TOLERANCE FILE VERDICT
    [ ! -f "$includedir/polykern/$1routines.h" ] || "$folder/cg/cg" --type "$1" --tolerance "$2" "$3" | tail -n 1 | grep "^$4"
}
awk 'BEGIN { print "%%MatrixMarket matrix coordinate real symmetric\n50 50 99\n1 1 2.1"
             for (i = 2; i <= 50; i++) print i, i, 2 + i / 7 "\n" i, i - 1, -0.9 }' >"$folder/chain.mtx"
for matrix in "$folder/chain.mtx" ${PK_TEST_MATRICES:+"$PK_TEST_MATRICES/bcsstk16.mtx"}; do
    cg d 1e-13 "$matrix" solved
    cg d 1e-28 "$matrix" stalled
    cg dd 1e-28 "$matrix" solved
done
if [ -n "$PK_TEST_MATRICES" ]; then
    cg z 1e-13 "$PK_TEST_MATRICES/mhd1280b.mtx" solved
    cg zz 1e-28 "$PK_TEST_MATRICES/mhd1280b.mtx" solved
fi

expect "$c" polykern first.c "$(printf '7 10\n15 22')"
expect "$c" polykern square.c "the square's first element is 5" env -C "$srcdir/examples"
expect "$c" polykern solve.c "1 2 3" env -C "$srcdir/examples"
"$bindir/pk-solve" "$folder/chain.mtx" | grep '^Solved'
[ ! -f "$libdir/pkgconfig/polykern-fortran.pc" ] ||
    expect "$FC -O2" polykern-fortran fortran/csr.f90 "$(printf 'A x   =  -1.0   6.0  19.0\nA^T x =  14.0   6.0  14.0')"

[ -n "$MPIEXEC" ] && [ -f "$libdir/pkgconfig/polykern-tile.pc" ] || exit 0
STARPU_HOME=$folder
. "$srcdir/testing/scripts/ranks.sh"
also=$MPI_FLAGS
expect "$c" polykern-tile tiles.c "the last unknown is 999.000000" on_ranks 2
[ -z "$TESTERS" ] || "$bindir/pk-tile-test" gemm --type d --n 9
