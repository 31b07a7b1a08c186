#!/bin/sh
# usage: lint.sh format | lint BUILD-DIR [COMPILER-FLAG...]; from the top of the source tree.
# Templates are checked as they stand, against the headers that the generator wrote for z.
set -e
sources() { find include src templates tools testing examples -path src/generated -prune -o -type f \( "$@" \) -print | sort; }
all=$(sources -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh' -o -name '*.cpp')

if [ "$1" = format ]; then
    clang-format -i $all
    ruff check --quiet --select I --fix
    exec ruff format --quiet
fi

build=$2
shift 2
clang-format --dry-run --Werror $all
ruff format --check
ruff check
python3 build-aux/layers.py
mypy --strict build-aux/layers.py generator/pkgen generator/pk-generate python/backend python/polykern testing/bench/*.py \
    testing/peers/*.py

# Without carets, clang does not count the warnings that it hid in system headers, which would bury the findings.
# The analyser would take most of the time, so its search of each function gets a limit.
tidy() { xargs -r -P "$(nproc)" -I FILE clang-tidy --quiet FILE -- -fno-caret-diagnostics -D_GNU_SOURCE -Wall -Wextra \
    -Xclang -analyzer-config -Xclang max-nodes=30000 "$@" -Iinclude -Isrc -Itesting -Itools -I"$build/src" -I"$build/src/generated" \
    -I"$build/src/generated/tile" >&2; }
own_types='examples/types/|testing/add_on/|testing/types/' # their programs need the types beside them
unbuilt=$own_types
if ! grep -qs 'PK_HAVE_MPI 1' "$build/src/config.h"; then
    echo "lint: StarPU or MPI is missing, so clang-tidy has not seen the tile layer"
    unbuilt="$unbuilt|/tile[/_.]"
fi
if [ ! -d "$build/src/generated/python" ]; then
    echo "lint: without --enable-python, clang-tidy has not seen the Python extension"
    unbuilt="$unbuilt|/python/"
fi
if ! eigen=$(pkg-config --cflags eigen3); then
    echo "lint: Eigen is missing, so clang-tidy has not seen that peer"
    unbuilt="$unbuilt|/eigen.cpp"
fi
sources -name '*.c' | grep -Ev "$unbuilt" | tidy -fopenmp "$@"
python3 -B generator/pk-generate $(sources -name '*.h' | grep -E "$own_types" | sed 's/^/--type-file /') \
    -o "$build/own_types" templates/bindings/polykern templates/tile/polykern
sources -name '*.c' | grep -E "$own_types" | tidy -I"$build/own_types" "$@"
sources -name '*.cpp' | grep -Ev "$unbuilt" | tidy -std=c++17 $(echo "$eigen" | sed 's/-I/-isystem /g') "$@"
if command -v gfortran >/dev/null; then
    gfortran -std=f2018 -Wall -Wextra -Wno-compare-reals -Werror -fsyntax-only -J "$build" \
        "$build"/src/generated/fortran/*.f90 "$build"/src/generated/languages/*.f90 examples/fortran/*.f90
fi
if command -v hipcc >/dev/null; then
    # HIP's header includes these parts of the C++ library. No source uses them, and the checks would spend half their time there.
    unused="-D_GLIBCXX_THREAD -D_GLIBCXX_ALGORITHM -D_GLIBCXX_BITS_SPECFUN_H -D__CLANG_CUDA_WRAPPERS_COMPLEX"
    sources -name '*.cu' -o -name '*_teams.c' | grep -Ev "$unbuilt" | tidy -x hip -std=c++17 --cuda-host-only -nogpulib --rocm-path="$(hipconfig --rocmpath)" \
        -DPK_GPU_HIP -D__HIP_PLATFORM_AMD__ $unused
else
    echo "lint: hipcc is missing, so clang-tidy has not seen the GPU sources"
fi
if command -v nvcc >/dev/null; then # the parts for NVIDIA alone hold no kernels, and so are plain C++
    printf '%s\n' src/vendor/gpu_blas.cu src/vendor/gpu_solver.cu testing/peers/cublas.cu testing/peers/cusparse*.cu |
        tidy -x c++ -std=c++17 -D__NVCC__ -isystem "$(dirname "$(command -v nvcc)")/../include"
fi
