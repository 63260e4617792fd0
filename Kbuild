# SPDX-License-Identifier: GPL-2.0

obj-m := pmuctr.o

pmuctr-y := $(addprefix kmod/, access.o alarm.o budget.o context.o count.o \
	cpu.o device.o family.o fault.o hook.o inspect.o interrupt.o kvm.o \
	lease.o load.o main.o overflow.o page.o power.o program.o registers.o sched.o \
	share.o slot.o software.o trial.o turns.o visit.o)
pmuctr-y += $(addprefix kmod/, clock.o mappings.o notes.o recording.o ring.o \
	sample.o scene.o)
pmuctr-$(and $(CONFIG_HARDLOCKUP_DETECTOR_PERF),$(CONFIG_SYSCTL)) += \
	kmod/watchdog.o
pmuctr-$(CONFIG_X86_64) += $(addprefix arch/x86/kmod/, amd.o counter.o energy.o \
	intel.o lease.o pmu.o rapl.o rdpmc.o uncore.o)
pmuctr-$(CONFIG_ARM64) += $(addprefix arch/arm64/kmod/, borrow.o irq.o pmuv3.o)
pmuctr-$(and $(CONFIG_ARM64),$(CONFIG_KVM)) += arch/arm64/kmod/vcpu.o

ccflags-y := -I$(src)/include/uapi -I$(src)/kmod -I$(src)/arch/$(SRCARCH)/kmod \
	-I$(obj)

# Much of this runs at every context switch, where a tracer's hooks cost, and so
# does optimising for size.
ccflags-remove-y := $(CC_FLAGS_FTRACE) -Os
ccflags-y += -O2

quiet_cmd_features = PROBE   $@
      cmd_features = $(CONFIG_SHELL) $(src)/kmod/compat/probe.sh $< \
	$(objtree)/Module.symvers $(CC) $(NOSTDINC_FLAGS) $(LINUXINCLUDE) \
	$(KBUILD_CPPFLAGS) $(KBUILD_CFLAGS) > $@

$(obj)/kernel_features.h: $(src)/kmod/compat/tests.c $(objtree)/Module.symvers
	$(call cmd,features)

$(addprefix $(obj)/,$(pmuctr-y)): $(obj)/kernel_features.h
clean-files := kernel_features.h
