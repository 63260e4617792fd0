# SPDX-License-Identifier: GPL-2.0

# In a kernel's tree, where scripts/add-to-kernel puts it, it is built in.
ifdef KBUILD_EXTMOD
obj-m := pmuctr.o
pmuctr-top := $(src)
pmuctr-symbols := $(objtree)/Module.symvers
else
obj-$(CONFIG_PMUCTR) := pmuctr.o
# Before 6.10, $(src) is relative to the source's root.
pmuctr-top := $(if $(wildcard $(src)/Kbuild),,$(srctree)/)$(src)
endif

pmuctr-y := $(addprefix kmod/, access.o alarm.o budget.o context.o count.o \
	cpu.o device.o family.o fault.o hook.o inspect.o interrupt.o kvm.o \
	lease.o load.o main.o overflow.o page.o power.o program.o registers.o sched.o \
	share.o slot.o software.o trial.o turns.o visit.o)
pmuctr-y += $(addprefix kmod/, clock.o mappings.o notes.o recording.o ring.o \
	sample.o scene.o)
pmuctr-y += $(addprefix kmod/kernel/, calibrate.o mirror.o place.o region.o \
	request.o set.o strand.o survey.o)
pmuctr-$(CONFIG_KRETPROBES) += kmod/kernel/function.o
pmuctr-$(and $(CONFIG_HARDLOCKUP_DETECTOR_PERF),$(CONFIG_SYSCTL)) += \
	kmod/watchdog.o
pmuctr-$(CONFIG_X86_64) += $(addprefix arch/x86/kmod/, amd.o counter.o energy.o \
	intel.o lease.o pmu.o rapl.o rdpmc.o second.o uncore.o)
pmuctr-$(CONFIG_ARM64) += $(addprefix arch/arm64/kmod/, borrow.o irq.o pmuv3.o)
pmuctr-$(and $(CONFIG_ARM64),$(CONFIG_KVM)) += arch/arm64/kmod/vcpu.o
pmuctr-$(CONFIG_RISCV) += $(addprefix arch/riscv/kmod/, firmware.o fit.o irq.o \
	pmu.o)
pmuctr-$(CONFIG_RISCV_PMU_SBI) += arch/riscv/kmod/borrow.o

ccflags-y := $(addprefix -I$(pmuctr-top)/,include include/uapi kmod \
	arch/$(SRCARCH)/kmod) -I$(obj)

# Much of this runs at every context switch, where a tracer's hooks cost, and so
# does optimising for size.
ccflags-remove-y := $(CC_FLAGS_FTRACE) -Os
ccflags-y += -O2
# A probe's cost is measured on a function that is like any other.
CFLAGS_kmod/kernel/function.o := $(if $(CONFIG_FUNCTION_TRACER),$(CC_FLAGS_FTRACE))

quiet_cmd_features = PROBE   $@
      cmd_features = $(CONFIG_SHELL) $(pmuctr-top)/kmod/compat/probe.sh $< \
	$(or $(pmuctr-symbols),-) $(CC) $(NOSTDINC_FLAGS) $(LINUXINCLUDE) \
	$(KBUILD_CPPFLAGS) $(KBUILD_CFLAGS) > $@

$(obj)/kernel_features.h: $(pmuctr-top)/kmod/compat/tests.c \
		$(or $(pmuctr-symbols),$(objtree)/include/generated/autoconf.h)
	$(call cmd,features)

$(addprefix $(obj)/,$(pmuctr-y)): $(obj)/kernel_features.h
clean-files := kernel_features.h
