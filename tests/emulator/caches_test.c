// SPDX-License-Identifier: GPL-2.0
/* The caches and the predictor, through the kernel's own names for events. */
#include <dlfcn.h>
#include <papi.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <time.h>

#include "misses.h"
#include "perf.h"
#include "support.h"

#define STEPS 16384
#define STEP_INSTRUCTIONS 6
#define ELEMENTS (MATRIX_SIDE * MATRIX_SIDE)
/* Twice what the last level holds. */
#define MEMORY_LINES 65536

/* 2% is room for the calls around a run, and for what a timer's tick evicts. */
#define EXPECT_ABOUT(expected, scale, seen)                  \
	do {                                                 \
		long long wanted = (expected), got = (seen); \
                                                             \
		EXPECT_LE(llabs(got - wanted), (scale) / 50) \
		TH_LOG("%lld, and not %lld", got, wanted);   \
	} while (0)

#define L1_LOAD_MISSES \
	(PERF_COUNT_HW_CACHE_L1D | PERF_COUNT_HW_CACHE_RESULT_MISS << 16)

static struct tour tour;
static tour_steps *steps;

static void run_tour(void)
{
	steps(&tour, STEPS);
}

/* Returns what runs it, once the caches are as they will stay. */
static void (*settled(struct tour new_tour, tour_steps *new_steps))(void)
{
	tour = new_tour;
	steps = new_steps;
	steps(&tour, 2 * tour.places);
	return run_tour;
}

static struct perf_event_attr named_event(uint32_t type, uint64_t config)
{
	struct perf_event_attr attr = user_event(config, 0);

	attr.type = type;
	return attr;
}

static int64_t count_of(struct perf_event_attr attr, void (*run)(void))
{
	int fd = open_event(attr, 0, -1, -1);
	int64_t before, after;

	run();
	before = read_event(fd);
	run();
	after = read_event(fd);
	close(fd);
	return after - before;
}

static int64_t cycles_of(void (*run)(void))
{
	return count_of(
		named_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES), run);
}

FIXTURE(caches){};

FIXTURE_SETUP(caches)
{
	REQUIRE(machine_has_caches(), "scripts/vm --caches");
	pin_to_cpu(0);
}

FIXTURE_TEARDOWN(caches)
{
}

TEST_F(caches, columns_miss_at_each_element_and_rows_at_each_line)
{
	struct perf_event_attr misses =
		named_event(PERF_TYPE_HW_CACHE, L1_LOAD_MISSES);

	EXPECT_ABOUT(ELEMENTS, ELEMENTS, count_of(misses, matrix_by_columns));
	EXPECT_ABOUT(ELEMENTS / 16, ELEMENTS / 16,
		     count_of(misses, matrix_by_rows));
}

TEST_F(caches, half_of_random_branches_are_mispredicted)
{
	struct perf_event_attr missed =
		named_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES);

	EXPECT_ABOUT(STEPS / 2, STEPS,
		     count_of(missed, settled(tour_of_choices(STEPS, false),
					      tour_choose)));
	EXPECT_ABOUT(0, STEPS / 10,
		     count_of(missed, settled(tour_of_choices(STEPS, true),
					      tour_choose)));
}

TEST_F(caches, a_miss_stalls_by_its_level)
{
	static const struct {
		size_t stride, places, stall;
	} cases[] = {
		{ LINE_BYTES, 32, 0 },	  { LINE_BYTES, 2048, 10 },
		{ LINE_BYTES, 8192, 30 }, { LINE_BYTES, MEMORY_LINES, 150 },
		{ PAGE_STRIDE, 256, 5 },  { PAGE_STRIDE, 2048, 10 + 25 },
	};

	for (int i = 0; i < ARRAY_SIZE(cases); i++) {
		long cycles = STEPS * (STEP_INSTRUCTIONS + cases[i].stall);

		/* Half a cycle a step is for the cold code around the loop. */
		EXPECT_ABOUT(cycles, cycles + 25 * STEPS,
			     cycles_of(settled(tour_of_data(cases[i].stride,
							    cases[i].places),
					       tour_load)));
	}
}

TEST_F(caches, stalls_take_time)
{
	struct timespec before, after;
	long nanoseconds;

	settled(tour_of_data(LINE_BYTES, MEMORY_LINES), tour_load);
	clock_gettime(CLOCK_MONOTONIC, &before);
	run_tour();
	clock_gettime(CLOCK_MONOTONIC, &after);
	nanoseconds = (after.tv_sec - before.tv_sec) * 1000000000 +
		      after.tv_nsec - before.tv_nsec;
	/* Ticks and the other CPU's turns add to it. */
	EXPECT_GE(nanoseconds, STEPS * 150);
	EXPECT_LE(nanoseconds, STEPS * 300);
}

static int pipeline_width(void)
{
	if (machine_is("arm64"))
		return emulator_has("midr=0x410fd400") ? 8 : 3;
	return strcmp(machine_name(), "intel") ? 6 : 4;
}

static int64_t truth_of(enum truth truth, void (*run)(void))
{
	uint64_t before = emulator_truth(truth);

	run();
	return emulator_truth(truth) - before;
}

TEST_F(caches, the_truth_accounts_for_every_slot)
{
	const long width = pipeline_width(), slots = STEPS * width;
	/* Each step has a compare and a branch more, and half have a nop. */
	const long instructions = STEPS * (STEP_INSTRUCTIONS + 1) + STEPS / 2;
	const long jumps = STEPS + STEPS / 2,
		   all = instructions * width + 8 * slots;
	int64_t sum = 0;

	settled(tour_of_choices(STEPS, false), tour_choose);
	EXPECT_ABOUT(instructions, instructions,
		     truth_of(TRUTH_LIGHT, run_tour));
	EXPECT_ABOUT(8 * slots, 16 * slots,
		     truth_of(TRUTH_MISPREDICTS, run_tour));
	EXPECT_ABOUT(jumps * (width - 1), 2 * slots,
		     truth_of(TRUTH_FETCH_BANDWIDTH, run_tour));
	EXPECT_ABOUT((instructions - jumps) * (width - 1), all,
		     truth_of(TRUTH_CORE, run_tour));
	for (enum truth truth = TRUTH_LIGHT; truth <= TRUTH_CORE; truth++)
		sum += truth_of(truth, run_tour);
	EXPECT_ABOUT(width * cycles_of(run_tour), all, sum);
}

TEST_F(caches, a_stream_of_stores_reads_and_writes_memory)
{
	settled(tour_of_data(LINE_BYTES, MEMORY_LINES), tour_store);
	EXPECT_ABOUT(STEPS, STEPS, truth_of(TRUTH_LINES_READ, run_tour));
	EXPECT_ABOUT(STEPS, STEPS, truth_of(TRUTH_LINES_WRITTEN, run_tour));
	EXPECT_ABOUT(150L * STEPS * pipeline_width(),
		     150L * STEPS * pipeline_width(),
		     truth_of(TRUTH_MEMORY, run_tour));
}

struct sample {
	struct perf_event_header header;
	uint64_t ip;
};

/* Returns the samples of one run, and how many are at the commonest address. */
static int sample_tour(struct perf_event_attr attr, long period, int *alike)
{
	const struct perf_event_mmap_page *ring;
	const struct sample *samples;
	int fd, count;

	attr.sample_period = period;
	attr.sample_type = PERF_SAMPLE_IP;
	attr.disabled = 1;
	fd = open_event(attr, 0, -1, -1);
	ring = mmap(NULL, 2 * getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED,
		    fd, 0);
	MUST(ring != MAP_FAILED);
	ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
	run_tour();
	ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);

	samples = (const void *)((const char *)ring + ring->data_offset);
	count = ring->data_head / sizeof(*samples);
	*alike = 0;
	for (int i = 0; i < count; i++) {
		int same = 0;

		for (int j = 0; j < count; j++)
			same += samples[i].ip == samples[j].ip;
		if (same > *alike)
			*alike = same;
	}
	return count;
}

/* Nearly all cycles are the load's too, so both stop right after it. */
TEST_F(caches, misses_and_cycles_overflow_at_the_load)
{
	int alike;

	MUST(write_setting("/proc/sys/kernel/perf_cpu_time_max_percent", "0"));
	settled(tour_of_data(LINE_BYTES, MEMORY_LINES), tour_load);
	EXPECT_ABOUT(
		STEPS / 160, 100,
		sample_tour(named_event(PERF_TYPE_HW_CACHE, L1_LOAD_MISSES),
			    160, &alike));
	EXPECT_GE(alike, 95);
	/* Each interrupt evicts the loop's few lines from the first levels. */
	EXPECT_ABOUT(STEPS * 156 / 25013, 200,
		     sample_tour(named_event(PERF_TYPE_HARDWARE,
					     PERF_COUNT_HW_CPU_CYCLES),
				 25013, &alike));
	EXPECT_GE(alike, 85);
}

#define PEER_VERSION (7 << 24)
#define PEER(name, ...) ((__typeof__(name) *)dlsym(peer, #name))(__VA_ARGS__)

/* By Debian's preset, or by perf's name where it has none; -1 without both. */
static long long peer_count(const char *preset, const char *name,
			    void (*run)(void))
{
	void *peer = dlopen("/opt/peer/lib/libpapi.so.7.0", RTLD_NOW);
	long long count;
	int set = -1;

	MUST(peer && PEER(PAPI_library_init, PEER_VERSION) == PEER_VERSION);
	MUST(!PEER(PAPI_create_eventset, &set));
	if (PEER(PAPI_add_named_event, set, preset) &&
	    PEER(PAPI_add_named_event, set, name))
		return -1;
	run();
	MUST(!PEER(PAPI_start, set));
	run();
	MUST(!PEER(PAPI_stop, set, &count));
	return count;
}

TEST_F(caches, debians_papi_sees_the_same)
{
	const char *misses = "perf::L1-DCACHE-LOAD-MISSES",
		   *missed = "perf::BRANCH-MISSES";

	REQUIRE(!machine_is("intel-hybrid"),
		"a processor that Debian's PAPI knows");
	EXPECT_ABOUT(ELEMENTS, ELEMENTS,
		     peer_count("PAPI_L1_DCM", misses, matrix_by_columns));
	EXPECT_ABOUT(ELEMENTS / 16, ELEMENTS / 8,
		     peer_count("PAPI_L1_DCM", misses, matrix_by_rows));
	EXPECT_ABOUT(STEPS / 2, STEPS,
		     peer_count("PAPI_BR_MSP", missed,
				settled(tour_of_choices(STEPS, false),
					tour_choose)));
	EXPECT_ABOUT(
		0, STEPS / 2,
		peer_count("PAPI_BR_MSP", missed,
			   settled(tour_of_choices(STEPS, true), tour_choose)));
}

TEST_HARNESS_MAIN
