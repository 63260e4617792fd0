// SPDX-License-Identifier: GPL-2.0
/* On RISC-V the firmware programs the counters, and says which take what. */
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "kmod.h"
#include "perf.h"

/* The emulated machine has the first on counter 1 alone, and lacks the others. */
#define CONFINED (PMUCTR_SBI_EVENT | 6)
#define UNMAPPED (PMUCTR_SBI_EVENT | 7)
#define UNMAPPED_RAW (1ULL << 40)
/* A counter of the firmware's own calls, which has no register. */
#define FIRMWARE_EVENT (PMUCTR_SBI_EVENT | 0xf0005)

#define CYCLE PMUCTR_FIXED
#define INSTRET (PMUCTR_FIXED + 2)
#define BOTH_MODES (PMUCTR_EVENT_USER | PMUCTR_EVENT_KERNEL)

/* The kernel's and the firmware's share of a run with a timer's tick in it. */
#define TICK_OVERHEAD 50000

FIXTURE(sbi)
{
	struct context context;
	bool filters;
};

FIXTURE_SETUP(sbi)
{
	REQUIRE(!strcmp(machine_name(), "riscv64"), "the emulated RISC-V");
	pin_to_cpu(0);
	open_self(&self->context);
	self->filters = pmu_info()->kinds[0].version;
}

FIXTURE_TEARDOWN(sbi)
{
}

static int try_code(struct context *context, uint64_t code, int counter)
{
	struct pmuctr_event events[] = { usual_event(2),
					 dedicated_event(counter) };

	events[1].code = code;
	return try_configure(context, events, 2);
}

TEST_F(sbi, the_firmware_says_which_counters_take_an_event)
{
	EXPECT_EQ(1 << 1, counters_that_take(CONFINED));
	EXPECT_EQ((1 << general_counters()) - 1, counters_that_take(0x4000));
	EXPECT_EQ(0, counters_that_take(UNMAPPED));
	EXPECT_EQ(0, counters_that_take(UNMAPPED_RAW));
	EXPECT_EQ(0, counters_that_take(FIRMWARE_EVENT));
}

TEST_F(sbi, a_malformed_question_is_refused)
{
	struct pmuctr_fit questions[] = { { .kind = pmu_info()->kind_count },
					  { .code = 1ULL << 62 },
					  { .reserved = 1 } };

	for (size_t i = 0; i < ARRAY_SIZE(questions); i++)
		EXPECT_EQ(EINVAL, request(self->context.device, PMUCTR_IOC_FIT,
					  &questions[i]));
}

TEST_F(sbi, what_the_firmware_refuses_is_not_counted_as_zero)
{
	REQUIRE(self->filters, "Sscofpmf");
	EXPECT_EQ(0, try_code(&self->context, CONFINED, 1));
	EXPECT_EQ(ENODATA, try_code(&self->context, CONFINED, 0));
	EXPECT_EQ(1, self->context.refused);
	EXPECT_EQ(ENODATA, try_code(&self->context, UNMAPPED, 0));
	EXPECT_EQ(ENODATA, try_code(&self->context, UNMAPPED_RAW, 0));
}

/* The counters in use must be freed for it, and put back. */
TEST_F(sbi, asking_leaves_a_running_count_exact)
{
	REQUIRE(self->filters, "Sscofpmf");
	count_on(&self->context, 0);
	workload_spin(PASSES);
	/* A code that no test has asked about. */
	EXPECT_TRUE(counters_that_take(0x12300) & 1);
	workload_spin(PASSES);
	EXPECT_SPIN_PLUS(2 * PASSES, 2 * CALL_OVERHEAD,
			 page_value(&self->context, 0));
}

TEST_F(sbi, user_mode_counts_on_through_a_sleep_with_no_call)
{
	uint32_t calls;

	REQUIRE(self->filters, "Sscofpmf");
	count_on(&self->context, 0);
	sleep_ms(1);
	calls = emulator_firmware_calls();
	sleep_ms(1);
	EXPECT_SPIN(PASSES, count_spin(page_value, &self->context, PASSES));
	EXPECT_EQ(calls, emulator_firmware_calls());
}

TEST_F(sbi, only_counters_that_we_have_set_are_open)
{
	uint64_t value;

	REQUIRE(self->filters, "Sscofpmf");
	sleep_ms(2 * PARKING_MS);
	count_on(&self->context, 0);
	EXPECT_TRUE(try_read_counter(0, &value));
	EXPECT_FALSE(try_read_counter(1, &value));
}

/* It opens a mapped event on all CPUs of the process, and closes it on one. */
static void have_perf_leave_a_counter_open_on(int cpu, int event)
{
	void *page;

	pin_to_cpu(cpu);
	pin_to_cpu(!cpu);
	page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, event, 0);
	MUST(page != MAP_FAILED && !ioctl(event, PERF_EVENT_IOC_DISABLE, 0));
	munmap(page, getpagesize());
	close(event);
	pin_to_cpu(cpu);
}

TEST_F(sbi, a_counter_that_perf_left_open_is_closed)
{
	/* The firmware gives perf the last that is free. */
	int last = general_counters() - 1;
	int event = perf_open(0);
	uint64_t value;

	REQUIRE(self->filters && event >= 0, "Sscofpmf and perf's SBI driver");
	have_perf_leave_a_counter_open_on(1, event);
	REQUIRE(try_read_counter(last, &value), "a perf that leaves one open");
	count_on(&self->context, 0);
	EXPECT_FALSE(try_read_counter(last, &value));
}

TEST_F(sbi, without_sscofpmf_one_mode_and_a_period_are_refused)
{
	struct pmuctr_event event = general_event(COUNT_BRANCHES, 0);

	REQUIRE_OPTION("sscofpmf=off");
	EXPECT_EQ(EDOM, try_configure(&self->context, &event, 1));
	event.flags = PMUCTR_EVENT_KERNEL;
	EXPECT_EQ(EDOM, try_configure(&self->context, &event, 1));
	event.flags = BOTH_MODES;
	event.period = PASSES;
	self->context.signal = SIGUSR1;
	EXPECT_EQ(ETIME, try_configure(&self->context, &event, 1));
}

TEST_F(sbi, without_sscofpmf_both_modes_count_on_every_counter)
{
	struct pmuctr_event events[] = { dedicated_event(INSTRET),
					 dedicated_event(CYCLE),
					 general_event(COUNT_BRANCHES, 0) };
	const uint64_t each_pass[] = { SPIN_INSTRUCTIONS, SPIN_INSTRUCTIONS,
				       SPIN_BRANCHES };

	REQUIRE_OPTION("sscofpmf=off");
	for (int i = 0; i < 3; i++)
		events[i].flags = BOTH_MODES;
	configure(&self->context, events, 3);
	/* A second of idling, or of another task, would be far more. */
	for (int cpu = 0; cpu < 2; cpu++) {
		pin_to_cpu(cpu);
		workload_spin(100 * PASSES);
		sleep_ms(1000);
	}
	for (int i = 0; i < 3; i++)
		EXPECT_COUNT(COUNT_INSTRUCTIONS, 200 * PASSES * each_pass[i],
			     20 * TICK_OVERHEAD, page_value(&self->context, i));
}

/* With no interrupt, only the inspections set it back. */
TEST_F(sbi, a_counter_of_40_bits_counts_past_its_range)
{
	struct pmuctr_event event = general_event(COUNT_BRANCHES, 0);
	const uint64_t leap = 1ULL << 37;
	const int leaps = 10;

	REQUIRE_OPTION("pmu-width=40");
	event.flags = BOTH_MODES;
	configure(&self->context, &event, 1);
	for (int i = 0; i < leaps; i++) {
		emulator_leap(leap);
		emulator_stall_ms(600);
	}
	/* The stalls and their ticks are far less than a leap. */
	EXPECT_EQ(leaps, page_value(&self->context, 0) / leap);
	EXPECT_EQ(PMUCTR_STATUS_COUNTING, read_counts(&self->context).status);
}

TEST_HARNESS_MAIN
