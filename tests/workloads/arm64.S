/* SPDX-License-Identifier: GPL-2.0 */
/* The loops of workloads.h.  x0 holds the number of passes. */
#include <asm/unistd.h>
#include "symbols.inc"

	.macro	spin name
workload \name
1:	subs	x0, x0, #1
	b.ne	1b
	ret
end_workload \name
	.endm

	spin	workload_spin
	spin	workload_spin_twin

/* A signal frame may overwrite what lies below sp; the values do not matter. */
workload workload_mixed
1:	str	x0, [sp, #-16]
	str	x0, [sp, #-32]
	str	x0, [sp, #-48]
	ldr	x1, [sp, #-16]
	ldr	x2, [sp, #-32]
	ldr	x3, [sp, #-48]
	ldr	x4, [sp, #-64]
	subs	x0, x0, #1
	b.mi	2f
	b.ne	1b
2:	ret
end_workload workload_mixed

workload workload_flops
	movi	v0.2d, #0
	movi	v1.2d, #0
	movi	v2.2d, #0
1:	fadd	v0.2d, v0.2d, v0.2d
	fadd	v1.2d, v1.2d, v1.2d
	fadd	v2.2d, v2.2d, v2.2d
	subs	x0, x0, #1
	b.ne	1b
	ret
end_workload workload_flops

workload workload_syscall
	mov	x9, x0
1:	mov	x8, #__NR_getppid
	svc	#0
	subs	x9, x9, #1
	b.ne	1b
	ret
end_workload workload_syscall
