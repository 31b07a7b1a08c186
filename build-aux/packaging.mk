## What pkg-config, CMake and man find; a part of Makefile.am.

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = polykern.pc

man1_MANS = docs/man/pk-generate.1 docs/man/pk-add-type.1

## The manual keeps the layout of the source tree, so that its links to other pages work.
doc_DATA = README.md CHANGELOG.md LICENSE
manualdir = $(docdir)/docs
manual_DATA = $(manual_pages)

cmakedir = $(libdir)/cmake/polykern
cmake_DATA = polykern-config.cmake polykern-config-version.cmake
cmake_components =
CLEANFILES += $(cmake_DATA)
EXTRA_DIST += $(cmake_DATA:%=packaging/%.in)

path_from = $$($(PYTHON) -c 'import os; print(os.path.relpath("$2", "$1"))')
includedir_from_libdir = $(call path_from,$(libdir),$(includedir))
private_libs = $(BLAS_LIBS) $(CUDA_LIBS) $(HIP_LIBS) $(OPENMP_CFLAGS) $(LIBS) $(NO_UNLOAD_LDFLAGS)
cmake_variables = BLAS_RPATH PK_TYPE_LIST TILE_LIBS VERSION cmake_components includedir_from_libdir private_libs
%.cmake: $(srcdir)/packaging/%.cmake.in Makefile
	$(AM_V_GEN)sed $(foreach name,$(cmake_variables),-e "s|@$(name)@|$($(name))|") $< >$@
