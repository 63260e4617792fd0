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

/* For each event, the share of the time that it was counted, from 0 to 1. */
int pmuctr_counted_share(int set, double *shares);

/* The kinds of CPU on which @event does not count, one bit each, or an error. */
int pmuctr_kinds_without(int event);

/* 1 if two events count the same in the default domain, else 0 or an error. */
int pmuctr_events_alike(int first, int second);

/* A metric group or file, or with NULL all groups, as JSON. Free *@text. */
int pmuctr_describe_metrics(const char *group, char **text);

/* How many overflows of @event reached the handler, and how many did not. */
int pmuctr_overflow_counts(int set, int event, long long *delivered,
			   long long *lost);

/*
 * From here to pmuctr_read() is private. Programs carry it compiled in, so the
 * view begins with these three words for good. Any other change comes with
 * another PMUCTR_VIEW_FORMAT: no key of older programs then matches, and they
 * fall back to these functions.
 */

/* PAPI_read(), but PAPI_EINVAL unless the set has exactly @count events. */
int pmuctr_read_checked(int set, long long *values, int count);

/* The same, and PAPI_ENOTRUN unless the set is running. */
int pmuctr_read_running(int set, long long *values, int count);

/* Records that a region was not read in the way that it was calibrated. */
int pmuctr_region_disturbed(void);

#define PMUCTR_VIEW_EVENTS 8
#define PMUCTR_VIEW_FORMAT 0x100

/* The start of struct pmuctr_page, in <linux/pmuctr.h>. */
struct pmuctr_view_page {
	uint32_t sequence;
	uint32_t reserved;
	struct {
		uint64_t offset, flip;
	} origin[32];
};

/* The thread's running set. But on x86, its event i is on counter i. */
struct pmuctr_view {
	/*
	 * While this is nonzero the module leaves the counters readable, and
	 * the library refuses a signal handler that would change the rest.
	 */
	uint32_t reading;
	uint32_t epoch;
	/* pmuctr_view_key() of the set, or 0. */
	uint64_t key;
	const volatile struct pmuctr_view_page *page;
	const uint64_t *base;
	uint32_t selector[PMUCTR_VIEW_EVENTS];
};

/* Never NULL. */
extern __thread volatile struct pmuctr_view *pmuctr_view_1
	__attribute__((tls_model("initial-exec")));

#pragma GCC visibility pop

/*
 * Unoptimised copies fill the caller's frame, and on RISC-V a variable past its
 * first 2 KiB takes more instructions than it did in the calibration.
 */
#if defined(__riscv) && !defined(__OPTIMIZE__)
#define PMUCTR_INLINE static __inline__ __attribute__((unused))
#else
#define PMUCTR_INLINE static __inline__ __attribute__((always_inline, unused))
#endif
#define PMUCTR_BARRIER() __asm__ __volatile__("" : : : "memory")
#define PMUCTR_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#ifndef PMUCTR_COUNTER
#define PMUCTR_COUNTER pmuctr_counter
#endif
#ifndef PMUCTR_EACH
#define PMUCTR_EACH(i, count) \
	_Pragma("GCC unroll 8") for ((i) = 0; (i) < (count); (i)++)
#endif

#if defined(__aarch64__) || defined(__riscv)

PMUCTR_INLINE uint32_t pmuctr_enter(volatile uint32_t *reading)
{
	uint32_t outer = *reading;

	*reading = outer + 1;
	return outer;
}

PMUCTR_INLINE void pmuctr_leave(volatile uint32_t *reading, uint32_t outer)
{
	*reading = outer;
}

/* What names a counter, numbered as in <linux/pmuctr.h>, to the hardware. */
PMUCTR_INLINE uint32_t pmuctr_selector(unsigned int counter)
{
	return counter;
}

#define PMUCTR_ANY_COUNTER_INLINES 0
#define PMUCTR_FLIPS 1

#endif

#if defined(__aarch64__)

/* Without it, a counter may be read before earlier instructions are done. */
PMUCTR_INLINE void pmuctr_fence(void)
{
	__asm__ __volatile__("isb" : : : "memory");
}

/* The register's name is part of the instruction. */
#define PMUCTR_MRS(name) \
	__asm__ __volatile__("mrs %0, " name : "=r"(value) : : "memory")
#define PMUCTR_CASE(n)                            \
	case n:                                   \
		PMUCTR_MRS("pmevcntr" #n "_el0"); \
		break

PMUCTR_INLINE uint64_t pmuctr_counter(uint32_t selector)
{
	uint64_t value;

	/* clang-format off */
	switch (selector) {
	PMUCTR_CASE(0); PMUCTR_CASE(1); PMUCTR_CASE(2); PMUCTR_CASE(3);
	PMUCTR_CASE(4); PMUCTR_CASE(5); PMUCTR_CASE(6); PMUCTR_CASE(7);
	PMUCTR_CASE(8); PMUCTR_CASE(9); PMUCTR_CASE(10); PMUCTR_CASE(11);
	PMUCTR_CASE(12); PMUCTR_CASE(13); PMUCTR_CASE(14); PMUCTR_CASE(15);
	PMUCTR_CASE(16); PMUCTR_CASE(17); PMUCTR_CASE(18); PMUCTR_CASE(19);
	PMUCTR_CASE(20); PMUCTR_CASE(21); PMUCTR_CASE(22); PMUCTR_CASE(23);
	PMUCTR_CASE(24); PMUCTR_CASE(25); PMUCTR_CASE(26); PMUCTR_CASE(27);
	PMUCTR_CASE(28); PMUCTR_CASE(29); PMUCTR_CASE(30);
	default:
		PMUCTR_MRS("pmccntr_el0");
	}
	/* clang-format on */
	return value;
}

#undef PMUCTR_CASE
#undef PMUCTR_MRS

#elif defined(__riscv) && __riscv_xlen == 64

/* A hart reads its CSRs in program order (Zicsr, "CSR Access Ordering"). */
PMUCTR_INLINE void pmuctr_fence(void)
{
	PMUCTR_BARRIER();
}

/* The register's number is part of the instruction. */
#define PMUCTR_CASE(n, number)                     \
	case n:                                    \
		__asm__ __volatile__("csrr %0, %1" \
				     : "=r"(value) \
				     : "i"(number) \
				     : "memory");  \
		break
#define PMUCTR_HPM(n) PMUCTR_CASE(n, 0xc03 + (n))

PMUCTR_INLINE uint64_t pmuctr_counter(uint32_t selector)
{
	uint64_t value;

	/* clang-format off */
	switch (selector) {
	PMUCTR_HPM(0); PMUCTR_HPM(1); PMUCTR_HPM(2); PMUCTR_HPM(3);
	PMUCTR_HPM(4); PMUCTR_HPM(5); PMUCTR_HPM(6); PMUCTR_HPM(7);
	PMUCTR_HPM(8); PMUCTR_HPM(9); PMUCTR_HPM(10); PMUCTR_HPM(11);
	PMUCTR_HPM(12); PMUCTR_HPM(13); PMUCTR_HPM(14); PMUCTR_HPM(15);
	PMUCTR_HPM(16); PMUCTR_HPM(17); PMUCTR_HPM(18); PMUCTR_HPM(19);
	PMUCTR_HPM(20); PMUCTR_HPM(21); PMUCTR_HPM(22); PMUCTR_HPM(23);
	PMUCTR_HPM(24); PMUCTR_HPM(25); PMUCTR_HPM(26); PMUCTR_HPM(27);
	PMUCTR_HPM(28);
	PMUCTR_CASE(32, 0xc00); /* cycle */
	default:
	PMUCTR_CASE(34, 0xc02); /* instret */
	}
	/* clang-format on */
	return value;
}

#undef PMUCTR_HPM
#undef PMUCTR_CASE

#elif defined(__x86_64__)

/* One instruction each, which the compiler will not make of a volatile. */
PMUCTR_INLINE uint32_t pmuctr_enter(volatile uint32_t *reading)
{
	__asm__ __volatile__("inc{l} %0" : "+m"(*reading));
	return 0;
}

PMUCTR_INLINE void pmuctr_leave(volatile uint32_t *reading, uint32_t outer)
{
	(void)outer;
	__asm__ __volatile__("dec{l} %0" : "+m"(*reading));
}

/* rdpmc does not wait for earlier instructions. */
PMUCTR_INLINE void pmuctr_fence(void)
{
	__asm__ __volatile__("lfence" : : : "memory");
}

/* Bit 30 selects Intel's fixed counters. */
PMUCTR_INLINE uint32_t pmuctr_selector(unsigned int counter)
{
	return counter < 32 ? counter : 1U << 30 | (counter - 32);
}

#define PMUCTR_ANY_COUNTER_INLINES 1
#define PMUCTR_FLIPS 0

/* Its low 48 bits, signed. */
PMUCTR_INLINE uint64_t pmuctr_counter(uint32_t selector)
{
	uint64_t value;

	/* With the moves inside, every read is as long as every other. */
	__asm__ __volatile__("rdpmc\n\t"
			     "movs{wq %%dx, %%rdx|x rdx, dx}\n\t"
			     "shl{q $32, %%rdx| rdx, 32}\n\t"
			     "add{q %%rdx, %%rax| rax, rdx}"
			     : "=a"(value)
			     : "c"(selector)
			     : "rdx", "cc", "memory");
	return value;
}

#else
#error "pmuctr counts on x86-64, arm64 and riscv64"
#endif

/* What the module's event @index has counted, while the page is open. */
PMUCTR_INLINE uint64_t pmuctr_total(const volatile struct pmuctr_view_page *page,
				    int index, uint32_t selector)
{
	/* The barriers order these, and leave the compiler free to merge them. */
	const struct pmuctr_view_page *plain =
		(const struct pmuctr_view_page *)(uintptr_t)page;
	uint64_t value = PMUCTR_COUNTER(selector);

	if (PMUCTR_FLIPS)
		value ^= plain->origin[index].flip;
	return value + plain->origin[index].offset;
}

/* Begins a read, with view->reading raised; 0 if the module allows none now. */
PMUCTR_INLINE int pmuctr_open_page(const volatile struct pmuctr_view_page *page,
				   uint32_t *sequence)
{
	*sequence = page->sequence;
	if (PMUCTR_UNLIKELY(*sequence & 1))
		return 0;
	pmuctr_fence();
	return 1;
}

/* Ends it; 0 if a switch or an overflow came in between. */
PMUCTR_INLINE int
pmuctr_close_page(const volatile struct pmuctr_view_page *page,
		  uint32_t sequence)
{
	PMUCTR_BARRIER();
	return !PMUCTR_UNLIKELY(*(const uint32_t *)(uintptr_t)&page->sequence !=
				sequence);
}

/*
 * One attempt at the view's set, which has @count events: their totals, less
 * the bases if @since_base. When it fails, @values may hold anything.
 */
PMUCTR_INLINE int pmuctr_snapshot(volatile struct pmuctr_view *view,
				  volatile long long *values, int count,
				  int since_base)
{
	const struct pmuctr_view *plain =
		(const struct pmuctr_view *)(uintptr_t)view;
	const volatile struct pmuctr_view_page *page;
	const uint64_t *base;
	uint32_t sequence;
	int i;

	PMUCTR_BARRIER();
	page = plain->page;
	base = plain->base;
	if (!pmuctr_open_page(page, &sequence))
		return 0;
	PMUCTR_EACH(i, count) {
		uint64_t total = pmuctr_total(page, i,
					      PMUCTR_ANY_COUNTER_INLINES ?
						      plain->selector[i] :
						      (uint32_t)i);

		values[i] = (long long)(since_base ? total - base[i] : total);
	}
	return pmuctr_close_page(page, sequence);
}

PMUCTR_INLINE uint64_t pmuctr_view_key(int set, int count)
{
	return (uint64_t)(PMUCTR_VIEW_FORMAT + count) << 32 | (uint32_t)set;
}

/* Tries only twice: under a debugger's single steps every attempt fails. */
PMUCTR_INLINE int pmuctr_view_read(volatile struct pmuctr_view *view,
				   uint64_t key, volatile long long *values,
				   int count)
{
	uint32_t outer;

	if (count < 1 || count > PMUCTR_VIEW_EVENTS)
		return 0;
	outer = pmuctr_enter(&view->reading);
	if (PMUCTR_UNLIKELY(view->key != key) ||
	    (PMUCTR_UNLIKELY(!pmuctr_snapshot(view, values, count, 1)) &&
	     !pmuctr_snapshot(view, values, count, 1))) {
		pmuctr_leave(&view->reading, outer);
		return 0;
	}
	pmuctr_leave(&view->reading, outer);
	return 1;
}

/*
 * PAPI_read(), compiled into the caller. @count is the number of events in the
 * set, and should be a constant. Whatever cannot be read here is passed to the
 * library, so the result is the same for any set and any thread.
 */
PMUCTR_INLINE int pmuctr_read(int set, long long *values, int count)
{
	if (PMUCTR_UNLIKELY(!pmuctr_view_read(
		    pmuctr_view_1, pmuctr_view_key(set, count), values, count)))
		return pmuctr_read_checked(set, values, count);
	return PAPI_OK;
}

/*
 * Measures a few lines, less the cost of measuring:
 *
 *	struct pmuctr_region region;
 *
 *	pmuctr_calibrate(&region, set, 2);
 *	pmuctr_begin(&region, 2);
 *	...
 *	pmuctr_end(&region, values, 2);
 *
 * A region belongs to the thread that calibrates it, and its set must be
 * running. All three take the number of events in the set, as a constant.
 */
#define PMUCTR_REGION_EVENTS 16

struct pmuctr_region {
	/* What an empty region counts. */
	long long cost[PMUCTR_REGION_EVENTS];
	/*
	 * Private. Volatile, so that the compiler makes the same instructions
	 * of the calibration and of each use.
	 */
	volatile long long begin[PMUCTR_REGION_EVENTS];
	volatile long long end[PMUCTR_REGION_EVENTS];
	volatile struct pmuctr_view *volatile view;
	volatile uint64_t key;
	volatile int error;
	/* How far the two reads left the inline way: now, and as calibrated. */
	volatile int detours;
	int usual_detours;
};

static __attribute__((noinline, cold, unused)) void
pmuctr_region_fall_back(struct pmuctr_region *region, int at_end)
{
	/* With no set in view, the library takes a still longer way. */
	int detour = region->view->key ? 1 : 3;
	int error = pmuctr_read_running(
		(int)(uint32_t)region->key,
		(long long *)(uintptr_t)(at_end ? region->end : region->begin),
		(int)(region->key >> 32) - PMUCTR_VIEW_FORMAT);

	region->detours += detour;
	if (error)
		region->error = error;
}

PMUCTR_INLINE void pmuctr_begin(struct pmuctr_region *region, int count)
{
	region->error = PAPI_OK;
	region->detours = 0;
	region->view = pmuctr_view_1;
	if (PMUCTR_UNLIKELY(!pmuctr_view_read(region->view, region->key,
					      region->begin, count)))
		pmuctr_region_fall_back(region, 0);
	PMUCTR_BARRIER();
}

/* Also reports a failure of pmuctr_begin(). Noise can make a value negative. */
PMUCTR_INLINE int pmuctr_end(struct pmuctr_region *region, long long *values,
			     int count)
{
	int i;

	PMUCTR_BARRIER();
	if (PMUCTR_UNLIKELY(!pmuctr_view_read(region->view, region->key,
					      region->end, count)))
		pmuctr_region_fall_back(region, 1);
	if (PMUCTR_UNLIKELY(region->key >> 32 !=
			    pmuctr_view_key(0, count) >> 32)) {
		/* For the reason: this cannot succeed. */
		pmuctr_read_checked((int)(uint32_t)region->key, 0, count);
		return PAPI_EINVAL;
	}
	PMUCTR_EACH(i, count)
		values[i] = region->end[i] - region->begin[i] - region->cost[i];
	if (PMUCTR_UNLIKELY(region->detours != region->usual_detours) &&
	    region->usual_detours >= 0 && !region->error)
		return pmuctr_region_disturbed();
	return region->error;
}

/* Takes the least of many empty regions: disturbances only ever add. */
PMUCTR_INLINE int pmuctr_calibrate(struct pmuctr_region *region, int set,
				   int count)
{
	/* Volatile, or saving it around a call would count as a cost. */
	volatile long long least[PMUCTR_REGION_EVENTS];
	long long empty[PMUCTR_REGION_EVENTS];
	int detours = INT32_MAX, error, round, i;

	/* A key of no events makes every use of the region fail. */
	region->key = pmuctr_view_key(PAPI_NULL, 0);
	error = pmuctr_read_running(
		set, count > PMUCTR_REGION_EVENTS ? 0 : empty, count);
	if (error)
		return error;
	region->key = pmuctr_view_key(set, count);
	region->usual_detours = -1;
	for (i = 0; i < count; i++) {
		region->cost[i] = region->begin[i] = region->end[i] = 0;
		least[i] = INT64_MAX;
	}
	for (round = 0; round < 100 && !error; round++) {
		pmuctr_begin(region, count);
		error = pmuctr_end(region, empty, count);
		detours = region->detours < detours ? region->detours : detours;
		for (i = 0; i < count; i++)
			least[i] = empty[i] < least[i] ? empty[i] : least[i];
	}
	for (i = 0; i < count; i++)
		region->cost[i] = least[i];
	region->usual_detours = detours;
	return error;
}

#ifdef __cplusplus
}
#endif

#endif
