// SPDX-License-Identifier: GPL-2.0
/* Arm's PMUv3 (Arm ARM, "The Performance Monitors Extension"). */
#include <linux/arch_topology.h>
#include <linux/bitfield.h>
#include <linux/uaccess.h>
#include <asm/arch_timer.h>
#include <asm/cputype.h>
#include <asm/irq_regs.h>
#include <asm/sysreg.h>
#include <asm/virt.h>

#include "borrow.h"
#include "counter.h"
#include "irq.h"

#define DFR0_PMUVER GENMASK_ULL(11, 8)
#define DFR1_PMICNTR GENMASK_ULL(39, 36)
#define PMUVER_3P1 0x4
#define PMUVER_3P5 0x6
#define PMUVER_PRIVATE 0xf

#define PMCR_ENABLE BIT(0)
#define PMCR_RESET_EVENTS BIT(1)
#define PMCR_RESET_CYCLES BIT(2)
#define PMCR_LONG_CYCLES BIT(6)
#define PMCR_LONG_EVENTS BIT(7)
#define PMCR_COUNTERS GENMASK(15, 11)

#define TYPE_EXCLUDE_EL1 BIT(31)
#define TYPE_EXCLUDE_EL0 BIT(30)
#define TYPE_INCLUDE_EL2 BIT(27)

#define EVERY_COUNTER GENMASK(31, 0)
#define INSTRUCTION_COUNTER BIT(32)
#define EVENT_CHAIN 0x1e

/* mrs of PMCCNTR_EL0, and of any PMEVCNTR<n>_EL0, into any register. */
#define MRS_CYCLES 0xd53b9d00
#define MRS_CYCLES_MASK 0xffffffe0
#define MRS_EVENTS 0xd53be800
#define MRS_EVENTS_MASK 0xfffffc00

/* From the kernel's own driver; otherwise the PMU and its interrupt are ours. */
static bool borrows;

static void read_both(unsigned int counter, u64 *control, u64 *value)
{
#define READ_BOTH(type, count) \
	(*control = read_sysreg(type), *value = read_sysreg(count))
	ON_COUNTER(counter, READ_BOTH);
}

static unsigned int pmu_version(void)
{
	unsigned int version =
		FIELD_GET(DFR0_PMUVER, read_sysreg(id_aa64dfr0_el1));

	return version == PMUVER_PRIVATE ? 0 : version;
}

static bool pmuv3_is_absent(void)
{
	return !pmu_version();
}

static void pmuv3_describe(struct pmuctr_kind *kind)
{
	u64 low, high;

	kind->id = read_cpuid_id();
	kind->version = pmu_version();
	/* Without its interrupt, there would be no periods and unseen wraps. */
	if (!(borrows ? pmuctr_driver_has_irq_here() :
			pmuctr_this_cpu_has_irq()))
		return;

	kind->counters =
		BIT_ULL(FIELD_GET(PMCR_COUNTERS, read_sysreg(pmcr_el0))) - 1;
	/* The cycle counter runs on while a sibling thread works (D13.1.3). */
	if (cpu_topology[smp_processor_id()].thread_id == -1)
		kind->counters |= BIT_ULL(PMUCTR_FIXED);
	kind->code_mask = kind->version >= PMUVER_3P1 ? 0xffff : 0x3ff;
	low = read_sysreg(pmceid0_el0);
	high = read_sysreg(pmceid1_el0);
	kind->events[0] = lower_32_bits(low) | (u64)lower_32_bits(high) << 32;
	kind->events[1] = upper_32_bits(low) | (u64)upper_32_bits(high) << 32;
}

/* Enables and flags are unknown after a reset, so this assumes nothing. */
static void pmuv3_cpu_stop(struct pmuctr_cpu *unused)
{
	u64 all = EVERY_COUNTER;

	if (read_sysreg(id_aa64dfr1_el1) & DFR1_PMICNTR)
		all |= INSTRUCTION_COUNTER;
	if (!pmuctr_user_access_is_guests())
		write_sysreg(0, pmuserenr_el0);
	write_sysreg(all, pmcntenclr_el0);
	write_sysreg(all, pmintenclr_el1);
	isb();
	write_sysreg(PMCR_RESET_EVENTS | PMCR_RESET_CYCLES | PMCR_LONG_CYCLES,
		     pmcr_el0);
	write_sysreg(all, pmovsclr_el0);
	isb();
}

static bool pmuv3_cpu_start(struct pmuctr_cpu *cpu)
{
	const struct pmuctr_kind *kind = pmuctr_this_kind();
	bool wide = kind->version >= PMUVER_3P5;
	unsigned int counter;
	u64 left;

	pmuv3_cpu_stop(cpu);
	for_each_counter(counter, left, kind->counters) {
		cpu->counter[counter].control = 0;
		cpu->counter[counter].arch.flip =
			wide || counter == PMUCTR_FIXED ? 0 : BIT_ULL(31);
	}
	/* A wide counter overflows only if it starts below zero, for a period. */
	write_sysreg(pmuv3_bits(kind->counters), pmintenset_el1);
	write_sysreg(PMCR_ENABLE | PMCR_LONG_CYCLES |
			     (wide ? PMCR_LONG_EVENTS : 0),
		     pmcr_el0);
	isb();
	return true;
}

/*
 * Only another module could write them. Types are not compared: a number that is
 * no event may read back as anything, and the user chooses the numbers.
 */
static bool pmuv3_is_intact(struct pmuctr_cpu *cpu)
{
	return read_sysreg(pmcr_el0) & PMCR_ENABLE &&
	       (read_sysreg(pmcntenset_el0) & EVERY_COUNTER) ==
		       pmuv3_bits(cpu->running);
}

static void dump_global(struct pmuctr_dump *dump, const char *name, u64 value)
{
	pmuctr_dump_add(dump, PMUCTR_REGISTER_GLOBAL, 0, 0, value, "%s", name);
}

static void pmuv3_dump(const struct pmuctr_kind *kind, struct pmuctr_dump *dump)
{
	unsigned int counter;
	u64 left;

	dump_global(dump, "PMCR_EL0", read_sysreg(pmcr_el0));
	dump_global(dump, "PMCNTENSET_EL0", read_sysreg(pmcntenset_el0));
	dump_global(dump, "PMINTENSET_EL1", read_sysreg(pmintenset_el1));
	dump_global(dump, "PMOVSSET_EL0", read_sysreg(pmovsset_el0));
	dump_global(dump, "PMUSERENR_EL0", read_sysreg(pmuserenr_el0));
	for_each_counter(counter, left, kind->counters) {
		bool cycles = counter == PMUCTR_FIXED;
		u64 control, value;

		read_both(counter, &control, &value);
		pmuctr_dump_add(dump, PMUCTR_REGISTER_SELECT, counter, 0,
				control,
				cycles ? "PMCCFILTR_EL0" : "PMEVTYPER%u_EL0",
				counter);
		pmuctr_dump_add(dump, PMUCTR_REGISTER_COUNT, counter, 0, value,
				cycles ? "PMCCNTR_EL0" : "PMEVCNTR%u_EL0",
				counter);
	}
}

static int pmuv3_encode(const struct pmuctr_event *event,
			struct pmuctr_hw_event *hw)
{
	bool kernel = event->flags & PMUCTR_EVENT_KERNEL;

	/* It counts the overflows of its neighbour, who may be someone else. */
	if (event->code == EVENT_CHAIN)
		return -EOPNOTSUPP;

	hw->min_interval = 1;
	hw->control = event->code | CONTROL_KNOWN;
	if (!(event->flags & PMUCTR_EVENT_USER))
		hw->control |= TYPE_EXCLUDE_EL0;
	/* Under a kernel at EL2 (VHE), EL1 belongs to guests. */
	if (kernel && is_kernel_in_hyp_mode())
		hw->control |= TYPE_INCLUDE_EL2 | TYPE_EXCLUDE_EL1;
	else if (!kernel)
		hw->control |= TYPE_EXCLUDE_EL1;
	return 0;
}

static unsigned int pmuv3_read_length(struct pt_regs *regs)
{
	__le32 word;
	u32 code;

	if (compat_user_mode(regs) ||
	    copy_from_user_nofault(&word, (void __user *)regs->pc,
				   sizeof(word)))
		return 0;
	code = le32_to_cpu(word);
	return (code & MRS_CYCLES_MASK) == MRS_CYCLES ||
			       (code & MRS_EVENTS_MASK) == MRS_EVENTS ?
		       sizeof(word) :
		       0;
}

static irqreturn_t pmuv3_interrupt(int irq, void *unused)
{
	/* A switch may have cleared the flag while the interrupt was on its way. */
	u64 flags = read_sysreg(pmovsclr_el0);

	/* The line is a level, and the core may put the work off, or have none. */
	write_sysreg(flags, pmovsclr_el0);
	return IRQ_RETVAL(pmuctr_interrupt(get_irq_regs()) || flags);
}

static const struct pmuctr_pmu pmuv3 = {
	.is_absent = pmuv3_is_absent,
	.describe = pmuv3_describe,
	.cpu_start = pmuv3_cpu_start,
	.cpu_stop = pmuv3_cpu_stop,
	.is_intact = pmuv3_is_intact,
	.dump = pmuv3_dump,
	.encode = pmuv3_encode,
	.read_length = pmuv3_read_length,
	.read_signal = SIGILL,
	.before_release = pmuctr_flush_saved_access,
	.host_only = TYPE_EXCLUDE_EL0 | TYPE_EXCLUDE_EL1,
	.tick_constant = true,
	.vendor = PMUCTR_VENDOR_ARM,
};

/* Firmware may have left an overflow pending, and the interrupt is a level. */
static void quieten(void)
{
	if (pmu_version())
		pmuv3_cpu_stop(NULL);
}

int pmuctr_pmu_probe(void)
{
	int error;

	if (pmuv3_is_absent()) {
		pr_err("this processor has no PMUv3; in a virtual machine, give the guest a PMU\n");
		return -ENODEV;
	}
	pmuctr_pmu = pmuv3;
	pmuctr_pmu.tick_hz = arch_timer_get_cntfrq();
	if (!pmuctr_pmu.tick_hz) {
		pr_err("the firmware has not set CNTFRQ_EL0; update it\n");
		return -ENODEV;
	}
	error = pmuctr_borrow_init(pmuv3_interrupt);
	borrows = !error;
	if (error != -ENOENT)
		return error;
	return pmuctr_irqs_request(pmuv3_interrupt, quieten);
}

void pmuctr_pmu_remove(void)
{
	if (borrows)
		pmuctr_borrow_exit();
	else
		pmuctr_irqs_free();
}
