# SPDX-License-Identifier: BSD-3-Clause
# The 32-bit programs of tests/kmod.  They need no C library, only the
# kernel's headers; x86's serve both widths.

CC32_x86_64 = $(CC) -m32 -idirafter /usr/include/$(TRIPLET)
CC32_arm64 = scripts/need arm32 && arm-linux-gnueabihf-gcc -marm \
	-Wl,-z,max-page-size=65536

PROGRAMS32 := $(addprefix $(BUILD)/tests/kmod/programs/,caller32 nested32)
TEST_FILES += $(PROGRAMS32)
$(BUILD)/tests/kmod/programs/caller32: tests/kmod/compat32/caller.c \
		tests/kmod/compat32/outcome.h include/uapi/linux/pmuctr.h
$(BUILD)/tests/kmod/programs/nested32: tests/kmod/compat32/nested.S
$(PROGRAMS32):
	$(call show,CC32)
	$(Q)$(CC32_$(ARCH)) -O2 $(WARNINGS) -Iinclude/uapi -ffreestanding \
		-fno-pie -fno-stack-protector -static -nostdlib -o $@ \
		$(filter %.c %.S,$^)

# The tests of surveys have the helpers of the commands' tests.
$(BUILD)/tests/kmod/survey.sh: | $(BUILD)/tests/tools/common.sh
