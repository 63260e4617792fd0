// SPDX-License-Identifier: GPL-2.0
/* Finding events on this machine, and that each counts what it says. */
#include <sys/mman.h>

#include "sets.h"
#include "support.h"

#ifdef __x86_64__
#define RAW_INSTRUCTIONS "r00c0"
#elif defined(__riscv)
#define RAW_INSTRUCTIONS "r265"
#else
#define RAW_INSTRUCTIONS "r08"
#endif

static void start_library(void)
{
	if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT)
		abort();
}

static long long count_named(const char *name, void (*workload)(uint64_t))
{
	int set = empty_set();
	long long value;

	CALL(PAPI_add_named_event(set, name));
	CALL(PAPI_start(set));
	workload(PASSES);
	CALL(PAPI_stop(set, &value));
	destroy_set(set);
	return value;
}

static bool counts(const char *name, void (*workload)(uint64_t),
		   enum count_type type, long long each_pass)
{
	if (count_matches(type, each_pass * PASSES, LIBRARY_OVERHEAD,
			  count_named(name, workload)))
		return true;
	fprintf(stderr, "# that was %s\n", name);
	return false;
}

TEST(before_init_presets_have_only_names)
{
	PAPI_event_info_t info;
	int code = PAPI_PRESET_MASK;

	EXPECT_EQ(PAPI_ENOINIT, PAPI_query_event(PAPI_TOT_INS));
	EXPECT_EQ(PAPI_ENOINIT, PAPI_event_name_to_code("PAPI_TOT_INS", &code));
	EXPECT_EQ(PAPI_ENOINIT, PAPI_get_event_info(PAPI_NATIVE_MASK, &info));
	ASSERT_EQ(PAPI_OK, PAPI_enum_event(&code, PAPI_ENUM_EVENTS));
	ASSERT_EQ(PAPI_OK, PAPI_get_event_info(code, &info));
	EXPECT_STREQ("PAPI_L1_ICM", info.symbol);
	EXPECT_EQ(0, info.count);
}

TEST(bad_arguments_get_papis_codes)
{
	char name[PAPI_MAX_STR_LEN];
	PAPI_event_info_t info;
	int code = PAPI_NATIVE_MASK;

	start_library();
	EXPECT_EQ(PAPI_EINVAL, PAPI_event_name_to_code(NULL, &code));
	EXPECT_EQ(PAPI_EINVAL, PAPI_event_code_to_name(PAPI_TOT_INS, NULL));
	EXPECT_EQ(PAPI_EINVAL, PAPI_get_event_info(PAPI_TOT_INS, NULL));
	EXPECT_EQ(PAPI_EINVAL, PAPI_enum_event(NULL, PAPI_ENUM_FIRST));
	EXPECT_EQ(PAPI_ENOTPRESET, PAPI_get_event_info(7, &info));
	EXPECT_EQ(PAPI_ENOEVNT, PAPI_event_code_to_name(PAPI_UE_MASK, name));
	EXPECT_EQ(PAPI_ENOEVNT, PAPI_query_event(PAPI_NATIVE_MASK | 0xfffff));
	EXPECT_EQ(PAPI_ENOEVNT, PAPI_get_event_component(7));
	EXPECT_EQ(PAPI_ENOCMP, PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, 9));
	EXPECT_REFUSAL(PAPI_ENOEVNT, "PAPI_TOT_INS",
		       PAPI_add_named_event(empty_set(), "PAPI_TOT_IN"));
}

TEST(every_preset_has_a_name_and_those_offered_can_be_counted)
{
	int code = PAPI_PRESET_MASK, offered = 0, all = 0, back, set;

	start_library();
	for (int error = PAPI_enum_event(&code, PAPI_ENUM_FIRST); !error;
	     error = PAPI_enum_event(&code, PAPI_ENUM_EVENTS), all++) {
		char name[PAPI_MAX_STR_LEN];
		PAPI_event_info_t info;

		ASSERT_EQ(PAPI_OK, PAPI_event_code_to_name(code, name));
		ASSERT_EQ(PAPI_OK, PAPI_event_name_to_code(name, &back));
		EXPECT_EQ(code, back);
		EXPECT_EQ(0, PAPI_get_event_component(code));
		ASSERT_EQ(PAPI_OK, PAPI_get_event_info(code, &info));
		EXPECT_STREQ(name, info.symbol);
		EXPECT_NE(0, info.event_type);
		EXPECT_EQ(info.count ? PAPI_OK : PAPI_ENOEVNT,
			  PAPI_query_event(code));
		if (!info.count)
			continue;
		offered++;
		set = SET_OF(code);
		count_spin(set, 1);
		destroy_set(set);
	}
	EXPECT_EQ(PAPI_END_idx, all);
	EXPECT_EQ(PAPI_get_component_info(0)->num_preset_events, offered);

	code = PAPI_PRESET_MASK;
	offered -= PAPI_query_event(code) == PAPI_OK;
	while (PAPI_enum_event(&code, PAPI_PRESET_ENUM_AVAIL) == PAPI_OK)
		offered--;
	EXPECT_EQ(0, offered);
}

/* The module has the last word on every code that the library offers. */
TEST(every_native_event_and_mask_that_is_offered_starts)
{
	int code = PAPI_NATIVE_MASK, events = 0, error;
	int set = empty_set();

	for (error = PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, 0); !error;
	     error = PAPI_enum_cmp_event(&code, PAPI_ENUM_EVENTS, 0),
	    events++) {
		int mask = code, started = 0;

		do {
			PAPI_event_info_t info;

			ASSERT_EQ(PAPI_OK, PAPI_get_event_info(mask, &info));
			EXPECT_STRNE("", info.long_descr);
			if (strstr(info.symbol, "k=1") ||
			    PAPI_query_event(mask))
				continue;
			CALL(PAPI_add_event(set, mask));
			CALL(PAPI_start(set));
			CALL(PAPI_stop(set, NULL));
			CALL(PAPI_cleanup_eventset(set));
			started++;
		} while (!PAPI_enum_cmp_event(&mask, PAPI_NTV_ENUM_UMASKS, 0));
		EXPECT_GT(started, 0);
	}
	EXPECT_EQ(PAPI_EINVAL, error);
	EXPECT_EQ(PAPI_get_component_info(0)->num_native_events, events);
}

TEST(each_name_for_instructions_counts_them)
{
	static const char *const names[] = {
		"instructions",
		"perf::PERF_COUNT_HW_INSTRUCTIONS:u",
		RAW_INSTRUCTIONS,
	};
	PAPI_event_info_t info;

	REQUIRE_COUNT(COUNT_INSTRUCTIONS);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		EXPECT_TRUE(counts(names[i], workload_spin, COUNT_INSTRUCTIONS,
				   SPIN_INSTRUCTIONS));
	ASSERT_EQ(PAPI_OK, PAPI_get_event_info(PAPI_TOT_INS, &info));
	EXPECT_TRUE(counts(info.name[0], workload_spin, COUNT_INSTRUCTIONS,
			   SPIN_INSTRUCTIONS));
}

TEST(a_name_from_libpfm4_counts)
{
	static const char *const names[] = {
		"BR_INST_RETIRED:COND", /* Intel */
		"RETIRED_CONDITIONAL_BRANCH_INSTRUCTIONS:u=1", /* AMD */
		"INST_SPEC_EXEC_SOFT_PC", /* Cortex-A57 */
		"PC_WRITE_SPEC", /* Neoverse N1 */
	};
	const char *known = NULL;

#ifdef __riscv
	REQUIRE(false, "libpfm4 to know RISC-V");
#endif
	REQUIRE_COUNT(COUNT_BRANCHES);
	start_library();
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (PAPI_query_named_event(names[i]) == PAPI_OK)
			known = names[i];
	/* Every emulated core has one but QEMU's own, which no vendor made. */
	REQUIRE(known || (machine_is_emulated() &&
			  !strstr(PAPI_get_hardware_info()->vendor_string,
				  "implementer 0")),
		"a core with one of the names");
	ASSERT_NE(NULL, known);
	EXPECT_TRUE(
		counts(known, workload_spin, COUNT_BRANCHES, SPIN_BRANCHES));
}

TEST(presets_count_what_they_say)
{
	static const struct {
		const char *name;
		enum count_type type;
		int each_pass;
		bool everywhere;
	} presets[] = {
		{ "PAPI_LD_INS", COUNT_LOADS, MIXED_LOADS, true },
		{ "PAPI_SR_INS", COUNT_STORES, MIXED_STORES, true },
		{ "PAPI_LST_INS", COUNT_LOADS, MIXED_LOADS + MIXED_STORES,
		  true },
		{ "PAPI_BR_INS", COUNT_BRANCHES, MIXED_BRANCHES, true },
		{ "PAPI_BR_CN", COUNT_BRANCHES, MIXED_BRANCHES, false },
		{ "PAPI_BR_TKN", COUNT_BRANCHES, MIXED_TAKEN_BRANCHES, false },
		{ "PAPI_BR_NTK", COUNT_BRANCHES,
		  MIXED_BRANCHES - MIXED_TAKEN_BRANCHES, false },
	};

	REQUIRE_COUNT(COUNT_LOADS);
	start_library();
	for (size_t i = 0; i < ARRAY_SIZE(presets); i++)
		if ((presets[i].everywhere && machine_is_emulated()) ||
		    PAPI_query_named_event(presets[i].name) == PAPI_OK)
			EXPECT_TRUE(counts(presets[i].name, workload_mixed,
					   presets[i].type,
					   presets[i].each_pass));
}

/* Four terms with factors on Skylake-SP, a merged pair on AMD. */
TEST(flops_are_counted_by_the_element)
{
	start_library();
#ifdef __aarch64__
	if (machine_is_emulated()) {
		EXPECT_REFUSAL(PAPI_ENOEVNT, "not available",
			       PAPI_query_event(PAPI_FP_OPS));
		return;
	}
#endif
	REQUIRE(!PAPI_query_event(PAPI_FP_OPS), "a PMU that counts FLOPs");
	EXPECT_TRUE(counts("PAPI_FP_OPS", workload_flops, COUNT_FLOPS,
			   FLOPS_OPERATIONS));
	if (!PAPI_query_event(PAPI_DP_OPS))
		EXPECT_TRUE(counts("PAPI_DP_OPS", workload_flops, COUNT_FLOPS,
				   FLOPS_OPERATIONS));
	if (strcmp(machine_name(), "amd"))
		return;
	/* On Zen 2 these count elements too.  The workload only adds. */
	EXPECT_TRUE(counts("PAPI_FAD_INS", workload_flops, COUNT_FLOPS,
			   FLOPS_OPERATIONS));
	EXPECT_TRUE(counts("PAPI_FML_INS", workload_flops, COUNT_FLOPS, 0));
	EXPECT_TRUE(counts("PAPI_FDV_INS", workload_flops, COUNT_FLOPS, 0));
}

TEST(a_modifier_overrides_the_domain_of_the_set)
{
	int set = empty_set();
	long long values[2];

	REQUIRE_ROOT();
	REQUIRE_COUNT(COUNT_INSTRUCTIONS);
	CALL(PAPI_add_named_event(set, "instructions:k"));
	CALL(PAPI_add_event(set, PAPI_TOT_INS));
	CALL(PAPI_start(set));
	workload_syscall(1000);
	CALL(PAPI_stop(set, values));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, 1000ULL * SYSCALL_INSTRUCTIONS,
		     LIBRARY_OVERHEAD, values[1]);
	/* No kernel enters and leaves in fewer instructions. */
	EXPECT_GT(values[0], 1000 * 50);
}

TEST(events_from_a_file_are_counted)
{
	static const char text[] =
		"EVENT,THRICE,DERIVED_INFIX,N0+2*N1,PAPI_TOT_INS,instructions\r\n"
		"EVENT,PER_BRANCH,DERIVED_INFIX,N0/N1+0.5,PAPI_TOT_INS,branches\r\n";
	int file = memfd_create("events", 0);
	char path[32];

	REQUIRE_COUNT(COUNT_BRANCHES);
	ASSERT_EQ(sizeof(text) - 1, write(file, text, sizeof(text) - 1));
	snprintf(path, sizeof(path), "/proc/self/fd/%d", file);
	setenv("PAPI_USER_EVENTS_FILE", path, 1);
	EXPECT_COUNT(COUNT_INSTRUCTIONS, 3 * SPUN, 3ULL * LIBRARY_OVERHEAD,
		     count_named("THRICE", workload_spin));
	EXPECT_EQ(MIXED_INSTRUCTIONS / MIXED_BRANCHES,
		  count_named("PER_BRANCH", workload_mixed));
}

TEST(a_native_code_outlasts_shutdown)
{
	char name[PAPI_MAX_STR_LEN];
	int code;

	start_library();
	ASSERT_EQ(PAPI_OK, PAPI_event_name_to_code("cycles", &code));
	PAPI_shutdown();
	start_library();
	ASSERT_EQ(PAPI_OK, PAPI_event_code_to_name(code, name));
	EXPECT_STREQ("cycles", name);
	EXPECT_GT(count_spin(SET_OF(code), PASSES), 0);
}

TEST_HARNESS_MAIN
