# SPDX-License-Identifier: BSD-3-Clause
# Installed trees, the tarball and the packages.

PREFIX ?= /usr/local
# Relative to PREFIX; lib64 where the C library is in a folder of that name.
LIBDIR ?= $(if $(filter /usr/lib64/%,$(realpath /usr/lib64/libc.so.6)),lib64,lib)

COMMANDS := $(sort $(PROGRAMS) $(LINKS) $(SCRIPTS))
COMPLETIONS := $(wildcard tools/completion/*.bash)
# PAPI gives pkg-config its file under two names with versions too.
PC_ALIASES := $(addprefix $(GEN)/papi-$(firstword $(PAPI_RELEASES)),.pc.in .0.0.pc.in)
all: $(PC_ALIASES)
$(PC_ALIASES): packaging/papi.pc.in
	$(Q)install -D -m 644 $< $@
TEMPLATES := $(wildcard packaging/*.pc.in) $(PC_ALIASES) \
	$(wildcard packaging/*.cmake.in)

# scripts/install takes each folder, with a colon, and then its files.
user-files = bin: $(COMMANDS) include: $(HEADERS) share/pmuctr: $(DATA) \
	'$(LIBDIR):' $(LIBRARIES) \
	'$(LIBDIR)/pkgconfig:' $(filter %.pc.in,$(TEMPLATES)) \
	'$(LIBDIR)/cmake/PAPI:' $(filter %.cmake.in,$(TEMPLATES)) \
	share/bash-completion/completions: $(COMPLETIONS) $(installed-python) \
	$(foreach d,$(wildcard man/man?),share/$d: $(wildcard $d/*.[1-9]))

DKMS_SOURCE := usr/src/pmuctr-$(VERSION)
UDEV_DIR ?= etc/udev/rules.d
MODULES_LOAD_DIR ?= etc/modules-load.d
dkms-files = $(foreach f,$(DKMS_FILES),$(DKMS_SOURCE)/$(dir $f): $f) \
	$(UDEV_DIR): packaging/60-pmuctr.rules \
	$(MODULES_LOAD_DIR): packaging/pmuctr.conf

installer = $(PYTHON) scripts/install --version $(VERSION) \
	--libdir '$(LIBDIR)' $(if $(filter 1,$(OVERWRITE)),--overwrite)
user-installer = $(installer) --record share/pmuctr/installed-files
# $(call dkms-installer,VERSION)
dkms-installer = $(installer) --record usr/src/pmuctr-$1/installed-files \
	--destdir '$(DESTDIR)' --prefix /
# Only the real system has a linker cache, a kernel and groups to update.
live = $(if $(DESTDIR),:)

# Removes each other version that dkms-install has put there.
remove-other-versions = for source in '$(DESTDIR)'/usr/src/pmuctr-*; do \
	other=$${source\#\#*/pmuctr-}; \
	[ "$$other" != $(VERSION) ] && [ -e "$$source/installed-files" ] || continue; \
	$(live) packaging/dkms-setup unregister "$$other" && \
	$(call dkms-installer,"$$other") || exit; done

.PHONY: install uninstall dkms-install dkms-uninstall stage guest-files dist \
	deb rpm
## install: library, headers, commands and manual (PREFIX, LIBDIR, DESTDIR)
install: all
	$(Q)$(user-installer) --destdir '$(DESTDIR)' --prefix '$(PREFIX)' \
		$(user-files)
	$(Q)$(live) packaging/refresh-libraries '$(PREFIX)/$(LIBDIR)'

## uninstall: remove what install put there (PREFIX, DESTDIR)
uninstall:
	$(Q)$(user-installer) --destdir '$(DESTDIR)' --prefix '$(PREFIX)'
	$(Q)$(live) packaging/refresh-libraries '$(PREFIX)/$(LIBDIR)'

## dkms-install: the module through DKMS, its udev rule and its group
dkms-install:
	$(Q)$(live) packaging/dkms-setup check $(VERSION)
	$(Q)$(remove-other-versions)
	$(Q)$(call dkms-installer,$(VERSION)) $(dkms-files)
	$(Q)$(live) packaging/dkms-setup install $(VERSION)

## dkms-uninstall: remove what dkms-install put there
dkms-uninstall:
	$(Q)$(live) packaging/dkms-setup remove $(VERSION)
	$(Q)$(call dkms-installer,$(VERSION))

# The two share folders, so even with -j they take turns, the later one undone
# first.
dkms-install: | $(filter install,$(MAKECMDGOALS))
uninstall: | $(filter dkms-uninstall,$(MAKECMDGOALS))

## stage: an installed tree with pmuctr.ko, in build/ARCH/stage
stage: all $(MODULE)
	$(Q)$(user-installer) --overwrite --prefix '$(abspath $(STAGE))' \
		$(user-files) .: $(MODULE) devel: $(MODULE_DIR)/Module.symvers \
		$(foreach d,include/linux include/uapi/linux, \
			devel/$d: $(wildcard $d/*.h))

# For scripts/vm: each line is a guest's folder and a file for it.
guest-files: all $(GUEST_MODULE)
	@printf '/usr/lib/modules %s\n' $(GUEST_MODULE)
	@printf '/usr/lib %s\n' $(filter-out %.a,$(LIBRARIES))
	@printf '/usr/bin %s\n' $(COMMANDS)
	@printf '/usr/share/pmuctr %s\n' $(DATA)

TARBALL := build/pmuctr-$(VERSION).tar.gz

## dist: a tarball of the source, in build/
dist:
	$(Q)mkdir -p build
	$(Q)packaging/make-tarball pmuctr-$(VERSION) $(TARBALL)
	@echo $(TARBALL)

## deb: Debian packages, in build/deb
deb: dist
	$(Q)scripts/need build deb
	$(Q)packaging/make-debs $(TARBALL) $(VERSION) build/deb

## rpm: packages for RHEL and Fedora, in build/rpm
rpm: dist
	$(Q)packaging/make-rpms $(TARBALL) $(VERSION) build/rpm
