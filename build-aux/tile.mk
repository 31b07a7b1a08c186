## The tile layer, its tester and its checks; a part of Makefile.am. Only these see StarPU and MPI.

if HAVE_STARPU
tile_templates = templates/tile testing/tile/tile_routines

lib_LTLIBRARIES += libpolykern_tile.la
libpolykern_tile_la_SOURCES = \
    src/tile/context.c src/tile/context.h src/tile/fence.c src/tile/fence.h src/tile/grid.c src/tile/grid.h \
    src/tile/operands.c src/tile/operands.h src/tile/outcome.c src/tile/outcome.h src/tile/overlap.c src/tile/overlap.h \
    src/tile/profile.c src/tile/ranks.h src/tile/shape.c src/tile/steps.c src/tile/steps.h src/tile/task.c \
    src/tile/task.h src/tile/values.c src/tile/values.h src/tile/vote.c src/tile/vote.h src/tile/workers.c \
    src/tile/workers.h
if HAVE_MPI
libpolykern_tile_la_SOURCES += src/tile/mpi.c
else
libpolykern_tile_la_SOURCES += src/tile/no_mpi.c
endif
libpolykern_tile_la_CPPFLAGS = $(AM_CPPFLAGS) $(TILE_CFLAGS)
libpolykern_tile_la_LIBADD = $(tile_objects) libpolykern.la $(TILE_LIBS)
## It is never unloaded, since it stops MPI at exit, and MPI cannot start again.
libpolykern_tile_la_LDFLAGS = $(companion_flags) -Wl,-z,nodelete -Wl,-Bsymbolic -Wl,--version-script=$(generated)/tile_exports.map

pkginclude_HEADERS += include/polykern/tile.h include/polykern/tile_context.h
nodist_pkginclude_HEADERS += $(tile_headers)
pkgconfig_DATA += polykern-tile.pc
cmake_components += tile

## Its testers

tester_libraries += libtiletesting.la
libtiletesting_la_SOURCES = testing/tile/definite.c testing/tile/routines.c testing/tile/world.c
libtiletesting_la_CPPFLAGS = $(libpolykern_tile_la_CPPFLAGS)
libtiletesting_la_LIBADD = $(tile_tester_objects) libpolykern_tile.la libtesting.la $(TILE_LIBS)

testers += pk-tile-test
tester_pages += docs/man/pk-tile-test.1
pk_tile_test_SOURCES = testing/tile/pk_tile_test.c testing/tile/bad_arguments.c testing/tile/cases.c \
    testing/tile/competitors.c testing/tile/fixture.c testing/tile/local_array.c testing/tile/overlaps.c \
    testing/tile/problems.c testing/tile/request.c testing/tile/runtime.c testing/tile/scalapack.c testing/tile/timing.c
pk_tile_test_CPPFLAGS = $(libpolykern_tile_la_CPPFLAGS)
pk_tile_test_LDADD = libtiletesting.la

test_helpers += testing/tile/heap testing/tile/one_thread testing/tile/unload
testing_tile_heap_LDADD = libtiletesting.la
testing_tile_one_thread_LDADD = libtiletesting.la
testing_tile_unload_LDADD =

if HAVE_MPI
if HAVE_OBJCOPY
test_helpers += testing/tile/embedded
testing_tile_embedded_SOURCES = testing/tile/embedded.c testing/allocation/failing_allocators.c
testing_tile_embedded_CPPFLAGS = $(libpolykern_tile_la_CPPFLAGS)
testing_tile_embedded_LDADD = testing/failing-tiles.o testing/failing-library.o libtiletesting.la
EXTRA_testing_tile_embedded_DEPENDENCIES = testing/failing-tiles.o testing/failing-library.o
testing/failing-tiles.o: $(libpolykern_tile_la_OBJECTS) $(failing_symbols)
	$(make_failing_copy)
endif
endif
endif
