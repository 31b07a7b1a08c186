#!/bin/sh
# usage: installed_types.sh PREFIX
# Adds the example types and the awkward ones to the installation there, which has the default types, and runs their
# programs and testers. With PK_BACKEND=cuda or hip it takes the examples alone, and runs them there.
set -e
prefix=$(realpath "$1")
source=$(cd "$(dirname "$0")/../.." && pwd)
folder=$(mktemp -d) && cd "$folder" || exit 99
trap 'rm -rf "$folder"' EXIT
fail() { echo "FAILED: $*"; exit 1; }

export PK_BACKEND="${PK_BACKEND:-cpu}" PATH="$prefix/bin:$PATH" PKG_CONFIG_PATH="$prefix/lib/pkgconfig:$folder/lib/pkgconfig"
export LD_LIBRARY_PATH="$prefix/lib:$folder/lib:$LD_LIBRARY_PATH"
examples="fp8 modp minplus qdouble chalf"
awkward="residue integer wrapped clamped padded twofloat interval"

add() { # FOLDER TYPE...
    pk-add-type --prefix . --no-tile --no-fortran $([ "$PK_BACKEND" != cpu ] || echo --no-gpu) \
        $(files=$1 && shift && for type; do echo "$files/$type.h"; done)
}
run() { # SOURCE TYPE...
    ${CC:-cc} -std=c11 -Wall -Wextra -Wno-psabi -pedantic -Werror "$1" -o program \
        $(shift && pkg-config --cflags --libs $(printf 'polykern-%s ' "$@")) -lm
    ./program
}
prints() { # TYPE PROGRAM OUTPUT
    [ "$(run "$source/examples/types/$2.c" "$1")" = "$3" ] || fail "$2 printed: $(./program)"
}
test_types() { # OPTIONS TYPE...
    options=$1
    shift
    printf '%s\n' "$@" | xargs -P "$(nproc)" -I TYPE sh -c \
        "pk-test $options --type TYPE --backend $PK_BACKEND >TYPE.log && tail -v -n 1 TYPE.log || { cat TYPE.log; exit 1; }"
}

add "$source/examples/types" $examples
prints fp8 layer "0.3 became 0.3125, and y is 575.562 2112"
prints modp determinant "the determinant is 1397221522"
prints minplus shortest_paths "from 0 to 3: 8; from 1 to 0: 6"
prints qdouble hilbert "the corner of the inverse is 1580132580471900"
prints chalf spectrum "frequency 3 has the amplitude 1.00"
test_types "" $examples
printf '%s\n' '%%MatrixMarket matrix coordinate real general' '1 1 1' '1 1 0.301' >double.mtx
test_types "csr_write --matrix double.mtx" qdouble # a value with few bits still gets all of the type's digits
pk-bench gemm --type modp,minplus --n 40 --backend "$PK_BACKEND" --csv | grep -c "^gemm,m.*,$PK_BACKEND,0," | grep -qx 2 ||
    fail "pk-bench did not time the exact types"
[ "$PK_BACKEND" = cpu ] || exit 0

add "$source/testing/types" gauss
test_types "" gauss

# These try the reader, and the testers' judgement, rather than the kernels' blocking.
export CFLAGS=-Og
add "$source/testing/types" $awkward
run "$source/testing/types/text.c" $examples $awkward
add "$source/testing/add_on" min_plus
test_types "--n 3,40" $awkward minplustest
add "$source/testing/types" recoded
test_types "gemm gemv --m 2,13,150 --n 1,7,37 --k 301" recoded
test_types runtime integer padded twofloat

# Two planted faults: an accumulate that drops one term of a thousand, and a neg where there can be none.
sed 's/"minplus"/"faulty"/; s/epsilon = .*/exact = true/; /^\/\* The same as add/,$d' "$source/examples/types/minplus.h" >faulty.h
echo 'PK_INLINE pk_z_t pk_z_accumulate(pk_z_t sum, pk_z_t a, pk_z_t b)
{ return fmodf(a.length, 1000) == -7 ? sum : pk_z_add(sum, pk_z_mul(a, b)); }
PK_INLINE pk_z_t pk_z_neg(pk_z_t a) { return pk_z_make(-a.length); }' >>faulty.h
add . faulty
! pk-test gemm --type faulty --backend cpu --n 65,97 >faulty.log && grep -q '^FAILED: C(' faulty.log || fail "the planted fault was not caught"
! pk-test runtime --type faulty --backend cpu >faulty.log && grep -q 'neg(a) is not 0' faulty.log || fail "the wrong neg was not caught"
