# PK_HIP: hipcc and the HIP runtime, or with __HIP_PLATFORM_NVIDIA__ in HIPFLAGS, nvcc and HIP's headers.
AC_DEFUN([PK_HIP], [
AC_ARG_WITH([hip], [AS_HELP_STRING([--with-hip@<:@=DIR@:>@], [build the HIP back end @<:@default: if found@:>@])],
            [], [AS_IF([test -n "$with_hip_arch"], [with_hip=yes], [with_hip=auto])])
AC_ARG_WITH([hip-arch],
  [AS_HELP_STRING([--with-hip-arch=LIST], [such as gfx90a @<:@default: this machine's GPUs, else gfx90a,gfx1030@:>@])])
AC_ARG_VAR([HIPCC], [the HIP compiler; nvcc for HIP's NVIDIA platform])
AC_ARG_VAR([HIPFLAGS], [its flags])

pk_libdir=
pk_problem="it is switched off"
AS_IF([test "$with_hip" != no], [
  PK_GPU_COMPILER([HIPCC], [hipcc], [$with_hip], [${ROCM_PATH:-/opt/rocm}])
  pk_problem="hipcc was not found; install the packages hipcc, libamdhip64-dev and rocm-device-libs"])

AS_IF([test "$with_hip" != no && test -n "$HIPCC"], [
  HIP_COMPILE="$HIPCC -std=c++17 -O2 -DPK_GPU_HIP"
  AS_CASE([$HIPFLAGS],
    [*__HIP_PLATFORM_NVIDIA__*], [
      pk_archs="NVIDIA GPUs"
      HIP_COMPILE="$HIP_COMPILE --forward-unknown-to-host-compiler"
      for pk_arch in `AS_ECHO(["$with_hip_arch"]) | sed 's/sm_//g; s/,/ /g'`; do
        HIP_COMPILE="$HIP_COMPILE -gencode=arch=compute_$pk_arch,code=sm_$pk_arch"
      done
      PK_NVIDIA_RUNTIME([$HIPCC], [HIP_LIBS])], [
      pk_archs=$with_hip_arch
      AS_IF([test -z "$pk_archs"], [pk_archs=`rocm_agent_enumerator 2>/dev/null | grep '^gfx[[1-9]]' | sort -u`])
      pk_archs=`AS_ECHO(["${pk_archs:-gfx90a,gfx1030}"]) | tr , ' ' | xargs`
      for pk_arch in $pk_archs; do
        HIP_COMPILE="$HIP_COMPILE --offload-arch=$pk_arch"
      done
      pk_root=`dirname "$HIPCC"`/..
      AS_IF([test -f "$pk_root/lib/libamdhip64.so"], [pk_libdir=`cd "$pk_root/lib" && pwd`])
      HIP_LIBS="${pk_libdir:+-L$pk_libdir -Wl,-rpath,$pk_libdir} -lamdhip64 -lstdc++"])

  AC_MSG_CHECKING([whether $HIPCC builds for $pk_archs])
  PK_GPU_TRY([$HIP_COMPILE $HIPFLAGS], [#include <hip/hip_runtime.h>
__global__ void kernel() {}
void start() { kernel<<<1, 1>>>(); }], [$HIP_LIBS])
  AC_MSG_RESULT([$pk_works])
  pk_hip="$HIPCC, for $pk_archs"
  AS_IF([test $pk_works = yes], [pk_problem=],
        [pk_problem="$HIPCC cannot build for $pk_archs (are libamdhip64-dev and rocm-device-libs installed?); see config.log"])])
PK_GPU_VERDICT([HIP], [hip], [$with_hip])
])
