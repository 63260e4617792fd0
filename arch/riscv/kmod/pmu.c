// SPDX-License-Identifier: GPL-2.0
/* RISC-V's hardware performance monitor, as the firmware offers it. */
#include <linux/delay.h>
#include <linux/uaccess.h>
#include <asm/cpufeature.h>

#include "counter.h"
#include "irq.h"

#define GENERAL_LIMIT (32 - FIRST_GENERAL)
#define SBI_IMPLEMENTATION_KVM 3

/*
 * A counter must last from one inspection to the next. Even with Sscofpmf, one
 * that has wrapped while it was unused does not interrupt again.
 */
#define LEAST_WIDTH 40

/* csrr of cycle, time, instret or any hpmcounter, into any register. */
#define CSRR_COUNTER 0xc0002073
#define CSRR_COUNTER_MASK 0xfe0ff07f

bool riscv_has_sscofpmf __read_mostly;

/* Decided once, so that a CPU that comes back is of the kind that it was. */
static u64 dedicated;

/* 0 unless the firmware has the counter, and numbers it as the hardware does. */
static unsigned int width_of(unsigned int counter)
{
	struct sbiret result = riscv_pmu_call(SBI_EXT_PMU_COUNTER_GET_INFO,
					      riscv_index(counter), 0, 0, 0, 0);
	union sbi_pmu_ctr_info info = { .value = result.value };

	if (result.error || info.type != SBI_PMU_CTR_TYPE_HW ||
	    info.csr != CSR_CYCLE + riscv_index(counter))
		return 0;
	return info.width + 1;
}

/* Notes their widths too. */
static u64 usable_counters(u64 candidates)
{
	struct pmuctr_cpu *cpu = this_cpu_ptr(&pmuctr_cpus);
	u64 usable = 0, left;
	unsigned int counter;

	for_each_counter(counter, left, candidates) {
		unsigned int width = width_of(counter);

		if (width < LEAST_WIDTH)
			continue;
		usable |= BIT_ULL(counter);
		cpu->counter[counter].arch.flip =
			width < 64 ? BIT_ULL(width - 1) : 0;
	}
	return usable;
}

static void riscv_describe(struct pmuctr_kind *kind)
{
	u32 architecture = sbi_get_marchid();

	/* T-Head's C908 and C920 differ only in bits 16 to 31. */
	kind->id = (u32)sbi_get_mvendorid() << 16 |
		   (u16)(architecture ^ architecture >> 16);
	kind->version = riscv_has_sscofpmf;
	kind->counters =
		usable_counters((BIT_ULL(GENERAL_LIMIT) - 1) | dedicated);
	kind->code_mask = CONTROL_CODE;
}

/* A counter is taken from the firmware, and opened, when it is first set. */
static bool riscv_cpu_start(struct pmuctr_cpu *cpu)
{
	u64 counters = pmuctr_this_kind()->counters, left;
	unsigned int counter;

	/* perf opens a mapped event on several CPUs, and may close it on one. */
	csr_clear(CSR_SCOUNTEREN, riscv_bits(counters & PMUCTR_GENERAL_MASK));
	for_each_counter(counter, left, counters)
		cpu->counter[counter].control = 0;
	return true;
}

/* The control registers are machine mode's, to write and to read. */
static bool riscv_is_intact(struct pmuctr_cpu *cpu)
{
	return true;
}

static void dump_global(struct pmuctr_dump *dump, const char *name, u32 number,
			u64 value)
{
	pmuctr_dump_add(dump, PMUCTR_REGISTER_GLOBAL, 0, number, value, "%s",
			name);
}

static void dump_counter(const struct pmuctr_cpu *cpu, unsigned int counter,
			 struct pmuctr_dump *dump)
{
	unsigned int index = riscv_index(counter);
	bool ours = cpu->arch.configured & BIT_ULL(counter);

	if (counter < PMUCTR_FIXED)
		pmuctr_dump_add(dump, PMUCTR_REGISTER_SELECT, counter,
				CSR_MHPMEVENT3 + counter,
				ours ? cpu->counter[counter].control : 0,
				"mhpmevent%u (as asked)", index);
	pmuctr_dump_add(dump, PMUCTR_REGISTER_COUNT, counter, CSR_CYCLE + index,
			riscv_read(index),
			counter < PMUCTR_FIXED ? "hpmcounter%u" :
			index		       ? "instret" :
						 "cycle",
			index);
}

/* Of machine mode's registers, this has what we asked the firmware for. */
static void riscv_dump(const struct pmuctr_kind *kind, struct pmuctr_dump *dump)
{
	const struct pmuctr_cpu *cpu = this_cpu_ptr(&pmuctr_cpus);
	unsigned int counter;
	u64 left;

	dump_global(dump, "mcountinhibit (as asked)", CSR_MCOUNTINHIBIT,
		    riscv_bits(kind->counters & ~cpu->arch.started));
	dump_global(dump, "scounteren", CSR_SCOUNTEREN,
		    csr_read(CSR_SCOUNTEREN));
	if (riscv_has_sscofpmf)
		dump_global(dump, "scountovf", CSR_SCOUNTOVF,
			    csr_read(CSR_SCOUNTOVF));
	for_each_counter(counter, left, kind->counters)
		dump_counter(cpu, counter, dump);
}

static int riscv_fit(unsigned int kind, u64 code, u64 *counters)
{
	int error = riscv_general_fit(kind, code, counters);

	if (code == CODE_CYCLES)
		*counters |= pmuctr_kinds[kind].counters & CYCLE_COUNTER;
	if (code == CODE_INSTRUCTIONS)
		*counters |= pmuctr_kinds[kind].counters & INSTRET_COUNTER;
	return error;
}

static int riscv_encode(const struct pmuctr_event *event,
			struct pmuctr_hw_event *hw)
{
	bool user = event->flags & PMUCTR_EVENT_USER;
	bool kernel = event->flags & PMUCTR_EVENT_KERNEL;

	hw->min_interval = 1;
	hw->control = event->code | CONTROL_MINH;
	if (event->counter < PMUCTR_FIXED && riscv_has_sscofpmf) {
		hw->control |= CONTROL_VSINH | CONTROL_VUINH |
			       (user ? 0 : CONTROL_UINH) |
			       (kernel ? 0 : CONTROL_SINH);
		return 0;
	}
	if (!user || !kernel)
		return -EDOM;
	if (event->counter >= PMUCTR_FIXED)
		hw->control |= BIT_ULL(event->counter) == CYCLE_COUNTER ?
				       CODE_CYCLES :
				       CODE_INSTRUCTIONS;
	return event->period ? -ETIME : 0;
}

static unsigned int riscv_read_length(struct pt_regs *regs)
{
	__le32 word;

	if (copy_from_user_nofault(&word, (void __user *)regs->epc,
				   sizeof(word)))
		return 0;
	return (le32_to_cpu(word) & CSRR_COUNTER_MASK) == CSRR_COUNTER ?
		       sizeof(word) :
		       0;
}

static const struct pmuctr_pmu riscv_pmu = {
	.describe = riscv_describe,
	.cpu_start = riscv_cpu_start,
	.cpu_stop = riscv_free_all,
	.is_intact = riscv_is_intact,
	.dump = riscv_dump,
	.fit = riscv_fit,
	.encode = riscv_encode,
	.read_length = riscv_read_length,
	.read_signal = SIGILL,
	.tick_constant = true,
	.vendor = PMUCTR_VENDOR_RISCV,
};

static void try_counters(void)
{
	u64 general;

	local_irq_disable();
	general = usable_counters(BIT_ULL(GENERAL_LIMIT) - 1);
	if (riscv_has_sscofpmf && !riscv_sscofpmf_works(general)) {
		pr_notice(
			"the harts claim Sscofpmf, but do not filter or interrupt, so counting one mode alone is refused: check the device tree, and update the firmware\n");
		riscv_has_sscofpmf = false;
	}
	dedicated = riscv_has_sscofpmf ? riscv_dedicated_needed(general) :
					 CYCLE_COUNTER | INSTRET_COUNTER;
	local_irq_enable();
}

int pmuctr_pmu_probe(void)
{
	int error;

	if (sbi_probe_extension(SBI_EXT_PMU) <= 0) {
		pr_err("the firmware lacks the SBI's PMU extension; update it to OpenSBI 1.0 or later\n");
		return -ENODEV;
	}
	/* It faults the read of a free counter (arch/riscv/kvm/vcpu_pmu.c). */
	if (sbi_ecall(SBI_EXT_BASE, SBI_EXT_BASE_GET_IMP_ID, 0, 0, 0, 0, 0, 0)
		    .value == SBI_IMPLEMENTATION_KVM) {
		pr_err("KVM's guests cannot read the counters directly; count on the host, or use perf_event here\n");
		return -ENODEV;
	}
	pmuctr_pmu = riscv_pmu;
	pmuctr_pmu.tick_hz = riscv_timebase;
	riscv_has_sscofpmf = riscv_isa_extension_available(NULL, SSCOFPMF);
	error = riscv_irq_init();
	if (error)
		return error;
	try_counters();
	/* Where every counter has filters, every control leaves guests out. */
	if (!dedicated)
		pmuctr_pmu.host_only = CONTROL_VSINH | CONTROL_VUINH;
	return 0;
}

void pmuctr_pmu_remove(void)
{
	riscv_irq_exit();
}
