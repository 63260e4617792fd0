// SPDX-License-Identifier: GPL-2.0
/* A 32-bit program has the same interface, and the same refusals. */
#include "compat32/outcome.h"
#include "kmod.h"

#define CANNOT_EXECUTE 127

TEST(a_32_bit_program_counts_itself)
{
	struct task task = { usual_event(0), PASSES, getpagesize() };
	const char *path = program_path("caller32");
	struct outcome outcome;
	int input[2], output[2], status;
	pid_t child;

	REQUIRE_GUEST("the module's default parameters");
	ASSERT_EQ(0, access(path, X_OK));
	MUST(!pipe(input) && !pipe(output));
	MUST(write(input[1], &task, sizeof(task)) == sizeof(task));
	child = fork_child();
	if (!child) {
		become_member();
		dup2(input[0], STDIN_FILENO);
		dup2(output[1], STDOUT_FILENO);
		execl(path, path, NULL);
		MUST(errno == ENOEXEC);
		_exit(CANNOT_EXECUTE);
	}
	status = wait_for_child(child);
	REQUIRE(status != CANNOT_EXECUTE, "a kernel that runs 32-bit programs");
	ASSERT_EQ(0, status);
	ASSERT_EQ(sizeof(outcome), read(output[0], &outcome, sizeof(outcome)));

	EXPECT_EQ(LAYOUT, outcome.layout);
	EXPECT_EQ(0, memcmp(pmu_info()->kinds, outcome.info.kinds,
			    sizeof(outcome.info.kinds)));
	EXPECT_EQ(0, outcome.sequence & 1);
	EXPECT_SPIN(PASSES, outcome.counts.value[0]);
	EXPECT_EQ(child, outcome.counts.tid);
	EXPECT_EQ(EFAULT, outcome.wide_address_error);
	EXPECT_EQ(EACCES, outcome.kernel_mode_error);
}

TEST_HARNESS_MAIN
