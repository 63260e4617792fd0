// SPDX-License-Identifier: GPL-2.0
/* perf_event and the module hold the PMU in turn. */
#include <fcntl.h>

#include "kmod.h"
#include "perf.h"

FIXTURE(lease)
{
	struct context context;
};

FIXTURE_SETUP(lease)
{
	REQUIRE_GUEST("a PMU that nobody else uses");
	wait_for_release();
	REQUIRE(perf_has_driver(), "perf_event's PMU driver");
	open_self(&self->context);
}

FIXTURE_TEARDOWN_PARENT(lease)
{
	if (machine_is_emulated()) {
		write_setting(RDPMC, "1");
		set_cpu_online(1, true);
	}
}

TEST_F(lease, perf_counts_before_and_after_and_is_refused_during)
{
	struct pmuctr_event events[] = { usual_event(0), usual_event(1) };

	if (dedicated_counter(COUNT_INSTRUCTIONS) >= 0)
		events[1] = dedicated_event(PMUCTR_FIXED);
	for (int round = 0; round < 2; round++) {
		EXPECT_TRUE(perf_counts_on_each_cpu());
		configure(&self->context, events, 2);
		for (int cpu = 0; cpu < machine_cpu_count(); cpu++) {
			pin_to_cpu(cpu);
			EXPECT_TRUE(perf_is_kept_out());
			EXPECT_SPIN(PASSES, count_spin(page_value,
						       &self->context, PASSES));
		}
		stop_counts(&self->context);
		wait_for_release();
	}
	EXPECT_TRUE(perf_counts_on_each_cpu());
}

TEST_F(lease, an_idle_program_does_not_keep_perf_out)
{
	count_on(&self->context, 0);
	self->context.hint->epoch++;
	wait_for_release();
	EXPECT_TRUE(perf_counts_on_each_cpu());
}

static volatile int signals;

static void on_signal(int signal)
{
	signals++;
}

TEST_F(lease, perf_takes_interrupts_after_ours)
{
	struct pmuctr_event ours = usual_event(0);
	int event;

	pin_to_cpu(0);
	signal(SIGIO, on_signal);
	ours.period = 10 * PASSES;
	self->context.signal = SIGIO;
	configure(&self->context, &ours, 1);
	workload_spin(10 * ours.period / SPIN_INSTRUCTIONS);
	release(&self->context);
	wait_for_release();
	EXPECT_EQ(10, signals);

	event = perf_open(ours.period);
	ASSERT_GE(event, 0);
	ASSERT_EQ(0, fcntl(event, F_SETOWN, getpid()));
	ASSERT_EQ(0, fcntl(event, F_SETFL, O_ASYNC));
	workload_spin(10 * ours.period / SPIN_INSTRUCTIONS + 1000);
	usleep(1000);
	EXPECT_EQ(20, signals);
}

TEST_F(lease, we_are_refused_while_perf_counts)
{
	int event = perf_open(0);

	EXPECT_EQ(EBUSY, try_count_on(&self->context, 0));
	EXPECT_FALSE(pmu_is_leased());
	EXPECT_SPIN(PASSES, perf_count_spin(event, PASSES));
	close(event);
	ASSERT_EQ(0, try_count_on(&self->context, 0));
	EXPECT_SPIN(PASSES, count_spin(page_value, &self->context, PASSES));
}

static void job_open_perf(uint64_t unused)
{
	MUST(perf_open(0) >= 0);
}

TEST_F(lease, we_are_refused_while_perf_follows_a_task_that_sleeps)
{
	struct worker *sleeper = start_process();

	worker_call(sleeper, job_open_perf, 0);
	sleep_ms(10);
	EXPECT_EQ(EBUSY, try_count_on(&self->context, 0));
	end_worker(sleeper);
	EXPECT_EQ(0, try_count_on(&self->context, 0));
}

TEST_F(lease, we_are_refused_while_perf_counts_one_cpu)
{
	int event = perf_open_on_cpu(machine_cpu_count() - 1);

	ASSERT_GE(event, 0);
	EXPECT_EQ(EBUSY, try_count_on(&self->context, 0));
	close(event);
	/* The CPUs that had been taken by then were given back. */
	EXPECT_TRUE(perf_counts_on_each_cpu());
}

/* On Arm such an event waits, and perf keeps trying to start the PMU for it. */
TEST_F(lease, a_perf_event_that_waits_does_not_disturb_us)
{
	int event;

	count_on(&self->context, 0);
	event = perf_open(0);
	for (int i = 0; i < 10; i++) {
		pin_to_cpu(i);
		sleep_ms(1);
		/* Long enough for perf's rotation timer. */
		EXPECT_SPIN(30 * PASSES, count_spin(page_value, &self->context,
						    30 * PASSES));
	}
	release(&self->context);
	if (event >= 0) {
		sleep_ms(20);
		EXPECT_SPIN(PASSES, perf_count_spin(event, PASSES));
	}
}

static void take_a_turn(struct __test_metadata *_metadata, int cpu)
{
	struct context context;

	pin_to_cpu(cpu);
	open_self(&context);
	ASSERT_EQ(0, try_count_on(&context, cpu % 2));
	EXPECT_TRUE(perf_is_kept_out());
	EXPECT_SPIN(PASSES, count_spin(page_value, &context, PASSES));
	release(&context);
}

TEST_F_TIMEOUT(lease, perf_and_we_take_200_turns, 600)
{
	ASSERT_TRUE(perf_counts_on_each_cpu());
	for (int round = 0; round < 200; round++) {
		take_a_turn(_metadata, round);
		ASSERT_TRUE(perf_counts_on_each_cpu());
	}
}

TEST_F(lease, a_cpu_that_is_offline_at_either_end_changes_hands_too)
{
	REQUIRE_CPUS(2);
	ASSERT_TRUE(set_cpu_online(1, false));
	count_on(&self->context, 0);
	ASSERT_TRUE(set_cpu_online(1, true));
	pin_to_cpu(1);
	EXPECT_TRUE(perf_is_kept_out());
	EXPECT_SPIN(PASSES, count_spin(page_value, &self->context, PASSES));
	ASSERT_TRUE(set_cpu_online(1, false));
	release(&self->context);
	ASSERT_TRUE(set_cpu_online(1, true));
	EXPECT_TRUE(perf_counts_on_each_cpu());
}

TEST_F(lease, what_perf_left_does_not_show)
{
	uint64_t seen[2] = {};

	pin_to_cpu(0);
	for (int round = 0; round < 2; round++) {
		leave_perf_counts(PASSES << round);
		count_on(&self->context, 0);
		/* RISC-V keeps it closed, and the others blank it. */
		EXPECT_EQ(pmu_info()->vendor != PMUCTR_VENDOR_RISCV,
			  try_read_counter(1, &seen[round]));
		stop_counts(&self->context);
		wait_for_release();
	}
	EXPECT_EQ(seen[0], seen[1]);
}

/*
 * The kernel zeroes the counters that perf has used, on each CPU, at its first
 * switch to a process that may read them: just after the module has set them.
 */
static void outlast_perfs_cleaning(struct __test_metadata *_metadata,
				   struct context *context, uint64_t period)
{
	int dedicated = dedicated_counter(COUNT_INSTRUCTIONS);
	struct pmuctr_event events[] = {
		usual_event(0),
		dedicated < 0 ? usual_event(1) : dedicated_event(dedicated),
	};
	struct worker *other = start_process();

	for (int cpu = 1; cpu >= 0; cpu--) {
		pin_to_cpu(cpu);
		leave_perf_counts(PASSES);
	}
	events[0].period = period;
	configure(context, events, 2);
	for (int cpu = 0; cpu < 2; cpu++) {
		pin_to_cpu(cpu);
		workload_spin(10 * PASSES);
		worker_call(other, job_pin, cpu);
		workload_spin(10 * PASSES);
	}
	for (int i = 0; i < 2; i++)
		EXPECT_SPIN_PLUS(40 * PASSES, TASK_OVERHEAD,
				 page_value(context, i));
	EXPECT_EQ(PMUCTR_STATUS_COUNTING, read_counts(context).status);
}

TEST_F(lease, perfs_late_cleaning_does_not_zero_our_counters)
{
	outlast_perfs_cleaning(_metadata, &self->context, 0);
}

TEST_F(lease, perfs_late_cleaning_costs_no_overflow)
{
	signal(SIGIO, on_signal);
	self->context.signal = SIGIO;
	outlast_perfs_cleaning(_metadata, &self->context, 5 * PASSES);
	EXPECT_EQ(40 * SPIN_INSTRUCTIONS / 5, signals);
	EXPECT_EQ(0, self->context.page->overflow[0].lost);
}

TEST_F(lease, perfs_late_cleaning_is_harmless_with_rdpmc_open_to_all)
{
	REQUIRE(write_setting(RDPMC, "2"), RDPMC);
	outlast_perfs_cleaning(_metadata, &self->context, 0);
}

static void job_count_self(uint64_t unused)
{
	struct context context;

	open_self(&context);
	count_on(&context, 1);
}

TEST_F(lease, perfs_late_cleaning_spares_a_task_that_may_not_read)
{
	struct worker *reader;

	pin_to_cpu(0);
	reader = start_process();
	leave_perf_counts(PASSES);
	self->context.flags = 0;
	count_on(&self->context, 0);
	workload_spin(PASSES);
	worker_call(reader, job_count_self, 0);
	workload_spin(PASSES);
	EXPECT_SPIN_PLUS(2 * PASSES, TASK_OVERHEAD,
			 ioctl_value(&self->context, 0));
	EXPECT_EQ(PMUCTR_STATUS_COUNTING, read_counts(&self->context).status);
	end_worker(reader);
}

TEST_F(lease, the_ioctl_serves_when_rdpmc_is_turned_off)
{
	uint64_t value;

	REQUIRE(write_setting(RDPMC, "0"), RDPMC);
	count_on(&self->context, 0);
	EXPECT_FALSE(page_is_readable(&self->context));
	EXPECT_FALSE(try_read_counter(0, &value));
	EXPECT_SPIN(PASSES, count_spin(ioctl_value, &self->context, PASSES));
}

TEST_HARNESS_MAIN
