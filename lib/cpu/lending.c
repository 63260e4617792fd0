// SPDX-License-Identifier: BSD-3-Clause
/*
 * A set on the fast path is lent to its thread, whose view then has the bases.
 * thread->ready lets it start and stop the set, and view.key do the rest. Each
 * call raises view.reading first and looks at its key second. Whoever else
 * wants the set holds its lock, clears the keys, sends a memory barrier through
 * the thread, and looks at view.reading: so either the thread sees that the
 * keys are gone, or the other sees the call in progress. Only calls that change
 * the set are waited for, since nobody else ever writes the view's bases.
 */
#include "cpu/part.h"

/* A later window is part of the key: the inline read knows only the first. */
static inline uint64_t key_of(const struct pc_set *set)
{
	return pmuctr_view_key(set->handle,
			       set->event_count | pc_cpu_part(set)->direct.first
							  << 8);
}

/* Only the set's own thread can borrow it, and not from inside another call. */
PC_UNCHECKED void pc_fast_lend(struct pc_set *set)
{
	struct pc_cpu_part *cpu = pc_cpu_part(set);
	struct pc_thread *thread = pc_own_thread();
	const uint64_t *base = cpu->direct.base->term;
	uint64_t key = key_of(set);

	if (cpu->thread != thread || thread->fast != set || set->written ||
	    set->watcher || pc_local.calls > 1 || thread->view.reading)
		return;
	for (int i = 0; i < set->event_count; i++)
		pmuctr_view_base(&thread->view)[i] = base[i];
	thread->calls =
		&pc_fast_variants[cpu->direct.first][set->event_count - 1];
	atomic_signal_fence(memory_order_seq_cst);
	set->loan = PC_LENT;
	thread->view.key = pc_set_state(set) >= PC_RUNNING ? key : 0;
	thread->ready = cpu->direct.stays ? key : 0;
}

/* Clears only @key, since the thread may have gone on to another set. */
static bool clear_key(volatile uint64_t *word, uint64_t key)
{
	return __atomic_compare_exchange_n(word, &key, 0, false,
					   __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

/* Gets another thread off the fast path; false if it is in mid-change. */
PC_UNCHECKED __attribute__((noinline)) static bool quiesce(struct pc_set *set)
{
	struct pc_cpu_part *cpu = pc_cpu_part(set);
	struct pc_thread *thread = cpu->thread;
	uint64_t key = key_of(set);
	/* The copy has no page, since that goes when the thread does. */
	struct pc_context context = { cpu->context.id, cpu->context.opening,
				      NULL };
	struct pmuctr_counts counts;

	clear_key(&thread->ready, key);
	clear_key(&thread->view.key, key);
	/* A start that was in progress sets the key again, but only once. */
	do {
		/* The read is the barrier: it interrupts a running thread. */
		pc_driver_read(&context, 0, &counts);
		if (thread->fast == set &&
		    __atomic_load_n(&thread->view.reading, __ATOMIC_ACQUIRE) >=
			    PC_CHANGING)
			return false;
	} while (clear_key(&thread->view.key, key));
	return true;
}

PC_UNCHECKED bool pc_fast_reclaim(struct pc_set *set, bool to_change)
{
	struct pc_cpu_part *cpu = pc_cpu_part(set);
	struct pc_thread *thread = cpu->thread;
	struct pc_direct *direct = &cpu->direct;

	/* The borrower reads with the view's bases, even in a handler. */
	if (!to_change && thread == pc_own_thread())
		return true;
	if (__atomic_load_n(&thread->fast, __ATOMIC_ACQUIRE) == set) {
		if (pc_likely(thread == pc_own_thread())) {
			thread->view.key = 0;
			thread->ready = 0;
		} else if (!quiesce(set)) {
			return false;
		}
		for (int i = 0;
		     pc_set_state(set) >= PC_RUNNING && i < set->event_count;
		     i++)
			direct->base->term[i] = thread->view.base[i];
		atomic_signal_fence(memory_order_seq_cst);
	}
	set->loan = PC_LENDABLE;
	return true;
}
