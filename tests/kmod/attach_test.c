// SPDX-License-Identifier: GPL-2.0
/* Counting another task, and the right to do so. */
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#include "kmod.h"

#define COPY_OF_SPIN "/tmp/spin-copy"
#define EXEC_PASSES 2000000

static struct context context;

static int try_with_proof(pid_t tid, int proof)
{
	struct pmuctr_open target = { .target = PMUCTR_TARGET_TASK,
				      .id = tid,
				      .proof = proof };

	return try_open(&context, open_device(), target);
}

static struct worker *counted(struct worker *worker)
{
	attach(&context, worker->tid, 0);
	count_on(&context, 0);
	return worker;
}

TEST(a_thread)
{
	struct worker *thread = counted(start_thread());

	worker_call(thread, workload_spin, PASSES);
	workload_spin(3 * PASSES);
	EXPECT_SPIN(PASSES, ioctl_value(&context, 0));
}

TEST(a_process_also_after_its_exit)
{
	struct worker *process = counted(start_process());
	struct pmuctr_counts counts;

	worker_call(process, workload_spin, PASSES);
	EXPECT_SPIN(PASSES, ioctl_value(&context, 0));
	worker_call(process, workload_spin, PASSES);
	end_worker(process);
	counts = read_counts(&context);
	EXPECT_SPIN(2 * PASSES, counts.value[0]);
	EXPECT_EQ(PMUCTR_STATUS_ENDED, counts.status & ~PMUCTR_STATUS_COUNTING);
	EXPECT_EQ(process->tid, counts.tid);
	EXPECT_EQ(ESRCH, try_count_on(&context, 0));
}

TEST(a_process_that_runs_on_another_cpu)
{
	uint64_t passes = machine_is_emulated() ? 10000000 : 300000000;
	struct worker *process = start_process();
	uint64_t last = 0, value;
	int rises = 0;

	REQUIRE_CPUS(2);
	pin_to_cpu(0);
	worker_call(process, job_pin, 1);
	worker_begin(counted(process), workload_spin, passes);
	for (int i = 0; i < 100; i++) {
		usleep(20);
		value = ioctl_value(&context, 0);
		ASSERT_GE(value, last);
		rises += value > last;
		last = value;
	}
	worker_finish(process);
	/* Far more often than it can have been switched out. */
	EXPECT_GT(rises, machine_is_parallel() ? 0 : 50);
	EXPECT_SPIN(passes, ioctl_value(&context, 0));
}

static atomic_uint *loops_done;

static void job_loop_forever(uint64_t passes)
{
	for (;;) {
		workload_spin(passes);
		atomic_fetch_add(loops_done, 1);
	}
}

/* No span of time will do: a CPU may get no turn in it. */
static void wait_for_a_whole_loop(void)
{
	unsigned int partial = atomic_load(loops_done) + 1;

	while (atomic_load(loops_done) <= partial)
		sleep_ms(1);
}

TEST(start_and_stop_take_effect_while_it_runs)
{
	struct worker *process;
	uint64_t last;

	loops_done = shared_memory(sizeof(*loops_done));
	process = start_process();
	pin_to_cpu(0);
	worker_call(process, job_pin, 1);
	worker_begin(process, job_loop_forever, PASSES);
	wait_for_a_whole_loop();
	counted(process);
	wait_for_a_whole_loop();
	last = stop_counts(&context).value[0];
	wait_for_a_whole_loop();
	EXPECT_GT(last, PASSES);
	EXPECT_EQ(last, ioctl_value(&context, 0));
	kill_child(process->tid);
}

static void job_run_child(uint64_t passes)
{
	struct worker *child = start_process();

	worker_call(child, workload_spin, passes);
	end_worker(child);
}

TEST(children_are_left_out)
{
	worker_call(counted(start_process()), job_run_child, PASSES);
	EXPECT_SPIN_PLUS(0, TASK_OVERHEAD, ioctl_value(&context, 0));
}

TEST(counting_goes_on_through_exec)
{
	struct pmuctr_counts counts;
	struct worker *process;

	program_path("spin");
	process = counted(start_process());
	worker_call(process, workload_spin, EXEC_PASSES);
	worker_begin(process, job_exec, EXEC_PASSES);
	ASSERT_EQ(0, wait_for_child(process->tid));
	counts = read_counts(&context);
	EXPECT_SPIN_PLUS(2 * EXEC_PASSES, EXEC_OVERHEAD, counts.value[0]);
	EXPECT_FALSE(counts.status & PMUCTR_STATUS_REVOKED);
	EXPECT_STREQ("spin", counts.name);
}

TEST(start_at_exec)
{
	struct worker *process;
	struct context rival;

	program_path("spin");
	process = start_process();
	attach(&context, process->tid, 0);
	context.flags = PMUCTR_CONFIG_ON_EXEC;
	count_on(&context, 0);
	worker_call(process, workload_spin, EXEC_PASSES);
	EXPECT_EQ(0, ioctl_value(&context, 0));
	attach(&rival, process->tid, 0);
	EXPECT_EQ(ENOSPC, try_count_on(&rival, 0));
	worker_begin(process, job_exec, EXEC_PASSES);
	ASSERT_EQ(0, wait_for_child(process->tid));
	EXPECT_SPIN_PLUS(EXEC_PASSES, EXEC_OVERHEAD, ioctl_value(&context, 0));
}

TEST(not_a_zombie)
{
	struct worker *process = start_process();
	int proof = open_proof(process->tid);
	siginfo_t info;

	worker_begin(process, NULL, 0);
	ASSERT_EQ(0, waitid(P_PID, process->tid, &info, WEXITED | WNOWAIT));
	EXPECT_EQ(ESRCH, try_with_proof(process->tid, proof));
}

TEST(a_member_may_count_their_own_process)
{
	REQUIRE_ROOT();
	become_member();
	worker_call(counted(start_process()), workload_spin, PASSES);
	EXPECT_SPIN(PASSES, ioctl_value(&context, 0));
}

TEST(only_the_targets_auxv_is_proof)
{
	struct worker *target = start_process(), *other = start_process();
	char path[64];

	EXPECT_EQ(EACCES, try_with_proof(target->tid, -1));
	EXPECT_NE(0, try_with_proof(target->tid, 9999));
	EXPECT_EQ(EACCES, try_with_proof(target->tid, open_proof(other->tid)));
	EXPECT_EQ(EACCES, try_with_proof(target->tid, open_proof(getpid())));
	EXPECT_EQ(EACCES, try_with_proof(target->tid, open_device()));
	snprintf(path, sizeof(path), "/proc/%d/status", target->tid);
	EXPECT_EQ(EACCES, try_with_proof(target->tid, open(path, O_RDONLY)));
	EXPECT_EQ(EACCES, try_with_proof(target->tid, memfd_create("auxv", 0)));
	/* O_PATH opens without the kernel's check. */
	snprintf(path, sizeof(path), "/proc/%d/auxv", target->tid);
	EXPECT_NE(0, try_with_proof(target->tid, open(path, O_PATH)));
	EXPECT_EQ(0, try_with_proof(target->tid, open(path, O_RDONLY)));
}

TEST(proof_from_other_credentials_is_void)
{
	struct worker *roots = start_process();
	int proof = open_proof(roots->tid);

	REQUIRE_ROOT();
	become_member();
	EXPECT_EQ(EACCES, try_with_proof(roots->tid, proof));
	EXPECT_EQ(EACCES, try_attach(&context, roots->tid, 0));
	end_worker(roots);
}

TEST(not_a_kernel_thread)
{
	REQUIRE_GUEST("task 2 to be the kernel's");
	become_member();
	EXPECT_EQ(EACCES, try_attach(&context, 2, 0));
}

static void job_become_undumpable(uint64_t unused)
{
	MUST(!prctl(PR_SET_DUMPABLE, 0));
}

TEST(not_a_process_that_forbids_tracing)
{
	struct worker *process;

	REQUIRE_ROOT();
	become_member();
	process = start_process();
	worker_call(process, job_become_undumpable, 0);
	EXPECT_EQ(EACCES, try_attach(&context, process->tid, 0));
}

FIXTURE(guarded_program){};

FIXTURE_VARIANT(guarded_program)
{
	mode_t mode;
};

FIXTURE_VARIANT_ADD(guarded_program, set_uid){ 04755 };
FIXTURE_VARIANT_ADD(guarded_program, set_gid){ 02755 };
FIXTURE_VARIANT_ADD(guarded_program, unreadable){ 0711 };

FIXTURE_SETUP(guarded_program)
{
	char *path = program_path("spin");
	int from, to;

	REQUIRE_GUEST("a set-uid program");
	from = open(path, O_RDONLY);
	to = creat(COPY_OF_SPIN, 0700);
	ASSERT_GT(sendfile(to, from, NULL, INT_MAX), 0);
	ASSERT_EQ(0, fchown(to, OUTSIDER_UID, OUTSIDER_UID));
	ASSERT_EQ(0, fchmod(to, variant->mode));
	close(to);
	snprintf(path, PATH_MAX, COPY_OF_SPIN);
	become_member();
}

FIXTURE_TEARDOWN_PARENT(guarded_program)
{
	unlink(COPY_OF_SPIN);
}

TEST_F(guarded_program, ends_the_count)
{
	struct worker *process = counted(start_process());
	struct pmuctr_counts counts;

	worker_call(process, workload_spin, PASSES);
	worker_begin(process, job_exec, EXEC_PASSES);
	ASSERT_EQ(0, wait_for_child(process->tid));
	counts = read_counts(&context);
	EXPECT_SPIN_PLUS(PASSES, TASK_OVERHEAD, counts.value[0]);
	EXPECT_TRUE(counts.status & PMUCTR_STATUS_REVOKED);
}

TEST_F(guarded_program, is_not_started_at_exec)
{
	struct worker *process = start_process();

	attach(&context, process->tid, PMUCTR_OPEN_INHERIT);
	context.flags = PMUCTR_CONFIG_ON_EXEC;
	count_on(&context, 0);
	worker_begin(process, job_exec, EXEC_PASSES);
	ASSERT_EQ(0, wait_for_child(process->tid));
	EXPECT_EQ(0, ioctl_value(&context, 0));
	EXPECT_TRUE(read_counts(&context).status & PMUCTR_STATUS_REVOKED);
}

TEST_F(guarded_program, voids_an_earlier_proof_and_a_stopped_context)
{
	struct worker *process = start_process();
	int proof = open_proof(process->tid);
	char nothing;

	attach(&context, process->tid, 0);
	worker_begin(process, job_exec, UINT64_MAX);
	/* The exec closes the gate. */
	ASSERT_EQ(0, read(process->finished.ends[0], &nothing, 1));
	sleep_ms(machine_is_parallel() ? 200 : 5);
	EXPECT_EQ(ESRCH, try_count_on(&context, 0));
	EXPECT_EQ(EACCES, try_with_proof(process->tid, proof));
	kill_child(process->tid);
}

TEST_HARNESS_MAIN
