#!/bin/sh
# The CPU's own kernels for the instruction sets below this machine's best.
set -e
for isa in portable avx2; do
    PK_ISA=$isa ./pk-test gemm trmm --backend cpu --vendor 0 --layout col --n 7,50,203
done
