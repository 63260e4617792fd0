/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_COMPAT_KPROBES_H
#define PMUCTR_COMPAT_KPROBES_H

#include <linux/kprobes.h>

#include "kernel_features.h"

#ifndef HAVE_GET_KRETPROBE
static inline struct kretprobe *get_kretprobe(struct kretprobe_instance *call)
{
	return call->rp;
}
#endif

#endif
