## The testers and `make check`; a part of Makefile.am. The testers' sources are found by wildcard, so a new test file
## needs no edit here. Only a new program or script does, since Automake must see their names.

## The generator expands these folders, and copies the plain sources in them.
testing_templates = testing/routines testing/runtime testing/languages testing/netlib
testing_outputs = routines/% runtime/% languages/% netlib/% tile_routines/%
testing_files = $(sort $(patsubst $(srcdir)/%,%,$(wildcard $(addprefix $(srcdir)/testing/,$1))))
tester_sources = $(filter-out %/pk_test.c,$(call testing_files,harness/*.c* reference/*.c matrices/*.c peers/*.c peers/*.cu)) \
    $(filter $(generated)/routines/% $(generated)/runtime/%,$(outputs))

testing/%.lo: testing/%.c
	$(call announce,CC) $(compile) $(CC) $(includes) $(AM_CFLAGS) $(CFLAGS) $(depend) -c -o $@ $<
	@$(record_dependencies)

tester_libraries = libtesting.la
libtesting_la_SOURCES =
libtesting_la_LIBADD = $(tester_objects) libpolykern.la $(MPFR_LIBS) $(XSMM_LIBS)
if HAVE_QD
tester_libraries += libqdpeer.la
libqdpeer_la_SOURCES = testing/peers/qd.cpp
libqdpeer_la_CXXFLAGS = -ffp-contract=off -ftree-vectorize $(OPENMP_CFLAGS)
libtesting_la_LIBADD += libqdpeer.la -lstdc++
endif
if HAVE_EIGEN
tester_libraries += libeigenpeer.la
libeigenpeer_la_SOURCES = testing/peers/eigen.cpp
libeigenpeer_la_CXXFLAGS = -march=native -ffp-contract=off -DNDEBUG $(EIGEN_CFLAGS) $(OPENMP_CFLAGS)
libtesting_la_LIBADD += libeigenpeer.la -lqd
endif
LDADD = libtesting.la

testers = pk-test pk-bench
tester_pages = docs/man/pk-test.1 docs/man/pk-bench.1
check_LTLIBRARIES = testing/netlib/adapter.la
test_helpers =
if INSTALL_TESTERS
bin_PROGRAMS += $(testers)
noinst_LTLIBRARIES += $(tester_libraries)
man1_MANS += $(tester_pages)
else
test_helpers += $(testers)
check_LTLIBRARIES += $(tester_libraries)
endif
pk_bench_SOURCES = testing/bench/pk_bench.c testing/bench/crossovers.c testing/bench/draw.c testing/bench/report.c \
    testing/bench/survey.c testing/bench/timing.c testing/bench/twin.c
pk_test_SOURCES = testing/harness/pk_test.c
## Runtime tests register themselves, so nothing refers to them, and the linker would leave them in the archive.
pk_test_LDADD = $(tester_objects) libtesting.la
## An add-on's testers are loaded at run time, and call the harness in the program.
pk_bench_LDADD = $(pk_test_LDADD)
pk_test_LDFLAGS = -export-dynamic
pk_bench_LDFLAGS = -export-dynamic

## make check

check_PROGRAMS = $(test_programs) $(test_helpers)
test_programs = testing/generic-names testing/guides testing/destinations
testing_generic_names_SOURCES = testing/languages/generic_names.c
testing_generic_names_LDADD = libpolykern.la
testing_guides_SOURCES = testing/manual/guides.c
testing_guides_LDADD = libpolykern.la
testing_destinations_SOURCES = testing/platform/write_destinations.c
testing_destinations_LDADD = libtesting.la libpolykern.la
if HAVE_CXX
test_programs += testing/generic-names-cxx
testing_generic_names_cxx_SOURCES = testing/languages/generic_names_cxx.cpp
testing_generic_names_cxx_LDADD = libpolykern.la
endif

## A copy of a library's objects whose allocations can be made to fail.
object_in = $(dir $1)$(if $(filter yes,$(enable_shared)),.libs/)$(notdir $(1:.lo=.o))
failing_symbols = $(srcdir)/testing/allocation/failing_allocators.txt
make_failing_copy = $(AM_V_GEN)$(LD) -r -o $@ $(foreach lo,$(filter %.lo,$^),$(call object_in,$(lo))) && \
    $(OBJCOPY) --redefine-syms=$(failing_symbols) $@
CLEANFILES += testing/failing-*.o
if HAVE_OBJCOPY
test_helpers += testing/allocation-failure
testing_allocation_failure_SOURCES = testing/allocation/test_allocation_failure.c testing/allocation/failing_allocators.c
testing_allocation_failure_LDADD = testing/failing-library.o libtesting.la
EXTRA_testing_allocation_failure_DEPENDENCIES = testing/failing-library.o
testing/failing-library.o: $(libpolykern_la_OBJECTS) $(failing_symbols)
	$(make_failing_copy)
endif

## The library under the names of the Fortran BLAS and LAPACK. Libtool makes a shared module only if it is given an -rpath.
testing_netlib_adapter_la_SOURCES =
testing_netlib_adapter_la_LIBADD = $(adapter_objects) libpolykern.la
testing_netlib_adapter_la_LDFLAGS = -module -avoid-version -rpath $(abs_builddir)

test_scripts = testing/scripts/abi.sh testing/scripts/allocation_failure.sh \
    testing/scripts/configure.sh testing/scripts/contraction.sh testing/scripts/generator.sh \
    testing/scripts/instruction_sets.sh testing/scripts/lapack.sh testing/scripts/lapack_spectra.sh testing/scripts/library.sh testing/scripts/loading.sh testing/scripts/manual.sh \
    testing/scripts/mismatches.sh testing/scripts/netlib.sh testing/scripts/pools.sh testing/scripts/routines.sh \
    testing/scripts/scipy.sh testing/scripts/solvers.sh testing/scripts/solve_command.sh testing/scripts/teams.sh testing/scripts/testers.sh testing/scripts/tiles.sh \
    testing/scripts/trace.sh testing/scripts/up_to_date.sh

if HAVE_GPU
test_scripts += testing/scripts/mock_gpu.sh testing/scripts/precision.sh

## The library's objects over mock runtimes, whose definitions come first and so replace those of CUDA's static one.
test_helpers += testing/platform/mock-gpu
mock_objects = $(if $(filter 1,$(PK_HAVE_CUDA)),testing/platform/mock_gpu-cuda.lo) \
    $(if $(filter 1,$(PK_HAVE_HIP)),testing/platform/mock_gpu-hip.lo)
testing_platform_mock_gpu_SOURCES = testing/platform/mock_gpu_main.c testing/platform/mock_gpu.h
testing_platform_mock_gpu_LDADD = $(mock_objects) $(libpolykern_la_OBJECTS) $(libpolykern_la_LIBADD)
testing_platform_mock_gpu_LDFLAGS = -Wl,-z,muldefs
testing_platform_mock_gpu_DEPENDENCIES = $(mock_objects)
$(mock_objects): libpolykern.la $(srcdir)/testing/platform/mock_gpu.h
endif

TESTS = $(test_programs) $(test_scripts)
TEST_EXTENSIONS = .sh
AM_TESTS_ENVIRONMENT = export PYTHON='$(PYTHON)' CC='$(CC)' MAKE='$(MAKE_COMMAND)' MPIEXEC='$(MPIEXEC)' TYPES='$(PK_TYPE_LIST)';

installcheck-local:
	export CC='$(CC)' CXX='$(CXX)' FC='$(FC)' MPIEXEC='$(MPIEXEC)' MPI_FLAGS='$(MPI_CFLAGS) $(MPI_LIBS)' \
	    srcdir='$(srcdir)' bindir='$(bindir)' includedir='$(includedir)' libdir='$(libdir)' docdir='$(docdir)' \
	    pkgdatadir='$(pkgdatadir)' TESTERS='$(filter $(testers),$(bin_PROGRAMS))'; \
	$(SHELL) $(srcdir)/testing/scripts/installed.sh && $(SHELL) $(srcdir)/testing/scripts/installed_cmake.sh && \
	$(SHELL) $(srcdir)/testing/scripts/installed_add_ons.sh

EXTRA_DIST += $(call testing_files,$(foreach folder,* */*,$(addprefix $(folder)/*.,c h cpp cu cuh f90 j2 py sh txt)))
CLEANFILES += testing/*/*.lo testing/*/*.o testing/*/*.dep testing/*/.libs/*.o
