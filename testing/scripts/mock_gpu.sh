#!/bin/sh
# Contexts on mock GPU runtimes, and the choice between a mock rocBLAS and our own kernels.
set -e
unset PK_BACKEND ROCBLAS_TENSILE_LIBPATH
program=testing/platform/mock-gpu
$program
$program gfx942 >/dev/null || { [ $? = 77 ]; exit; } # the rest is for AMD's platform

folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
lib=$folder/rocm/lib
mkdir -p "$lib"
export LD_LIBRARY_PATH="$lib:$LD_LIBRARY_PATH"
{
    printf 'void rocblas_%s(void) {}\n' create_handle destroy_handle status_to_string set_stream set_atomics_mode gemm_ex \
        gemm_strided_batched_ex
    echo 'void rocblas_get_version_string(char *text) { __builtin_strcpy(text, "4.1.2.abc"); }'
} | $CC -shared -fPIC -x c - -o "$lib/mock"
for version in 0 3 4 5; do ln -s mock "$lib/librocblas.so.$version"; done

expect() { # TARGET FORMATS FILE...: with just these files beside the library
    target=$1 formats=$2
    shift 2
    rm -rf "$lib/rocblas" "$lib/library"
    for file; do mkdir -p "$lib/${file%/*}" && touch "$lib/$file"; done
    [ "$($program "$target")" = "$formats" ] || { echo "FAILED: $target with $*: '$($program "$target")'"; exit 1; }
}
usual=rocblas/library/TensileLibrary
expect gfx942 ''
expect gfx942:sramecc+:xnack- sdczhbi ${usual}_lazy_gfx942.dat
expect gfx1103 '' ${usual}_lazy_gfx1100.dat
expect gfx90a:xnack- sdczi ${usual}_gfx90a.dat
expect gfx908 sdczhbi $usual.dat ${usual}_gfx908.co
expect gfx1030 '' $usual.dat ${usual}_gfx908.co
expect gfx950 sdczhbi rocblas/library/gfx950/TensileLibrary_lazy_gfx950.dat
expect gfx942 '' library/other ${usual}_lazy_gfx942.dat # rocBLAS stops at the first folder that exists
expect gfx1100 sdczhbi rocblas/4.1.2/library/TensileLibrary_lazy_gfx1100.dat
expect gfx1100 '' rocblas/2.47.0/library/TensileLibrary_lazy_gfx1100.dat
export ROCBLAS_TENSILE_LIBPATH="$lib/rocblas/own"
expect gfx942 '' ${usual}_lazy_gfx942.dat
expect gfx942 sdczhbi rocblas/own/TensileLibrary_lazy_gfx942.yaml
