# SPDX-License-Identifier: BSD-3-Clause
# Installed trees, the tarball and the Debian packages.

PREFIX ?= /usr/local
# Relative to PREFIX.
LIBDIR ?= lib

COMMANDS := $(sort $(PROGRAMS) $(LINKS) $(SCRIPTS))
COMPLETIONS := $(wildcard tools/completion/*.bash)
TEMPLATES := packaging/papi.pc.in $(wildcard packaging/*.cmake.in)

# scripts/install takes each folder, with a colon, and then its files.
user-files = bin: $(COMMANDS) include: $(HEADERS) share/pmuctr: $(DATA) \
	'$(LIBDIR):' $(LIBRARIES) \
	'$(LIBDIR)/pkgconfig:' $(filter %.pc.in,$(TEMPLATES)) \
	'$(LIBDIR)/cmake/PAPI:' $(filter %.cmake.in,$(TEMPLATES)) \
	share/bash-completion/completions: $(COMPLETIONS) \
	$(foreach d,$(wildcard man/man?),share/$d: $(wildcard $d/*.[1-8]))

DKMS_SOURCE := usr/src/pmuctr-$(VERSION)
UDEV_DIR ?= etc/udev/rules.d
MODULES_LOAD_DIR ?= etc/modules-load.d
dkms-files = $(foreach f,$(DKMS_FILES),$(DKMS_SOURCE)/$(dir $f): $f) \
	$(UDEV_DIR): packaging/60-pmuctr.rules \
	$(MODULES_LOAD_DIR): packaging/pmuctr.conf

installer = scripts/install $(if $(filter 1,$(OVERWRITE)),--overwrite) \
	--version $(VERSION) --libdir '$(LIBDIR)'
user-installer = $(installer) --record share/pmuctr/installed-files
dkms-installer = $(installer) --record $(DKMS_SOURCE)/installed-files \
	--destdir '$(DESTDIR)' --prefix /
# Only the real system has a linker cache, a kernel and groups to update.
live = $(if $(DESTDIR),:)

.PHONY: install uninstall dkms-install dkms-uninstall stage guest-files dist deb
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
	$(Q)$(dkms-installer) $(dkms-files)
	$(Q)$(live) packaging/dkms-setup install $(VERSION)

## dkms-uninstall: remove what dkms-install put there
dkms-uninstall:
	$(Q)$(live) packaging/dkms-setup remove $(VERSION)
	$(Q)$(dkms-installer)

## stage: an installed tree with pmuctr.ko, in build/ARCH/stage
stage: all $(MODULE)
	$(Q)$(user-installer) --overwrite --prefix '$(abspath $(STAGE))' \
		$(user-files) .: $(MODULE)

# For scripts/vm: each line is a guest's folder and a file for it.
guest-files: all $(MODULE)
	@printf '/usr/lib/modules %s\n' $(MODULE)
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
