// SPDX-License-Identifier: GPL-2.0
/* When samples are taken, and what each stands for. */
#include <sched.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <time.h>

#include "kmod.h"
#include "ring.h"

#define SAMPLES 100
#define LENGTH (SAMPLES * PERIOD)
#define PASSES_FOR(instructions) ((instructions) / SPIN_INSTRUCTIONS)
#define EXPECT_NEAR(expected, seen, margin) \
	EXPECT_LE(llabs((long long)(seen) - (long long)(expected)), (margin))

static struct recording recording;

static uint64_t in_spin(void)
{
	return weight_in(&recording, workload_spin, workload_spin_end);
}

static uint64_t in_twin(void)
{
	return weight_in(&recording, workload_spin_twin,
			 workload_spin_twin_end);
}

static uint64_t monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

FIXTURE(sampling){};

FIXTURE_SETUP(sampling)
{
	REQUIRE_EXACT(usual_type());
	REQUIRE(!machine_is_parallel(), "a nanosecond to be an instruction");
	pin_to_cpu(0);
}

FIXTURE_TEARDOWN(sampling)
{
}

TEST_F(sampling, gives_one_sample_for_each_period)
{
	struct pmuctr_event events[] = { usual_event(1),
					 sampled_event(PERIOD) };
	uint64_t time = monotonic_ns();
	struct pmuctr_counts counts;

	record_task(&recording, gettid(), 0);
	configure(&recording.context, events, 2);
	workload_spin(PASSES_FOR(3 * LENGTH / 4));
	workload_spin_twin(PASSES_FOR(LENGTH / 4 + PERIOD / 2));
	counts = finish(&recording);

	EXPECT_EQ(counts.value[0], counts.value[1]);
	EXPECT_EQ(3 * LENGTH / 4, in_spin());
	EXPECT_EQ(LENGTH / 4, in_twin());
	/* A debug kernel is slow enough to be throttled. */
	EXPECT_EQ(SAMPLES, count_records(&recording, PERF_RECORD_SAMPLE) +
				   RING_TOTAL(&recording, throttled));
	for_each_record(record, &recording, PERF_RECORD_SAMPLE)
	{
		ASSERT_EQ(2, record->identifier);
		ASSERT_EQ(PERF_RECORD_MISC_USER, record->header.misc);
		ASSERT_EQ(getpid(), record->pid);
		ASSERT_EQ(gettid(), record->tid);
		ASSERT_EQ(machine_cpu(0), record->cpu);
		ASSERT_GT(record->time, time);
		time = record->time;
	}
	EXPECT_LT(time, monotonic_ns());
}

static void job_spin_and_move(uint64_t turns)
{
	for (uint64_t turn = 0; turn < turns; turn++) {
		pin_to_cpu((int)turn);
		workload_spin(PASSES_FOR(LENGTH / turns));
		usleep(1);
	}
}

TEST_F(sampling, carries_a_period_over_switches_and_migrations)
{
	struct worker *process = start_process();
	struct pmuctr_counts counts;

	record_task(&recording, process->tid, 0);
	sample(&recording, sampled_event(PERIOD));
	worker_call(process, job_spin_and_move, 37);
	counts = finish(&recording);
	EXPECT_EQ(counts.value[0] / PERIOD * PERIOD, total_weight(&recording));
	for_each_record(record, &recording, PERF_RECORD_SAMPLE)
		ASSERT_EQ(process->tid, record->tid);
	end_worker(process);
}

static void *spin_a_quarter_period(void *unused)
{
	workload_spin(PASSES_FOR(PERIOD / 4));
	return NULL;
}

TEST_F(sampling, gives_tasks_shorter_than_the_period_their_share)
{
	const int threads = 200;
	pthread_t thread;

	record_task(&recording, gettid(), PMUCTR_OPEN_INHERIT);
	sample(&recording, sampled_event(PERIOD));
	for (int i = 0; i < threads; i++) {
		MUST(!pthread_create(&thread, NULL, spin_a_quarter_period,
				     NULL));
		MUST(!pthread_join(thread, NULL));
	}
	finish(&recording);
	/* Four standard deviations of that many draws with a chance of 1/4. */
	EXPECT_NEAR(threads / 4, in_spin() / PERIOD, 25);
}

TEST_F(sampling, gives_short_tasks_their_share_while_the_period_climbs)
{
	const int threads = 400;
	pthread_t thread;

	recording.options.frequency = 1000000000 / PERIOD;
	record_task(&recording, gettid(), PMUCTR_OPEN_INHERIT);
	sample(&recording, sampled_event(PERIOD / 16));
	for (int i = 0; i < threads; i++) {
		MUST(!pthread_create(&thread, NULL, spin_a_quarter_period,
				     NULL));
		MUST(!pthread_join(thread, NULL));
	}
	finish(&recording);
	/* At worst, four standard deviations of draws with a chance of 1/4. */
	EXPECT_NEAR(threads / 4, in_spin() / PERIOD, 35);
}

TEST_F(sampling, settles_at_a_frequency)
{
	const uint64_t gap = 200000;
	const struct record *last;

	recording.options.frequency = 1000000000 / gap;
	record_task(&recording, gettid(), 0);
	sample(&recording, sampled_event(1000));
	workload_spin(PASSES_FOR(3 * SAMPLES / 4 * gap));
	workload_spin_twin(PASSES_FOR(SAMPLES / 4 * gap));
	finish(&recording);

	/* Each end of a loop costs up to one sample. */
	EXPECT_NEAR(3 * SAMPLES / 4 * gap, in_spin(), gap);
	EXPECT_NEAR(SAMPLES / 4 * gap, in_twin(), gap);
	if (machine_has_debug_kernel())
		return;
	/* Over 20 gaps, a tick of the kernel's is less than 5%. */
	last = &recording.records[recording.count - 1];
	EXPECT_NEAR(gap, (last->time - last[-20].time) / 20, gap / 20);
}

TEST_F(sampling, tells_of_no_throttle_while_the_period_climbs)
{
	REQUIRE(!machine_has_debug_kernel(), "a kernel that keeps up");
	recording.options.frequency = 4000;
	record_task(&recording, gettid(), 0);
	sample(&recording, sampled_event(1));
	workload_spin(PASSES_FOR(LENGTH));
	finish(&recording);
	EXPECT_GT(count_records(&recording, PERF_RECORD_SAMPLE), 10);
	EXPECT_EQ(0, count_records(&recording, PERF_RECORD_THROTTLE));
	EXPECT_EQ(0, RING_TOTAL(&recording, throttled));
}

TEST_F(sampling, tells_of_a_throttle_that_keeps_a_frequency_out_of_reach)
{
	recording.options.size = 1 << 20;
	recording.options.frequency = PMUCTR_MAX_FREQUENCY;
	record_task(&recording, gettid(), 0);
	sample(&recording, sampled_event(1));
	workload_spin(PASSES_FOR(3 * LENGTH));
	finish(&recording);
	EXPECT_GT(count_records(&recording, PERF_RECORD_THROTTLE), 0);
	EXPECT_GT(RING_TOTAL(&recording, throttled), 0);
}

TEST_F(sampling, follows_the_clock_of_a_task_and_not_its_sleep)
{
	struct pmuctr_event clock = clock_event(2 * PERIOD);
	struct pmuctr_counts counts;

	REQUIRE_ROOT();
	clock.flags |= PMUCTR_EVENT_KERNEL;
	record_task(&recording, gettid(), 0);
	sample(&recording, clock);
	workload_spin(PASSES_FOR(3 * LENGTH / 2));
	sleep_ms(100);
	workload_spin_twin(PASSES_FOR(LENGTH / 2));
	counts = finish(&recording);

	EXPECT_EQ(counts.value[0] / clock.period * clock.period,
		  total_weight(&recording));
	/* One period may be unfinished, and a throttle hides a few more. */
	EXPECT_NEAR(total_time(&counts), total_weight(&recording),
		    (machine_has_debug_kernel() ? 16 : 2) * clock.period);
	EXPECT_NEAR(75, 100 * in_spin() / (in_spin() + in_twin()),
		    machine_has_debug_kernel() ? 10 : 2);
}

/* In nanoseconds. The CPUs' own timers are listed last. */
static long soonest_timer(void)
{
	static const char label[] = " min_delta_ns:";
	FILE *file = fopen("/proc/timer_list", "re");
	char line[256];
	long soonest = 0;

	MUST(file);
	while (fgets(line, sizeof(line), file))
		if (!strncmp(line, label, strlen(label)))
			soonest = strtol(line + strlen(label), NULL, 10);
	fclose(file);
	return soonest;
}

TEST_F(sampling, a_clock_finds_a_task_that_runs_only_in_short_slices)
{
	/* Of instructions; even the longest is less than the timer ever rests. */
	const uint64_t slice = 6000, slices = 1000, period = PERIOD / 4;

	REQUIRE_ROOT();
	REQUIRE(!machine_has_debug_kernel(), "a kernel that switches quickly");
	REQUIRE(soonest_timer() <= 2000, "a timer that can be set 2 us ahead");
	record_task(&recording, gettid(), 0);
	sample(&recording, clock_event(period));
	for (uint64_t i = 0; i < slices; i++) {
		/* Of one length, they would fall into step with the clock. */
		workload_spin(PASSES_FOR(slice / 2 + i * 617 % slice));
		usleep(1);
	}
	workload_spin_twin(PASSES_FOR(slices * slice));
	finish(&recording);
	/*
	 * A timer that has just been set may come 2 us late, into the slice or
	 * past it. And four standard deviations of 240 samples hit by chance.
	 */
	EXPECT_NEAR(slices * slice, in_spin(), slices * 2000 + 62 * period);
	EXPECT_LT(RING_TOTAL(&recording, throttled), 8);
	/* The interrupts' own time comes on top, at under a quarter. */
	EXPECT_NEAR(slices * slice, in_twin(), slices * slice / 4);
}

static void job_yield(uint64_t times)
{
	while (times--)
		sched_yield();
}

/* No sample can be taken during a switch, which is much of this task's life. */
TEST_F(sampling, goes_on_in_a_task_that_does_nothing_but_switch)
{
	struct pmuctr_event events[] = { usual_event(0), usual_event(1) };
	const int yields = machine_has_debug_kernel() ? 500 : 5000;
	struct worker *rival = start_process();
	struct pmuctr_counts counts;

	REQUIRE_ROOT();
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		events[i].flags |= PMUCTR_EVENT_KERNEL;
		events[i].period = PERIOD;
	}
	record_task(&recording, gettid(), 0);
	configure(&recording.context, events, ARRAY_SIZE(events));
	worker_begin(rival, job_yield, yields);
	job_yield(yields);
	counts = finish(&recording);
	worker_finish(rival);

	ASSERT_GT(counts.value[0], 40 * PERIOD);
	/* A debug kernel is throttled. Each event has a step unfinished. */
	EXPECT_NEAR(counts.value[0] + counts.value[1], total_weight(&recording),
		    (machine_has_debug_kernel() ? 64 : 4) * PERIOD);
	if (!machine_has_debug_kernel())
		EXPECT_LT(RING_TOTAL(&recording, throttled), 8);
	end_worker(rival);
}

TEST_F(sampling, a_clock_of_user_mode_passes_over_the_kernel)
{
	struct pmuctr_counts counts;
	char noise[4096];

	record_task(&recording, gettid(), 0);
	sample(&recording, clock_event(PERIOD));
	for (int i = 0; i < 100; i++)
		MUST(syscall(SYS_getrandom, noise, sizeof(noise),
			     GRND_INSECURE) == sizeof(noise));
	counts = finish(&recording);
	EXPECT_GT(total_time(&counts), 20 * PERIOD);
	/* Of a call's 50,000 instructions, its exit's put an interrupt off. */
	EXPECT_LT(total_weight(&recording), total_time(&counts) / 10);
}

TEST_F(sampling, spaces_out_a_storm_and_keeps_the_shares)
{
	struct pmuctr_counts counts;

	recording.options.size = 1 << 20;
	record_task(&recording, gettid(), 0);
	sample(&recording, sampled_event(100));
	workload_spin(PASSES_FOR(3 * LENGTH));
	workload_spin_twin(PASSES_FOR(LENGTH));
	counts = finish(&recording);

	EXPECT_GT(count_records(&recording, PERF_RECORD_THROTTLE), 0);
	EXPECT_EQ(total_weight(&recording) / 100,
		  count_records(&recording, PERF_RECORD_SAMPLE) +
			  RING_TOTAL(&recording, throttled));
	/* A step is a few of the throttle's windows at most, of 40 in all. */
	EXPECT_NEAR(counts.value[0], total_weight(&recording), LENGTH / 4);
	EXPECT_NEAR(75, 100 * in_spin() / total_weight(&recording), 6);
}

TEST_F(sampling, tells_when_the_throttle_ends)
{
	REQUIRE(!machine_has_debug_kernel(), "a kernel that keeps up");
	record_task(&recording, gettid(), 0);
	sample(&recording, sampled_event(100));
	workload_spin(PASSES);
	sample(&recording, sampled_event(PERIOD));
	workload_spin(PASSES_FOR(LENGTH));
	finish(&recording);
	EXPECT_GT(count_records(&recording, PERF_RECORD_THROTTLE), 0);
	EXPECT_EQ(count_records(&recording, PERF_RECORD_THROTTLE),
		  count_records(&recording, PERF_RECORD_UNTHROTTLE));
}

TEST_F(sampling, gets_on_with_periods_of_1_in_kernel_mode)
{
	struct pmuctr_event events[] = { sampled_event(1), clock_event(1) };

	REQUIRE_ROOT();
	events[0].flags |= PMUCTR_EVENT_KERNEL;
	events[1].flags |= PMUCTR_EVENT_KERNEL;
	recording.options.chain_depth = 32;
	record_task(&recording, gettid(), 0);
	configure(&recording.context, events, 2);
	job_spin_and_move(10);
	finish(&recording);
	EXPECT_GT(in_spin(), 0);
}

TEST_F(sampling, a_cpu_shows_each_of_its_tasks)
{
	struct worker *process = start_process();
	uint64_t theirs = 0;

	REQUIRE_ROOT();
	record_cpu(&recording, 0);
	sample(&recording, sampled_event(PERIOD));
	worker_call(process, workload_spin, PASSES_FOR(3 * LENGTH / 4));
	workload_spin(PASSES_FOR(LENGTH / 4));
	finish(&recording);
	for_each_record(record, &recording, PERF_RECORD_SAMPLE)
		theirs += record->tid == process->tid ? record->period : 0;
	EXPECT_NEAR(3 * LENGTH / 4, theirs, PERIOD);
	EXPECT_NEAR(LENGTH, in_spin(), PERIOD);
	end_worker(process);
}

TEST_F(sampling, leaves_a_reader_of_the_page_exact)
{
	struct context own;

	REQUIRE_COUNTERS(2);
	record_task(&recording, gettid(), 0);
	sample(&recording, sampled_event(PERIOD));
	open_self(&own);
	count_on(&own, 1);
	EXPECT_SPIN(10 * PASSES, count_spin(page_value, &own, 10 * PASSES));
	finish(&recording);
	EXPECT_NEAR(10 * PASSES * SPIN_INSTRUCTIONS, in_spin(), PERIOD);
}

static void job_count_on_counter_0(uint64_t passes)
{
	struct context own;
	struct worker *child;

	open_self(&own);
	count_on(&own, 0);
	MUST(count_matches(usual_type(), passes * SPIN_INSTRUCTIONS,
			   CALL_OVERHEAD,
			   count_spin(page_value, &own, passes)));
	/* Its parent waits, but it has nobody to wait for. */
	child = start_thread();
	worker_call(child, workload_spin_twin, PASSES_FOR(LENGTH / 4));
	end_worker(child);
	stop_counts(&own);
}

TEST_F(sampling, gives_way_to_one_who_wants_its_counter)
{
	struct worker *process = start_process();
	struct pmuctr_counts counts;

	record_task(&recording, process->tid, PMUCTR_OPEN_INHERIT);
	recording.context.flags |= PMUCTR_CONFIG_GIVE_WAY;
	sample(&recording, sampled_event(PERIOD));
	worker_call(process, job_count_on_counter_0, PASSES_FOR(LENGTH));
	worker_call(process, workload_spin_twin, PASSES_FOR(LENGTH / 4));
	counts = finish(&recording);

	EXPECT_EQ(0, in_spin());
	EXPECT_NEAR(LENGTH / 2, in_twin(), 2 * PERIOD);
	EXPECT_TRUE(counts.status & PMUCTR_STATUS_WAITED);
	EXPECT_GE(RING_TOTAL(&recording, waited), LENGTH - 1);
	EXPECT_LT(RING_TOTAL(&recording, waited),
		  total_time(&counts) - LENGTH / 2);
	end_worker(process);
}

TEST_HARNESS_MAIN
