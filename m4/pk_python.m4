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
