## The installed generator, and what it needs to build an add-on without the source tree; a part of Makefile.am.

bin_SCRIPTS = pk-generate pk-add-type
CLEANFILES += $(bin_SCRIPTS)
pk-generate: module = cli
pk-add-type: module = add_type
pk-generate pk-add-type: $(srcdir)/generator/installed.in Makefile
	$(AM_V_GEN)sed -e 's|@''PYTHON@|$(PYTHON)|; s|@''folder@|$(pkgdatadir)/generator|; s|@''module@|$(module)|' \
	    -e "s|@""folder_from_bin@|$(call path_from,$(bindir),$(pkgdatadir)/generator)|" $< >$@
	$(AM_V_at)chmod +x $@

## These keep the layout of the source tree. The first are what an add-on and the library must agree on.
files_in = $(sort $(shell cd $(srcdir) && find $1 -path src/generated -prune -o -type f \( $(foreach suffix,$2,-name '[!.]*.$(suffix)' -o) -false \) -print))
interface_files = $(call files_in,templates,c h cu cuh j2 jinja) $(call files_in,generator/pkgen,py) \
    $(filter-out src/config.h,$(call files_in,include src,h cuh))
tester_files = $(call files_in,testing/harness testing/matrices testing/peers testing/reference testing/routines,h) \
    $(filter-out %.h,$(call files_in,testing/routines testing/runtime,c cu j2 jinja))
installed_files = $(interface_files) $(if $(filter pk-test%,$(bin_PROGRAMS)),$(tester_files))

## It names the version of the internal symbols, so the loader refuses an add-on that was built for any other.
build_id = $$( (grep -E 'PK_HAVE_(CBLAS|CUDA|HIP)|CLANG' src/config.h && echo '$(PK_TYPE_LIST) $(OPENMP_CFLAGS)' && \
    cd $(srcdir) && cat $(interface_files) $(PK_TYPE_FILES)) | sha256sum | cut -c -8)
private_version = POLYKERN_$(VERSION)_BUILD_$(build_id).Run_pk_add_type_again
## Of the GPUs' C++, only functions: the loader would merge inline variables with those of any other copy of the library.
private_symbols = pk_*; $$($(NM) $(foreach lo,$(library_objects),$(call object_in,$(lo))) | sed -n 's/.* [TW] \(_ZN[0-9]*pk_[A-Za-z0-9_]*\)$$/\1;/p' | sort -u)

install_all = $(foreach folder,$(sort $(dir $1)),$(MKDIR_P) "$(DESTDIR)$(pkgdatadir)/$(folder)" && \
    $(INSTALL_DATA) $(addprefix $(srcdir)/,$(call directly_in,$(folder),$1)) "$(DESTDIR)$(pkgdatadir)/$(folder)" &&) :
directly_in = $(filter $(addprefix $1,$(notdir $2)),$2)

install-data-local: uninstall-local settings.ini src/config.h
	@$(call install_all,$(installed_files))
	$(INSTALL_DATA) src/config.h "$(DESTDIR)$(pkgdatadir)/src"
	@n=0; for file in $(PK_TYPE_FILES); do \
	    $(INSTALL_DATA) $$file "$(DESTDIR)$(pkgdatadir)/templates/types/user-$$((n += 1)).h" || exit; \
	done
	@(cat settings.ini && echo "build = $(build_id)" && $(foreach name,prefix libdir includedir, \
	    echo "$(name) = $(call path_from,$(pkgdatadir),$($(name)))" &&) :) >"$(DESTDIR)$(pkgdatadir)/settings.ini"
	chmod 644 "$(DESTDIR)$(pkgdatadir)/settings.ini"
uninstall-local:
	for name in generator include src templates testing settings.ini; do rm -rf "$(DESTDIR)$(pkgdatadir)/$$name"; done
