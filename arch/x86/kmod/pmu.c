// SPDX-License-Identifier: GPL-2.0
/* The x86 back end: choosing the vendor, setting a CPU up, and the NMI. */
#include <linux/cpu.h>
#include <linux/delay.h>
#include <asm/apic.h>
#include <asm/nmi.h>
#include <asm/tsc.h>

#include "x86.h"

/* An NMI may come this long after its overflow; perf_event allows the same. */
#define LATE_NMI_MS 100

struct x86_layout x86_layout __read_mostly;
DEFINE_PER_CPU(struct x86_cpu, x86_cpus);

/* An MSR that a hypervisor does not offer reads as 0. */
u64 x86_read_msr(u32 msr)
{
	u64 value;

	return rdmsrq_safe(msr, &value) ? 0 : value;
}

u64 x86_select_value(const struct pmuctr_event *event)
{
	return event->code | SELECT_ENABLE | SELECT_INTERRUPT |
	       (event->flags & PMUCTR_EVENT_USER ? SELECT_USER : 0) |
	       (event->flags & PMUCTR_EVENT_KERNEL ? SELECT_KERNEL : 0);
}

static void clear_status(u64 counters)
{
	if (x86_layout.status_clear)
		native_wrmsrq(x86_layout.status_clear, counters);
}

/* The NMI may still be on its way, and would find nothing left to claim it. */
void x86_overflow_seen(unsigned int counter)
{
	struct x86_cpu *cpu = this_cpu_ptr(&x86_cpus);

	cpu->late_nmi_until = jiffies + msecs_to_jiffies(LATE_NMI_MS);
	cpu->overflowed = true;
	clear_status(BIT_ULL(counter));
}

static bool nmi_may_be_late(const struct x86_cpu *cpu)
{
	return READ_ONCE(cpu->overflowed) &&
	       time_before(jiffies, READ_ONCE(cpu->late_nmi_until));
}

/* Intel masks the entry at each interrupt, and wants the status clear first. */
static void x86_acknowledge(const struct pmuctr_kind *kind)
{
	clear_status(x86_ours(kind));
	/* apic_write() is a static call that modules cannot link. */
	apic->write(APIC_LVTPC, APIC_DM_NMI);
}

static int x86_nmi(unsigned int type, struct pt_regs *regs)
{
	return pmuctr_interrupt(regs) ?:
					nmi_may_be_late(this_cpu_ptr(&x86_cpus));
}

/*
 * Each counter is started and stopped by its own enable bit. The global one
 * stays on, as perf's NMI handler may turn it on whenever Intel PT is in use.
 */
void x86_cpu_start(const struct pmuctr_kind *kind)
{
	struct x86_cpu *cpu = this_cpu_ptr(&x86_cpus);
	unsigned int counter;
	u64 left;

	for_each_counter(counter, left, x86_ours(kind) & PMUCTR_GENERAL_MASK) {
		cpu->saved_select[counter] =
			x86_read_msr(select_msr(&x86_layout.bank, counter));
		write_select(counter, 0);
		write_count(counter, PMUCTR_REST);
	}
	cpu->saved_lvt = apic->read(APIC_LVTPC);
	x86_acknowledge(kind);
	if (x86_layout.global_control) {
		cpu->saved_global_control =
			x86_read_msr(x86_layout.global_control);
		native_wrmsrq(x86_layout.global_control,
			      cpu->saved_global_control | x86_ours(kind));
	}
}

void x86_cpu_stop(const struct pmuctr_kind *kind)
{
	struct x86_cpu *cpu = this_cpu_ptr(&x86_cpus);
	unsigned int counter;
	u64 left;

	if (x86_pmu_was_taken(smp_processor_id()))
		return;
	if (x86_layout.global_control)
		native_wrmsrq(x86_layout.global_control,
			      cpu->saved_global_control);
	for_each_counter(counter, left, x86_ours(kind) & PMUCTR_GENERAL_MASK) {
		write_count(counter, 0);
		write_select(counter, cpu->saved_select[counter]);
	}
	/* perf's AMD handler warns of an overflow that it does not know. */
	clear_status(x86_ours(kind));
	apic->write(APIC_LVTPC, cpu->saved_lvt);
}

void x86_dump_global(struct pmuctr_dump *dump, const char *name, u32 msr)
{
	pmuctr_dump_add(dump, PMUCTR_REGISTER_GLOBAL, 0, msr, x86_read_msr(msr),
			"%s", name);
}

void x86_dump_general(const struct pmuctr_kind *kind, struct pmuctr_dump *dump)
{
	unsigned int counter;
	u64 left;

	for_each_counter(counter, left, kind->counters & PMUCTR_GENERAL_MASK) {
		u32 select = select_msr(&x86_layout.bank, counter);
		u32 count = count_msr(&x86_layout.bank, counter);

		pmuctr_dump_add(dump, PMUCTR_REGISTER_SELECT, counter, select,
				x86_read_msr(select), "%s%u",
				x86_layout.select_name, counter);
		pmuctr_dump_add(dump, PMUCTR_REGISTER_COUNT, counter, count,
				x86_read_msr(count), "%s%u",
				x86_layout.count_name, counter);
	}
}

static bool probe_vendor(void)
{
	switch (boot_cpu_data.x86_vendor) {
	case X86_VENDOR_INTEL:
		return intel_probe();
	case X86_VENDOR_AMD:
	case X86_VENDOR_HYGON:
		return amd_probe();
	default:
		return false;
	}
}

int pmuctr_pmu_probe(void)
{
	int error;

	if (!probe_vendor()) {
		pr_err("no PMU that it can drive (Intel architectural version 2 or later, AMD Zen); in a virtual machine, give the guest a PMU\n");
		return -ENODEV;
	}
	if (!boot_cpu_has(X86_FEATURE_APIC) || !tsc_khz) {
		pr_err("needs the local APIC and the TSC: boot without nolapic and notsc\n");
		return -ENODEV;
	}

	pmuctr_pmu.acknowledge = x86_acknowledge;
	pmuctr_pmu.lease = x86_lease;
	pmuctr_pmu.release = x86_release;
	if (x86_layout.needs_placeholder || KVM_CAN_MEDIATE)
		pmuctr_pmu.lost = x86_lease_lost;
	if (KVM_CAN_MEDIATE) {
		pmuctr_pmu.guest_has_pmu = x86_guest_has_pmu;
		pmuctr_pmu.lost_to_guest = x86_lost_to_guest;
	}
	pmuctr_pmu.grant = rdpmc_grant;
	pmuctr_pmu.revoke = rdpmc_revoke;
	pmuctr_pmu.revoke_strays = rdpmc_revoke_strays;
	pmuctr_pmu.mm_forked = rdpmc_mm_forked;
	pmuctr_pmu.tick_hz = tsc_khz * 1000ULL;
	/* Hypervisors hide the flag; a TSC that drifts is marked unstable. */
	pmuctr_pmu.tick_constant = boot_cpu_has(X86_FEATURE_CONSTANT_TSC) ||
				   !check_tsc_unstable();

	error = x86_lease_init();
	if (error)
		return error;
	/* For as long as we are loaded: an NMI may outlast its lease. */
	error = register_nmi_handler(NMI_LOCAL, x86_nmi, NMI_FLAG_FIRST,
				     KBUILD_MODNAME);
	if (error)
		x86_lease_exit();
	return error;
}

void pmuctr_pmu_remove(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		if (nmi_may_be_late(per_cpu_ptr(&x86_cpus, cpu))) {
			msleep(LATE_NMI_MS);
			break;
		}
	}
	unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
	x86_lease_exit();
}
