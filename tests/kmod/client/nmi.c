// SPDX-License-Identifier: GPL-2.0
/*
 * NMIs every few hundred instructions of kernel mode, from counter 0. It is
 * started before the lease, so pmuctr takes it for foreign and leaves it alone.
 */
#include <linux/kallsyms.h>
#include <linux/smp.h>
#include <asm/apic.h>
#include <asm/nmi.h>
#include <asm/processor.h>

#include "client.h"

/* Retired instructions, in kernel mode, interrupting and enabled. */
#define SELECT (0xc0 | BIT(17) | BIT(20) | BIT(22))
#define INTEL (boot_cpu_data.x86_vendor == X86_VENDOR_INTEL)
#define SELECT_MSR (INTEL ? 0x186 : 0xc0010200)
#define COUNT_MSR (INTEL ? 0xc1 : 0xc0010201)
#define INTEL_GLOBAL_CTRL 0x38f
#define INTEL_OVF_CTRL 0x390

static unsigned long addresses[16384];
static unsigned int count;
static bool raising;

static void write_msr(u32 msr, u64 value)
{
	asm volatile("wrmsr" : : "c"(msr), "a"((u32)value), "d"(value >> 32));
}

static u64 read_msr(u32 msr)
{
	u32 low, high;

	asm volatile("rdmsr" : "=a"(low), "=d"(high) : "c"(msr));
	return (u64)high << 32 | low;
}

/* The period covers the way out of the NMI, and varies. */
static void arm(void)
{
	u64 period = 600 + count * 61 % 499;

	if (INTEL)
		write_msr(INTEL_OVF_CTRL, 1);
	apic->write(APIC_LVTPC, APIC_DM_NMI);
	write_msr(COUNT_MSR, -period & GENMASK_ULL(INTEL ? 31 : 47, 0));
}

static int on_nmi(unsigned int type, struct pt_regs *regs)
{
	PMUCTR_KERNEL_EXECUTION(execution);

	if (smp_processor_id())
		return NMI_DONE;
	pmuctr_kernel_begin(&execution, "nmi");
	TEN();
	pmuctr_kernel_end(&execution);
	watch_set(IN_NMI);
	/* The last place ends the storm, which nothing else may get past. */
	if (count < ARRAY_SIZE(addresses) && READ_ONCE(raising)) {
		addresses[count++] = regs->ip;
		arm();
	}
	return NMI_HANDLED;
}

static void start(void *unused)
{
	write_msr(COUNT_MSR, 0);
	write_msr(SELECT_MSR, SELECT);
	if (INTEL)
		write_msr(INTEL_GLOBAL_CTRL, read_msr(INTEL_GLOBAL_CTRL) | 1);
}

static void begin(void *unused)
{
	WRITE_ONCE(raising, true);
	arm();
}

static void stop(void *unused)
{
	WRITE_ONCE(raising, false);
	write_msr(SELECT_MSR, 0);
}

/* Names are slow to find, so only those of modules are looked up. */
static unsigned int count_inside(const char *prefix)
{
	static char name[KSYM_SYMBOL_LEN];
	unsigned int i, inside = 0;

	for (i = 0; i < count; i++) {
		if (addresses[i] < MODULES_VADDR)
			continue;
		sprint_symbol(name, addresses[i]);
		inside += str_has_prefix(name, prefix) != 0;
	}
	return inside;
}

/*
 * On CPU 0. Step 1 starts the counter and step 2 its NMIs. Step 0 ends both, and
 * tells how many came while pmuctr started a set's slot, and while it stopped one.
 */
int job_nmis(s64 step, s64 *result)
{
	static bool started;

	if (step == 1) {
		started = !register_nmi_handler(NMI_LOCAL, on_nmi, 0, "client");
		return smp_call_function_single(0, start, NULL, true);
	}
	if (step == 2)
		return smp_call_function_single(0, begin, NULL, true);
	if (!started)
		return 0;
	smp_call_function_single(0, stop, NULL, true);
	unregister_nmi_handler(NMI_LOCAL, "client");
	started = false;
	result[0] = count_inside("pmuctr_mirror_start");
	result[1] = count_inside("pmuctr_mirror_stop");
	return 0;
}
