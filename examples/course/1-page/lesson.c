// SPDX-License-Identifier: BSD-3-Clause
/* Lesson 1: count a loop by ioctl, then by the counter page. */
#include <inttypes.h>

#include "../device.h"
#include "../exercises.h"
#include "../machine.h"

static struct counter counter;

/* The two numbers that make up a count. Lesson 3 explains the loop. */
static void sample(uint64_t *offset, uint32_t *hardware)
{
	uint32_t sequence;

	counter.hint.reading = 1;
	do {
		sequence = counter.page->sequence;
		if (sequence & 1)
			errx(BROKEN,
			     "user space may not read the counters here");
		*offset = counter.page->offset[0];
		*hardware = read_counter_0();
	} while (counter.page->sequence != sequence);
	counter.hint.reading = 0;
}

static void count_by_ioctl(void)
{
	puts("By ioctl:");
	printf("%10s %14s %10s\n", "passes", "instructions", "extra");
	for (int64_t passes = 1; passes <= 1000000; passes *= 100) {
		int64_t count = counter_read(&counter);

		short_loop(passes);
		count = counter_read(&counter) - count;
		printf("%10" PRId64 " %14" PRId64 " %10" PRId64 "\n", passes,
		       count, count - 2 * passes);
	}
}

static bool count_by_page(void)
{
	bool solved = true;

	puts("\nBy the page, a million passes apart:");
	printf("%12s %12s %12s %12s\n", "offset", "hardware", "your count",
	       "the kernel's");
	for (int i = 0; i < 3; i++) {
		int64_t before, yours, after;
		uint32_t hardware;
		uint64_t offset;

		short_loop(1000000);
		before = counter_read(&counter);
		sample(&offset, &hardware);
		after = counter_read(&counter);

		yours = count_from(offset, hardware);
		printf("%12" PRIu64 " %#12" PRIx32 " %12" PRId64 " %12" PRId64
		       "\n",
		       offset, hardware, yours, after);
		solved = solved && before < yours && yours < after;
	}
	return solved;
}

int main(void)
{
	counter_open(&counter);
	counter_configure(&counter, INSTRUCTIONS, PMUCTR_EVENT_USER);
	count_by_ioctl();
	return verdict(count_by_page());
}
