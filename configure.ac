AC_PREREQ([2.69])
AC_INIT([Polykern],
        m4_esyscmd_s([sed -n 's/^.define PK_VERSION_[A-Z]* //p' include/polykern/version.h | paste -s -d .]), [], [polykern])
AC_SUBST([CONFIGURE_DEPENDENCIES], ['$(top_srcdir)/include/polykern/version.h'])
AC_CONFIG_SRCDIR([include/polykern.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([src/config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

# Libtool's current:revision:age.
AC_SUBST([PK_LIBRARY_VERSION], [0:0:0])

AC_PROG_CC
AC_PROG_CXX
PK_FORTRAN
AM_PROG_AR
LT_INIT([pic-only])

AC_MSG_CHECKING([for GNU make])
AS_IF([${MAKE-make} --version 2>/dev/null | grep GNU >/dev/null], [AC_MSG_RESULT([yes])],
      [AC_MSG_ERROR([GNU make is required; install the package make, or set MAKE])])

# Only the test of the C++ interface needs a C++ compiler.
AC_LANG_PUSH([C++])
AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#include <complex>]])], [pk_cxx=yes], [pk_cxx=no])
AC_LANG_POP([C++])
AM_CONDITIONAL([HAVE_CXX], [test $pk_cxx = yes])

AC_SEARCH_LIBS([fesetround], [m])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([dlopen], [dl])
AC_CHECK_HEADER([zlib.h], [AC_SEARCH_LIBS([gzopen], [z], [pk_zlib=yes])])
AS_IF([test "$pk_zlib" != yes], [AC_MSG_ERROR([zlib was not found; install the package zlib1g-dev])])

# Kernels test an index width or a beta inside their loops, and count on the compiler to move the test out.
AC_MSG_CHECKING([for the flags that vectorise loops])
pk_save_CFLAGS=$CFLAGS
CFLAGS="$CFLAGS -Werror -funswitch-loops"
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[int x;]])], [LOOP_CFLAGS="-ftree-vectorize -funswitch-loops"], [LOOP_CFLAGS=-ftree-vectorize])
# A root that must set errno cannot be taken of a vector. No result changes.
LOOP_CFLAGS="$LOOP_CFLAGS -fno-math-errno"
CFLAGS=$pk_save_CFLAGS
AC_MSG_RESULT([$LOOP_CFLAGS])
AC_SUBST([LOOP_CFLAGS])

AC_OPENMP
AS_IF([test -n "$OPENMP_CFLAGS"], [pk_openmp="OpenMP ($OPENMP_CFLAGS)"],
      [test "$enable_openmp" = no], [pk_openmp="none"],
      [test "$enable_openmp" = yes], [AC_MSG_ERROR([$CC has no OpenMP; for clang, install the package libomp-dev])],
      [pk_openmp="none: $CC has no OpenMP (for clang, install the package libomp-dev)"])

AC_CHECK_DECLS([__clang__]) # an add-on must use the same OpenMP library

AC_DEFINE([PK_HAVE_CPU], [1], [The CPU back end is always built.])
PK_PYTHON
PK_PYTHON_MODULE
PK_TYPES
PK_BLAS
PK_CUDA
PK_HIP
PK_TYPE_FILES_COMPILE
PK_STARPU
PK_TESTER_LIBRARIES

# Libtool links our programs to the library's own dependencies too, but drops their run paths.
LIBS="$LIBS `printf '%s\n' $BLAS_LIBS $HIP_LIBS | grep '^-Wl,-rpath[[,=]]' | xargs`"

AM_CONDITIONAL([HAVE_GPU], [test $PK_HAVE_CUDA$PK_HAVE_HIP != 00])

# OpenMP's threads outlive a call, and would crash if dlclose unloaded their code.
AC_SUBST([NO_UNLOAD_LDFLAGS], [-Wl,-z,nodelete])

AC_CONFIG_FILES([Makefile polykern.pc:packaging/polykern.pc.in polykern-fortran.pc:packaging/polykern-fortran.pc.in
                 polykern-tile.pc:packaging/polykern-tile.pc.in settings.ini:generator/settings.ini.in])
AC_OUTPUT

cat <<SUMMARY

Polykern $PACKAGE_VERSION
  prefix    $prefix
  types     $pk_types
  compiler  $CC $CFLAGS
  threads   $pk_openmp
  BLAS      $pk_blas
  CUDA      $pk_cuda
  HIP       $pk_hip
  Fortran   $pk_fortran
  tiles     $pk_starpu
  testers   MPFR: $pk_mpfr; QD: $pk_qd; libxsmm: $pk_xsmm

SUMMARY
