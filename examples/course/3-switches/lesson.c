// SPDX-License-Identifier: BSD-3-Clause
/* Lesson 3: one hardware counter, shared with a thread and with a process. */
#include <inttypes.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../device.h"
#include "../exercises.h"
#include "../machine.h"

/* A read that takes more loads than this is taken never to end. */
#define MOST_LOADS 256
/* Switches are placed among this many loads: those of two attempts, and more. */
#define FIRST_LOADS 10

static struct counter counter;
static sem_t its_go, our_go;
static uint64_t its_passes;

/* A context switch follows these loads of the read, of which the first is 1. */
static struct switches {
	int one, another;
	bool all;
} switches;
static int loads;
static bool asked;

/* Counts its passes on counter 0 whenever it is woken. */
static void *other_thread(void *unused)
{
	static struct counter its_counter;

	counter_open_beside(&its_counter, &counter);
	counter_configure(&its_counter, INSTRUCTIONS, PMUCTR_EVENT_USER);
	while (!sem_post(&our_go) && !sem_wait(&its_go))
		short_loop(its_passes);
	err(BROKEN, "the other thread");
}

static void start_other_thread(void)
{
	pthread_t thread;

	sem_init(&its_go, 0, 0);
	sem_init(&our_go, 0, 0);
	if (pthread_create(&thread, NULL, other_thread, NULL))
		errx(BROKEN, "cannot create a thread");
	sem_wait(&our_go);
}

static void let_other_thread_count(uint64_t instructions)
{
	its_passes = instructions / 2;
	sem_post(&its_go);
	sem_wait(&our_go);
}

static void let_another_process_count(void)
{
	pid_t child = fork();

	if (child < 0)
		err(BROKEN, "fork");
	if (!child) {
		counter_open(&counter);
		counter_configure(&counter, INSTRUCTIONS, PMUCTR_EVENT_USER);
		short_loop(5000000);
		_exit(0);
	}
	waitpid(child, NULL, 0);
}

/* Hands @value on, after any switch that is due. */
static int64_t loaded(int64_t value)
{
	loads++;
	if (loads == switches.one || loads == switches.another ||
	    (switches.all && loads <= MOST_LOADS))
		let_other_thread_count(200000);
	return value;
}

uint32_t load_sequence(void)
{
	return (uint32_t)loaded(counter_sequence(&counter));
}

int64_t load_offset(void)
{
	return loaded((int64_t)counter.page->origin[0].offset);
}

int64_t load_counter(void)
{
	return loaded(
		(int64_t)(read_counter_0() ^ counter.page->origin[0].flip));
}

int64_t ask_the_kernel(void)
{
	asked = true;
	return counter_read(&counter);
}

static void show(const char *when)
{
	uint32_t sequence = load_sequence();
	int64_t offset = load_offset();
	int64_t hardware = load_counter();

	printf("%-29s %8" PRIu32 " %15" PRId64 " %14" PRId64 " %8" PRId64 "\n",
	       when, sequence, offset, hardware, offset + hardware);
}

/* Prints a row if the read fails, or if @always. */
static bool survives(const char *when, struct switches chosen, bool always)
{
	int64_t before = counter_read(&counter), yours, after;
	const char *flaw = NULL;

	switches = chosen;
	loads = 0;
	asked = false;
	yours = read_safely();
	after = counter_read(&counter);

	if (yours < before || yours > after)
		flaw = "wrong";
	else if (loads > MOST_LOADS)
		flaw = "it would never end";
	else if (asked && !chosen.all)
		flaw = "it asks the kernel too soon";
	if (flaw || always)
		printf("%-21s %10" PRId64 " %12" PRId64 "   %s\n", when, yours,
		       after, flaw ? flaw : "right");
	return !flaw;
}

/* These two show the first case that fails. */
static bool survives_any_one_switch(void)
{
	char when[32];

	for (int one = 1; one <= FIRST_LOADS; one++) {
		snprintf(when, sizeof(when), "after load %d", one);
		if (!survives(when, (struct switches){ .one = one }, false))
			return false;
	}
	printf("%-47s right\n", "after any one load");
	return true;
}

static bool survives_any_two_switches(void)
{
	char when[48];

	for (int another = 2; another <= FIRST_LOADS; another++) {
		for (int one = 1; one < another; one++) {
			struct switches two = { one, another, false };

			snprintf(when, sizeof(when), "after loads %d and %d",
				 one, another);
			if (!survives(when, two, false))
				return false;
		}
	}
	printf("%-47s right\n", "after any two loads");
	return true;
}

int main(void)
{
	bool solved = true;

	stay_on_this_cpu();
	counter_open(&counter);
	counter_configure(&counter, INSTRUCTIONS, PMUCTR_EVENT_USER);
	/* The whole lesson is one long read. */
	counter.hint.reading = 1;
	start_other_thread();

	printf("%-29s %8s %15s %14s %8s\n", "", "sequence", "offset",
	       "hardware", "sum");
	show("at first");
	short_loop(500000);
	show("after our 1,000,000");
	let_other_thread_count(2000000);
	show("after a thread's 2,000,000");
	let_another_process_count();
	show("after a process's 10,000,000");

	printf("\n%-21s %10s %12s\n", "a switch", "your read", "the kernel's");
	solved &= survives("nowhere", (struct switches){ 0 }, true);
	solved &= survives_any_one_switch();
	solved &= survives_any_two_switches();
	solved &= survives("after every load", (struct switches){ .all = true },
			   true);
	return verdict(solved);
}
