// SPDX-License-Identifier: GPL-2.0
/* What a thread does with its own set without entering the kernel. */
#include <elf.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>

#include "sets.h"
#include "support.h"

#define MOST_EVENTS 12

static void forbid_system_calls(void)
{
	struct sock_filter only_exit[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
			 offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
	};
	struct sock_fprog program = { ARRAY_SIZE(only_exit), only_exit };

	MUST(!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
	MUST(!prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program));
}

static void live_once(int *events, int count)
{
	long long values[2] = { 0 };
	int set = PAPI_NULL;

	CALL(PAPI_create_eventset(&set));
	CALL(PAPI_add_events(set, events, count));
	for (int i = 0; i < 2; i++) {
		CALL(PAPI_start(set));
		CALL(PAPI_read(set, values));
		CALL(PAPI_reset(set));
		CALL(PAPI_accum(set, values));
		CALL(PAPI_stop(set, NULL));
	}
	destroy_set(set);
}

TEST(a_loaded_configuration_needs_no_system_call)
{
	int events[] = { PAPI_TOT_INS, PAPI_TOT_CYC };
	pid_t child;

	REQUIRE(prctl(PR_GET_SECCOMP) >= 0, "seccomp");
	child = fork_child();
	if (!child) {
		destroy_set(empty_set());
		live_once(events, 2);
		forbid_system_calls();
		live_once(events, 2);
		syscall(SYS_exit_group, 0);
	}
	EXPECT_EQ(0, wait_for_child(child));
}

/* Exits with 0 if both reads make no system call and see the loop. */
static void read_sealed(int set)
{
	long long first[MOST_EVENTS], second[MOST_EVENTS], third[MOST_EVENTS];
	int count = PAPI_num_events(set);

	CALL(PAPI_start(set));
	CALL(PAPI_read(set, first));
	CALL(pmuctr_read(set, first, count));
	forbid_system_calls();
	CALL(PAPI_read(set, first));
	workload_spin(PASSES);
	CALL(pmuctr_read(set, second, count));
	workload_spin(PASSES);
	CALL(PAPI_read(set, third));
	syscall(SYS_exit_group,
		second[0] - first[0] < SPUN || third[0] - second[0] < SPUN);
}

/* @make returns a set whose first event is the instructions. */
static int status_of_sealed_reads(int (*make)(void))
{
	pid_t child = fork_child();

	if (!child)
		read_sealed(make());
	return wait_for_child(child);
}

static int with_a_derived_preset(void)
{
	int set = SET_OF(PAPI_TOT_INS), code = PAPI_PRESET_MASK;
	PAPI_event_info_t info;

	do
		if (PAPI_get_event_info(code, &info) == PAPI_OK &&
		    info.count > 1 && PAPI_add_event(set, code) == PAPI_OK)
			return set;
	while (PAPI_enum_event(&code, PAPI_PRESET_ENUM_AVAIL) == PAPI_OK);
	MUST(!"a derived preset");
}

static int with_every_counter(void)
{
	int set = SET_OF(PAPI_TOT_INS, PAPI_TOT_CYC);

	add_raw_events(set, MOST_EVENTS - 2);
	return set;
}

static int with_the_clock(void)
{
	int set = SET_OF(PAPI_TOT_INS);

	CALL(PAPI_add_named_event(set, "perf::TASK-CLOCK"));
	return set;
}

static int with_kernel_mode(void)
{
	int set = SET_OF(PAPI_TOT_INS);

	CALL(set_domain(set, PAPI_DOM_ALL));
	return set;
}

static void ignore_overflow(int set, void *address, long long vector,
			    void *context)
{
}

static int with_an_armed_event(void)
{
	int set = SET_OF(PAPI_TOT_INS);

	/* Too far for a signal, whose return is a system call. */
	CALL(PAPI_overflow(set, PAPI_TOT_INS, 100 * SPUN, 0, ignore_overflow));
	return set;
}

TEST(everyday_sets_are_read_with_no_system_call)
{
	REQUIRE(prctl(PR_GET_SECCOMP) >= 0, "seccomp");
	REQUIRE_COUNT(COUNT_LOADS);
	REQUIRE_ROOT();
	EXPECT_EQ(0, status_of_sealed_reads(with_a_derived_preset));
	EXPECT_EQ(0, status_of_sealed_reads(with_every_counter));
	EXPECT_EQ(0, status_of_sealed_reads(with_the_clock));
	EXPECT_EQ(0, status_of_sealed_reads(with_kernel_mode));
	EXPECT_EQ(0, status_of_sealed_reads(with_an_armed_event));
}

/* Between the two stops, a debugger may step through both kinds of read. */
static void read_for_a_debugger(int set)
{
	long long first[MOST_EVENTS], second[MOST_EVENTS];
	int count = PAPI_num_events(set);

	CALL(PAPI_start(set));
	CALL(PAPI_read(set, first));
	CALL(pmuctr_read(set, first, count));
	workload_spin(PASSES);
	MUST(!ptrace(PTRACE_TRACEME, 0, NULL, NULL));
	raise(SIGSTOP);
	CALL(PAPI_read(set, first));
	CALL(pmuctr_read(set, second, count));
	syscall(SYS_exit_group, first[0] < SPUN || second[0] <= first[0]);
}

#ifdef __aarch64__

#define EXCLUSIVE_MASK 0x3fe00000
#define LOAD_EXCLUSIVE 0x08400000
#define STORE_EXCLUSIVE 0x08000000
#define BREAKPOINT 0xd4200000

static long text_at(pid_t child, uint64_t address)
{
	return ptrace(PTRACE_PEEKTEXT, child, address, NULL);
}

/* A trap would make the store fail for ever, so debuggers take both as one step. */
static void step_over_exclusives(pid_t child)
{
	struct user_regs_struct registers;
	struct iovec room = { &registers, sizeof(registers) };
	uint64_t end;
	long saved;
	int status;

	MUST(!ptrace(PTRACE_GETREGSET, child, NT_PRSTATUS, &room));
	end = registers.pc;
	if ((text_at(child, end) & EXCLUSIVE_MASK) != LOAD_EXCLUSIVE)
		return;
	while ((text_at(child, end) & EXCLUSIVE_MASK) != STORE_EXCLUSIVE)
		end += 4;
	saved = text_at(child, end + 4);
	MUST(!ptrace(PTRACE_POKETEXT, child, end + 4, (long)BREAKPOINT));
	MUST(!ptrace(PTRACE_CONT, child, NULL, NULL));
	MUST(waitpid(child, &status, 0) == child && WIFSTOPPED(status));
	MUST(!ptrace(PTRACE_POKETEXT, child, end + 4, saved));
}

#else

static void step_over_exclusives(pid_t child)
{
}

#endif

/* Its exit status, or -1 if it is still reading after far too many steps. */
static int step_through_reads(int (*make)(void))
{
	pid_t child = fork_child();
	int status;

	if (!child)
		read_for_a_debugger(make());
	for (int steps = 0; steps < 20 * LIBRARY_OVERHEAD; steps++) {
		MUST(waitpid(child, &status, 0) == child);
		if (!WIFSTOPPED(status))
			return status;
		step_over_exclusives(child);
		MUST(!ptrace(PTRACE_SINGLESTEP, child, NULL, NULL));
	}
	kill_child(child);
	return -1;
}

TEST(a_read_that_is_interrupted_at_every_instruction_ends)
{
#ifdef __riscv
	SKIP(return, "needs PTRACE_SINGLESTEP");
#endif
	EXPECT_EQ(0, step_through_reads(with_the_clock));
}

TEST_HARNESS_MAIN
