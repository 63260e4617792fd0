# SPDX-License-Identifier: BSD-3-Clause
# The 32-bit caller of tests/kmod/compat_test.c.  It needs no C library, only
# the kernel's headers; x86's serve both widths.

CC32_x86_64 = $(CC) -m32 -idirafter /usr/include/$(TRIPLET)
CC32_arm64 = scripts/need arm32 && arm-linux-gnueabihf-gcc -marm \
	-Wl,-z,max-page-size=65536

TEST_FILES += $(BUILD)/tests/kmod/programs/caller32
$(BUILD)/tests/kmod/programs/caller32: $(wildcard tests/kmod/compat32/*) \
		include/uapi/linux/pmuctr.h
	$(call show,CC32)
	$(Q)$(CC32_$(ARCH)) -O2 $(WARNINGS) -Iinclude/uapi -ffreestanding \
		-fno-pie -fno-stack-protector -static -nostdlib -o $@ \
		$(filter %.c,$^)
