// SPDX-License-Identifier: BSD-3-Clause
/*
 * The fast path: start, stop, read, reset and accum with no lock, no system
 * call and no loop. It is the one way round the component's table. It serves a
 * thread's own set whose event i is on counter i, and passes any other set to
 * set/counting.c. lending.c says how other threads get at a set that it has.
 */
#include "cpu/part.h"

#define INLINE PC_INLINE PC_UNCHECKED

INLINE bool names(uint64_t key, int handle)
{
	return pc_likely(key) && pc_likely((uint32_t)key == (uint32_t)handle);
}

/* Fails in a signal handler that has interrupted another call. */
INLINE bool begin_change(struct pc_thread *thread)
{
	if (pc_unlikely(thread->view.reading | pc_local.calls))
		return false;
	thread->view.reading = PC_CHANGING;
	return true;
}

/* Pairs with the acquire in quiesce(). */
INLINE int end_change(struct pc_thread *thread)
{
	__atomic_store_n(&thread->view.reading, 0, __ATOMIC_RELEASE);
	return PAPI_OK;
}

INLINE bool snapshot(struct pc_thread *thread, int first, int count,
		     uint64_t *totals)
{
	return pc_likely(
		pmuctr_snapshot(thread->view.page, NULL, first, count, totals));
}

/* Each of these is unrolled for every window: @count counters from @first. */
INLINE int read_n(int handle, long long *values, struct pc_thread *thread,
		  uint64_t outer, int first, int count)
{
	bool done = pmuctr_view_values(&thread->view, values, first, count);

	pmuctr_leave(&thread->view.reading, outer);
	return pc_likely(done) ? PAPI_OK : pc_read(handle, values);
}

INLINE int accum_n(int handle, long long *values, struct pc_thread *thread,
		   uint64_t key, int first, int count)
{
	uint64_t totals[PMUCTR_VIEW_EVENTS];
	int i;

	if (!snapshot(thread, first, count, totals)) {
		end_change(thread);
		return pc_accum(handle, values);
	}
	PMUCTR_EACH(i, count) {
		values[i] = (long long)(values[i] + totals[i] -
					pmuctr_view_base(&thread->view)[i]);
		pmuctr_view_base(&thread->view)[i] = totals[i];
	}
	return end_change(thread);
}

INLINE int reset_n(int handle, long long *unused, struct pc_thread *thread,
		   uint64_t key, int first, int count)
{
	uint64_t totals[PMUCTR_VIEW_EVENTS];
	int i;

	if (!snapshot(thread, first, count, totals)) {
		end_change(thread);
		return pc_reset(handle);
	}
	PMUCTR_EACH(i, count)
		pmuctr_view_base(&thread->view)[i] = totals[i];
	return end_change(thread);
}

/* The locked start, then the fast one's code, so both count the same. */
PC_UNCHECKED __attribute__((noinline)) static int start_slowly(int handle)
{
	int error = pc_start(handle);
	struct pc_thread *thread = pc_own_thread();

	if (!error && begin_change(thread)) {
		uint64_t key = thread->view.key;

		if (names(key, handle))
			return thread->calls->start(handle, NULL, thread, key);
		end_change(thread);
	}
	return error;
}

PC_UNCHECKED __attribute__((noinline)) static int
start_failed(int handle, struct pc_thread *thread)
{
	/* After start_slowly(), the set keeps the bases that it has. */
	if (thread->running)
		return end_change(thread);
	thread->view.epoch++;
	end_change(thread);
	return start_slowly(handle);
}

INLINE int start_n(int handle, long long *unused, struct pc_thread *thread,
		   uint64_t key, int first, int count)
{
	struct pc_set *set = thread->fast;
	uint64_t totals[PMUCTR_VIEW_EVENTS];
	int i;

	if (!snapshot(thread, first, count, totals))
		return start_failed(handle, thread);
	PMUCTR_EACH(i, count)
		pmuctr_view_base(&thread->view)[i] = totals[i];
	pc_set_move(set, PC_START);
	thread->running = set;
	thread->view.key = key;
	return end_change(thread);
}

INLINE int stop_n(int handle, long long *values, struct pc_thread *thread,
		  uint64_t key, int first, int count)
{
	uint64_t totals[PMUCTR_VIEW_EVENTS];
	struct pc_set *set;
	long long *saved;
	int i;

	if (!snapshot(thread, first, count, totals)) {
		end_change(thread);
		return pc_stop(handle, values);
	}
	set = thread->fast;
	saved = set->saved;
	PMUCTR_EACH(i, count) {
		totals[i] -= pmuctr_view_base(&thread->view)[i];
		saved[i] = (long long)totals[i];
	}
	/* A signal handler reads the saved values as soon as it is stopped. */
	atomic_signal_fence(memory_order_seq_cst);
	thread->view.key = 0;
	pc_set_move(set, PC_STOP);
	thread->running = NULL;
	thread->view.epoch++;
	if (values)
		PMUCTR_EACH(i, count)
			values[i] = (long long)totals[i];
	return end_change(thread);
}

#define VARIANT(name, first, count)                                          \
	PC_UNCHECKED static int name##_##first##_##count(                    \
		int handle, long long *values, struct pc_thread *thread,     \
		uint64_t word)                                               \
	{                                                                    \
		return name##_n(handle, values, thread, word, first, count); \
	}

/* clang-format off */
#define DEFINE(first, count) \
	VARIANT(read, first, count) VARIANT(accum, first, count) \
	VARIANT(reset, first, count) VARIANT(start, first, count) \
	VARIANT(stop, first, count)
#define LIST(first, count) [first][(count) - 1] = { \
	read_##first##_##count, accum_##first##_##count, \
	reset_##first##_##count, start_##first##_##count, \
	stop_##first##_##count },

#define SHARED(DO, first) DO(first, 1) DO(first, 2) DO(first, 3) DO(first, 4)
#define WINDOWS(DO) \
	SHARED(DO, 0) DO(0, 5) DO(0, 6) DO(0, 7) DO(0, 8) \
	SHARED(DO, 1) SHARED(DO, 2) SHARED(DO, 3) SHARED(DO, 4)

WINDOWS(DEFINE)

const struct pc_fast_calls pc_fast_variants[][PMUCTR_VIEW_EVENTS] = {
	WINDOWS(LIST)
};
/* clang-format on */

PC_UNCHECKED int PAPI_read(int handle, long long *values)
{
	struct pc_thread *thread = pc_own_thread();
	uint32_t outer = pmuctr_enter(&thread->view.reading);

	if (names(thread->view.key, handle) && pc_likely(values))
		return thread->calls->read(handle, values, thread, outer);
	pmuctr_leave(&thread->view.reading, outer);
	return pc_read(handle, values);
}

PC_UNCHECKED int PAPI_accum(int handle, long long *values)
{
	struct pc_thread *thread = pc_own_thread();

	if (begin_change(thread)) {
		uint64_t key = thread->view.key;

		if (names(key, handle) && pc_likely(values))
			return thread->calls->accum(handle, values, thread,
						    key);
		end_change(thread);
	}
	return pc_accum(handle, values);
}

PC_UNCHECKED int PAPI_reset(int handle)
{
	struct pc_thread *thread = pc_own_thread();

	if (begin_change(thread)) {
		uint64_t key = thread->view.key;

		if (names(key, handle))
			return thread->calls->reset(handle, NULL, thread, key);
		end_change(thread);
	}
	return pc_reset(handle);
}

PC_UNCHECKED int PAPI_start(int handle)
{
	struct pc_thread *thread = pc_own_thread();

	if (begin_change(thread)) {
		uint64_t key = thread->ready;

		/* load.c must see each start of a merged set, to part them. */
		if (names(key, handle) &&
		    pc_likely(!thread->running && !thread->loaded.merged)) {
			/* The epoch goes first, lest the module park. */
			thread->view.epoch++;
			return thread->calls->start(handle, NULL, thread, key);
		}
		end_change(thread);
	}
	return start_slowly(handle);
}

PC_UNCHECKED int PAPI_stop(int handle, long long *values)
{
	struct pc_thread *thread = pc_own_thread();

	if (begin_change(thread)) {
		uint64_t key = thread->ready;

		if (names(key, handle) && pc_likely(thread->running))
			return thread->calls->stop(handle, values, thread, key);
		end_change(thread);
	}
	return pc_stop(handle, values);
}
