// SPDX-License-Identifier: GPL-2.0
/* Kernel mode, CPUs and registers are for those with the capability. */
#include <fcntl.h>
#include <linux/capability.h>
#include <sched.h>
#include <sys/syscall.h>

#include "kmod.h"

#define ALLOW_KERNEL PARAMETERS "allow_kernel"
#define CALLS 1000
/* No kernel gets in and out of a system call with fewer instructions. */
#define LEAST_PER_CALL 40

FIXTURE(privilege)
{
	struct context context;
	struct pmuctr_event kernel;
};

FIXTURE_SETUP(privilege)
{
	REQUIRE_ROOT();
	open_self(&self->context);
	self->kernel = usual_event(0);
	self->kernel.flags = PMUCTR_EVENT_KERNEL;
}

FIXTURE_TEARDOWN_PARENT(privilege)
{
	if (machine_is_emulated())
		write_setting(ALLOW_KERNEL, "0");
}

static __u32 rights(void)
{
	struct pmuctr_info info;

	MUST(!request(open_device(), PMUCTR_IOC_INFO, &info));
	return info.flags & (PMUCTR_INFO_KERNEL | PMUCTR_INFO_CPU);
}

static void keep_only(int capability)
{
	struct __user_cap_header_struct header = {
		.version = _LINUX_CAPABILITY_VERSION_3
	};
	struct __user_cap_data_struct sets[2] = {};

	sets[CAP_TO_INDEX(capability)].effective = CAP_TO_MASK(capability);
	sets[CAP_TO_INDEX(capability)].permitted = CAP_TO_MASK(capability);
	MUST(!syscall(SYS_capset, &header, sets));
}

static int try_registers(void)
{
	struct pmuctr_registers question = { .cpu = machine_cpu(0) };

	return request(open_device(), PMUCTR_IOC_REGISTERS, &question);
}

TEST_F(privilege, the_modes_add_up)
{
	struct pmuctr_event events[] = { self->kernel, usual_event(1),
					 usual_event(2) };
	uint64_t kernel, user, both;
	struct pmuctr_counts counts;

	REQUIRE_COUNTERS(3);
	REQUIRE_EVENT(COUNT_INSTRUCTIONS);
	events[2].flags |= PMUCTR_EVENT_KERNEL;
	configure(&self->context, events, 3);
	workload_spin(10 * PASSES);
	workload_syscall(CALLS);
	counts = stop_counts(&self->context);
	kernel = counts.value[0];
	user = counts.value[1];
	both = counts.value[2];

	EXPECT_COUNT(COUNT_INSTRUCTIONS,
		     10 * PASSES * SPIN_INSTRUCTIONS +
			     CALLS * SYSCALL_INSTRUCTIONS,
		     CALL_OVERHEAD, user);
	EXPECT_GT(kernel, CALLS * LEAST_PER_CALL);
	/* 1%: counters are started and stopped in turn, in kernel mode. */
	EXPECT_LT(llabs((long long)(kernel + user - both)), both / 100);
}

TEST_F(privilege, an_outsider_cannot_open_the_device)
{
	REQUIRE_GUEST("a device of known group");
	become_outsider();
	EXPECT_EQ(-1, open(PMUCTR_DEVICE, O_RDONLY));
	EXPECT_EQ(EACCES, errno);
}

TEST_F(privilege, a_member_counts_user_mode_only)
{
	struct context cpu;

	REQUIRE_GUEST("the module's default parameters");
	become_member();
	EXPECT_EQ(0, rights());
	EXPECT_EQ(EACCES, try_open_cpu(&cpu, 0));
	EXPECT_EQ(EACCES, try_registers());
	count_on(&self->context, 0);
	EXPECT_EQ(EACCES, try_configure(&self->context, &self->kernel, 1));
	EXPECT_SPIN(PASSES, count_spin(page_value, &self->context, PASSES));
}

TEST_F(privilege, is_checked_on_each_call)
{
	struct context cpu;

	REQUIRE_GUEST("the module's default parameters");
	open_cpu(&cpu, 0);
	configure(&self->context, &self->kernel, 1);
	become_member();
	EXPECT_EQ(EACCES, try_configure(&self->context, &self->kernel, 1));
	EXPECT_EQ(EACCES, try_count_on(&cpu, 1));
}

TEST_F(privilege, a_context_may_keep_the_right_to_kernel_mode_that_it_used)
{
	struct context unused, cpu;

	REQUIRE_GUEST("the module's default parameters");
	open_self(&unused);
	count_on(&unused, 1);
	configure(&self->context, &self->kernel, 1);
	stop_counts(&self->context);
	open_cpu(&cpu, 0);
	configure(&cpu, &self->kernel, 1);
	stop_counts(&cpu);
	become_member();

	unused.flags |= PMUCTR_CONFIG_SAME_RIGHTS;
	EXPECT_EQ(EACCES, try_configure(&unused, &self->kernel, 1));
	cpu.flags |= PMUCTR_CONFIG_SAME_RIGHTS;
	EXPECT_EQ(EACCES, try_configure(&cpu, &self->kernel, 1));
	self->context.flags |= PMUCTR_CONFIG_SAME_RIGHTS;
	ASSERT_EQ(0, try_configure(&self->context, &self->kernel, 1));
	workload_syscall(CALLS);
	EXPECT_GT(page_value(&self->context, 0), CALLS * LEAST_PER_CALL);
}

TEST_F(privilege, a_refused_configuration_earns_no_right)
{
	struct context holder;

	REQUIRE_GUEST("the module's default parameters");
	open_self(&holder);
	count_on(&holder, 0);
	self->context.flags |= PMUCTR_CONFIG_SAME_RIGHTS;
	ASSERT_EQ(ENOSPC, try_configure(&self->context, &self->kernel, 1));
	stop_counts(&holder);
	become_member();
	EXPECT_EQ(EACCES, try_configure(&self->context, &self->kernel, 1));
}

TEST_F(privilege, cap_perfmon_is_enough_for_all_but_registers)
{
	struct context cpu;

	keep_only(CAP_PERFMON);
	EXPECT_EQ(PMUCTR_INFO_KERNEL | PMUCTR_INFO_CPU, rights());
	EXPECT_EQ(0, try_configure(&self->context, &self->kernel, 1));
	ASSERT_EQ(0, try_open_cpu(&cpu, 0));
	EXPECT_EQ(0, try_count_on(&cpu, 1));
	EXPECT_EQ(EACCES, try_registers());
}

static void job_keep_only(uint64_t capability)
{
	keep_only((int)capability);
}

TEST_F(privilege, a_count_ends_when_exec_gives_root_its_capabilities_back)
{
	struct pmuctr_counts counts;
	struct worker *process;
	struct context other;

	program_path("spin");
	process = start_process();
	worker_call(process, job_keep_only, CAP_KILL);
	keep_only(CAP_KILL);
	attach(&other, process->tid, 0);
	count_on(&other, 0);
	worker_begin(process, job_exec, PASSES);
	ASSERT_EQ(0, wait_for_child(process->tid));
	counts = read_counts(&other);
	EXPECT_SPIN_PLUS(0, TASK_OVERHEAD, counts.value[0]);
	EXPECT_TRUE(counts.status & PMUCTR_STATUS_REVOKED);
}

TEST_F(privilege, root_of_a_user_namespace_has_none)
{
	struct context cpu;

	REQUIRE_GUEST("the module's default parameters");
	REQUIRE(!unshare(CLONE_NEWUSER), "user namespaces");
	EXPECT_EQ(0, rights());
	EXPECT_EQ(EACCES, try_configure(&self->context, &self->kernel, 1));
	EXPECT_EQ(EACCES, try_open_cpu(&cpu, 0));
	EXPECT_EQ(EACCES, try_registers());
}

TEST_F(privilege, allow_kernel_opens_kernel_mode_but_not_cpus)
{
	struct context cpu;

	REQUIRE_GUEST("changing the module's parameters");
	ASSERT_TRUE(write_setting(ALLOW_KERNEL, "1"));
	become_member();
	EXPECT_EQ(PMUCTR_INFO_KERNEL, rights());
	EXPECT_EQ(EACCES, try_open_cpu(&cpu, 0));
	configure(&self->context, &self->kernel, 1);
	workload_syscall(CALLS);
	EXPECT_GT(page_value(&self->context, 0), CALLS * LEAST_PER_CALL);
}

TEST_F(privilege, registers_show_a_running_event_and_its_owner)
{
	static struct pmuctr_register registers[PMUCTR_MAX_REGISTERS];
	struct pmuctr_registers question = { machine_cpu(0), 1,
					     (uintptr_t)registers };
	int device = self->context.device, found = 0;

	pin_to_cpu(0);
	count_on(&self->context, 1);
	ASSERT_EQ(0, request(device, PMUCTR_IOC_REGISTERS, &question));
	ASSERT_GE(question.count, 2 * general_counters());
	ASSERT_LE(question.count, PMUCTR_MAX_REGISTERS);
	EXPECT_STREQ("", registers[1].name);

	ASSERT_EQ(0, request(device, PMUCTR_IOC_REGISTERS, &question));
	for (__u32 i = 0; i < question.count; i++) {
		const struct pmuctr_register *one = &registers[i];

		EXPECT_STRNE("", one->name);
		if (one->role != PMUCTR_REGISTER_SELECT || one->counter != 1)
			continue;
		found++;
		EXPECT_EQ(usual_event(1).code,
			  one->value & pmu_info()->kinds[0].code_mask);
		EXPECT_EQ(getpid(), one->owner);
		EXPECT_EQ(gettid(), one->target);
	}
	EXPECT_EQ(1, found);
}

TEST_HARNESS_MAIN
