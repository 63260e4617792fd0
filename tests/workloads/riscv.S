/* SPDX-License-Identifier: GPL-2.0 */
/* The loops of workloads.h.  a0 holds the number of passes. */
#include <asm/unistd.h>
#include "symbols.inc"

	.macro	spin name
workload \name
1:	addi	a0, a0, -1
	bnez	a0, 1b
	ret
end_workload \name
	.endm

	spin	workload_spin
	spin	workload_spin_twin

/* A signal frame may overwrite what lies below sp; the values do not matter. */
workload workload_mixed
1:	sd	a0, -16(sp)
	sd	a0, -32(sp)
	sd	a0, -48(sp)
	ld	a1, -16(sp)
	ld	a2, -32(sp)
	ld	a3, -48(sp)
	ld	a4, -64(sp)
	addi	a0, a0, -1
	bltz	a0, 2f
	bnez	a0, 1b
2:	ret
end_workload workload_mixed

/* Not every core has vectors, so the six operations are fused in pairs. */
workload workload_flops
	fmv.d.x	ft0, zero
	fmv.d.x	ft1, zero
	fmv.d.x	ft2, zero
1:	fmadd.d	ft0, ft0, ft0, ft0
	fmadd.d	ft1, ft1, ft1, ft1
	fmadd.d	ft2, ft2, ft2, ft2
	addi	a0, a0, -1
	bnez	a0, 1b
	ret
end_workload workload_flops

/* ecall does not retire, so a nop takes its place in the count. */
workload workload_syscall
	mv	t0, a0
1:	li	a7, __NR_getppid
	ecall
	nop
	addi	t0, t0, -1
	bnez	t0, 1b
	ret
end_workload workload_syscall
