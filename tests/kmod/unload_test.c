// SPDX-License-Identifier: GPL-2.0
/* The module can go once it is unused, and not before. */
#include "kmod.h"

FIXTURE(unload)
{
	struct context context;
};

FIXTURE_SETUP(unload)
{
	REQUIRE_GUEST("unloading the module");
	open_self(&self->context);
	count_on(&self->context, 0);
}

FIXTURE_TEARDOWN_PARENT(unload)
{
	if (access(PMUCTR_DEVICE, F_OK))
		EXPECT_EQ(0, try_load_module(""));
}

TEST_F(unload, not_while_a_descriptor_is_open)
{
	EXPECT_EQ(EWOULDBLOCK, try_unload_module());
	EXPECT_SPIN(PASSES, count_spin(page_value, &self->context, PASSES));
}

TEST_F(unload, not_while_a_page_is_mapped)
{
	close(self->context.device);
	EXPECT_EQ(EWOULDBLOCK, try_unload_module());
	EXPECT_SPIN(PASSES, count_spin(page_value, &self->context, PASSES));
}

TEST_F(unload, leaves_no_access_to_the_counters)
{
	uint64_t value;

	self->context.hint->reading = 1;
	release(&self->context);
	ASSERT_EQ(0, try_unload_module());
	for (int cpu = 0; cpu < machine_cpu_count(); cpu++) {
		pin_to_cpu(cpu);
		EXPECT_FALSE(try_read_counter(0, &value));
	}
}

TEST_F(unload, at_once_after_use_while_a_former_target_lives)
{
	struct pmuctr_event storm = usual_event(0);
	struct worker *target;
	struct context tool;

	release(&self->context);
	signal(SIGUSR1, SIG_IGN);
	storm.period = 1000;
	pin_to_cpu(0);
	target = start_process();
	worker_call(target, job_pin, 1);
	worker_begin(target, workload_syscall, UINT64_MAX);
	for (int i = 0; i < 3; i++) {
		attach(&tool, target->tid, PMUCTR_OPEN_INHERIT);
		count_on(&tool, 1);
		open_self(&self->context);
		self->context.signal = SIGUSR1;
		configure(&self->context, &storm, 1);
		EXPECT_SPIN(PASSES,
			    count_spin(page_value, &self->context, PASSES));
		release(&tool);
		release(&self->context);
		/* Stopped, it lets the waits inside the kernel pass quickly. */
		kill(target->tid, SIGSTOP);
		reload_module("");
		kill(target->tid, SIGCONT);
	}
	kill_child(target->tid);
}

TEST_HARNESS_MAIN
