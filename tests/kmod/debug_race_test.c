// SPDX-License-Identifier: GPL-2.0
/*
 * Races that are too narrow for the fuzzer, staged on a kernel that preempts.
 * The verdict is KASAN's: a warning in the guest's log fails the file.
 */
#include <sched.h>
#include <sys/syscall.h>
#include <time.h>

#include "kmod.h"

/* Some grace periods of RCU. */
#define UNTIL_FREED_NS 100000000

static int device;

static void job_attach(uint64_t tid)
{
	struct pmuctr_open target = { .target = PMUCTR_TARGET_TASK,
				      .id = (int)tid,
				      .proof = -1 };
	struct context context;

	MUST(!try_open(&context, device, target));
}

static void job_exit(uint64_t unused)
{
	syscall(SYS_exit, 0);
}

static long long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000LL + time.tv_nsec;
}

TEST(a_context_and_its_task_go_before_the_open_returns)
{
	struct context first = { .number = 1 };
	struct worker *opener, *target;
	long long until;

	REQUIRE(machine_has_debug_kernel() && machine_cpu_count() > 1,
		"a debug kernel and two CPUs");
	/* The first open holds the lock for long, as it patches the kernel. */
	reload_module("");
	first.device = device = open_device();
	pin_to_cpu(1);
	target = start_thread();
	pin_to_cpu(0);
	opener = start_thread();

	/* We queue for that lock, and get the CPU as the opener lets it go. */
	MUST(!sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 1 }));
	worker_begin(opener, job_attach, target->tid);
	while (try_close(&first))
		usleep(100);
	worker_begin(target, job_exit, 0);
	for (until = now() + UNTIL_FREED_NS; now() < until;)
		workload_spin(10000);
	EXPECT_NE(0, tgkill(getpid(), target->tid, 0));
	MUST(!sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){ 0 }));
	worker_finish(opener);
}

TEST_HARNESS_MAIN
