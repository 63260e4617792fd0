// SPDX-License-Identifier: GPL-2.0
/* Overflow and profiles on the clocks, and the addresses of kernel mode. */
#include <pmuctr.h>
#include <time.h>

#include "sampling.h"
#include "support.h"

#define CALLS 100
/* In nanoseconds, or instructions. */
#define THRESHOLD (machine_has_debug_kernel() ? 2000003 : 200003)
#define ALLOW_KERNEL "/sys/module/pmuctr/parameters/allow_kernel"
#define FIRST_ADDRESSES 8

static struct {
	long long calls, by_index[3], in_spin, in_kernel;
	int address_count;
	void *addresses[FIRST_ADDRESSES]; /* in the kernel, and all different */
} seen;

static void note_kernel_address(void *pc)
{
	seen.in_kernel++;
	for (int i = 0; i < seen.address_count; i++)
		if (seen.addresses[i] == pc)
			return;
	if (seen.address_count < FIRST_ADDRESSES)
		seen.addresses[seen.address_count++] = pc;
}

static void note(int set, void *pc, long long vector, void *context)
{
	int index, number = 1;

	MUST(!PAPI_get_overflow_event_index(set, vector, &index, &number));
	MUST(number == 1);
	seen.calls++;
	seen.by_index[index]++;
	seen.in_spin += pc >= (void *)workload_spin &&
			pc < (void *)workload_spin_end;
	if ((intptr_t)pc < 0)
		note_kernel_address(pc);
}

static int code_of(const char *name)
{
	int code;

	MUST(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
	MUST(!PAPI_event_name_to_code(name, &code));
	return code;
}

static int armed_set(const char *name, int domain)
{
	int code = code_of(name), set;

	MUST(!PAPI_set_domain(domain));
	set = set_with_event(code);
	MUST(!PAPI_overflow(set, code, THRESHOLD, 0, note));
	return set;
}

FIXTURE(clocks){};

FIXTURE_SETUP(clocks)
{
	REQUIRE(machine_is_emulated() && !machine_is_parallel(),
		"a nanosecond to be an instruction");
}

FIXTURE_TEARDOWN(clocks)
{
}

TEST_F(clocks, call_the_handler_for_each_threshold_but_not_in_sleep)
{
	int set = armed_set("perf::TASK-CLOCK", PAPI_DOM_USER);
	const struct timespec nap = { 0, 1000000 };
	long long time, delivered, lost, calls;

	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	for (int i = 0; i < 10; i++) {
		spin_instructions(CALLS / 10 * THRESHOLD);
		ASSERT_EQ(0, nanosleep(&nap, NULL));
	}
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, &time));
	calls = seen.calls;
	spin_instructions(3 * THRESHOLD);

	EXPECT_EQ(calls, seen.calls);
	ASSERT_EQ(PAPI_OK,
		  pmuctr_overflow_counts(set, code_of("perf::TASK-CLOCK"),
					 &delivered, &lost));
	EXPECT_EQ(calls, delivered);
	EXPECT_EQ(time / THRESHOLD, delivered + lost);
	/* Each of the loop's 20 ends may fall on either side of a threshold. */
	EXPECT_GE(seen.in_spin, CALLS - 10);
	EXPECT_EQ(0, seen.in_kernel);
}

TEST_F(clocks, overflow_beside_each_other_and_a_counter)
{
	int set = armed_set("perf::TASK-CLOCK", PAPI_DOM_USER);
	int other = code_of("perf::CPU-CLOCK");
	long long values[3];

	ASSERT_EQ(PAPI_OK, PAPI_add_event(set, PAPI_TOT_INS));
	ASSERT_EQ(PAPI_OK, PAPI_add_event(set, other));
	ASSERT_EQ(PAPI_OK,
		  PAPI_overflow(set, PAPI_TOT_INS, 2 * THRESHOLD, 0, note));
	ASSERT_EQ(PAPI_OK, PAPI_overflow(set, other, 5 * THRESHOLD, 0, note));
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	spin_instructions(CALLS * THRESHOLD);
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, values));

	EXPECT_EQ(values[1] / (2 * THRESHOLD), seen.by_index[1]);
	/* Less than a fifth of the time is the kernel's, which gets no call. */
	EXPECT_TRUE(is_near(seen.by_index[0], values[0] / THRESHOLD, 0.2));
	EXPECT_TRUE(
		is_near(seen.by_index[2], values[2] / (5 * THRESHOLD), 0.2));
}

TEST_F(clocks, profile_two_loops_in_proportion)
{
	int code = code_of("perf::TASK-CLOCK"), set = set_with_event(code);
	uint32_t buckets[2][64] = {};
	PAPI_sprofil_t loops[] = {
		{ buckets[0], 4 * (workload_spin_end - (char *)workload_spin),
		  (vptr_t)workload_spin, 131072 },
		{ buckets[1],
		  4 * (workload_spin_twin_end - (char *)workload_spin_twin),
		  (vptr_t)workload_spin_twin, 131072 },
	};
	long long sums[2] = {}, time;

	ASSERT_EQ(PAPI_OK, PAPI_sprofil(loops, 2, set, code, THRESHOLD,
					PAPI_PROFIL_BUCKET_32));
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	workload_spin(3 * CALLS / 4 * THRESHOLD / SPIN_INSTRUCTIONS);
	workload_spin_twin(CALLS / 4 * THRESHOLD / SPIN_INSTRUCTIONS);
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, &time));
	for (int i = 0; i < 2 * 64; i++)
		sums[i / 64] += buckets[i / 64][i % 64];
	EXPECT_GE(sums[0] + sums[1], CALLS - 2);
	/* Two samples in 75. */
	EXPECT_TRUE(is_near(100 * sums[0] / (sums[0] + sums[1]), 75, 0.03));
}

FIXTURE(kernel_mode){};

FIXTURE_VARIANT(kernel_mode)
{
	const char *event;
};

FIXTURE_VARIANT_ADD(kernel_mode, counter){ "PAPI_TOT_INS" };
FIXTURE_VARIANT_ADD(kernel_mode, clock){ "perf::TASK-CLOCK" };

FIXTURE_SETUP(kernel_mode)
{
	REQUIRE_GUEST("changing the module's parameters");
	ASSERT_TRUE(write_setting(ALLOW_KERNEL, "1"));
}

FIXTURE_TEARDOWN_PARENT(kernel_mode)
{
	if (machine_is_emulated())
		write_setting(ALLOW_KERNEL, "0");
}

static void overflow_in_calls(const char *event)
{
	int set = armed_set(event, PAPI_DOM_USER | PAPI_DOM_KERNEL);
	long long value;

	MUST(!PAPI_start(set));
	while (*(volatile long long *)&seen.calls < CALLS)
		workload_syscall(100);
	MUST(!PAPI_stop(set, &value));
}

TEST_F(kernel_mode, tells_root_where_in_the_kernel)
{
	overflow_in_calls(variant->event);
	/* Not many: an interrupt that is no NMI waits for the exit code's end. */
	EXPECT_GT(seen.address_count, 1);
}

TEST_F(kernel_mode, tells_a_member_no_kernel_address)
{
	become_member();
	overflow_in_calls(variant->event);
	EXPECT_EQ(0, seen.in_kernel);
}

TEST_HARNESS_MAIN
