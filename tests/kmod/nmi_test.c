// SPDX-License-Identifier: GPL-2.0
/* On x86 the module takes no NMI that it does not need, and hides no other. */
#include "kmod.h"
#include "nmi.h"

#define LEAP (1ULL << 30)
#define OVERFLOWS 20
/* On AMD an NMI may come 100 ms after its overflow. */
#define LATE_NMI_MS 200

FIXTURE(nmi)
{
	struct context context;
};

FIXTURE_SETUP(nmi)
{
	REQUIRE(machine_is_x86(), "x86");
	REQUIRE_EMULATOR("leaps and NMIs");
	sleep_ms(LATE_NMI_MS);
	pin_to_cpu(0);
	open_self(&self->context);
}

FIXTURE_TEARDOWN(nmi)
{
}

static void leap_past_32_bits(void)
{
	for (int i = 0; i < 9; i++)
		emulator_leap(LEAP);
}

TEST_F(nmi, plain_counting_takes_none)
{
	struct pmuctr_event events[] = { usual_event(0), usual_event(1) };
	int dedicated = dedicated_counter(COUNT_INSTRUCTIONS);
	long before;

	if (dedicated >= 0 && common_counters() >> dedicated & 1)
		events[1] = dedicated_event(dedicated);
	configure(&self->context, events, 2);
	before = nmis_taken();
	leap_past_32_bits();
	EXPECT_EQ(before, nmis_taken());
}

TEST_F(nmi, plain_counting_hides_none)
{
	count_on(&self->context, 0);
	leap_past_32_bits();
	EXPECT_TRUE(unknown_nmi_is_reported());
}

static volatile int signals;

static void on_overflow(int signal)
{
	signals++;
}

static void start_sampling(struct context *context)
{
	struct pmuctr_event event = usual_event(0);

	signal(SIGRTMIN, on_overflow);
	context->signal = SIGRTMIN;
	event.period = LEAP;
	configure(context, &event, 1);
}

/* Each in user mode, with its NMI before anything else can find it. */
static void overflow(int times)
{
	for (int i = 0; i < times; i++) {
		emulator_leap(LEAP);
		workload_spin(1 + machine_skid());
	}
}

TEST_F(nmi, sampling_takes_one_for_each_overflow)
{
	long before;

	start_sampling(&self->context);
	before = nmis_taken();
	overflow(OVERFLOWS);
	EXPECT_EQ(OVERFLOWS, nmis_taken() - before);
	EXPECT_EQ(OVERFLOWS, signals);
}

TEST_F(nmi, sampling_on_intel_hides_none)
{
	REQUIRE(pmu_info()->vendor == PMUCTR_VENDOR_INTEL, "Intel");
	start_sampling(&self->context);
	for (int round = 0; round < 2; round++) {
		overflow(OVERFLOWS);
		EXPECT_TRUE(unknown_nmi_is_reported());
	}
	EXPECT_EQ(2 * OVERFLOWS, signals);
}

/* The lost NMI stands for one that is still on its way at the switch. */
TEST_F(nmi, an_overflow_found_at_a_switch_hides_one_on_intel)
{
	REQUIRE(pmu_info()->vendor == PMUCTR_VENDOR_INTEL, "Intel");
	start_sampling(&self->context);
	emulator_drop_interrupts(1);
	overflow(1);
	emulator_drop_interrupts(0);
	sleep_ms(1);
	EXPECT_EQ(1, signals);
	EXPECT_FALSE(unknown_nmi_is_reported());
	EXPECT_TRUE(unknown_nmi_is_reported());
}

TEST_HARNESS_MAIN
