// SPDX-License-Identifier: GPL-2.0
/* Serving the counters that have reached zero. */
#include "load.h"
#include "run.h"

static bool interrupts(struct pmuctr_cpu *cpu, const struct pmuctr_tally *event)
{
	return event->setting.period ||
	       pmuctr_counter_flip(cpu, event->setting.hw.counter);
}

/* One of user mode stands still here, and can be written as it runs. */
static bool must_stop(const struct pmuctr_tally *event)
{
	return !event->setting.period || event->setting.in_kernel ||
	       event->setting.hw.pair;
}

static __always_inline void restart(struct pmuctr_cpu *cpu,
				    struct pmuctr_slot *slot,
				    struct pmuctr_tally *event,
				    struct pt_regs *regs)
{
	unsigned int counter = event->setting.hw.counter;
	bool stop = must_stop(event);
	s64 value;

	/* Its mirror changes only while all of its counters stand. */
	if (unlikely(slot->manner.mirrored)) {
		pmuctr_slot_restart(cpu, slot);
		return;
	}
	if (slot->page)
		pmuctr_page_withdraw(slot);
	if (stop)
		pmuctr_counters_stop(cpu, BIT_ULL(counter));
	pmuctr_event_catch_up(cpu, event);
	value = pmuctr_event_first_value(cpu, slot, event, regs);
	pmuctr_counter_write(cpu, counter, value);
	pmuctr_event_start_at(cpu, slot, event, value);
	if (stop || PMUCTR_WRITES_WAIT)
		pmuctr_counters_run(cpu, BIT_ULL(counter));
	pmuctr_page_publish(slot);
}

/*
 * The sign tells an overflow: perf's NMI handler may have taken the flag. With
 * @missed, the interrupt that it raised is not the one that we are in. Sets
 * @moving if a counter may overflow behind our back.
 */
static __always_inline int serve_slots(struct pmuctr_cpu *cpu,
				       struct pt_regs *regs, bool missed,
				       bool *moving)
{
	struct pmuctr_tally *event;
	struct pmuctr_slot *slot;
	int served = 0;

	for_each_slot_here(slot, cpu) {
		for_each_tally(event, slot) {
			unsigned int counter = event->setting.hw.counter;

			if (!pmuctr_is_running(slot, event) ||
			    !interrupts(cpu, event))
				continue;
			*moving |= must_stop(event);
			if (pmuctr_counter_read(cpu, counter) < 0)
				continue;
			restart(cpu, slot, event, regs);
			if (missed)
				pmuctr_overflow_missed(counter);
			served++;
		}
	}
	return served;
}

static int serve(struct pmuctr_cpu *cpu, struct pt_regs *regs)
{
	const struct pmuctr_kind *kind = pmuctr_this_kind();
	u64 began = get_cycles();
	bool moving = false;
	int served;

	if (!cpu->ready || !kind->counters)
		return 0;
	served = serve_slots(cpu, regs, false, &moving);
	/* Last, as in Linux from Haswell on: sooner gives spurious NMIs. */
	if (pmuctr_pmu.acknowledge) {
		pmuctr_pmu.acknowledge(kind);
		if (moving)
			served += serve_slots(cpu, regs, true, &moving);
	}
	cpu->spent += get_cycles() - began;
	return served;
}

void pmuctr_serve_deferred(struct pmuctr_cpu *cpu)
{
	do {
		pmuctr_cpu_enter(cpu);
		WRITE_ONCE(cpu->deferred, false);
		serve(cpu, NULL);
		barrier();
		WRITE_ONCE(cpu->busy, false);
	} while (READ_ONCE(cpu->deferred));
}

/* In the PMU's interrupt, an NMI on x86. Returns how many overflows it had. */
int pmuctr_interrupt(struct pt_regs *regs)
{
	struct pmuctr_cpu *cpu = this_cpu_ptr(&pmuctr_cpus);

	if (!READ_ONCE(cpu->busy))
		return serve(cpu, regs);
	WRITE_ONCE(cpu->deferred, true);
	return !!READ_ONCE(cpu->with_period);
}
