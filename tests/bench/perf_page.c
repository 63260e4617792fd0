// SPDX-License-Identifier: GPL-2.0
/*
 * The best that perf_event can do: its user page, read in line as
 * <linux/perf_event.h> describes, without times and with the same fence as ours.
 */
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cases.h"
#include "measure.h"

typedef const volatile struct perf_event_mmap_page user_page;

static user_page *pages[2];
static volatile int64_t values[2];

#ifdef __x86_64__
#define FENCE "lfence"
#define ASK_FOR_USER_ACCESS 0

static inline uint64_t read_counter(uint32_t counter)
{
	return __builtin_ia32_rdpmc((int)counter);
}
#elif defined(__riscv)
#define FENCE ""
#define ASK_FOR_USER_ACCESS 0

/* The firmware chooses the counter, and its number is part of the instruction. */
static inline uint64_t read_counter(uint32_t counter)
{
	uint64_t value;

	__asm__ volatile("	.option push\n"
			 "	.option norvc\n"
			 "	.option norelax\n"
			 "	lla	%0, 1f\n"
			 "	add	%0, %0, %1\n"
			 "	jr	%0\n"
			 "1:	.set	number, 0xc00\n"
			 "	.rept	32\n"
			 "	csrr	%0, number\n"
			 "	j	2f\n"
			 "	.set	number, number + 1\n"
			 "	.endr\n"
			 "2:	.option pop"
			 : "=&r"(value)
			 : "r"(8UL * counter));
	return value;
}
#else
#define FENCE "isb"
#define ASK_FOR_USER_ACCESS 2

/* The kernel chooses the counter, and its number is part of the instruction. */
static inline uint64_t read_counter(uint32_t counter)
{
	uint64_t value;

	__asm__ volatile(
		"	adr	%0, 1f\n"
		"	add	%0, %0, %w1, uxtw #3\n"
		"	br	%0\n"
		"1:\n"
		"	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30\n"
		"	mrs	%0, pmevcntr\\n\\()_el0\n"
		"	b	2f\n"
		"	.endr\n"
		"	mrs	%0, pmccntr_el0\n"
		"2:"
		: "=&r"(value)
		: "r"(counter));
	return value;
}
#endif

static inline int64_t read_page(user_page *page)
{
	uint32_t sequence, index;
	int64_t count;

	do {
		sequence = page->lock;
		index = page->index;
		count = page->offset;
		if (__builtin_expect(index != 0, 1)) {
			int shift = 64 - page->pmc_width;

			count += (int64_t)(read_counter(index - 1) << shift) >>
				 shift;
		}
	} while (__builtin_expect(page->lock != sequence, 0));
	return count;
}

static void reads_of_1(long times)
{
	user_page *page = pages[0];

	do {
		__asm__ volatile(FENCE);
		values[0] = read_page(page);
	} while (--times);
}

static void reads_of_2(long times)
{
	user_page *first = pages[0], *second = pages[1];

	do {
		__asm__ volatile(FENCE);
		values[0] = read_page(first);
		values[1] = read_page(second);
	} while (--times);
}

static user_page *open_page(uint64_t event)
{
	struct perf_event_attr attr = { .size = sizeof(attr),
					.type = PERF_TYPE_HARDWARE,
					.config = event,
					.config1 = ASK_FOR_USER_ACCESS,
					.exclude_kernel = 1 };
	int file = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	user_page *page;

	MUST(file >= 0);
	page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, file, 0);
	MUST(page != MAP_FAILED);
	sleep_ms(1);
	MUST(page->cap_user_rdpmc && page->index);
	return page;
}

/* On arm64 this needs the sysctl kernel.perf_user_access. */
void bench_perf_page(long events)
{
	MUST(events == 1 || events == 2);
	pages[0] = open_page(PERF_COUNT_HW_INSTRUCTIONS);
	pages[1] = open_page(PERF_COUNT_HW_CPU_CYCLES);
	report_cost("read",
		    measure(events == 1 ? reads_of_1 : reads_of_2, 500));
	MUST(values[0] > 500);
}
