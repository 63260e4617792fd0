// SPDX-License-Identifier: GPL-2.0
/*
 * A 32-bit program, without a C library, that counts a loop of its own.
 * It takes its event from standard input, and writes a struct outcome.
 */
#include <asm/unistd.h>

#include "outcome.h"

#define PAGE_UNITS 4096 /* of mmap2()'s offset */

void _start(void);

#ifdef __i386__
static long call(long number, long a, long b, long c, long d, long e, long f)
{
	__asm__ volatile("push %6; push %%ebp; mov 4(%%esp), %%ebp;"
			 "int $0x80; pop %%ebp; add $4, %%esp"
			 : "+a"(number)
			 : "b"(a), "c"(b), "d"(c), "S"(d), "D"(e), "g"(f)
			 : "memory");
	return number;
}

static void spin(long passes)
{
	__asm__ volatile("1: sub $1, %0; jnz 1b" : "+r"(passes) : : "cc");
}
#else
static long call(long number, long a, long b, long c, long d, long e, long f)
{
	register long r0 __asm__("r0") = a, r1 __asm__("r1") = b;
	register long r2 __asm__("r2") = c, r3 __asm__("r3") = d;
	register long r4 __asm__("r4") = e, r5 __asm__("r5") = f;
	register long r7 __asm__("r7") = number;

	__asm__ volatile("svc #0"
			 : "+r"(r0)
			 : "r"(r1), "r"(r2), "r"(r3), "r"(r4), "r"(r5), "r"(r7)
			 : "memory");
	return r0;
}

static void spin(long passes)
{
	__asm__ volatile("1: subs %0, #1; bne 1b" : "+r"(passes) : : "cc");
}
#endif

static struct task task;
static struct outcome outcome;
static struct pmuctr_hint hint = { .epoch = 1 };
static struct pmuctr_open self = { .proof = -1 };
static struct pmuctr_config config = { .event_count = 1 };
static struct pmuctr_read stop;
static long device;

static long request(unsigned long number, void *argument)
{
	return -call(__NR_ioctl, device, (long)number, (long)argument, 0, 0, 0);
}

static long count(void)
{
	const struct pmuctr_page *page;
	long error;

	device = call(__NR_open, (long)PMUCTR_DEVICE, 2, 0, 0, 0, 0);
	self.hint = (unsigned long)&hint;
	error = request(PMUCTR_IOC_INFO, &outcome.info) ?:
			request(PMUCTR_IOC_OPEN, &self);
	if (error)
		return error;
	page = (void *)call(__NR_mmap2, 0, 1, 1, 1, device,
			    self.context * (task.page_size / PAGE_UNITS));

	config.context = stop.context = self.context;
	config.flags = PMUCTR_CONFIG_USER_READ;
	config.events = (unsigned long)&task.event;
	stop.counts = (unsigned long)&outcome.counts;
	error = request(PMUCTR_IOC_CONFIGURE, &config);
	if (error)
		return error;
	outcome.sequence = page->sequence;
	spin(task.passes);
	error = request(PMUCTR_IOC_STOP, &stop);

	config.events |= 1ULL << 63;
	outcome.wide_address_error = request(PMUCTR_IOC_CONFIGURE, &config);
	config.events = (unsigned long)&task.event;
	task.event.flags = PMUCTR_EVENT_KERNEL;
	outcome.kernel_mode_error = request(PMUCTR_IOC_CONFIGURE, &config);
	return error;
}

void _start(void)
{
	long error;

	call(__NR_read, 0, (long)&task, sizeof(task), 0, 0, 0);
	error = count();
	outcome.layout = LAYOUT;
	call(__NR_write, 1, (long)&outcome, sizeof(outcome), 0, 0, 0);
	call(__NR_exit, error, 0, 0, 0, 0, 0);
}
