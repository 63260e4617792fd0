// SPDX-License-Identifier: GPL-2.0
/* The counter rules, errata and odd encodings of single processors. */
#include <inttypes.h>

#include "catalog.h"
#include "events/machine.h"
#include "support.h"

/* Eight counters and no fixed one, as without Hyper-Threading or on version 6. */
static void use_general_counters_of(const char *cpu)
{
	struct pc_machine machine;

	use_cpu(cpu);
	pc_machine_imagine(&machine, cpu);
	for (unsigned int i = 0; i < machine.pmu.kind_count; i++)
		if (machine.pmu.vendor == PMUCTR_VENDOR_INTEL)
			machine.pmu.kinds[i].counters = 0xff;
	pc_machine_choose(&machine);
}

/* Each term's factor and code in hexadecimal, as in "+17 -4*325"; or the error. */
static const char *sum_of(const char *name)
{
	static char text[256];
	const struct pc_event *event = event_named(name);
	int length = 0;

	if (!event)
		return pmuctr_last_error();
	for (int i = 0; i < event->term_count; i++) {
		uint64_t counts[PC_MAX_TERMS] = {};
		long long factor;

		counts[i] = 1;
		factor = pc_event_value(event, counts, NULL, NULL);
		length += sprintf(text + length, " %c", factor < 0 ? '-' : '+');
		if (llabs(factor) != 1)
			length +=
				sprintf(text + length, "%lld*", llabs(factor));
		length += sprintf(text + length, "%" PRIx64,
				  (uint64_t)event->terms[i].code);
	}
	return text + 1;
}

TEST(events_stay_on_the_counters_that_count_them)
{
	static const struct {
		const char *cpu, *name;
		uint64_t counters;
	} cases[] = {
		{ "nhm", "r014c", 0x3 },
		{ "nhm", "r0153", 0x3 },
		{ "wsm", "r014e", 0x3 },
		{ "snb", "PAPI_STL_ICY", 0xf },
		{ "snb", "r02d4", 0xf },
		{ "ivb", "r01c2", 0xf },
		{ "hsw", "PAPI_STL_ICY", 0xf },
		{ "hsw", "PAPI_MEM_RCY", 0xf },
		{ "hsw", "r11bc", 0xf },
		{ "bdw", "PAPI_VEC_DP", 0xf },
		{ "skl", "PAPI_MEM_RCY", 0xf },
		{ "skl", "r04d4", 0xf },
		{ "skl", "r04a3", 0xff },
		{ "ptl", "ptl_cgc::r0148", 0x4 },
		{ "ptl", "ptl_cgc::r0175", 0x4 },
		{ "ptl", "ptl_cgc::r08a3", 0x4 },
		{ "ptl", "ptl_cgc::r0ca3", 0x4 },
		{ "ptl", "ptl_cgc::r04a4", 0x1 },
		{ "ptl", "ptl_cgc::r08a4", 0x1 },
		{ "ptl", "ptl_cgc::r10a4", 0x8 },
		{ "ptl", "ptl_cgc::r01b1", 0x8 },
		{ "nvl", "nvl_cyc::r0479", 0xf },
		{ "nvl", "nvl_arw::r0275", 0x2 },
		{ "dmr", "r0846", 0xf },
		{ "dmr", "r01b1", 0x8 },
		{ "zen3", "r5f", 0x15 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const struct pc_event *event;

		use_general_counters_of(cases[i].cpu);
		event = event_named(cases[i].name);
		ASSERT_NE(NULL, event)
		TH_LOG("%s: %s", cases[i].cpu, pmuctr_last_error());
		EXPECT_EQ(cases[i].counters, event->terms->counters)
		TH_LOG("%s on %s", cases[i].name, cases[i].cpu);
	}
}

TEST(what_would_miscount_is_refused)
{
	static const struct {
		const char *cpu, *name, *reason;
	} cases[] = {
		{ "ptl", "ptl_cgc::r03c6", "second register" },
		{ "ptl", "ptl_cgc::r40ad", "second register" },
		{ "ptl", "ptl_cgc::r04c2", "second register" },
		{ "nvl", "nvl_arw::r04b7", "response register" },
		{ "nvl", "nvl_cyc::r01d6", "response register" },
		{ "dmr", "r082a", "response register" },
		{ "dmr", "r024f", "response register" },
		{ "intel", "r02c6", "front end register" },
		{ "intel", "r08b7", "response register" },
		{ "lnl", "lnl_lnc::PAPI_BR_CN", "second unit mask" },
		{ "zen1", "PAPI_L1_ICA", "miscounts" },
		{ "zen2", "PAPI_L1_ICA", "miscounts" },
		{ "zen2", "r81", "miscounts" },
		{ "zen3", "PAPI_FMA_INS", "two for each element" },
		{ "zen4", "PAPI_DP_OPS", "the other's too" },
		{ "zen5", "PAPI_VEC_DP", "count elements" },
		{ "zen5", "PAPI_L1_ICA", "erratum 1583" },
		{ "zen5", "PAPI_L1_ICH", "erratum 1583" },
		{ "zen5", "r10000188e", "erratum 1583" },
		{ "a55", "PAPI_CSR_TOT", "does not implement" },
		{ "a55", "PAPI_SYC_INS", "does not implement" },
		{ "n2", "PAPI_DP_OPS", "the other's too" },
		{ "n3", "r42", "does not implement" },
		{ "n3", "PAPI_L1_STM", "does not implement" },
		{ "n3", "r6d", "does not implement" },
		{ "v3", "PAPI_L3_TCM", "does not implement" },
		{ "a64fx", "PAPI_L1_DCR", "does not implement" },
		{ "a64fx", "PAPI_FPU_IDL", "busy, not idle" },
		{ "ampere1", "PAPI_STL_ICY", "AC03_CPU_29" },
		{ "ampere1", "stalled-cycles-frontend", "AC03_CPU_29" },
		{ "ampere1", "LD_RETIRED", "AC03_CPU_52" },
		{ "ampere1", "PAPI_L1_STM", "does not implement" },
		{ "ampere1a", "r3e", "AC03_CPU_29" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		use_cpu(cases[i].cpu);
		EXPECT_TRUE(is_refused(cases[i].name, cases[i].reason))
		TH_LOG("%s on %s", cases[i].name, cases[i].cpu);
	}
}

TEST(presets_are_the_sums_that_their_processor_needs)
{
	static const struct {
		const char *cpu, *name, *sum;
	} cases[] = {
		{ "hsw", "PAPI_L2_TCM", "+3f24" },
		{ "skx", "PAPI_L2_TCA", "+ff24" },
		{ "skx", "PAPI_L2_DCM", "+3f24 -2424" },
		{ "spr", "PAPI_L3_DCA", "+3f24 -2424" },
		{ "icx", "PAPI_L2_TCM", "+1ff1" },
		{ "icl", "PAPI_L2_DCM", "+1ff1 -2424" },
		{ "snb", "PAPI_L2_TCM", "+7f1" },
		{ "ivb", "PAPI_L2_DCA", "+524 +7f1 -2024" },
		{ "snb", "PAPI_DP_OPS", "+8010 +2*1010 +4*211" },
		{ "srf", "PAPI_L2_TCM", "+124" },
		{ "cwf", "PAPI_L2_TCM", "+4f24" },
		{ "cwf", "PAPI_FDV_INS", "+40c2" },
		{ "lnl", "lnl_lnc::PAPI_L2_TCM", "+3f24" },
		{ "lnl", "lnl_skt::PAPI_VEC_DP", "+28c7" },
		{ "snb", "PAPI_TLB_DM", "+208 +249" },
		{ "ivb", "PAPI_TLB_DM", "+8208 +249" },
		{ "lnl", "lnl_lnc::PAPI_L1_DCM", "+451" },
		{ "arlh", "PAPI_BR_MSP", "+c5" },
		{ "ptl", "PAPI_BR_CN", "+7c4" },
		{ "srf", "PAPI_DP_OPS", "+1c8" },
		{ "zen1", "PAPI_FAD_INS", "+1103" },
		{ "zen2", "PAPI_FP_INS", "+7cb" },
		{ "zen3", "PAPI_FML_INS", "+203" },
		{ "zen4", "PAPI_FP_INS", "+ff0a" },
		{ "zen5", "PAPI_VEC_INS", "+f00a" },
		{ "zen4", "PAPI_FAD_INS", "+110a +220a" },
		{ "zen4", "PAPI_FML_INS", "+330a" },
		{ "zen5", "PAPI_FMA_INS", "+440a" },
		{ "zen5", "PAPI_FDV_INS", "+550a" },
		{ "zen5", "PAPI_FSQ_INS", "+660a" },
		{ "zen5", "PAPI_SP_OPS", "+4f03 +6f03" },
		{ "zen5", "PAPI_DP_OPS", "+8f03 +af03" },
		{ "a55", "PAPI_MEM_SCY", "+e7 +e8" },
		{ "a57", "PAPI_FP_INS", "+75" },
		{ "n2", "PAPI_FP_INS", "+8014 +8018 +801c" },
		{ "v3", "PAPI_BR_NTK", "+811a +811b" },
		{ "n3", "PAPI_BR_NTK", "+21 -c" },
		{ "n3", "PAPI_L1_LDM", "+39" },
		{ "n3", "PAPI_CSR_SUC", "+6f -6e" },
		{ "n3", "PAPI_L2_TCM", "+17 +28" },
		{ "a64fx", "PAPI_L2_DCM", "+17 -325 -326" },
		{ "a64fx", "PAPI_PRF_DM", "+59 -326" },
		{ "a64fx", "PAPI_TLB_TL", "+2d +2e" },
		{ "a64fx", "PAPI_STL_CCY", "+190" },
		{ "a64fx", "PAPI_DP_OPS", "+80c7 +4*80c6" },
		{ "ampere1", "PAPI_LD_INS", "+70" },
		{ "ampere1", "PAPI_LST_INS", "+70 +71" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		use_cpu(cases[i].cpu);
		EXPECT_STREQ(cases[i].sum, sum_of(cases[i].name))
		TH_LOG("%s on %s", cases[i].name, cases[i].cpu);
	}
}

TEST(an_impure_preset_says_what_it_includes)
{
	static const struct {
		const char *cpu;
		int code;
		const char *note;
	} cases[] = {
		{ "zen2", PAPI_FP_INS, "Includes moves" },
		{ "zen2", PAPI_VEC_INS, "Includes scalar" },
		{ "zen3", PAPI_FAD_INS, "each element" },
		{ "zen3", PAPI_FDV_INS, "Includes square roots" },
		{ "zen3", PAPI_FSQ_INS, "Includes divisions" },
		{ "zen4", PAPI_FP_INS, "Includes comparisons" },
		{ "zen5", PAPI_VEC_INS, "no integer vectors" },
		{ "a55", PAPI_FP_INS, "only scalar" },
		{ "a57", PAPI_FP_INS, "only scalar" },
		{ "n1", PAPI_FP_INS, "only scalar" },
		{ "v1", PAPI_FP_INS, "only scalar" },
		{ "ampere1", PAPI_FP_INS, "only scalar" },
		{ "v2", PAPI_L3_DCM, "Includes instruction fetches" },
		{ "v3", PAPI_VEC_DP, "Includes scalar" },
		{ "n3", PAPI_BR_TKN, "Includes unconditional" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		PAPI_event_info_t info;

		use_cpu(cases[i].cpu);
		ASSERT_EQ(PAPI_OK, PAPI_get_event_info(cases[i].code, &info));
		EXPECT_TRUE(info.count && strstr(info.note, cases[i].note))
		TH_LOG("%s on %s: %s", info.symbol, cases[i].cpu, info.note);
	}
}

TEST(version_6_counts_reference_cycles_without_a_fixed_counter)
{
	static const char *const cpus[] = { "lnl", "arlh", "ptl",
					    "cwf", "nvl",  "dmr" };

	for (size_t i = 0; i < ARRAY_SIZE(cpus); i++) {
		use_general_counters_of(cpus[i]);
		EXPECT_STREQ("+13c", sum_of("PAPI_REF_CYC"));
	}
}

TEST_HARNESS_MAIN
