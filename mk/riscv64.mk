# SPDX-License-Identifier: BSD-3-Clause
# What riscv64 lacks: Debian has the architecture only from release 13 on, and
# no PAPI for it.

ifeq ($(ARCH),riscv64)
# Debian 13's libraries need a newer C library than Debian 12's compiler has.
# Guests have it.
ifneq ($(ARCH),$(HOST_ARCH))
SYSROOT_LDFLAGS += -Wl,--allow-shlib-undefined
endif

# These need Debian's PAPI, a 32-bit compiler, or a release that had the port.
UNBUILT_TESTS += $(addprefix $(BUILD)/tests/,compat/% names/% releases/% \
	papi/abi% papi/debian_tools% sde/instrumented/% papi/released_header% \
	emulator/papi% kmod/compat_test kmod/programs/%32)
# The model has no caches here, and workloads/misses.c no tours.
UNBUILT_TESTS += $(addprefix $(BUILD)/tests/,papi/caches_test \
	emulator/caches_test tools/programs/shares)

ifneq ($(filter hardware-kit check-hardware,$(MAKECMDGOALS)),)
$(error the kit needs Debian's PAPI; on riscv64, run 'pmuctr doctor')
endif
endif
