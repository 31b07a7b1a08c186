## The library's sources, and everything that the generator writes, are found and built by build-aux/generated.mk: a new
## file, routine or type needs no edit here.

ACLOCAL_AMFLAGS = -I m4

generated = src/generated
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include -I$(srcdir)/src -I$(generated) -I$(generated)/tile -I$(srcdir)/testing $(BLAS_CFLAGS)
## Add-ons call the internal functions, so version scripts decide what is exported. Nothing is interposed.
AM_CFLAGS = -Wall -Wextra -Wno-psabi -fno-semantic-interposition $(LOOP_CFLAGS) $(OPENMP_CFLAGS)
AM_CXXFLAGS = -Wall -Wextra
## One position-independent object serves the shared and the static library.
AM_LIBTOOLFLAGS = $(if $(filter compile,$(libtool_mode)),--tag=disable-static)
%.lo: libtool_mode = compile

## The library

lib_LTLIBRARIES = libpolykern.la
noinst_LTLIBRARIES =
bin_PROGRAMS =
CLEANFILES =
libpolykern_la_SOURCES =
libpolykern_la_LIBADD = $(library_objects) $(BLAS_LIBS) $(CUDA_LIBS) $(HIP_LIBS)
library_flags = -version-info $(PK_LIBRARY_VERSION) -no-undefined $(NO_UNLOAD_LDFLAGS)
libpolykern_la_LDFLAGS = $(library_flags) -Wl,-Bsymbolic -Wl,--version-script=$(generated)/exports.map
## The libraries built on it look for it beside themselves, so that an installation can be moved.
companion_flags = $(library_flags) '-Wl,-rpath,$$ORIGIN'

include_HEADERS = include/polykern.h
pkginclude_HEADERS = include/polykern/base.h include/polykern/context.h include/polykern/element.h \
    include/polykern/gpu.h include/polykern/version.h include/polykern/wide.h
nodist_pkginclude_HEADERS = $(generated_headers)

## Upkeep

clean-local:
	rm -rf starpu python/_share

.PHONY: format lint python-package record-abi reference
record-abi: all
	CC='$(CC)' $(PYTHON) -B $(srcdir)/testing/scripts/abi.py --record
reference:
	cd $(srcdir) && $(PYTHON) -B generator/pk-generate docs/reference.md.j2 -o docs
format:
	cd $(srcdir) && build-aux/lint.sh format
lint:
	cd $(srcdir) && build-aux/lint.sh lint '$(abs_builddir)' $(BLAS_CFLAGS) $(TILE_CFLAGS) $(PYTHON_CPPFLAGS)

EXTRA_DIST = .clang-format .clang-tidy CHANGELOG.md LICENSE README README.md autogen.sh pyproject.toml quickstart \
    build-aux/generated.mk build-aux/layers.py build-aux/lint.sh docs examples generator templates src/generated/README \
    src/runtime src/cpu src/gpu src/vendor src/sparse src/io

## Whole folders are distributed, so take out what building or Python has left in them.
dist-hook:
	chmod -R u+w $(distdir)
	find $(distdir) \( -name __pycache__ -o -name .deps -o -name .libs -o -name '*.lo' -o -name '*.o' -o -name '*.dep' \) -prune -exec rm -rf {} +

include build-aux/generator.mk
include build-aux/packaging.mk
include build-aux/solve.mk
include build-aux/testing.mk
include build-aux/fortran.mk
include build-aux/tile.mk
include build-aux/python.mk
-include $(srcdir)/build-aux/generated.mk
