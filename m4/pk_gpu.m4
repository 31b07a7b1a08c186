# What the checks for CUDA and HIP share.

# PK_GPU_COMPILER(VARIABLE, PROGRAM, CHOICE, USUAL-ROOT): looks under CHOICE if that is a folder, else on the PATH.
AC_DEFUN([PK_GPU_COMPILER], [
AS_CASE([$3],
  [yes | auto], [AS_IF([test -z "$$1"], [AC_PATH_PROG([$1], [$2], [], [$PATH$PATH_SEPARATOR$4/bin])])],
  [AS_IF([test -z "$$1" && test -x "$3/bin/$2"], [$1=$3/bin/$2])])
])

# PK_GPU_TRY(COMMAND, SOURCE, LIBS): whether the GPU compiler's object links into a C program; sets pk_works.
AC_DEFUN([PK_GPU_TRY], [
cat >conftest_gpu.cu <<PK_EOF
$2
PK_EOF
pk_works=no
AS_ECHO(["$1 -c conftest_gpu.cu"]) >&AS_MESSAGE_LOG_FD
AS_IF([$1 -fPIC -c conftest_gpu.cu -o conftest_gpu.o >&AS_MESSAGE_LOG_FD 2>&1], [
  pk_save_LIBS=$LIBS
  LIBS="conftest_gpu.o $3 $LIBS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM()], [pk_works=yes])
  LIBS=$pk_save_LIBS])
rm -f conftest_gpu.*
])

# PK_GPU_VERDICT(NAME, name, CHOICE): from pk_problem, which is empty if all is well.
AC_DEFUN([PK_GPU_VERDICT], [
AS_IF([test -n "$pk_problem"], [
  AS_CASE([$3], [no | auto], [pk_$2="no: $pk_problem"], [AC_MSG_ERROR([$1 was asked for, but $pk_problem])])
  $1_LIBS=
  pk_have=0], [pk_have=1])
AC_DEFINE_UNQUOTED([PK_HAVE_$1], [$pk_have], [1 if the $1 back end is built.])
AC_DEFINE_UNQUOTED([PK_$1_LIBDIR], ["$pk_libdir"], [Where the $1 back end also looks for the vendor's libraries.])
AC_SUBST([PK_HAVE_$1], [$pk_have])
AC_SUBST([$1_LIBS])
AC_SUBST([$1_COMPILE])
])

# PK_NVIDIA_RUNTIME(COMPILER, LIBS-VARIABLE): the static runtime beside nvcc; also sets pk_libdir.
AC_DEFUN([PK_NVIDIA_RUNTIME], [
pk_libdir=
for pk_candidate in `$1 --dryrun -x cu /dev/null 2>&1 | sed -n 's/.* LIBRARIES=//p' | tr -d '"' | sed 's/ -L/ /g'` \
                    `dirname "$1"`/../lib64 `dirname "$1"`/../lib; do
  AS_IF([test -z "$pk_libdir" && test -f "$pk_candidate/libcudart_static.a"], [pk_libdir=`cd "$pk_candidate" && pwd`])
done
$2="${pk_libdir:+-L$pk_libdir} -lcudart_static -lstdc++ -lrt"
])
