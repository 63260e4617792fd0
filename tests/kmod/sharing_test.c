// SPDX-License-Identifier: GPL-2.0
/* Contexts on CPUs, and several contexts that want the same counters. */
#include "kmod.h"

/* What else may run in user mode on a quiet machine's CPU meanwhile. */
#define CPU_OVERHEAD 5000

static struct context own, tool;

static void job_count_self(uint64_t counter)
{
	open_self(&own);
	count_on(&own, (int)counter);
}

static void job_check_own_count(uint64_t passes)
{
	MUST(count_matches(usual_type(), passes * SPIN_INSTRUCTIONS,
			   CALL_OVERHEAD,
			   count_spin(page_value, &own, passes)));
}

static void job_be_refused(uint64_t counter)
{
	open_self(&own);
	MUST(try_count_on(&own, (int)counter) == ENOSPC);
}

TEST(two_users_of_one_thread)
{
	struct worker *program = start_process();

	worker_call(program, job_count_self, 0);
	attach(&tool, program->tid, 0);
	count_on(&tool, general_counters() - 1);
	worker_call(program, job_check_own_count, PASSES);
	EXPECT_SPIN_PLUS(PASSES, TASK_OVERHEAD, ioctl_value(&tool, 0));
	release(&tool);
	worker_call(program, job_check_own_count, PASSES);
}

TEST(the_second_is_refused_and_the_first_loses_nothing)
{
	struct worker *program = start_process();

	worker_call(program, job_count_self, 1);
	attach(&tool, program->tid, 0);
	EXPECT_EQ(ENOSPC, try_count_on(&tool, 1));
	EXPECT_EQ(1 << 1, tool.taken);
	worker_call(program, job_check_own_count, PASSES);

	count_on(&tool, 0);
	worker_call(program, job_be_refused, 0);
	worker_call(program, workload_spin, PASSES);
	EXPECT_SPIN_PLUS(PASSES, TASK_OVERHEAD, ioctl_value(&tool, 0));
}

TEST(an_inherited_context_holds_its_counter_in_children)
{
	attach(&tool, gettid(), PMUCTR_OPEN_INHERIT);
	count_on(&tool, 1);
	worker_call(start_process(), job_be_refused, 1);
	EXPECT_TRUE(is_counting(&tool));
}

TEST(a_child_holds_its_counter_against_an_inherited_context)
{
	attach(&tool, gettid(), PMUCTR_OPEN_INHERIT);
	worker_call(start_process(), job_count_self, 1);
	EXPECT_EQ(ENOSPC, try_count_on(&tool, 1));
	EXPECT_EQ(0, try_count_on(&tool, 0));
}

TEST(stop_gives_the_counter_back)
{
	job_count_self(0);
	attach(&tool, gettid(), 0);
	EXPECT_EQ(ENOSPC, try_count_on(&tool, 0));
	stop_counts(&own);
	EXPECT_EQ(0, try_count_on(&tool, 0));
}

TEST(the_counters_of_every_group_are_held)
{
	struct rota rota;

	rota_init(&rota, LONG_TURN_NS);
	rota_add_usual(&rota, 0);
	rota_add_usual(&rota, 1);
	open_self(&own);
	play(&own, &rota);
	attach(&tool, gettid(), 0);
	EXPECT_EQ(ENOSPC, try_count_on(&tool, 1));
	EXPECT_EQ(0, try_count_on(&own, 1));
	EXPECT_EQ(0, try_count_on(&tool, 0));
}

TEST(a_pair_holds_both_counters)
{
	struct pmuctr_event pair = general_event(COUNT_FLOPS, 0);

	REQUIRE(pmu_info()->flags & PMUCTR_INFO_PAIRS, "AMD's merged pairs");
	pair.flags |= PMUCTR_EVENT_PAIR;
	open_self(&own);
	configure(&own, &pair, 1);
	attach(&tool, gettid(), 0);
	EXPECT_EQ(ENOSPC, try_count_on(&tool, 1));
}

TEST(a_cpu_counts_all_that_runs_on_it_and_nothing_else)
{
	struct worker *first = start_process(), *second = start_process();
	struct pmuctr_counts counts;

	REQUIRE_QUIET_CPU();
	REQUIRE_CPUS(2);
	pin_to_cpu(0);
	worker_call(first, job_pin, 1);
	worker_call(second, job_pin, 1);
	open_cpu(&tool, 1);
	count_on(&tool, 0);
	worker_call(first, workload_spin, PASSES);
	workload_spin(4 * PASSES);
	sleep_ms(100);
	worker_call(second, workload_spin, 2 * PASSES);
	counts = stop_counts(&tool);
	EXPECT_SPIN_PLUS(3 * PASSES, CPU_OVERHEAD, counts.value[0]);
	EXPECT_GE(counts.time[kind_of_cpu(1)], 100000000);
	/* To each worker, and away from it. */
	EXPECT_GE(counts.software[PMUCTR_SWITCHES], 3);
	EXPECT_EQ(0, counts.tid);
}

TEST(a_cpu_and_a_thread_on_it)
{
	uint64_t on_cpu;

	REQUIRE_QUIET_CPU();
	pin_to_cpu(0);
	job_count_self(0);
	open_cpu(&tool, 0);
	count_on(&tool, 1);
	for (int i = 0; i < 5; i++) {
		workload_spin(PASSES);
		sleep_ms(1);
	}
	on_cpu = ioctl_value(&tool, 0);
	EXPECT_SPIN_PLUS(5 * PASSES, TASK_OVERHEAD, ioctl_value(&own, 0));
	EXPECT_SPIN_PLUS(5 * PASSES, CPU_OVERHEAD, on_cpu);
}

TEST(a_cpus_counter_is_kept_from_all_tasks)
{
	struct context again;

	REQUIRE_ROOT();
	pin_to_cpu(0);
	open_cpu(&tool, 1);
	count_on(&tool, 1);
	open_self(&own);
	EXPECT_EQ(ENOSPC, try_count_on(&own, 1));
	EXPECT_EQ(1 << 1, own.taken);
	open_cpu(&again, 1);
	EXPECT_EQ(ENOSPC, try_count_on(&again, 1));
	release(&tool);
	EXPECT_EQ(0, try_count_on(&own, 1));
}

TEST(a_tasks_counter_is_kept_from_all_cpus_until_unwanted)
{
	REQUIRE_ROOT();
	pin_to_cpu(0);
	job_count_self(0);
	open_cpu(&tool, 1);
	EXPECT_EQ(ENOSPC, try_count_on(&tool, 0));
	job_check_own_count(PASSES);
	own.hint->epoch++;
	EXPECT_EQ(0, try_count_on(&tool, 0));
}

TEST(two_cpus_may_use_the_same_counter)
{
	struct context other;

	REQUIRE_ROOT();
	REQUIRE_CPUS(2);
	open_cpu(&tool, 0);
	open_cpu(&other, 1);
	count_on(&tool, 0);
	EXPECT_EQ(0, try_count_on(&other, 0));
}

TEST_HARNESS_MAIN
