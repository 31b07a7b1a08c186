# PK_PYTHON: an interpreter that can run the generator.
AC_DEFUN([PK_PYTHON], [
AC_ARG_VAR([PYTHON], [Python 3.10 or later, with Jinja2])
AC_MSG_CHECKING([for Python 3.10 or later, with Jinja2])
pk_python=
for pk_candidate in ${PYTHON:-python3 /usr/bin/python3 python}; do
  AS_IF([$pk_candidate -c 'import sys, jinja2; sys.exit(sys.version_info < (3, 10))' 2>&AS_MESSAGE_LOG_FD],
        [pk_python=$pk_candidate; break])
done
AC_MSG_RESULT([${pk_python:-no}])
AS_IF([test -z "$pk_python"],
      [AC_MSG_ERROR([the generator needs Python 3.10 or later and Jinja2; install the package python3-jinja2])])
PYTHON=`$pk_python -c 'import sys; print(sys.executable)'`
])

# PK_PYTHON_MODULE: the headers of that interpreter and of nanobind, for the package's extension module.
AC_DEFUN([PK_PYTHON_MODULE], [
AC_REQUIRE([PK_PYTHON])
AC_ARG_ENABLE([python], [AS_HELP_STRING([--enable-python], [build the Python package's extension, as pip does])])
AS_IF([test "$enable_python" = yes], [
  AS_IF([test $pk_cxx = no], [AC_MSG_ERROR([the Python package needs a C++ compiler; install the package g++])])
  pk_nanobind=`$PYTHON -c 'import nanobind; print(*nanobind.__path__)' 2>&AS_MESSAGE_LOG_FD` ||
    AC_MSG_ERROR([$PYTHON lacks nanobind; install it with pip])
  pk_headers=`$PYTHON -c 'import sysconfig; print(sysconfig.get_path("include"))'`
  AS_IF([test ! -f "$pk_headers/Python.h"], [AC_MSG_ERROR([Python.h was not found; install the package python3-dev])])
  PYTHON_CPPFLAGS="-isystem $pk_headers"
  for pk_folder in include src ext/robin_map/include; do
    PYTHON_CPPFLAGS="$PYTHON_CPPFLAGS -isystem $pk_nanobind/$pk_folder"
  done])
AC_SUBST([PYTHON_CPPFLAGS])
AM_CONDITIONAL([BUILD_PYTHON], [test "$enable_python" = yes])
])
