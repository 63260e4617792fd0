// SPDX-License-Identifier: GPL-2.0
/* Counting a task together with its descendants. */
#include "kmod.h"

#define BRANCHES 10
#define LEAVES 9 /* of each branch, for a tree of 100 */

static struct context context;
static struct worker *children[3];

static struct worker *counted(struct worker *worker, __u32 flags)
{
	attach(&context, worker->tid, PMUCTR_OPEN_INHERIT | flags);
	count_on(&context, 0);
	return worker;
}

static void *leaf(void *passes)
{
	workload_spin((uintptr_t)passes);
	return NULL;
}

static void branch(uint64_t passes)
{
	pthread_t threads[LEAVES];

	for (int i = 0; i < LEAVES; i++)
		MUST(!pthread_create(&threads[i], NULL, leaf, (void *)passes));
	workload_spin(passes);
	for (int i = 0; i < LEAVES; i++)
		MUST(!pthread_join(threads[i], NULL));
}

static void job_tree(uint64_t passes)
{
	pid_t branches[BRANCHES];

	for (int i = 0; i < BRANCHES; i++) {
		branches[i] = fork_child();
		if (!branches[i]) {
			branch(passes);
			_exit(0);
		}
	}
	for (int i = 0; i < BRANCHES; i++)
		MUST(wait_for_child(branches[i]) == 0);
}

TEST(a_tree_of_100_processes_and_threads)
{
	const int tasks = BRANCHES * (1 + LEAVES);
	struct worker *root = counted(start_process(), 0);
	struct pmuctr_counts counts;

	/* One missing task is more than the overhead of all. */
	worker_call(root, job_tree, 3 * PASSES);
	end_worker(root);
	counts = read_counts(&context);
	EXPECT_SPIN_PLUS(3 * PASSES * tasks, tasks * 5000, counts.value[0]);
	EXPECT_EQ(PMUCTR_STATUS_ENDED, counts.status & ~PMUCTR_STATUS_COUNTING);
}

TEST(living_children_of_the_caller_itself)
{
	children[0] = start_process();
	attach(&context, gettid(), PMUCTR_OPEN_INHERIT);
	count_on(&context, 0);
	children[1] = start_process();
	children[2] = start_thread();
	/* The first is older than the context. */
	for (int i = 0; i < 3; i++)
		worker_call(children[i], workload_spin, PASSES << i);
	EXPECT_SPIN_PLUS(6 * PASSES, 2 * TASK_OVERHEAD,
			 ioctl_value(&context, 0));
}

TEST(stop_and_configure_reach_every_task)
{
	uint64_t last;

	attach(&context, gettid(), PMUCTR_OPEN_INHERIT);
	children[0] = start_process();
	count_on(&context, 0);
	children[1] = start_process();
	worker_call(children[1], workload_spin, PASSES);
	end_worker(children[1]);
	last = stop_counts(&context).value[0];
	worker_call(children[0], workload_spin, PASSES);
	EXPECT_EQ(last, ioctl_value(&context, 0));

	/* From zero: the ended child's share goes too. */
	count_on(&context, 1);
	worker_call(children[0], workload_spin, 2 * PASSES);
	EXPECT_SPIN(2 * PASSES, ioctl_value(&context, 0));
}

static struct gate orphan_may_run, orphan_is_done;

static void job_leave_orphan(uint64_t passes)
{
	if (fork())
		return;
	gate_wait(&orphan_may_run);
	workload_spin(passes);
	gate_open(&orphan_is_done);
	gate_wait(&orphan_may_run);
	_exit(0);
}

TEST(a_child_that_outlives_the_first_task)
{
	struct worker *parent;

	gate_init(&orphan_may_run);
	gate_init(&orphan_is_done);
	parent = counted(start_process(), 0);
	worker_call(parent, job_leave_orphan, PASSES);
	end_worker(parent);
	gate_open(&orphan_may_run);
	gate_wait(&orphan_is_done);
	EXPECT_SPIN_PLUS(PASSES, TASK_OVERHEAD, ioctl_value(&context, 0));
	EXPECT_EQ(PMUCTR_STATUS_COUNTING, read_counts(&context).status);
	gate_open(&orphan_may_run);
}

static void job_three_children(uint64_t passes)
{
	for (int i = 1; i <= 3; i++) {
		struct worker *child = i % 2 ? start_process() : start_thread();

		worker_call(child, workload_spin, i * passes);
		end_worker(child);
	}
}

TEST(kept_tasks_add_up_to_the_sum)
{
	struct worker *root = counted(start_process(), PMUCTR_OPEN_KEEP_TASKS);
	struct pmuctr_counts counts;
	uint64_t sum = 0;

	worker_call(root, job_three_children, PASSES);
	end_worker(root);
	for (__u32 task = 1; task <= 4; task++) {
		ASSERT_EQ(0, try_read(&context, task, &counts));
		EXPECT_SPIN_PLUS((task - 1) * PASSES, 3 * TASK_OVERHEAD,
				 counts.value[0]);
		EXPECT_EQ(task == 1, counts.tid == root->tid);
		EXPECT_GT(counts.tid, 0);
		sum += counts.value[0];
	}
	EXPECT_EQ(ESRCH, try_read(&context, 5, &counts));
	EXPECT_EQ(sum, ioctl_value(&context, 0));
}

static void job_fork_for_ever(uint64_t unused)
{
	for (;;) {
		pid_t child = fork_child();

		if (!child)
			_exit(0);
		wait_for_child(child);
	}
}

TEST(close_while_the_target_forks)
{
	struct worker *root = start_process();

	worker_begin(root, job_fork_for_ever, 0);
	for (int i = 0; i < 30; i++) {
		counted(root, 0);
		usleep(100 + 37 * i);
		ASSERT_FALSE(read_counts(&context).status &
			     PMUCTR_STATUS_MISSED);
		release(&context);
	}
	kill_child(root->tid);
}

TEST_HARNESS_MAIN
