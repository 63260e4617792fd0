# SPDX-License-Identifier: BSD-3-Clause
# The module is built in a copy of the files that DKMS gets, one copy for each
# kernel: Kbuild writes beside its sources, and its "clean" is not choosy.

DKMS_FILES := $(wildcard Kbuild dkms.conf) \
	$(call find,kmod $(wildcard arch/*/kmod) include/linux include/uapi, \
		%.c %.h %.S %.sh %/Kbuild %/Makefile %.mk %/probe)

ifdef KDIR
MODULE_DIR := $(BUILD)/module/kdir-$(firstword \
	$(shell echo '$(abspath $(KDIR))' | cksum))
kernel-build = $(abspath $(KDIR))
else
MODULE_KERNEL := $(or $(KERNEL),$(if $(filter riscv64,$(ARCH)),trixie,6.1))
MODULE_DIR := $(BUILD)/module/$(MODULE_KERNEL)
kernel-build = $(or $(shell scripts/kernel dir $(ARCH) $(MODULE_KERNEL)), \
	$(error kernel $(MODULE_KERNEL) is not available))/build
endif
MODULE := $(MODULE_DIR)/pmuctr.ko

# Only the debug kernels can collect the module's coverage.
KBUILD_OPTIONS ?= $(if $(filter debug,$(MODULE_KERNEL)),GCOV_PROFILE=y)

# BTF would need pahole and the kernel's own vmlinux.
kbuild = $(if $(KDIR),,PATH=$(dir $(kernel-build))bin:"$$PATH") \
	MAKEFLAGS= $(MAKE) $(if $(Q),-s) -C $$(cat $(MODULE_DIR)/kdir) \
	M=$(abspath $(MODULE_DIR)) ARCH=$(ARCH:riscv64=riscv) \
	CROSS_COMPILE=$(CROSS_COMPILE) \
	CONFIG_DEBUG_INFO_BTF_MODULES= KCFLAGS='$(WERROR) $(KCFLAGS)' \
	$(KBUILD_OPTIONS)

.PHONY: module FORCE
## module: pmuctr.ko for a guest kernel (KERNEL=6.1) or for yours (KDIR=DIR)
module: $(MODULE)

# Rewritten only when the kernel has moved or has been built again.
$(MODULE_DIR)/kdir: FORCE
	$(if $(word 2,$(CURDIR)),$(error Kbuild cannot work in '$(CURDIR)': \
		move the source to a path without spaces))
	@mkdir -p $(@D); kdir='$(kernel-build)'; \
	test -e "$$kdir/Module.symvers" || { \
		echo "$$kdir has no Module.symvers: name a kernel's headers," \
			"or a build folder after 'make modules'" >&2; exit 1; }; \
	test "$$kdir" = "$$(cat $@ 2>/dev/null)" -a \
		$@ -nt "$$kdir/Module.symvers" -a $@ -nt "$$kdir/.config" || \
		echo "$$kdir" >$@

$(MODULE): $(DKMS_FILES) $(MODULE_DIR)/kdir
	$(call show,KBUILD)
	$(Q)cp -pu --parents $(DKMS_FILES) $(@D)
	$(Q)$(kbuild) -j$$(nproc) modules && touch $@

# A kernel that has the driver built in needs no module.
GUEST_MODULE := $(if $(and $(KDIR),$(shell \
	grep -sx CONFIG_PMUCTR=y '$(KDIR)/.config')),,$(MODULE))

# For scripts/vm --module: builds a copy of the folder CLIENT, whose Kbuild gets
# pmuctr's headers and symbols from $(PMUCTR), and lists its modules.
client-dir = $(abspath $(MODULE_DIR))-client-$(firstword \
	$(shell echo '$(CLIENT)' | cksum))

.PHONY: client-files
client-files: $(GUEST_MODULE) $(MODULE_DIR)/kdir
	$(Q)mkdir -p $(client-dir) && cp -Rpu '$(CLIENT)/.' $(client-dir)
	$(Q)$(kbuild) M=$(client-dir) PMUCTR=$(abspath $(MODULE_DIR)) \
		KCFLAGS='$(KCFLAGS)' modules >&2
	@find $(client-dir) -name '*.ko' -printf '/usr/lib/modules %p\n'
