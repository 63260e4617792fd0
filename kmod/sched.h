/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_SCHED_H
#define PMUCTR_SCHED_H

struct mm_struct;

int pmuctr_hooks_init(void);
void pmuctr_hooks_exit(void);

/* The rest need the write side of pmuctr_lock. */

/* Fork, exec and exit: wanted while there are contexts. Calls nest. */
int pmuctr_task_hooks_get(void);
void pmuctr_task_hooks_put(struct mm_struct *mm);

/* The context switch: wanted during a lease. */
int pmuctr_switch_hook_on(void);
void pmuctr_switch_hook_off(void);

#endif
