// SPDX-License-Identifier: GPL-2.0
/* What counting adds to context switches, and what a counted thread holds. */
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cases.h"
#include "machine.h"
#include "sets.h"

#define TRIPS 50
#define STACK_SIZE (256L * 1024)

static struct gate ping, pong;

/* The fair scheduler's own work varies by more than all that is measured. */
static void use_real_time(bool use)
{
	struct sched_param priority = { use };

	MUST(!sched_setscheduler(0, use ? SCHED_FIFO : SCHED_OTHER, &priority));
}

static void start_partner(void)
{
	gate_init(&ping);
	gate_init(&pong);
	if (fork_child())
		return;
	use_real_time(true);
	for (;;) {
		gate_wait(&ping);
		gate_open(&pong);
	}
}

static void round_trips(long times)
{
	while (times--) {
		gate_open(&ping);
		gate_wait(&pong);
	}
}

static struct cost round_trip(void)
{
	struct cost cost;

	use_real_time(true);
	/* After a tick, every switch costs a little more for a while. */
	cost = measure_least(round_trips, TRIPS);
	use_real_time(false);
	return cost;
}

/* Before the library's init, so that all it causes is charged to it. */
static struct cost plain_round_trip(void)
{
	start_partner();
	wait_for_quiet();
	return round_trip();
}

static void report_counted_trip(struct cost plain, long events)
{
	int set = running_set(events);
	long long values[4];

	/* Linux turns perf_event's scheduler hooks on and off with a delay. */
	sleep_ms(100);
	report_cost("switch", share(round_trip(), plain, 1));
	OK(PAPI_stop(set, values));
	MUST(values[0] > TRIPS);
}

void bench_switch(long events)
{
	struct cost plain = plain_round_trip();

	init_library();
	report_counted_trip(plain, events);
}

/* Run this first after boot: it must begin before anyone has counted. */
void bench_bystanders(long unused)
{
	struct cost plain = plain_round_trip();
	struct gate done, stop;
	pid_t counter;

	gate_init(&done);
	gate_init(&stop);
	counter = fork_child();
	if (!counter) {
		int set;

		init_library();
		set = running_set(2);
		gate_open(&done);
		gate_wait(&stop);
		OK(PAPI_stop(set, NULL));
		gate_open(&done);
		pause();
	}
	gate_wait(&done);
	report_cost("while-counting", share(round_trip(), plain, 2));
	gate_open(&stop);
	gate_wait(&done);
	wait_for_quiet();
	report_cost("while-idle", share(round_trip(), plain, 2));
	kill_child(counter);
}

static sem_t arrived, may_count;

static void *count_and_sleep(void *unused)
{
	sem_post(&arrived);
	sem_wait(&may_count);
	running_set(2);
	sem_post(&arrived);
	pause();
	return NULL;
}

static unsigned long thread_id(void)
{
	return pthread_self();
}

void bench_threads(long count)
{
	const struct rlimit files = { 4 * count + 100, 4 * count + 100 };
	struct cost plain;
	pthread_attr_t attributes;
	pthread_t thread;
	double memory;

	/* perf_event takes a descriptor for each event. */
	MUST(!setrlimit(RLIMIT_NOFILE, &files));
	if (machine_is_emulated())
		MUST(write_setting("/proc/sys/kernel/threads-max", "30000"));
	start_partner();
	sem_init(&arrived, 0, 0);
	sem_init(&may_count, 0, 0);
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	for (long i = 0; i < count; i++) {
		MUST(!pthread_create(&thread, &attributes, count_and_sleep,
				     NULL));
		sem_wait(&arrived);
	}

	/* Now, since read() and write() take longer in a threaded process. */
	wait_for_quiet();
	plain = round_trip();
	init_library();
	OK(PAPI_thread_init(thread_id));
	new_set(2);

	memory = -memory_in_use();
	for (long i = 0; i < count; i++) {
		sem_post(&may_count);
		sem_wait(&arrived);
	}
	wait_for_quiet();
	memory += memory_in_use();
	report_value("memory", memory / (double)count - getpagesize());
	report_counted_trip(plain, 2);
}
