/* SPDX-License-Identifier: GPL-2.0 */
/* A 32-bit program that maps a page of code, and spins two frames deep. */
#include <asm/unistd.h>

#define PASSES 500000
#define READ_AND_EXECUTE 5
#define PRIVATE_AND_ANONYMOUS 0x22

	.text
	.globl	_start
#ifdef __i386__
_start:	mov	$__NR_mmap2, %eax
	xor	%ebx, %ebx
	mov	$1, %ecx
	mov	$READ_AND_EXECUTE, %edx
	mov	$PRIVATE_AND_ANONYMOUS, %esi
	mov	$-1, %edi
	xor	%ebp, %ebp
	int	$0x80
	call	outer
	mov	$__NR_exit, %eax
	int	$0x80

outer:	push	%ebp
	mov	%esp, %ebp
	call	inner
	pop	%ebp
	ret

inner:	push	%ebp
	mov	%esp, %ebp
	mov	$PASSES, %ecx
1:	sub	$1, %ecx
	jnz	1b
	pop	%ebp
	ret
#else
	.macro	enter_frame
	mov	ip, sp
	push	{fp, ip, lr, pc}
	sub	fp, ip, #4
	.endm

	.macro	leave_frame
	ldr	lr, [fp, #-4]
	ldr	fp, [fp, #-12]
	add	sp, sp, #16
	bx	lr
	.endm

_start:	mov	r7, #__NR_mmap2
	mov	r0, #0
	mov	r1, #1
	mov	r2, #READ_AND_EXECUTE
	mov	r3, #PRIVATE_AND_ANONYMOUS
	mov	r4, #-1
	mov	r5, #0
	mov	fp, #0
	svc	#0
	bl	outer
	mov	r7, #__NR_exit
	svc	#0

outer:	enter_frame
	bl	inner
	leave_frame

inner:	enter_frame
	ldr	r0, =PASSES
1:	subs	r0, #1
	bne	1b
	leave_frame
#endif
	.section .note.GNU-stack, "", %progbits
