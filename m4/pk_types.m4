# PK_TYPES: the element types to build. Only the generator knows which there are.
AC_DEFUN([PK_TYPES], [
AC_REQUIRE([PK_PYTHON])
AC_ARG_WITH([types], [AS_HELP_STRING([--with-types=LIST], [element types, such as d,z @<:@default: all@:>@])],
            [], [with_types=all])
AS_IF([test "$with_types" = yes], [with_types=all])
AS_IF([test "$with_types" = no], [with_types=])
PK_TYPE_OPTIONS="--types '$with_types'"

AC_ARG_WITH([type-file], [AS_HELP_STRING([--with-type-file=FILE,...], [add element types of your own])])
PK_TYPE_FILES=
AS_IF([test "$with_type_file" != no], [
  for pk_file in `AS_ECHO(["$with_type_file"]) | tr , ' '`; do
    AS_IF([test -f "$pk_file"], [], [AC_MSG_ERROR([--with-type-file: there is no file $pk_file (spaces are not allowed)])])
    AS_CASE([$pk_file], [/*], [], [pk_file=`pwd`/$pk_file])
    PK_TYPE_FILES="$PK_TYPE_FILES $pk_file"
    PK_TYPE_OPTIONS="$PK_TYPE_OPTIONS --type-file $pk_file"
  done])
AC_SUBST([PK_TYPE_FILES])
AC_SUBST([PK_TYPE_OPTIONS])

AC_MSG_CHECKING([for element types])
pk_types=`eval "\$PYTHON -B \"\$srcdir/generator/pk-generate\" $PK_TYPE_OPTIONS --list-types"` ||
  AC_MSG_ERROR([cannot build these types])
AC_MSG_RESULT([$pk_types])
AC_SUBST([PK_TYPE_LIST], [$pk_types])
])

# PK_TYPE_FILES_COMPILE: finds the mistakes in users' type files, once the back ends are known.
AC_DEFUN([PK_TYPE_FILES_COMPILE], [
AS_IF([test -n "$PK_TYPE_FILES"], [
  AC_MSG_CHECKING([that the type files compile, with the right signatures and sizes])
  pk_compiler="$CC $CPPFLAGS -D_GNU_SOURCE -I$srcdir/include"
  pk_for_gpu=`test $PK_HAVE_CUDA$PK_HAVE_HIP = 00 || echo --for-gpu`
  eval "\$PYTHON -B \"\$srcdir/generator/pk-generate\" $PK_TYPE_OPTIONS --list-types --compiler \"\$pk_compiler\" $pk_for_gpu" \
    >/dev/null || AC_MSG_ERROR([mend the type file])
  AC_MSG_RESULT([yes])])
])
