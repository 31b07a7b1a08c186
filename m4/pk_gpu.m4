# What the checks for CUDA and HIP share.

# PK_GPU_COMPILER(VARIABLE, PROGRAM, CHOICE, USUAL-ROOT): looks under CHOICE if that is a folder, else on the PATH.
# Sets pk_bindir to the folder that really holds the compiler.
AC_DEFUN([PK_GPU_COMPILER], [
AS_CASE([$3],
  [yes | auto], [AS_IF([test -z "$$1"], [AC_PATH_PROG([$1], [$2], [], [$PATH$PATH_SEPARATOR$4/bin])])],
  [AS_IF([test -z "$$1" && test -x "$3/bin/$2"], [$1=$3/bin/$2])])

# nvcc cannot find its toolkit when it is called through a link. A link to a program of another name, such as ccache,
# must stay: that program goes by the name that it is called by.
pk_bindir=
pk_command=
for pk_word in $$1; do
  pk_file=`command -v -- "$pk_word"`
  AS_IF([test -f "$pk_file"], [
    pk_target=`readlink -f "$pk_file"`
    pk_bindir=`dirname "$pk_target"`
    AS_IF([test -h "$pk_file" && test "`basename "$pk_target"`" = "`basename "$pk_file"`"], [pk_word=$pk_target])])
  pk_command="${pk_command:+$pk_command }$pk_word"
done
$1=$pk_command
])

# PK_GPU_TARGETS(NAME, COMPILER, FLAGS, ASKED-FOR, OTHERWISE, SOURCE): finds the targets to build for, which are all of
# ASKED-FOR, or if that is empty, those of OTHERWISE that the compiler can build. The caller's shell function
# pk_target_flags gives the flags for a list of targets. Adds those to NAME_COMPILE, and sets pk_problem and pk_summary.
AC_DEFUN([PK_GPU_TARGETS], [
AC_MSG_CHECKING([which GPUs $2 builds for])
cat >conftest_gpu.cu <<PK_EOF
@%:@include "gpu/lanes.cuh"
$6
__global__ void kernel(const PK_GRID_CONSTANT int lane, int *out) { *out = pk_gpu::from_lane(*out, min(lane, 1)); }
void start(int *out) { kernel<<<1, 1>>>(0, out); }
PK_EOF

# Whether the object links into a C program. If not, pk_reason is the first error.
pk_builds_for() {
  pk_command="$$1_COMPILE `pk_target_flags $[]*` $3 -I$srcdir/include -I$srcdir/src -fPIC -c conftest_gpu.cu -o conftest_gpu.o"
  AS_ECHO(["$pk_command"]) >&AS_MESSAGE_LOG_FD
  $pk_command >conftest_gpu.log 2>&1
  pk_status=$?
  cat conftest_gpu.log >&AS_MESSAGE_LOG_FD
  pk_reason=`sed -n '/error\|fatal/ { s/.*\(error\|fatal\) *: *\(.error \)*//; p; q; }' conftest_gpu.log`
  test $pk_status = 0 || return
  pk_reason="its objects do not link with $$1_LIBS"
  pk_save_LIBS=$LIBS
  LIBS="conftest_gpu.o $$1_LIBS $LIBS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM()], [], [pk_status=1])
  LIBS=$pk_save_LIBS
  return $pk_status
}

pk_wanted=$4
pk_wanted=`AS_ECHO(["${pk_wanted:-$5}"]) | tr ', ' '\n\n' | sed 's/^sm_//' | sort -uV | xargs`
pk_archs=$pk_wanted
pk_left_out=
pk_problem=
AS_IF([pk_builds_for $pk_wanted], [], [
  pk_problem="$2 cannot build for ${pk_wanted:-its default target}: ${pk_reason:-it fails}; see config.log"
  pk_archs=
  AS_IF([test -z "$4"], [
    for pk_each in $pk_wanted; do
      AS_IF([pk_builds_for $pk_each], [pk_archs="${pk_archs:+$pk_archs }$pk_each"], [pk_left_out="$pk_left_out $pk_each"])
    done])
  AS_IF([test -n "$pk_archs" && pk_builds_for $pk_archs], [pk_problem=])])
rm -f conftest_gpu.*
$1_COMPILE="$$1_COMPILE `pk_target_flags $pk_archs`"
pk_summary="$2, for ${pk_archs:-the targets in its flags}${pk_left_out:+ (it cannot build for$pk_left_out)}"
AS_IF([test -n "$pk_problem"], [AC_MSG_RESULT([none])], [AC_MSG_RESULT([${pk_archs:-those in its flags}])])
])

# PK_GPU_VERDICT(NAME, name, CHOICE): from pk_problem, which is empty if all is well.
AC_DEFUN([PK_GPU_VERDICT], [
AS_IF([test -n "$pk_problem"], [
  AS_CASE([$3], [no | auto], [pk_$2="no: $pk_problem"], [AC_MSG_ERROR([$1 was asked for, but $pk_problem])])
  $1_LIBS=
  pk_have=0], [
  pk_$2=$pk_summary
  pk_have=1])
AC_DEFINE_UNQUOTED([PK_HAVE_$1], [$pk_have], [1 if the $1 back end is built.])
AC_DEFINE_UNQUOTED([PK_$1_LIBDIR], ["$pk_libdir"], [Where the $1 back end also looks for the vendor's libraries.])
AC_SUBST([PK_HAVE_$1], [$pk_have])
AC_SUBST([$1_LIBS])
AC_SUBST([$1_COMPILE])
])

# PK_NVIDIA_TOOLKIT(NAME, COMPILER): sets NAME_LIBS and pk_libdir for the static runtime beside nvcc, and defines
# pk_target_flags.
AC_DEFUN([PK_NVIDIA_TOOLKIT], [
pk_libdir=
for pk_candidate in `$2 --dryrun -x cu /dev/null 2>&1 | sed -n 's/.* LIBRARIES=//p' | tr -d '"' | sed 's/ -L/ /g'` \
                    "$pk_bindir/../lib64" "$pk_bindir/../lib"; do
  AS_IF([test -z "$pk_libdir" && test -f "$pk_candidate/libcudart_static.a"], [pk_libdir=`cd "$pk_candidate" && pwd`])
done
$1_LIBS="${pk_libdir:+-L$pk_libdir} -lcudart_static -lstdc++ -lrt"
$1_COMPILE="$$1_COMPILE --forward-unknown-to-host-compiler"

# Machine code for each, and PTX of the newest for later GPUs. Hopper's own matrix instructions need the target 90a.
pk_target_flags() {
  for pk_arch; do
    pk_code=$pk_arch
    test $pk_arch = 90 && $2 --help 2>/dev/null | grep sm_90a >/dev/null && pk_code=90a
    printf '%s ' -gencode=arch=compute_$pk_code,code=sm_$pk_code
  done
  test -z "$[]1" || printf %s -gencode=arch=compute_$pk_arch,code=compute_$pk_arch
}
])

# The part of PK_GPU_TARGETS's source that needs the latest cuBLAS.
AC_DEFUN([PK_CUBLAS_SOURCE], [@%:@include <cublas_v2.h>
decltype(&cublasGetStatusString) describe;])
