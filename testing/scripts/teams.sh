#!/bin/sh
# trsm with vectors for each thread, and potrf in tasks, which with a BLAS need OpenMP's own count. One order of trsm
# leaves a corner for the small product, and the other for the BLAS's. potrf's last tile is whole, a single column, or
# ragged and far enough off to take two steps at once, and it fails in the first, a middle or the last one.
set -e
for threads in 2 3; do
    as_team() { OMP_NUM_THREADS=$threads ./pk-test "$@" --backend cpu --threads $threads --layout col --uplo all; }
    as_team trsm --vendor 1 --side left --m 258,390 --n 101 --alpha 0.75-1.25i
    as_team trsm --vendor 1 --side right --m 97 --n 258,390 --alpha 0.75-1.25i
    as_team potrf --vendor all --n 160,161,250 --info 0,1,81,160
done
# More threads than a kernel has parts for.
OMP_NUM_THREADS=17 OMP_WAIT_POLICY=passive ./pk-test trsm potrf getrf geqrf gemv getrf_batch_strided csrmv csr2csc --backend cpu \
    --type "${TYPES%%,*}" --threads 17
