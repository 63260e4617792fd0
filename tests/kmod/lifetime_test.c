// SPDX-License-Identifier: GPL-2.0
/* Every way in which a thread, a descriptor or a process can go. */
#include <fcntl.h>

#include "kmod.h"

static struct context context;

static void job_count_self(uint64_t passes)
{
	open_self(&context);
	count_on(&context, 0);
	workload_spin(passes);
}

static void job_spin_for_ever(uint64_t unused)
{
	workload_spin(UINT64_MAX);
}

/* Nothing is left on @tid's counter 0 if another context can have it. */
static bool counter_is_free(pid_t tid)
{
	struct context probe;

	attach(&probe, tid, 0);
	return !try_count_on(&probe, 0);
}

TEST(counts_outlive_their_thread)
{
	struct worker *thread = start_thread();
	struct pmuctr_counts counts;

	worker_call(thread, job_count_self, PASSES);
	end_worker(thread);
	counts = read_counts(&context);
	EXPECT_SPIN_PLUS(PASSES, TASK_OVERHEAD, counts.value[0]);
	EXPECT_TRUE(counts.status & PMUCTR_STATUS_ENDED);
	EXPECT_EQ(thread->tid, counts.tid);
	EXPECT_EQ(ESRCH, try_count_on(&context, 0));
	EXPECT_EQ(counts.value[0], ioctl_value(&context, 0));
	EXPECT_EQ(0, try_close(&context));
}

TEST(close_of_a_context_whose_thread_runs)
{
	struct worker *thread = start_thread();

	pin_to_cpu(0);
	worker_call(thread, job_pin, 1);
	worker_call(thread, job_count_self, 1);
	worker_begin(thread, job_spin_for_ever, 0);
	sleep_ms(1);
	EXPECT_FALSE(counter_is_free(thread->tid));
	EXPECT_EQ(0, try_close(&context));
	EXPECT_FALSE(page_is_readable(&context));
	EXPECT_TRUE(counter_is_free(thread->tid));
}

TEST(close_of_a_descriptor_whose_thread_runs)
{
	struct worker *thread = start_thread();

	pin_to_cpu(0);
	worker_call(thread, job_pin, 1);
	worker_call(thread, job_count_self, 1);
	worker_begin(thread, job_spin_for_ever, 0);
	sleep_ms(1);
	release(&context);
	EXPECT_TRUE(counter_is_free(thread->tid));
}

TEST(close_races_with_exit)
{
	for (int i = 0; i < 50; i++) {
		struct worker *thread = start_thread();

		worker_call(thread, job_pin, i);
		worker_call(thread, job_count_self, 1);
		worker_begin(thread, NULL, 0);
		workload_spin(1 + i * 500);
		ASSERT_EQ(0, try_close(&context));
		release(&context);
		pthread_join(thread->thread, NULL);
	}
}

TEST(a_killed_process_leaves_nothing)
{
	struct worker *process = start_process();

	REQUIRE_GUEST("a PMU that nobody else uses");
	worker_call(process, job_count_self, 1);
	worker_begin(process, job_spin_for_ever, 0);
	sleep_ms(1);
	EXPECT_TRUE(pmu_is_leased());
	kill_child(process->tid);
	sleep_ms(2 * PARKING_MS);
	EXPECT_FALSE(pmu_is_leased());
}

TEST(the_hint_may_be_unmapped)
{
	struct pmuctr_hint *hint = mmap(NULL, 1, PROT_READ | PROT_WRITE,
					MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct pmuctr_open self = { .proof = -1, .hint = (uintptr_t)hint };

	hint->epoch = 1;
	ASSERT_EQ(0, try_open(&context, open_device(), self));
	context.flags = PMUCTR_CONFIG_USER_READ;
	count_on(&context, 0);
	munmap(hint, 1);
	sleep_ms(PARKING_MS);
	EXPECT_SPIN(PASSES, count_spin(ioctl_value, &context, PASSES));
}

static void job_misuse_parents_context(uint64_t unused)
{
	struct pmuctr_read stop = { .context = context.number };
	struct pmuctr_open self = { .proof = -1 };
	struct pmuctr_counts counts;

	MUST(request(context.device, PMUCTR_IOC_OPEN, &self) == EPERM);
	MUST(request(context.device, PMUCTR_IOC_STOP, &stop) == EPERM);
	MUST(try_read(&context, 0, &counts) == EPERM);
	MUST(try_count_on(&context, 1) == EPERM);
	MUST(try_close(&context) == EPERM);
	MUST(map_page(&context, PROT_READ, MAP_SHARED) == MAP_FAILED);
	close(context.device);

	job_count_self(10 * PASSES);
	MUST(count_matches(usual_type(), 10 * PASSES * SPIN_INSTRUCTIONS,
			   CALL_OVERHEAD, page_value(&context, 0)));
}

TEST(a_forked_child_cannot_touch_its_parents_counts)
{
	struct worker *child;

	job_count_self(PASSES);
	child = start_process();
	worker_call(child, job_misuse_parents_context, 0);
	end_worker(child);
	EXPECT_SPIN_PLUS(PASSES, TASK_OVERHEAD, page_value(&context, 0));
	EXPECT_EQ(0, context.page->closed);
}

static void job_count_and_exec(uint64_t unused)
{
	job_count_self(PASSES);
	MUST(!fcntl(context.device, F_SETFD, 0));
	job_exec(context.device);
}

TEST(exec_ends_a_threads_own_context)
{
	struct worker *child;

	program_path("after_exec");
	child = start_process();
	worker_begin(child, job_count_and_exec, 0);
	EXPECT_EQ(0, wait_for_child(child->tid));
}

static void job_exec_from_second_thread(uint64_t unused)
{
	struct context leader;

	open_self(&leader);
	count_on(&leader, 0);
	worker_call(start_thread(), job_count_and_exec, 0);
}

TEST(exec_from_a_thread_that_is_not_the_first)
{
	struct worker *child;

	program_path("after_exec");
	child = start_process();
	worker_begin(child, job_exec_from_second_thread, 0);
	EXPECT_EQ(0, wait_for_child(child->tid));
}

TEST(a_failed_exec_changes_nothing)
{
	job_count_self(PASSES);
	EXPECT_EQ(-1, execl("/dev/null", "null", NULL));
	EXPECT_SPIN_PLUS(PASSES, TASK_OVERHEAD, page_value(&context, 0));
}

TEST_HARNESS_MAIN
