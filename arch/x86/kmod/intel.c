// SPDX-License-Identifier: GPL-2.0
/* Intel's architectural PMU (SDM volume 3, "Performance Monitoring"). */
#include <linux/bitfield.h>
#include <linux/sched/smt.h>
#include <asm/processor.h>

#include "counter.h"

#define LEAF_PMU 0x0a
#define PMU_EAX_VERSION GENMASK(7, 0)
#define PMU_EAX_COUNTERS GENMASK(15, 8)
#define PMU_EAX_WIDTH GENMASK(23, 16)
#define PMU_EAX_EVENTS GENMASK(31, 24)
#define PMU_EDX_FIXED GENMASK(4, 0)
#define PMU_EDX_FIXED_WIDTH GENMASK(12, 5)

#define LEAF_FEATURES 0x07
#define FEATURES_EDX_HYBRID BIT(15)
#define FEATURES_1_EAX_PMU_EXTENSION BIT(8)

#define LEAF_HYBRID 0x1a
#define HYBRID_EAX_TYPE GENMASK(31, 24)
#define HYBRID_TYPE_CORE 0x40

#define LEAF_PMU_EXTENSION 0x23
#define EXTENSION_EAX_COUNTERS BIT(1)
#define EXTENSION_EBX_UMASK2 BIT(0)
#define EXTENSION_EBX_EQUAL BIT(1)

#define SELECT_EQUAL BIT_ULL(36)
#define SELECT_UMASK2 GENMASK_ULL(47, 40)
#define SELECT_EVENT GENMASK_ULL(7, 0)

#define PMC0 0xc1
#define PERFEVTSEL0 0x186
#define A_PMC0 0x4c1
#define FIXED_CTR0 0x309
#define PERF_CAPABILITIES 0x345
#define CAPABILITY_FULL_WIDTH BIT_ULL(13)
#define PERF_METRICS 0x329
#define FIXED_CTR_CTRL 0x38d
#define GLOBAL_STATUS 0x38e
#define GLOBAL_CTRL 0x38f
#define GLOBAL_OVF_CTRL 0x390
#define V6_GP0_CTR 0x1900
#define V6_GP0_CFG_A 0x1901
#define V6_STRIDE 4

#define FIXED_SLOTS 3
#define GLOBAL_METRICS BIT_ULL(48)

/* The legacy addresses of both kinds run into other MSRs beyond these. */
#define LEGACY_GENERAL GENMASK_ULL(7, 0)
#define LEGACY_FIXED GENMASK_ULL(3, 0)

#define INST_RETIRED_PRECISE 0x01c0

static u64 fixed_value_mask __read_mostly;
static DEFINE_PER_CPU(bool, has_metrics);

void intel_write_fixed(unsigned int fixed, s64 value)
{
	native_wrmsrq(FIXED_CTR0 + fixed, value & fixed_value_mask);
	/* Beside Intel PT, perf's NMI handler turns them on again. */
	if (fixed == FIXED_SLOTS && __this_cpu_read(has_metrics))
		native_wrmsrq(PERF_METRICS, 0);
}

/*
 * rdpmc can read these shares of some task's slots. Only trying tells whether
 * they exist: IA32_PERF_CAPABILITIES denies them on hybrid parts.
 */
static void turn_metrics_off(void)
{
	u64 *control = this_cpu_ptr(&x86_cpus.global_control);

	*control &= ~GLOBAL_METRICS;
	native_wrmsrq(GLOBAL_CTRL, *control);
	__this_cpu_write(has_metrics, !wrmsrq_safe(PERF_METRICS, 0));
}

static bool intel_cpu_start(struct pmuctr_cpu *cpu)
{
	if (!x86_cpu_start(cpu))
		return false;
	if (x86_ours(pmuctr_this_kind()) & BIT_ULL(PMUCTR_FIXED + FIXED_SLOTS))
		turn_metrics_off();
	return true;
}

static bool is_model(const u8 *models, size_t count)
{
	return boot_cpu_data.x86 == 6 &&
	       memchr(models, boot_cpu_data.x86_model, count);
}

/* Errata BJ122, BV98, HSD29: these spill into the sibling thread's counter. */
static bool corrupts_sibling(u64 code)
{
	static const u8 sandy_bridge_to_haswell[] = { 0x2a, 0x2d, 0x3a, 0x3e,
						      0x3c, 0x3f, 0x45, 0x46 };
	u64 event = code & SELECT_EVENT;

	return event >= 0xd0 && event <= 0xd3 && sched_smt_active() &&
	       is_model(sandy_bridge_to_haswell,
			ARRAY_SIZE(sandy_bridge_to_haswell));
}

/* As perf's *_limit_period(): a shorter one can interrupt for ever. */
static u8 min_interval(const struct pmuctr_event *event)
{
	static const u8 nehalem_and_haswell[] = { 0x1a, 0x1e, 0x1f, 0x2e,
						  0x3c, 0x3f, 0x45, 0x46 };

	if (!event->period)
		return MIN_INTERVAL;
	if ((u16)event->code == INST_RETIRED_PRECISE)
		return 128;
	if (is_model(nehalem_and_haswell, ARRAY_SIZE(nehalem_and_haswell)))
		return 32;
	return MIN_INTERVAL;
}

static int intel_encode(const struct pmuctr_event *event,
			struct pmuctr_hw_event *hw)
{
	hw->min_interval = min_interval(event);
	if (event->counter >= PMUCTR_FIXED) {
		hw->control =
			(event->period ? FIXED_INTERRUPT : 0) |
			(event->flags & PMUCTR_EVENT_USER ? FIXED_USER : 0) |
			(event->flags & PMUCTR_EVENT_KERNEL ? FIXED_KERNEL : 0);
		return 0;
	}
	if (corrupts_sibling(event->code))
		return -EOPNOTSUPP;
	hw->control = x86_select_value(event);
	return 0;
}

static bool has_leaf(u32 leaf)
{
	return cpuid_eax(0) >= leaf;
}

/* Leaf 0x23 speaks of this very core; leaf 0x0a of what all cores have. */
static bool read_extension(struct pmuctr_kind *kind, u64 *general, u64 *fixed)
{
	u32 eax, ebx, ecx, edx;

	if (!has_leaf(LEAF_PMU_EXTENSION))
		return false;
	cpuid_count(LEAF_FEATURES, 1, &eax, &ebx, &ecx, &edx);
	if (!(eax & FEATURES_1_EAX_PMU_EXTENSION))
		return false;

	cpuid_count(LEAF_PMU_EXTENSION, 0, &eax, &ebx, &ecx, &edx);
	if (ebx & EXTENSION_EBX_UMASK2)
		kind->code_mask |= SELECT_UMASK2;
	if (ebx & EXTENSION_EBX_EQUAL)
		kind->code_mask |= SELECT_EQUAL;
	if (!(eax & EXTENSION_EAX_COUNTERS))
		return false;

	cpuid_count(LEAF_PMU_EXTENSION, 1, &eax, &ebx, &ecx, &edx);
	*general = eax;
	*fixed = ebx;
	return true;
}

static u64 first_bits(unsigned int count)
{
	return BIT_ULL(min(count, 32U)) - 1;
}

/* A hypervisor may list counters whose MSRs fault. */
static u64 that_answer(u64 counters, u32 first_msr, u32 stride)
{
	unsigned int counter;
	u64 left, value;

	for_each_counter(counter, left, counters)
		if (rdmsrq_safe(first_msr + counter * stride, &value))
			counters &= ~BIT_ULL(counter);
	return counters;
}

static void intel_describe(struct pmuctr_kind *kind)
{
	static const u8 broadwell[] = { 0x3d, 0x47, 0x4f, 0x56 };
	u32 eax, ebx, ecx, edx;
	u64 general, fixed;

	cpuid(LEAF_PMU, &eax, &ebx, &ecx, &edx);
	kind->version = FIELD_GET(PMU_EAX_VERSION, eax);
	kind->events[0] = ~ebx & first_bits(FIELD_GET(PMU_EAX_EVENTS, eax));
	kind->code_mask = SELECT_CODE;
	if (has_leaf(LEAF_HYBRID) &&
	    cpuid_edx(LEAF_FEATURES) & FEATURES_EDX_HYBRID)
		kind->id = cpuid_eax(LEAF_HYBRID);

	general = first_bits(FIELD_GET(PMU_EAX_COUNTERS, eax));
	fixed = first_bits(FIELD_GET(PMU_EDX_FIXED, edx));
	if (kind->version >= 5)
		fixed |= ecx;
	/* Alder Lake's large cores have 8 and 4, but no leaf that says so. */
	if (!read_extension(kind, &general, &fixed) && kind->version >= 5 &&
	    FIELD_GET(HYBRID_EAX_TYPE, kind->id) == HYBRID_TYPE_CORE) {
		general = LEGACY_GENERAL;
		fixed = LEGACY_FIXED;
	}

	/* With this microcode, any transaction overwrites counter 3. */
	if (boot_cpu_has(X86_FEATURE_TSX_FORCE_ABORT) &&
	    boot_cpu_has(X86_FEATURE_RTM))
		general &= ~BIT_ULL(3);

	/* Without Hyper-Threading it has four more, dead in user-only mode. */
	if (is_model(broadwell, ARRAY_SIZE(broadwell)))
		general &= GENMASK_ULL(3, 0);

	if (x86_layout.needs_placeholder) {
		/* The placeholder sits on one, and perf rewrites their control. */
		fixed = 0;
	} else {
		general &= LEGACY_GENERAL;
		fixed &= LEGACY_FIXED;
	}
	kind->counters = that_answer(general, x86_layout.bank.select,
				     x86_layout.bank.stride) |
			 that_answer(fixed, FIXED_CTR0, 1) << PMUCTR_FIXED;
	second_describe(kind);
}

static void intel_dump(const struct pmuctr_kind *kind, struct pmuctr_dump *dump)
{
	unsigned int fixed;
	u64 left;

	x86_dump_global(dump, "IA32_PERF_GLOBAL_CTRL", GLOBAL_CTRL);
	x86_dump_global(dump, "IA32_PERF_GLOBAL_STATUS", GLOBAL_STATUS);
	x86_dump_global(dump, "IA32_FIXED_CTR_CTRL", FIXED_CTR_CTRL);
	x86_dump_general(kind, dump);
	for_each_counter(fixed, left, kind->counters >> PMUCTR_FIXED)
		pmuctr_dump_add(dump, PMUCTR_REGISTER_COUNT,
				PMUCTR_FIXED + fixed, FIXED_CTR0 + fixed,
				x86_read_msr(FIXED_CTR0 + fixed),
				"IA32_FIXED_CTR%u", fixed);
	seconds_dump(kind, dump);
}

static u64 width_mask(unsigned int width)
{
	return GENMASK_ULL(clamp(width, 32U, 64U) - 1, 0);
}

bool intel_probe(void)
{
	/* A write to these takes 32 bits, and extends their sign. */
	static const struct x86_bank legacy = { PERFEVTSEL0, PMC0, 1 };
	static const struct x86_bank full = { PERFEVTSEL0, A_PMC0, 1 };
	static const struct x86_bank v6 = { V6_GP0_CFG_A, V6_GP0_CTR,
					    V6_STRIDE };
	u32 eax, ebx, ecx, edx;
	unsigned int version, width;
	bool full_width;
	u64 value;

	if (!has_leaf(LEAF_PMU))
		return false;
	cpuid(LEAF_PMU, &eax, &ebx, &ecx, &edx);
	version = FIELD_GET(PMU_EAX_VERSION, eax);
	if (version < 2 || !FIELD_GET(PMU_EAX_COUNTERS, eax) ||
	    rdmsrq_safe(GLOBAL_CTRL, &value))
		return false;

	full_width = boot_cpu_has(X86_FEATURE_PDCM) &&
		     x86_read_msr(PERF_CAPABILITIES) & CAPABILITY_FULL_WIDTH;
	x86_layout = (struct x86_layout){
		.bank = version >= 6 ? v6 :
			full_width   ? full :
				       legacy,
		.reserved_as = legacy,
		.value_mask = width_mask(FIELD_GET(PMU_EAX_WIDTH, eax)),
		.global_control = GLOBAL_CTRL,
		.status_clear = GLOBAL_OVF_CTRL,
		.fixed_control = FIXED_CTR_CTRL,
		.needs_placeholder = version >= 6,
		.select_name = "IA32_PERFEVTSEL",
		.count_name = "IA32_PMC",
	};
	fixed_value_mask = width_mask(FIELD_GET(PMU_EDX_FIXED_WIDTH, edx));

	pmuctr_pmu = (struct pmuctr_pmu){
		.describe = intel_describe,
		.cpu_start = intel_cpu_start,
		.dump = intel_dump,
		.encode = intel_encode,
		.vendor = PMUCTR_VENDOR_INTEL,
	};
	second_probe();
	width = fls64(x86_layout.value_mask);
	if (FIELD_GET(PMU_EDX_FIXED, edx))
		width = min_t(unsigned int, width, fls64(fixed_value_mask));
	x86_set_width(width, full_width || version >= 6);
	return true;
}
