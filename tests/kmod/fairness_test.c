// SPDX-License-Identifier: GPL-2.0
/* A user's long calls wait for each other, and another user's do not for them. */
#include <stdatomic.h>

#include "kmod.h"

#define CROWD 20
/* Long enough for a woken thread to reach the gate, on any kernel. */
#define QUEUEING_MS 100

static struct context crowded;
static atomic_int *served;

static void job_read(uint64_t unused)
{
	read_counts(&crowded);
	++*served;
}

static void job_stop(uint64_t unused)
{
	stop_counts(&crowded);
	++*served;
}

static void job_configure(uint64_t unused)
{
	count_on(&crowded, 1);
	++*served;
}

static void job_open(uint64_t unused)
{
	struct pmuctr_open self = { .proof = -1 };
	struct context own;

	MUST(!try_open(&own, crowded.device, self));
	++*served;
}

FIXTURE(crowd){};

FIXTURE_VARIANT(crowd)
{
	job *call;
};

FIXTURE_VARIANT_ADD(crowd, reads){ job_read };
FIXTURE_VARIANT_ADD(crowd, stops){ job_stop };
FIXTURE_VARIANT_ADD(crowd, configures){ job_configure };
FIXTURE_VARIANT_ADD(crowd, opens){ job_open };

FIXTURE_SETUP(crowd)
{
	REQUIRE_GUEST("a PMU that nobody else uses");
	served = shared_memory(sizeof(*served));
	pin_to_cpu(0);
}

FIXTURE_TEARDOWN(crowd)
{
}

static struct worker *threads[CROWD];

static void on_signal(int signal)
{
}

static void job_gather(uint64_t unused)
{
	/* Even without SA_RESTART, a call must not fail with EINTR. */
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = on_signal },
		  NULL);
	for (int i = 0; i < CROWD; i++)
		threads[i] = start_thread();
	attach(&crowded, gettid(), PMUCTR_OPEN_INHERIT);
}

static void job_rush(uint64_t call)
{
	for (int i = 0; i < CROWD; i++)
		worker_begin(threads[i], (job *)(uintptr_t)call, 0);
	sleep_ms(QUEUEING_MS / 2);
	for (int i = 0; i < CROWD; i += 2)
		MUST(!pthread_kill(threads[i]->thread, SIGUSR1));
	for (int i = 0; i < CROWD; i++)
		worker_finish(threads[i]);
}

static struct context cpu;

static void job_open_cpu(uint64_t unused)
{
	open_cpu(&cpu, 0);
}

/* This stays inside root's gate for half a second. */
static void job_wait_for_stalled_reader(uint64_t unused)
{
	MUST(try_count_on(&cpu, 2) == EAGAIN);
}

TEST_F(crowd, does_not_queue_ahead_of_another_user)
{
	struct worker *rusher = start_process(), *blocker = start_process();
	struct context own, second;

	REQUIRE_COUNTERS(4);
	worker_call(rusher, job_gather, 0);
	worker_call(blocker, job_open_cpu, 0);
	become_member();
	open_self(&own);
	count_on(&own, 0);
	own.hint->reading = 1;

	worker_begin(blocker, job_wait_for_stalled_reader, 0);
	sleep_ms(QUEUEING_MS);
	worker_begin(rusher, job_rush, (uintptr_t)variant->call);
	sleep_ms(QUEUEING_MS);
	/* These need each side of the machine-wide lock. */
	open_self_on(&second, own.device);
	count_on(&second, 3);
	stop_counts(&own);
	EXPECT_EQ(0, (int)*served);

	worker_finish(blocker);
	worker_finish(rusher);
	EXPECT_EQ(CROWD, (int)*served);
	end_worker(rusher);
	end_worker(blocker);
}

TEST_HARNESS_MAIN
