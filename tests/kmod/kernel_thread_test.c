// SPDX-License-Identifier: GPL-2.0
/* Kernel threads as targets.  Each CPU's migration thread can be given work. */
#include "kmod.h"
#include "ring.h"

#define MOVES 20
/* No kernel moves a task with fewer instructions. */
#define LEAST_PER_MOVE 200

static struct recording recording = { .options = { .chain_depth = 32 } };

static pid_t find_task(const char *wanted)
{
	for (pid_t tid = 2; tid < 200; tid++) {
		char path[32], name[32] = "";
		FILE *file;

		snprintf(path, sizeof(path), "/proc/%d/comm", tid);
		file = fopen(path, "r");
		if (!file)
			continue;
		MUST(fgets(name, sizeof(name), file));
		fclose(file);
		if (!strcmp(name, wanted))
			return tid;
	}
	return 0;
}

static void leave_cpu_0(int times)
{
	while (times--) {
		pin_to_cpu(0);
		pin_to_cpu(1);
	}
}

FIXTURE(kernel_thread)
{
	pid_t tid;
	struct pmuctr_event event;
};

FIXTURE_SETUP(kernel_thread)
{
	REQUIRE_GUEST("the kernel's own threads");
	REQUIRE_CPUS(2);
	self->tid = find_task("migration/0\n");
	ASSERT_NE(0, self->tid);
	self->event = usual_event(0);
	self->event.flags = PMUCTR_EVENT_KERNEL;
	pin_to_cpu(1);
}

FIXTURE_TEARDOWN(kernel_thread)
{
}

TEST_F(kernel_thread, is_counted_while_it_runs)
{
	struct pmuctr_event events[] = { self->event, usual_event(1) };
	struct pmuctr_open target = { .target = PMUCTR_TARGET_TASK,
				      .id = self->tid,
				      .proof = -1 };
	struct pmuctr_counts counts;
	struct context context;

	ASSERT_EQ(0, try_open(&context, open_device(), target));
	configure(&context, events, 2);
	workload_syscall(1000);
	EXPECT_EQ(0, ioctl_value(&context, 0));
	leave_cpu_0(MOVES);
	sleep_ms(1);
	counts = stop_counts(&context);

	EXPECT_STREQ("migration/0", counts.name);
	EXPECT_EQ(MOVES, counts.software[PMUCTR_SWITCHES]);
	EXPECT_GT(counts.value[0], MOVES * LEAST_PER_MOVE);
	EXPECT_EQ(0, counts.value[1]);
}

TEST_F(kernel_thread, is_recorded_with_the_kernels_chain_alone)
{
	size_t longest = 0;

	self->event.period = MOVES * LEAST_PER_MOVE;
	record_task(&recording, self->tid, 0);
	sample(&recording, self->event);
	leave_cpu_0(10 * MOVES);
	finish(&recording);
	for_each_record(record, &recording, PERF_RECORD_SAMPLE)
	{
		ASSERT_EQ(self->tid, record->tid);
		ASSERT_EQ(PERF_RECORD_MISC_KERNEL, record->header.misc);
		for (__u64 i = 1; i < record->chain_length; i++)
			ASSERT_TRUE(is_kernel_address(record->chain[i]));
		if (record->chain_length > longest)
			longest = record->chain_length;
	}
	/* The mark, the thread's function, kthread() and ret_from_fork(). */
	EXPECT_GE(longest, 4);
}

TEST_HARNESS_MAIN
