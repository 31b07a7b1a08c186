#!/bin/sh
# What the shared library exports, needs and calls.
set -e
library=.libs/libpolykern.so
[ -f $library ] || exit 77
fail() { echo "FAILED: $*"; exit 1; }

# Besides what the headers declare, only the library's own internal symbols, under the version of this very build.
check_exports() { # LIBRARY LIST ONE-OF-THEM
    exported=$(nm -D --defined-only $1 | awk '$2 != "A" { print $3 }' | grep -Ev "^(pk_|_ZN7pk_cuda|_ZN6pk_hip).*@@POLYKERN_[0-9.]+_BUILD_" | sort)
    [ "$exported" = "$(sed -n 's/^\(pk_[a-z0-9_]*\);$/\1@@POLYKERN_0/p' src/generated/$2 | sort)" ] || fail "the exports of $1 differ from the headers: $exported"
    echo "$exported" | grep -q "^$3@" || fail "$3 is not exported"
    ! readelf -rW $1 | awk '$4 !~ /^0+$/' | grep -E 'JUMP_SLOT|GLOB_DAT' || fail "$1 reaches its own symbols through the loader"
}
check_exports $library exports.map pk_context_create
[ ! -f .libs/libpolykern_tile.so ] || check_exports .libs/libpolykern_tile.so tile_exports.map pk_tile_wait

for file in $library .libs/pk-test .libs/pk-bench; do
    needed=$(readelf -d $file | grep NEEDED)
    ! echo "$needed" | grep -E 'libcu|libnv|librocblas' || fail "$file would not load without a GPU vendor's libraries"
    ! echo "$needed" | grep -E 'libmpi|libstarpu' || fail "$file would load MPI or StarPU"
done

# The GPU runtimes and nanobind are not ours to judge, so look at our own objects. In those that nvcc compiles, the host's stand-ins
# for device functions call exit, and are never run.
calls() { find src \( -name '*routines' -o -name netlib -o -path src/generated/runtime -o -path src/generated/solve -o -name languages -o -name fortran -o -name '*-nanobind.o' \) -prune -o -name '*.o' "$@" -exec nm -u {} +; }
called=$(
    calls ! -name '*-cuda.o' ! -name '*-hip.o'
    calls | grep -vw exit
)
! echo "$called" | grep -wE 'exit|abort|__assert_fail|printf|puts|setlocale|openblas_set_num_threads' ||
    fail "the library calls a function that it promises not to"
