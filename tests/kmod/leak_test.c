// SPDX-License-Identifier: GPL-2.0
/* What one process counts cannot be read from the counters by another. */
#include "kmod.h"

/* All counters but 0, as a process sees them; 0 where it may not look. */
struct view {
	uint64_t value[PMUCTR_MAX_COUNTERS];
};

static struct view *view;
static struct context own;
static struct worker *second_thread;

static void job_look(uint64_t unused)
{
	*view = (struct view){};
	for (int counter = 1; counter < PMUCTR_MAX_COUNTERS; counter++)
		if (common_counters() >> counter & 1)
			try_read_counter(counter, &view->value[counter]);
}

static void job_count_self(uint64_t unused)
{
	open_self(&own);
	count_on(&own, 0);
	MUST(page_is_readable(&own));
}

static void job_stall_and_stop(uint64_t unused)
{
	own.hint->reading = 1;
	stop_counts(&own);
}

static void job_look_from_second_thread(uint64_t unused)
{
	if (!second_thread)
		second_thread = start_thread();
	worker_call(second_thread, job_look, 0);
}

static void job_fork_and_look(uint64_t unused)
{
	struct worker *child = start_process();

	worker_call(child, job_look, 0);
	end_worker(child);
}

FIXTURE(onlooker)
{
	struct worker *process;
};

FIXTURE_VARIANT(onlooker)
{
	bool counts, stalls;
	job *look;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(onlooker, without_context) { false, false, job_look };
FIXTURE_VARIANT_ADD(onlooker, counting) { true, false, job_look };
FIXTURE_VARIANT_ADD(onlooker, stalled) { true, true, job_look };
FIXTURE_VARIANT_ADD(onlooker, second_thread) { true, false, job_look_from_second_thread };
FIXTURE_VARIANT_ADD(onlooker, forked_child) { true, false, job_fork_and_look };
/* clang-format on */

FIXTURE_SETUP(onlooker)
{
	REQUIRE_ROOT();
	pin_to_cpu(0);
	view = shared_memory(sizeof(*view));
	self->process = start_process();
	worker_call(self->process, job_become_user, MEMBER_UID);
	if (variant->counts)
		worker_call(self->process, job_count_self, 0);
	if (variant->stalls)
		worker_call(self->process, job_stall_and_stop, 0);
}

FIXTURE_TEARDOWN(onlooker)
{
	kill_child(self->process->tid);
}

/* On every counter but the onlooker's own. */
static int try_count_secrets(struct context *context, __u16 modes)
{
	int dedicated = dedicated_counter(COUNT_CYCLES), count = 0;
	struct pmuctr_event events[PMUCTR_MAX_EVENTS];

	for (int counter = 1; counter < general_counters(); counter++)
		events[count++] = usual_event(counter);
	if (dedicated >= 0)
		events[count++] = dedicated_event(dedicated);
	for (int i = 0; i < count; i++)
		events[i].flags = modes;
	return try_configure(context, events, count);
}

static struct view look(struct worker *process, job *how)
{
	worker_call(process, how, 0);
	return *view;
}

#define EXPECT_SAME_VIEW(first, second)               \
	for (int i = 0; i < PMUCTR_MAX_COUNTERS; i++) \
	EXPECT_EQ((first).value[i], (second).value[i])

TEST_F(onlooker, sees_nothing_of_a_running_process)
{
	struct view first, second;
	struct context secret;

	open_self(&secret);
	ASSERT_EQ(0, try_count_secrets(&secret, PMUCTR_EVENT_USER));
	first = look(self->process, variant->look);
	workload_spin(PASSES);
	second = look(self->process, variant->look);
	EXPECT_SAME_VIEW(first, second);
	EXPECT_GT(page_value(&secret, 0), PASSES / 10);
}

TEST_F(onlooker, sees_nothing_that_was_left_behind)
{
	struct view views[2];
	struct context secret;

	for (int round = 0; round < 2; round++) {
		open_self(&secret);
		ASSERT_EQ(0, try_count_secrets(&secret, PMUCTR_EVENT_USER));
		workload_spin(PASSES << round);
		release(&secret);
		views[round] = look(self->process, variant->look);
	}
	EXPECT_SAME_VIEW(views[0], views[1]);
}

TEST_F(onlooker, sees_nothing_of_a_cpu)
{
	struct view first, second;
	struct context secret;

	open_cpu(&secret, 0);
	ASSERT_EQ(variant->stalls ? EAGAIN : 0,
		  try_count_secrets(&secret, PMUCTR_EVENT_USER));
	first = look(self->process, variant->look);
	workload_spin(PASSES);
	second = look(self->process, variant->look);
	EXPECT_SAME_VIEW(first, second);
}

TEST_F(onlooker, sees_nothing_of_its_own_kernel_mode)
{
	struct view first, second;
	struct context secret;

	attach(&secret, self->process->tid, PMUCTR_OPEN_INHERIT);
	ASSERT_EQ(variant->stalls ? EAGAIN : 0,
		  try_count_secrets(&secret, PMUCTR_EVENT_KERNEL));
	first = look(self->process, variant->look);
	second = look(self->process, variant->look);
	EXPECT_SAME_VIEW(first, second);
}

/* The onlookers above would see a counter if it were open to them. */
TEST(a_thread_does_see_its_own_counters)
{
	struct view first;

	view = shared_memory(sizeof(*view));
	open_self(&own);
	ASSERT_EQ(0, try_count_secrets(&own, PMUCTR_EVENT_USER));
	job_look(0);
	first = *view;
	job_look(0);
	EXPECT_NE(first.value[1], view->value[1]);
}

TEST(a_context_made_while_a_cpu_is_counted_has_no_access)
{
	struct context secret;
	uint64_t value;

	REQUIRE_ROOT();
	pin_to_cpu(0);
	open_cpu(&secret, 0);
	count_on(&secret, 1);
	become_member();
	open_self(&own);
	count_on(&own, 0);
	EXPECT_FALSE(page_is_readable(&own));
	EXPECT_FALSE(try_read_counter(1, &value));
	EXPECT_SPIN(PASSES, count_spin(ioctl_value, &own, PASSES));

	release(&secret);
	count_on(&own, 0);
	EXPECT_SPIN(PASSES, count_spin(page_value, &own, PASSES));
}

TEST_HARNESS_MAIN
