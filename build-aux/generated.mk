# The generator's output and the GPU sources, for GNU make. Automake cannot list files that depend on the types.

templates := $(patsubst $(srcdir)/%,%,$(filter-out %/types %/tile %/python %/add_on %/bindings, \
                 $(wildcard $(srcdir)/templates/* $(srcdir)/templates/bindings/*))) \
             $(solve_templates) $(testing_templates) $(tile_templates) $(python_templates)
generator_inputs := $(shell find $(addprefix $(srcdir)/,templates $(filter testing/% tools/%,$(templates)) generator/pkgen) \
                                 -name __pycache__ -prune -o ! -name '.*' -print) $(wildcard $(srcdir)/testing/peers/*.py) \
                    $(wildcard $(srcdir)/include/polykern/*.h) $(PK_TYPE_FILES)

# The manifest sets PK_GENERATED. Make brings it up to date before anything else, and then starts afresh: so the
# generator runs once, and only the files that it really changed are seen as new.
manifest = $(generated)/manifest.mk
ifeq ($(filter-out %clean dist distdir% distcheck format reference am--%,$(or $(MAKECMDGOALS),all)),)
PK_GENERATED =
else
include $(manifest)
endif

outputs := $(addprefix $(generated)/,$(PK_GENERATED))
some_are_missing := $(if $(MAKE_RESTARTS),,$(filter-out $(wildcard $(outputs)),$(outputs)))

$(manifest): $(generator_inputs) Makefile $(if $(some_are_missing),regenerate)
	$(AM_V_GEN)target=$$PWD/$(generated) && cd $(srcdir) && \
	$(PYTHON) -B generator/pk-generate $(PK_TYPE_OPTIONS) --manifest "$$target/manifest.mk" -o "$$target" $(templates)

.PHONY: regenerate

# The objects of a list of sources. A GPU source has one for each GPU back end that is built.
gpu_backends := $(if $(filter 1,$(PK_HAVE_CUDA)),cuda) $(if $(filter 1,$(PK_HAVE_HIP)),hip)
objects_of = $(patsubst %.c,%.lo,$(filter %.c,$1)) \
             $(foreach gpu,$(gpu_backends),$(patsubst %.cu,%-$(gpu).lo,$(filter %.cu,$1)))

plain_folders = src/runtime src/cpu src/gpu src/vendor src/sparse src/io
plain_sources := $(patsubst $(srcdir)/%,%,$(wildcard $(foreach folder,$(plain_folders),$(srcdir)/$(folder)/*.c $(srcdir)/$(folder)/*.cu)))

manual_pages := $(wildcard $(srcdir)/docs/*.md $(srcdir)/docs/*.svg)

generated_headers := $(filter $(generated)/polykern/%,$(outputs))
tile_headers := $(filter $(generated)/tile/polykern/%,$(outputs))
other_folders := $(addprefix $(generated)/,tile/% python/% solve/% $(testing_outputs))
library_objects := $(call objects_of,$(filter-out $(other_folders),$(outputs)) $(plain_sources))
solve_objects := $(call objects_of,$(filter $(generated)/solve/%,$(outputs)))
tester_objects := $(call objects_of,$(tester_sources))
adapter_objects := $(call objects_of,$(filter $(generated)/netlib/%,$(outputs)))
tile_objects := $(call objects_of,$(filter $(generated)/tile/%,$(outputs)))
python_objects := $(call objects_of,$(filter $(generated)/python/%,$(outputs)) \
                       $(patsubst $(srcdir)/%,%,$(wildcard $(srcdir)/src/python/*.c $(srcdir)/src/python/*.cu)))
tile_tester_objects := $(call objects_of,$(filter $(generated)/tile_routines/%,$(outputs)))

testing/netlib/adapter.la: $(adapter_objects)
libpolykern.la: $(library_objects) $(generated)/exports.map
testing/failing-library.o: $(library_objects)
testing/failing-tiles.o: $(tile_objects)
pk-solve$(EXEEXT): $(solve_objects)
libtesting.la: $(tester_objects)
libpolykern_tile.la: $(tile_objects) $(generated)/tile_exports.map
libtiletesting.la: $(tile_tester_objects)
python/_core.la: $(generated)/python_exports.map
$(tile_objects): includes += $(TILE_CFLAGS)
$(adapter_objects): AM_CFLAGS += -fvisibility=hidden

# What the public headers declare has one version: the symbols of a user's type have no release of ours to date them by,
# and must not change theirs. The internal ones are for add-ons alone. Nothing that the GPU runtimes would add is exported.
$(generated)/exports.map: $(srcdir)/include/polykern/context.h $(srcdir)/include/polykern/version.h $(generated_headers) $(library_objects)
$(generated)/tile_exports.map: $(srcdir)/include/polykern/tile_context.h $(tile_headers) $(generated)/exports.map
$(generated)/exports.map $(generated)/tile_exports.map:
	$(AM_V_GEN)(echo 'POLYKERN_0 { global:' && sed -n 's/^PK_API [^(]*\(pk_[a-z0-9_]*\)(.*/\1;/p' $(filter %.h,$^) && echo '};' && \
	    echo "$(private_version) { global: $(private_symbols) local: *; };") >$@
$(generated)/python_exports.map: $(python_objects) $(library_objects)
	$(AM_V_GEN)echo "POLYKERN_PYTHON_$(build_id) { global: PyInit__core; $(private_symbols) local: *; };" >$@

depend = -MMD -MF $(@:.lo=.d) -MT OBJECT
# The compiler's list becomes rules afterwards. hipcc takes any argument that ends in .lo for an archive, so it cannot be
# told the target. nvcc also lists the names in #line directives, which need not be paths and would never be up to date.
record_dependencies = for file in $$(sed '1s/^OBJECT *://; s/\\$$//' $(@:.lo=.d)); do \
                          test ! -f "$$file" || printf '%s: %s\n%s:\n' $@ "$$file" "$$file"; \
                      done >$(@:.lo=.dep) && rm $(@:.lo=.d)
compile = $(LIBTOOL) $(AM_V_lt) --tag=CC --tag=disable-static $(LIBTOOLFLAGS) --mode=compile
includes = $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(CPPFLAGS)
# The compilers name the templates relative to the source tree; debuggers are told where that is.
debug_paths = -fdebug-prefix-map=templates/=$(srcdir)/templates/ -fdebug-prefix-map=testing/=$(srcdir)/testing/ -fdebug-prefix-map=tools/=$(srcdir)/tools/
gpu_flags = $(includes) -Wall -fvisibility-inlines-hidden $(depend)
announce = $(if $(AM_V_at),@printf '  %-8s %s\n' $1 $@;) $(MKDIR_P) $(@D) &&

src/%.lo: src/%.c
	$(call announce,CC) $(compile) $(CC) $(includes) $(AM_CFLAGS) $(debug_paths) $(CFLAGS) $(depend) -c -o $@ $<
	@$(record_dependencies)

%-cuda.lo: %.cu
	$(call announce,CUDA) $(compile) $(CUDA_COMPILE) $(gpu_flags) $(NVCCFLAGS) -c -o $@ $<
	@$(record_dependencies)

%-hip.lo: %.cu
	$(call announce,HIP) $(compile) $(HIP_COMPILE) $(gpu_flags) $(HIPFLAGS) -c -o $@ $<
	@$(record_dependencies)

$(filter %-cuda.lo %-hip.lo,$(library_objects) $(tester_objects) $(python_objects)): Makefile
$(library_objects) $(python_objects): | src/config.h

-include $(wildcard $(patsubst %.lo,%.dep,$(library_objects) $(solve_objects) $(tester_objects) $(adapter_objects) $(tile_objects) \
                                           $(tile_tester_objects) $(python_objects)))

.PHONY: clean-generated
clean-am: clean-generated
clean-generated:
	rm -rf $(filter-out %/README,$(wildcard $(generated)/* $(generated)/.libs)) $(plain_folders:=/.libs)
	rm -f $(foreach folder,$(plain_folders) src/python,$(folder)/*.lo $(folder)/*.o $(folder)/*.dep)
