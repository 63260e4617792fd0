/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * What pmuctr offers beyond PAPI, for C and C++: a read that is compiled into
 * the caller, its calibration, and the reason for the last error.
 */
#ifndef PMUCTR_H
#define PMUCTR_H

#include <papi.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/*
 * Why the calling thread's last call failed, and the cure if there is one.
 * Never NULL. The text lasts until the thread's next failure.
 */
const char *pmuctr_last_error(void);

/* The value of a multiplexed event that has not had a turn yet. */
#define PMUCTR_NOT_COUNTED (-1LL)

/* For each event, the share of the time that it was counted, from 0 to 1. */
int pmuctr_counted_share(int set, double *shares);

/* How many overflows of @event reached the handler, and how many did not. */
int pmuctr_overflow_counts(int set, int event, long long *delivered,
			   long long *lost);

/* PAPI_read(), but PAPI_EINVAL unless the set has exactly @count events. */
int pmuctr_read_checked(int set, long long *values, int count);

/*
 * From here to pmuctr_read() is private. Programs carry it compiled in, so the
 * layouts are fixed for good. A library that cannot fill them any more keeps
 * the symbol with a key of 0, and its callers fall back to the function above.
 */
#define PMUCTR_VIEW_EVENTS 8

/* The start of the module's counter page. */
struct pmuctr_view_page {
	uint32_t sequence;
	uint32_t reserved;
	uint64_t offset[PMUCTR_VIEW_EVENTS];
};

/* The thread's running set, if its event i is on hardware counter i. */
struct pmuctr_view {
	/* The module leaves the counters readable while this is nonzero. */
	uint32_t reading;
	uint32_t epoch;
	/* The number of events << 32 | the handle, or 0. */
	uint64_t key;
	const volatile struct pmuctr_view_page *page;
	uint64_t base[PMUCTR_VIEW_EVENTS];
};

/* Never NULL. */
extern __thread volatile struct pmuctr_view *pmuctr_view_1
	__attribute__((tls_model("initial-exec")));

#pragma GCC visibility pop

#define PMUCTR_INLINE static __inline__ __attribute__((always_inline, unused))

#if defined(__aarch64__)

/* Without it the processor may read a counter early (Arm ARM, D11.1). */
PMUCTR_INLINE void pmuctr_fence(void)
{
	__asm__ __volatile__("isb" : : : "memory");
}

#define PMUCTR_COUNTER_CASE(n)                                    \
	case n:                                                   \
		__asm__ __volatile__("mrs %0, pmevcntr" #n "_el0" \
				     : "=r"(value)                \
				     :                            \
				     : "memory");                 \
		break

PMUCTR_INLINE int32_t pmuctr_counter(int counter)
{
	uint64_t value = 0;

	switch (counter) {
		PMUCTR_COUNTER_CASE(0);
		PMUCTR_COUNTER_CASE(1);
		PMUCTR_COUNTER_CASE(2);
		PMUCTR_COUNTER_CASE(3);
		PMUCTR_COUNTER_CASE(4);
		PMUCTR_COUNTER_CASE(5);
		PMUCTR_COUNTER_CASE(6);
		PMUCTR_COUNTER_CASE(7);
	default:
		break;
	}
	return (int32_t)value;
}

#elif defined(__x86_64__)

/* rdpmc does not wait for earlier instructions (Intel SDM, vol. 2, RDPMC). */
PMUCTR_INLINE void pmuctr_fence(void)
{
	__asm__ __volatile__("lfence" : : : "memory");
}

PMUCTR_INLINE int32_t pmuctr_counter(int counter)
{
	int32_t low;

	__asm__ __volatile__("rdpmc"
			     : "=a"(low)
			     : "c"(counter)
			     : "rdx", "memory");
	return low;
}

#else
#error "pmuctr counts on x86-64 and arm64"
#endif

#ifdef __cplusplus
}
#endif

#endif
