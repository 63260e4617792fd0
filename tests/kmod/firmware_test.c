// SPDX-License-Identifier: GPL-2.0
/* On x86, counters that firmware keeps running. We start them by MSR. */
#include <fcntl.h>

#include "kmod.h"
#include "perf.h"

#define MSR_WRITES "/sys/module/msr/parameters/allow_writes"
#define SELECT_USER_ENABLED 0x410000
#define FIXED_CONTROL 0x38d
#define FIXED_COUNT_1 0x30a
/* Fixed counters 1 and 2 in both modes, as some servers' firmware has them. */
#define SERVER_FIXED_CONTROL 0x330
#define AMD_LEGACY_COUNTERS 4

struct bank {
	off_t select, count;
	int stride;
};

static struct bank bank(void)
{
	if (pmu_info()->vendor == PMUCTR_VENDOR_INTEL)
		return (struct bank){ 0x186, 0xc1, 1 };
	if (general_counters() == AMD_LEGACY_COUNTERS)
		return (struct bank){ 0xc0010000, 0xc0010004, 1 };
	return (struct bank){ 0xc0010200, 0xc0010201, 2 };
}

static off_t select_of(int counter)
{
	return bank().select + (off_t)counter * bank().stride;
}

static off_t count_of(int counter)
{
	return bank().count + (off_t)counter * bank().stride;
}

/* All of this happens on the last CPU alone. */
static int open_msrs(void)
{
	char path[32];

	snprintf(path, sizeof(path), "/dev/cpu/%d/msr",
		 machine_cpu(machine_cpu_count() - 1));
	return open(path, O_RDWR);
}

static void write_msr(int msrs, off_t address, uint64_t value)
{
	MUST(pwrite(msrs, &value, sizeof(value), address) == sizeof(value));
}

static uint64_t read_msr(int msrs, off_t address)
{
	uint64_t value;

	MUST(pread(msrs, &value, sizeof(value), address) == sizeof(value));
	return value;
}

FIXTURE(firmware)
{
	struct context context;
	uint64_t select;
	int msrs;
};

FIXTURE_SETUP(firmware)
{
	REQUIRE(machine_is_x86(), "x86");
	REQUIRE_GUEST("writing MSRs");
	self->msrs = open_msrs();
	REQUIRE(self->msrs >= 0, "the msr driver");
	ASSERT_TRUE(write_setting(MSR_WRITES, "on"));
	self->select = SELECT_USER_ENABLED | usual_event(0).code;

	/*
	 * A first count has the watchdog leave the registers for a minute, and
	 * the module trust the CPUs again.
	 */
	open_self(&self->context);
	count_on(&self->context, 0);
	release(&self->context);
	open_self(&self->context);
	/* A lease looks only at its own CPU, unless that has such a counter. */
	pin_to_cpu(machine_cpu_count() - 1);
}

FIXTURE_TEARDOWN_PARENT(firmware)
{
	int msrs = machine_is_emulated() ? open_msrs() : -1;

	if (msrs < 0)
		return;
	for (int counter = 0; counter < general_counters(); counter++)
		write_msr(msrs, select_of(counter), 0);
	if (pmu_info()->vendor == PMUCTR_VENDOR_INTEL)
		write_msr(msrs, FIXED_CONTROL, 0);
	close(msrs);
}

static void expect_right_counts_by_ioctl(struct __test_metadata *_metadata,
					 struct context *context)
{
	uint64_t value;

	for (int cpu = 0; cpu < machine_cpu_count(); cpu++) {
		pin_to_cpu(cpu);
		EXPECT_FALSE(page_is_readable(context));
		EXPECT_FALSE(try_read_counter(1, &value));
		EXPECT_SPIN(PASSES, count_spin(ioctl_value, context, PASSES));
	}
}

TEST_F(firmware, a_general_counter_is_taken_and_counts_on)
{
	uint64_t count;

	write_msr(self->msrs, select_of(1), self->select);
	EXPECT_EQ(ENOSPC, try_count_on(&self->context, 1));
	EXPECT_EQ(1 << 1, self->context.taken);

	write_msr(self->msrs, count_of(1), 0);
	workload_spin(10 * PASSES);
	ASSERT_EQ(0, try_count_on(&self->context, 0));
	expect_right_counts_by_ioctl(_metadata, &self->context);
	release(&self->context);

	/* PerfMonV2 runs only what its global control allows, which is perf's. */
	count = read_msr(self->msrs, count_of(1));
	if (pmu_info()->vendor == PMUCTR_VENDOR_INTEL ||
	    pmu_info()->kinds[0].version < 2)
		EXPECT_SPIN_PLUS(11 * PASSES, 10 * TASK_OVERHEAD, count);
	EXPECT_EQ(self->select, read_msr(self->msrs, select_of(1)));
}

TEST_F(firmware, fixed_counters_are_taken_and_count_on)
{
	struct pmuctr_event cycles = dedicated_event(PMUCTR_FIXED + 1);
	struct pmuctr_event instructions = dedicated_event(PMUCTR_FIXED);
	uint64_t before;

	REQUIRE(common_counters() >> PMUCTR_FIXED, "fixed counters");
	write_msr(self->msrs, FIXED_CONTROL, SERVER_FIXED_CONTROL);
	write_msr(self->msrs, FIXED_COUNT_1, 1ULL << 40);
	EXPECT_EQ(ENOSPC, try_configure(&self->context, &cycles, 1));
	EXPECT_EQ(6ULL << PMUCTR_FIXED, self->context.taken);

	configure(&self->context, &instructions, 1);
	before = read_msr(self->msrs, FIXED_COUNT_1);
	expect_right_counts_by_ioctl(_metadata, &self->context);
	release(&self->context);
	EXPECT_EQ(1, before >> 40);
	EXPECT_GE(read_msr(self->msrs, FIXED_COUNT_1),
		  before + PASSES * SPIN_INSTRUCTIONS);
	EXPECT_EQ(SERVER_FIXED_CONTROL, read_msr(self->msrs, FIXED_CONTROL));
}

TEST_F(firmware, we_are_refused_only_if_no_general_counter_is_left)
{
	for (int counter = 0; counter < general_counters(); counter++)
		write_msr(self->msrs, select_of(counter), self->select);
	EXPECT_EQ(EADDRINUSE, try_count_on(&self->context, 0));
	EXPECT_FALSE(pmu_is_leased());
	write_msr(self->msrs, select_of(2), 0);
	pin_to_cpu(0);
	ASSERT_EQ(0, try_count_on(&self->context, 2));
	expect_right_counts_by_ioctl(_metadata, &self->context);
}

TEST_F(firmware, one_that_is_met_later_cuts_the_counts_short_once)
{
	struct pmuctr_counts counts;

	REQUIRE_CPUS(2);
	pin_to_cpu(0);
	write_msr(self->msrs, select_of(1), self->select);
	count_on(&self->context, 0);
	workload_spin(PASSES);
	pin_to_cpu(machine_cpu_count() - 1);
	workload_spin(PASSES);
	EXPECT_FALSE(page_is_readable(&self->context));
	counts = read_counts(&self->context);
	EXPECT_TRUE(counts.status & PMUCTR_STATUS_REVOKED);
	EXPECT_SPIN_PLUS(PASSES, TASK_OVERHEAD, counts.value[0]);
	EXPECT_EQ(self->select, read_msr(self->msrs, select_of(1)));

	pin_to_cpu(0);
	EXPECT_EQ(ENOSPC, try_count_on(&self->context, 1));
	ASSERT_EQ(0, try_count_on(&self->context, 0));
	expect_right_counts_by_ioctl(_metadata, &self->context);
	EXPECT_EQ(PMUCTR_STATUS_COUNTING, read_counts(&self->context).status);
	EXPECT_EQ(self->select, read_msr(self->msrs, select_of(1)));
}

TEST_F(firmware, the_page_serves_again_once_the_counter_has_stopped)
{
	write_msr(self->msrs, select_of(1), self->select);
	count_on(&self->context, 0);
	stop_counts(&self->context);
	write_msr(self->msrs, select_of(1), 0);
	wait_for_release();
	count_on(&self->context, 1);
	EXPECT_SPIN(PASSES, count_spin(page_value, &self->context, PASSES));
}

TEST_HARNESS_MAIN
