# PK_CUDA: nvcc, its static runtime, and cuBLAS's header. cuBLAS itself is opened at run time.
AC_DEFUN([PK_CUDA], [
AC_ARG_WITH([cuda], [AS_HELP_STRING([--with-cuda@<:@=DIR@:>@], [build the CUDA back end @<:@default: if found@:>@])],
            [], [AS_IF([test -n "$with_cuda_arch"], [with_cuda=yes], [with_cuda=auto])])
AC_ARG_WITH([cuda-arch],
  [AS_HELP_STRING([--with-cuda-arch=LIST], [such as 80,90 @<:@default: this machine's GPUs, else 80,90@:>@])])
AC_ARG_VAR([NVCC], [the CUDA compiler])
AC_ARG_VAR([NVCCFLAGS], [its flags @<:@default: -O2@:>@])
: "${NVCCFLAGS=-O2}"

pk_libdir=
pk_problem="it is switched off"
AS_IF([test "$with_cuda" != no], [
  PK_GPU_COMPILER([NVCC], [nvcc], [$with_cuda], [${CUDA_HOME:-/usr/local/cuda}])
  pk_problem="nvcc was not found; install NVIDIA's CUDA toolkit (the package nvidia-cuda-toolkit)"])

AS_IF([test "$with_cuda" != no && test -n "$NVCC"], [
  pk_archs=$with_cuda_arch
  AS_IF([test -z "$pk_archs"],
    [pk_archs=`nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | tr -d . | grep -x '[[0-9]]*'`])
  pk_archs=`AS_ECHO(["${pk_archs:-80,90}"]) | tr ', ' '\n\n' | sed 's/^sm_//' | sort -nu | xargs`

  # Machine code for each, and PTX of the newest for later GPUs.
  CUDA_COMPILE="$NVCC -std=c++17 --forward-unknown-to-host-compiler"
  for pk_arch in $pk_archs; do
    CUDA_COMPILE="$CUDA_COMPILE -gencode=arch=compute_$pk_arch,code=sm_$pk_arch"
  done
  CUDA_COMPILE="$CUDA_COMPILE -gencode=arch=compute_$pk_arch,code=compute_$pk_arch"

  AC_MSG_CHECKING([whether $NVCC builds for $pk_archs])
  PK_NVIDIA_RUNTIME([$NVCC], [CUDA_LIBS])
  PK_GPU_TRY([$CUDA_COMPILE $NVCCFLAGS], [#include <cublas_v2.h>
__global__ void kernel() {}
int start() { kernel<<<1, 1>>>(); return CUBLAS_COMPUTE_32F; }], [$CUDA_LIBS])
  AC_MSG_RESULT([$pk_works])
  pk_cuda="$NVCC, for $pk_archs"
  AS_IF([test $pk_works = yes], [pk_problem=],
        [pk_problem="$NVCC cannot build for $pk_archs with cublas_v2.h and the static runtime; see config.log"])])
PK_GPU_VERDICT([CUDA], [cuda], [$with_cuda])
])
