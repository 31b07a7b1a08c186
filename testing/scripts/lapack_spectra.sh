#!/bin/sh
# LAPACK's testers judge Polykern's own methods for heev and gesvd, through testing/netlib.
. "$(dirname "$0")/adapter.sh"
find_testers lapack xeigtstd
ulimit -s "$(ulimit -H -s)" # the complex testers keep their arrays on the stack

# The first has LAPACK's own sizes, beyond which its heevr fails. After the sizes: one set of block sizes; the threshold; that the drivers and their error exits are tested; the seed.
symmetric() { printf '%s\n' SEP 6 '0 1 2 3 5 20' 1 1 2 1 50.0 F T T 1 'SEP 21'; }
singular() { printf '%s\n' SVD 9 '0 1 1 2 3 10 16 37 50' '0 0 3 2 3 16 10 37 35' 1 1 2 1 2 50.0 F T T 1 'SVD 16'; }

judge() { # INPUT TYPE ROUTINE
    $1 | PK_VENDOR=0 LD_PRELOAD=$adapter "$testers/xeigtst$2" >output || { cat output; exit 1; }
    # A tester succeeds whatever it finds, and takes from the system's LAPACK any routine that the adapter lacks.
    for expected in 'passed the tests of the error exits' 'All tests for .* drivers *passed the threshold' "^$2$3: [0-9]\{2,\} calls$"; do
        grep -q "$expected" output || { cat output; fail "no line matches '$expected'"; }
    done
    ! grep -i 'fail\|\*\*\*' output || fail "xeigtst$2"
    echo "xeigtst$2, $(grep "^$2$3:" output):$(grep 'passed the threshold' output)"
}

for type in $types; do
    judge symmetric "$type" '\(he\|sy\)ev'
    judge singular "$type" gesvd
done
