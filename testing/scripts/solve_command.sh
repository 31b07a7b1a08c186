#!/bin/sh
# pk-solve as a user runs it: on small systems with known answers, and on the real matrices if they are there.
set -e
[ "$(echo "$TYPES" | tr , '\n' | grep -cx 'd\|z\|dd')" = 3 ] || exit 77
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
fail() { echo "FAILED: $*"; cat "$work/log"; exit 1; }
expect() { # STATUS TEXT ARGUMENT...
    wanted=$1 text=$2
    shift 2
    status=0
    ./pk-solve "$@" >"$work/log" 2>&1 || status=$?
    [ $status = "$wanted" ] || fail "pk-solve $* gave the status $status"
    grep -q -- "$text" "$work/log" || fail "pk-solve $* does not say '$text'"
}
file() { # NAME KIND LINE...
    name=$1 kind=$2
    shift 2
    printf '%s\n' "%%MatrixMarket matrix $kind" "$@" >"$work/$name.mtx"
}
holds() { [ "$(sed 1d "$work/x.mtx" | tr '\n' ' ')" = "$1 " ] || fail "x is $(cat "$work/x.mtx"), not $1"; }

file swap 'coordinate real general' '2 2 2' '1 2 2' '2 1 4'
file b 'array real general' '2 2' 6 0 0 1
expect 0 'GMRES with ILU(0), in d, after matching' "$work/swap.mtx" "$work/b.mtx" -o "$work/x.mtx"
holds '2 2 0 3 0.25 0'
[ "$(./pk-solve "$work/swap.mtx" "$work/b.mtx" -o - 2>/dev/null)" = "$(cat "$work/x.mtx")" ] || fail "-o - writes more than x"
file complex 'array complex general' '2 1' '0 2' '0 0'
expect 0 'in z on' "$work/swap.mtx" "$work/complex.mtx" -o "$work/x.mtx"
holds '2 1 0 0 0 1'

file three 'coordinate real symmetric' '1 1 1' '1 1 3'
file one 'array real general' '1 1' 1
expect 0 'CG with .*, in d$' "$work/three.mtx" "$work/one.mtx" --type dd --tolerance 1e-31 -o "$work/x.mtx"
grep -q '^3\.3\{30\}.*e-01' "$work/x.mtx" || fail "a third in dd is $(cat "$work/x.mtx")"

# Restarted GMRES makes no progress on a cyclic shift.
file shift 'coordinate real general' '3 3 3' '1 3 1' '2 1 1' '3 2 1'
file first 'coordinate real general' '3 1 1' '1 1 1'
stuck="$work/shift.mtx $work/first.mtx --preconditioner none --restart 2"
expect 0 'Solved by LU' $stuck -o "$work/x.mtx"
holds '3 1 0 0 1'
expect 1 'GMRES stagnated' $stuck --no-lu -o "$work/x.mtx"
holds '3 1 0 0 1'

file ones 'array real general' '2 2' 1 1 1 1
file wide 'coordinate real general' '2 3 0'
expect 1 'singular' "$work/ones.mtx" "$work/b.mtx"
file tenths 'array real general' '3 3' .1 .4 .7 .2 .5 .8 .3 .6 .9
expect 1 'singular\|misses the tolerance' "$work/tenths.mtx" "$work/first.mtx"
expect 1 'misses the tolerance' "$work/three.mtx" "$work/one.mtx" --tolerance 1e-20
expect 1 'is 2 x 3, must be square' "$work/wide.mtx"
expect 1 'first.mtx:2: the matrix is 3 x 1, but must be 2 x 1' "$work/swap.mtx" "$work/first.mtx"
expect 1 'missing.mtx' "$work/missing.mtx"
expect 2 'must be one of default, cg' "$work/swap.mtx" --method lu
expect 2 'no solver in type q' "$work/swap.mtx" --type q
expect 2 'usage'

[ -f "$PK_TEST_MATRICES/bcsstk16.mtx" ] || exit 0
for name in west0067 west0479 rajat19 494_bus young1c mhd1280b bcsstk16 bcsstk18; do
    expect 0 '^Solved' "$PK_TEST_MATRICES/$name.mtx"
done
expect 0 'the true relative residual is .*e-\(29\|3.\)' "$PK_TEST_MATRICES/bcsstk16.mtx" --type dd --tolerance 1e-28
expect 1 'singular by its pattern' "$PK_TEST_MATRICES/GD98_a.mtx"
