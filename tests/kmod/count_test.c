// SPDX-License-Identifier: GPL-2.0
/* A thread's own counts are right, by the page and by the ioctl alike. */
#include <sched.h>

#include "kmod.h"

#define THREADS 8

FIXTURE(count)
{
	struct context context;
};

FIXTURE_VARIANT(count)
{
	reader *value;
};

FIXTURE_VARIANT_ADD(count, page){ page_value };
FIXTURE_VARIANT_ADD(count, ioctl){ ioctl_value };

FIXTURE_SETUP(count)
{
	open_self(&self->context);
	if (variant->value == ioctl_value)
		self->context.flags = 0;
	count_on(&self->context, 0);
}

FIXTURE_TEARDOWN(count)
{
}

/* The least of three, as a snapshot may be retried; the same code for all. */
/* NOLINTNEXTLINE(clang-diagnostic-unknown-attributes): GCC only */
__attribute__((noipa)) static uint64_t
least_count(reader *value, const struct context *context, job *workload,
	    uint64_t passes)
{
	uint64_t least = UINT64_MAX;

	for (int i = 0; i < 3; i++) {
		uint64_t count = -value(context, 0);

		workload(passes);
		count += value(context, 0);
		if (count < least)
			least = count;
	}
	return least;
}

/* What PASSES more passes add: all overhead cancels. */
static uint64_t added_count(reader *value, struct context *context,
			    struct pmuctr_event event, job *workload)
{
	configure(context, &event, 1);
	return least_count(value, context, workload, PASSES + 1) -
	       least_count(value, context, workload, 1);
}

#define TEST_MIXED(name, type, per_pass)                                 \
	TEST_F(count, name)                                              \
	{                                                                \
		REQUIRE_EVENT(type);                                     \
		EXPECT_COUNT(type, PASSES *(per_pass), 0,                \
			     added_count(variant->value, &self->context, \
					 general_event(type, 0),         \
					 workload_mixed));               \
	}

TEST_MIXED(instructions, COUNT_INSTRUCTIONS, MIXED_INSTRUCTIONS)
TEST_MIXED(cycles, COUNT_CYCLES, MIXED_INSTRUCTIONS)
TEST_MIXED(branches, COUNT_BRANCHES, MIXED_BRANCHES)
TEST_MIXED(loads, COUNT_LOADS, MIXED_LOADS)
TEST_MIXED(stores, COUNT_STORES, MIXED_STORES)

TEST_F(count, starts_from_zero)
{
	workload_spin(PASSES);
	count_on(&self->context, 0);
	EXPECT_SPIN(0, variant->value(&self->context, 0));
}

TEST_F(count, every_length_has_the_same_overhead)
{
	uint64_t one;

	REQUIRE_EXACT(COUNT_INSTRUCTIONS);
	one = least_count(variant->value, &self->context, workload_spin, 1);
	for (uint64_t more = 1; more <= 1000000; more *= 10)
		EXPECT_EQ(one + more * SPIN_INSTRUCTIONS,
			  least_count(variant->value, &self->context,
				      workload_spin, 1 + more));
}

TEST_F(count, all_general_counters_at_once)
{
	struct pmuctr_event events[PMUCTR_MAX_EVENTS];
	int count = general_counters();

	/* Backwards, so that an event's number is not its counter's. */
	for (int i = 0; i < count; i++)
		events[i] = usual_event(count - 1 - i);
	configure(&self->context, events, count);
	workload_spin(PASSES);
	sleep_ms(1);
	for (int i = 0; i < count; i++)
		EXPECT_SPIN_PLUS(PASSES, (i + 1) * 10 * CALL_OVERHEAD,
				 variant->value(&self->context, i));
}

TEST_F(count, different_events_at_once)
{
	const struct pmuctr_event events[] = {
		general_event(COUNT_LOADS, 1),
		general_event(COUNT_STORES, 0),
	};
	uint64_t loads, stores;

	REQUIRE_EVENT(COUNT_LOADS);
	REQUIRE_EVENT(COUNT_STORES);
	configure(&self->context, events, 2);
	workload_mixed(PASSES);
	loads = variant->value(&self->context, 0);
	stores = variant->value(&self->context, 1);
	EXPECT_COUNT(COUNT_LOADS, PASSES * MIXED_LOADS, CALL_OVERHEAD, loads);
	EXPECT_COUNT(COUNT_STORES, PASSES * MIXED_STORES, CALL_OVERHEAD,
		     stores);
}

#define TEST_DEDICATED(name, type)                                       \
	TEST_F(count, name)                                              \
	{                                                                \
		int counter = dedicated_counter(type);                   \
                                                                         \
		REQUIRE(counter >= 0, "a dedicated counter for " #type); \
		EXPECT_COUNT(type, PASSES *SPIN_INSTRUCTIONS, 0,         \
			     added_count(variant->value, &self->context, \
					 dedicated_event(counter),       \
					 workload_spin));                \
	}

TEST_DEDICATED(dedicated_instructions, COUNT_INSTRUCTIONS)
TEST_DEDICATED(dedicated_cycles, COUNT_CYCLES)

TEST_F(count, merged_pair)
{
	struct pmuctr_event event = general_event(COUNT_FLOPS, 2);
	uint64_t flops;

	REQUIRE(pmu_info()->flags & PMUCTR_INFO_PAIRS, "AMD's merged pairs");
	event.flags |= PMUCTR_EVENT_PAIR;
	configure(&self->context, &event, 1);
	for (int i = 0; i < 4; i++) {
		workload_flops(PASSES);
		pin_to_cpu(i);
		sleep_ms(1);
	}
	flops = variant->value(&self->context, 0);
	EXPECT_COUNT(COUNT_FLOPS, 4 * PASSES * FLOPS_OPERATIONS, 0, flops);

	/* The odd counter is an ordinary one again. */
	count_on(&self->context, 3);
	EXPECT_SPIN(PASSES, count_spin(variant->value, &self->context, PASSES));
}

TEST_F(count, user_mode_leaves_out_the_kernel)
{
	REQUIRE_EVENT(COUNT_INSTRUCTIONS);
	EXPECT_COUNT(COUNT_INSTRUCTIONS, 1000 * SYSCALL_INSTRUCTIONS, 0,
		     least_count(variant->value, &self->context,
				 workload_syscall, 1001) -
			     least_count(variant->value, &self->context,
					 workload_syscall, 1));
}

static void spin_and_sleep(uint64_t passes)
{
	for (int i = 0; i < 20; i++) {
		workload_spin(passes);
		sleep_ms(1);
	}
}

TEST_F(count, across_sleeps)
{
	EXPECT_SPIN_PLUS(20 * PASSES, 0,
			 added_count(variant->value, &self->context,
				     usual_event(0), spin_and_sleep));
}

static void spin_and_migrate(uint64_t passes)
{
	for (int i = 0; i < 20; i++) {
		pin_to_cpu(i);
		workload_spin(passes);
	}
}

TEST_F(count, across_migrations)
{
	struct pmuctr_counts counts;

	REQUIRE_CPUS(2);
	EXPECT_SPIN_PLUS(20 * PASSES, 0,
			 added_count(variant->value, &self->context,
				     usual_event(0), spin_and_migrate));
	counts = read_counts(&self->context);
	EXPECT_GE(counts.software[PMUCTR_MIGRATIONS], 6 * 20 - 1);
}

TEST_F(count, busy_neighbours_never_show)
{
	pid_t same_cpu = start_busy_neighbour(0);
	pid_t other_cpu = start_busy_neighbour(1);
	long switches;

	pin_to_cpu(0);
	switches = context_switches();
	for (int i = 0; i < 100 && context_switches() < switches + 2; i++)
		EXPECT_SPIN(4000000, count_spin(variant->value, &self->context,
						4000000));
	EXPECT_GE(context_switches(), switches + 2);
	kill_child(same_cpu);
	kill_child(other_cpu);
}

struct rival {
	reader *value;
	int device;
	uint64_t passes;
	uint64_t counted;
	long switches;
};

static pthread_barrier_t all_configured;

static void *compete(void *argument)
{
	struct rival *rival = argument;
	struct context context;

	open_self_on(&context, rival->device);
	count_on(&context, 0);
	pthread_barrier_wait(&all_configured);
	rival->switches = -context_switches();
	rival->counted = count_spin(rival->value, &context, rival->passes);
	rival->switches += context_switches();
	return NULL;
}

TEST_F(count, threads_that_preempt_each_other)
{
	uint64_t passes = machine_is_emulated() ? 4000000 : 60000000;
	struct rival rivals[THREADS];
	pthread_t threads[THREADS];
	long switches = 0;

	pin_to_cpu(0);
	pthread_barrier_init(&all_configured, NULL, THREADS);
	for (int i = 0; i < THREADS; i++) {
		rivals[i] = (struct rival){ .value = variant->value,
					    .device = self->context.device,
					    .passes = passes + i * PASSES };
		MUST(!pthread_create(&threads[i], NULL, compete, &rivals[i]));
	}
	for (int i = 0; i < THREADS; i++) {
		MUST(!pthread_join(threads[i], NULL));
		EXPECT_SPIN(rivals[i].passes, rivals[i].counted);
		switches += rivals[i].switches;
	}
	EXPECT_GT(switches, 0);
}

TEST_HARNESS_MAIN
