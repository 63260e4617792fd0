// SPDX-License-Identifier: GPL-2.0
/*
 * Intel's second registers, which say more of an event than its select can. The
 * event's code decides which one it has. The bits that each model takes are
 * those of the *_extra_regs in Linux's arch/x86/events/intel/core.c; any other
 * may fault. presets/x86/second-registers.txt has the same for the library.
 */
#include <linux/sched/smt.h>
#include <asm/processor.h>

#include "cpu.h"
#include "x86.h"

#define ATOM_CORE(id) ((id) >> 24 == 0x20)
#define EVENT_AND_MASK GENMASK_ULL(15, 0)
/* Valid in each of them. */
#define TEST_BIT BIT_ULL(0)

enum {
	OFFCORE_0,
	OFFCORE_1,
	FRONTEND,
	SNOOP_0,
	SNOOP_1,
	REGISTERS
};

static const struct {
	u32 msr;
	const char *name;
} registers[REGISTERS] = {
	[OFFCORE_0] = { 0x1a6, "MSR_OFFCORE_RSP_0" },
	[OFFCORE_1] = { 0x1a7, "MSR_OFFCORE_RSP_1" },
	[FRONTEND] = { 0x3f7, "MSR_PEBS_FRONTEND" },
	[SNOOP_0] = { 0x1328, "MSR_SNOOP_RSP_0" },
	[SNOOP_1] = { 0x1329, "MSR_SNOOP_RSP_1" },
};

/* A code of 0 ends a core's list. */
struct use {
	u16 code;
	u8 number;
	u64 valid;
};

static const struct use nehalem[] = { { 0x01b7, OFFCORE_0, 0xffff }, {} };

static const struct use westmere[] = { { 0x01b7, OFFCORE_0, 0xffff },
				       { 0x01bb, OFFCORE_1, 0xffff },
				       {} };

static const struct use sandy_bridge[] = { { 0x01b7, OFFCORE_0, 0x3f807f8fff },
					   { 0x01bb, OFFCORE_1, 0x3f807f8fff },
					   {} };

static const struct use haswell[] = { { 0x01b7, OFFCORE_0, 0x3fffff8fff },
				      { 0x01bb, OFFCORE_1, 0x3fffff8fff },
				      {} };

static const struct use skylake[] = { { 0x01b7, OFFCORE_0, 0x3fffff8fff },
				      { 0x01bb, OFFCORE_1, 0x3fffff8fff },
				      { 0x01c6, FRONTEND, 0x7fff17 },
				      {} };

static const struct use ice_lake[] = { { 0x01b7, OFFCORE_0, 0x3fffffbfff },
				       { 0x01bb, OFFCORE_1, 0x3fffffbfff },
				       { 0x01c6, FRONTEND, 0x7fff17 },
				       {} };

static const struct use golden_cove[] = { { 0x012a, OFFCORE_0, 0x3fffffffff },
					  { 0x012b, OFFCORE_1, 0x3fffffffff },
					  { 0x01c6, FRONTEND, 0x7fff1f },
					  { 0x40ad, FRONTEND, 0x7 },
					  { 0x04c2, FRONTEND, 0x8 },
					  {} };

static const struct use redwood_cove[] = { { 0x012a, OFFCORE_0, 0x3fffffffff },
					   { 0x012b, OFFCORE_1, 0x3fffffffff },
					   { 0x02c6, FRONTEND, 0x9 },
					   { 0x03c6, FRONTEND, 0x7fff1f },
					   { 0x40ad, FRONTEND, 0x7 },
					   { 0x04c2, FRONTEND, 0x8 },
					   {} };

static const struct use lion_cove[] = { { 0x012a, OFFCORE_0, 0xfffffffffff },
					{ 0x012b, OFFCORE_1, 0xfffffffffff },
					{ 0x02c6, FRONTEND, 0x9 },
					{ 0x03c6, FRONTEND, 0x7fff1f },
					{ 0x40ad, FRONTEND, 0xf },
					{ 0x04c2, FRONTEND, 0x8 },
					{} };

static const struct use tremont[] = { { 0x01b7, OFFCORE_0, 0x800ff0ffffff9fff },
				      { 0x02b7, OFFCORE_1, 0xff0ffffff9fff },
				      {} };

static const struct use gracemont[] = { { 0x01b7, OFFCORE_0, 0x3fffffffff },
					{ 0x02b7, OFFCORE_1, 0x3fffffffff },
					{} };

static const struct use crestmont[] = { { 0x01b7, OFFCORE_0,
					  0x800ff3ffffffffff },
					{ 0x02b7, OFFCORE_1, 0xff3ffffffffff },
					{ 0x0127, SNOOP_0, U64_MAX },
					{ 0x0227, SNOOP_1, U64_MAX },
					{} };

/* All are of family 6. Only a hybrid has @small. */
static const struct model {
	u8 numbers[10];
	const struct use *uses, *small;
} models[] = {
	{ { 0x1a, 0x1e, 0x1f, 0x2e }, nehalem },
	{ { 0x25, 0x2c, 0x2f }, westmere },
	{ { 0x2a, 0x3a }, sandy_bridge },
	{ { 0x2d, 0x3e, 0x3c, 0x3f, 0x45, 0x46, 0x3d, 0x47, 0x4f, 0x56 },
	  haswell },
	{ { 0x4e, 0x5e, 0x8e, 0x9e, 0xa5, 0xa6, 0x55 }, skylake },
	{ { 0x7d, 0x7e, 0x8c, 0x8d, 0xa7, 0x6a, 0x6c }, ice_lake },
	{ { 0x8f, 0xcf }, golden_cove },
	{ { 0xad, 0xae }, redwood_cove },
	{ { 0x86, 0x96, 0x9c }, tremont },
	{ { 0xbe }, gracemont },
	{ { 0xaf, 0xb6, 0xdd }, crestmont },
	{ { 0x97, 0x9a, 0xb7, 0xba, 0xbf, 0xd7 }, golden_cove, gracemont },
	{ { 0xaa, 0xac, 0xb5 }, redwood_cove, crestmont },
	{ { 0xbd, 0xc5, 0xc6, 0xcc, 0xd5, 0xe5 }, lion_cove, crestmont },
};

/* Since the CPU was set up. perf writes its own value at each start. */
struct written {
	unsigned long numbers;
	u64 value[REGISTERS];
	u64 kept[REGISTERS]; /* what a read gave after the write */
	u64 found[REGISTERS];
};

static const struct model *model __read_mostly;
static DEFINE_PER_CPU(struct written, written);

static const struct use *uses_of(const struct pmuctr_kind *kind)
{
	static const struct use none[] = { {} };

	if (!model)
		return none;
	return model->small && ATOM_CORE(kind->id) ? model->small : model->uses;
}

static const struct use *use_by(const struct pmuctr_kind *kind, u64 code)
{
	const struct use *use = uses_of(kind);

	while (use->code && use->code != (code & EVENT_AND_MASK))
		use++;
	return use->code && kind->events[1] & BIT(use->number) ? use : NULL;
}

/* A hypervisor may fault on the register, or drop what is written to it. */
static bool keeps_a_value(u32 msr)
{
	u64 found;
	bool kept;

	if (rdmsrq_safe(msr, &found))
		return false;
	if (!boot_cpu_has(X86_FEATURE_HYPERVISOR))
		return true;
	kept = !wrmsrq_safe(msr, found ^ TEST_BIT) &&
	       x86_read_msr(msr) == (found ^ TEST_BIT);
	wrmsrq_safe(msr, found);
	return kept;
}

void second_describe(struct pmuctr_kind *kind)
{
	const struct use *use;

	for (use = uses_of(kind); use->code; use++)
		if (keeps_a_value(registers[use->number].msr))
			kind->events[1] |= BIT(use->number);
}

static int second_find(const struct pmuctr_kind *kind, u64 code, u64 value)
{
	const struct use *use = use_by(kind, code);

	if (!use || value & ~use->valid)
		return -EINVAL;
	/* Before Sandy Bridge, the threads of a core share these registers. */
	if ((model->uses == nehalem || model->uses == westmere) &&
	    sched_smt_active())
		return -EOPNOTSUPP;
	return use->number;
}

static bool second_load(unsigned int number, u64 value)
{
	struct written *ours = this_cpu_ptr(&written);

	if (!__test_and_set_bit(number, &ours->numbers)) {
		ours->found[number] = x86_read_msr(registers[number].msr);
		ours->value[number] = ours->found[number];
		ours->kept[number] = ours->found[number];
	}
	if (ours->value[number] == value)
		return true;
	if (wrmsrq_safe(registers[number].msr, value))
		return false;
	ours->value[number] = value;
	/* Linux's masks span many models. A bit that reads as 0 is no intruder. */
	ours->kept[number] = x86_read_msr(registers[number].msr);
	return true;
}

u64 second_used_by(u64 select)
{
	const struct use *use = use_by(pmuctr_this_kind(), select);

	return use ? BIT_ULL(PMUCTR_SECOND + use->number) : 0;
}

static bool is_intact(const struct written *ours, unsigned int number)
{
	return x86_read_msr(registers[number].msr) == ours->kept[number];
}

bool seconds_are_intact(void)
{
	const struct written *ours = this_cpu_ptr(&written);
	unsigned int number;
	u64 left;

	for_each_counter(number, left, ours->numbers)
		if (!is_intact(ours, number))
			return false;
	return true;
}

void seconds_forget(bool restore)
{
	struct written *ours = this_cpu_ptr(&written);
	unsigned int number;
	u64 left;

	for_each_counter(number, left, restore ? ours->numbers : 0)
		if (is_intact(ours, number))
			wrmsrq_safe(registers[number].msr, ours->found[number]);
	ours->numbers = 0;
}

void seconds_dump(const struct pmuctr_kind *kind, struct pmuctr_dump *dump)
{
	unsigned int number;
	u64 left;

	for_each_counter(number, left, kind->events[1])
		pmuctr_dump_add(dump, PMUCTR_REGISTER_SECOND,
				PMUCTR_SECOND + number, registers[number].msr,
				x86_read_msr(registers[number].msr), "%s",
				registers[number].name);
}

void second_probe(void)
{
	const struct model *each;

	if (boot_cpu_data.x86 != 6 || !boot_cpu_data.x86_model)
		return;
	for (each = models; each < models + ARRAY_SIZE(models); each++)
		if (memchr(each->numbers, boot_cpu_data.x86_model,
			   sizeof(each->numbers)))
			model = each;
	pmuctr_pmu.find_second = second_find;
	pmuctr_pmu.load_second = second_load;
}
