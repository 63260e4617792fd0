// SPDX-License-Identifier: GPL-2.0
#include "vcpu.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/kvm.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tasks.h"

/* The guest's memory is at 0, with the code first.  A store beyond it exits. */
#define MEMORY 0x10000
#define PASSES_AT 0x800

extern const char guest_code[], guest_code_end[];

#ifdef __x86_64__
__asm__(".pushsection .rodata\n"
	".code16\n"
	".globl guest_code, guest_code_end\n"
	"guest_code:\n"
	"0:	movl	0x800, %ecx\n"
	"1:	decl	%ecx\n"
	"	jnz	1b\n"
	"	outb	%al, $0x10\n"
	"	jmp	0b\n"
	"guest_code_end:\n"
	".code64\n"
	".popsection");

/* A mediated PMU comes only with this. */
static void prepare_machine(const struct vcpu *vcpu)
{
	MUST(!ioctl(vcpu->machine, KVM_CREATE_IRQCHIP, 0));
}

static void point_at_code(const struct vcpu *vcpu)
{
	struct kvm_regs registers = { .rflags = 2 };
	struct kvm_sregs segments;

	MUST(!ioctl(vcpu->descriptor, KVM_GET_SREGS, &segments));
	segments.cs.base = segments.cs.selector = 0;
	MUST(!ioctl(vcpu->descriptor, KVM_SET_SREGS, &segments));
	MUST(!ioctl(vcpu->descriptor, KVM_SET_REGS, &registers));
}
#elif defined(__riscv)
/* There is no guest for this architecture. */
__asm__(".globl guest_code, guest_code_end\nguest_code:\nguest_code_end:");

static void prepare_machine(const struct vcpu *vcpu)
{
}

static void point_at_code(const struct vcpu *vcpu)
{
}
#else
/* The svc goes to offset 0x400 of the vectors, which are at 0. */
__asm__(".pushsection .rodata\n"
	".balign 4\n"
	".globl guest_code, guest_code_end\n"
	"guest_code:\n"
	"0:	msr	vbar_el1, xzr\n"
	"	mov	x1, #0x800\n"
	"	ldr	w0, [x1]\n"
	"1:	subs	w0, w0, #1\n"
	"	b.ne	1b\n"
	"	adr	x0, 2f\n"
	"	msr	elr_el1, x0\n"
	"	mov	x0, #0x3c0\n"
	"	msr	spsr_el1, x0\n"
	"	eret\n"
	"2:	ldr	w0, [x1]\n"
	"3:	subs	w0, w0, #1\n"
	"	b.ne	3b\n"
	"	svc	#0\n"
	"	.org	0b + 0x400\n"
	"	mov	x1, #0x20000\n"
	"	str	w0, [x1]\n"
	"	b	0b\n"
	"guest_code_end:\n"
	".popsection");

static void prepare_machine(const struct vcpu *vcpu)
{
}

static void point_at_code(const struct vcpu *vcpu)
{
	uint64_t start = 0;
	struct kvm_one_reg pc = {
		.id = KVM_REG_ARM64 | KVM_REG_SIZE_U64 | KVM_REG_ARM_CORE |
		      KVM_REG_ARM_CORE_REG(regs.pc),
		.addr = (uintptr_t)&start,
	};
	struct kvm_vcpu_init kind;

	MUST(!ioctl(vcpu->machine, KVM_ARM_PREFERRED_TARGET, &kind));
	MUST(!ioctl(vcpu->descriptor, KVM_ARM_VCPU_INIT, &kind));
	MUST(!ioctl(vcpu->descriptor, KVM_SET_ONE_REG, &pc));
}
#endif

bool kvm_is_available(void)
{
	/* Not without a guest to run. */
	return guest_code_end - guest_code && !access("/dev/kvm", R_OK | W_OK);
}

bool pmu_filters_guests(void)
{
#ifdef __x86_64__
	if (__builtin_cpu_is("intel"))
		return false;
#endif
	return !getenv("PMUCTR_NO_GUEST_FILTER");
}

static void add_memory(struct vcpu *vcpu)
{
	char *memory = shared_memory(MEMORY);
	struct kvm_userspace_memory_region region = {
		.memory_size = MEMORY,
		.userspace_addr = (uintptr_t)memory,
	};

	memcpy(memory, guest_code, guest_code_end - guest_code);
	vcpu->passes = (uint32_t *)(memory + PASSES_AT);
	MUST(!ioctl(vcpu->machine, KVM_SET_USER_MEMORY_REGION, &region));
}

int try_create_vcpu(struct vcpu *vcpu)
{
	int kvm = open("/dev/kvm", O_RDWR | O_CLOEXEC);

	vcpu->machine = ioctl(kvm, KVM_CREATE_VM, 0);
	MUST(vcpu->machine >= 0);
	close(kvm);
	prepare_machine(vcpu);
	add_memory(vcpu);
	vcpu->descriptor = ioctl(vcpu->machine, KVM_CREATE_VCPU, 0);
	if (vcpu->descriptor < 0) {
		int error = errno;

		close(vcpu->machine);
		return error;
	}
	vcpu->run = mmap(NULL, sizeof(*vcpu->run), PROT_READ | PROT_WRITE,
			 MAP_SHARED, vcpu->descriptor, 0);
	MUST(vcpu->run != MAP_FAILED);
	point_at_code(vcpu);
	return 0;
}

void destroy_vcpu(struct vcpu *vcpu)
{
	MUST(!munmap(vcpu->run, sizeof(*vcpu->run)));
	close(vcpu->descriptor);
	close(vcpu->machine);
}

void run_vcpu(struct vcpu *vcpu, uint32_t passes)
{
	*vcpu->passes = passes;
	while (ioctl(vcpu->descriptor, KVM_RUN, 0))
		MUST(errno == EINTR);
	MUST(vcpu->run->exit_reason == KVM_EXIT_IO ||
	     vcpu->run->exit_reason == KVM_EXIT_MMIO);
}
