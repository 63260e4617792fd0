/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_ACCESS_H
#define PMUCTR_ACCESS_H

#include <linux/sched.h>

struct pmuctr_account;

bool pmuctr_kernel_is_public(void);
bool pmuctr_may_count_kernel(void);
bool pmuctr_may_count_cpu(void);
/* PMUCTR_INFO_KERNEL and _CPU, without an audit record. */
u32 pmuctr_privileges(void);
/* With the task's exec_update_lock held. */
bool pmuctr_may_attach(struct task_struct *task, struct file *proof);

/* The calling user's account of slots. */
struct pmuctr_account *pmuctr_account_get(void);
/* The kernel sets' own, which is put likewise. */
struct pmuctr_account *pmuctr_account_of_kernel(void);
void pmuctr_account_put(struct pmuctr_account *account);
/* In any context. */
bool pmuctr_account_charge(struct pmuctr_account *account, unsigned int slots);
void pmuctr_account_refund(struct pmuctr_account *account, unsigned int slots);
/* For rings of so many KiB on each CPU. The first needs the user's gate. */
bool pmuctr_account_charge_rings(struct pmuctr_account *account,
				 unsigned long kib);
void pmuctr_account_refund_rings(struct pmuctr_account *account,
				 unsigned long kib);

/*
 * The user's gate lets one long call at a time queue for pmuctr_lock, so that a
 * thousand threads delay others no more than one. A signal restarts the call.
 */
int pmuctr_gate_enter(struct pmuctr_account *account);
void pmuctr_gate_leave(struct pmuctr_account *account);

#endif
