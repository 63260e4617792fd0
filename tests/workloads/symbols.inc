/* SPDX-License-Identifier: GPL-2.0 */
/* A workload has a cache line to itself, and so a profile's bucket too. */

	.macro	workload name
	.text
	.p2align 6
	.globl	\name
	.type	\name, %function
\name:
	.endm

	.macro	end_workload name
	.size	\name, . - \name
	.globl	\name\()_end
\name\()_end:
	.p2align 6
	.endm
