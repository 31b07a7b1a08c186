#!/bin/sh
# usage: figures.sh cpu|cuda|hip >FILE.csv
#        figures.sh cuda|hip MATRICES >FILE.csv
# From a build tree: times the cases of docs/performance.md, for tables.py. Given the folder with bcsstk16.mtx and
# mhd1280b.mtx, it times those of the emulated products instead.
set -e
backend=$1
bench() { # TYPES ARGUMENT...
    types=$1
    shift
    ./pk-bench "$@" --type "$types" --backend "$backend" --csv
}
blas=s,d,c,z

if [ -n "$2" ]; then
    bench dd gemm --n 512,1024,2048,4096,8192,16384
    bench dd gemm --n 512,1024,2048,4096 --emulate never
    bench d gemm --n 512,1024,2048,4096,8192,16384 --emulate 1
    bench s,c,z gemm --n 8192 --emulate 1
    bench zz gemm --n 4096
    bench dd gemm --n 4097 --transa t --transb t
    bench dd gemm --m 8192 --n 8192 --k 256,1024
    bench dd gemm --m 8192 --n 128 --k 8192
    bench dd gemm --n 8192 --workspace-limit 1024
    bench dd gemm --n 1024,4096 --data spread
    bench d gemm --n 4096 --data spread --emulate 1
    bench dd trsm syrk trmm --n 8192
    bench dd potrf getrf --n 16384
    bench dd potrf --matrix "$2/bcsstk16.mtx" --n 4884 --info 0 --emulate never,0
    bench zz potrf --matrix "$2/mhd1280b.mtx" --n 1280 --info 0 --emulate never,0
    bench dd potrf --data kernel --n 8192 --emulate never,0
elif [ "$backend" = cpu ]; then
    bench $blas gemm --n 16,256,1024
    bench h,b,dd,zz gemm --n 1024
    bench $blas gemm --n 1024 --vendor 0
    bench $blas trsm potrf --n 16,64,250,1000,2048
    bench d,z trmm symm syrk syr2k --n 16,1024
    bench h,dd trmm symm syrk syr2k --n 1024
    bench h,dd trsm potrf --n 1000
    bench $blas getrf geqrf --n 256,1024
    bench d getrf geqrf --n 16,4096
    bench dd,zz getrf geqrf --n 2048
    bench d,dd gesv gesv_refined --n 1024 --nrhs 1
    bench d gels --m 4096 --n 512 --nrhs 1
    bench $blas heev gesvd --n 512,1024
    bench dd heev gesvd --n 512
    bench $blas heev_batch_strided gesvd_batch_strided --n 3,4,6,8,12,16,32 --count 4096
    bench $blas trsv --n 64,4096
    bench $blas trmv --n 64,1000,4096
    bench d gesv_batch_strided --n 4,8,16 --nrhs 1
    bench d gemv ger geam lacpy laset lange --n 16,4096
    bench $blas gemm_batch_strided --n 4,8,16,32
    bench d potrf_batch_strided getrf_batch_strided trsm_batch_strided --n 8,16
    bench d csr2dense csr2ell csrmv plan_mv plan_create plan_update csr2csc coo2csr csr_read
    bench d spgemm sptrsv_create sptrsv_solve csr_ilu0
    bench d spgemm_update spgeam --matrix stencil:64
    bench d solver_solve --matrix stencil:64 --matrix stencil:128 --preconditioner ic0,jacobi --max-steps 30 --tolerance 1e-15
    bench d csr_solve --matrix stencil:64 --matrix stencil:128 --tolerance 1e-10
else
    bench $blas,h,b gemm trmm trsm --n 512,2048,8192
    bench h,b gemm_mixed --n 512,2048,8192
    bench $blas,h symm --n 512,2048,8192
    bench d,h syrk syr2k --n 2048,8192
    bench $blas,h potrf --n 512,2048,4096
    bench d potrf --n 16384
    bench $blas getrf --n 512,2048,8192
    bench $blas getrf --n 16384
    bench $blas geqrf --n 2048,8192
    bench $blas geqrf --m 1048576 --n 128
    bench $blas geqrf --m 65536 --n 1024
    bench d,dd gesv gesv_refined --n 8192 --nrhs 1
    bench $blas geqrf_batch_strided --n 8,16,32,64,128,256
    bench $blas geinv_batch_strided --n 3,8,16,32
    bench $blas heev gesvd --n 512,2048,4096
    bench d heev gesvd --n 8192
    bench dd heev gesvd --n 4096
    for batch in 3:100000 8:100000 16:65536 32:16384 64:4096 128:1024 256:256; do
        bench $blas heev_batch_strided gesvd_batch_strided --n "${batch%:*}" --count "${batch#*:}"
    done
    bench d gemv geam lacpy laset lange
    bench $blas ger --n 100,8192
    bench $blas gemm_batch_strided --n 4,8,16,32,64
    bench $blas potrf_batch_strided getrf_batch_strided trsm_batch_strided --n 8,16,32
    bench $blas trsv trmv --n 100,4096
    bench d trsm --m 4000,8191 --n 1,8
    bench d,z potrf_batch_strided getrf_batch_strided --n 33,48,64,100 --count 2048
    bench d potrf_batch_strided getrf_batch_strided --n 128 --count 100,1024
    bench d potrf_batch_strided getrf_batch_strided --n 256 --count 256
    bench d potrf_batch_strided getrf_batch_strided --n 512 --count 64
    bench z getrf_batch_strided --n 32 --count 8192
    bench d csrmv --trans t --deterministic 0,1
    bench s,d,z csr2dense csrmv plan_mv csr2csc
    bench d csr2ell csrmm dense2csr plan_create plan_update
    bench d spgemm sptrsv_create sptrsv_solve csr_ilu0
    bench d spgemm_update --matrix stencil:64
    bench d spgeam
    bench d solver_solve --matrix stencil:160 --preconditioner jacobi --max-steps 100 --tolerance 1e-15
    bench d csr_solve --matrix stencil:64 --matrix stencil:128 --tolerance 1e-10
fi
