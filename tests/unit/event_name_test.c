// SPDX-License-Identifier: GPL-2.0
/* Native names: their forms, what is refused, enumeration and guesses. */
#include <perfmon/pfmlib.h>
#include <pthread.h>

#include "catalog.h"
#include "support.h"

#define USER PMUCTR_EVENT_USER
#define KERNEL PMUCTR_EVENT_KERNEL
#define THREADS 4

struct meaning {
	const char *name;
	uint64_t code;
	uint16_t flags;
};

static void check(struct __test_metadata *_metadata,
		  const struct meaning *meanings, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const struct pc_event *event = event_named(meanings[i].name);

		ASSERT_NE(NULL, event) TH_LOG("%s", pmuctr_last_error());
		EXPECT_TRUE(event->plain);
		EXPECT_EQ(meanings[i].code, event->terms->code)
		TH_LOG("%s", meanings[i].name);
		EXPECT_EQ(meanings[i].flags, event->terms->flags);
		EXPECT_EQ(meanings[i].flags, event->modes);
	}
}

TEST(names_as_people_type_them)
{
	static const struct meaning meanings[] = {
		{ "instructions", 0xc0, 0 },
		{ "perf::INSTRUCTIONS", 0xc0, 0 },
		{ "perf_event:::perf::PERF_COUNT_HW_CPU_CYCLES", 0x3c, 0 },
		{ " cache-misses\r\n", 0x412e, 0 },
		{ "papi_tot_ins", 0xc0, 0 },
		{ "cycles:u", 0x3c, USER },
		{ "cycles:k=1", 0x3c, KERNEL },
		{ "cycles:uk", 0x3c, USER | KERNEL },
		{ "cycles:u=0", 0x3c, KERNEL },
		{ "cycles:u=1:k=0:mg=0:mh=1:precise=0", 0x3c, USER },
		{ "cycles:mh:pinned=0", 0x3c, 0 },
		{ "PAPI_BR_INS:k", 0xc4, KERNEL },
		{ "r1c4", 0x1c4, 0 },
		{ "perf_raw::r5301C4:u", 0x1c4, USER },
		{ "r010e:c=2:i", 0x0280010e, 0 },
		{ "l1d.replacement", 0x151, 0 },
		{ "skx::L1D:REPLACEMENT:e=1:c=0x10", 0x10040151, 0 },
	};

	use_cpu("skx");
	check(_metadata, meanings, ARRAY_SIZE(meanings));
}

TEST(perfs_names_need_no_libpfm4)
{
	static const struct meaning zen[] = {
		{ "ls_dispatch.ld_st_dispatch", 0x429, 0 },
		{ "ex_ret_near_ret:u", 0xc8, USER },
		{ "ex_ret_near_ret:c=2", 0x020000c8, 0 },
		{ "op_cache_hit_miss.op_cache_miss", 0x20000048f, 0 },
	};
	static const struct meaning meteor_lake[] = {
		{ "mtl_rwc::br_inst_retired.near_return", 0x8c4, 0 },
		{ "mtl_cmt::br_inst_retired.near_return", 0xf7c4, 0 },
	};

	use_cpu("zen4");
	check(_metadata, zen, ARRAY_SIZE(zen));
	EXPECT_TRUE(is_refused("ls_dispatch.ld_st_dispatc", "ld_st_dispatch"));
	use_cpu("mtl");
	check(_metadata, meteor_lake, ARRAY_SIZE(meteor_lake));
	EXPECT_TRUE(is_refused("mtl_rwc::mem_trans_retired.load_latency_gt_4",
			       "register"));
}

TEST(cache_events_mean_the_same_in_each_spelling)
{
	/* Skylake's loads, stores, load misses, page walks and branches. */
	static const struct meaning meanings[] = {
		{ "perf::PERF_COUNT_HW_CACHE_L1D:ACCESS", 0x81d0, 0 },
		{ "perf_count_hw_cache_l1d:access:write:k", 0x82d0, KERNEL },
		{ "perf::PERF_COUNT_HW_CACHE_L1D", 0x08d1, 0 },
		{ "perf::PERF_COUNT_HW_CACHE_L1D:READ", 0x08d1, 0 },
		{ "perf::PERF_COUNT_HW_CACHE_L1D.MISS", 0x08d1, 0 },
		{ "perf::PERF_COUNT_HW_CACHE_LL:READ:MISS", 0x20d1, 0 },
		{ "perf::PERF_COUNT_HW_CACHE_DTLB", 0x0e08, 0 },
		{ "perf::PERF_COUNT_HW_CACHE_DTLB:WRITE:u=1", 0x0e49, USER },
		{ "perf::PERF_COUNT_HW_CACHE_ITLB:MISS", 0x0e85, 0 },
		{ "perf::PERF_COUNT_HW_CACHE_BPU:ACCESS", 0xc4, 0 },
		{ "perf::PERF_COUNT_HW_CACHE_BPU", 0xc5, 0 },
		{ "perf::BRANCH-LOAD-MISSES:hw_smpl=0", 0xc5, 0 },
		{ "l1d-read", 0x81d0, 0 },
		{ "L1-data-write-refs", 0x82d0, 0 },
		{ "d-tlb-miss:u", 0x0e08, USER },
	};

	use_cpu("skx");
	check(_metadata, meanings, ARRAY_SIZE(meanings));
	EXPECT_TRUE(is_refused("PERF_COUNT_HW_CACHE_LL:PREFETCH",
			       "LLC-prefetch-misses"));
	EXPECT_TRUE(is_refused("PERF_COUNT_HW_CACHE_LL:READ:WRITE", "one of"));
	EXPECT_TRUE(is_refused("PERF_COUNT_HW_CACHE_LL:ACCESS:MISS", "one of"));
	EXPECT_TRUE(is_refused("PERF_COUNT_HW_CACHE_LL:HIT", "one of"));
	EXPECT_TRUE(is_refused("perf::sched:sched_switch", "tracepoints"));
	EXPECT_TRUE(pc_name_is_sound("node-loads"));
	EXPECT_FALSE(pc_name_is_sound("PERF_COUNT_HW_CACHE_LL:c=1"));
	EXPECT_FALSE(pc_name_is_sound("l1d-loads-"));
}

TEST(a_lacking_event_is_told_from_a_mistaken_name)
{
	use_cpu("zen4");
	EXPECT_TRUE(pc_name_is_sound("LLC-loads"));
	EXPECT_FALSE(pc_name_is_sound("LLC-lods"));
	EXPECT_FALSE(pc_name_is_sound("ex_ret_near_ret:c=256"));
	EXPECT_FALSE(pc_name_is_sound("mem_load_retired.l3_miss"));
	EXPECT_TRUE(pc_some_core_has("mem_load_retired.l3_miss:u"));
	EXPECT_FALSE(pc_some_core_has("mem_load_retired.l4_miss"));
}

TEST(libpfm4_gives_masks_and_modifiers)
{
	static const struct meaning meanings[] = {
		{ "UNHALTED_CORE_CYCLES", 0x3c, 0 },
		{ "hsw::br_inst_retired:near_call:u", 0x2c4, USER },
		{ "IDQ:MITE_UOPS:k=1:c=4:i=1", 0x04800479, KERNEL },
		{ "BR_INST_RETIRED.NEAR_RETURN", 0x8c4, 0 },
		/* Masks, although they look like modifiers. */
		{ "L2_LINES_IN:E", 0x4f1, 0 },
		{ "L2_LINES_IN:I", 0x1f1, 0 },
	};

	REQUIRE_X86_TABLES();
	use_cpu("hsw");
	check(_metadata, meanings, ARRAY_SIZE(meanings));
	EXPECT_EQ(1 << 2,
		  event_named("L1D_PEND_MISS:PENDING")->terms->counters);
	EXPECT_EQ(1ULL << (PMUCTR_FIXED + 2),
		  event_named("UNHALTED_REFERENCE_CYCLES")->terms->counters);
	EXPECT_EQ(0xf, event_named("INSTRUCTION_RETIRED:c=1")->terms->counters);

	use_cpu("zen3");
	EXPECT_EQ(0x10000078e,
		  event_named("IC_TAG_HIT_MISS:IC_HIT")->terms->code);
	EXPECT_EQ(PMUCTR_EVENT_PAIR,
		  event_named("RETIRED_SSE_AVX_FLOPS:ANY")->terms->flags);
	EXPECT_EQ(NULL, getenv("LIBPFM_ENCODE_INACTIVE"));
}

TEST(what_would_miscount_is_refused_with_the_reason)
{
	static const char *const cases[][3] = {
		{ "skx", "MEM_TRANS_RETIRED:LOAD_LATENCY:ldlat=4",
		  "load latency" },
		{ "skx", "r01b7", "offcore" },
		{ "skx", "UOPS_RETIRED:ALL:t=1", "AnyThread" },
		{ "skx", "UOPS_RETIRED:CORE_STALL_CYCLES", "AnyThread" },
		{ "skx", "r20003c", "AnyThread" },
		{ "skx", "r8003c", "bits other than" },
		{ "skx", "r123456789abcdef0123", "is not available" },
		{ "skx", "INST_RETIRED:PREC_DIST", "PEBS" },
		{ "skx", "cycles:pp", "precise" },
		{ "skx", "cycles:cpu=0", "PAPI_CPU_ATTACH" },
		{ "skx", "cycles:u=0:k=0", "nothing" },
		{ "skx", "perf::INSTRUCTIONS:mh=0", "host cannot be left out" },
		{ "skx", "cycles:mh=2", "0 or 1" },
		{ "skx", "cycles:pinned=junk", "0 or 1" },
		{ "skx", "perf::cycles:c=1", "need a native event" },
		{ "skx", "PAPI_TOT_INS:u:c=1", "need a native event" },
		{ "skx", "PERF_COUNT_HW_CACHE_LL:READ:i", "need a native" },
		{ "skx", "page-faults:e", "need a native event" },
		{ "n1", "INST_RETIRED:c=1", "only x86" },
		{ "skx", "r3c:c=256", "0 to 255" },
		{ "skx", "r3c:e", "c=1" },
		{ "skx", "r0300:c=1", "no counter" },
		{ "icx", "TOPDOWN", "needs a mask" },
		{ "icx", "r012e", "LONGEST_LAT_CACHE:MISS" },
		{ "skx", "BR_INST_RETIRED:NEAR_CALL:NEAR_RETURN", "combined" },
		{ "skx", "page-faults:u", "both modes" },
		{ "skx", "spr::INST_RETIRED", "no core PMU" },
		{ "skx", "skx_unc_imc0::UNC_M_CAS_COUNT:RD", "uncore" },
		{ "skx", "cuda:::dram", "lists the other components" },
		{ "skx", "rapl:::ENERGY", "look like rapl:::PACKAGE_ENERGY" },
		{ "skx", "cycles,instructions", "comma" },
		{ "skx", " ", "empty" },
		{ "spr", "r8000", "top-down" },
		{ "spr", "r04c2", "second register" },
		{ "zen2", "CYCLES_NOT_IN_HALT:g", "guests" },
		{ "prezen", "r0040", "before Zen" },
		{ "n1", "r1e", "chains" },
		{ "n1", "r10008", "too large" },
	};

	REQUIRE_X86_TABLES();
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		use_cpu(cases[i][0]);
		EXPECT_TRUE(is_refused(cases[i][1], cases[i][2]));
	}
}

TEST(a_mistyped_name_is_answered_with_the_nearest)
{
	static const char *const cases[][2] = {
		{ "PAPI_TOT_CCY", "mean PAPI_TOT_CYC" },
		{ "PAPI_L1DCM", "mean PAPI_L1_DCM" },
		{ "tot_ins", "mean PAPI_TOT_INS" },
		{ "instrucions:u", "mean instructions?" },
		{ "cache_misses", "mean cache-misses?" },
		{ "taskclock", "mean task-clock?" },
		{ "L2_RQSTS:MIS", "mean L2_RQSTS:MISS" },
		{ "br_inst_retird.near_call",
		  "mean BR_INST_RETIRED:NEAR_CALL" },
		{ "RESOURCE_STALLS:WHATEVER_IT_IS", "mean RESOURCE_STALLS" },
		{ "L1D_PEND", "mean L1D_PEND_MISS" },
		{ "zzzzzzzz", "papi_native_avail" },
	};

	REQUIRE_X86_TABLES();
	use_cpu("skx");
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		EXPECT_TRUE(is_refused(cases[i][0], cases[i][1]));
}

static int code_of(const char *name)
{
	int code;

	MUST(!PAPI_event_name_to_code(name, &code));
	return code;
}

TEST(events_are_alike_if_they_count_the_same)
{
	static const struct {
		const char *first, *second;
		int alike;
	} cases[] = {
		{ "PAPI_TOT_INS", "instructions:u", 1 },
		{ "PAPI_TOT_INS:k", "rc0:k", 1 },
		{ "task-clock", "perf::CPU-CLOCK", 1 },
		{ "PAPI_TOT_INS", "instructions:k", 0 },
		{ "PAPI_TOT_INS", "adl_glc::instructions", 0 },
		{ "PAPI_TOT_INS", "cycles", 0 },
		{ "PAPI_TOT_INS", "TWICE", 0 },
		{ "THRICE", "TWICE", 0 },
		{ "task-clock", "cs", 0 },
		{ "PAPI_TOT_INS", "PAPI_CA_SNP", PAPI_ENOEVNT },
	};

	use_cpu("adl");
	ASSERT_EQ(PAPI_OK,
		  load_events(
			  "EVENT,TWICE,DERIVED_INFIX,N0*2,instructions\n"
			  "EVENT,THRICE,DERIVED_INFIX,N0*3,instructions\n"));
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		EXPECT_EQ(cases[i].alike,
			  pmuctr_events_alike(code_of(cases[i].first),
					      code_of(cases[i].second)))
		TH_LOG("%s and %s", cases[i].first, cases[i].second);
	}
}

TEST(an_event_tells_the_kinds_that_it_leaves_out)
{
	use_cpu("adl");
	EXPECT_EQ(0, pmuctr_kinds_without(PAPI_TOT_INS));
	EXPECT_EQ(0, pmuctr_kinds_without(code_of("task-clock")));
	EXPECT_EQ(2, pmuctr_kinds_without(code_of("adl_glc::cycles")));
	EXPECT_EQ(1, pmuctr_kinds_without(code_of("adl_grt::cycles")));
	EXPECT_EQ(PAPI_ENOEVNT, pmuctr_kinds_without(PAPI_CA_SNP));
}

TEST(software_events_take_no_counter)
{
	const struct pmuctr_counts counts = {
		.time = { 5, 6 }, .software = { 1, 20, 300, 4000 }
	};
	uint64_t software[PC_SOFTWARE_SOURCES];

	use_cpu("a57");
	pc_software_counts(&counts, PMUCTR_EVENT_USER, software);
	EXPECT_EQ(0, event_named("faults")->term_count);
	EXPECT_EQ(21,
		  pc_event_value(event_named("faults"), NULL, NULL, software));
	EXPECT_EQ(300, pc_event_value(event_named("cs"), NULL, NULL, software));
	EXPECT_EQ(11, pc_event_value(event_named("perf::TASK-CLOCK"), NULL,
				     NULL, software));
}

TEST(software_events_take_modes_as_in_perf_or_are_refused)
{
	const struct pmuctr_counts counts = {
		.time = { 5, 6 }, .software = { 1, 20, 300, 4000 }
	};
	static const struct {
		const char *name;
		long long value;
	} cases[] = {
		{ "perf::CS:k=1", 300 },
		{ "perf::CS:u=0", 300 },
		{ "perf::CS:u=1", 0 },
		{ "perf::MIGRATIONS:k", 4000 },
		{ "perf::MIGRATIONS:k=0", 0 },
		{ "perf::TASK-CLOCK:u=1", 11 },
		{ "perf::CPU-CLOCK:u=0", 11 },
		{ "perf::MINOR-FAULTS:u=1:k=1", 1 },
	};
	uint64_t software[PC_SOFTWARE_SOURCES];

	use_cpu("a57");
	pc_software_counts(&counts, PMUCTR_EVENT_USER, software);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const struct pc_event *event = event_named(cases[i].name);

		ASSERT_NE(NULL, event) TH_LOG("%s", pmuctr_last_error());
		EXPECT_EQ(cases[i].value,
			  pc_event_value(event, NULL, NULL, software))
		TH_LOG("%s", cases[i].name);
	}
	EXPECT_TRUE(event_named("task-clock:u")->both_modes);
	EXPECT_FALSE(event_named("cs:u")->both_modes);
	EXPECT_TRUE(is_refused("perf::MAJOR-FAULTS:u=1", "both modes"));
	EXPECT_TRUE(is_refused("perf::CGROUP-SWITCHES", "only for perf_event"));
}

/* Marks the codes that a walk over events and masks reaches. */
static void walk(bool *reached)
{
	int code = PAPI_NATIVE_MASK;

	for (int error = PAPI_enum_event(&code, PAPI_ENUM_FIRST); !error;
	     error = PAPI_enum_event(&code, PAPI_ENUM_EVENTS)) {
		int mask = code;

		do
			reached[mask & PAPI_UE_AND_MASK] = true;
		while (!PAPI_enum_event(&mask, PAPI_NTV_ENUM_UMASKS));
	}
}

static bool is_reached(const bool *reached, const char *name)
{
	int code;

	return PAPI_event_name_to_code(name, &code) == PAPI_OK &&
	       reached[code & PAPI_UE_AND_MASK];
}

TEST(the_perf_names_that_can_be_counted_are_enumerated)
{
	static bool reached[1 << 14];

	use_cpu("skx");
	walk(reached);
	EXPECT_TRUE(is_reached(reached, "perf::PERF_COUNT_HW_CPU_CYCLES"));
	EXPECT_TRUE(is_reached(reached, "perf::PERF_COUNT_HW_CACHE_L1D:WRITE"));
	EXPECT_TRUE(is_reached(reached, "perf::CS"));
	EXPECT_FALSE(is_reached(reached, "perf::CGROUP-SWITCHES"));
	EXPECT_FALSE(is_reached(reached, "perf::PERF_COUNT_HW_CACHE_NODE"));
	EXPECT_FALSE(
		is_reached(reached, "perf::PERF_COUNT_HW_CACHE_L1D:PREFETCH"));
}

static void check_event(struct __test_metadata *_metadata, const bool *reached,
			int index)
{
	pfm_event_info_t event = { .size = sizeof(event) };

	ASSERT_EQ(PFM_SUCCESS, pfm_get_event_info(index, PFM_OS_NONE, &event));
	for (int i = -1; i < event.nattrs; i++) {
		pfm_event_attr_info_t mask = { .size = sizeof(mask) };
		PAPI_event_info_t info;
		char name[256];
		int code;

		if (i >= 0 &&
		    (pfm_get_event_attr_info(index, i, PFM_OS_NONE, &mask) ||
		     mask.type != PFM_ATTR_UMASK))
			continue;
		snprintf(name, sizeof(name), "%s%s%s", event.name,
			 i < 0 ? "" : ":", i < 0 ? "" : mask.name);
		ASSERT_EQ(PAPI_OK, PAPI_event_name_to_code(name, &code))
		TH_LOG("%s", pmuctr_last_error());
		ASSERT_EQ(PAPI_OK, PAPI_get_event_info(code, &info));
		EXPECT_STRNE("", info.long_descr) TH_LOG("%s", name);
		if (PAPI_query_event(code) == PAPI_OK) {
			EXPECT_TRUE(reached[code & PAPI_UE_AND_MASK])
			TH_LOG("%s", name);
		} else {
			EXPECT_STRNE("", info.note);
			EXPECT_TRUE(i < 0 || !reached[code & PAPI_UE_AND_MASK]);
		}
	}
}

TEST(each_event_of_libpfm4_is_enumerated_or_has_a_reason)
{
	static const struct {
		const char *cpu;
		pfm_pmu_t pmu;
		bool after_4_11;
	} models[] = {
#ifdef __x86_64__
		{ "hsw", PFM_PMU_INTEL_HSW, false },
		{ "skx", PFM_PMU_INTEL_SKX, false },
		{ "icx", PFM_PMU_INTEL_ICX, false },
		{ "spr", PFM_PMU_INTEL_SPR, true },
		{ "zen1", PFM_PMU_AMD64_FAM17H_ZEN1, false },
		{ "zen4", PFM_PMU_AMD64_FAM19H_ZEN4, true },
#else
		{ "a53", PFM_PMU_ARM_CORTEX_A53, false },
		{ "v2", PFM_PMU_ARM_V2, true },
#endif
	};
	static bool reached[1 << 14];

	for (size_t i = 0; i < ARRAY_SIZE(models); i++) {
		pfm_pmu_info_t pmu = { .size = sizeof(pmu) };

		use_cpu(models[i].cpu);
		memset(reached, 0, sizeof(reached));
		walk(reached);
		if (pfm_get_pmu_info(models[i].pmu, &pmu) != PFM_SUCCESS) {
			EXPECT_TRUE(models[i].after_4_11);
			continue;
		}
		ASSERT_NE(-1, pmu.first_event);
		for (int event = pmu.first_event; event != -1;
		     event = pfm_get_event_next(event))
			check_event(_metadata, reached, event);
	}
}

TEST(presets_and_their_terms_do_not_start_libpfm4)
{
	pfm_pmu_info_t pmu = { .size = sizeof(pmu) };
	PAPI_event_info_t info;

	use_cpu("skx");
	ASSERT_EQ(PAPI_OK, PAPI_get_event_info(PAPI_DP_OPS, &info));
	EXPECT_NE(NULL, event_named("cycles:u"));
	EXPECT_EQ(NULL, event_named("PAPI_TOT_INST"));
	EXPECT_EQ(PFM_ERR_NOINIT, pfm_get_pmu_info(PFM_PMU_PERF_EVENT, &pmu));
}

TEST(a_name_too_long_for_the_buffer_is_an_error)
{
	char name[300] = "r", back[PAPI_MAX_STR_LEN];
	int code;

	use_cpu("n1");
	memset(name + 1, '0', 200);
	name[201] = '8';
	ASSERT_EQ(PAPI_OK, PAPI_event_name_to_code(name, &code));
	EXPECT_EQ(PAPI_EBUF, PAPI_event_code_to_name(code, back));
	EXPECT_EQ(PAPI_MAX_STR_LEN - 1, strlen(back));
	memset(name + 1, '0', 290);
	EXPECT_TRUE(is_refused(name, "at most 255"));
}

static void *name_raw_events(void *codes)
{
	for (int i = 0; i < 1000; i++) {
		char name[16], back[PAPI_MAX_STR_LEN];
		int *code = (int *)codes + i;

		snprintf(name, sizeof(name), "r%x", 0x100 + i);
		if (PAPI_event_name_to_code(name, code) ||
		    PAPI_event_code_to_name(*code, back) ||
		    strcmp(name, back) != 0 || PAPI_query_event(*code))
			return codes;
		PAPI_query_event(PAPI_PRESET_MASK | i % PAPI_END_idx);
	}
	return NULL;
}

TEST(threads_agree_on_the_codes)
{
	static int codes[THREADS][1000];
	pthread_t threads[THREADS];
	void *failed;

	use_cpu("n1");
	for (int i = 0; i < THREADS; i++)
		ASSERT_EQ(0, pthread_create(&threads[i], NULL, name_raw_events,
					    codes[i]));
	for (int i = 0; i < THREADS; i++) {
		pthread_join(threads[i], &failed);
		EXPECT_EQ(NULL, failed);
		EXPECT_EQ(0, memcmp(codes[0], codes[i], sizeof(codes[0])));
	}
}

TEST_HARNESS_MAIN
