# PK_TYPES: the element types to build. Only the generator knows which there are.
AC_DEFUN([PK_TYPES], [
AC_REQUIRE([PK_PYTHON])
AC_ARG_WITH([types], [AS_HELP_STRING([--with-types=LIST], [element types, such as d,z @<:@default: all@:>@])],
            [], [with_types=all])
AS_IF([test "$with_types" = yes], [with_types=all])
AC_SUBST([PK_TYPE_OPTIONS], ["--types '$with_types'"])
AC_MSG_CHECKING([for element types])
pk_types=`eval "\$PYTHON -B \"\$srcdir/generator/pk-generate\" $PK_TYPE_OPTIONS --list-types"` ||
  AC_MSG_ERROR([cannot build these types])
AC_MSG_RESULT([$pk_types])
])
