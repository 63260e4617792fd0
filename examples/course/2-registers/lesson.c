// SPDX-License-Identifier: BSD-3-Clause
/* Lesson 2: what a configuration does to the PMU's registers. Needs root. */
#include <sys/ioctl.h>

#include "../device.h"
#include "../exercises.h"

static struct counter counter;
static int cpu;

/* Returns the register that says what counter 0 counts. */
static uint64_t look(bool print)
{
	static struct pmuctr_register registers[PMUCTR_MAX_REGISTERS];
	struct pmuctr_registers request = { cpu, PMUCTR_MAX_REGISTERS,
					    (uintptr_t)registers };
	uint64_t select = 0;

	if (ioctl(counter.fd, PMUCTR_IOC_REGISTERS, &request))
		err(BROKEN, "PMUCTR_IOC_REGISTERS");
	for (unsigned int i = 0; i < request.count; i++) {
		const struct pmuctr_register *reg = &registers[i];

		if (reg->role != PMUCTR_REGISTER_GLOBAL && reg->counter != 0)
			continue;
		if (print)
			printf("  %-28s 0x%016llx\n", reg->name, reg->value);
		if (reg->role == PMUCTR_REGISTER_SELECT)
			select = reg->value;
	}
	return select;
}

static bool check(const char *name, uint64_t select, struct selection truth)
{
	struct selection yours = counter.info.vendor == PMUCTR_VENDOR_ARM ?
					 decode_arm(select) :
					 decode_x86(select);
	bool right = yours.event == truth.event && yours.user == truth.user &&
		     yours.kernel == truth.kernel;

	printf("%-13s %4d %6d   0x%08llx   %s\n", name, truth.user,
	       truth.kernel, (unsigned long long)select,
	       right ? "right" : "wrong");
	return right;
}

static bool decodes(enum event event, bool user, bool kernel)
{
	counter_configure(&counter, event,
			  (user ? PMUCTR_EVENT_USER : 0) |
				  (kernel ? PMUCTR_EVENT_KERNEL : 0));
	return check(event == BRANCHES ? "branches" : "instructions",
		     look(false),
		     (struct selection){ event_code(&counter, event), user,
					 kernel });
}

/* One that counts in neither mode, and one with further fields in use. */
static bool decodes_made_up_cases(void)
{
	static const struct made_up {
		uint64_t select;
		struct selection truth;
	} arm[] = { { 0xc0000008, { 0x08, false, false } },
		    { 0x08004004, { 0x4004, true, true } } },
	  x86[] = { { 0x004000c0, { 0xc0, false, false } },
		    { 0x01d1412e, { 0x2e, true, false } } };
	const struct made_up *cases =
		counter.info.vendor == PMUCTR_VENDOR_ARM ? arm : x86;
	bool solved = true;

	for (int i = 0; i < 2; i++)
		solved &= check("made up", cases[i].select, cases[i].truth);
	return solved;
}

int main(void)
{
	bool solved = true;

	cpu = stay_on_this_cpu();
	counter_open(&counter);
	if (counter.info.vendor == PMUCTR_VENDOR_RISCV)
		errx(BROKEN,
		     "only the firmware sees RISC-V's select registers");
	counter_configure(&counter, INSTRUCTIONS, PMUCTR_EVENT_USER);
	puts("While counter 0 counts instructions in user mode:");
	look(true);

	printf("\n%-13s %4s %6s   %-10s   %s\n", "event", "user", "kernel",
	       "select", "your decoding");
	for (int event = INSTRUCTIONS; event <= BRANCHES; event++) {
		solved &= decodes(event, true, false);
		solved &= decodes(event, false, true);
		solved &= decodes(event, true, true);
	}
	solved &= decodes_made_up_cases();
	return verdict(solved);
}
