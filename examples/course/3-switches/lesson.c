// SPDX-License-Identifier: BSD-3-Clause
/* Lesson 3: one hardware counter, shared with another process. */
#include <inttypes.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../device.h"
#include "../exercises.h"
#include "../machine.h"

static struct counter counter;

/* The load that a context switch will follow, counting down; or negative. */
static int loads_before_switch = -1;

/* A child takes our CPU, and counts ten million instructions on counter 0. */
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

static void loaded(void)
{
	if (loads_before_switch >= 0 && !loads_before_switch--)
		let_another_process_count();
}

uint32_t load_sequence(void)
{
	uint32_t sequence = counter.page->sequence;

	loaded();
	return sequence;
}

uint64_t load_offset(void)
{
	uint64_t offset = counter.page->offset[0];

	loaded();
	return offset;
}

int32_t load_counter(void)
{
	int32_t hardware = (int32_t)read_counter_0();

	loaded();
	return hardware;
}

static void show(const char *when)
{
	uint32_t sequence = load_sequence();
	int64_t offset = (int64_t)load_offset();
	int32_t hardware = load_counter();

	printf("%-24s %8" PRIu32 " %12" PRId64 " %12" PRId32 " %9" PRId64 "\n",
	       when, sequence, offset, hardware, offset + hardware);
}

static bool survives_a_switch_after(int load)
{
	int64_t before, yours, after;
	bool right;

	short_loop(500000);
	before = counter_read(&counter);
	loads_before_switch = load;
	yours = read_safely();
	loads_before_switch = -1;
	after = counter_read(&counter);

	right = before < yours && yours < after;
	printf("after load %d: %" PRId64 " is %sbetween %" PRId64
	       " and %" PRId64 "\n",
	       load + 1, yours, right ? "" : "NOT ", before, after);
	return right;
}

int main(void)
{
	bool solved = true;

	stay_on_this_cpu();
	counter_open(&counter);
	counter_configure(&counter, INSTRUCTIONS, PMUCTR_EVENT_USER);
	/* The whole lesson is one long read. */
	counter.hint.reading = 1;
	if (counter.page->sequence & 1)
		errx(BROKEN, "user space may not read the counters here");

	printf("%-24s %8s %12s %12s %9s\n", "", "sequence", "offset",
	       "hardware", "sum");
	show("at first");
	short_loop(500000);
	show("after our 1,000,000");
	let_another_process_count();
	show("after its 10,000,000");

	puts("\nYour read, with a context switch");
	for (int load = 0; load < 4; load++)
		solved &= survives_a_switch_after(load);
	return verdict(solved);
}
