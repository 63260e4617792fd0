// SPDX-License-Identifier: GPL-2.0
/* The sets of <linux/pmuctr_kernel.h>, through client.ko. */
#include <errno.h>

#include "client.h"
#include "kmod.h"
#include "view.h"

#define BOTH_MODES (PMUCTR_EVENT_USER | PMUCTR_EVENT_KERNEL)
#define WATCHDOG "/proc/sys/kernel/nmi_watchdog"
#define KTHREADD 2
#define DOZES 100

/* As in the kernel's header, and in the client's "tally". */
enum {
	RESTING = 1,
	INSTRUCTIONS = 1,
	BRANCHES = 3
};

enum {
	IN_SWITCH,
	IN_INTERRUPT,
	IN_NMI,
	WERE_RESTING,
	FAULTS
};

FIXTURE(set)
{
	struct context context;
};

FIXTURE_SETUP(set)
{
	REQUIRE_CLIENT();
	load_client();
	pin_to_cpu(0);
}

FIXTURE_TEARDOWN_PARENT(set)
{
	unload_client();
	set_cpu_online(1, true);
}

/* Nanoseconds between two interrupts of the storm. */
static int storm_pause(void)
{
	return machine_has_debug_kernel() ? 400000 : 20000;
}

static int64_t open_named(int count, int64_t architectural, int64_t vendor,
			  int64_t code, int64_t counters)
{
	return call_client(
		       (struct client_call){ .job = "open-named",
					     .argument = count,
					     .result = { architectural, vendor,
							 code, counters } })
		.status;
}

TEST_F(set, a_read_is_exact_for_a_task_and_for_each_cpu)
{
	ASSERT_EQ(0, client("open-task", gettid()).status);
	EXPECT_EQ(9, client("difference", 0).result[0]);
	client("close", 0);
	ASSERT_EQ(0, client("open", 0).status);
	for (int cpu = 0; cpu < machine_cpu_count(); cpu++) {
		pin_to_cpu(cpu);
		EXPECT_EQ(9, client("difference", 0).result[0]);
	}
	EXPECT_EQ(-EINVAL, client("read", 3).status);
}

TEST_F(set, an_event_is_a_constant_or_a_code)
{
	struct pmuctr_event branches;

	REQUIRE_EVENT(COUNT_BRANCHES);
	branches = general_event(COUNT_BRANCHES, 0);
	ASSERT_EQ(0, open_named(1, BRANCHES, 0, 0, 0));
	EXPECT_EQ(3, client("difference", 0).result[0]);
	client("close", 0);
	ASSERT_EQ(0, open_named(2, 0, pmu_info()->vendor, branches.code, 3));
	EXPECT_EQ(3, client("difference", 0).result[0]);
}

TEST_F(set, what_cannot_be_counted_is_refused)
{
	int vendor = pmu_info()->vendor;

	EXPECT_EQ(-EINVAL, open_named(0, INSTRUCTIONS, 0, 0, 0));
	EXPECT_EQ(-EINVAL, open_named(9, INSTRUCTIONS, 0, 0, 0));
	EXPECT_EQ(-EINVAL, open_named(1, 99, 0, 0, 0));
#ifdef __riscv
	EXPECT_EQ(-EOPNOTSUPP, open_named(1, 0, vendor, 1LL << 62, 1));
#else
	EXPECT_EQ(-EINVAL, open_named(1, 0, vendor, 1 << 22, 1));
#endif
	EXPECT_EQ(-EOPNOTSUPP, open_named(1, 0, vendor % 3 + 1, 0x08, 1));
	EXPECT_EQ(-EOPNOTSUPP, open_named(1, 0, vendor, 0x08, 1 << 30));
	EXPECT_EQ(-EINVAL, open_named(1, 0, vendor, 0x08, 0));
	/* A common event that the PMU lacks would read 0. */
	if (vendor == PMUCTR_VENDOR_ARM && ~pmu_info()->kinds[0].events[0])
		EXPECT_EQ(-EOPNOTSUPP,
			  open_named(1, 0, vendor,
				     __builtin_ctzll(
					     ~pmu_info()->kinds[0].events[0]),
				     1));
	EXPECT_EQ(-ENOSPC, open_named(2, 0, vendor, 0x08, 1));
	EXPECT_FALSE(pmu_is_leased());
}

static void job_doze(uint64_t count)
{
	client("doze", (int64_t)count);
}

static void job_read_own(uint64_t unused)
{
	MUST(!client("read", 2).status);
}

TEST_F(set, a_task_is_counted_alone_and_read_from_elsewhere)
{
	struct worker *worker = start_process();
	struct client_call first, second;

	ASSERT_EQ(0, client("open-task", worker->tid).status);
	worker_call(worker, job_doze, DOZES);
	worker_call(worker, job_read_own, 0);
	sleep_ms(10);
	first = client("read", 2);
	client("doze", DOZES);
	second = client("fetch", -1);
	EXPECT_EQ(RESTING, first.status);
	EXPECT_GT(first.result[0], DOZES * 10000);
	EXPECT_EQ(first.result[0], second.result[0]);

	end_worker(worker);
	EXPECT_EQ(RESTING, client("read", 2).status);
	EXPECT_GT(client("read", 2).result[0], first.result[0]);
}

TEST_F(set, a_task_that_runs_elsewhere_is_out_of_reach)
{
	pid_t neighbour;

	REQUIRE_CPUS(2);
	neighbour = start_busy_neighbour(1);
	ASSERT_EQ(0, client("open-task", neighbour).status);
	EXPECT_EQ(-EBUSY, client("read", 2).status);
	EXPECT_EQ(0, client("fetch", -1).status);
	kill_child(neighbour);
}

TEST_F(set, a_kernel_thread_is_a_target)
{
	EXPECT_EQ(0, client("open-task", KTHREADD).status);
	EXPECT_EQ(RESTING, client("read", 2).status);
}

/* Before pmuctr's own probe, and after it. */
TEST_F(set, reads_are_right_in_the_scheduler_and_in_interrupts)
{
	struct client_call tally;

	ASSERT_EQ(0, client("open-task", gettid()).status);
	for (int priority = 5; priority <= 15; priority += 10) {
		ASSERT_EQ(0, client("watch", priority).status);
		client("storm", 5L * storm_pause());
		client("doze", DOZES);
		client("storm", 0);
	}
	tally = client("tally", 0);
	EXPECT_GE(tally.result[IN_SWITCH], 2 * DOZES);
	EXPECT_GE(tally.result[IN_INTERRUPT], 10);
	EXPECT_GT(tally.result[WERE_RESTING], 0);
	EXPECT_EQ(0, tally.result[FAULTS]);
}

#ifdef __x86_64__
TEST_F(set, reads_are_right_in_nmis_inside_the_switch)
{
	struct client_call inside, tally;
	long watchdog;

	REQUIRE(!machine_has_debug_kernel(),
		"a kernel that leaves NMIs quickly");
	MUST(read_setting(WATCHDOG, &watchdog));
	MUST(write_setting(WATCHDOG, "0"));
	client("nmis", 1);
	EXPECT_EQ(0, client("open-task", gettid()).status);
	client("watch", 5);
	client("nmis", 2);
	client("doze", 4L * DOZES);
	client("watch", 0);
	tally = client("tally", 0);
	EXPECT_EQ(0, client("read", 2).status);
	client("close", 0);
	inside = client("nmis", 0);
	write_setting(WATCHDOG, watchdog ? "1" : "0");

	TH_LOG("%lld NMIs, %lld in a start and %lld in a stop",
	       tally.result[IN_NMI], inside.result[0], inside.result[1]);
	EXPECT_GE(inside.result[0], 10);
	EXPECT_GE(inside.result[1], 10);
	EXPECT_EQ(0, tally.result[FAULTS]);
}
#endif

TEST_F(set, counts_go_past_32_bits)
{
	const int64_t leap = 1 << 30, leaps = 9;
	int64_t gain;

	REQUIRE_EMULATOR("leaps");
	ASSERT_EQ(0, client("open", BOTH_MODES).status);
	gain = -client("read", 2).result[0];
	for (int i = 0; i < leaps; i++) {
		emulator_leap(leap);
		workload_spin(1000);
	}
	gain += client("read", 2).result[0];
	EXPECT_EQ(leaps, gain / leap);
}

TEST_F(set, it_shares_the_counters_with_user_space)
{
	struct pmuctr_event events[PMUCTR_MAX_EVENTS];
	int count = general_counters();

	open_self(&self->context);
	count_on(&self->context, count - 1);
	ASSERT_EQ(0, open_named(2, 0, pmu_info()->vendor, usual_event(0).code,
				UINT32_MAX));
	EXPECT_EQ(9, client("difference", 0).result[0]);
	EXPECT_SPIN(PASSES, count_spin(ioctl_value, &self->context, PASSES));
	EXPECT_EQ(ENOSPC, try_count_on(&self->context, count - 2));
	client("close", 0);

	for (int i = 0; i < count; i++)
		events[i] = usual_event(i);
	configure(&self->context, events, count);
	EXPECT_EQ(-ENOSPC, open_named(1, 0, pmu_info()->vendor,
				      usual_event(0).code, UINT32_MAX));
}

static struct view *seen;
static struct context reader_context;

static void job_count_and_look(uint64_t unused)
{
	if (!reader_context.page) {
		become_member();
		open_self(&reader_context);
	}
	count_on(&reader_context, 0);
	look_at_counters(seen);
}

static void job_look(uint64_t unused)
{
	look_at_counters(seen);
}

TEST_F(set, no_count_of_the_kernel_reaches_a_user)
{
	struct worker *member;

	seen = shared_memory(sizeof(*seen));
	member = start_process();
	for (int of_task = 0; of_task < 2; of_task++) {
		worker_call(member, job_count_and_look, 0);
		ASSERT_TRUE(has_access(seen));
		ASSERT_EQ(0, of_task ? client("open-task", member->tid).status :
				       client("open", 0).status);
		worker_call(member, job_doze, DOZES);
		worker_call(member, job_look, 0);
		EXPECT_EQ(0, seen->readable);
		worker_call(member, job_count_and_look, 0);
		EXPECT_EQ(0, seen->readable);

		client("close", 0);
		worker_call(member, job_count_and_look, 0);
		ASSERT_TRUE(has_access(seen));
		/* Its own are far fewer than a tenth of the dozes'. */
		EXPECT_TRUE(shows_at_most(seen, DOZES * 1000));
	}
}

TEST_F(set, a_client_may_unload_with_its_set_open)
{
	int lines = log_lines_with("has left open");

	ASSERT_EQ(0, client("open", 0).status);
	EXPECT_EQ(EWOULDBLOCK, try_unload_module());
	unload_client();
	EXPECT_EQ(lines + 1, log_lines_with("has left open"));
	EXPECT_FALSE(pmu_is_leased());
	reload_module("");
}

TEST_F(set, cpus_may_come_and_go)
{
	int64_t before;

	REQUIRE_CPUS(2);
	MUST(set_cpu_online(1, false));
	ASSERT_EQ(0, client("open", 0).status);
	EXPECT_EQ(0, client("fetch", machine_cpu(1)).result[0]);
	for (int i = 0; i < 3; i++) {
		before = client("fetch", machine_cpu(1)).result[0];
		MUST(set_cpu_online(1, true));
		pin_to_cpu(1);
		EXPECT_EQ(9, client("difference", 0).result[0]);
		EXPECT_GT(client("read", 2).result[0], before);
		pin_to_cpu(0);
		MUST(set_cpu_online(1, false));
	}
	EXPECT_EQ(0, client("fetch", -1).status);
	EXPECT_EQ(-EINVAL, client("fetch", 100000).status);
}

TEST_HARNESS_MAIN
