// SPDX-License-Identifier: GPL-2.0
/* On x86, perf_event and the module hold the PMU in turn. */
#include <fcntl.h>

#include "kmod.h"
#include "perf.h"

#define WATCHDOG "/proc/sys/kernel/nmi_watchdog"
#define RDPMC "/sys/bus/event_source/devices/cpu/rdpmc"
#define MSR_WRITES "/sys/module/msr/parameters/allow_writes"

#define INTEL_SELECT_1 0x187
#define AMD_SELECT_1 0xc0010202
#define AMD_LEGACY_SELECT_1 0xc0010001
#define AMD_LEGACY_COUNTERS 4
#define SELECT_USER_ENABLED 0x410000

FIXTURE(lease)
{
	struct context context;
};

FIXTURE_SETUP(lease)
{
	int event;

	REQUIRE(pmu_info()->vendor != PMUCTR_VENDOR_ARM, "x86");
	REQUIRE_GUEST("a PMU that nobody else uses");
	wait_for_release();
	event = perf_open(0);
	REQUIRE(event != -ENOENT, "perf_event's PMU driver");
	ASSERT_GE(event, 0);
	close(event);
	open_self(&self->context);
}

FIXTURE_TEARDOWN_PARENT(lease)
{
	write_setting(WATCHDOG, "0");
	write_setting(RDPMC, "1");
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
			EXPECT_EQ(-EBUSY, perf_open(0));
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

TEST_F(lease, we_are_refused_while_the_watchdog_is_on)
{
	REQUIRE(write_setting(WATCHDOG, "1"), "the NMI watchdog");
	EXPECT_EQ(EBUSY, try_count_on(&self->context, 0));
	ASSERT_TRUE(write_setting(WATCHDOG, "0"));
	ASSERT_EQ(0, try_count_on(&self->context, 0));
	EXPECT_SPIN(PASSES, count_spin(page_value, &self->context, PASSES));
}

TEST_F(lease, the_watchdog_does_not_disturb_us)
{
	count_on(&self->context, 0);
	write_setting(WATCHDOG, "1");
	EXPECT_SPIN(PASSES, count_spin(page_value, &self->context, PASSES));
}

static void leave_perf_counts(uint64_t passes)
{
	int events[3];

	for (int i = 0; i < 3; i++)
		MUST((events[i] = perf_open(0)) >= 0);
	workload_spin(passes);
	for (int i = 0; i < 3; i++)
		close(events[i]);
}

TEST_F(lease, what_perf_left_does_not_show)
{
	uint64_t seen[2];

	pin_to_cpu(0);
	for (int round = 0; round < 2; round++) {
		leave_perf_counts(PASSES << round);
		count_on(&self->context, 0);
		seen[round] = read_counter(1);
		stop_counts(&self->context);
		wait_for_release();
	}
	EXPECT_EQ(seen[0], seen[1]);
}

/* The kernel zeroes counters that perf used when it next grants rdpmc. */
TEST_F(lease, perfs_late_cleaning_does_not_zero_our_counter)
{
	struct worker *other = start_process();

	pin_to_cpu(0);
	worker_call(other, job_pin, 0);
	leave_perf_counts(PASSES);
	count_on(&self->context, 0);
	workload_spin(PASSES);
	worker_call(other, workload_spin, 1);
	workload_spin(PASSES);
	EXPECT_SPIN(2 * PASSES, page_value(&self->context, 0));
}

static off_t second_select(void)
{
	if (pmu_info()->vendor == PMUCTR_VENDOR_INTEL)
		return INTEL_SELECT_1;
	return general_counters() == AMD_LEGACY_COUNTERS ? AMD_LEGACY_SELECT_1 :
							   AMD_SELECT_1;
}

TEST_F(lease, we_are_refused_while_a_program_runs_a_counter_by_msr)
{
	uint64_t select = SELECT_USER_ENABLED | usual_event(1).code, seen;
	off_t address = second_select();
	int msrs = open("/dev/cpu/0/msr", O_RDWR);

	REQUIRE(msrs >= 0, "the msr driver");
	ASSERT_TRUE(write_setting(MSR_WRITES, "on"));
	ASSERT_EQ(sizeof(select), pwrite(msrs, &select, 8, address));
	EXPECT_EQ(EADDRINUSE, try_count_on(&self->context, 0));
	EXPECT_EQ(sizeof(seen), pread(msrs, &seen, 8, address));
	EXPECT_EQ(select, seen);
	select = 0;
	ASSERT_EQ(sizeof(select), pwrite(msrs, &select, 8, address));
	EXPECT_EQ(0, try_count_on(&self->context, 0));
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
