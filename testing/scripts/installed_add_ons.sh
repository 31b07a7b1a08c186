#!/bin/sh
# Builds add-ons against the installed package alone, and uses them. With PK_BACKEND=cuda or hip, they run there.
set -e
for needed in "$libdir/libpolykern.so" "$includedir/polykern/sroutines.h" "$includedir/polykern/droutines.h"; do
    [ -f "$needed" ] || exit 0
done
srcdir=$(cd "$srcdir" && pwd)
sources=$srcdir/testing/add_on
folder=$(mktemp -d) && folder=$(realpath "$folder") && cd "$folder" || exit 99
trap 'rm -rf "$folder"' EXIT
fail() { echo "FAILED: $*"; exit 1; }
refused() { # MESSAGE COMMAND...
    message=$1
    shift
    "$@" >log 2>&1 && fail "$* succeeded" || [ $? -lt 128 ] || fail "$* crashed"
    grep -q -- "$message" log || fail "$* said: $(cat log)"
}

export PK_BACKEND="${PK_BACKEND:-cpu}" CFLAGS=-Og FCFLAGS=-O0 LD_LIBRARY_PATH="$libdir:$LD_LIBRARY_PATH"
export PKG_CONFIG_PATH="$libdir/pkgconfig:$folder/one/lib/pkgconfig:$folder/two/lib/pkgconfig"
add="$bindir/pk-add-type $([ "$PK_BACKEND" != cpu ] || echo --no-gpu)"
c="$CC -std=c11 -Wall -Wextra -pedantic -Werror"
run() { # COMPILER SOURCE PACKAGE...
    compile="$1 $sources/$2 -o program"
    shift 2
    $compile $(pkg-config --cflags --libs "$@") && ./program || fail "$compile"
}

## An installation that has been moved

mkdir moved
tar -c -f - "$bindir/pk-add-type" "$pkgdatadir" "$libdir"/libpolykern.so* 2>/dev/null | tar -x -f - -C moved
"moved$bindir/pk-add-type" ${add#* } --no-tile --no-fortran --no-testers "$sources/min_plus.h" --prefix one
readelf -d one/lib/libpolykern_minplustest.so | grep -qF "$folder/moved$libdir" || fail "the moved installation was not used"
run "$c -O2 -Wl,--as-needed" by_name.c polykern-minplustest

## Another build of the library refuses it, before the program starts

sed -i 's/_BUILD_......../_BUILD_00000000/g' "$(realpath "moved$libdir/libpolykern.so")"
refused "Run_pk_add_type_again' not found.*libpolykern_minplustest" env LD_LIBRARY_PATH="$folder/moved$libdir" ./program

## Mistakes leave the prefix as it was

before=$(find one -printf '%p %s %T@\n')
sed 's/minplustest/tile/' "$sources/min_plus.h" >tile.h
refused "tile.h:1: error: the prefix tile belongs to" $add tile.h --prefix one
cp "$sources/min_plus.h" again.h
refused "again.h:1: error: the prefix minplustest belongs to the type in .*min_plus.h" $add "$sources/min_plus.h" again.h --prefix one
sed 's/a.weight + b.weight/a.weight + b.wait/' "$sources/min_plus.h" >misspelt.h
refused "misspelt.h:$(grep -n wait misspelt.h | cut -d : -f 1):.*wait" $add misspelt.h --prefix one
refused "no-such-flag" env CFLAGS=--no-such-flag $add again.h --prefix one
refused "cannot read it" $add absent.h --prefix one
refused "choose one with --prefix" $add again.h --prefix tile.h/below
[ "$(find one -printf '%p %s %T@\n')" = "$before" ] || fail "a failed run changed the prefix"

## Add-ons that were built apart, in one program

$add --no-testers "$sources/upper.h" --prefix two
$add --no-tile --no-fortran "$sources/boxed.h" --prefix two
! nm two/lib/libpolykern_uppertest.so two/lib/libpolykern_boxedtest.so | grep -E ' [Tt] pk_s(gemm|getrf)$' ||
    fail "the add-ons have copies of a relative that is installed"
run "$c" together.c polykern-minplustest polykern-uppertest polykern-boxedtest
[ "$CXX" = no ] || ! command -v "${CXX%% *}" >/dev/null ||
    run "$CXX -Wall -Wextra -Werror -x c++" together.c polykern-boxedtest polykern-uppertest polykern-minplustest
echo '#include <polykern.h>
int f(pk_boxedtest_t *x, pk_uppertest_t *y) { return pk_copy(0, 1, x, 1, y, 1); }' >mixed.c
refused "pk_copy: the type of" $c -c mixed.c $(pkg-config --cflags polykern-boxedtest polykern-uppertest)

[ ! -f "$libdir/pkgconfig/polykern-fortran.pc" ] || run "$FC" modules.f90 polykern-fortran-uppertest
if [ -f "$libdir/pkgconfig/polykern-tile.pc" ]; then
    STARPU_HOME=$folder
    . "$srcdir/testing/scripts/ranks.sh"
    run "$c" tiles.c polykern-tile-uppertest
fi

## The installed testers

[ -n "$TESTERS" ] || exit 0
refused "LD_LIBRARY_PATH: libpolykern_testers_boxedtest.so" "$bindir/pk-test" --type boxedtest
LD_LIBRARY_PATH=$folder/two/lib:$LD_LIBRARY_PATH
"$bindir/pk-test" gemm gesv_refined csrmv convert --type boxedtest --n 1,33 --backend "$PK_BACKEND" | grep '^[1-9][0-9]* passed, 0 failed'
"$bindir/pk-test" convert --type d --from boxedtest --n 33 --backend "$PK_BACKEND" | grep '^[1-9][0-9]* passed, 0 failed'
"$bindir/pk-bench" axpy --type boxedtest --n 100 --backend "$PK_BACKEND" --csv | grep "^axpy,boxedtest,$PK_BACKEND,"
