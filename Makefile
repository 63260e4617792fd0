# SPDX-License-Identifier: BSD-3-Clause
# The one entry point; "make help" lists the targets.  All output goes to
# $(BUILD), which is build/arm64, build/riscv64 or build/x86_64.
#
# A part of the project that needs more than the wildcards find has its own
# mk/NAME.mk.  That may use the variables and functions below, and add to:
#
#   GENERATED      files in $(GEN) that must exist before anything compiles
#   LIB_SOURCES    C or assembly files of the library, generated ones too
#   PROGRAMS       commands to install, as $(BUILD)/bin/NAME
#   LINKS, SCRIPTS the same, but made by a recipe of their own
#   HEADERS        files to install in include/
#   DATA           files to install in share/pmuctr/
#   TEST_PROGRAMS  programs for the guests, as $(BUILD)/tests/SUITE/NAME
#   TEST_FILES     the same, but made by a recipe of their own
#   UNBUILT_TESTS  patterns for those that this architecture cannot have
#
# Programs need only their prerequisites, as all are linked alike:
#
#   PROGRAMS += $(BUILD)/bin/hello
#   $(BUILD)/bin/hello: $(call objects,tools/hello.c) $(LIB_SO)
#   $(call objects,tools/hello.c): private OBJ_FLAGS += -Itools
#   $(BUILD)/bin/hello: private LIBS += -lm
#
# mk/tests.mk says which tests are found without any of this.  A comment
# "## TARGET: text" in any of these files is a line of "make help".

SILENT := $(findstring s,$(firstword -$(MAKEFLAGS)))
MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.DEFAULT_GOAL := all

VERSION := $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' dkms.conf)

HOST_ARCH := $(subst aarch64,arm64,$(shell uname -m))
ARCH ?= $(HOST_ARCH)
SRCARCH := $(patsubst riscv64,riscv,$(ARCH:x86_64=x86))
TRIPLET := $(ARCH:arm64=aarch64)-linux-gnu
ifeq ($(filter arm64 riscv64 x86_64,$(ARCH)),)
$(error ARCH is '$(ARCH)', but must be arm64, riscv64 or x86_64)
endif

BUILD := build/$(ARCH)
GEN := $(BUILD)/gen
STAGE := $(BUILD)/stage
LIB_A := $(BUILD)/lib/libpapi-pmuctr.a
# The releases of PAPI whose sonames are made; papi.h is that of the first.
PAPI_RELEASES := 7.2 7.1 7.0 6.0
LIB_SO := $(BUILD)/lib/libpapi.so.$(firstword $(PAPI_RELEASES))

PMUCTR_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/pmuctr
# The scripts refuse a path with spaces; a build that needs no cache goes on.
CACHE := $(abspath $(subst $() ,_,$(PMUCTR_CACHE)))

# Debian's PAPI for $(ARCH), unpacked.  Depend on $(PEER_READY) to use it.
# It has none for riscv64, which takes another's for the headers alone.
PEER := $(CACHE)/unpack/$(ARCH:riscv64=x86_64)/libpapi7.0+libpapi-dev+papi-tools
PEER_READY := $(PEER)/.complete
PEER_INCLUDE := $(PEER)/usr/include
PEER_LIB := $(PEER)/usr/lib/$(TRIPLET)
# Ours of the same soname, for a program that is to run on both.
LIB_SO_AS_PEER := $(BUILD)/lib/libpapi.so.7.0

# kselftest, checkpatch.pl and pmu-events, at their paths in the kernel tree.
KERNEL_TOOLS := $(CACHE)/kernel-tools
KERNEL_TOOLS_READY := $(KERNEL_TOOLS)/.complete

# A cross build takes its libraries from Debian's packages for the other machine.
ifneq ($(ARCH),$(HOST_ARCH))
CROSS_COMPILE ?= $(TRIPLET)-
T64 := $(if $(filter riscv64,$(ARCH)),t64)
SYSROOT_PACKAGES := libpfm4 libpfm4-dev libdw1$(T64) libdw-dev libelf1$(T64) \
	libelf-dev
SYSROOT := $(CACHE)/unpack/$(ARCH)/$(subst $() ,+,$(SYSROOT_PACKAGES))
SYSROOT_READY := $(SYSROOT)/.complete
SYSROOT_CPPFLAGS := -isystem $(SYSROOT)/usr/include
SYSROOT_LDFLAGS := -L$(SYSROOT)/usr/lib/$(TRIPLET) \
	-Wl,-rpath-link,$(SYSROOT)/usr/lib/$(TRIPLET)
endif

default-tool = $(if $(filter default,$(origin $1)),$(eval $1 := $2))
$(call default-tool,CC,$(CROSS_COMPILE)gcc)
$(call default-tool,CXX,$(CROSS_COMPILE)g++)
$(call default-tool,FC,$(CROSS_COMPILE)gfortran)
$(call default-tool,AR,$(CROSS_COMPILE)ar)
PYTHON ?= python3

# Only the compiler that CI runs treats warnings as errors, so that a newer
# one's new warning does not stop an installation.
WERROR ?= $(if $(filter 12,$(shell $(CC) -dumpversion 2>&1)),-Werror)
WARNINGS := -Wall -Wextra -Wno-unused-parameter -Wshadow -Wundef -Wformat=2 \
	-Wstrict-prototypes -Wmissing-prototypes $(WERROR)

CFLAGS ?= -O2 -g
ALL_CPPFLAGS = -D_GNU_SOURCE -DPMUCTR_VERSION_STRING='"$(VERSION)"' \
	-Iinclude -Iinclude/uapi -I$(GEN) $(SYSROOT_CPPFLAGS) $(CPPFLAGS)
ALL_CFLAGS = -std=gnu11 -pthread $(WARNINGS) $(CFLAGS)
ALL_LDFLAGS = -pthread -Wl,-z,now -Wl,-z,relro -Wl,--as-needed \
	$(SYSROOT_LDFLAGS) $(LDFLAGS)
# For code that sees the library's internals, and links with $(LIB_A).
LIB_INCLUDES := -Ilib -Iarch/$(SRCARCH)/lib
# Before glibc 2.34 the timers are in librt, and dlopen() in libdl.
LIB_LIBS := -lpfm -lm -lrt -ldl

# $(call objects,SOURCES) names their object files.
objects = $(patsubst %,$(BUILD)/obj/%.o,$(basename $(1:$(BUILD)/%=%)))
# $(call find,FOLDERS,PATTERN) lists the matching files at any depth.
find = $(sort $(foreach f,$(wildcard $(1:=/*)), \
	$(call find,$f,$2) $(filter $2,$f)))

# Start a recipe with $(call show,VERB), and its commands with $(Q).
Q := $(if $(filter 1,$(V)),,@)
show = @mkdir -p $(@D)$(if $(SILENT),,; printf '  %-7s %s\n' $1 $@)

LIB_SOURCES := $(call find,lib arch/$(SRCARCH)/lib,%.c %.S)
HEADERS := $(wildcard include/*.h)
GENERATED :=
PROGRAMS :=
LINKS :=
SCRIPTS :=
DATA :=
TEST_PROGRAMS :=
TEST_FILES :=

# These read the lists, so they come last.
RULES := $(addprefix mk/,compile.mk module.mk install.mk tests.mk lint.mk)
include $(filter-out $(RULES),$(sort $(wildcard mk/*.mk))) $(RULES)

.PHONY: all clean help
## all: the library and the commands (ARCH=arm64, riscv64 or x86_64, V=1)
all: $(LIBRARIES) $(PROGRAMS) $(LINKS) $(SCRIPTS) $(HEADERS) $(DATA)

## clean: remove build/, but keep the cache of downloads
clean:
	rm -rf build compile_commands.json

help:
	@sed -n 's/^## //p' Makefile mk/*.mk | sort | awk -F': ' \
		'{ printf "  %-22s %s\n", $$1, substr($$0, length($$1) + 3) }'

# The stem is ARCH/PACKAGE+PACKAGE, with ARCH-SUITE for another release.
unpack-place = $(subst -, ,$(patsubst %/,%,$(dir $*)))
$(CACHE)/unpack/%/.complete:
	$(Q)scripts/debian $(addprefix --release ,$(word 2,$(unpack-place))) \
		unpack $(firstword $(unpack-place)) $(subst +, ,$(notdir $*)) \
		>/dev/null

$(KERNEL_TOOLS_READY):
	$(Q)scripts/kernel tools >/dev/null
