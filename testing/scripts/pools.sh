#!/bin/sh
# A BLAS with threads of its own, in the place of the one that is linked: OpenBLAS's pthreads build, and BLIS.
set -e
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
readelf -d .libs/libpolykern.so | grep -q libopenblas.so.0 && grep -q -- -fopenmp Makefile && [ "$(nproc)" -gt 1 ] || exit 77
case ,$TYPES, in *,d,*) ;; *) exit 77 ;; esac
use() { ln -sf "$(ls /usr/lib/*/$1)" "$folder/libopenblas.so.0" || exit 77; }
export LD_LIBRARY_PATH=$folder${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} OMP_NUM_THREADS=2 OPENBLAS_NUM_THREADS=2 BLIS_NUM_THREADS=2

use openblas-pthread/libopenblas.so.0
$CC -D_GNU_SOURCE -I"$srcdir/include" -Isrc/generated "$srcdir/testing/platform/pools.c" -L.libs -lpolykern -lm -o "$folder/pools"
LD_LIBRARY_PATH=.libs:$LD_LIBRARY_PATH "$folder/pools"
on_two_threads() { ./pk-test "$@" --backend cpu --threads 2 --vendor 1; }
on_two_threads trsm potrs posv geam lacpy laset lange --m 310 --n 70,330
on_two_threads potrf --n 200,330,790 --uplo all --info 0,1,150 --seed 1,2
on_two_threads gemm --m 9000 --n 3 --k 300
on_two_threads axpy dotc nrm2 --n 200000
on_two_threads gemm_batch_strided potrf_batch_strided getrf_batch_strided --n 140 --count 3,9
on_two_threads gesv_batch_strided gels_batch_strided heev_batch_strided gesvd_batch_strided --n 5,40 --count 300

# Among these tests, a forked child multiplies after its parent has.
use blis-openmp/libblis.so.4
timeout 1500 ./pk-test runtime --type d --backend cpu
