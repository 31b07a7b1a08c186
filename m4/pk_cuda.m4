# PK_CUDA: nvcc, its static runtime, and cuBLAS's header. cuBLAS itself is opened at run time.
AC_DEFUN([PK_CUDA], [
AC_ARG_WITH([cuda], [AS_HELP_STRING([--with-cuda@<:@=DIR@:>@], [build the CUDA back end @<:@default: if found@:>@])],
            [], [AS_IF([test -n "$with_cuda_arch"], [with_cuda=yes], [with_cuda=auto])])
AC_ARG_WITH([cuda-arch],
  [AS_HELP_STRING([--with-cuda-arch=LIST], [such as 80,90 @<:@default: this machine's GPUs, else 75,80,90@:>@])])
AC_ARG_VAR([NVCC], [the CUDA compiler])
AC_ARG_VAR([NVCCFLAGS], [its flags @<:@default: -O2@:>@])
: "${NVCCFLAGS=-O2}"

pk_libdir=
pk_problem="it is switched off"
AS_IF([test "$with_cuda" != no], [
  PK_GPU_COMPILER([NVCC], [nvcc], [$with_cuda], [${CUDA_HOME:-/usr/local/cuda}])
  pk_problem="nvcc was not found; install NVIDIA's CUDA toolkit (the package nvidia-cuda-toolkit)"])

AS_IF([test "$with_cuda" != no && test -n "$NVCC"], [
  CUDA_COMPILE="$NVCC -std=c++17 --expt-relaxed-constexpr" # else fmod(x, 2) in a type file compiles to nothing
  PK_NVIDIA_TOOLKIT([CUDA], [$NVCC])
  pk_present=`nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | tr -d . | grep -x '[[0-9]]*'`
  PK_GPU_TARGETS([CUDA], [$NVCC], [$NVCCFLAGS], [$with_cuda_arch], [${pk_present:-75,80,90}], [PK_CUBLAS_SOURCE])])
PK_GPU_VERDICT([CUDA], [cuda], [$with_cuda])
])
