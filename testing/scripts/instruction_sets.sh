#!/bin/sh
# The CPU's own kernels for the instruction sets below this machine's best.
set -e
for isa in portable avx2; do
    PK_ISA=$isa ./pk-test gemm trmm trsm syrk potrf gemv geam lange --backend cpu --vendor 0 --layout col --n 7,50,203
    PK_ISA=$isa ./pk-test gemm --backend cpu --vendor 0 --layout col --m 2,13,150 --n 1,7 --k 301 --transa n,c --transb n,c --alpha 1
    PK_ISA=$isa ./pk-test trsv trmv ungqr --backend cpu --layout col --uplo lower --trans n --diag non-unit --m 50 --n 3,50
    PK_ISA=$isa ./pk-test gemm_batch_strided --backend cpu --vendor 0 --layout col --m 1:13,17,24,25,33 --n 2:5,7,8,13 --k 3 --count 9
    PK_ISA=$isa ./pk-test trsm_batch_strided potrf_batch_strided getrf_batch_strided --backend cpu --n 3,4,9,18 --count 19
    PK_ISA=$isa ./pk-test csrmv csrmm ellmv plan_mv dense2csr_count axpy dotc nrm2 --backend cpu --n 7,70
    PK_ISA=$isa ./pk-test plan_mv --backend cpu --matrix stencil:9
done
# bgemm has a kernel for each of these, and one for AMX.
for isa in $(echo "$TYPES" | tr , '\n' | grep -qx b && echo avx512 avx512bf16); do
    PK_ISA=$isa ./pk-test gemm --type b --backend cpu --layout col --n 50,203
done
