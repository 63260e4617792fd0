// SPDX-License-Identifier: GPL-2.0
/* The administrator turns user access to the counters off under a reader. */
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>

#include "sets.h"
#include "support.h"

#ifdef __x86_64__
#define SETTING "/sys/bus/event_source/devices/cpu/rdpmc"
#define USUAL_SETTING "1"
#define COUNTER_FAULT SIGSEGV
#elif defined(__riscv)
#define SETTING "/proc/sys/kernel/perf_user_access"
#define USUAL_SETTING "1"
#define COUNTER_FAULT SIGILL
#define NONSENSE "unimp"
#define READ_A_COUNTER() __asm__ volatile("csrr t0, hpmcounter3" : : : "t0")
#else
#define NONSENSE ".inst 0"
#define READ_A_COUNTER() __asm__ volatile("mrs x0, pmccntr_el0" : : : "x0")
#define SETTING "/proc/sys/kernel/perf_user_access"
#define USUAL_SETTING "0"
#define COUNTER_FAULT SIGILL
#endif

/* The module keeps the PMU, and its idea of the setting, for up to a second. */
#define LEASE_MS 2000
#define ROUNDS 3
#define READERS 4
#define READS_TO_WAIT_FOR 100
#define HANDLED 42

FIXTURE(access_off){};

FIXTURE_SETUP(access_off)
{
	REQUIRE_GUEST("changing perf's settings");
	REQUIRE(!access(SETTING, W_OK), SETTING);
	REQUIRE_CPUS(2);
	REQUIRE(!kernel_is_preempt_rt(),
		"a kernel whose probes can take a signal back");
	sleep_ms(LEASE_MS);
}

FIXTURE_TEARDOWN_PARENT(access_off)
{
	if (machine_is_emulated() && write_setting(SETTING, USUAL_SETTING))
		sleep_ms(LEASE_MS);
}

static void turn_off(void)
{
	MUST(write_setting(SETTING, "1"));
	MUST(write_setting(SETTING, "0"));
}

struct reader {
	pthread_t thread;
	int cpu;
	bool is_inline;
	atomic_long reads;
	atomic_bool done;
};

static long long take_reading(int set, bool is_inline)
{
	long long value;

	CALL(is_inline ? pmuctr_read(set, &value, 1) : PAPI_read(set, &value));
	return value;
}

/* Mostly inside a read.  Returns NULL if any was wrong. */
static void *read_on(void *argument)
{
	struct reader *reader = argument;
	int set = SET_OF(PAPI_TOT_INS);
	long long last = 0, now;
	bool right = true;

	pin_to_cpu(reader->cpu);
	CALL(PAPI_start(set));
	while (right && !reader->done) {
		workload_spin(1);
		now = take_reading(set, reader->is_inline);
		right = count_matches(COUNT_INSTRUCTIONS, SPIN_INSTRUCTIONS,
				      LIBRARY_OVERHEAD, now - last);
		last = now;
		reader->reads++;
	}
	reader->done = true;
	workload_spin(PASSES / 100);
	right &= count_matches(COUNT_INSTRUCTIONS, SPUN / 100, LIBRARY_OVERHEAD,
			       take_reading(set, reader->is_inline) - last);
	CALL(PAPI_stop(set, NULL));
	destroy_set(set);
	return right ? reader : NULL;
}

static void wait_for_reads(struct reader *readers)
{
	long goals[READERS];

	for (int i = 0; i < READERS; i++)
		goals[i] = readers[i].reads + READS_TO_WAIT_FOR;
	for (int i = 0; i < READERS; i++)
		while (readers[i].reads < goals[i] && !readers[i].done)
			sleep_ms(1);
}

/* On each CPU one reader is running and one preempted when access ends. */
TEST_F(access_off, readers_go_on_with_exact_counts)
{
	destroy_set(empty_set());
	for (int round = 0; round < ROUNDS; round++) {
		struct reader readers[READERS] = {};

		for (int i = 0; i < READERS; i++) {
			readers[i].cpu = i / 2;
			readers[i].is_inline = (i + round) % 2;
			readers[i].thread = start_thread(read_on, &readers[i]);
		}
		wait_for_reads(readers);
		turn_off();
		wait_for_reads(readers);
		for (int i = 0; i < READERS; i++)
			readers[i].done = true;
		for (int i = 0; i < READERS; i++)
			EXPECT_NE(NULL, join_thread(readers[i].thread));
		MUST(write_setting(SETTING, USUAL_SETTING));
		sleep_ms(LEASE_MS);
	}
}

static void store_to_nowhere(void)
{
	static volatile int *volatile nowhere;

	*nowhere = 1;
}

#ifdef __x86_64__
static void execute_nonsense(void)
{
	__asm__ volatile("ud2");
}

static void read_a_counter(void)
{
	__asm__ volatile("rdpmc" : : "c"(0) : "rax", "rdx");
}
#else
static void execute_nonsense(void)
{
	__asm__ volatile(NONSENSE);
}

static void *read_without_access(void *unused)
{
	READ_A_COUNTER();
	return NULL;
}

/* The counting thread's own access comes back at its next switch. */
static void read_a_counter(void)
{
	join_thread(start_thread(read_without_access, NULL));
}
#endif

static volatile bool *has_read;

static void handle(int signal)
{
	_exit(HANDLED);
}

/* How a process ends that reads after access has ended, and then faults. */
static int end_of(void (*fault)(void), int signal_number, bool handled)
{
	pid_t child = fork_child();
	int set;

	if (child)
		return wait_for_child(child);
	MUST(!setrlimit(RLIMIT_CORE, &(struct rlimit){}));
	if (handled)
		signal(signal_number, handle);
	set = SET_OF(PAPI_TOT_INS);
	CALL(PAPI_start(set));
	turn_off();
	take_reading(set, true);
	take_reading(set, false);
	*has_read = true;
	fault();
	_exit(0);
}

TEST_F(access_off, a_programs_own_faults_still_arrive)
{
	static const struct {
		void (*cause)(void);
		int signal;
	} faults[] = { { store_to_nowhere, SIGSEGV },
		       { execute_nonsense, SIGILL },
		       { read_a_counter, COUNTER_FAULT } };

	has_read = shared_memory(sizeof(*has_read));
	for (int i = 0; i < 2 * ARRAY_SIZE(faults); i++) {
		int signal = faults[i / 2].signal;
		bool handled = i % 2;

		*has_read = false;
		EXPECT_EQ(handled ? HANDLED : 128 + signal,
			  end_of(faults[i / 2].cause, signal, handled));
		EXPECT_TRUE(*has_read);
		MUST(write_setting(SETTING, USUAL_SETTING));
		sleep_ms(LEASE_MS);
	}
}

TEST_HARNESS_MAIN
