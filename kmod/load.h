/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_LOAD_H
#define PMUCTR_LOAD_H

#include "slot.h"

/*
 * Call @fn with the slot to itself, interrupts off, and its task not executing.
 * For a change the slot is unloaded first, and afterwards loaded if it should
 * be.
 */
void pmuctr_slot_change(struct pmuctr_slot *slot, pmuctr_slot_fn fn,
			void *argument);
void pmuctr_slot_look(struct pmuctr_slot *slot, pmuctr_slot_fn fn,
		      void *argument);

/* On @cpu, with interrupts off. */
void pmuctr_slots_switch(struct pmuctr_cpu *cpu, struct task_struct *next);
/* The same, and after pmuctr_cpu_enter(). */
void pmuctr_slots_load_all(struct pmuctr_cpu *cpu);
void pmuctr_slots_unload_all(struct pmuctr_cpu *cpu);

#endif
