// SPDX-License-Identifier: GPL-2.0
/* What counting adds to context switches, and what a counted thread holds. */
#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cases.h"
#include "machine.h"
#include "sets.h"

#define TRIPS 50
/* Linux turns perf_event's scheduler hooks on and off with a delay. */
#define HOOK_DELAY_MS 100
#define STACK_SIZE (256L * 1024)

static struct gate ping, pong;
static pid_t partner_process;

/* Unless 0, the partner counts that many events too. */
static pid_t start_partner(long events)
{
	pid_t partner;

	gate_init(&ping);
	gate_init(&pong);
	partner = fork_child();
	if (partner)
		return partner;
	if (events) {
		init_library();
		running_set(events);
	}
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
	partner_process = start_partner(0);
	wait_for_quiet();
	return round_trip();
}

static void stop_and_check(int set)
{
	long long values[4];

	OK(PAPI_stop(set, values));
	MUST(values[0] > TRIPS);
}

static void report_counted_trip(struct cost plain, long events)
{
	int set = running_set(events);

	sleep_ms(HOOK_DELAY_MS);
	report_cost("switch", share(round_trip(), plain, 1));
	stop_and_check(set);
}

void bench_switch(long events)
{
	struct cost plain = plain_round_trip();

	init_library();
	report_counted_trip(plain, events);
}

void bench_perf_switch(long events)
{
	struct cost plain = plain_round_trip();

	open_perf_group(events);
	sleep_ms(HOOK_DELAY_MS);
	report_cost("switch", share(round_trip(), plain, 1));
}

/* Neither process may see what the other leaves in the counters. */
void bench_rival_switch(long events)
{
	struct cost plain = plain_round_trip();

	kill_child(partner_process);
	start_partner(events);
	init_library();
	report_counted_trip(plain, events);
}

void bench_kernel_switch(long events)
{
	struct cost plain = plain_round_trip();

	init_library();
	OK(PAPI_set_domain(PAPI_DOM_ALL));
	report_counted_trip(plain, events);
}

/* An errand for the partner thread, after its next wait. */
static void (*volatile errand)(void);
static long partner_events;
static int partner_set;

static void *answer(void *unused)
{
	use_real_time(true);
	for (;;) {
		gate_wait(&ping);
		if (errand)
			errand();
		gate_open(&pong);
	}
	return NULL;
}

static void have_partner_do(void (*job)(void))
{
	errand = job;
	round_trips(1);
	errand = NULL;
}

static void start_partner_set(void)
{
	partner_set = running_set(partner_events);
}

static void stop_partner_set(void)
{
	stop_and_check(partner_set);
}

/* Both threads of one process count the same events. */
void bench_thread_switch(long events)
{
	struct cost plain;
	pthread_t partner;
	int set;

	gate_init(&ping);
	gate_init(&pong);
	MUST(!pthread_create(&partner, NULL, answer, NULL));
	wait_for_quiet();
	plain = round_trip();
	init_threads();
	set = running_set(events);
	partner_events = events;
	have_partner_do(start_partner_set);
	sleep_ms(HOOK_DELAY_MS);
	report_cost("switch", share(round_trip(), plain, 2));
	stop_and_check(set);
	have_partner_do(stop_partner_set);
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
	start_partner(0);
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
	init_threads();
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
