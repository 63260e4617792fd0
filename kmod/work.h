/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_WORK_H
#define PMUCTR_WORK_H

#include <linux/workqueue.h>

/* For all of the module's work. Its items run side by side, and may sleep. */
extern struct workqueue_struct *pmuctr_workqueue;

#endif
