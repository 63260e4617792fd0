# SPDX-License-Identifier: BSD-3-Clause
# The demonstration runs on arm64, whose PMU Debian's own QEMU emulates.

DEMO := build/arm64/demo/count

# Compiled and linked with Debian's PAPI, to show that it runs on ours as is.
# Without -z now, the first count would include looking up PAPI_stop.
$(BUILD)/demo/count: examples/count.c $(PEER_READY) $(SYSROOT_READY)
	$(call show,CC)
	$(Q)$(CC) -O2 $(WARNINGS) -isystem $(PEER_INCLUDE) -o $@ $< \
		-Wl,-z,now -L$(PEER_LIB) $(SYSROOT_LDFLAGS) -lpapi

.PHONY: demo
## demo: boot an emulated machine, load the module and count an example
demo:
	$(Q)scripts/need build guest qemu-arm64 \
		$(if $(filter arm64,$(HOST_ARCH)),,cross)
	$(Q)$(MAKE) ARCH=arm64 $(DEMO)
	@echo "Running examples/count.c on pmuctr, on an emulated Cortex-A57:"
	$(Q)scripts/vm --stock --timeout 120 --user member \
		--copy $(DEMO):/usr/local/bin/count -- count </dev/null
