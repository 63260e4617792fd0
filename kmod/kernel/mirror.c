// SPDX-License-Identifier: GPL-2.0
/*
 * Keeping a kernel set readable at every instruction. Its counts are in the
 * mirror's origins while its slot runs, and in its seat while that is halted.
 * Each is written while readers use the other, and one store changes over, at a
 * time when the counters are stopped and so both say the same.
 */
#include "kernel/kernel.h"
#include "kernel/set.h"
#include "run.h"

static void publish(struct pmuctr_kernel_mirror *mirror, unsigned long flags)
{
	barrier();
	WRITE_ONCE(mirror->sequence,
		   ((mirror->sequence | MIRROR_FLAGS) + 1) | flags);
	barrier();
}

/* pmuctr_slot_run() goes on to start the events again, which changes nothing. */
void pmuctr_mirror_start(struct pmuctr_cpu *cpu, struct pmuctr_slot *slot)
{
	struct pmuctr_set *set = slot->context->session->set;
	struct pmuctr_kernel_mirror *mirror = this_cpu_ptr(set->public.mirrors);
	struct pmuctr_seat *seat = &set->seats[slot->home];
	struct pmuctr_kernel_origin *origin = mirror->origin;
	unsigned long missing = MIRROR_RESTING - 1;
	struct pmuctr_tally *event;

	for_each_tally(event, slot) {
		unsigned int counter = event->setting.hw.counter;

		origin->offset = event->count;
		if (pmuctr_is_running(slot, event)) {
			pmuctr_event_start(cpu, slot, event, cpu->private);
			cpu->fresh &= ~BIT_ULL(counter);
			origin->flip = pmuctr_counter_flip(cpu, counter);
			origin->offset -= event->start + origin->flip;
			origin->selector = pmuctr_kernel_selector(counter);
			missing &= ~BIT(event->setting.index);
		}
		origin++;
	}
	if (missing & set->everywhere || pmuctr_lease_is_spoilt() ||
	    slot->status & PMUCTR_STATUS_REVOKED)
		WRITE_ONCE(seat->is_short, true);
	/* The kernel may yet zero a provisional counter, and a count would fall. */
	if (!seat->is_short && !cpu->provisional)
		publish(mirror, missing);
	WRITE_ONCE(seat->sequence, seat->sequence + 1);
	/* Before the next change of the counts; pairs with read_seat(). */
	smp_wmb();
}

void pmuctr_mirror_stop(struct pmuctr_cpu *cpu, struct pmuctr_slot *slot)
{
	struct pmuctr_set *set = slot->context->session->set;
	struct pmuctr_seat *seat = &set->seats[slot->home];
	struct pmuctr_tally *event;

	for_each_tally(event, slot) {
		if (pmuctr_is_running(slot, event))
			pmuctr_event_catch_up(cpu, event);
		WRITE_ONCE(seat->count[event->setting.index], event->count);
	}
	if (pmuctr_lease_is_spoilt())
		WRITE_ONCE(seat->is_short, true);
	/* Pairs with the acquire in read_seat(). */
	smp_store_release(&seat->sequence, seat->sequence + 1);
	publish(this_cpu_ptr(set->public.mirrors), MIRROR_FLAGS);
}

static bool is_short(const struct pmuctr_seat *seat)
{
	const struct pmuctr_context *context = seat->context;

	return READ_ONCE(seat->is_short) || READ_ONCE(context->share.cut_off) ||
	       READ_ONCE(context->root.status) & PMUCTR_STATUS_REVOKED ||
	       (pmuctr_lease_is_spoilt() && READ_ONCE(context->share.counting));
}

static int read_seat(const struct pmuctr_seat *seat, u64 *values,
		     unsigned int count)
{
	/* Pairs with the release in pmuctr_mirror_stop(). */
	unsigned int i, sequence = smp_load_acquire(&seat->sequence);

	if (is_short(seat))
		return -ENODATA;
	for (i = 0; i < count; i++)
		values[i] = READ_ONCE(seat->count[i]);
	/* Pairs with the barrier in pmuctr_mirror_start(). */
	smp_rmb();
	return sequence & 1 || READ_ONCE(seat->sequence) != sequence ?
		       -EBUSY :
		       PMUCTR_KERNEL_RESTING;
}

/* An event that rests on this kind of CPU may have no counter here. */
static void read_mirror(const struct pmuctr_kernel_mirror *mirror,
			unsigned long missing, u64 *values, unsigned int count)
{
	unsigned int i;

	pmuctr_kernel_fence();
	for (i = 0; i < count; i++) {
		values[i] = mirror->origin[i].offset;
		if (!(missing & BIT(i)))
			values[i] += pmuctr_kernel_counter(&mirror->origin[i]);
	}
}

int __pmuctr_kernel_read_slowly(const struct pmuctr_kernel_set *public,
				u64 *values, unsigned int count)
{
	const struct pmuctr_kernel_mirror *mirror =
		raw_cpu_ptr(public->mirrors);
	const struct pmuctr_set *set = pmuctr_set_of(public);
	unsigned int index = set->of_task ? 0 : raw_smp_processor_id();
	unsigned long sequence;
	int result;

	if (count > set->event_count)
		return -EINVAL;
	/* Only an interrupt of this very read makes it repeat. */
	do {
		sequence = READ_ONCE(mirror->sequence);
		barrier();
		result = 0;
		if (sequence & MIRROR_RESTING)
			result = read_seat(&set->seats[index], values, count);
		else
			read_mirror(mirror, sequence, values, count);
		barrier();
	} while (READ_ONCE(mirror->sequence) != sequence);
	return result;
}
EXPORT_SYMBOL_GPL(__pmuctr_kernel_read_slowly);
