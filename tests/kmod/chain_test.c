// SPDX-License-Identifier: GPL-2.0
/* What a sample shows of its task, and to whom. */
#include <asm/perf_regs.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#include "kmod.h"
#include "ring.h"

#ifdef __x86_64__
#define PC_REGISTER PERF_REG_X86_IP
#define SP_REGISTER PERF_REG_X86_SP
#elif defined(__riscv)
#define PC_REGISTER PERF_REG_RISCV_PC
#define SP_REGISTER PERF_REG_RISCV_SP
#else
#define PC_REGISTER PERF_REG_ARM64_PC
#define SP_REGISTER PERF_REG_ARM64_SP
#endif

#define DEPTH 10
#define SPIN_PASSES (5 * PERIOD)
#define CALLS (machine_has_debug_kernel() ? 1000 : 10000)
#define GUARDED "/tmp/guarded"
#define CANNOT_EXECUTE 127

static struct recording recording = { .options = { .chain_depth = 64 } };
static void *returns[DEPTH];

static bool is_in_spin(const struct record *record)
{
	return record->ip >= (uintptr_t)workload_spin &&
	       record->ip < (uintptr_t)workload_spin_end;
}

static __u64 register_of(const struct record *record, int number)
{
	return record->registers[__builtin_popcountll(
		recording.options.registers & ((1ULL << number) - 1))];
}

static void record_nested(void)
{
	record_task(&recording, gettid(), 0);
	sample(&recording, sampled_event(PERIOD));
	workload_nested(DEPTH, SPIN_PASSES, returns);
	finish(&recording);
	MUST(weight_in(&recording, workload_spin, workload_spin_end));
}

TEST(a_chain_has_each_frames_return_address)
{
	record_nested();
	for_each_record(record, &recording, PERF_RECORD_SAMPLE)
	{
		if (!is_in_spin(record))
			continue;
		ASSERT_GE(record->chain_length, 2 + DEPTH);
		EXPECT_EQ(PERF_CONTEXT_USER, record->chain[0]);
		EXPECT_EQ(record->ip, record->chain[1]);
		EXPECT_EQ(0,
			  memcmp(returns, record->chain + 2, sizeof(returns)));
	}
}

TEST(a_chain_ends_at_its_depth)
{
	recording.options.chain_depth = 4;
	record_nested();
	for_each_record(record, &recording,
			PERF_RECORD_SAMPLE) if (is_in_spin(record))
		EXPECT_EQ(1 + 4, record->chain_length);
}

static __attribute__((noinline)) void spin_under(uintptr_t caller)
{
	volatile uintptr_t *frame = __builtin_frame_address(0);
	uintptr_t true_caller = frame[0];

	frame[0] = caller;
	workload_spin(SPIN_PASSES);
	frame[0] = true_caller;
}

TEST(a_chain_ends_at_a_false_frame)
{
	char *closed =
		mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	uintptr_t forged[] = { 0, PERF_CONTEXT_KERNEL };
	const uintptr_t callers[] = { 8,
				      (uintptr_t)closed,
				      (uintptr_t)forged + 1,
				      0xffffffff81000000,
				      UINTPTR_MAX - 7,
				      (uintptr_t)forged };

	record_task(&recording, gettid(), 0);
	sample(&recording, sampled_event(PERIOD));
	for (size_t i = 0; i < ARRAY_SIZE(callers); i++)
		spin_under(callers[i]);
	finish(&recording);
	ASSERT_GT(total_weight(&recording), 0);
	for_each_record(record, &recording, PERF_RECORD_SAMPLE)
	{
		/* Where Arm has a signature, the forged word is an address. */
		if (is_in_spin(record))
			EXPECT_LE(record->chain_length, 4);
		for (__u64 i = 1; i < record->chain_length; i++)
			ASSERT_GT((int64_t)record->chain[i], 0);
	}
}

TEST(registers_and_stack_are_those_of_the_task)
{
	volatile __u64 mark = 0x1122334455667788;

	recording.options = (struct pmuctr_recording){ .size = 2 << 20,
						       .registers = ~0ULL,
						       .stack_size = 1 << 20 };
	record_nested();
	EXPECT_LT(recording.options.stack_size, 1 << 16);
	EXPECT_GT(recording.options.stack_size, 60 << 10);
	for_each_record(record, &recording, PERF_RECORD_SAMPLE)
	{
		__u64 sp = register_of(record, SP_REGISTER);
		__u64 offset = (uintptr_t)&mark - sp;

		ASSERT_EQ(PERF_SAMPLE_REGS_ABI_64, record->abi);
		EXPECT_EQ(record->ip, register_of(record, PC_REGISTER));
		ASSERT_LT(offset, record->stack_size);
		EXPECT_EQ(mark, record->stack[offset / sizeof(__u64)]);
		/* It goes to the end of the stack's last page, if that is near. */
		if (record->stack_size < recording.options.stack_size)
			EXPECT_EQ(0, (sp + record->stack_size) % getpagesize());
	}
}

static void job_exec_if_possible(uint64_t unused)
{
	const char *path = program_path("nested32");

	execl(path, path, NULL);
	MUST(errno == ENOEXEC);
	_exit(CANNOT_EXECUTE);
}

TEST(a_32_bit_task_has_chains_and_mappings)
{
	struct worker *process = start_process();
	bool mapped = false;

#ifdef __riscv
	SKIP(return, "needs a compiler of 32-bit programs");
#endif
	recording.options.registers = ~0ULL;
	record_task(&recording, process->tid, 0);
	recording.context.flags |= PMUCTR_CONFIG_ON_EXEC;
	sample(&recording, sampled_event(PERIOD));
	worker_begin(process, job_exec_if_possible, 0);
	REQUIRE(wait_for_child(process->tid) != CANNOT_EXECUTE,
		"a kernel that runs 32-bit programs");
	finish(&recording);

	ASSERT_GT(total_weight(&recording), 0);
	for_each_record(record, &recording, PERF_RECORD_SAMPLE)
	{
		EXPECT_EQ(PERF_SAMPLE_REGS_ABI_32, record->abi);
		EXPECT_EQ(record->ip, register_of(record, PC_REGISTER));
		ASSERT_EQ(1 + 3, record->chain_length);
		/* Each caller comes just before the function that it calls. */
		EXPECT_LT(record->chain[1] - record->chain[2], 64);
		EXPECT_LT(record->chain[2] - record->chain[3], 64);
		EXPECT_NE(NULL, mapping_of(&recording, record->pid, record->ip,
					   record->time));
	}
	for_each_record(record, &recording, PERF_RECORD_MMAP2)
		mapped |= !strcmp(record->name, "//anon");
	EXPECT_TRUE(mapped);
}

FIXTURE(kernel_mode)
{
	struct pmuctr_event event;
};

FIXTURE_VARIANT(kernel_mode)
{
	struct pmuctr_event (*event)(uint64_t period);
};

FIXTURE_VARIANT_ADD(kernel_mode, counter){ sampled_event };
FIXTURE_VARIANT_ADD(kernel_mode, clock){ clock_event };

FIXTURE_SETUP(kernel_mode)
{
	REQUIRE_GUEST("changing the module's parameters");
	ASSERT_TRUE(write_setting(PARAMETERS "allow_kernel", "1"));
	self->event = variant->event(PERIOD / 4);
	self->event.flags |= PMUCTR_EVENT_KERNEL;
	recording.options.size = 1 << 20;
	recording.options.registers = ~0ULL;
}

FIXTURE_TEARDOWN_PARENT(kernel_mode)
{
	unlink(GUARDED);
	if (machine_is_emulated())
		write_setting(PARAMETERS "allow_kernel", "0");
}

static bool has_kernel_address(const struct record *record)
{
	bool found = is_kernel_address(record->ip);

	for (__u64 i = 0; i < record->chain_length; i++)
		found |= is_kernel_address(record->chain[i]);
	for (int i = 0; record->abi &&
			i < __builtin_popcountll(recording.options.registers);
	     i++)
		found |= is_kernel_address(record->registers[i]);
	return found;
}

/* Does it go through more than one of the kernel's frames to the system call? */
static bool leads_to_the_call(const struct record *record)
{
	__u64 i = 1;

	while (i < record->chain_length && is_kernel_address(record->chain[i]))
		i++;
	return i > 2 && i + 1 < record->chain_length &&
	       record->chain[i] == PERF_CONTEXT_USER &&
	       record->chain[i + 1] >= (uintptr_t)workload_syscall &&
	       record->chain[i + 1] < (uintptr_t)workload_syscall_end;
}

TEST_F(kernel_mode, shows_root_the_kernels_chain_above_the_users)
{
	int whole = 0;

	record_task(&recording, gettid(), 0);
	sample(&recording, self->event);
	workload_syscall(CALLS);
	finish(&recording);
	for_each_record(record, &recording, PERF_RECORD_SAMPLE)
	{
		ASSERT_EQ(is_kernel_address(record->ip) ?
				  PERF_RECORD_MISC_KERNEL :
				  PERF_RECORD_MISC_USER,
			  record->header.misc);
		if (!is_kernel_address(record->ip))
			continue;
		EXPECT_EQ(PERF_CONTEXT_KERNEL, record->chain[0]);
		EXPECT_EQ(record->ip, record->chain[1]);
		whole += leads_to_the_call(record);
	}
	/* The others are in entry code, or wait for its end. */
	EXPECT_GT(whole, count_records(&recording, PERF_RECORD_SAMPLE) / 8);
}

TEST_F(kernel_mode, shows_a_member_where_the_kernel_was_entered)
{
	become_member();
	record_task(&recording, gettid(), 0);
	sample(&recording, self->event);
	workload_syscall(CALLS);
	finish(&recording);
	for_each_record(record, &recording, PERF_RECORD_SAMPLE)
		ASSERT_FALSE(has_kernel_address(record));
	EXPECT_GT(weight_in(&recording, workload_syscall, workload_syscall_end),
		  total_weight(&recording) / 4);
}

static void copy_spin_as_set_uid(void)
{
	char *path = program_path("spin");
	int to = creat(GUARDED, 0700);

	MUST(sendfile(to, open(path, O_RDONLY), NULL, INT_MAX) > 0);
	MUST(!fchown(to, OUTSIDER_UID, OUTSIDER_UID) && !fchmod(to, 04755));
	close(to);
	snprintf(path, PATH_MAX, GUARDED);
}

TEST_F(kernel_mode, shows_nothing_of_a_set_uid_program)
{
	struct worker *process;
	uint64_t in_exec = 0;

	copy_spin_as_set_uid();
	become_member();
	process = start_process();
	record_task(&recording, process->tid, PMUCTR_OPEN_INHERIT);
	sample(&recording, self->event);
	worker_begin(process, job_exec, SPIN_PASSES);
	ASSERT_EQ(0, wait_for_child(process->tid));
	EXPECT_TRUE(finish(&recording).status & PMUCTR_STATUS_REVOKED);

	EXPECT_EQ(0, count_records(&recording, PERF_RECORD_COMM));
	EXPECT_EQ(0, count_records(&recording, PERF_RECORD_MMAP2));
	EXPECT_EQ(0, count_records(&recording, PERF_RECORD_EXIT));
	for_each_record(record, &recording, PERF_RECORD_SAMPLE)
	{
		void *page = (void *)(uintptr_t)(record->ip & -getpagesize());
		unsigned char resident;

		/* Any address is one of the old program's, which is ours too. */
		EXPECT_EQ(0, record->ip ? mincore(page, 1, &resident) :
					  record->abi + record->chain_length);
		in_exec += !record->ip;
	}
	EXPECT_GT(in_exec, 0);
}

/* So is a task whose set-uid exec has failed too late to return. */
TEST_F(kernel_mode, reads_no_memory_for_a_member_if_the_task_is_undumpable)
{
	struct pmuctr_event clock = clock_event(PERIOD);
	uint64_t copied = 0;

	/* Unlike a counter's interrupts, these never come in user mode. */
	clock.flags = PMUCTR_EVENT_CLOCK | PMUCTR_EVENT_KERNEL;
	recording.options.stack_size = 64;
	become_member();
	record_task(&recording, gettid(), 0);
	ASSERT_EQ(0, prctl(PR_SET_DUMPABLE, 0));
	sample(&recording, clock);
	workload_syscall(CALLS);
	finish(&recording);
	ASSERT_GT(total_weight(&recording), 0);
	for_each_record(record, &recording, PERF_RECORD_SAMPLE)
		copied += record->stack_size;
	EXPECT_EQ(0, copied);
}

/* In the section that has skid, many of these interrupts come in the kernel. */
TEST(skid_shows_nobody_the_kernel)
{
	recording.options.registers = ~0ULL;
	recording.options.size = 1 << 20;
	record_task(&recording, gettid(), 0);
	sample(&recording, sampled_event(CALLS / 10 + 1));
	workload_syscall(CALLS);
	finish(&recording);
	ASSERT_GT(total_weight(&recording), 0);
	for_each_record(record, &recording, PERF_RECORD_SAMPLE)
	{
		ASSERT_EQ(PERF_RECORD_MISC_USER, record->header.misc);
		ASSERT_FALSE(has_kernel_address(record));
	}
}

TEST_HARNESS_MAIN
