#!/bin/sh
# The solvers and eigensolvers on whole matrices from applications, by their residuals. $PK_TEST_LARGEST raises the order that is tried.
set -e
[ -f "$PK_TEST_MATRICES/bcsstk16.mtx" ] || exit 77
[ "$(echo "$TYPES" | tr , '\n' | grep -cx '[dz]')" = 2 ] || exit 77
on() { # MATRIX ORDER TYPE ARGUMENT...
    matrix=$PK_TEST_MATRICES/$1.mtx order=$2 type=$3
    shift 3
    [ "$order" -gt "${PK_TEST_LARGEST:-5000}" ] || ./pk-test "$@" --matrix "$matrix" --n "$order" --type "$type" --nrhs 2 $PK_TEST_OPTIONS
}
regular() { on "$@" gesv gesv_refined --vendor 1 --layout col; }
singular() { on "$@" gesv_refined --data deficient --vendor 1 --layout col; }

on bcsstk16 4884 d posv --info 0 --vendor all --layout col --uplo lower
on bcsstk18 11948 d posv_refined --vendor 1 --uplo lower
on mhd1280b 1280 z potrf posv posv_refined --info 0 --vendor all --uplo all
on 494_bus 494 d heev --jobz v --vendor all
on karate 34 d heev --jobz all --vendor all
on mhd1280b 1280 z heev --jobz v --vendor 1
on bcsstk16 4884 d heev --jobz v --vendor 1
on bcsstk18 11948 d heev --jobz v --vendor 1
on west0479 479 d gesvd --m 479 --jobu v --jobvt v --vendor all
regular west0067 67 d
regular west0479 479 d
regular 494_bus 494 d
regular young1c 841 z
regular rajat19 1157 d
regular mhd1280b 1280 z
regular bcsstk16 4884 d
regular bcsstk18 11948 d
regular bayer10 13436 d
singular karate 34 d
singular GD98_a 38 d
singular rajat01 6833 d
singular ca-CondMat 23133 d
