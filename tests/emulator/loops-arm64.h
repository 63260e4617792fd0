/* SPDX-License-Identifier: GPL-2.0 */
/* clang-format off */
#define MACHINE32 EM_ARM
#define FLAGS32 EF_ARM_EABI_VER5

asm(".pushsection .text\n"
    ".balign 4\n"
    "run_plain:\n"
    "1:	subs x0, x0, #1\n"
    "	b.ne 1b\n"
    "run_plain_end:\n"
    "	ret\n"

    "run_mixed:\n"
    "	adrp x1, scratch\n"
    "	adr x2, 2f\n"
    "	mov x5, x30\n"
    "1:	ldr x3, [x1]\n"
    "	str x3, [x1, #8]\n"
    "	ldp x3, x4, [x1]\n"
    "	stp x3, x4, [x1, #16]\n"
    "	bl 3f\n"
    "	br x2\n"
    "2:	cbz x0, 3f\n"
    "	tbnz x0, #63, 3f\n"
    "	subs x0, x0, #1\n"
    "	b.ne 1b\n"
    "	mov x30, x5\n"
    "3:	ret\n"

    /* Accesses that QEMU makes in helpers, or of other accesses. */
    "run_special:\n"
    "	adrp x1, scratch\n"
    "1:	ldxr x2, [x1]\n"
    "	stxr w3, x2, [x1]\n"
    "	dc zva, x1\n"
    "	isb\n"
    "	subs x0, x0, #1\n"
    "	b.ne 1b\n"
    "	ret\n"

    "run_faulting:\n"
    "	mov x3, x0\n"
    "	adrp x4, discarded\n"
    "	mov x1, #65536\n"
    "	mov x2, #" NUMBER(MADV_DONTNEED) "\n"
    "	mov x8, #" NUMBER(SYS_madvise) "\n"
    "1:	mov x0, x4\n"
    "	svc #0\n"
    "	ldr x5, [sp]\n"
    "	str x5, [x4]\n"
    "	ldr x5, [x4]\n"
    "	subs x3, x3, #1\n"
    "	b.ne 1b\n"
    "	ret\n"

    "program32:\n"
    "	.inst 0xe59f001c\n"	/* ldr r0, passes */
    "	.inst 0xe52d1004\n"	/* 1: push {r1} */
    "	.inst 0xe49d1004\n"	/* pop {r1} */
    "	.inst 0xe3500000\n"	/* cmp r0, #0 */
    "	.inst 0x012fff1e\n"	/* bxeq lr */
    "	.inst 0xe2500001\n"	/* subs r0, r0, #1 */
    "	.inst 0x1afffff9\n"	/* bne 1b */
    "	.inst 0xe3a07001\n"	/* mov r7, #1 */
    "	.inst 0xef000000\n"	/* svc #0 */
    "	.word 0\n"
    "program32_end:\n"
    ".popsection");

static const struct loop mixed_loop = { run_mixed, { 11, 11, 6, 4, 2, 2 } };
static const struct loop special_loop = { run_special, { 6, 6, 1, 1, 1, 2 } };
static const struct loop faulting_loop = { run_faulting, { 7, 7, 1, 1, 2, 1 } };
static const struct loop loop32 = { NULL, { 6, 6, 2, 1, 1, 1 } };
