// SPDX-License-Identifier: GPL-2.0
/* Stock perf_event counts known loops exactly on the emulated PMU. */
#include <elf.h>
#include <stddef.h>
#include <sys/ioctl.h>

#include "kselftest_harness.h"
#include "loops.h"
#include "perf.h"

#define PASSES 1000

FIXTURE(counts){};

FIXTURE_VARIANT(counts)
{
	enum event event;
};

FIXTURE_VARIANT_ADD(counts, instructions){ INSTRUCTIONS };
FIXTURE_VARIANT_ADD(counts, cycles){ CYCLES };
FIXTURE_VARIANT_ADD(counts, branches){ BRANCHES };
FIXTURE_VARIANT_ADD(counts, taken){ TAKEN };
FIXTURE_VARIANT_ADD(counts, loads){ LOADS };
FIXTURE_VARIANT_ADD(counts, stores){ STORES };

FIXTURE_SETUP(counts)
{
}

FIXTURE_TEARDOWN(counts)
{
}

TEST_F(counts, known_loops_on_each_cpu)
{
	const struct loop *loops[] = { &plain_loop, &mixed_loop, &special_loop,
				       &faulting_loop };

	for (int cpu = 0; cpu < 2; cpu++) {
		uint64_t code = event_code(variant->event, cpu);
		/* The second cannot have a fixed or dedicated counter. */
		int fds[] = { open_code(code, cpu), open_code(code, cpu) };

		pin_to_cpu(cpu);
		for (int i = 0; i < 2 * ARRAY_SIZE(loops); i++) {
			const struct loop *loop = loops[i / 2];

			EXPECT_EQ(PASSES * loop->per_pass[variant->event],
				  count_passes(fds[i % 2], loop->run, PASSES))
			TH_LOG("loop %d on CPU %d", i / 2, cpu);
		}
	}
}

#ifdef MACHINE32
static int make_program32(uint32_t passes)
{
	const size_t size = program32_end - program32;
	const uint32_t base = 0x100000;
	struct {
		Elf32_Ehdr file;
		Elf32_Phdr segment;
		char code[128];
	} image = {
		.file = {
			.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3,
				     ELFCLASS32, ELFDATA2LSB, EV_CURRENT },
			.e_type = ET_EXEC,
			.e_machine = MACHINE32,
			.e_flags = FLAGS32,
			.e_entry = base + offsetof(typeof(image), code),
			.e_phoff = offsetof(typeof(image), segment),
			.e_phentsize = sizeof(Elf32_Phdr),
			.e_phnum = 1,
		},
		.segment = {
			.p_type = PT_LOAD,
			.p_vaddr = base,
			.p_filesz = sizeof(image),
			.p_memsz = sizeof(image),
			.p_flags = PF_R | PF_X,
		},
	};
	int fd = memfd_create("program32", 0);

	memcpy(image.code, program32, size);
	memcpy(image.code + size - sizeof(passes), &passes, sizeof(passes));
	if (write(fd, &image, sizeof(image)) != sizeof(image))
		err(1, "cannot write the 32-bit program");
	return fd;
}

static int64_t count_program32(enum event event, uint32_t passes)
{
	struct perf_event_attr attr = user_event(event_code(event, 0), 0);
	int64_t count;
	int fd;
	pid_t child;

	attr.disabled = attr.enable_on_exec = attr.inherit = 1;
	fd = open_event(attr, 0, -1, -1);
	child = fork_child();
	if (!child) {
		fexecve(make_program32(passes), (char *[]){ "32", NULL },
			environ);
		err(1, "cannot run a 32-bit program");
	}
	MUST(wait_for_child(child) == 0);
	count = read_event(fd);
	close(fd);
	return count;
}

TEST_F(counts, program_of_32_bits)
{
	pin_to_cpu(0);
	EXPECT_EQ(PASSES * loop32.per_pass[variant->event],
		  count_program32(variant->event, PASSES + 2) -
			  count_program32(variant->event, 2));
}
#endif

/* It counts too, so that its counters take the place of ours. */
static void start_competitor(int cpu)
{
	if (fork_child())
		return;
	pin_to_cpu(cpu);
	open_code(event_code(BRANCHES, cpu), cpu);
	for (;;)
		run_plain(1000000);
}

TEST(among_competing_tasks)
{
	const long passes = 10000000;

	for (int i = 0; i < 4; i++)
		start_competitor(i % 2);
	for (int cpu = 0; cpu < 2; cpu++) {
		int fd = open_code(event_code(INSTRUCTIONS, cpu), cpu);
		long before;

		pin_to_cpu(cpu);
		before = context_switches();
		EXPECT_EQ(2 * passes, count_passes(fd, run_plain, passes));
		EXPECT_GT(context_switches(), before);
	}
}

static void spin_on_cpu_0(long passes)
{
	pin_to_cpu(0);
	run_plain(passes);
	pin_to_cpu(1);
}

TEST(a_cpu_counts_only_its_own_work)
{
	int on_0 = open_code(event_code(INSTRUCTIONS, 0), 0);
	int on_1 = open_code(event_code(INSTRUCTIONS, 1), 1);

	pin_to_cpu(1);
	EXPECT_EQ(2 * PASSES, count_passes(on_0, spin_on_cpu_0, PASSES));
	EXPECT_EQ(0, count_passes(on_1, spin_on_cpu_0, PASSES));
}

struct levels {
	uint64_t events, both, user, kernel;
};

static struct levels count_levels(int leader, long passes)
{
	struct levels levels;

	ioctl(leader, PERF_EVENT_IOC_RESET, PERF_IOC_FLAG_GROUP);
	ioctl(leader, PERF_EVENT_IOC_ENABLE, 0);
	run_faulting(passes);
	ioctl(leader, PERF_EVENT_IOC_DISABLE, 0);
	if (read(leader, &levels, sizeof(levels)) != sizeof(levels))
		err(1, "cannot read the group");
	return levels;
}

TEST(user_and_kernel_add_up)
{
	struct perf_event_attr user = user_event(event_code(LOADS, 0), 0);
	struct perf_event_attr kernel = user, both = user;
	const struct sched_param urgent = { .sched_priority = 1 };
	struct levels few, many;
	int leader;

	both.exclude_kernel = both.exclude_hv = 0;
	both.disabled = 1;
	both.read_format = PERF_FORMAT_GROUP;
	kernel.exclude_kernel = kernel.exclude_hv = 0;
	kernel.exclude_user = 1;
	pin_to_cpu(0);
	leader = open_event(both, 0, -1, -1);
	open_event(user, 0, -1, leader);
	open_event(kernel, 0, -1, leader);

	/*
	 * perf_event stops the counters one by one, which sets them apart by
	 * the same amount in each run, as long as no other task comes between.
	 */
	ASSERT_EQ(0, sched_setscheduler(0, SCHED_FIFO, &urgent));
	count_levels(leader, 1);
	few = count_levels(leader, 1);
	many = count_levels(leader, PASSES + 1);
	EXPECT_EQ(PASSES * faulting_loop.per_pass[LOADS], many.user - few.user);
	EXPECT_GT(many.kernel - few.kernel, many.user - few.user);
	EXPECT_EQ(many.both - few.both,
		  many.user - few.user + many.kernel - few.kernel);
}

TEST(after_hotplug)
{
	for (int i = 0; i < 3; i++) {
		int fd;

		pin_to_cpu(0);
		MUST(write_setting("/sys/devices/system/cpu/cpu1/online", "0"));
		MUST(write_setting("/sys/devices/system/cpu/cpu1/online", "1"));
		pin_to_cpu(1);
		fd = open_code(event_code(INSTRUCTIONS, 1), 1);
		EXPECT_EQ(2 * PASSES, count_passes(fd, run_plain, PASSES));
		close(fd);
	}
}

/* The encodings that docs/emulator.md offers to tests of multiplexing. */
TEST(many_distinct_encodings)
{
	pin_to_cpu(0);
	for (uint64_t i = 0; i < 24; i++) {
		static const enum event aliased[] = { INSTRUCTIONS, BRANCHES,
						      LOADS, STORES };
		const uint64_t inverted = 1 << 23;
		bool x86 = machine_is_x86();
		enum event event = x86 ? CYCLES : aliased[i % 4];
		int fd = open_code(
			x86 ? 0xc0 | inverted | (i + 2) << 24 : 0x3e0 + i, 0);

		EXPECT_EQ(PASSES * mixed_loop.per_pass[event],
			  count_passes(fd, run_mixed, PASSES));
		close(fd);
	}
}

TEST_HARNESS_MAIN
