// SPDX-License-Identifier: BSD-3-Clause
/*
 * The tuned path: start, stop, read, reset and accum with no lock, no system
 * call and no loop. It serves a thread's own set whose event i is on counter i,
 * and passes all else on to counting.c.
 *
 * Such a set is lent to its thread, which then keeps the bases in its view.
 * thread->ready lets it start and stop the set, and view.key do the rest. Each
 * call raises view.reading first and looks at its key second. Whoever else
 * wants the set holds its lock, clears the keys, sends a memory barrier through
 * the thread, and looks at view.reading: so either the thread sees that the
 * keys are gone, or the other sees the call in progress. Only calls that change
 * the set are waited for, since nobody else ever writes the view's bases.
 */
#include "eventset/internal.h"
#include "init.h"

/* In view.reading. Reads, which may interrupt this, add 1. */
#define CHANGING 0x10000

/* ThreadSanitizer cannot see the barrier that orders these accesses. */
#define UNCHECKED __attribute__((no_sanitize("thread")))
#define INLINE static inline __attribute__((always_inline)) UNCHECKED

INLINE bool names(uint64_t key, int handle)
{
	return (uint32_t)key == (uint32_t)handle;
}

INLINE unsigned int count_of(uint64_t key)
{
	return key >> 32;
}

/* Fails in a signal handler that has interrupted another call. */
INLINE bool begin_change(struct pc_thread *thread)
{
	if (pc_unlikely(thread->view.reading | pc_local.calls))
		return false;
	thread->view.reading = CHANGING;
	return true;
}

/* Pairs with the acquire in quiesce(). */
INLINE int end_change(struct pc_thread *thread)
{
	__atomic_store_n(&thread->view.reading, 0, __ATOMIC_RELEASE);
	return PAPI_OK;
}

INLINE bool snapshot(struct pc_thread *thread, int count, uint64_t *totals)
{
	return pc_likely(count && pmuctr_snapshot(thread->view.page, NULL,
						  count, totals));
}

/*
 * Each of these is instantiated for every count. That of 0 only falls back, so
 * a key of 0 needs no test of its own.
 */
INLINE int read_n(int handle, long long *values, struct pc_thread *thread,
		  uint64_t outer, int count)
{
	bool done = count && pmuctr_view_values(&thread->view, values, count);

	thread->view.reading = outer;
	return pc_likely(done) ? PAPI_OK : pc_read(handle, values);
}

INLINE int accum_n(int handle, long long *values, struct pc_thread *thread,
		   uint64_t key, int count)
{
	uint64_t totals[PMUCTR_VIEW_EVENTS];
	int i;

	if (!snapshot(thread, count, totals)) {
		end_change(thread);
		return pc_accum(handle, values);
	}
	PMUCTR_EACH(i, count) {
		values[i] = (long long)(values[i] + totals[i] -
					thread->view.base[i]);
		thread->view.base[i] = totals[i];
	}
	return end_change(thread);
}

INLINE int reset_n(int handle, long long *unused, struct pc_thread *thread,
		   uint64_t key, int count)
{
	uint64_t totals[PMUCTR_VIEW_EVENTS];
	int i;

	if (!snapshot(thread, count, totals)) {
		end_change(thread);
		return pc_reset(handle);
	}
	PMUCTR_EACH(i, count)
		thread->view.base[i] = totals[i];
	return end_change(thread);
}

UNCHECKED __attribute__((noinline)) static int
start_failed(int handle, struct pc_thread *thread)
{
	/* From pc_tuned_rebase(): the set keeps the bases that it has. */
	if (thread->running)
		return end_change(thread);
	thread->view.epoch++;
	end_change(thread);
	return pc_start(handle);
}

INLINE int start_n(int handle, long long *unused, struct pc_thread *thread,
		   uint64_t key, int count)
{
	struct pc_set *set = thread->tuned;
	uint64_t totals[PMUCTR_VIEW_EVENTS];
	int i;

	if (!snapshot(thread, count, totals))
		return start_failed(handle, thread);
	PMUCTR_EACH(i, count)
		thread->view.base[i] = totals[i];
	set->running = true;
	thread->running = set;
	thread->view.key = key;
	return end_change(thread);
}

INLINE int stop_n(int handle, long long *values, struct pc_thread *thread,
		  uint64_t key, int count)
{
	uint64_t totals[PMUCTR_VIEW_EVENTS];
	struct pc_set *set;
	int i;

	if (!snapshot(thread, count, totals)) {
		end_change(thread);
		return pc_stop(handle, values);
	}
	set = thread->tuned;
	PMUCTR_EACH(i, count) {
		totals[i] -= thread->view.base[i];
		set->saved[i] = (long long)totals[i];
	}
	/* A signal handler reads the saved values as soon as it is stopped. */
	atomic_signal_fence(memory_order_seq_cst);
	thread->view.key = 0;
	set->running = false;
	thread->running = NULL;
	thread->view.epoch++;
	if (values)
		PMUCTR_EACH(i, count)
			values[i] = (long long)totals[i];
	return end_change(thread);
}

typedef int (*variant)(int handle, long long *values, struct pc_thread *thread,
		       uint64_t word);

#define VARIANT(name, count)                                               \
	UNCHECKED static int name##_##count(int handle, long long *values, \
					    struct pc_thread *thread,      \
					    uint64_t word)                 \
	{                                                                  \
		return name##_n(handle, values, thread, word, count);      \
	}

/* clang-format off */
#define VARIANTS(name)                                                      \
	VARIANT(name, 0) VARIANT(name, 1) VARIANT(name, 2)                  \
	VARIANT(name, 3) VARIANT(name, 4) VARIANT(name, 5)                  \
	VARIANT(name, 6) VARIANT(name, 7) VARIANT(name, 8)                  \
	static const variant name##_variants[PMUCTR_VIEW_EVENTS + 1] = {    \
		name##_0, name##_1, name##_2, name##_3, name##_4,           \
		name##_5, name##_6, name##_7, name##_8,                     \
	}
/* clang-format on */

VARIANTS(read);
VARIANTS(accum);
VARIANTS(reset);
VARIANTS(start);
VARIANTS(stop);

/* One event is the commonest case, and saves the jump through the table. */
#define DISPATCH(name, key, handle, values, thread, word)    \
	(count_of(key) == 1 ?                                \
		 name##_n(handle, values, thread, word, 1) : \
		 name##_variants[count_of(key)](handle, values, thread, word))

UNCHECKED int PAPI_read(int handle, long long *values)
{
	struct pc_thread *thread = pc_local.thread;
	uint32_t outer = thread->view.reading;
	uint64_t key;

	thread->view.reading = outer + 1;
	key = thread->view.key;
	if (pc_unlikely(!names(key, handle) || !values))
		return read_0(handle, values, thread, outer);
	return DISPATCH(read, key, handle, values, thread, outer);
}

UNCHECKED int PAPI_accum(int handle, long long *values)
{
	struct pc_thread *thread = pc_local.thread;
	uint64_t key;

	if (!begin_change(thread))
		return pc_accum(handle, values);
	key = thread->view.key;
	if (pc_unlikely(!names(key, handle) || !values))
		return accum_0(handle, values, thread, key);
	return DISPATCH(accum, key, handle, values, thread, key);
}

UNCHECKED int PAPI_reset(int handle)
{
	struct pc_thread *thread = pc_local.thread;
	uint64_t key;

	if (!begin_change(thread))
		return pc_reset(handle);
	key = thread->view.key;
	if (pc_unlikely(!names(key, handle)))
		return reset_0(handle, NULL, thread, key);
	return DISPATCH(reset, key, handle, NULL, thread, key);
}

UNCHECKED int PAPI_start(int handle)
{
	struct pc_thread *thread = pc_local.thread;
	uint64_t key;

	if (!begin_change(thread))
		return pc_start(handle);
	key = thread->ready;
	if (pc_unlikely(!key || !names(key, handle) || thread->running)) {
		end_change(thread);
		return pc_start(handle);
	}
	/* Before the sequence is read, or the module might park in between. */
	thread->view.epoch++;
	return DISPATCH(start, key, handle, NULL, thread, key);
}

UNCHECKED int pc_tuned_rebase(int handle)
{
	struct pc_thread *thread = pc_local.thread;
	uint64_t key;

	if (!begin_change(thread))
		return PAPI_OK;
	key = thread->view.key;
	if (!key || !names(key, handle))
		return end_change(thread);
	return start_variants[count_of(key)](handle, NULL, thread, key);
}

UNCHECKED int PAPI_stop(int handle, long long *values)
{
	struct pc_thread *thread = pc_local.thread;
	uint64_t key;

	if (!begin_change(thread))
		return pc_stop(handle, values);
	key = thread->ready;
	if (pc_unlikely(!names(key, handle) || !thread->running))
		return stop_0(handle, values, thread, key);
	return DISPATCH(stop, key, handle, values, thread, key);
}

/* With the set locked, at the end of a call. Only its own thread can borrow. */
UNCHECKED void pc_tuned_lend(struct pc_set *set)
{
	struct pc_thread *thread = pc_local.thread;
	const struct pc_direct *direct = &set->direct;
	uint64_t key = pmuctr_view_key(set->handle, set->event_count);

	if (set->thread != thread || thread->tuned != set || set->written ||
	    set->watcher || pc_local.calls > 1 || thread->view.reading)
		return;
	for (int i = 0; i < set->event_count; i++)
		thread->view.base[i] = direct->base[direct->base_index].term[i];
	atomic_signal_fence(memory_order_seq_cst);
	set->lent = true;
	thread->view.key = set->running ? key : 0;
	thread->ready = direct->stays ? key : 0;
}

/* The thread may have gone on to another set, whose key must stay. */
static bool clear_key(volatile uint64_t *word, uint64_t key)
{
	return __atomic_compare_exchange_n(word, &key, 0, false,
					   __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

/* Gets another thread off the tuned path; false if it is in mid-change. */
UNCHECKED __attribute__((noinline)) static bool quiesce(struct pc_set *set)
{
	struct pc_thread *thread = set->thread;
	uint64_t key = pmuctr_view_key(set->handle, set->event_count);
	/* Without the page, which goes when the thread does. */
	struct pc_context context = { set->context.id, set->context.opening,
				      NULL };
	struct pmuctr_counts counts;

	clear_key(&thread->ready, key);
	clear_key(&thread->view.key, key);
	/* A start that was in progress sets the key again, but only once. */
	do {
		/* To read a running thread's counters is to interrupt it. */
		pc_driver_read(&context, 0, &counts);
		if (thread->tuned == set &&
		    __atomic_load_n(&thread->view.reading, __ATOMIC_ACQUIRE) >=
			    CHANGING)
			return false;
	} while (clear_key(&thread->view.key, key));
	return true;
}

/* With the set locked. */
UNCHECKED bool pc_tuned_reclaim(struct pc_set *set)
{
	struct pc_thread *thread = set->thread;
	struct pc_direct *direct = &set->direct;

	if (__atomic_load_n(&thread->tuned, __ATOMIC_ACQUIRE) == set) {
		if (thread == pc_local.thread) {
			thread->view.key = 0;
			thread->ready = 0;
		} else if (!quiesce(set)) {
			return false;
		}
		for (int i = 0; set->running && i < set->event_count; i++)
			direct->base[direct->base_index].term[i] =
				thread->view.base[i];
		atomic_signal_fence(memory_order_seq_cst);
	}
	set->lent = false;
	return true;
}
