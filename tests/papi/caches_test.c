// SPDX-License-Identifier: GPL-2.0
/* The cache, TLB and branch presets, on the emulator's caches. */
#include "misses.h"
#include "predictions.h"
#include "sets.h"
#include "support.h"

#define STEPS 8192L
/* As many lines as another CPU can keep for us in half of its L2. */
#define SHARED_STEPS 2048L
/* For a reading's own accesses, a new page every 64 lines, and chance. */
#define SLACK 200

/* Tours that outgrow one level, and fit well into the next. */
#define L1_LINES LINE_BYTES, 32
#define L2_LINES LINE_BYTES, 1024
#define L3_LINES LINE_BYTES, 8192
#define MEMORY_LINES LINE_BYTES, 36864
#define SECOND_TLB_PAGES PAGE_STRIDE, 256
#define TABLE_PAGES PAGE_STRIDE, 1536

#define LOOPS (FETCHES(AT(IN_L1)) | TAKES_BRANCH)
#define LOADING(places) tour_load, .facts = LOOPS | LOADS(places)
#define STORING(places) tour_store, .facts = LOOPS | STORES(places)
#define PREFETCHING(places) tour_prefetch, .facts = LOOPS | PREFETCHES(places)
#define RUNNING(places) \
	tour_execute, .facts = FALLS_THROUGH | JUMPS | FETCHES(places)
#define CHOOSING tour_choose, .facts = LOOPS | LOADS(AT(IN_L1)) | CHOOSES
#define WRITES_BACK (L1_WRITES_BACK | L2_WRITES_BACK)

static const struct workload {
	size_t stride, places;
	tour_steps *steps;
	uint64_t facts; /* of each step */
	tour_steps *peer; /* what another CPU does first, at the same places */
} workloads[] = {
	{ L1_LINES, LOADING(AT(IN_L1)) },
	{ L2_LINES, LOADING(AT(IN_L2)) },
	{ L3_LINES, LOADING(AT(IN_L3)) },
	{ MEMORY_LINES, LOADING(AT(IN_MEMORY)) },
	{ SECOND_TLB_PAGES, LOADING(AT(IN_L1) | AT(IN_SECOND_TLB)) },
	{ TABLE_PAGES, LOADING(AT(IN_L2) | AT(IN_PAGE_TABLE)) },

	{ L1_LINES, STORING(AT(IN_L1)) },
	{ L2_LINES, STORING(AT(IN_L2)) | L1_WRITES_BACK },
	{ L3_LINES, STORING(AT(IN_L3)) | WRITES_BACK },
	{ MEMORY_LINES, STORING(AT(IN_MEMORY)) | WRITES_BACK },
	{ SECOND_TLB_PAGES, STORING(AT(IN_L1) | AT(IN_SECOND_TLB)) },
	{ TABLE_PAGES,
	  STORING(AT(IN_L2) | AT(IN_PAGE_TABLE)) | L1_WRITES_BACK },

	{ L1_LINES, RUNNING(AT(IN_L1)) },
	{ L2_LINES, RUNNING(AT(IN_L2)) },
	/* These two have more branches than the predictor holds. */
	{ L3_LINES, RUNNING(AT(IN_L3)) | JUMPS_UNFORESEEN },
	{ MEMORY_LINES, RUNNING(AT(IN_MEMORY)) | JUMPS_UNFORESEEN },
	{ SECOND_TLB_PAGES, RUNNING(AT(IN_L1) | AT(IN_SECOND_TLB)) },
	{ TABLE_PAGES, RUNNING(AT(IN_L2) | AT(IN_PAGE_TABLE)) },

	{ 1, STEPS, CHOOSING },
	{ 1, STEPS, CHOOSING | CHOOSES_AT_RANDOM },

	{ L2_LINES, PREFETCHING(AT(IN_L2)) },
	{ L3_LINES, PREFETCHING(AT(IN_L3)) },

	{ MEMORY_LINES, LOADING(AT(IN_CLEAN_PEER)), tour_load },
	{ MEMORY_LINES, LOADING(AT(IN_DIRTY_PEER)), tour_store },
	{ MEMORY_LINES, STORING(AT(IN_CLEAN_PEER)), tour_load },
	{ MEMORY_LINES, STORING(AT(IN_DIRTY_PEER)), tour_store },
};

static struct tour tour_for(const struct workload *workload)
{
	struct tour tour;

	if (workload->steps == tour_execute)
		tour = tour_of_code(workload->stride, workload->places);
	else if (workload->steps == tour_choose)
		tour = tour_of_choices(workload->places,
				       !(workload->facts & CHOOSES_AT_RANDOM));
	else
		tour = tour_of_data(workload->stride, workload->places);
	workload->steps(&tour, 2 * tour.places);
	return tour;
}

/* Whether others count prefetches is the vendor's choice, and varies. */
static bool concerns(const struct workload *workload, const char *preset)
{
	if (workload->steps == tour_prefetch)
		return !strcmp(preset, "PAPI_PRF_DM");
	return !workload->peer || !strncmp(preset, "PAPI_CA_", 8);
}

static long steps_of(const struct workload *workload)
{
	return workload->peer ? SHARED_STEPS : STEPS;
}

/* Undoes what adding an event has done to the caches, or lets the peer go first. */
static void prepare(const struct workload *workload, struct tour *tour, int cpu)
{
	struct tour same = *tour;

	if (workload->peer) {
		pin_to_cpu(!cpu);
		workload->peer(&same, SHARED_STEPS);
		pin_to_cpu(cpu);
	} else {
		workload->steps(tour, STEPS);
	}
}

static long long count_steps(int preset, const struct workload *workload,
			     struct tour *tour, int cpu)
{
	int set = SET_OF(preset);
	long long before, after;

	CALL(PAPI_start(set));
	prepare(workload, tour, cpu);
	before = value_of(set);
	workload->steps(tour, steps_of(workload));
	CALL(PAPI_stop(set, &after));
	destroy_set(set);
	return after - before;
}

/* A tick evicts lines, and takes their write-backs. Few runs have one. */
static long long count_undisturbed(int preset, const struct workload *workload,
				   struct tour *tour, int cpu,
				   long long expected)
{
	long long seen;
	int runs = 0;

	do
		seen = count_steps(preset, workload, tour, cpu);
	while (llabs(seen - expected) > SLACK && ++runs < 3);
	return seen;
}

/* Returns how many presets of caches, TLBs and branches there are. */
static int list_presets(PAPI_event_info_t *presets)
{
	const unsigned int kinds = PAPI_PRESET_BIT_CACH | PAPI_PRESET_BIT_TLB |
				   PAPI_PRESET_BIT_BR;
	int code = PAPI_PRESET_MASK, count = 0;

	destroy_set(empty_set());
	CALL(PAPI_enum_event(&code, PAPI_ENUM_FIRST));
	do {
		CALL(PAPI_get_event_info(code, &presets[count]));
		count += presets[count].count &&
			 presets[count].event_type & kinds;
	} while (PAPI_enum_event(&code, PAPI_ENUM_EVENTS) == PAPI_OK);
	return count;
}

FIXTURE(caches){};

FIXTURE_VARIANT(caches)
{
	int cpu;
};

FIXTURE_VARIANT_ADD(caches, first_cpu){ 0 };
FIXTURE_VARIANT_ADD(caches, efficient_core){ 1 };

FIXTURE_SETUP(caches)
{
	REQUIRE(machine_has_caches(), "scripts/vm --caches");
	REQUIRE_CPUS(2);
	REQUIRE(!variant->cpu || machine_has_unlike_cpus(), "a hybrid");
	pin_to_cpu(variant->cpu);
}

FIXTURE_TEARDOWN(caches)
{
}

static long long count_call(int set, void (*function)(void))
{
	long long count;

	function();
	CALL(PAPI_start(set));
	function();
	CALL(PAPI_stop(set, &count));
	return count;
}

TEST_F(caches, columns_miss_at_least_8_times_as_often_as_rows)
{
	int set = empty_set();
	long long rows, columns;

	/* Intel's efficient cores count only the loads that miss. */
	if (PAPI_add_event(set, PAPI_L1_DCM))
		CALL(PAPI_add_event(set, PAPI_L1_LDM));
	rows = count_call(set, matrix_by_rows);
	columns = count_call(set, matrix_by_columns);
	TH_LOG("%lld misses by rows, %lld by columns", rows, columns);
	EXPECT_GE(rows, MATRIX_SIDE * MATRIX_SIDE / 16);
	EXPECT_GE(columns, 8 * rows);
}

TEST_F_TIMEOUT(caches, each_preset_counts_what_each_workload_predicts, 120)
{
	static PAPI_event_info_t presets[PAPI_MAX_PRESET_EVENTS];
	bool has_counted[PAPI_MAX_PRESET_EVENTS] = {};
	const int count = list_presets(presets);

	TH_LOG("%d presets", count);
	ASSERT_GE(count, 20);
	for (int w = 0; w < ARRAY_SIZE(workloads); w++) {
		const struct workload *workload = &workloads[w];
		struct tour tour = tour_for(workload);

		for (int i = 0; i < count; i++) {
			const char *name = presets[i].symbol;
			long long expected, seen;

			if (!concerns(workload, name))
				continue;
			expected = predict_two_steps(name, presets[i].note,
						     variant->cpu,
						     workload->facts) *
				   steps_of(workload) / 2;
			seen = count_undisturbed(presets[i].event_code,
						 workload, &tour, variant->cpu,
						 expected);
			has_counted[i] |= expected > 0;
			EXPECT_LE(llabs(seen - expected), SLACK)
			TH_LOG("%s, workload %d: %lld, and not %lld", name, w,
			       seen, expected);
		}
	}
	for (int i = 0; i < count; i++) {
		EXPECT_TRUE(has_counted[i])
		TH_LOG("no workload is predicted to count %s",
		       presets[i].symbol);
	}
}

TEST_HARNESS_MAIN
