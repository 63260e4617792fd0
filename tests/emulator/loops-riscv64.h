/* SPDX-License-Identifier: GPL-2.0 */
/* clang-format off */
asm(".pushsection .text\n"
    ".balign 4\n"
    "run_plain:\n"
    "1:	addi a0, a0, -1\n"
    "	bnez a0, 1b\n"
    "run_plain_end:\n"
    "	ret\n"

    /* Each sort of branch, compressed and not. */
    "run_mixed:\n"
    "	lla a1, scratch\n"
    "	lla a2, 2f\n"
    "	mv a5, ra\n"
    "1:	ld a3, (a1)\n"
    "	sd a3, 8(a1)\n"
    "	fld ft0, (a1)\n"
    "	fsd ft0, 16(a1)\n"
    "	jal 3f\n"
    "	jr a2\n"
    "2:	beqz a0, 3f\n"
    "	bltz a0, 3f\n"
    "	j 4f\n"
    "4:	addi a0, a0, -1\n"
    "	bnez a0, 1b\n"
    "	mv ra, a5\n"
    "3:	ret\n"

    /* Atomics are neither loads nor stores, and a CSR ends QEMU's block. */
    "run_special:\n"
    "	lla a1, scratch\n"
    "1:	lr.d a2, (a1)\n"
    "	sc.d a3, a2, (a1)\n"
    "	amoadd.d a3, a2, (a1)\n"
    "	rdtime a3\n"
    "	addi a0, a0, -1\n"
    "	bnez a0, 1b\n"
    "	ret\n"

    /* ecall does not retire. */
    "run_faulting:\n"
    "	mv a3, a0\n"
    "	lla a4, discarded\n"
    "	li a1, 65536\n"
    "	li a2, " NUMBER(MADV_DONTNEED) "\n"
    "	li a7, " NUMBER(SYS_madvise) "\n"
    "1:	mv a0, a4\n"
    "	ecall\n"
    "	ld a5, (sp)\n"
    "	sd a5, (a4)\n"
    "	ld a5, (a4)\n"
    "	addi a3, a3, -1\n"
    "	bnez a3, 1b\n"
    "	ret\n"
    ".popsection");

/* No event counts taken branches, so the conditional ones stand in. */
static const struct loop mixed_loop = { run_mixed, { 12, 12, 7, 3, 2, 2 } };
static const struct loop special_loop = { run_special, { 6, 6, 1, 1, 0, 0 } };
static const struct loop faulting_loop = { run_faulting, { 6, 6, 1, 1, 2, 1 } };
