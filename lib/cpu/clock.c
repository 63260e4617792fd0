// SPDX-License-Identifier: BSD-3-Clause
/* The virtual clocks: a thread's CPU time. All are async-signal-safe. */
#include "base/clock.h"
#include "cpu/thread.h"
#include "system/system.h"
#include "system/ticks.h"

/*
 * The ticks are tied to the kernel's clock at least this often, since that may
 * leave out interrupts and stolen time, and the ticks do not.
 */
#define ANCHORS_PER_S 16

static inline uint64_t scaled(uint64_t ticks, uint64_t scale)
{
	return (uint64_t)((unsigned __int128)ticks * scale >> 32);
}

static inline long long never_fall(struct pc_thread *thread, uint64_t now)
{
	uint64_t latest = thread->virtual_ns;

	if (pc_unlikely(now < latest))
		return (long long)latest;
	thread->virtual_ns = now;
	return (long long)now;
}

/* Asks the kernel, and ties its answer to the tick counter if that will hold. */
__attribute__((noinline)) static long long anchor(struct pc_thread *thread)
{
	const volatile struct pmuctr_page *page = thread->context.page;
	const struct pmuctr_info *info = pc_driver_info();
	uint32_t sequence = page ? page->sequence : 1;
	uint64_t now = pc_clock_ns(CLOCK_THREAD_CPUTIME_ID);
	uint64_t ticks;

	/* The idle view, which has neither of these, must not be written. */
	if (!page && !thread->virtual_ns)
		return (long long)now;
	if (!(sequence & 1) && info && info->tick_hz) {
		/* Ticks are read last, so the clock may lag but not lead. */
		ticks = pc_ticks();
		thread->clock.deadline = 0;
		thread->clock.scale =
			((uint64_t)PC_NS_PER_SECOND << 32) / info->tick_hz;
		thread->clock.offset = now - scaled(ticks, thread->clock.scale);
		thread->clock.sequence = sequence;
		thread->clock.deadline = ticks + info->tick_hz / ANCHORS_PER_S;
	}
	return never_fall(thread, now);
}

/* The page's sequence advances at each switch: until then, ticks are its own. */
long long PAPI_get_virt_nsec(void)
{
	struct pc_thread *thread = pc_own_thread();
	const volatile struct pmuctr_page *page = thread->context.page;
	uint32_t sequence = thread->clock.sequence;
	uint64_t ticks, now;

	if (pc_unlikely(!page))
		return anchor(thread);
	ticks = pc_ticks();
	now = scaled(ticks, thread->clock.scale) + thread->clock.offset;
	if (pc_unlikely(ticks >= thread->clock.deadline ||
			page->sequence != sequence))
		return anchor(thread);
	return never_fall(thread, now);
}

long long PAPI_get_virt_usec(void)
{
	return PAPI_get_virt_nsec() / 1000;
}

long long PAPI_get_virt_cyc(void)
{
	long long mhz = pc_cpu_max_mhz();
	long long ns = PAPI_get_virt_nsec();

	return ns / 1000 * mhz + ns % 1000 * mhz / 1000;
}
