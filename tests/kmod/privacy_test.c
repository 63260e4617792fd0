// SPDX-License-Identifier: GPL-2.0
/*
 * Counters run on when nobody uses them, and change hands without being written.
 * Whatever came before, a process that may read them finds only its own events.
 */
#include <sched.h>

#include "kmod.h"
#include "perf.h"
#include "view.h"

#define ALL UINT64_MAX
#define ALL_BUT_0 (UINT64_MAX << 1)
#define BOTH_MODES (PMUCTR_EVENT_USER | PMUCTR_EVENT_KERNEL)
#define MOST_OWN_EVENTS (SECRET_PASSES * SPIN_INSTRUCTIONS / 10)

enum looker {
	COUNTED_THREAD,
	UNCOUNTED_THREAD,
	ANY_PROCESS
};

static struct sight {
	struct view view;
	uint64_t own;
} * sight;

static enum looker looker;
static struct context own, secret;
static struct worker *second_thread;

static void job_look_here(uint64_t unused)
{
	look_at_counters(&sight->view);
}

static void job_look(uint64_t cpu)
{
	sight->own = MOST_OWN_EVENTS;
	pin_to_cpu((int)cpu);
	if (looker == UNCOUNTED_THREAD) {
		worker_call(second_thread, job_pin, cpu);
		worker_call(second_thread, job_look_here, 0);
	} else {
		job_look_here(0);
	}
	if (looker == COUNTED_THREAD)
		sight->own = page_value(&own, 0);
}

static void job_prepare(uint64_t unused)
{
	become_member();
	open_self(&own);
	if (looker == UNCOUNTED_THREAD)
		second_thread = start_thread();
}

/* Also where any process may look: the module guards only during a lease. */
static void job_count(uint64_t unused)
{
	if (looker == ANY_PROCESS)
		own.flags = 0;
	count_on(&own, 0);
}

static void job_count_and_look(uint64_t unused)
{
	job_count(0);
	job_look(0);
}

static bool is_blind(struct worker *process, job *how, int cpu)
{
	worker_call(process, how, cpu);
	/* A process that cannot read at all would prove nothing. */
	MUST(has_access(&sight->view));
	return shows_at_most(&sight->view, sight->own);
}

#define EXPECT_BLIND(how, cpu) EXPECT_TRUE(is_blind(self->process, how, cpu))

FIXTURE(onlooker)
{
	struct worker *process;
};

FIXTURE_VARIANT(onlooker)
{
	enum looker looker;
};

FIXTURE_VARIANT_ADD(onlooker, counted_thread){ COUNTED_THREAD };
/* Elsewhere no other has access, which leak_test shows. */
#ifdef __x86_64__
FIXTURE_VARIANT_ADD(onlooker, uncounted_thread){ UNCOUNTED_THREAD };
FIXTURE_VARIANT_ADD(onlooker, with_rdpmc_open_to_all){ ANY_PROCESS };
#endif

FIXTURE_SETUP(onlooker)
{
	REQUIRE_GUEST("a PMU that nobody else uses");
	looker = variant->looker;
	if (looker == ANY_PROCESS)
		REQUIRE(write_setting(RDPMC, "2"), RDPMC);
	pin_to_cpu(0);
	pmu_info();
	sight = shared_memory(sizeof(*sight));
	self->process = start_process();
	worker_call(self->process, job_prepare, 0);
}

FIXTURE_TEARDOWN_PARENT(onlooker)
{
	if (machine_is_emulated()) {
		write_setting(RDPMC, "1");
		set_cpu_online(1, true);
	}
	/* The onlooker dies after its parent, and must take its lease along. */
	while (machine_is_emulated() && pmu_is_leased())
		sleep_ms(10);
}

TEST_F(onlooker, after_a_counted_process)
{
	worker_call(self->process, job_count, 0);
	open_self(&secret);
	for (int user_read = 0; user_read < 2; user_read++) {
		secret.flags = user_read ? PMUCTR_CONFIG_USER_READ : 0;
		count_secrets(&secret, ALL, PMUCTR_EVENT_USER);
		make_secrets();
		EXPECT_BLIND(job_look, 0);
	}
}

TEST_F(onlooker, after_an_uncounted_process)
{
	worker_call(self->process, job_count, 0);
	make_secrets();
	EXPECT_BLIND(job_look, 0);
}

static void job_sleep_and_look(uint64_t unused)
{
	/* Its timer wakes it from the idle task, with no process in between. */
	sleep_ms(50);
	job_look(0);
}

TEST_F(onlooker, after_idle_and_anothers_kernel_mode)
{
	worker_call(self->process, job_count, 0);
	open_self(&secret);
	count_secrets(&secret, ALL, BOTH_MODES);
	make_secrets();
	EXPECT_BLIND(job_sleep_and_look, 0);
	EXPECT_BLIND(job_sleep_and_look, 0);
}

TEST_F(onlooker, after_anothers_rota)
{
	struct rota rota;

	worker_call(self->process, job_count, 0);
	rota_init(&rota, 5 * PMUCTR_SHORTEST_TURN_NS);
	for (int counter = 0; counter < general_counters(); counter++)
		rota_add_usual(&rota, counter);
	open_self(&secret);
	play(&secret, &rota);
	make_secrets();
	EXPECT_BLIND(job_look, 0);
}

TEST_F(onlooker, at_its_grant)
{
	open_self(&secret);
	count_secrets(&secret, ALL, PMUCTR_EVENT_USER);
	make_secrets();
	EXPECT_BLIND(job_count_and_look, 0);
}

/* Keeps the lease, at whose end every counter would be cleared anyway. */
static void keep_the_lease(void)
{
	struct context keeper;

	attach(&keeper, gettid(), 0);
	configure(&keeper, NULL, 0);
}

TEST_F(onlooker, after_a_count_of_the_cpu)
{
	keep_the_lease();
	open_cpu(&secret, 0);
	count_secrets(&secret, ALL, BOTH_MODES);
	make_secrets();
	release(&secret);
	EXPECT_BLIND(job_count_and_look, 0);
}

TEST_F(onlooker, after_a_count_of_its_own_kernel_mode)
{
	worker_call(self->process, job_count, 0);
	attach(&secret, self->process->tid, 0);
	count_secrets(&secret, ALL_BUT_0, PMUCTR_EVENT_KERNEL);
	worker_call(self->process, workload_syscall, 100);
	ASSERT_GT(stop_counts(&secret).value[0], 0);
	EXPECT_BLIND(job_count_and_look, 0);
}

static void leave_perf_counts_on(int cpu)
{
	pin_to_cpu(cpu);
	leave_perf_counts(SECRET_PASSES);
	pin_to_cpu(0);
}

TEST_F(onlooker, after_perf_also_on_a_cpu_that_was_never_set_up)
{
	REQUIRE(perf_has_driver(), "perf_event's PMU driver");
	leave_perf_counts_on(0);
	leave_perf_counts_on(1);
	EXPECT_BLIND(job_count_and_look, 0);
	EXPECT_BLIND(job_look, 1);
}

TEST_F(onlooker, on_a_cpu_that_was_given_up)
{
	worker_call(self->process, job_count, 0);
	pin_to_cpu(1);
	open_self(&secret);
	count_secrets(&secret, ALL, PMUCTR_EVENT_USER);
	make_secrets();
	pin_to_cpu(0);
	sleep_ms(2 * PARKING_MS);
	EXPECT_BLIND(job_look, 1);
}

TEST_F(onlooker, on_a_cpu_that_comes_online)
{
	REQUIRE_CPUS(2);
	REQUIRE(perf_has_driver(), "perf_event's PMU driver");
	leave_perf_counts_on(1);
	ASSERT_TRUE(set_cpu_online(1, false));
	worker_call(self->process, job_count, 0);
	ASSERT_TRUE(set_cpu_online(1, true));
	EXPECT_BLIND(job_look, 1);
}

static void job_count_and_grow(uint64_t pages)
{
	size_t size = pages * getpagesize();
	char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise(memory, size, MADV_NOHUGEPAGE);
	for (size_t i = 0; i < size; i += getpagesize())
		memory[i] = 1;
	open_self(&secret);
	secret.flags = 0;
	count_secrets(&secret, ALL, PMUCTR_EVENT_KERNEL);
}

static void job_look_often(uint64_t times)
{
	while (times--) {
		usleep(100);
		job_look(0);
		if (!shows_at_most(&sight->view, sight->own))
			return;
	}
}

/* While it frees its memory it has no address space, like a kernel thread. */
TEST_F(onlooker, while_a_counted_process_exits)
{
	const struct sched_param urgent = { .sched_priority = 1 };
	struct worker *dying = start_process();

	worker_call(self->process, job_count, 0);
	worker_call(dying, job_count_and_grow, 2048);
	ASSERT_EQ(0,
		  sched_setscheduler(self->process->tid, SCHED_FIFO, &urgent));
	ASSERT_EQ(0, kill(dying->tid, SIGKILL));
	EXPECT_BLIND(job_look_often, 10);
	wait_for_child(dying->tid);
}

static void job_count_secrets_and_exec(uint64_t unused)
{
	open_self(&secret);
	count_secrets(&secret, ALL, BOTH_MODES);
	make_secrets();
	become_member();
	job_exec(0);
}

TEST(a_new_program_sees_nothing_of_the_old)
{
	struct worker *process;

	REQUIRE_ROOT();
	pin_to_cpu(0);
	keep_the_lease();
	program_path("look");
	process = start_process();
	worker_begin(process, job_count_secrets_and_exec, 0);
	EXPECT_EQ(0, wait_for_child(process->tid));
}

static volatile bool waiting;

static void job_wait_for_access(uint64_t unused)
{
	waiting = true;
	while (!page_is_readable(&own))
		;
	job_look_here(0);
	sight->own = page_value(&own, 0);
}

static void job_open_self(uint64_t unused)
{
	open_self(&own);
}

static void job_grant_to_a_running_thread(uint64_t unused)
{
	struct worker *thread = start_thread();

	worker_call(thread, job_pin, 1);
	worker_call(thread, job_open_self, 0);
	worker_begin(thread, job_wait_for_access, 0);
	while (!waiting)
		;
	count_on(&own, 0);
	worker_finish(thread);
}

TEST(a_thread_that_gains_access_in_mid_slice_sees_nothing)
{
	struct worker *process;

	REQUIRE_CPUS(2);
	pin_to_cpu(0);
	sight = shared_memory(sizeof(*sight));
	process = start_process();
	pin_to_cpu(1);
	open_self(&secret);
	count_secrets(&secret, ALL, PMUCTR_EVENT_USER);
	make_secrets();
	EXPECT_TRUE(is_blind(process, job_grant_to_a_running_thread, 0));
}

/* Else the tests above might pass for want of anything to see. */
TEST(the_owner_sees_its_secrets_on_every_counter)
{
	struct view view;

	REQUIRE_QUIET_CPU();
	pin_to_cpu(0);
	become_real_time();
	open_self(&secret);
	count_secrets(&secret, ALL, PMUCTR_EVENT_USER);
	make_secrets();
	look_at_counters(&view);
	for (int counter = 0; counter < PMUCTR_MAX_COUNTERS; counter++)
		if (common_counters() >> counter & 1)
			EXPECT_GT(view.events[counter], MOST_OWN_EVENTS);
}

TEST_HARNESS_MAIN
