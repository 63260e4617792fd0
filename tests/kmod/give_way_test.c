// SPDX-License-Identifier: GPL-2.0
/* An observer that gives way, to a program that wants the same counter. */
#include "kmod.h"

/* The observer's two events are alike, and the program wants the first's counter. */
enum {
	CONTESTED,
	FREE
};

enum target {
	TASK,
	FAMILY,
	CPU
};

static struct context own, observer;
static struct rota rota;
static struct ledger ledger;

static void job_count_self(uint64_t unused)
{
	open_self(&own);
	count_on(&own, CONTESTED);
}

static void job_spin_exactly(uint64_t passes)
{
	uint64_t before = ioctl_value(&own, 0);

	workload_spin(passes / 2);
	sleep_ms(1);
	workload_spin(passes / 2);
	MUST(count_matches(usual_type(), passes * SPIN_INSTRUCTIONS,
			   TASK_OVERHEAD / 2, ioctl_value(&own, 0) - before));
}

static void job_stop(uint64_t unused)
{
	stop_counts(&own);
}

static void job_lose_interest(uint64_t unused)
{
	own.hint->epoch++;
}

FIXTURE(observer)
{
	struct worker *program;
};

FIXTURE_VARIANT(observer)
{
	enum target target;
};

FIXTURE_VARIANT_ADD(observer, of_a_task){ TASK };
FIXTURE_VARIANT_ADD(observer, of_a_family){ FAMILY };
FIXTURE_VARIANT_ADD(observer, of_a_cpu){ CPU };

FIXTURE_SETUP(observer)
{
	struct pmuctr_event events[] = { usual_event(CONTESTED),
					 usual_event(FREE) };

	if (variant->target == CPU) {
		REQUIRE_QUIET_CPU();
		REQUIRE_CPUS(2);
	}
	pin_to_cpu(0);
	if (variant->target == FAMILY)
		attach(&observer, gettid(), PMUCTR_OPEN_INHERIT);
	self->program = start_process();
	worker_call(self->program, job_pin, 1);
	if (variant->target == TASK)
		attach(&observer, self->program->tid, 0);
	else if (variant->target == CPU)
		open_cpu(&observer, 1);
	observer.flags = PMUCTR_CONFIG_GIVE_WAY;
	rota_init(&rota, 5 * PMUCTR_SHORTEST_TURN_NS);
	rota_add(&rota, events, 2);
}

FIXTURE_TEARDOWN(observer)
{
	end_worker(self->program);
}

static uint64_t counted(int event)
{
	return ledger_count(&ledger, ALL_GROUPS, event);
}

static uint64_t waited(int event)
{
	return ledger_wait(&ledger, ALL_GROUPS, event);
}

static void stop_observer(void)
{
	fetch_ledger(&ledger, &observer, &rota, PMUCTR_IOC_STOP);
}

TEST_F(observer, alone_never_waits)
{
	play(&observer, &rota);
	EXPECT_EQ(0, observer.taken);
	worker_call(self->program, workload_spin, PASSES);
	stop_observer();
	EXPECT_SPIN_PLUS(PASSES, TASK_OVERHEAD, counted(CONTESTED));
	EXPECT_EQ(0, waited(CONTESTED));
	EXPECT_EQ(0, ledger.counts.status);
}

static void observe_a_program_that_counts(struct __test_metadata *_metadata,
					  struct worker *program)
{
	play(&observer, &rota);
	worker_call(program, workload_spin, PASSES);
	worker_call(program, job_count_self, 0);
	worker_call(program, job_spin_exactly, 10 * PASSES);
	worker_call(program, job_stop, 0);
	worker_call(program, workload_spin, 2 * PASSES);
	stop_observer();

	EXPECT_SPIN_PLUS(3 * PASSES, 2 * TASK_OVERHEAD, counted(CONTESTED));
	EXPECT_SPIN_PLUS(13 * PASSES, 2 * TASK_OVERHEAD, counted(FREE));
	EXPECT_GT(waited(CONTESTED), 0);
	EXPECT_LT(waited(CONTESTED), ledger_time(&ledger, ALL_GROUPS));
	EXPECT_EQ(0, waited(FREE));
	EXPECT_EQ(PMUCTR_STATUS_WAITED, ledger.counts.status);
}

TEST_F(observer, waits_while_the_program_counts)
{
	observe_a_program_that_counts(_metadata, self->program);
}

TEST_F(observer, does_so_in_every_turn)
{
	rota_add(&rota, rota.events, 2);
	observe_a_program_that_counts(_metadata, self->program);
	EXPECT_GT(ledger_wait(&ledger, 0, CONTESTED), 0);
	EXPECT_GT(ledger_wait(&ledger, 1, CONTESTED), 0);
}

TEST_F(observer, is_told_but_not_refused_if_the_program_came_first)
{
	worker_call(self->program, job_count_self, 0);
	ASSERT_EQ(0, try_play(&observer, &rota));
	EXPECT_EQ(1 << CONTESTED, observer.taken);
	worker_call(self->program, job_spin_exactly, PASSES);
	stop_observer();
	EXPECT_SPIN_PLUS(0, TASK_OVERHEAD, counted(CONTESTED));
	EXPECT_SPIN_PLUS(PASSES, TASK_OVERHEAD, counted(FREE));
	if (variant->target == TASK)
		EXPECT_EQ(ledger_time(&ledger, 0), waited(CONTESTED));
}

TEST_F(observer, does_not_wait_for_a_count_that_is_unwanted)
{
	worker_call(self->program, job_count_self, 0);
	worker_call(self->program, job_lose_interest, 0);
	play(&observer, &rota);
	EXPECT_EQ(0, observer.taken);
	worker_call(self->program, workload_spin, PASSES);
	stop_observer();
	EXPECT_SPIN_PLUS(PASSES, TASK_OVERHEAD, counted(CONTESTED));
	EXPECT_EQ(0, waited(CONTESTED));
}

TEST_F(observer, waits_for_a_count_of_the_cpu)
{
	struct context cpu;

	REQUIRE_QUIET_CPU();
	REQUIRE_CPUS(2);
	play(&observer, &rota);
	open_cpu(&cpu, 1);
	ASSERT_EQ(0, try_count_on(&cpu, CONTESTED));
	worker_call(self->program, workload_spin, 10 * PASSES);
	EXPECT_SPIN_PLUS(10 * PASSES, TASK_OVERHEAD,
			 stop_counts(&cpu).value[0]);
	worker_call(self->program, workload_spin, PASSES);
	stop_observer();
	EXPECT_SPIN_PLUS(PASSES, 2 * TASK_OVERHEAD, counted(CONTESTED));
	EXPECT_SPIN_PLUS(11 * PASSES, 2 * TASK_OVERHEAD, counted(FREE));
	EXPECT_GT(waited(CONTESTED), 0);
}

TEST_F(observer, shares_each_event_with_a_second_one)
{
	static struct ledger seconds;
	struct context second;

	play(&observer, &rota);
	attach(&second, self->program->tid, 0);
	second.flags = PMUCTR_CONFIG_GIVE_WAY;
	ASSERT_EQ(0, try_play(&second, &rota));
	/* A task's observer comes before its CPU's, and need not know of it. */
	EXPECT_EQ(variant->target == CPU ? 0 : 1 << CONTESTED | 1 << FREE,
		  second.taken);
	for (int i = 0; i < 5; i++)
		worker_call(self->program, workload_spin, PASSES);
	fetch_ledger(&seconds, &second, &rota, PMUCTR_IOC_STOP);
	stop_observer();
	EXPECT_SPIN_PLUS(5 * PASSES, 2 * TASK_OVERHEAD,
			 counted(FREE) + ledger_count(&seconds, 0, FREE));
	EXPECT_GT(waited(FREE) + ledger_wait(&seconds, 0, FREE), 0);
}

static void job_count_flops(uint64_t passes)
{
	struct pmuctr_event pair = general_event(COUNT_FLOPS, 0);

	pair.flags |= PMUCTR_EVENT_PAIR;
	open_self(&own);
	configure(&own, &pair, 1);
	workload_flops(passes);
	sleep_ms(1);
	MUST(count_matches(COUNT_FLOPS, passes * FLOPS_OPERATIONS, 0,
			   stop_counts(&own).value[0]));
}

TEST_F(observer, leaves_both_counters_to_a_pair)
{
	REQUIRE(pmu_info()->flags & PMUCTR_INFO_PAIRS, "AMD's merged pairs");
	play(&observer, &rota);
	worker_call(self->program, job_count_flops, PASSES);
	worker_call(self->program, workload_spin, PASSES);
	stop_observer();
	EXPECT_SPIN_PLUS(PASSES, 2 * TASK_OVERHEAD, counted(CONTESTED));
	EXPECT_SPIN_PLUS(PASSES, 2 * TASK_OVERHEAD, counted(FREE));
	EXPECT_GT(waited(FREE), 0);
}

TEST_HARNESS_MAIN
