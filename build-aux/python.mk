## The extension module of the Python package; a part of Makefile.am. It holds the library's own objects, so a wheel has
## one file to load. pip installs it, by way of python/backend.

EXTRA_DIST += python/backend python/polykern python/tests src/python

if BUILD_PYTHON
python_templates = templates/bindings/python

noinst_LTLIBRARIES += python/_core.la
python__core_la_SOURCES = src/python/batches.cpp src/python/call.cpp src/python/context.cpp src/python/dtype.cpp \
    src/python/elementwise.cpp src/python/module.cpp src/python/nanobind.cpp src/python/solver.cpp src/python/sparse.cpp src/python/view.cpp \
    src/python/view_methods.cpp
nodist_python__core_la_SOURCES = src/generated/python/raw.cpp
python__core_la_CPPFLAGS = $(AM_CPPFLAGS) $(PYTHON_CPPFLAGS) -DNDEBUG
python__core_la_CXXFLAGS = $(AM_CXXFLAGS) -std=c++17 -fvisibility=hidden -fno-strict-aliasing
python__core_la_LIBADD = $(python_objects) $(libpolykern_la_LIBADD)
## Add-ons find it by its soname, which the release sets apart from that of any other package's _core.
python__core_la_LDFLAGS = -module -avoid-version -release polykern -shared -rpath $(abs_builddir) $(OPENMP_CFLAGS) $(NO_UNLOAD_LDFLAGS) \
    -Wl,-Bsymbolic -Wl,--version-script=$(generated)/python_exports.map

## With it goes what polykern.load_type compiles.
python-package: python/_core.la
	$(MAKE) $(AM_MAKEFLAGS) install-data-local DESTDIR= pkgdatadir=python/_share tester_files= \
	    prefix=python libdir=python includedir=python
endif
