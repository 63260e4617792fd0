// SPDX-License-Identifier: GPL-2.0
/* Sets that count all that runs on a CPU. */
#include "sets.h"
#include "support.h"

static long long count_neighbour(int set, struct gate *go, struct gate *done)
{
	long long value;

	sleep_ms(10);
	CALL(PAPI_start(set));
	gate_open(go);
	gate_wait(done);
	sleep_ms(10);
	CALL(PAPI_stop(set, &value));
	return value;
}

TEST(a_pinned_loop_counts_exactly_on_its_cpu)
{
	struct gate go, done;
	long long constant;
	pid_t child;
	int set;

	REQUIRE_QUIET_CPU();
	REQUIRE_CPUS(2);
	gate_init(&go);
	gate_init(&done);
	child = fork_child();
	if (!child) {
		pin_to_cpu(1);
		for (long passes = 1;; passes += PASSES) {
			gate_open(&done);
			gate_wait(&go);
			workload_spin(passes);
		}
	}
	pin_to_cpu(0);
	gate_wait(&done);
	set = SET_OF(PAPI_TOT_INS);
	CALL(set_cpu(set, machine_cpu(1)));
	EXPECT_EQ(PAPI_STOPPED | PAPI_CPU_ATTACHED, state_of(set));
	constant = count_neighbour(set, &go, &done);
	EXPECT_LT(constant, CALL_OVERHEAD);
	EXPECT_COUNT(COUNT_INSTRUCTIONS, SPUN + constant, 0,
		     count_neighbour(set, &go, &done));
	EXPECT_EQ(0, count_spin(set, PASSES));
	kill_child(child);
}

TEST(a_thread_goes_on_counting_while_its_cpu_is_counted)
{
	int own = SET_OF(PAPI_TOT_INS), cpu = SET_OF(PAPI_TOT_INS);

	REQUIRE_QUIET_CPU();
	pin_to_cpu(0);
	CALL(set_cpu(cpu, machine_cpu(0)));
	CALL(PAPI_start(own));
	workload_spin(PASSES);
	EXPECT_COUNT(COUNT_INSTRUCTIONS, SPUN, LIBRARY_OVERHEAD,
		     count_spin(cpu, PASSES));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, 2 * SPUN, 2 * LIBRARY_OVERHEAD,
		     value_of(own));
}

TEST(system_granularity_counts_the_callers_cpu)
{
	PAPI_option_t option = { .granularity = { .granularity =
							  PAPI_GRN_THR } };
	long long value;
	pid_t child;
	int set;

	REQUIRE_QUIET_CPU();
	pin_to_cpu(0);
	empty_set();
	EXPECT_EQ(PAPI_GRN_THR, PAPI_get_opt(PAPI_DEFGRN, NULL));
	EXPECT_REFUSAL(PAPI_EINVAL, "PAPI_INHERIT",
		       PAPI_set_granularity(PAPI_GRN_PROC));
	CALL(PAPI_set_granularity(PAPI_GRN_SYS));
	set = SET_OF(PAPI_TOT_INS);
	CALL(PAPI_start(set));
	child = fork_child();
	if (!child) {
		workload_spin(10 * PASSES);
		_exit(0);
	}
	EXPECT_EQ(0, wait_for_child(child));
	CALL(PAPI_stop(set, &value));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, 10 * SPUN, 3 * LIBRARY_OVERHEAD,
		     value);

	option.granularity.eventset = set;
	CALL(PAPI_set_opt(PAPI_GRANUL, &option));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, SPUN, CALL_OVERHEAD,
		     count_spin(set, PASSES));
}

TEST(a_cpu_and_a_task_do_not_mix)
{
	int set = SET_OF(PAPI_TOT_INS), attached = SET_OF(PAPI_TOT_INS);
	PAPI_option_t option = { .cpu = { .eventset = set } };

	REQUIRE_ROOT();
	EXPECT_REFUSAL(PAPI_EINVAL, "not online", set_cpu(set, 100000));
	CALL(set_cpu(set, machine_cpu(1)));
	EXPECT_EQ(1, PAPI_get_opt(PAPI_CPU_ATTACH, &option));
	EXPECT_EQ(machine_cpu(1), option.cpu.cpu_num);
	EXPECT_EQ(PAPI_ECMP, PAPI_attach(set, gettid()));
	EXPECT_EQ(PAPI_ECMP, set_inherit(set));
	CALL(PAPI_attach(attached, gettid()));
	EXPECT_EQ(PAPI_ECMP, set_cpu(attached, machine_cpu(0)));
}

TEST(counting_a_cpu_needs_the_privilege)
{
	REQUIRE_GUEST("a user of the device's group");
	become_member();
	EXPECT_REFUSAL(PAPI_EPERM, "CAP_PERFMON",
		       set_cpu(SET_OF(PAPI_TOT_INS), 0));
}

TEST_HARNESS_MAIN
