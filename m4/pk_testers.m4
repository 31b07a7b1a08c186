# PK_TESTER_LIBRARIES: what only the tests and pk-bench use. All are optional.
AC_DEFUN([PK_TESTER_LIBRARIES], [
AC_ARG_ENABLE([testers], [AS_HELP_STRING([--disable-testers], [neither build nor install pk-test, pk-bench and pk-tile-test, except for make check])])
AM_CONDITIONAL([INSTALL_TESTERS], [test "$enable_testers" != no])

AC_ARG_WITH([mpfr], [AS_HELP_STRING([--without-mpfr], [do not link the testers to MPFR, which checks types finer than double])])
pk_mpfr="no, so types finer than double go untested (install the package libmpfr-dev)"
pk_have=0
AS_IF([test "$with_mpfr" = no], [pk_mpfr="no: it is switched off"],
      [AC_CHECK_HEADER([mpfr.h], [AC_CHECK_LIB([mpfr], [mpfr_fmma], [pk_mpfr=yes pk_have=1 MPFR_LIBS=-lmpfr])])])
AS_IF([test "$with_mpfr$pk_have" = yes0], [AC_MSG_ERROR([MPFR was not found; install the package libmpfr-dev])])
AC_DEFINE_UNQUOTED([PK_HAVE_MPFR], [$pk_have], [1 if the testers have a reference for types finer than double.])
AC_SUBST([MPFR_LIBS])

AC_CHECK_TOOL([OBJCOPY], [objcopy])
AM_CONDITIONAL([HAVE_OBJCOPY], [test -n "$OBJCOPY"])
AC_SUBST([enable_shared])

pk_xsmm=no
AC_CHECK_HEADER([libxsmm.h],
  [AC_CHECK_LIB([xsmm], [libxsmm_dmmdispatch], [pk_xsmm=yes XSMM_LIBS="-lxsmm $BLAS_LIBS"], [], [$BLAS_LIBS])])
AC_DEFINE_UNQUOTED([PK_HAVE_XSMM], [`test $pk_xsmm = yes && echo 1 || echo 0`], [1 if pk-bench has libxsmm as a peer.])
AC_SUBST([XSMM_LIBS])

# Its addition and multiplication are inline, so the header is enough.
pk_qd=no
AC_LANG_PUSH([C++])
AS_IF([test $pk_cxx = yes], [AC_CHECK_HEADER([qd/dd_real.h], [pk_qd=yes])])
AC_LANG_POP([C++])
AC_DEFINE_UNQUOTED([PK_HAVE_QD], [`test $pk_qd = yes && echo 1 || echo 0`], [1 if pk-bench has QD as a peer.])
AM_CONDITIONAL([HAVE_QD], [test $pk_qd = yes])

AC_ARG_WITH([eigen], [AS_HELP_STRING([--with-eigen], [give pk-bench Eigen over QD as a peer, built for this machine alone])])
AS_IF([test "$with_eigen" = yes],
      [AS_IF([test $pk_qd = yes && EIGEN_CFLAGS=`$PKG_CONFIG --cflags eigen3`], [],
             [AC_MSG_ERROR([Eigen or QD was not found; install the packages libeigen3-dev and libqd-dev])])])
AC_SUBST([EIGEN_CFLAGS])
AC_DEFINE_UNQUOTED([PK_HAVE_EIGEN], [`test "$with_eigen" = yes && echo 1 || echo 0`], [1 if pk-bench has Eigen as a peer.])
AM_CONDITIONAL([HAVE_EIGEN], [test "$with_eigen" = yes])
])
