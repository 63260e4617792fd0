/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_COMPAT_SCHED_H
#define PMUCTR_COMPAT_SCHED_H

#include <trace/events/sched.h>
#include <trace/events/task.h>

#include "kernel_features.h"

#ifdef HAVE_EXIT_GROUP_DEAD
#define EXIT_PROBE_ARGUMENTS(task) struct task_struct *task, bool group_dead
#else
#define EXIT_PROBE_ARGUMENTS(task) struct task_struct *task
#endif

#ifdef HAVE_CLONE_FLAGS_U64
#define clone_flags_t u64
#else
#define clone_flags_t unsigned long
#endif

#endif
