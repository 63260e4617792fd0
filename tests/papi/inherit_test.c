// SPDX-License-Identifier: GPL-2.0
/* Sets that count a thread and all that it creates. */
#include <sched.h>
#include <sys/syscall.h>

#include "sets.h"
#include "support.h"

#define CHILDREN 20
#define THREADS 4
#define TASKS (CHILDREN * (1 + THREADS))
#define THREAD_FLAGS (CLONE_VM | CLONE_SIGHAND | CLONE_THREAD)
#define TASK_LIMIT "/sys/module/pmuctr/parameters/max_tasks_per_user"

/* What the C library runs to create a task and to end it. */
#define TASK_OVERHEAD 10000

static int spin(void *passes)
{
	workload_spin((uintptr_t)passes);
	return 0;
}

/* Bare clones take no lock, so that each run executes the same instructions. */
static int spin_with_threads(void *passes)
{
	static char stacks[THREADS][16384] __attribute__((aligned(16)));

	for (int i = 0; i < THREADS; i++)
		MUST(clone(spin, stacks[i] + sizeof(stacks[i]), THREAD_FLAGS,
			   passes) > 0);
	return spin(passes);
}

static long long count_tree(int set, uintptr_t passes)
{
	static char stack[65536] __attribute__((aligned(16)));
	pid_t children[CHILDREN];
	long long value;

	CALL(PAPI_start(set));
	for (int i = 0; i < CHILDREN; i++)
		children[i] = clone(spin_with_threads, stack + sizeof(stack),
				    SIGCHLD, (void *)passes);
	for (int i = 0; i < CHILDREN; i++)
		MUST(!wait_for_child(children[i]));
	CALL(PAPI_stop(set, &value));
	return value;
}

TEST(a_tree_of_a_hundred_tasks_counts_exactly)
{
	int set = SET_OF(PAPI_TOT_INS);
	long long constant;

	CALL(set_inherit(set));
	/* A set's first start takes another branch than the later ones. */
	count_tree(set, 1);
	constant = count_tree(set, 1);
	EXPECT_LT(constant, TASKS * CALL_OVERHEAD);
	EXPECT_COUNT(COUNT_INSTRUCTIONS, TASKS * SPUN / 10 + constant, 0,
		     count_tree(set, PASSES / 10 + 1));
}

static struct gate go, done;

static void *spin_when_told(void *unused)
{
	for (;;) {
		gate_wait(&go);
		workload_spin(PASSES);
		gate_open(&done);
	}
	return NULL;
}

TEST(a_pool_that_predates_the_start_is_counted_while_it_lives)
{
	int set = empty_set();
	PAPI_option_t option = { .inherit = { .eventset = set } };

	gate_init(&go);
	gate_init(&done);
	CALL(set_inherit(set));
	CALL(PAPI_get_opt(PAPI_INHERIT, &option));
	EXPECT_EQ(PAPI_INHERIT_ALL, option.inherit.inherit);
	CALL(PAPI_add_event(set, PAPI_TOT_INS));
	for (int i = 0; i < 2; i++)
		start_thread(spin_when_told, NULL);
	CALL(PAPI_start(set));
	EXPECT_EQ(PAPI_EISRUN, PAPI_start(SET_OF(PAPI_TOT_CYC)));
	for (int round = 0; round < 2; round++) {
		CALL(PAPI_reset(set));
		for (int i = 0; i < 4; i++)
			gate_open(&go);
		for (int i = 0; i < 4; i++)
			gate_wait(&done);
		EXPECT_COUNT(COUNT_INSTRUCTIONS, 4 * SPUN, TASK_OVERHEAD,
			     value_of(set));
	}
}

TEST(an_attached_set_inherits_too_and_stops_when_told)
{
	int set = SET_OF(PAPI_TOT_INS);
	PAPI_option_t none = { .inherit = { set, PAPI_INHERIT_NONE } };

	CALL(PAPI_attach(set, gettid()));
	CALL(set_inherit(set));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, TASKS * 20000, TASKS * CALL_OVERHEAD,
		     count_tree(set, 10000));
	CALL(PAPI_set_opt(PAPI_INHERIT, &none));
	EXPECT_LT(count_tree(set, 10000), 20000);
	none.inherit.inherit = 5;
	EXPECT_EQ(PAPI_EINVAL, PAPI_set_opt(PAPI_INHERIT, &none));
}

static int count_past_the_limit(void)
{
	long long value;
	int set;

	become_member();
	gate_init(&go);
	set = SET_OF(PAPI_TOT_INS);
	CALL(set_inherit(set));
	CALL(PAPI_start(set));
	for (int i = 0; i < 100; i++)
		start_thread(spin_when_told, NULL);
	return PAPI_stop(set, &value) != PAPI_ECLOST ||
	       !reason_has("child could not be counted");
}

TEST(a_child_that_is_missed_makes_the_count_an_error)
{
	char old[32];
	long limit;
	pid_t child;

	REQUIRE_GUEST("lowering the module's limit");
	ASSERT_TRUE(read_setting(TASK_LIMIT, &limit));
	snprintf(old, sizeof(old), "%ld", limit);
	/* More than the spare slots, which on PREEMPT_RT are 64. */
	ASSERT_TRUE(write_setting(TASK_LIMIT, "80"));
	child = fork_child();
	if (!child)
		_exit(count_past_the_limit());
	EXPECT_EQ(0, wait_for_child(child));
	EXPECT_TRUE(write_setting(TASK_LIMIT, old));
}

TEST_HARNESS_MAIN
