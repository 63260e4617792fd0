// SPDX-License-Identifier: GPL-2.0
#include "pmu.h"

#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

#include "context.h"
#include "machine.h"
#include "tasks.h"

/* The second byte of an x86 code is the unit mask. */
static const __u64 codes[][COUNT_FLOPS + 1] = {
	[PMUCTR_VENDOR_INTEL] = { [COUNT_INSTRUCTIONS] = 0xc0,
				  [COUNT_CYCLES] = 0x3c,
				  [COUNT_BRANCHES] = 0xc4,
				  [COUNT_LOADS] = 0x81d0,
				  [COUNT_STORES] = 0x82d0 },
	[PMUCTR_VENDOR_AMD] = { [COUNT_INSTRUCTIONS] = 0xc0,
				[COUNT_CYCLES] = 0x76,
				[COUNT_BRANCHES] = 0xc2,
				[COUNT_LOADS] = 0x0129,
				[COUNT_STORES] = 0x0229,
				[COUNT_FLOPS] = 0x0f03 },
	[PMUCTR_VENDOR_ARM] = { [COUNT_INSTRUCTIONS] = 0x08,
				[COUNT_CYCLES] = 0x11,
				[COUNT_BRANCHES] = 0x21,
				[COUNT_LOADS] = 0x06,
				[COUNT_STORES] = 0x07 },
	/* The last two are reads and writes of the L1 data cache. */
	[PMUCTR_VENDOR_RISCV] = { [COUNT_INSTRUCTIONS] = PMUCTR_SBI_EVENT | 2,
				  [COUNT_CYCLES] = PMUCTR_SBI_EVENT | 1,
				  [COUNT_BRANCHES] = PMUCTR_SBI_EVENT | 5,
				  [COUNT_LOADS] = PMUCTR_SBI_EVENT | 0x10000,
				  [COUNT_STORES] = PMUCTR_SBI_EVENT | 0x10002 },
};

static void ask_once(unsigned long number, void *argument)
{
	int device = open_device();

	MUST(!request(device, number, argument));
	close(device);
}

const struct pmuctr_info *pmu_info(void)
{
	static struct pmuctr_info info;

	if (!info.abi_version)
		ask_once(PMUCTR_IOC_INFO, &info);
	return &info;
}

bool pmu_is_leased(void)
{
	struct pmuctr_info info;

	ask_once(PMUCTR_IOC_INFO, &info);
	return info.flags & PMUCTR_INFO_LEASED;
}

unsigned int kind_of_cpu(int index)
{
	struct pmuctr_cpu_kind question = { .cpu = machine_cpu(index) };

	ask_once(PMUCTR_IOC_CPU_KIND, &question);
	return question.kind;
}

__u8 all_kinds(void)
{
	return (1U << pmu_info()->kind_count) - 1;
}

uint64_t common_counters(void)
{
	uint64_t counters = UINT64_MAX;

	for (__u32 kind = 0; kind < pmu_info()->kind_count; kind++)
		counters &= pmu_info()->kinds[kind].counters;
	return counters;
}

int general_counters(void)
{
	return __builtin_ctzll(~common_counters());
}

uint64_t counters_that_take(uint64_t code)
{
	struct pmuctr_fit fit = { .code = code };

	ask_once(PMUCTR_IOC_FIT, &fit);
	return fit.counters;
}

bool has_event(enum count_type type)
{
	const struct pmuctr_info *info = pmu_info();
	__u64 code = codes[info->vendor][type];

	if (info->vendor == PMUCTR_VENDOR_ARM)
		for (__u32 kind = 0; kind < info->kind_count; kind++)
			if (!(info->kinds[kind].events[0] >> code & 1))
				return false;
	if (info->flags & PMUCTR_INFO_FIT && !counters_that_take(code))
		return false;
	return code && count_is_available(type);
}

struct pmuctr_event general_event(enum count_type type, int counter)
{
	struct pmuctr_event event = dedicated_event(counter);

	event.code = codes[pmu_info()->vendor][type];
	return event;
}

int dedicated_counter(enum count_type type)
{
	__u32 vendor = pmu_info()->vendor;

	if (vendor == PMUCTR_VENDOR_INTEL && type == COUNT_CYCLES)
		return PMUCTR_FIXED + 1;
	if ((vendor == PMUCTR_VENDOR_INTEL && type == COUNT_INSTRUCTIONS) ||
	    (vendor == PMUCTR_VENDOR_ARM && type == COUNT_CYCLES))
		return PMUCTR_FIXED;
	return -1;
}

struct pmuctr_event dedicated_event(int counter)
{
	return (struct pmuctr_event){ .counter = counter,
				      .kinds = all_kinds(),
				      .flags = PMUCTR_EVENT_USER };
}

enum count_type usual_type(void)
{
	return count_is_available(COUNT_INSTRUCTIONS) ? COUNT_INSTRUCTIONS :
							COUNT_CYCLES;
}

struct pmuctr_event usual_event(int counter)
{
	return general_event(usual_type(), counter);
}

#ifdef __x86_64__
uint64_t read_counter(int counter)
{
	uint32_t low, high, index = counter;

	if (counter >= PMUCTR_FIXED)
		index = 1U << 30 | (counter - PMUCTR_FIXED);
	__asm__ volatile("lfence; rdpmc"
			 : "=a"(low), "=d"(high)
			 : "c"(index)
			 : "memory");
	return (uint64_t)(int16_t)high << 32 | low;
}

uint64_t read_ticks(void)
{
	return __builtin_ia32_rdtsc();
}
#elif defined(__riscv)
/* The counter's number is part of the instruction, so jump into a table. */
uint64_t read_counter(int counter)
{
	long index = counter < PMUCTR_FIXED ? counter + 3 :
					      counter - PMUCTR_FIXED;
	uint64_t value;

	__asm__ volatile("	.option push\n"
			 "	.option norvc\n"
			 "	.option norelax\n"
			 "	lla	%0, 1f\n"
			 "	add	%0, %0, %1\n"
			 "	jr	%0\n"
			 "1:\n"
			 "	.set	number, 0xc00\n"
			 "	.rept	32\n"
			 "	csrr	%0, number\n"
			 "	j	2f\n"
			 "	.set	number, number + 1\n"
			 "	.endr\n"
			 "2:	.option pop"
			 : "=&r"(value)
			 : "r"(8 * index)
			 : "memory");
	return value;
}

uint64_t read_ticks(void)
{
	uint64_t value;

	__asm__ volatile("rdtime %0" : "=r"(value));
	return value;
}
#else
/* The counter's number is part of the instruction, so jump into a table. */
uint64_t read_counter(int counter)
{
	uint64_t value;

	__asm__ volatile("	isb\n"
			 "	adr	%0, 1f\n"
			 "	add	%0, %0, %w1, uxtw #3\n"
			 "	br	%0\n"
			 "1:\n"
			 "	.irp	m, 8, 9, 10, 11\n"
			 "	.irp	op, 0, 1, 2, 3, 4, 5, 6, 7\n"
			 "	mrs	%0, S3_3_C14_C\\m\\()_\\op\n"
			 "	b	2f\n"
			 "	.endr\n"
			 "	.endr\n"
			 "	mrs	%0, pmccntr_el0\n"
			 "2:"
			 : "=&r"(value)
			 : "r"(counter)
			 : "memory");
	return value;
}

uint64_t read_ticks(void)
{
	uint64_t value;

	__asm__ volatile("isb; mrs %0, cntvct_el0" : "=r"(value));
	return value;
}
#endif

uint64_t count_from(const volatile struct pmuctr_origin *origin, int counter)
{
	return origin->offset + (read_counter(counter) ^ origin->flip);
}

uint64_t time_from(const volatile struct pmuctr_page *page)
{
	return page->time_offset +
	       (uint64_t)((__uint128_t)read_ticks() * page->tick_scale >> 32);
}

static sigjmp_buf before_read;

static void leave_read(int signal)
{
	siglongjmp(before_read, 1);
}

bool try_read_counter(volatile int counter, uint64_t *volatile value)
{
	sighandler_t illegal = signal(SIGILL, leave_read);
	sighandler_t protection = signal(SIGSEGV, leave_read);
	volatile bool allowed = false;

	if (!sigsetjmp(before_read, 1)) {
		*value = read_counter(counter);
		allowed = true;
	}
	signal(SIGILL, illegal);
	signal(SIGSEGV, protection);
	return allowed;
}
