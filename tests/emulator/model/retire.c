// SPDX-License-Identifier: GPL-2.0
/* Reads the tallies, and stops the CPU at the cycle that a PMU asks for. */
#include "qemu/osdep.h"
#include "qemu/main-loop.h"
#include "exec/exec-all.h"
#include "pmu/caches.h"
#include "pmu/report.h"
#include "pmu/retire.h"

/* Leaves room in a signed field for a block that may not be refused. */
#define MAX_CYCLES_BETWEEN_UPDATES 30000

QEMU_BUILD_BUG_ON(RETIRE_TALLIED >
		  ARRAY_SIZE(((CPUNegativeOffsetState *)0)->tally));

static uint64_t *packed_word(CPUState *cs)
{
	return &cpu_neg(cs)->tally[RETIRE_CYCLES];
}

/* How many cycles may pass before the next wake-up. */
static int room(CPUState *cs)
{
	return INT16_MAX - (int)(*packed_word(cs) / RETIRE_ONE(RETIRE_CYCLES));
}

static void unpack(CPUState *cs, int new_room)
{
	struct Retire *retire = retire_of(cs);
	int64_t rest = *packed_word(cs) - retire->packed_start;

	/* Signed, as a fault may take back what has been unpacked. */
	for (int event = 0; event < RETIRE_PACKED; event++) {
		int16_t field = rest;

		retire->unpacked[event] += field;
		rest = (rest - field) >> RETIRE_FIELD_BITS;
	}
	retire->packed_start =
		(INT16_MAX - new_room) * RETIRE_ONE(RETIRE_CYCLES);
	*packed_word(cs) = retire->packed_start;
}

void retire_init(CPUState *cs, const struct retire_ops *ops, void *pmu)
{
	struct Retire *retire = g_new0(struct Retire, 1);

	retire->ops = ops;
	retire->pmu = pmu;
	cpu_neg(cs)->retire = retire;
	unpack(cs, MAX_CYCLES_BETWEEN_UPDATES);

	object_property_add_uint32_ptr(OBJECT(cs), "pmu-skid", &retire->skid,
				       OBJ_PROP_FLAG_READWRITE);
	object_property_add_uint32_ptr(OBJECT(cs), "pmu-counters",
				       &retire->counters,
				       OBJ_PROP_FLAG_READWRITE);
	object_property_add_uint32_ptr(OBJECT(cs), "pmu-odd-counters",
				       &retire->odd_counters,
				       OBJ_PROP_FLAG_READWRITE);
	report_add_property(OBJECT(cs));
}

unsigned int retire_counters_wanted(CPUState *cs, unsigned int usual)
{
	struct Retire *retire = retire_of(cs);

	if (cs->cpu_index % 2 && retire->odd_counters)
		return retire->odd_counters;
	return retire->counters ?: usual;
}

uint64_t retire_total(CPUState *cs, enum retire_event event)
{
	const struct Retire *retire = retire_of(cs);
	const uint64_t *unpacked = retire->unpacked;
	const uint64_t *tally = cpu_neg(cs)->tally;

	if (*packed_word(cs) != retire->packed_start)
		unpack(cs, MAX(room(cs), 0));

	switch (event) {
	case RETIRE_STORES:
		return unpacked[event] + tally[RETIRE_REPEATED_STORES];
	case RETIRE_LOADS:
		return unpacked[event] + tally[RETIRE_REPEATED_LOADS];
	case RETIRE_BRANCHES:
	case RETIRE_CYCLES:
		return unpacked[event];
	case RETIRE_INSTRUCTIONS:
		return unpacked[RETIRE_CYCLES] - tally[RETIRE_REPEATS];
	case RETIRE_TAKEN:
		return unpacked[RETIRE_BRANCHES] - tally[RETIRE_NOT_TAKEN];
	case RETIRE_ONLY_LOADS:
		return retire_total(cs, RETIRE_LOADS) -
		       tally[RETIRE_LOAD_STORES];
	case RETIRE_ONLY_STORES:
		return retire_total(cs, RETIRE_STORES) -
		       tally[RETIRE_LOAD_STORES];
	default:
		return tally[event];
	}
}

void retire_update_within(CPUState *cs, uint64_t cycles)
{
	if (cycles < MAX(room(cs), 0))
		unpack(cs, cycles);
}

void retire_wait(CPUState *cs, int cycles)
{
	retire_update_within(cs, MAX(room(cs) - cycles, 0));
}

/* Never delivers at once: under -icount a helper may not raise interrupts. */
void retire_interrupt(CPUState *cs)
{
	struct Retire *retire = retire_of(cs);

	if (retire->interrupt_pending)
		return;
	retire->interrupt_pending = true;
	retire->interrupt_cycle =
		retire_total(cs, RETIRE_CYCLES) + retire->skid;
	retire_update_within(cs, retire->skid);
}

void retire_cancel_interrupt(CPUState *cs)
{
	retire_of(cs)->interrupt_pending = false;
}

static void wake_up(CPUState *cs)
{
	struct Retire *retire = retire_of(cs);

	qemu_mutex_lock_iothread();
	unpack(cs, MAX_CYCLES_BETWEEN_UPDATES);
	retire->ops->update(cs);
	if (retire->interrupt_pending) {
		int64_t wait = retire->interrupt_cycle -
			       retire_total(cs, RETIRE_CYCLES);

		if (wait > 0 && !cs->halted) {
			retire_update_within(cs, wait);
		} else {
			retire->interrupt_pending = false;
			retire->ops->interrupt(cs);
		}
	}
	qemu_mutex_unlock_iothread();
}

/* @tb did not start. Returns whether the next wake-up was in its way. */
bool retire_block_refused(CPUState *cs, const TranslationBlock *tb)
{
	if (room(cs) >= tb->icount)
		return false;

	wake_up(cs);
	if (room(cs) > 0 && room(cs) < tb->icount)
		cs->cflags_next_tb = (curr_cflags(cs) & ~CF_COUNT_MASK) |
				     room(cs);
	return true;
}

void retire_take_back(CPUState *cs, uint64_t packed)
{
	*packed_word(cs) -= packed;
	caches_abandon_block(cs);
}

/* A halted CPU has no cycles, so an interrupt on its way must arrive now. */
void retire_leave(CPUState *cs)
{
	if (cs->halted && (retire_of(cs)->interrupt_pending || room(cs) <= 0))
		wake_up(cs);
}
