// SPDX-License-Identifier: GPL-2.0
/* The presets of every model, as the library puts them together. */
#include "catalog.h"
#include "events/machine.h"
#include "support.h"

#define FIXED(n) (1ULL << (PMUCTR_FIXED + (n)))
#define X86_ID(family, model, stepping) \
	((family) << 12 | (model) << 4 | (stepping))

static uint32_t pretended_id;

static uint32_t pretend(const struct pmuctr_kind *kind)
{
	return pretended_id;
}

static const char *model_of(uint32_t vendor, uint32_t id)
{
	struct pmuctr_info pmu = { .vendor = vendor, .kind_count = 1 };
	struct pc_machine machine;

	pretended_id = id;
	pc_machine_identify(&machine, &pmu, pretend);
	return machine.cpu->name;
}

static struct pc_machine machine_like(const char *name)
{
	struct pc_machine machine;

	use_cpu(name);
	pc_machine_imagine(&machine, name);
	return machine;
}

static int preset_count(void)
{
	int count = 0;

	for (int code = PAPI_PRESET_MASK; code < PAPI_END; code++)
		count += PAPI_query_event(code) == PAPI_OK;
	return count;
}

TEST(ids_give_their_models)
{
	enum {
		INTEL = PMUCTR_VENDOR_INTEL,
		AMD = PMUCTR_VENDOR_AMD,
		ARM = PMUCTR_VENDOR_ARM,
		RISCV = PMUCTR_VENDOR_RISCV,
	};
	static const struct {
		const char *name;
		uint32_t vendor, id;
	} models[] = {
		{ "jkt", INTEL, X86_ID(6, 0x2d, 7) },
		{ "ivt", INTEL, X86_ID(6, 0x3e, 4) },
		{ "skx", INTEL, X86_ID(6, 0x55, 4) },
		{ "clx", INTEL, X86_ID(6, 0x55, 7) },
		{ "adl", INTEL, X86_ID(6, 0xb7, 1) },
		{ "srf", INTEL, X86_ID(6, 0xaf, 3) },
		{ "srf", INTEL, X86_ID(6, 0xb6, 0) },
		{ "lnl", INTEL, X86_ID(6, 0xc6, 2) },
		{ "arlh", INTEL, X86_ID(6, 0xc5, 2) },
		{ "ptl", INTEL, X86_ID(6, 0xcc, 0) },
		{ "ptl", INTEL, X86_ID(6, 0xd5, 0) },
		{ "ptl", INTEL, X86_ID(6, 0xe5, 0) },
		{ "cwf", INTEL, X86_ID(6, 0xdd, 0) },
		{ "nvl", INTEL, X86_ID(18, 1, 0) },
		{ "nvl", INTEL, X86_ID(18, 3, 0) },
		{ "dmr", INTEL, X86_ID(19, 1, 0) },
		{ "intel", INTEL, X86_ID(20, 1, 0) },
		{ "zen1", AMD, X86_ID(0x17, 0x2f, 15) },
		{ "zen1", AMD, X86_ID(0x17, 0x50, 0) },
		{ "zen2", AMD, X86_ID(0x17, 0x31, 0) },
		{ "zen2", AMD, X86_ID(0x17, 0x60, 1) },
		{ "zen3", AMD, X86_ID(0x19, 0x21, 2) },
		{ "zen4", AMD, X86_ID(0x19, 0x11, 1) },
		{ "zen4", AMD, X86_ID(0x19, 0x61, 2) },
		{ "zen5", AMD, X86_ID(0x1a, 0x44, 0) },
		{ "zen5", AMD, X86_ID(0x1a, 0xd7, 0) },
		{ "zen6", AMD, X86_ID(0x1a, 0x50, 0) },
		{ "zen6", AMD, X86_ID(0x1a, 0xd8, 0) },
		{ "prezen", AMD, X86_ID(0x15, 2, 0) },
		{ "amd", AMD, X86_ID(0x1a, 0x30, 0) },
		{ "amd", AMD, X86_ID(0x1b, 0, 0) },
		{ "a55", ARM, 0x41d05 },
		{ "a78", ARM, 0x41d44 },
		{ "n2", ARM, 0x6dd49 },
		{ "n3", ARM, 0x41d8e },
		{ "v2", ARM, 0x41d4f },
		{ "v3", ARM, 0x41d83 },
		{ "v3", ARM, 0x41d84 },
		{ "a64fx", ARM, 0x46001 },
		{ "ampere1", ARM, 0xc0ac3 },
		{ "ampere1a", ARM, 0xc0ac4 },
		{ "arm", ARM, 0x61022 },
		{ "u74", RISCV, 0x04890007 },
		{ "bullet07", RISCV, 0x04890a07 },
		{ "p550", RISCV, 0x04890008 },
		{ "p650", RISCV, 0x04890208 },
		{ "c900", RISCV, 0x05b70000 },
		{ "c900", RISCV, 0x05b7040c },
		{ "riscv", RISCV, 0x05b70414 }, /* the C908 has other codes */
		{ "riscv", RISCV, 0x07100001 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(models); i++)
		EXPECT_STREQ(models[i].name,
			     model_of(models[i].vendor, models[i].id));
}

TEST(a_hybrid_is_known_by_its_core_types_in_any_order)
{
	struct pmuctr_info pmu = {
		.vendor = PMUCTR_VENDOR_INTEL,
		.kind_count = 2,
		.kinds = { { .id = 0x20000001 }, { .id = 0x40000001 } },
	};
	struct pc_machine machine;

	pretended_id = X86_ID(6, 0x97, 2);
	pc_machine_identify(&machine, &pmu, pretend);
	EXPECT_STREQ("adl_grt", pc_string(machine.cores[0]->name));
	EXPECT_STREQ("adl_glc", pc_string(machine.cores[1]->name));
}

TEST(arrow_lake_h_tells_its_two_small_cores_apart)
{
	struct pmuctr_info pmu = {
		.vendor = PMUCTR_VENDOR_INTEL,
		.kind_count = 3,
		.kinds = { { .id = 0x20000002 },
			   { .id = 0x20000003 },
			   { .id = 0x40000003 } },
	};
	struct pc_machine machine;

	pretended_id = X86_ID(6, 0xc5, 2);
	pc_machine_identify(&machine, &pmu, pretend);
	EXPECT_STREQ("arl_cmt", pc_string(machine.cores[0]->name));
	EXPECT_STREQ("lnl_skt", pc_string(machine.cores[1]->name));
	EXPECT_STREQ("lnl_lnc", pc_string(machine.cores[2]->name));

	/* On Meteor Lake the same model is the only small core. */
	pmu.kind_count = 1;
	pretended_id = X86_ID(6, 0xaa, 4);
	pc_machine_identify(&machine, &pmu, pretend);
	EXPECT_STREQ("mtl_cmt", pc_string(machine.cores[0]->name));
}

TEST(an_unknown_processor_is_answered_with_the_known_ones)
{
	EXPECT_EQ(PAPI_EINVAL, pc_select_cpu("zen9"));
	EXPECT_TRUE(error_has(" zen5 "));
	EXPECT_EQ(PAPI_EINVAL, pc_select_cpu("skx+a53"));
	EXPECT_EQ(PAPI_EINVAL, pc_select_cpu("a53+"));
}

/* On Arm, the tables hold more than a core need implement. */
static bool is_meant_to_exist(unsigned int index)
{
	for (unsigned int kind = 0; kind < pc_machine.pmu.kind_count; kind++)
		if (!pc_definitions[pc_machine.cores[kind]->definitions[index]]
			     .count)
			return false;
	return pc_machine_is(PC_ARCH_X86) ||
	       !strstr(pmuctr_last_error(), "does not implement");
}

TEST(every_preset_and_generic_event_can_be_scheduled)
{
	for (unsigned int i = 0; pc_cpu_at(i); i++) {
		use_cpu(pc_cpu_at(i)->name);
		for (unsigned int index = 0; index < pc_standard_count;
		     index++) {
			const char *names =
				pc_string(pc_standards[index].names);
			char *name = strndupa(names, strcspn(names, " "));
			const struct pc_event *event = event_named(name);
			struct pmuctr_event events[PC_MAX_TERMS];

			if (!event) {
				EXPECT_FALSE(is_meant_to_exist(index))
				TH_LOG("%s: %s", pc_cpu_at(i)->name,
				       pmuctr_last_error());
				continue;
			}
			EXPECT_TRUE(event->linear);
			EXPECT_EQ(pc_machine.kinds, event->kinds);
			EXPECT_EQ(PC_FIT,
				  pc_assign(event->terms, event->term_count, 0,
					    PC_PLACE_FROM_TOP,
					    PMUCTR_EVENT_USER, events));
		}
	}
}

static void check_terms(struct __test_metadata *_metadata, int code)
{
	const struct pc_event *preset, *native;
	PAPI_event_info_t info;

	ASSERT_EQ(PAPI_OK, PAPI_get_event_info(code, &info));
	if (pc_event_resolve(code, &preset)) {
		EXPECT_EQ(0, info.count);
		EXPECT_STRNE("", info.note);
		return;
	}
	ASSERT_EQ(preset->term_count, info.count);
	for (unsigned int i = 0; i < info.count; i++) {
		EXPECT_STRNE("", pc_term_text(preset, i)->source);
		ASSERT_EQ(PAPI_OK, pc_event_resolve(info.code[i], &native))
		TH_LOG("%s", pmuctr_last_error());
		EXPECT_TRUE(native->plain);
		EXPECT_TRUE(pc_term_equal(&preset->terms[i], native->terms))
		TH_LOG("%s of %s", info.name[i], info.symbol);
	}
}

TEST(the_terms_of_a_preset_are_native_events)
{
	for (unsigned int i = 0;; i++) {
		use_cpu(pc_cpu_at(i) ? pc_cpu_at(i)->name : "a53+a76+n2+a53");
		for (int code = PAPI_PRESET_MASK; code < PAPI_END; code++)
			check_terms(_metadata, code);
		if (!pc_cpu_at(i))
			break;
	}
}

TEST(each_model_has_more_presets_than_in_papi_7_2)
{
	static const struct {
		const char *cpu;
		int presets;
	} papi[] = {
		{ "skx", 59 },	{ "icl", 42 },	{ "icx", 42 },	{ "spr", 42 },
		{ "adl", 0 },	{ "zen2", 17 }, { "zen3", 27 }, { "zen4", 30 },
		{ "zen5", 30 }, { "a57", 21 },	{ "a72", 21 },	{ "n1", 28 },
		{ "n2", 28 },	{ "v1", 34 },	{ "v2", 47 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(papi); i++) {
		use_cpu(papi[i].cpu);
		EXPECT_GT(preset_count(), papi[i].presets);
	}
}

/* L3's misses include them, and would outnumber L2's in a streaming loop. */
TEST(intel_l2_misses_include_prefetches)
{
	static const char *const names[] = { "PAPI_L2_TCM", "PAPI_L2_DCM" };
	int seen = 0;

	for (unsigned int i = 0; pc_cpu_at(i / 2); i++) {
		const struct pc_event *event;

		if (pc_cpu_at(i / 2)->vendor != PMUCTR_VENDOR_INTEL)
			continue;
		use_cpu(pc_cpu_at(i / 2)->name);
		event = event_named(names[i % 2]);
		for (int t = 0; event && t < event->term_count; t++) {
			const char *note = pc_term_text(event, t)->note;

			/* The misses of instruction fetches are subtracted. */
			if ((event->terms[t].code & ~0x400) == 0x2024)
				continue;
			seen++;
			EXPECT_NE(NULL, strstr(note, "prefetches"))
			TH_LOG("%s on %s", names[i % 2],
			       pc_cpu_at(i / 2)->name);
		}
	}
	EXPECT_GE(seen, 2 * 24);
}

/* One instruction of each class in turn; bit n of the mask selects class n. */
TEST(intel_flops_are_the_elements_of_each_instruction)
{
	static const int elements[] = { 1, 1, 2, 4, 4, 8, 8, 16 };
	static const struct {
		const char *cpu;
		int classes;
	} cpus[] = { { "bdw", 6 }, { "skl", 6 }, { "skx", 8 }, { "spr", 8 } };
	static const char *const presets[] = { "PAPI_DP_OPS", "PAPI_SP_OPS",
					       "PAPI_FP_OPS" };

	for (size_t i = 0; i < ARRAY_SIZE(cpus) * 3; i++) {
		const struct pc_event *event;
		int preset = (int)i % 3;

		use_cpu(cpus[i / 3].cpu);
		event = event_named(presets[preset]);
		ASSERT_NE(NULL, event);
		for (int class = 0; class < cpus[i / 3].classes; class ++) {
			bool wanted = preset == 2 || class % 2 == preset;
			uint64_t counts[PC_MAX_TERMS];

			for (int t = 0; t < event->term_count; t++)
				counts[t] =
					event->terms[t].code >> (8 + class) & 1;
			EXPECT_EQ(wanted * elements[class],
				  pc_event_value(event, counts, NULL, NULL));
		}
	}
}

TEST(what_all_kinds_share_is_one_term)
{
	const struct pc_event *event;

	use_cpu("adl");
	event = event_named("PAPI_TOT_INS");
	EXPECT_TRUE(event->plain);
	EXPECT_EQ(0x3f | FIXED(0), event->terms[0].counters);
	EXPECT_EQ(0xf, event_named("PAPI_LD_INS")->terms[0].counters);

	event = event_named("PAPI_BR_CN");
	ASSERT_EQ(2, event->term_count);
	EXPECT_TRUE(event->additive);
	EXPECT_FALSE(event->plain);
	EXPECT_STREQ(
		"adl_glc::BR_INST_RETIRED:COND + adl_grt::BR_INST_RETIRED:COND",
		formula_of("PAPI_BR_CN"));
}

TEST(what_one_kind_lacks_must_be_asked_for_by_kind)
{
	use_cpu("adl");
	EXPECT_TRUE(is_refused("PAPI_DP_OPS", "on the adl_grt cores"));
	EXPECT_TRUE(error_has("adl_glc::"));
	EXPECT_EQ(1, event_named("adl_glc::PAPI_DP_OPS")->kinds);
	EXPECT_TRUE(is_refused("L1D:REPLACEMENT", "adl_glc::L1D:REPLACEMENT"));
	EXPECT_EQ(1, event_named("adl_glc::L1D:REPLACEMENT")->kinds);
	EXPECT_EQ(3, event_named("r00c4")->kinds);
}

TEST(amd_flops_take_a_pair_or_nothing)
{
	struct pc_machine machine = machine_like("zen2");
	const struct pc_term *term = event_named("PAPI_FP_OPS")->terms;

	EXPECT_EQ(PMUCTR_EVENT_PAIR, term->flags);
	EXPECT_EQ(0x15, term->counters);
	EXPECT_EQ(PMUCTR_EVENT_PAIR, event_named("r0103")->terms->flags);

	machine.pmu.kinds[0].counters = 0x1f;
	pc_machine_choose(&machine);
	EXPECT_EQ(0x5, event_named("PAPI_FP_OPS")->terms->counters);
	machine.pmu.flags = 0;
	pc_machine_choose(&machine);
	EXPECT_TRUE(is_refused("PAPI_FP_OPS", "two merged counters"));
}

TEST(arm_offers_only_what_the_pmu_implements)
{
	struct pc_machine machine = machine_like("n1");

	EXPECT_STREQ("LD_SPEC", formula_of("PAPI_LD_INS"));
	EXPECT_STREQ("DTLB_WALK", formula_of("PAPI_TLB_DM"));

	machine.pmu.kinds[0].events[0] = 1 << 0x05 | 1 << 0x06 | 1 << 0x08;
	pc_machine_choose(&machine);
	EXPECT_STREQ("LD_RETIRED", formula_of("PAPI_LD_INS"));
	EXPECT_STREQ("L1D_TLB_REFILL", formula_of("PAPI_TLB_DM"));
	EXPECT_TRUE(is_refused("PAPI_L1_DCM", "does not implement"));
	EXPECT_TRUE(is_refused("PAPI_L1_DCR", "does not implement"));
	EXPECT_TRUE(is_refused("r4004", "does not implement"));
}

TEST(arm_has_no_cycle_counter_where_cycles_are_denied)
{
	struct pc_machine machine = machine_like("n1");

	EXPECT_EQ(0x3f | FIXED(0),
		  event_named("PAPI_TOT_CYC")->terms->counters);
	machine.pmu.kinds[0].events[0] &= ~(1ULL << 0x11);
	pc_machine_choose(&machine);
	EXPECT_TRUE(is_refused("PAPI_TOT_CYC", "does not implement"));
	EXPECT_TRUE(is_refused("r11", "does not implement"));
}

TEST(intel_keeps_a_fixed_counter_whose_event_is_denied)
{
	struct pc_machine machine = machine_like("skx");

	machine.pmu.kinds[0].events[0] = 0;
	pc_machine_choose(&machine);
	EXPECT_EQ(FIXED(1), event_named("PAPI_TOT_CYC")->terms->counters);
}

TEST(intel_offers_only_what_a_hypervisor_leaves)
{
	struct pc_machine machine = machine_like("skx");

	machine.pmu.kinds[0].counters = 0x3;
	machine.pmu.kinds[0].events[0] = 0x03;
	pc_machine_choose(&machine);
	EXPECT_EQ(0x3, event_named("PAPI_TOT_INS")->terms->counters);
	EXPECT_TRUE(is_refused("PAPI_REF_CYC", "no counter"));
	EXPECT_TRUE(is_refused("PAPI_L3_TCM", "does not implement"));
	EXPECT_TRUE(is_refused("PAPI_DP_OPS", "do not fit"));
}

TEST(an_unknown_intel_core_keeps_other_events_to_four_counters)
{
	struct pc_machine machine = machine_like("intel");

	machine.pmu.kinds[0].counters = 0xff;
	pc_machine_choose(&machine);
	EXPECT_EQ(0xff, event_named("branches")->terms->counters);
	EXPECT_EQ(0x0f, event_named("r81d0")->terms->counters);
}

TEST_HARNESS_MAIN
