// SPDX-License-Identifier: GPL-2.0
/* The NMI watchdog is paused for a count, and comes back. */
#include "kmod.h"
#include "perf.h"

#define WATCHDOG "/proc/sys/kernel/nmi_watchdog"
#define THRESHOLD "/proc/sys/kernel/watchdog_thresh"
#define SOFT_WATCHDOG "/proc/sys/kernel/soft_watchdog"
#define MAY_PAUSE PARAMETERS "pause_watchdog"

/* The module's minute, and the lateness of a timer that is so far ahead. */
#define RESUMPTION_MS 66000
/* With a threshold of a second it interrupts after one; Arm assumes 5 GHz. */
#define MOST_CYCLES_TO_AN_NMI 5500000000ULL

static long setting(void)
{
	long value = -1;

	read_setting(WATCHDOG, &value);
	return value;
}

static unsigned long interrupts_on_first_cpu(void)
{
	FILE *table = fopen("/proc/interrupts", "r");
	unsigned long count = 0;
	char line[1024];

	MUST(table);
	while (fgets(line, sizeof(line), table))
		if (strstr(line, "NMI:") || strstr(line, "arm-pmu"))
			count = strtoul(strchr(line, ':') + 1, NULL, 10);
	fclose(table);
	return count;
}

/* The setting alone proves nothing: it reads 1 for one that got no counter. */
static bool watchdog_interrupts(void)
{
	unsigned long before = interrupts_on_first_cpu();

	for (uint64_t cycles = 0; cycles < MOST_CYCLES_TO_AN_NMI;
	     cycles += 100 * PASSES * SPIN_INSTRUCTIONS) {
		workload_spin(100 * PASSES);
		if (interrupts_on_first_cpu() != before)
			return true;
	}
	return false;
}

FIXTURE(watchdog)
{
	struct context context;
};

FIXTURE_SETUP(watchdog)
{
	REQUIRE_GUEST("switching the watchdog");
	REQUIRE(!access(MAY_PAUSE, F_OK), "a watchdog that uses the PMU");
	reload_module("");
	ASSERT_TRUE(write_setting(SOFT_WATCHDOG, "0"));
	ASSERT_TRUE(write_setting(THRESHOLD, "1"));
	ASSERT_EQ(1, setting());
	pin_to_cpu(0);
	open_self(&self->context);
}

FIXTURE_TEARDOWN_PARENT(watchdog)
{
	if (!machine_is_emulated() || !getenv("PMUCTR_MODULE"))
		return;
	if (access(PMUCTR_DEVICE, F_OK))
		EXPECT_EQ(0, try_load_module(""));
	reload_module("");
	write_setting(THRESHOLD, "10");
	write_setting(SOFT_WATCHDOG, "1");
	write_setting(WATCHDOG, "1");
}

TEST_F_TIMEOUT(watchdog, pauses_for_a_member_and_is_back_a_minute_later, 300)
{
	int pauses = log_lines_with("pmuctr: paused the NMI watchdog");

	release(&self->context);
	for (int program = 0; program < 2; program++) {
		pid_t child = fork_child();

		if (!child) {
			become_member();
			open_self(&self->context);
			count_on(&self->context, 0);
			_exit(!count_matches(
				usual_type(), PASSES * SPIN_INSTRUCTIONS,
				CALL_OVERHEAD,
				count_spin(page_value, &self->context,
					   PASSES)));
		}
		EXPECT_EQ(0, wait_for_child(child));
		/* So the second program comes more than a minute after the pause. */
		sleep_ms(RESUMPTION_MS * 3 / 4);
		EXPECT_EQ(0, setting());
	}
	EXPECT_EQ(pauses + 1,
		  log_lines_with("pmuctr: paused the NMI watchdog"));
	sleep_ms(RESUMPTION_MS / 4);
	EXPECT_EQ(1, setting());
	EXPECT_TRUE(watchdog_interrupts());
}

TEST_F_TIMEOUT(watchdog, stays_paused_through_a_long_count, 300)
{
	count_on(&self->context, 0);
	sleep_ms(2 * RESUMPTION_MS);
	EXPECT_EQ(0, setting());
	EXPECT_SPIN(PASSES, count_spin(page_value, &self->context, PASSES));
}

static void job_count(uint64_t unused)
{
	static struct context context;

	open_self(&context);
	count_on(&context, 0);
}

static void count_and_be_killed(void)
{
	struct worker *program = start_process();

	worker_call(program, job_count, 0);
	MUST(!setting());
	kill_child(program->tid);
}

TEST_F_TIMEOUT(watchdog, is_back_a_minute_after_a_program_was_killed, 300)
{
	count_and_be_killed();
	sleep_ms(RESUMPTION_MS);
	EXPECT_TRUE(watchdog_interrupts());
}

TEST_F_TIMEOUT(watchdog, is_back_at_once_on_unloading, 300)
{
	release(&self->context);
	count_and_be_killed();
	unload_module();
	EXPECT_EQ(1, setting());
	EXPECT_TRUE(watchdog_interrupts());
}

TEST_F_TIMEOUT(watchdog, that_was_off_stays_off, 300)
{
	ASSERT_TRUE(write_setting(WATCHDOG, "0"));
	count_on(&self->context, 0);
	release(&self->context);
	sleep_ms(RESUMPTION_MS);
	EXPECT_EQ(0, setting());
	unload_module();
	EXPECT_EQ(0, setting());
}

TEST_F_TIMEOUT(watchdog, that_is_turned_on_during_a_count_starts_after_it, 300)
{
	ASSERT_TRUE(write_setting(WATCHDOG, "0"));
	count_on(&self->context, 0);
	ASSERT_TRUE(write_setting(WATCHDOG, "1"));
	EXPECT_SPIN(PASSES, count_spin(page_value, &self->context, PASSES));
	release(&self->context);
	sleep_ms(RESUMPTION_MS);
	EXPECT_TRUE(watchdog_interrupts());
}

TEST_F_TIMEOUT(watchdog, is_back_when_perf_held_the_pmu_too, 300)
{
	ASSERT_GE(perf_open(0), 0);
	EXPECT_EQ(EBUSY, try_count_on(&self->context, 0));
	sleep_ms(RESUMPTION_MS);
	EXPECT_EQ(1, setting());
}

TEST_F(watchdog, is_left_alone_if_the_parameter_says_so)
{
	ASSERT_TRUE(write_setting(MAY_PAUSE, "0"));
	EXPECT_EQ(ENOLCK, try_count_on(&self->context, 0));
	EXPECT_EQ(1, setting());
	ASSERT_TRUE(write_setting(WATCHDOG, "0"));
	EXPECT_EQ(0, try_count_on(&self->context, 0));
}

TEST_F_TIMEOUT(watchdog, a_pause_cannot_be_prolonged_once_it_is_forbidden, 300)
{
	count_and_be_killed();
	ASSERT_TRUE(write_setting(MAY_PAUSE, "0"));
	sleep_ms(RESUMPTION_MS / 2);
	EXPECT_EQ(ENOLCK, try_count_on(&self->context, 0));
	sleep_ms(RESUMPTION_MS / 2);
	EXPECT_EQ(1, setting());
}

TEST_HARNESS_MAIN
