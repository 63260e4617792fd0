// SPDX-License-Identifier: BSD-3-Clause
/* The real and virtual clocks. All are async-signal-safe. */
#include <stdatomic.h>
#include <time.h>

#include "system/ticks.h"
#include "base/library.h"
#include "system/system.h"
#include "cpu/thread.h"

#define NS_PER_S 1000000000ULL

/*
 * The kernel may leave interrupts and stolen time out of a thread's CPU time,
 * and ticks do not. So the two are compared at least this often a second.
 */
#define ANCHORS_PER_S 16

static inline uint64_t clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

/* From the monotonic clock to the date, as of the first call. */
static _Atomic uint64_t date_offset;

__attribute__((cold, noinline)) static uint64_t find_date_offset(void)
{
	uint64_t offset =
		(clock_ns(CLOCK_REALTIME) - clock_ns(CLOCK_MONOTONIC)) | 1;
	uint64_t first = 0;

	return atomic_compare_exchange_strong(&date_offset, &first, offset) ?
		       offset :
		       first;
}

/* The date, except that it does not follow when someone sets the clock. */
long long PAPI_get_real_nsec(void)
{
	uint64_t now = clock_ns(CLOCK_MONOTONIC);
	uint64_t offset =
		atomic_load_explicit(&date_offset, memory_order_relaxed);

	now += pc_likely(offset) ? offset : find_date_offset();
	return (long long)now;
}

long long PAPI_get_real_usec(void)
{
	return PAPI_get_real_nsec() / 1000;
}

long long PAPI_get_real_cyc(void)
{
	return (long long)pc_ticks();
}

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
	uint64_t now = clock_ns(CLOCK_THREAD_CPUTIME_ID);
	uint64_t ticks;

	/* Then the state may be the one that all idle threads share. */
	if (!page && !thread->virtual_ns)
		return (long long)now;
	if (!(sequence & 1) && info && info->tick_hz) {
		/* After the kernel's reading: better to lag than to lead. */
		ticks = pc_ticks();
		thread->clock.deadline = 0;
		thread->clock.scale = (NS_PER_S << 32) / info->tick_hz;
		thread->clock.offset = now - scaled(ticks, thread->clock.scale);
		thread->clock.sequence = sequence;
		thread->clock.deadline = ticks + info->tick_hz / ANCHORS_PER_S;
	}
	return never_fall(thread, now);
}

/* The page's sequence advances at each switch: until then, ticks are its own. */
long long PAPI_get_virt_nsec(void)
{
	struct pc_thread *thread = pc_local.thread;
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
