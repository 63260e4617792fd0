// SPDX-License-Identifier: GPL-2.0
/* Zen 1 can lose an overflow's interrupt.  That may cost a sample, no count. */
#include "leaps.h"
#include "support.h"

#define THRESHOLD (1 << 29)

FIXTURE(lost_interrupts)
{
	int set;
};

FIXTURE_VARIANT(lost_interrupts)
{
	unsigned int nth;
};

FIXTURE_VARIANT_ADD(lost_interrupts, all){ 1 };
FIXTURE_VARIANT_ADD(lost_interrupts, every_second){ 2 };

static bool can_drop(void)
{
	return machine_is_emulated() && !machine_is_stock() && machine_is_x86();
}

FIXTURE_SETUP(lost_interrupts)
{
	REQUIRE(can_drop(), "the project's x86 emulator");
	pin_to_cpu(0);
	/* A switch would make up for the interrupt. */
	become_real_time();
	self->set = SET_OF(PAPI_TOT_INS, PAPI_TOT_CYC);
	emulator_drop_interrupts(variant->nth);
}

FIXTURE_TEARDOWN_PARENT(lost_interrupts)
{
	if (can_drop())
		emulator_drop_interrupts(0);
}

static uint64_t go_on(int leap)
{
	return 0;
}

TEST_F(lost_interrupts, leave_plain_counts_exact)
{
	EXPECT_TRUE(counts_past(self->set, 32, go_on));
}

static volatile int calls;

static void note(int set, void *pc, long long vector, void *context)
{
	calls++;
}

TEST_F(lost_interrupts, leave_sampled_counts_exact)
{
	CALL(PAPI_overflow(self->set, PAPI_TOT_INS, THRESHOLD, 0, note));
	EXPECT_TRUE(counts_past(self->set, 32, go_on));
}

TEST_F(lost_interrupts, do_not_end_the_sampling)
{
	CALL(PAPI_overflow(self->set, PAPI_TOT_INS, THRESHOLD, 0, note));
	CALL(PAPI_start(self->set));
	for (int i = 0; i < 10; i++)
		emulator_leap(THRESHOLD);
	emulator_drop_interrupts(0);
	/* The switch finds the overflow that nothing announced. */
	sleep_ms(1);
	calls = 0;
	for (int i = 0; i < 10; i++) {
		emulator_leap(THRESHOLD);
		workload_spin(1 + machine_skid());
	}
	EXPECT_EQ(10, calls);
}

TEST_HARNESS_MAIN
