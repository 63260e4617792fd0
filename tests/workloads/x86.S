/* SPDX-License-Identifier: GPL-2.0 */
/* The loops of workloads.h.  %rdi holds the number of passes. */
#include <asm/unistd.h>
#include "symbols.inc"

	.macro	spin name
workload \name
1:	sub	$1, %rdi
	jnz	1b
	ret
end_workload \name
	.endm

	spin	workload_spin
	spin	workload_spin_twin

/* The red zone serves as memory. */
workload workload_mixed
1:	mov	%rdi, -16(%rsp)
	mov	%rdi, -32(%rsp)
	mov	%rdi, -48(%rsp)
	mov	-16(%rsp), %rax
	mov	-32(%rsp), %rcx
	mov	-48(%rsp), %rdx
	mov	-64(%rsp), %rsi
	sub	$1, %rdi
	js	2f
	jnz	1b
2:	ret
end_workload workload_mixed

workload workload_flops
	pxor	%xmm0, %xmm0
	pxor	%xmm1, %xmm1
	pxor	%xmm2, %xmm2
1:	addpd	%xmm0, %xmm0
	addpd	%xmm1, %xmm1
	addpd	%xmm2, %xmm2
	sub	$1, %rdi
	jnz	1b
	ret
end_workload workload_flops

workload workload_syscall
	mov	%rdi, %rdx
1:	mov	$__NR_getppid, %eax
	syscall
	sub	$1, %rdx
	jnz	1b
	ret
end_workload workload_syscall
