/* SPDX-License-Identifier: GPL-2.0 */
/* clang-format off */
#define MACHINE32 EM_386
#define FLAGS32 0

asm(".pushsection .text\n"
    "run_plain:\n"
    "1:	dec %rdi\n"
    "	jnz 1b\n"
    "run_plain_end:\n"
    "	ret\n"

    "run_mixed:\n"
    "	lea scratch(%rip), %rsi\n"
    "	lea 2f(%rip), %r8\n"
    "1:	mov (%rsi), %rax\n"
    "	mov %rax, 8(%rsi)\n"
    "	lock incq 16(%rsi)\n"
    "	push %rax\n"
    "	pop %rax\n"
    "	call 3f\n"
    "	jmp *%r8\n"
    "2:	test %rdi, %rdi\n"
    "	jz 3f\n"
    "	dec %rdi\n"
    "	jnz 1b\n"
    "3:	ret\n"

    /* Strings, and accesses that QEMU makes in helpers. */
    "run_special:\n"
    "	mov %rdi, %r8\n"
    "1:	lea scratch(%rip), %rsi\n"
    "	fxsave 512(%rsi)\n"
    "	fxrstor 512(%rsi)\n"
    "	lock cmpxchg16b 256(%rsi)\n"
    "	lea 128(%rsi), %rdi\n"
    "	mov $100, %ecx\n"
    "	rep movsb\n"
    "	rep stosb\n"
    "	dec %r8\n"
    "	jnz 1b\n"
    "	ret\n"

    "run_faulting:\n"
    "	mov %rdi, %r8\n"
    "	lea discarded(%rip), %rdi\n"
    "	mov $65536, %esi\n"
    "	mov $" NUMBER(MADV_DONTNEED) ", %edx\n"
    "1:	mov $" NUMBER(SYS_madvise) ", %eax\n"
    "	syscall\n"
    "	mov (%rsp), %rax\n"
    "	mov %rax, (%rdi)\n"
    "	mov (%rdi), %rax\n"
    "	dec %r8\n"
    "	jnz 1b\n"
    "	ret\n"

    ".code32\n"
    "program32:\n"
    "	call 1f\n"
    "1:	pop %ecx\n"
    "	mov 3f - 1b(%ecx), %ecx\n"
    "2:	push %eax\n"
    "	pop %eax\n"
    "	jecxz 3f\n"
    "	loop 2b\n"
    "	xor %ebx, %ebx\n"
    "	mov $1, %eax\n"
    "	int $0x80\n"
    "3:	.long 0\n"
    "program32_end:\n"
    ".code64\n"
    ".popsection");

static const struct loop mixed_loop = { run_mixed, { 12, 12, 5, 4, 4, 4 } };
static const struct loop special_loop = { run_special, { 10, 110, 1, 1, 102, 102 } };
static const struct loop faulting_loop = { run_faulting, { 7, 7, 2, 2, 2, 1 } };
static const struct loop loop32 = { NULL, { 4, 4, 2, 1, 1, 1 } };
