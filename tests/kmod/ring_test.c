// SPDX-License-Identifier: GPL-2.0
/* The rings themselves: their limits, and readers good and bad. */
#include <poll.h>

#include "kmod.h"
#include "ring.h"

#define SIZE PMUCTR_MIN_RING_SIZE
/* With so much stack, a few dozen samples fill a ring. */
#define STACK 1024
#define RINGFUL (SIZE / STACK)

static struct recording recording = { .options = { .size = SIZE,
						   .stack_size = STACK } };
static const struct pmuctr_recording sound = { .size = SIZE, .watermark = 1 };

static void spin_for_samples(uint64_t count)
{
	volatile char stack[STACK] = {};

	workload_spin(count * PERIOD / SPIN_INSTRUCTIONS + stack[0]);
}

static void record_self(void)
{
	pin_to_cpu(0);
	record_task(&recording, gettid(), 0);
	sample(&recording, sampled_event(PERIOD));
}

static int try_recording(int device, struct pmuctr_recording options)
{
	return request(device, PMUCTR_IOC_RECORDING, &options);
}

TEST(refuses_unsound_options)
{
	static const struct pmuctr_recording unsound[] = {
		{ .size = SIZE / 2, .watermark = 1 },
		{ .size = SIZE + 4096, .watermark = 1 },
		{ .size = 2U * PMUCTR_MAX_RING_SIZE, .watermark = 1 },
		{ .size = SIZE, .watermark = 0 },
		{ .size = SIZE, .watermark = SIZE / 2 + 1 },
		{ .size = SIZE,
		  .watermark = 1,
		  .frequency = PMUCTR_MAX_FREQUENCY + 1 },
		{ .size = SIZE,
		  .watermark = 1,
		  .chain_depth = PMUCTR_MAX_CHAIN + 1 },
		{ .size = SIZE, .watermark = 1, .stack_size = 4 },
		{ .size = SIZE, .watermark = 1, .stack_size = SIZE / 2 },
		{ .size = SIZE, .watermark = 1, .reserved = 1 },
	};
	int device = open_device();

	for (size_t i = 0; i < ARRAY_SIZE(unsound); i++)
		EXPECT_EQ(EINVAL, try_recording(device, unsound[i]));
	EXPECT_EQ(0, try_recording(device, sound));
	EXPECT_EQ(EEXIST, try_recording(device, sound));
}

TEST(refuses_unsound_configurations)
{
	struct pmuctr_event event = sampled_event(PERIOD), clocks[5];
	struct context plain;

	attach(&plain, gettid(), 0);
	plain.flags = PMUCTR_CONFIG_RECORD;
	EXPECT_EQ(EINVAL, try_configure(&plain, &event, 1));

	record_task(&recording, gettid(), 0);
	for (size_t i = 0; i < ARRAY_SIZE(clocks); i++)
		clocks[i] = clock_event(PERIOD);
	clocks[0].period = 0;
	clocks[1].code = 1;
	clocks[2].kinds = 1;
	clocks[3].counter = 1;
	clocks[4].flags = PMUCTR_EVENT_CLOCK;
	for (size_t i = 0; i < ARRAY_SIZE(clocks); i++)
		EXPECT_EQ(EINVAL,
			  try_configure(&recording.context, &clocks[i], 1));
	recording.context.signal = SIGUSR1;
	EXPECT_EQ(EINVAL, try_configure(&recording.context, &event, 1));
}

TEST(maps_only_whole_rings_and_only_for_their_maker)
{
	struct pmuctr_recording larger = { .size = 2 * SIZE };
	int device = open_device(), cpu = machine_cpu(0);
	pid_t child;

	EXPECT_EQ(MAP_FAILED, map_ring(device, &sound, cpu));
	EXPECT_EQ(ENOENT, errno);
	ASSERT_EQ(0, try_recording(device, sound));
	EXPECT_EQ(MAP_FAILED, map_ring(device, &larger, cpu));
	EXPECT_EQ(EINVAL, errno);
	EXPECT_EQ(MAP_FAILED, map_ring(device, &sound, 1 << 18));
	EXPECT_EQ(ENODEV, errno);
	child = fork_child();
	if (!child)
		_exit(map_ring(device, &sound, cpu) == MAP_FAILED ? errno : 0);
	EXPECT_EQ(EPERM, wait_for_child(child));
}

FIXTURE(small_limit){};

FIXTURE_SETUP(small_limit)
{
	REQUIRE_GUEST("changing the module's parameters");
	ASSERT_TRUE(write_setting(PARAMETERS "max_ring_kib", "128"));
}

FIXTURE_TEARDOWN_PARENT(small_limit)
{
	if (machine_is_emulated())
		write_setting(PARAMETERS "max_ring_kib", "16384");
}

TEST_F(small_limit, holds_for_all_of_a_users_rings_while_they_are_mapped)
{
	int first = open_device(), third = open_device();
	void *ring;

	ASSERT_EQ(0, try_recording(first, sound));
	ASSERT_EQ(0, try_recording(open_device(), sound));
	EXPECT_EQ(EDQUOT, try_recording(third, sound));
	ring = map_ring(first, &sound, machine_cpu(0));
	close(first);
	EXPECT_EQ(EDQUOT, try_recording(third, sound));
	ASSERT_EQ(0, munmap(ring, ring_length(&sound)));
	EXPECT_EQ(0, try_recording(third, sound));
}

TEST(a_reader_that_polls_loses_nothing)
{
	struct worker *process = start_process();
	struct pollfd rings = { .events = POLLIN };
	struct pmuctr_counts counts;
	int wakes = 0;

	recording.options.watermark = SIZE / 8;
	worker_call(process, job_pin, 0);
	pin_to_cpu(0);
	if (!geteuid())
		become_real_time();
	record_task(&recording, process->tid, 0);
	sample(&recording, sampled_event(PERIOD));
	rings.fd = recording.context.device;
	EXPECT_EQ(0, poll(&rings, 1, 0));
	worker_begin(process, spin_for_samples, 3 * RINGFUL);
	for (; poll(&rings, 1, 1000) == 1; wakes++)
		drain(&recording);
	worker_finish(process);
	counts = finish(&recording);

	EXPECT_GT(RING_TOTAL(&recording, head), SIZE);
	EXPECT_LE(wakes, RING_TOTAL(&recording, head) / (SIZE / 8));
	EXPECT_EQ(0, RING_TOTAL(&recording, lost));
	EXPECT_EQ(counts.value[0] / PERIOD * PERIOD, total_weight(&recording));
	end_worker(process);
}

TEST(a_reader_that_stalls_is_told_of_each_lost_sample)
{
	struct pmuctr_counts counts;
	uint64_t told = 0;

	record_self();
	spin_for_samples(3 * RINGFUL);
	/* Samples have left room for this. */
	ASSERT_NE(MAP_FAILED,
		  mmap(NULL, 1, PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
	spin_for_samples(RINGFUL / 4);
	drain(&recording);
	spin_for_samples(RINGFUL / 4);
	counts = finish(&recording);

	for_each_record(record, &recording, PERF_RECORD_LOST)
		told += record->lost;
	EXPECT_GT(told, 0);
	EXPECT_EQ(RING_TOTAL(&recording, lost), told);
	EXPECT_EQ(1, count_records(&recording, PERF_RECORD_MMAP2));
	EXPECT_EQ(counts.value[0] / PERIOD,
		  count_records(&recording, PERF_RECORD_SAMPLE) + told +
			  RING_TOTAL(&recording, throttled));
}

TEST(a_reader_that_scribbles_harms_only_itself)
{
	static const __u64 errors[] = { 1, 8, -SIZE - 1ULL, 1ULL << 63 };
	volatile struct pmuctr_ring *ring;
	__u64 head;

	record_self();
	ring = recording.rings[machine_cpu(0)];
	spin_for_samples(4);
	stop_counts(&recording.context);
	head = ring->head;
	for (size_t i = 0; i < ARRAY_SIZE(errors); i++) {
		memset((void *)ring, 0xff, ring_length(&recording.options));
		ring->tail = head + errors[i];
		sample(&recording, sampled_event(PERIOD));
		spin_for_samples(4);
		stop_counts(&recording.context);
		EXPECT_EQ(UINT64_MAX, ring->head);
	}
	ring->tail = head;
	sample(&recording, sampled_event(PERIOD));
	spin_for_samples(4);
	finish(&recording);
	ASSERT_GT(recording.count, 1);
	EXPECT_EQ(ring->lost, recording.records[0].lost);
	EXPECT_EQ(4 * PERIOD, total_weight(&recording));
}

TEST(closing_in_mid_recording_gives_everything_back)
{
	pid_t busy = start_busy_neighbour(1);

	record_task(&recording, busy, 0);
	sample(&recording, sampled_event(PERIOD));
	while (!RING_TOTAL(&recording, head))
		sleep_ms(1);
	for (int cpu = 0; cpu < recording.ring_count; cpu++)
		munmap(recording.rings[cpu], ring_length(&recording.options));
	release(&recording.context);
	sleep_ms(2);
	EXPECT_FALSE(pmu_is_leased());
	kill_child(busy);
}

TEST_HARNESS_MAIN
